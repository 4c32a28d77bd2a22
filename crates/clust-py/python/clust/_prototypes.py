"""k-modes and k-prototypes."""

from collections.abc import Hashable, Sequence
from numbers import Integral
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from ._base import Clusterer
from ._clust import Model
from ._clust import partition as native
from ._input import Input, Labels, Seed
from ._table import Column, Frame, categories, is_gap, numbers, typed, word

Start: TypeAlias = Literal["cao", "huang", "k-means++", "random"] | ArrayLike
Keys: TypeAlias = Sequence[Hashable] | int | str | None


class PrototypeClusterer(Clusterer):
    """A clusterer of tables whose centres hold modes and means."""

    n_clusters: int
    init: Start
    cluster_centroids_: NDArray[Any]
    cost_: float
    n_iter_: int
    # The training columns, without their cells.
    _columns: list[Column]
    _labels: list[Hashable]

    def _convert(self, frame: Frame) -> list[Column]:
        """The columns to fit on."""
        raise NotImplementedError

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        frame = Frame(X)
        validate_data(self, X, reset=reset, skip_check_array=True)
        if reset:
            columns, self._labels = self._convert(frame), frame.labels
            self._columns = [column._replace(cells=np.empty(0)) for column in columns]
        else:
            frame.labels = self._labels
            columns = [
                categories(cells) if known.levels else numbers(cells, label)
                for known, cells, label in zip(
                    self._columns, frame.columns, frame.labels, strict=True
                )
            ]
        values, table = frame.table(columns)
        return Input(values, table=table)

    def _settings(self, data: Input) -> dict[str, Any]:
        init = self.init.lower() if isinstance(self.init, str) else self._given(self.init)
        return super()._settings(data) | {"init": init}

    def _given(self, init: ArrayLike) -> dict[str, NDArray[np.float64]]:
        rows, shape = np.asarray(init, dtype=object), (self.n_clusters, len(self._columns))
        if rows.shape != shape:
            raise ValueError(f"init has shape {rows.shape}, but must have shape {shape}")
        values = np.full(shape, np.nan)
        for at, column in enumerate(self._columns):
            codes = {word(level): code for code, level in enumerate(column.levels)}
            for row, cell in enumerate(rows[:, at]):
                if is_gap(cell):
                    continue
                if codes and word(cell) not in codes:
                    raise ValueError(f"init has {cell!r}, which column {self._labels[at]!r} lacks")
                values[row, at] = codes[word(cell)] if codes else cell
        return {"prototypes": values.ravel()}

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        values, _, self.cost_, self.n_iter_ = native.prototypes(model)
        centroids = values.astype(object)
        for at, column in enumerate(self._columns):
            if column.levels:
                centroids[:, at] = [column.levels[int(code)] for code in values[:, at]]
        are_numbers = all(isinstance(cell, Integral | float) for cell in centroids.flat)
        self.cluster_centroids_ = np.array(centroids.tolist()) if are_numbers else centroids

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class KModes(PrototypeClusterer):
    """k-modes: the modes that leave the fewest mismatches. Every column is taken as categories.

    None, NaN and pandas' NA are gaps, which add nothing to a cost and have no part in a mode.
    A category that the fit has not seen matches nothing, and a row of only gaps gets -1.

    Parameters
    ----------
    n_clusters : int, default=8
    init : {"cao", "huang", "k-means++", "random"} or array of shape (n_clusters, n_features)
        Cao's start, the default, and given modes are run once.
    n_init : int, default=10
        The number of runs from a random start.
    max_iter : int, default=100
        The most sweeps over the rows in one run.
    verbose : int, default=0
        Prints progress if not 0.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    cluster_centroids_ : array of shape (n_clusters, n_features)
        The modes, as the data's own values.
    labels_ : array of shape (n_samples,)
    cost_ : float
    n_iter_ : int
    """

    _method = "kmodes"
    _parameters = {"n_clusters": "k", "n_init": "n_init", "max_iter": "max_iter"}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Start = "cao",
        n_init: int = 10,
        max_iter: int = 100,
        verbose: int = 0,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.verbose = verbose
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _convert(self, frame: Frame) -> list[Column]:
        return [categories(cells) for cells in frame.columns]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.categorical = True
        return tags


class KPrototypes(PrototypeClusterer):
    """k-prototypes: means for numbers and modes for categories. It does not scale the numbers.

    A row's cost is its squared distance over the numbers, plus `gamma` for each category that
    differs. Gaps and unseen categories are treated as in `KModes`.

    Parameters
    ----------
    n_clusters : int, default=8
    categorical : list of names or positions, default=None
        The columns of categories; all others must hold numbers. With None, text, booleans and
        pandas categoricals are categories. It may be given to `fit` instead.
    gamma : float or None, default=None
        None is half the numeric columns' mean standard deviation.
    init : {"k-means++", "cao", "huang", "random"} or array of shape (n_clusters, n_features)
    n_init : int, default=30
    max_iter, verbose, random_state, n_jobs
        As in `KModes`.

    Attributes
    ----------
    cluster_centroids_ : array of shape (n_clusters, n_features)
        The prototypes, in the columns' own order. Dates are days since 1970.
    labels_ : array of shape (n_samples,)
    cost_ : float
    gamma_ : float
    n_iter_ : int
    """

    _method = "kprototypes"
    _parameters = {**KModes._parameters, "gamma": "gamma"}

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        categorical: Keys = None,
        gamma: float | None = None,
        init: Start = "k-means++",
        n_init: int = 30,
        max_iter: int = 100,
        verbose: int = 0,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.categorical = categorical
        self.gamma = gamma
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.verbose = verbose
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _convert(self, frame: Frame) -> list[Column]:
        keys = getattr(self, "_categorical_of_fit", self.categorical)
        if keys is None:
            found = [(typed(cells), cells) for cells in frame.columns]
            return [
                categories(cells) if column.kind in ("binary", "ordinal") else column
                for column, cells in found
            ]
        listed = {frame.position(key) for key in (np.ravel(np.array(keys, object)))}
        return [
            categories(cells) if at in listed else numbers(cells, frame.labels[at])
            for at, cells in enumerate(frame.columns)
        ]

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.gamma_: float = native.prototypes(model)[1]

    def fit(self, X: ArrayLike, y: object = None, categorical: Keys = None) -> Self:
        """Clusters the rows of `X`. `categorical` overrules the parameter, and `y` is ignored."""
        try:
            if categorical is not None:
                self._categorical_of_fit = categorical
            return self._fit(X)
        finally:
            self.__dict__.pop("_categorical_of_fit", None)

    def predict(self, X: ArrayLike, categorical: Keys = None) -> Labels:
        """Each row's cluster. The columns of categories are those of the fit, whatever is given."""
        return super().predict(X)
