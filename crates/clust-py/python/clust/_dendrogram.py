"""Linkage matrices, and what can be read from one."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._clust import Method, Run
from ._clust import hierarchy as native
from ._input import Input, Labels, as_doubles
from ._metric import Metric, measured
from ._source import gower_input
from ._sparse import as_rows

Doubles = NDArray[np.float64]


def _distances(X: Any, metric: Metric) -> Input | Doubles:
    if np.ndim(X) == 1:
        return as_doubles(X, "a condensed matrix", (len(X),))
    return gower_input(X) if metric == "gower" else measured(as_rows(X, metric=metric), metric, {})


def check_euclidean(method: str, metric: Metric, data: Input | Doubles) -> None:
    """Refuses a metric that became a matrix here, which Rust would take to be Euclidean."""
    is_foreign = isinstance(data, Input) and data.metric == "precomputed" != metric
    if is_foreign and method in ("ward", "centroid", "median"):
        raise ValueError(f"{method} linkage needs metric='euclidean'; average takes any")


def _warn_if_square(rows: Any) -> None:
    """A square matrix of distances is often given by mistake for a condensed one."""
    is_square = isinstance(rows, np.ndarray) and rows.shape[0] == rows.shape[1] > 1
    if is_square and not rows.diagonal().any() and rows.min() >= 0 and np.allclose(rows, rows.T):
        from scipy.cluster.hierarchy import ClusterWarning

        message = "y looks like a square matrix of distances; if so, give metric='precomputed'"
        warnings.warn(message, ClusterWarning, stacklevel=3)


def linkage(
    y: Any,
    method: str = "single",
    metric: Metric = "euclidean",
    optimal_ordering: bool = False,
    *,
    gini_threshold: float = 0.3,
    n_jobs: int | None = None,
) -> Doubles:
    """The linkage matrix, as `scipy.cluster.hierarchy.linkage` gives it.

    Parameters
    ----------
    y : array of shape (n_samples, n_features), or a condensed matrix of distances
    method : str, default="single"
        "single", "complete", "average", "weighted", "centroid", "median", "ward", "diana" or
        "genie".
    metric : str or callable, default="euclidean"
        Any of SciPy's, "gower" for a data frame, or "precomputed" for a square matrix.
    optimal_ordering : bool, default=False
        Passes the result through SciPy's `optimal_leaf_ordering`, which is slow.
    gini_threshold : float, default=0.3
        For "genie" only.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.
    """
    own: dict[str, dict[str, Any]] = {"diana": {}, "genie": {"gini_threshold": gini_threshold}}
    settings = (
        {"method": method, **own[method]}
        if method in own
        else {"method": "agnes", "linkage": method}
    )
    data = _distances(y, metric)
    check_euclidean(method, metric, data)
    if isinstance(data, Input) and data.metric not in (None, "precomputed"):
        _warn_if_square(data.values)
    matrix: Doubles = native.linkage(Method(settings), data, Run(n_jobs))
    if optimal_ordering:
        from scipy.cluster.hierarchy import optimal_leaf_ordering

        matrix = optimal_leaf_ordering(matrix, y, metric)
    return matrix


class Dendrogram:
    """A tree of merges, from a linkage matrix of clust's or SciPy's."""

    def __init__(self, matrix: ArrayLike) -> None:
        self.matrix = as_doubles(matrix, "the linkage matrix", (*np.shape(matrix)[:1], 4))
        self._tree = native.Tree(self.matrix)

    def __reduce__(self) -> tuple[type, tuple[Doubles]]:
        return type(self), (self.matrix,)

    def cut(self, n_clusters: int | None = None, *, height: float | None = None) -> Labels:
        """The labels at a number of clusters, or at a height, where a merge is still made."""
        if (n_clusters is None) == (height is None):
            raise ValueError("give exactly one of n_clusters and height")
        labels: Labels = (
            self._tree.cut_at(height) if n_clusters is None else self._tree.cut(max(n_clusters, 0))
        )
        return labels

    def leaf_order(self) -> NDArray[np.intp]:
        """The rows from left to right in a drawing with no crossings."""
        return np.asarray(self._tree.leaf_order())

    def coefficient(self) -> float:
        """The agglomerative or divisive coefficient: from 0 to 1, high for a clear structure."""
        return float(self._tree.coefficient())

    def cophenetic_correlation(
        self, X: Any, metric: Metric = "euclidean", *, n_jobs: int | None = None
    ) -> float:
        """How well the heights keep the distances, which are given as to `linkage`."""
        return float(self._tree.cophenetic(_distances(X, metric), Run(n_jobs)))

    def to_newick(self, names: Iterable[object] | None = None) -> str:
        """The tree in Newick format. Without `names`, leaves are the rows' numbers."""
        return str(self._tree.newick(None if names is None else [str(name) for name in names]))
