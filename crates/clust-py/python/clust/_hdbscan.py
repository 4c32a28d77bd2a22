"""HDBSCAN."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import pairwise_distances_chunked
from sklearn.utils.validation import check_is_fitted

from ._clust import Model
from ._clust import density as native
from ._input import Floats, Input, Labels
from ._metric import Metric
from ._source import SourceClusterer
from .metrics._arguments import as_count

Doubles = NDArray[np.float64]


class HDBSCAN(SourceClusterer):
    """HDBSCAN: the clusters that last longest as DBSCAN's radius shrinks.

    The result is exact, and does not depend on the order of the rows. `predict` gives the label
    of the nearest training row, if it is nearer than the height at which that cluster split off.

    Parameters
    ----------
    min_cluster_size : int, default=5
    min_samples : int or None, default=None
        The neighbours, itself included, that set a row's core distance; None is
        `min_cluster_size`. The hdbscan package does not count the row, so add 1 to its value.
    cluster_selection_epsilon : float, default=0.0
        Undoes the splits below this distance.
    max_cluster_size : int or None, default=None
        With "eom", larger clusters are not kept.
    metric, metric_params, algorithm, leaf_size, n_jobs
        As for `DBSCAN`.
    alpha : float, default=1.0
        No other value is supported.
    cluster_selection_method : {"eom", "leaf"}, default="eom"
    allow_single_cluster : bool, default=False
    store_centers : {None, "centroid", "medoid", "both"}, default=None
    copy
        Has no effect: the data is never changed.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        -1 is noise. Clusters are numbered in the order of their first rows.
    probabilities_, outlier_scores_, core_distances_ : arrays of shape (n_samples,)
    minimum_spanning_tree_ : array of shape (n_samples - 1, 3)
        Each edge's two rows and mutual reachability, ascending.
    condensed_tree_, cluster_stabilities_
    centroids_, medoids_ : arrays of shape (n_clusters, n_features)
        As `store_centers` asks; rows count by their probabilities.
    """

    _method = "hdbscan"
    _parameters = {
        "min_cluster_size": "min_cluster_size",
        "min_samples": "min_samples",
        "cluster_selection_epsilon": "cluster_selection_epsilon",
        "max_cluster_size": "max_cluster_size",
        "cluster_selection_method": "selection",
        "allow_single_cluster": "allow_single_cluster",
    }

    def __init__(
        self,
        min_cluster_size: int = 5,
        min_samples: int | None = None,
        cluster_selection_epsilon: float = 0.0,
        max_cluster_size: int | None = None,
        metric: Metric = "euclidean",
        metric_params: Mapping[str, Any] | None = None,
        alpha: float = 1.0,
        algorithm: str = "auto",
        leaf_size: int = 40,
        n_jobs: int | None = None,
        cluster_selection_method: Literal["eom", "leaf"] = "eom",
        allow_single_cluster: bool = False,
        store_centers: Literal["centroid", "medoid", "both"] | None = None,
        copy: bool | str = False,
    ) -> None:
        self.min_cluster_size = min_cluster_size
        self.min_samples = min_samples
        self.cluster_selection_epsilon = cluster_selection_epsilon
        self.max_cluster_size = max_cluster_size
        self.metric = metric
        self.metric_params = metric_params
        self.alpha = alpha
        self.algorithm = algorithm
        self.leaf_size = leaf_size
        self.n_jobs = n_jobs
        self.cluster_selection_method = cluster_selection_method
        self.allow_single_cluster = allow_single_cluster
        self.store_centers = store_centers
        self.copy = copy

    def _settings(self, data: Input) -> dict[str, Any]:
        if self.alpha != 1:
            raise ValueError(f"alpha is {self.alpha!r}, but only 1 is supported")
        if self.store_centers not in (None, "centroid", "medoid", "both"):
            expected = "None, 'centroid', 'medoid' or 'both'"
            raise ValueError(f"store_centers is {self.store_centers!r}, but must be {expected}")
        if self.store_centers and self.metric in ("precomputed", "gower"):
            raise ValueError(f"store_centers needs rows of numbers, not metric={self.metric!r}")
        return super()._settings(data)

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        found = native.describe_hdbscan(model)
        self.probabilities_: Doubles = found["probabilities"]
        self.outlier_scores_: Doubles = found["outlier_scores"]
        self.core_distances_: Doubles = found["core_distances"]
        self.minimum_spanning_tree_: Doubles = found["edges"]
        self._clusters, self._homes, self._exits = found["clusters"], found["homes"], found["exits"]
        for name, centre in [("centroid", _centroid), ("medoid", self._medoid)]:
            self.__dict__.pop(f"{name}s_", None)
            if self.store_centers in (name, "both"):
                rows, order = self._rows(data), np.argsort(self.labels_, kind="stable")
                starts = np.searchsorted(self.labels_[order], range(model.n_clusters()))
                members = np.split(order, starts)[1:]
                centres = [centre(rows[own], self.probabilities_[own]) for own in members]
                setattr(self, f"{name}s_", np.reshape(centres, (-1, rows.shape[1])))

    def _medoid(self, rows: Floats, weights: Doubles) -> Floats:
        totals = pairwise_distances_chunked(
            rows,
            reduce_func=lambda distances, _: distances @ weights,
            metric=self.metric,
            working_memory=64,
            **self._metric_params(),
        )
        medoid = rows[[np.concatenate(list(totals)).argmin()]]
        # The product takes the one row out of a sparse matrix too.
        return np.asarray(np.ones(1, rows.dtype) @ medoid)

    @property
    def condensed_tree_(self) -> NDArray[Any]:
        """Records of `parent`, `child`, `lambda_val` and `child_size`, as in the hdbscan package.

        A child below `n_samples` is a row. The rest are clusters, and `n_samples` is the root.
        """
        n_rows, (parents, sizes, births) = len(self._homes), self._clusters[1:, :3].T
        with np.errstate(divide="ignore", over="ignore"):
            lambdas = 1 / np.concatenate([self._exits, births])
        columns = [
            n_rows + np.concatenate([self._homes, parents]).astype(np.intp),
            np.delete(np.arange(len(lambdas) + 1), n_rows),
            lambdas,
            np.concatenate([np.ones(n_rows), sizes]).astype(np.intp),
        ]
        names = ["parent", "child", "lambda_val", "child_size"]
        fields = [(name, column.dtype) for name, column in zip(names, columns, strict=True)]
        return np.rec.fromarrays(columns, fields)

    @property
    def cluster_stabilities_(self) -> Doubles:
        """The stability of each cluster that was kept."""
        kept = self._clusters[self._clusters[:, 4] >= 0]
        return np.asarray(kept[kept[:, 4].argsort(), 3])

    def dbscan_clustering(self, cut_distance: float, min_cluster_size: int = 5) -> Labels:
        """DBSCAN's clusters at this radius, without border rows, from the fitted tree."""
        check_is_fitted(self)
        size = as_count(min_cluster_size, "min_cluster_size")
        labels: Labels = native.cut(self.minimum_spanning_tree_, cut_distance, size)
        return labels


def _centroid(rows: Floats, weights: Doubles) -> Floats:
    return np.asarray(weights @ rows / weights.sum())
