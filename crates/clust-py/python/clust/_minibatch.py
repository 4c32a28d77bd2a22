"""Mini-batch k-means."""

from collections.abc import Callable
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from ._clust import Method, Model
from ._clust import partition as native
from ._input import Input, Seed, as_doubles
from ._kmeans import CentreClusterer


class MiniBatchKMeans(CentreClusterer):
    """k-means whose centres follow small random batches of rows. `X` may be sparse.

    Parameters
    ----------
    n_clusters : int, default=8
    init : {"k-means++", "random"}, array of shape (n_clusters, n_features) or callable
        The start of a k-means fit on a sample, from which the batches go on. Given centres are
        taken as they are, as are those of `init(X, n_clusters, random_state=)`.
    max_iter : int, default=100
        The most rows drawn, in multiples of all rows.
    batch_size : int, default=1024
    verbose : int, default=0
        Prints progress if not 0.
    compute_labels : bool, default=True
        Has no effect: `labels_` and `inertia_` are always set.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    tol : float, default=0.0
        If positive, stops once a batch's squared shifts of the centres sum to at most this share
        of the columns' mean variance.
    max_no_improvement : int or None, default=10
        Stops after this many batches with no new low in the smoothed inertia.
    init_size : int or None, default=None
        The rows of the sample. None is three batches, and at least three for each cluster.
    n_init : "auto" or int, default="auto"
        As in `KMeans`, for the fit on the sample.
    reassignment_ratio : float, default=0.01
        A centre with less than this share of the busiest one's rows moves to a random row,
        unless it stands for a small group far from the other centres.
    metric : {"euclidean", "cosine"}, default="euclidean"
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    labels_ : array of shape (n_samples,)
    inertia_ : float
        After `partial_fit`, these two are of the last batch.
    n_iter_ : int
        The rows drawn, in multiples of all rows.
    n_steps_ : int
        The number of batches.
    """

    _method = "minibatch"
    _parameters = {
        "n_clusters": "k",
        "init": "init",
        "max_iter": "max_iter",
        "batch_size": "batch_size",
        "tol": "tol",
        "max_no_improvement": "patience",
        "init_size": "init_size",
        "n_init": "n_init",
        "reassignment_ratio": "reassignment_ratio",
        "metric": "metric",
    }

    n_steps_: int
    # Exists only during `partial_fit`: the model to go on from, if there is one.
    _known: Model | None

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Literal["k-means++", "random"] | ArrayLike | Callable[..., ArrayLike] = "k-means++",
        max_iter: int = 100,
        batch_size: int = 1024,
        verbose: int = 0,
        compute_labels: bool = True,
        random_state: Seed = None,
        tol: float = 0.0,
        max_no_improvement: int | None = 10,
        init_size: int | None = None,
        n_init: Literal["auto"] | int = "auto",
        reassignment_ratio: float = 0.01,
        metric: Literal["euclidean", "cosine"] = "euclidean",
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.max_iter = max_iter
        self.batch_size = batch_size
        self.verbose = verbose
        self.compute_labels = compute_labels
        self.random_state = random_state
        self.tol = tol
        self.max_no_improvement = max_no_improvement
        self.init_size = init_size
        self.n_init = n_init
        self.reassignment_ratio = reassignment_ratio
        self.metric = metric
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        settings, init = super()._settings(data), self.init
        if self.n_init == "auto":
            settings["n_init"] = None
        if getattr(self, "_known", None) is not None:
            del settings["init"]
        elif not isinstance(init, str):
            if callable(init):
                random = np.random.RandomState(settings["seed"] % 2**32)
                init = init(data.values, self.n_clusters, random_state=random)
            shape = (self.n_clusters, data.values.shape[1])
            settings["init"] = {"centres": as_doubles(init, "init", shape).ravel()}
        return settings

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.n_steps_ = native.n_steps(model)

    def partial_fit(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Learns from all of `X` as one batch. The first batch sets the start. `y` is ignored."""
        try:
            self._known = self._model if self.__sklearn_is_fitted__() else None
            return self._fit(X, sample_weight)
        finally:
            del self._known

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        is_started = getattr(self, "_known", None) is not None
        return super()._input(X, sample_weight, reset=reset and not is_started)

    def _fit_model(self, data: Input) -> Model:
        if not hasattr(self, "_known"):
            return super()._fit_model(data)
        method = Method(self._settings(data))
        model: Model = native.partial_fit(method, self._known, data, self._run())
        return model
