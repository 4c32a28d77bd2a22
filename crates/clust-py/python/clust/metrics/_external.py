"""Indices that compare clusters with known classes."""

from collections.abc import Iterable
from typing import Any, Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from scipy.sparse import csr_matrix

from .._clust import Run
from .._clust import metrics as native
from ._arguments import Noise, as_labels

Average: TypeAlias = Literal["arithmetic", "geometric", "min", "max"]


def _table(labels_true: ArrayLike, labels_pred: ArrayLike, noise: Noise) -> Any:
    truth, labels = as_labels(labels_true, "labels_true"), as_labels(labels_pred, "labels_pred")
    return native.Table(truth, labels, noise, Run())


def external_scores(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    indices: Iterable[str] | None = None,
    *,
    noise: Noise = "singletons",
) -> dict[str, float]:
    """The named external indices, or all of them, from one table of counts."""
    return scores_of(_table(labels_true, labels_pred, noise), indices)


def scores_of(table: Any, indices: Iterable[str] | None) -> dict[str, float]:
    names = None if indices is None else [indices] if isinstance(indices, str) else list(indices)
    return dict(table.scores(names, Run()))


class _Index(Protocol):
    def __call__(
        self, labels_true: ArrayLike, labels_pred: ArrayLike, *, noise: Noise = ...
    ) -> float: ...


def _index(name: str, index: str, default: Noise, doc: str) -> _Index:
    def score(labels_true: ArrayLike, labels_pred: ArrayLike, *, noise: Noise = default) -> float:
        return external_scores(labels_true, labels_pred, [index], noise=noise)[index]

    score.__name__ = score.__qualname__ = name
    score.__doc__ = doc
    return score


adjusted_rand_score = _index(
    "adjusted_rand_score", "ari", "cluster", "The Rand index adjusted for chance: 1 at best."
)
rand_score = _index("rand_score", "rand", "cluster", "The share of pairs on which both agree.")
fowlkes_mallows_score = _index(
    "fowlkes_mallows_score",
    "fowlkes_mallows",
    "cluster",
    "The geometric mean of the precision and recall of pairs.",
)
homogeneity_score = _index(
    "homogeneity_score", "homogeneity", "cluster", "How far each cluster holds one class only."
)
completeness_score = _index(
    "completeness_score", "completeness", "cluster", "How far each class lies in one cluster only."
)
purity_score = _index(
    "purity_score", "purity", "singletons", "The share of rows in their cluster's largest class."
)
entropy_score = _index(
    "entropy_score",
    "entropy",
    "singletons",
    "The entropy of the classes within clusters, in bits. Lower is better.",
)
clustering_accuracy_score = _index(
    "clustering_accuracy_score",
    "accuracy",
    "singletons",
    "The share of rows that the best one-to-one match of clusters to classes gets right.",
)
set_f_score = _index(
    "set_f_score", "set_f", "singletons", "The F measure of each class's best cluster, by size."
)
pair_f_score = _index("pair_f_score", "pair_f", "singletons", "The F measure of pairs of rows.")
pair_jaccard_score = _index(
    "pair_jaccard_score",
    "jaccard",
    "singletons",
    "Of the pairs that share a cluster or a class, those that share both.",
)
bcubed_f_score = _index(
    "bcubed_f_score", "bcubed_f", "singletons", "The harmonic mean of BCubed precision and recall."
)
s2_score = _index(
    "s2_score",
    "s2",
    "singletons",
    "Sensitivity and specificity by class, reconstructed from the prose of Xie et al. (2017).",
)
ps2_score = _index(
    "ps2_score",
    "ps2",
    "singletons",
    "Sensitivity and specificity of pairs, reconstructed from the prose of Xie et al. (2017).",
)


def mutual_info_score(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    contingency: Any = None,
    noise: Noise = "cluster",
) -> float:
    """The mutual information in nats, of the labels or else of a `contingency` matrix of counts."""
    if contingency is not None:
        cells = csr_matrix(contingency).tocoo()
        if (cells.data < 0).any() or (cells.data % 1).any():
            raise ValueError("contingency must hold counts: whole numbers, not negative")
        labels_true, labels_pred = np.repeat(cells.coords, cells.data.astype(np.intp), axis=1)
    return float(_table(labels_true, labels_pred, noise).mutual_information())


def normalized_mutual_info_score(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    average_method: Average = "arithmetic",
    noise: Noise = "cluster",
) -> float:
    """The mutual information over a mean of the two entropies."""
    return float(_table(labels_true, labels_pred, noise).nmi(average_method))


def adjusted_mutual_info_score(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    average_method: Average = "arithmetic",
    noise: Noise = "cluster",
) -> float:
    """The mutual information adjusted for chance: 1 at best."""
    return float(_table(labels_true, labels_pred, noise).ami(average_method, Run()))


def homogeneity_completeness_v_measure(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0, noise: Noise = "cluster"
) -> tuple[float, float, float]:
    """Both, and their harmonic mean, in which `beta` above 1 favours completeness."""
    if not 0 <= beta < np.inf:
        raise ValueError(f"beta is {beta!r}, but must be finite and at least 0")
    table = _table(labels_true, labels_pred, noise)
    (_, homogeneity), (_, completeness) = table.scores(["homogeneity", "completeness"], Run())
    return homogeneity, completeness, table.v_measure(beta)


def v_measure_score(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, beta: float = 1.0, noise: Noise = "cluster"
) -> float:
    """The harmonic mean of homogeneity and completeness."""
    return homogeneity_completeness_v_measure(labels_true, labels_pred, beta=beta, noise=noise)[2]


def pair_confusion_matrix(
    labels_true: ArrayLike, labels_pred: ArrayLike, *, noise: Noise = "cluster"
) -> NDArray[np.int64]:
    """Ordered pairs of rows, by whether they share a class (rows) and a cluster (columns)."""
    counts = _table(labels_true, labels_pred, noise).pair_counts()
    return 2 * np.array(counts, np.int64).reshape(2, 2)


def contingency_matrix(
    labels_true: ArrayLike,
    labels_pred: ArrayLike,
    *,
    eps: float | None = None,
    sparse: bool = False,
    dtype: DTypeLike = np.int64,
    noise: Noise = "cluster",
) -> Any:
    """How many rows of each class are in each cluster, plus `eps`, in the labels' order."""
    if sparse and eps is not None:
        raise ValueError("eps would fill a sparse matrix; give only one of eps and sparse")
    classes, clusters, counts = _table(labels_true, labels_pred, noise).cells().reshape(-1, 3).T
    table = csr_matrix((counts, (classes, clusters)), dtype=dtype)
    return table if sparse else table.toarray() if eps is None else table.toarray() + eps
