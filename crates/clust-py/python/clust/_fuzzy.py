"""Fuzzy c-means."""

from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._base import WeightedClusterer, in_own_names, warn_of
from ._clust import Method, Model, ParameterError, Run
from ._clust import fuzzy as native
from ._input import Floats, Input, Seed, as_doubles, as_matrix, as_seed


class FuzzyCMeans(WeightedClusterer):
    """Fuzzy c-means: every row belongs to every cluster, to a degree.

    Parameters
    ----------
    n_clusters : int, default=8
    m : float, default=2
        The fuzziness, above 1. Near 1 this is k-means. In many columns, choose well below 2.
    max_iter : int, default=1000
    tol : float, default=1e-5
        Stops once the Frobenius norm of the memberships' change is below this.
    init : {"k-means++", "random"} or array of shape (n_clusters, n_features)
        The first memberships: those of spread-out rows, random ones, or those of given centres.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    verbose : int, default=0
        Prints progress if not 0.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters, n_features)
    membership_ : array of shape (n_samples, n_clusters)
    labels_ : array of shape (n_samples,)
        Each row's cluster of highest membership.
    objective_ : float
        The sum of squared distances, times the memberships to the power `m`.
    objective_history_ : array of shape (n_iter_,)
    partition_coefficient_ : float
        From 1 / n_clusters, where all memberships are alike, to 1, where they are crisp.
    n_iter_ : int
    """

    _method = "fuzzycmeans"
    _parameters = {
        "n_clusters": "k",
        "m": "m",
        "max_iter": "max_iter",
        "tol": "tol",
        "init": "init",
    }

    cluster_centers_: Floats
    membership_: Floats
    objective_: float
    objective_history_: Floats
    partition_coefficient_: float
    n_iter_: int

    def __init__(
        self,
        n_clusters: int = 8,
        m: float = 2.0,
        max_iter: int = 1000,
        tol: float = 1e-5,
        *,
        init: Literal["k-means++", "random"] | ArrayLike = "k-means++",
        random_state: Seed = None,
        verbose: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.m = m
        self.max_iter = max_iter
        self.tol = tol
        self.init = init
        self.random_state = random_state
        self.verbose = verbose
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        settings = super()._settings(data)
        if not isinstance(self.init, str):
            shape = (self.n_clusters, data.values.shape[1])
            settings["init"] = {"centres": as_doubles(self.init, "init", shape).ravel()}
        return settings

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.cluster_centers_, history, self.partition_coefficient_ = native.describe(model)
        self.objective_history_ = history
        self.objective_, self.n_iter_ = float(history[-1]), len(history)
        self.membership_ = native.memberships(model, data, self._run())

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's membership of each cluster."""
        data = self._new_input(X)
        return np.asarray(native.memberships(self._model, data, self._run()))

    def distances(self, X: ArrayLike) -> Floats:
        """Each row's distance to each centre."""
        data = self._new_input(X)
        return np.asarray(native.distances(self._model, data, self._run()))


def cmeans(
    data: ArrayLike,
    c: int,
    m: float,
    error: float,
    maxiter: int,
    metric: Literal["euclidean"] = "euclidean",
    init: ArrayLike | None = None,
    seed: Seed = None,
) -> tuple[Floats, Floats, Floats, Floats, Floats, int, float]:
    """Fuzzy c-means with the call and results of scikit-fuzzy: **each column is a sample**.

    Parameters
    ----------
    data : array of shape (n_features, n_samples)
    c, m, error, maxiter
        `FuzzyCMeans`' `n_clusters`, `m`, `tol` and `max_iter`.
    metric : "euclidean"
        Means minimise no other distance, so no other is taken.
    init : array of shape (c, n_samples) or None
        The first memberships. None is those of spread-out samples, not random ones.
    seed : int, NumPy generator or None

    Returns
    -------
    centres : array of shape (c, n_features)
    memberships, starting_memberships, distances : arrays of shape (c, n_samples)
    objectives : array of shape (n_iterations,)
    n_iterations : int
    partition_coefficient : float
    """
    if metric != "euclidean":
        raise ValueError(f"metric is {metric!r}, but must be 'euclidean': means minimise no other")
    rows, run = Input(as_matrix(np.asanyarray(data).T)), Run()
    settings = {"k": c, "m": m, "tol": error, "max_iter": maxiter, "seed": as_seed(seed)}
    try:
        method = Method({"method": FuzzyCMeans._method, **settings})
        if init is None:
            model, start = method.fit(rows, run), native.starting_memberships(method, rows, run).T
        else:
            start = as_doubles(init, "init", (c, len(rows.values)))
            model = native.fit_from(method, start, rows, run)
    except ParameterError as fault:
        raise in_own_names(fault, {"c": "k", "error": "tol", "maxiter": "max_iter"}) from None
    warn_of(model, stacklevel=3)
    centres, objectives, coefficient = native.describe(model)
    memberships, distances = (
        native.memberships(model, rows, run),
        native.distances(model, rows, run),
    )
    return centres, memberships.T, start, distances.T, objectives, len(objectives), coefficient
