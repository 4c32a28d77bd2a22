"""Indices that judge clusters by the data alone."""

from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .._clust import Run
from .._clust import metrics as native
from .._input import Input, Seed, as_doubles, as_matrix, as_seed
from .._metric import Metric, measured
from .._source import gower_input
from .._sparse import as_rows
from ._arguments import Noise, as_count, as_labels


def _data(X: ArrayLike, metric: Metric, params: dict[str, Any]) -> Input:
    return (
        gower_input(X) if metric == "gower" else measured(as_rows(X, metric=metric), metric, params)
    )


def internal_scores(
    X: ArrayLike,
    labels: ArrayLike,
    indices: Iterable[str] | None = None,
    *,
    metric: Metric = "euclidean",
    sample_size: int | None = None,
    random_state: Seed = None,
    noise: Noise = "omit",
    dimension: int | None = None,
    n_jobs: int | None = None,
    **kwds: Any,
) -> dict[str, float]:
    """The named internal indices, or all that have a value, from one pass over the distances.

    `metric` is a name, "gower", "precomputed" or a callable, with `kwds` as its parameters. Indices
    that need all pairs of rows are taken on `sample_size` of them, if that is given. DBCV on a
    matrix needs the `dimension` of the rows' space.
    """
    names = None if indices is None else [indices] if isinstance(indices, str) else list(indices)
    sample = None
    if sample_size is not None:
        sample = (as_count(sample_size, "sample_size"), as_seed(random_state))
    space = None if dimension is None else as_count(dimension, "dimension")
    data, codes = _data(X, metric, kwds), as_labels(labels, "labels")
    return dict(native.internal(data, codes, names, noise, sample, space, Run(n_jobs)))


class _OfPairs(Protocol):
    def __call__(
        self,
        X: ArrayLike,
        labels: ArrayLike,
        *,
        metric: Metric = ...,
        sample_size: int | None = ...,
        random_state: Seed = ...,
        noise: Noise = ...,
        **kwds: Any,
    ) -> float: ...


def _of_pairs(index: str, default: Noise, doc: str) -> _OfPairs:
    def score(
        X: ArrayLike,
        labels: ArrayLike,
        *,
        metric: Metric = "euclidean",
        sample_size: int | None = None,
        random_state: Seed = None,
        noise: Noise = default,
        **kwds: Any,
    ) -> float:
        kwds |= {"metric": metric, "sample_size": sample_size, "random_state": random_state}
        return internal_scores(X, labels, [index], noise=noise, **kwds)[index]

    score.__name__ = score.__qualname__ = f"{index}_score"
    score.__doc__ = f"{doc} `internal_scores` describes the arguments."
    return score


class _OfMeans(Protocol):
    def __call__(self, X: ArrayLike, labels: ArrayLike, *, noise: Noise = ...) -> float: ...


def _of_means(index: str, default: Noise, doc: str) -> _OfMeans:
    def score(X: ArrayLike, labels: ArrayLike, *, noise: Noise = default) -> float:
        return internal_scores(X, labels, [index], noise=noise)[index]

    score.__name__ = score.__qualname__ = f"{index}_score"
    score.__doc__ = doc
    return score


silhouette_score = _of_pairs(
    "silhouette", "cluster", "How much nearer rows are to their own cluster than to the next."
)
dunn_score = _of_pairs("dunn", "omit", "The least gap between clusters over the largest diameter.")
igp_score = _of_pairs("igp", "omit", "The share of rows whose nearest row is in their cluster.")
dbcv_score = _of_pairs("dbcv", "omit", "Density-based validation, for clusters of any shape.")
bwp_score = _of_pairs("bwp", "omit", "Like the silhouette, on squared distances.")
calinski_harabasz_score = _of_means(
    "calinski_harabasz", "cluster", "The variance between clusters over that within them."
)
davies_bouldin_score = _of_means(
    "davies_bouldin",
    "cluster",
    "The mean of each cluster's worst ratio of spread to separation. Lower is better.",
)
sse_score = _of_means(
    "sse", "omit", "The summed squared distance to the clusters' means. Lower is better."
)
xie_beni_score = _of_means(
    "xie_beni",
    "omit",
    "The mean squared error over the least squared distance between means. Lower is better.",
)
stdi_score = _of_means(
    "stdi",
    "omit",
    "The variance of the means over the clusters' summed variances, reconstructed from the prose"
    " of Xie et al. (2017).",
)


def silhouette_samples(
    X: ArrayLike,
    labels: ArrayLike,
    *,
    metric: Metric = "euclidean",
    noise: Noise = "cluster",
    n_jobs: int | None = None,
    **kwds: Any,
) -> NDArray[np.float64]:
    """Each row's silhouette; NaN for noise that is left out."""
    data, codes = _data(X, metric, kwds), as_labels(labels, "labels")
    values: NDArray[np.float64] = native.silhouettes(data, codes, noise, Run(n_jobs))
    return values


def fuzzy_xie_beni_score(X: ArrayLike, centers: ArrayLike, membership: ArrayLike) -> float:
    """Xie-Beni of a fuzzy clustering; `membership` has a row for each of `X`. Lower is better."""
    rows, centres = as_matrix(X), as_matrix(centers)
    shares = as_doubles(membership, "membership", (len(rows), len(centres)))
    return float(native.fuzzy_xie_beni(Input(rows), Input(centres), shares, Run()))


def hopkins(
    X: ArrayLike,
    *,
    sample_size: int | None = None,
    exponent: float | None = None,
    random_state: Seed = None,
) -> float:
    """The Hopkins statistic: about 0.5 for uniform data, and near 1 for anything lumpy.

    By default it draws a tenth of the rows, at most 10,000, and raises distances to the number
    of columns that vary.
    """
    size = None if sample_size is None else as_count(sample_size, "sample_size")
    return float(native.hopkins(Input(as_matrix(X)), size, exponent, as_seed(random_state), Run()))
