"""Gower's dissimilarity."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._clust import Run
from ._clust import gower as native
from ._input import as_doubles
from ._table import Doubles, Frame, Types, typed


def gower(
    frame: Any,
    *,
    weights: Mapping[Hashable, float] | ArrayLike | None = None,
    types: Types | None = None,
    n_jobs: int | None = None,
) -> Doubles:
    """The square matrix of Gower's dissimilarities between the rows of a table.

    A column that either row lacks is left out for that pair, and a pair that shares no column
    gets NaN. None, NaN, NaT and pandas' NA are all gaps.

    Parameters
    ----------
    frame : pandas or polars DataFrame, 2-D array or list of rows
        Numbers are interval columns, booleans binary, dates elapsed time, ordered categoricals
        ordinal, and all else nominal.
    weights : dict or array of shape (n_features,), default=None
        Each column's weight. Columns that a dict leaves out have weight 1.
    types : dict, default=None
        For a column's name or position: "interval", "ratio", "ordinal", "nominal", "binary" or
        "asymmetric", or a list of an ordinal column's levels in rising order.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.
    """
    source = Frame(frame)
    _, table = source.table([typed(column) for column in source.columns], types)
    every = np.ones(len(source.columns))
    if isinstance(weights, Mapping):
        every[[source.position(key) for key in weights]] = list(weights.values())
    elif weights is not None:
        every = as_doubles(weights, "weights", every.shape)
    matrix: Doubles = native.square(table, every.tolist(), Run(n_jobs))
    return matrix
