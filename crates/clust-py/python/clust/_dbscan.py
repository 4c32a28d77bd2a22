"""DBSCAN, and choosing its radius."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._base import WeightedClusterer
from ._clust import Method, Model
from ._clust import density as native
from ._input import Floats, Input
from ._metric import Metric
from ._source import SourceClusterer


def as_size(value: object, n_rows: int) -> object:
    """A share of the rows, from 0 to 1, as a count. Anything else is left for Rust to check."""
    if isinstance(value, Real) and not isinstance(value, Integral) and 0 <= float(value) <= 1:
        return max(2, int(float(value) * n_rows))
    return value


@dataclass(frozen=True, eq=False)
class EpsChoice:
    """What `DBSCAN.choose_eps` found.

    Attributes
    ----------
    eps : float
        The suggestion.
    trials : list of dict
        The `n_clusters`, `n_noise` and `largest` size at that `eps`, and at some near it.
    k_distances : array of shape (n_samples,)
        Each row's distance to its `min_samples`-th nearest, counting itself, ascending.
    """

    eps: float
    trials: list[dict[str, float]]
    k_distances: NDArray[np.float64] = field(repr=False)


class DBSCAN(WeightedClusterer, SourceClusterer):
    """DBSCAN: clusters as connected dense regions, in linear memory for any `eps`.

    `predict` gives the cluster of the nearest core row within `eps`, or -1.

    Parameters
    ----------
    eps : float, default=0.5
        Rows at most this far apart are neighbours. `choose_eps` suggests one.
    min_samples : int, default=5
        The weight of neighbours, itself included, that makes a row core.
    metric : str or callable, default="euclidean"
        A metric's name, "gower" for a data frame, or "precomputed". "haversine" takes latitude
        and longitude in radians, and `eps` as an angle.
    metric_params : dict or None, default=None
    algorithm, leaf_size
        Have no effect: every way of searching gives the same result, and the fastest is taken.
    p : float or None, default=None
        The power of "minkowski".
    n_jobs : int or None, default=None
        The number of threads, which never changes the result. None is all cores.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        -1 is noise. A labelled row that is not core is a border row.
    core_sample_indices_ : array of shape (n_core_samples,)
    components_ : array of shape (n_core_samples, n_features)
        A copy of the core rows.
    """

    _method = "dbscan"
    _parameters = {"eps": "eps", "min_samples": "min_samples"}

    def __init__(
        self,
        eps: float = 0.5,
        *,
        min_samples: int = 5,
        metric: Metric = "euclidean",
        metric_params: Mapping[str, Any] | None = None,
        algorithm: str = "auto",
        leaf_size: int = 30,
        p: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.eps = eps
        self.min_samples = min_samples
        self.metric = metric
        self.metric_params = metric_params
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.p = p
        self.n_jobs = n_jobs

    def _fit_model(self, data: Input) -> Model:
        if data.weights is None:
            return super()._fit_model(data)
        method = Method(self._settings(data))
        model: Model = native.fit_weighted(method, data, data.weights, self._run())
        return model

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.core_sample_indices_: NDArray[np.intp] = native.core_rows(model)
        self.components_: Floats = self._rows(data)[self.core_sample_indices_]

    def choose_eps(self, X: ArrayLike) -> EpsChoice:
        """Suggests an `eps` for `X` under the other settings, and changes nothing."""
        fresh = type(self)(**self.get_params())
        data, settings = fresh._input(X, None, reset=True), {"min_samples": self.min_samples}
        return EpsChoice(**native.choose_eps(settings, data, self._run()))
