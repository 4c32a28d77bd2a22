"""STING."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from ._base import Clusterer
from ._clust import Model
from ._clust import density as native
from ._input import Input, Labels
from .metrics._arguments import as_count

Ranges: TypeAlias = Mapping[int | str, tuple[float | None, float | None]]


class Sting(Clusterer):
    """STING: a hierarchy of grid cells with statistics, and clusters as regions of its leaves.

    `query` and `partial_fit` work on the cells, without the earlier rows. `predict` gives the
    region of each row's leaf, or -1. A column is given by position or, for a data frame, by name.

    Parameters
    ----------
    levels : int or None, default=None
        How often each axis is halved. None is 5, or with few rows, as often as leaves two rows
        to an occupied leaf on average.
    min_count : int or None, default=None
        The fewest rows in a relevant leaf; None is the mean of the occupied leaves.
    ranges : dict or None, default=None
        For some columns, the least and greatest mean of a relevant leaf; None is an open end.
    axes : sequence of columns or None, default=None
        The columns that span the grid; None is all. The others still get statistics.
    bounds : array of shape (n_axes, 2) or None, default=None
        The ends of each axis; None is those of the first rows. Later rows may lie outside.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        The regions of the rows of the last `fit` or `partial_fit`; -1 is noise.
    leaf_labels_ : array of shape (n_leaves,)
        The region of each leaf that `cells()` lists.
    min_count_ : int
    """

    _method = "sting"
    _parameters = {"levels": "levels"}

    leaf_labels_: Labels
    min_count_: int

    def __init__(
        self,
        levels: int | None = None,
        *,
        min_count: int | None = None,
        ranges: Ranges | None = None,
        axes: Sequence[int | str] | None = None,
        bounds: ArrayLike | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.levels = levels
        self.min_count = min_count
        self.ranges = ranges
        self.axes = axes
        self.bounds = bounds
        self.n_jobs = n_jobs

    def _position(self, column: int | str) -> int:
        if not isinstance(column, str):
            return as_count(column, "a column")
        names = list(getattr(self, "feature_names_in_", []))
        if column not in names:
            raise ValueError(f"there is no column {column!r}; the names are {names}")
        return names.index(column)

    def _query(self) -> dict[str, Any]:
        ranges = [
            (self._position(at), -np.inf if low is None else low, np.inf if high is None else high)
            for at, (low, high) in dict(self.ranges or {}).items()
        ]
        count = None if self.min_count is None else as_count(self.min_count, "min_count")
        return {"min_count": count, "ranges": ranges}

    def _settings(self, data: Input) -> dict[str, Any]:
        return super()._settings(data) | {
            "axes": None if self.axes is None else [self._position(axis) for axis in self.axes],
            "bounds": None if self.bounds is None else np.asarray(self.bounds, float).tolist(),
            "query": self._query(),
        }

    def _describe(self, model: Model, data: Input) -> None:
        self._leaves = native.row_leaves(model)
        self._describe_regions()

    def _describe_regions(self) -> None:
        self.leaf_labels_, self.min_count_ = native.regions(self._model)
        self.labels_ = self.leaf_labels_[self._leaves]

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Adds rows to the cells, or fits on the first. `y` is ignored."""
        if not self.__sklearn_is_fitted__():
            return self._fit(X)
        data = self._new_input(X)
        self._model = native.update_sting(self._model, self._query(), data, self._run())
        self._describe(self._model, data)
        return self

    def query(self, min_count: int | None = None, ranges: Ranges | None = None) -> Self:
        """A fitted copy whose clusters are the regions of another query."""
        check_is_fitted(self)
        other = copy.copy(self)
        other.min_count, other.ranges = min_count, ranges
        other._model = native.update_sting(self._model, other._query(), None, self._run())
        other._describe_regions()
        return other

    def cells(self, level: int | None = None) -> dict[str, NDArray[Any]]:
        """The occupied cells of a level, by default the leaves; the root's level is 0.

        Each has an `index`, `low` and `high` end along each axis, a `count`, and each column's
        `mean`, `sd`, `min` and `max`.
        """
        check_is_fitted(self)
        return dict(native.cells(self._model, None if level is None else as_count(level, "level")))
