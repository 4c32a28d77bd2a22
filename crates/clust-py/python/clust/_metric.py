"""scikit-learn's ways of naming a metric."""

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from sklearn.metrics import pairwise_distances

from ._input import Floats, Input

Metric: TypeAlias = str | Callable[..., float]

_IN_RUST = {
    *("euclidean", "l2", "sqeuclidean", "manhattan", "cityblock", "l1", "chebyshev", "infinity"),
    *("cosine", "correlation", "haversine", "hamming", "jaccard", "precomputed"),
}


def rust_name(metric: Metric, params: Mapping[str, Any]) -> str | None:
    """Rust's name for `metric` with `params`, if it has that metric."""
    if metric in ("minkowski", "p") and set(params) <= {"p"}:
        return f"minkowski:{params.get('p', 2)}"
    is_known = isinstance(metric, str) and (metric in _IN_RUST or metric.startswith("minkowski:"))
    return str(metric) if is_known and not params else None


def measured(values: Floats, metric: Metric, params: Mapping[str, Any]) -> Input:
    """`values` under `metric`. A callable or another of SciPy's metrics takes a full matrix."""
    if name := rust_name(metric, params):
        return Input(values, metric=name)
    return Input(pairwise_distances(values, metric=metric, **params), metric="precomputed")
