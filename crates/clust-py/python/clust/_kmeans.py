"""k-means."""

import warnings
from collections.abc import Callable
from numbers import Integral
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils import Tags

from ._base import WeightedClusterer
from ._clust import Method, Model
from ._clust import kmeans as native
from ._input import Floats, Input, Seed, as_doubles, as_weights
from ._sparse import as_rows


class CentreClusterer(ClassNamePrefixFeaturesOutMixin, TransformerMixin, WeightedClusterer):
    """A clusterer whose model is that of k-means: each row goes to its nearest centre."""

    cluster_centers_: Floats
    inertia_: float
    n_iter_: int
    _takes_sparse = True

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        if not self._takes_sparse:
            return super()._input(X, sample_weight, reset=reset)
        values = as_rows(X, self, reset=reset)
        return Input(values, as_weights(sample_weight, values.shape[0]))

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        centres, self.inertia_, self.n_iter_ = native.describe(model)
        # The model keeps float64 centres, to which the labels belong.
        self.cluster_centers_ = centres.astype(data.values.dtype, copy=False)
        self._centres_as_fitted = self.cluster_centers_.copy()

    def _current_model(self) -> Model:
        # Users sort or replace the centres, and expect predictions to follow.
        if np.array_equal(self.cluster_centers_, self._centres_as_fitted):
            return self._model
        shape = (len(self.cluster_centers_), self.n_features_in_)
        centres = as_doubles(self.cluster_centers_, "cluster_centers_", shape)
        model: Model = native.with_centres(self._model, centres)
        return model

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's distance to each centre."""
        data = self._new_input(X)
        distances: Floats = native.transform(self._current_model(), data, self._run())
        return distances.astype(data.values.dtype, copy=False)

    def fit_transform(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Floats:
        """Fits, and returns each row's distance to each centre."""
        return self._fit(X, sample_weight).transform(X)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """Minus the sum of squared distances from the rows to their nearest centres."""
        data = self._new_input(X, sample_weight)
        return -float(native.sse(self._current_model(), data, self._run()))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = self._takes_sparse
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


class KMeans(CentreClusterer):
    """k-means: the centres that leave the least sum of squared distances. `X` may be sparse.

    Parameters
    ----------
    n_clusters : int, default=8
    init : {"k-means++", "random"}, array of shape (n_clusters, n_features) or callable
        Where the centres start. A callable is called as `init(X, n_clusters, random_state=)`.
    n_init : "auto" or int, default="auto"
        "auto" refines one start, by moving centres to where the error is highest. A number
        runs that many plain starts and keeps the best. Given centres are run once, plainly.
    max_iter : int, default=300
        The most iterations of one run.
    tol : float, default=1e-4
        Stops once the centres' squared shifts sum to at most this share of the columns' mean
        variance.
    verbose : int, default=0
        Prints progress if not 0.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    copy_x : bool, default=True
        Has no effect: the data is never changed.
    algorithm : {"lloyd", "elkan"}, default="lloyd"
        Has no effect: both name the same result.
    metric : {"euclidean", "cosine"}, default="euclidean"
        Under "cosine", rows and centres are scaled to unit length.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result. None is `RAYON_NUM_THREADS`, or
        else all cores.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,)
    inertia_ : float
        The weighted sum of squared distances from the rows to their centres.
    n_iter_ : int
    """

    _method = "kmeans"
    _parameters = {
        "n_clusters": "k",
        "init": "init",
        "n_init": "n_init",
        "max_iter": "max_iter",
        "tol": "tol",
        "metric": "metric",
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Literal["k-means++", "random"] | ArrayLike | Callable[..., ArrayLike] = "k-means++",
        n_init: Literal["auto"] | int = "auto",
        max_iter: int = 300,
        tol: float = 1e-4,
        verbose: int = 0,
        random_state: Seed = None,
        copy_x: bool = True,
        algorithm: Literal["lloyd", "elkan"] = "lloyd",
        metric: Literal["euclidean", "cosine"] = "euclidean",
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.n_init = n_init
        self.max_iter = max_iter
        self.tol = tol
        self.verbose = verbose
        self.random_state = random_state
        self.copy_x = copy_x
        self.algorithm = algorithm
        self.metric = metric
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        if self.algorithm not in ("lloyd", "elkan"):
            raise ValueError(f"algorithm is {self.algorithm!r}, but must be 'lloyd' or 'elkan'")
        settings = super()._settings(data)
        if self.n_init == "auto":
            settings["n_init"] = None
        if not (isinstance(self.init, str) or callable(self.init)):
            settings["init"] = self._given(self.init, data)
            if self.n_init not in ("auto", 1):
                message = f"given centres are run once, so n_init={self.n_init} has no effect"
                warnings.warn(message, RuntimeWarning, stacklevel=5)
        return settings

    def _given(self, centres: ArrayLike, data: Input) -> dict[str, Floats]:
        shape = (self.n_clusters, data.values.shape[1])
        return {"centres": as_doubles(centres, "init", shape).ravel()}

    def _fit_model(self, data: Input) -> Model:
        if not callable(init := self.init):
            return super()._fit_model(data)
        settings = self._settings(data)
        random = np.random.RandomState(settings["seed"] % 2**32)

        def run_once() -> Model:
            centres = self._given(init(data.values, self.n_clusters, random_state=random), data)
            return Method(settings | {"init": centres}).fit(data, self._run())

        # Ten is scikit-learn's count for a callable. Rust refuses a faulty one in the first run.
        n_runs = max(int(self.n_init), 1) if isinstance(self.n_init, Integral) else 10
        return min((run_once() for _ in range(n_runs)), key=lambda run: native.describe(run)[1])
