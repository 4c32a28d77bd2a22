"""DENCLUE."""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._base import Clusterer
from ._clust import Model
from ._clust import density as native
from ._input import Input, Labels


class Denclue(Clusterer):
    """DENCLUE: clusters as the hills of a Gaussian kernel density.

    `predict` climbs from each new row, and gives -1 beyond 6.5 bandwidths from all training rows.

    Parameters
    ----------
    bandwidth : float or None, default=None
        The kernel's standard deviation. None is the columns' mean standard deviation over the
        (n_features + 4)-th root of n_samples.
    min_density : float, default=0.0
        The threshold xi: rows whose attractor has a lower density are noise.
    shape : {"centre", "arbitrary"}, default="centre"
        A cluster is the rows of one attractor, or of those that a path above the threshold joins.
    max_iter : int, default=1000
        The most steps in a climb.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    labels_, densities_, attractor_indices_ : arrays of shape (n_samples,)
    attractors_ : array of shape (n_attractors, n_features)
    attractor_densities_, attractor_labels_ : arrays of shape (n_attractors,)
    bandwidth_ : float
    n_iter_ : int
        The steps of the longest climb.
    """

    _method = "denclue"
    _parameters = {name: name for name in ("bandwidth", "min_density", "shape", "max_iter")}

    densities_: NDArray[np.float64]
    attractor_indices_: Labels
    attractors_: NDArray[np.float64]
    attractor_densities_: NDArray[np.float64]
    attractor_labels_: Labels
    bandwidth_: float
    n_iter_: int

    def __init__(
        self,
        bandwidth: float | None = None,
        *,
        min_density: float = 0.0,
        shape: Literal["centre", "center", "arbitrary"] = "centre",
        max_iter: int = 1000,
        n_jobs: int | None = None,
    ) -> None:
        self.bandwidth = bandwidth
        self.min_density = min_density
        self.shape = shape
        self.max_iter = max_iter
        self.n_jobs = n_jobs

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.__dict__.update(native.describe_denclue(model))

    def score_samples(self, X: ArrayLike) -> NDArray[np.float64]:
        """The logarithm of the density at each row; far from all training rows it may be -inf."""
        data = self._new_input(X)
        found: NDArray[np.float64] = native.log_densities(self._model, data, self._run())
        return found
