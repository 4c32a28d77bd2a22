"""Data and labels of any kind, as comparisons and reports take them."""

from typing import Any

import numpy as np
from scipy.sparse import issparse

from ._input import Input, Labels
from ._metric import Metric, measured
from ._source import gower_input
from ._sparse import as_rows
from ._table import Frame, categories, typed


def any_input(X: Any, metric: Metric | None) -> Input:
    """`X` under `metric`; by default Gower's if it has categories or gaps, and else Euclidean."""
    if metric is None and not issparse(X):
        columns = map(typed, Frame(X).columns)
        is_mixed = any(
            column.kind != "interval" or np.isnan(column.cells).any() for column in columns
        )
        metric = "gower" if is_mixed else None
    if metric == "gower":
        return gower_input(X)
    return (
        Input(as_rows(X))
        if metric in (None, "euclidean")
        else measured(as_rows(X), metric or "", {})
    )


def as_codes(labels: Any, what: str) -> Labels:
    """Labels of any type as numbers from 0, with -1 for a gap or for -1 itself."""
    column = labels if hasattr(labels, "iloc") else np.asarray(labels)
    if column.ndim != 1 or len(column) == 0:
        raise ValueError(f"{what} must be one for each row, but have shape {column.shape}")
    if (
        isinstance(column.dtype, np.dtype)
        and column.dtype.kind in "iu"
        and -1 <= column.min() <= column.max() < len(column)
    ):
        return np.ascontiguousarray(column, np.int32)
    found = categories(column)
    codes = np.array(
        [*(-1 if level == -1 else at for at, level in enumerate(found.levels)), -1], np.int32
    )
    return codes[np.nan_to_num(found.cells, nan=-1).astype(np.intp)]
