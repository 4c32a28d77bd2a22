"""A generated data set, and the random choices that all kinds share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

Array = NDArray[Any]


@dataclass(frozen=True)
class Scene:
    rows: Array
    #: From 1, with 0 for noise, which is clustered but not scored.
    labels: Array

    @classmethod
    def of(cls, parts: list[Array]) -> "Scene":
        sizes = [len(part) for part in parts]
        return cls(np.concatenate(parts), np.repeat(np.arange(1, len(parts) + 1), sizes))

    def with_noise(self, rows: Array) -> "Scene":
        return Scene(np.vstack([self.rows, rows]), np.pad(self.labels, (0, len(rows))))

    @property
    def k(self) -> int:
        return len(np.unique(self.labels[self.labels > 0]))


def log_uniform(random: Generator, low: float, high: float) -> float:
    return float(np.exp(random.uniform(np.log(low), np.log(high))))


def rotation(random: Generator, n_columns: int) -> Array:
    return np.linalg.qr(random.standard_normal((n_columns, n_columns)))[0]


def split_rows(random: Generator, n_rows: int, k: int) -> Array:
    """Sizes that are equal, unequal or very unequal."""
    shares = np.exp(random.choice([0, 0, 0.4, 0.9]) * random.standard_normal(k))
    return np.asarray(np.maximum(shares / shares.sum() * n_rows, 10 + n_rows / 120).astype(int))
