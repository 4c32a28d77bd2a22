"""Tables of records: many weak, skewed, zero-laden or coded columns that follow a hidden class."""

import numpy as np
from numpy.random import Generator

from selector.scene import Array, Scene, log_uniform, split_rows


def as_recorded(random: Generator, trait: Array, is_coded: bool) -> Array:
    """One way in which a trait of about unit spread ends up in a column."""
    if is_coded:
        bounds = np.sort(random.normal(0, 0.7, random.choice([1, 1, 1, 2, 3])))
        return np.digitize(trait, bounds).astype(float)
    match random.integers(6):
        case 0:
            return np.asarray(np.exp(trait * random.uniform(0.3, 1.2)))
        case 1:
            return np.asarray(np.maximum(trait - random.uniform(-1, 0.5), 0) ** 1.5)
        case 2:
            return np.asarray(random.poisson(np.exp(0.6 * trait + random.uniform(0, 2))), float)
        case 3:
            return np.round(trait * log_uniform(random, 2, 20))
        case _:
            return trait


def records(random: Generator) -> Scene:
    n_rows, n_columns = int(log_uniform(random, 120, 2500)), int(log_uniform(random, 4, 36))
    k = 1 if random.random() < 0.15 else int(log_uniform(random, 2, min(9, n_rows / 25)))
    labels = np.repeat(np.arange(k), split_rows(random, n_rows, k))
    means = random.standard_normal((k, n_columns)) * (random.random(n_columns) < 0.75)
    means -= means.mean(axis=0)
    means *= log_uniform(random, 1.3, 3.5) * k**0.25 / max(1e-9, np.sqrt((means**2).sum() / k))
    spreads = np.exp(random.normal(0, 0.15, (k, 1)))
    traits = means[labels] + spreads[labels] * random.standard_normal((len(labels), n_columns))
    shared = random.standard_normal((len(labels), 2)) @ random.standard_normal((2, n_columns))
    traits += shared * random.uniform(0, 0.4)
    coded_share, units = random.choice([0, 0, 0.4, 0.7]), random.choice([0, 2])
    columns = [
        as_recorded(random, trait / trait.std(), index > 0 and random.random() < coded_share)
        * np.exp(units * random.standard_normal())
        for index, trait in enumerate(traits.T)
    ]
    return Scene(np.column_stack(columns), labels + 1)
