"""AGNES, DIANA and Genie."""

import math
from numbers import Real
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from ._clust import Model
from ._clust import hierarchy as native
from ._dendrogram import Dendrogram, Doubles, check_euclidean
from ._input import Input
from ._metric import Metric
from ._source import SourceClusterer


class TreeClusterer(SourceClusterer):
    """A clusterer that builds a tree and cuts it. A new row joins its nearest training row."""

    n_clusters: int | None
    distance_threshold: float | None

    n_clusters_: int
    n_leaves_: int
    linkage_matrix_: Doubles

    def _settings(self, data: Input) -> dict[str, Any]:
        settings, threshold = super()._settings(data), self.distance_threshold
        if (self.n_clusters is None) == (threshold is None):
            raise ValueError(
                "Exactly one of n_clusters and distance_threshold has to be set,"
                " and the other needs to be None."
            )
        if threshold is None:
            return settings
        if not (isinstance(threshold, Real) and threshold >= 0):
            raise ValueError(f"distance_threshold is {threshold!r}, but must be 0 or more")
        # As in scikit-learn, a merge exactly at the threshold is not made.
        height = math.nextafter(threshold, 0) if threshold > 0 else None
        return settings | {"k": data.values.shape[0], "height": height}

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.n_clusters_, self.n_leaves_ = model.n_clusters(), len(self.labels_)
        self.__dict__.pop("linkage_matrix_", None)
        if (matrix := native.describe(model)) is not None:
            self.linkage_matrix_ = matrix

    @property
    def children_(self) -> NDArray[np.intp]:
        """The two clusters of each merge. Merge i makes cluster `n_leaves_ + i`."""
        return self.linkage_matrix_[:, :2].astype(np.intp)

    @property
    def distances_(self) -> Doubles:
        """The height of each merge."""
        return self.linkage_matrix_[:, 2]

    @property
    def dendrogram_(self) -> Dendrogram:
        """The tree, to cut again or export."""
        return Dendrogram(self.linkage_matrix_)


class AgglomerativeClustering(TreeClusterer):
    """AGNES: merges the two closest clusters, again and again.

    Parameters
    ----------
    n_clusters : int or None, default=2
    metric : str or callable, default="euclidean"
        A metric's name, "gower" for a data frame, or "precomputed".
    memory, compute_full_tree, compute_distances
        Have no effect: the whole tree and its heights are always computed.
    connectivity : None
        Constraints on merges are not supported.
    linkage : str, default="ward"
        "single", "complete", "average", "weighted", "centroid", "median" or "ward". The last
        three need Euclidean rows, and take a matrix or Gower's dissimilarities to be Euclidean.
    distance_threshold : float or None, default=None
        With `n_clusters=None`, makes only the merges below this height.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Clusters are numbered in the order of their first rows.
    linkage_matrix_ : array of shape (n_samples - 1, 4)
        For SciPy's `dendrogram` and `fcluster`.
    dendrogram_ : Dendrogram
    children_, distances_, n_clusters_, n_leaves_, n_connected_components_
        As in scikit-learn.
    """

    _method = "agnes"
    _parameters = {"n_clusters": "k", "linkage": "linkage"}

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        metric: Metric = "euclidean",
        memory: object = None,
        connectivity: object = None,
        compute_full_tree: Literal["auto"] | bool = "auto",
        linkage: str = "ward",
        distance_threshold: float | None = None,
        compute_distances: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.memory = memory
        self.connectivity = connectivity
        self.compute_full_tree = compute_full_tree
        self.linkage = linkage
        self.distance_threshold = distance_threshold
        self.compute_distances = compute_distances
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        if self.connectivity is not None:
            raise ValueError("connectivity is not supported; any two clusters may merge")
        check_euclidean(self.linkage, self.metric, data)
        return super()._settings(data)

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.n_connected_components_ = 1


class Diana(TreeClusterer):
    """DIANA: splits the widest cluster, again and again, in linear memory.

    Parameters
    ----------
    n_clusters, metric, distance_threshold, n_jobs
        As for `AgglomerativeClustering`, which also lists the attributes.
    compute_full_tree : bool, default=True
        If false, splitting stops at the cut. The labels are the same, but there is no tree.
    """

    _method = "diana"
    _parameters = {"n_clusters": "k"}

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        metric: Metric = "euclidean",
        distance_threshold: float | None = None,
        compute_full_tree: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.metric = metric
        self.distance_threshold = distance_threshold
        self.compute_full_tree = compute_full_tree
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        return super()._settings(data) | {"stop": not self.compute_full_tree}


class Genie(TreeClusterer):
    """Genie: single linkage that does not let the clusters' sizes grow too unequal.

    Parameters
    ----------
    n_clusters, metric, distance_threshold, n_jobs
        As for `AgglomerativeClustering`, which also lists the attributes.
    gini_threshold : float, default=0.3
        How unequal the sizes may be, from 0 to 1. 1 is single linkage.
    """

    _method = "genie"
    _parameters = {"n_clusters": "k", "gini_threshold": "gini_threshold"}

    def __init__(
        self,
        n_clusters: int | None = 2,
        *,
        gini_threshold: float = 0.3,
        metric: Metric = "euclidean",
        distance_threshold: float | None = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.gini_threshold = gini_threshold
        self.metric = metric
        self.distance_threshold = distance_threshold
        self.n_jobs = n_jobs
