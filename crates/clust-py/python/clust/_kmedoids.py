"""k-medoids."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from ._base import WeightedClusterer
from ._clust import Model
from ._clust import partition as native
from ._input import Floats, Input, Seed
from ._metric import Metric
from ._source import SourceClusterer


class KMedoids(
    ClassNamePrefixFeaturesOutMixin, TransformerMixin, SourceClusterer, WeightedClusterer
):
    """k-medoids: the rows that leave the least sum of dissimilarities. `X` may be sparse.

    Parameters
    ----------
    n_clusters : int, default=8
    metric : str or callable, default="euclidean"
        A metric's name, "gower" for a table of mixed columns, or "precomputed".
    metric_params : dict or None, default=None
    method : {"fasterpam", "pam", "park-jun", "sd"}, default="fasterpam"
        The last two move each medoid to the middle of its cluster, in turns, and differ in
        their starts.
    init : {"auto", "build", "random"} or array of row numbers, default="auto"
        "auto" is the method's own start.
    max_iter : int or None, default=None
        The most passes over the rows. None is 100, and for PAM 100 for each cluster.
    sample_size : int or None, default=None
        Fits on samples of this many rows and keeps the best medoids (CLARA), for millions of rows.
    n_sampling_iter : int, default=5
        The number of such samples.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    medoid_indices_ : array of shape (n_clusters,)
    cluster_centers_ : array of shape (n_clusters, n_features) or None
        The medoids' rows; None with "gower" and "precomputed".
    labels_ : array of shape (n_samples,)
    inertia_ : float
        The weighted sum of the dissimilarities from the rows to their medoids.
    n_iter_ : int
    """

    _method = "kmedoids"
    _parameters = {
        "n_clusters": "k",
        "method": "algorithm",
        "init": "init",
        "max_iter": "max_iter",
        "sample_size": "sample",
        "n_sampling_iter": "n_samples",
    }

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        metric: Metric = "euclidean",
        metric_params: Mapping[str, Any] | None = None,
        method: Literal["fasterpam", "pam", "park-jun", "sd"] = "fasterpam",
        init: Literal["auto", "build", "random"] | ArrayLike = "auto",
        max_iter: int | None = None,
        sample_size: int | None = None,
        n_sampling_iter: int = 5,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.metric_params = metric_params
        self.method = method
        self.init = init
        self.max_iter = max_iter
        self.sample_size = sample_size
        self.n_sampling_iter = n_sampling_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        if data.weights is not None and data.metric == "precomputed":
            raise ValueError("sample_weight needs rows under one of clust's own metrics")
        settings = super()._settings(data)
        if not isinstance(self.init, str):
            settings["init"] = {"rows": np.asarray(self.init).tolist()}
        return settings

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        rows, self.inertia_, self.n_iter_ = native.medoids(model)
        self.medoid_indices_ = np.array(rows, np.intp)
        self.cluster_centers_: Floats | None = None
        if self.metric not in ("gower", "precomputed"):
            self.cluster_centers_ = self._rows(data)[self.medoid_indices_]

    @property
    def _n_features_out(self) -> int:
        return len(self.medoid_indices_)

    def transform(self, X: ArrayLike) -> Floats:
        """Each row's dissimilarity to each medoid."""
        data = self._new_input(X)
        distances: Floats = native.to_medoids(self._model, data, self._run())
        return distances
