"""COBWEB."""

from collections.abc import Hashable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from ._base import Clusterer
from ._clust import Method, Model
from ._clust import cobweb as native
from ._input import Input, Labels
from ._table import Column, Frame, Types, typed, word
from .metrics._arguments import as_count


class Cobweb(Clusterer):
    """COBWEB: a tree of concepts, grown one row at a time, from categories, numbers and gaps.

    A data frame's dtypes give the column types. The tree depends on the order of the rows.

    Parameters
    ----------
    acuity : float or None, default=None
        The least spread of numbers that counts, in the columns' own units. With None, numeric
        columns are z-scored and the acuity is 0.25.
    depth : int, default=1
        The level whose concepts are the clusters; 1 is the root's children.
    types : dict or None, default=None
        Other types for some columns, as `gower` takes them: `{"code": "nominal"}`.
    verbose : int, default=0
        Prints progress if not 0.
    n_jobs : int or None, default=None
        The threads that predict. The tree grows on one.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        -1 for a row with no value at all. After `partial_fit`, of its rows alone.
    n_clusters_ : int
    category_utility_ : float
        Of the root's children.
    """

    _method = "cobweb"
    _parameters = {"acuity": "acuity", "depth": "depth"}

    n_clusters_: int
    category_utility_: float
    _labels: list[Hashable]
    # For each column, the value behind each category's text.
    _levels: list[dict[str, Any]]
    _is_resuming = False

    def __init__(
        self,
        acuity: float | None = None,
        depth: int = 1,
        *,
        types: Types | None = None,
        verbose: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.acuity = acuity
        self.depth = depth
        self.types = types
        self.verbose = verbose
        self.n_jobs = n_jobs

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        is_first = reset and not self._is_resuming
        frame = self._frame(X, reset=is_first)
        columns = [typed(column) for column in frame.columns]
        if reset:
            known = [{}] * len(columns) if is_first else self._levels
            found = ({word(level): level for level in column.levels} for column in columns)
            self._levels = [new | old for new, old in zip(found, known, strict=True)]
        values, table = frame.table(columns, self.types if is_first else None)
        return Input(values, table=table)

    def _frame(self, X: ArrayLike, *, reset: bool) -> Frame:
        frame = Frame(X)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            self._labels = frame.labels
        frame.labels = self._labels
        return frame

    def _fit_model(self, data: Input) -> Model:
        if not self._is_resuming:
            return super()._fit_model(data)
        model: Model = native.resume(Method(self._settings(data)), self._model, data, self._run())
        return model

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self._leaves, self.category_utility_ = native.describe(model)
        self.n_clusters_ = model.n_clusters()

    def partial_fit(self, X: ArrayLike, y: object = None) -> Self:
        """Adds rows to the tree. Each call copies the tree, so give many rows at a time.

        The first call fixes the columns' types and acuities. Clusters may be numbered anew.
        """
        self._is_resuming = self.__sklearn_is_fitted__()
        try:
            return self._fit(X)
        finally:
            del self._is_resuming

    def cut(self, depth: int) -> Labels:
        """The training rows' labels at another depth, where 0 is the root."""
        self._check_fitted()
        clusters = native.clusters_at(self._model, as_count(depth, "depth"))
        labels: Labels = np.where(self._leaves < 0, np.int32(-1), clusters[self._leaves])
        return labels

    def outline(self, depth: int = 2) -> str:
        """The tree down to `depth` as text: each concept's size, and what sets it apart."""
        self._check_fitted()
        return str(native.outline(self._model, as_count(depth, "depth")))

    def predict_attribute(self, X: ArrayLike, column: Hashable) -> NDArray[Any]:
        """Predicts a column, by name or position, from the others, whatever it holds in `X`."""
        self._check_fitted()
        frame = self._frame(X, reset=False)
        position, columns = frame.position(column), [typed(own) for own in frame.columns]
        columns[position] = Column("interval", np.full(len(columns[0].cells), np.nan))
        values, table = frame.table(columns)
        data = Input(values, table=table)
        kind, cells, words = native.impute(self._model, data, position, self._run())
        if kind == "date":
            return np.asarray(np.datetime64(0, "s") + np.round(cells * 86_400).astype("m8[s]"))
        if not words:
            return np.asarray(cells)
        # Categories that were not levels of their column were its numbers.
        known = self._levels[position]
        levels = [known.get(text, text) if known else float(text) for text in words]
        if np.isnan(cells).any():
            return np.full(len(cells), None)
        are_alike = len(set(map(type, levels))) == 1 and not isinstance(levels[0], str)
        return np.asarray(np.array(levels, None if are_alike else object)[cells.astype(np.intp)])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags
