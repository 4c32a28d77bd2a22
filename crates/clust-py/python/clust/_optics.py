"""OPTICS, and extracting clusters from its order."""

import copy
from collections.abc import Mapping
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import check_is_fitted

from ._clust import Model
from ._clust import density as native
from ._dbscan import as_size
from ._input import Input, Labels
from ._metric import Metric
from ._source import SourceClusterer

Indices = NDArray[np.intp]


class OPTICS(SourceClusterer):
    """OPTICS: an order of the rows in which the clusters at every radius are valleys.

    Plot `reachability_[ordering_]` to see them. `extract` takes other clusters without a refit.
    `predict` gives the label of the nearest training row, if it is within that cluster's reach.

    Parameters
    ----------
    min_samples : int or float, default=5
        The neighbours, itself included, that set a row's core distance; or a share of the rows.
    max_eps : float, default=inf
        Greater distances count as infinite.
    metric, p, metric_params, algorithm, leaf_size, n_jobs
        As for `DBSCAN`.
    cluster_method : {"xi", "dbscan"}, default="xi"
    eps : float or None, default=None
        The radius for "dbscan"; None is `max_eps`.
    xi : float, default=0.05
        The share by which a valley's sides must change in one step.
    predecessor_correction : bool, default=True
        Whether a valley drops last rows that were reached from outside it.
    min_cluster_size : int, float or None, default=None
        The fewest rows in a valley, or a share of the rows; None is `min_samples`.
    memory
        Has no effect.

    Attributes
    ----------
    labels_, ordering_, reachability_, core_distances_, predecessor_ : arrays of shape (n_samples,)
    cluster_hierarchy_ : array of shape (n_valleys, 2)
        With "xi", the first and last position of every valley, inner ones first.
    """

    _method = "optics"
    _parameters = {
        name: name
        for name in ("min_samples", "max_eps", "xi", "min_cluster_size", "predecessor_correction")
    }

    ordering_: Indices
    reachability_: NDArray[np.float64]
    core_distances_: NDArray[np.float64]
    predecessor_: Indices

    def __init__(
        self,
        *,
        min_samples: float = 5,
        max_eps: float = np.inf,
        metric: Metric = "minkowski",
        p: float = 2,
        metric_params: Mapping[str, Any] | None = None,
        cluster_method: Literal["xi", "dbscan"] = "xi",
        eps: float | None = None,
        xi: float = 0.05,
        predecessor_correction: bool = True,
        min_cluster_size: float | None = None,
        algorithm: str = "auto",
        leaf_size: int = 30,
        memory: object = None,
        n_jobs: int | None = None,
    ) -> None:
        self.min_samples = min_samples
        self.max_eps = max_eps
        self.metric = metric
        self.p = p
        self.metric_params = metric_params
        self.cluster_method = cluster_method
        self.eps = eps
        self.xi = xi
        self.predecessor_correction = predecessor_correction
        self.min_cluster_size = min_cluster_size
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.memory = memory
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        settings = super()._settings(data)
        for name in ("min_samples", "min_cluster_size"):
            settings[name] = as_size(settings[name], data.values.shape[0])
        if self.cluster_method == "dbscan":
            settings["eps"] = self.max_eps if self.eps is None else self.eps
        elif self.cluster_method != "xi":
            raise ValueError(
                f"cluster_method is {self.cluster_method!r}, but must be 'xi' or 'dbscan'"
            )
        return settings

    def _describe(self, model: Model, data: Input) -> None:
        self.__dict__.update(native.describe_optics(model))
        self._describe_clusters()

    def _describe_clusters(self) -> None:
        self.labels_ = self._model.labels()
        self.__dict__.pop("cluster_hierarchy_", None)
        if self.cluster_method == "xi":
            self.cluster_hierarchy_: Indices = native.valleys(self._model).reshape(-1, 2)

    def extract(self, *, eps: float | None = None, xi: float | None = None) -> Self:
        """A fitted copy with the clusters at `eps` or by `xi`, taken from the same order."""
        check_is_fitted(self)
        if (eps is None) == (xi is None):
            raise ValueError("give exactly one of eps and xi")
        other = copy.copy(self)
        if xi is None:
            other.cluster_method, other.eps = "dbscan", eps
        else:
            other.cluster_method, other.xi = "xi", xi
        other._model = native.extract_again(self._model, eps, other.xi)
        other._describe_clusters()
        return other


def _extract(
    settings: Mapping[str, object],
    ordering: ArrayLike,
    reachability: ArrayLike,
    core_distances: ArrayLike,
    predecessor: ArrayLike,
) -> tuple[Labels, Indices]:
    arrays = [ordering, reachability, core_distances, predecessor]
    types = [np.uint32, np.float64, np.float64, np.int32]
    labels, valleys = native.extract(settings, *map(np.ascontiguousarray, arrays, types))
    return labels, valleys.reshape(-1, 2)


def cluster_optics_dbscan(
    *, reachability: ArrayLike, core_distances: ArrayLike, ordering: ArrayLike, eps: float
) -> Labels:
    """The labels at radius `eps`, from the attributes of a fitted `OPTICS`."""
    unknown = np.full(np.shape(ordering), -1)
    return _extract({"eps": eps}, ordering, reachability, core_distances, unknown)[0]


def cluster_optics_xi(
    *,
    reachability: ArrayLike,
    predecessor: ArrayLike,
    ordering: ArrayLike,
    min_samples: float,
    min_cluster_size: float | None = None,
    xi: float = 0.05,
    predecessor_correction: bool = True,
) -> tuple[Labels, Indices]:
    """The labels and valleys of steepness `xi`, from the attributes of a fitted `OPTICS`."""
    settings = {
        "min_samples": as_size(min_samples, np.size(ordering)),
        "min_cluster_size": as_size(min_cluster_size, np.size(ordering)),
        "xi": xi,
        "predecessor_correction": predecessor_correction,
    }
    return _extract(settings, ordering, reachability, reachability, predecessor)
