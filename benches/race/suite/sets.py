"""Reads the suite's files: ``NAME.data.gz`` and one or more ``NAME.labelsN.gz``."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from race.job import Array


@dataclass(frozen=True)
class DataSet:
    name: str
    rows: Array
    #: Reference labelings, from 1, with 0 for noise.
    labelings: list[Array]


def read_all(folder: Path) -> list[DataSet]:
    """Every set below `folder`, by path. Rows are shuffled, as the files sort them by class."""
    sets = []
    for path in sorted(folder.rglob("*.data.gz")):
        name, rows = path.name.removesuffix(".data.gz"), np.loadtxt(path, ndmin=2)
        order = np.random.default_rng(0).permutation(len(rows))
        files = sorted(path.parent.glob(f"{name}.labels*.gz"))
        sets.append(DataSet(name, rows[order], [np.loadtxt(file, int)[order] for file in files]))
    return sets
