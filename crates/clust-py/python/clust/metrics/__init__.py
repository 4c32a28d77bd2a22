"""Validity indices, under scikit-learn's names and signatures where it has them.

Labels may be of any type. `noise` says what the label -1 means: "omit" leaves those rows out,
"singletons" makes each a cluster, and "cluster" makes them one ordinary cluster. The functions
with scikit-learn's names default to "cluster", as it does. The others default to "omit" if they
judge by the data, and to "singletons" if by known classes.
"""

from .._clust import metrics as _native
from ._external import (
    adjusted_mutual_info_score,
    adjusted_rand_score,
    bcubed_f_score,
    clustering_accuracy_score,
    completeness_score,
    contingency_matrix,
    entropy_score,
    external_scores,
    fowlkes_mallows_score,
    homogeneity_completeness_v_measure,
    homogeneity_score,
    mutual_info_score,
    normalized_mutual_info_score,
    pair_confusion_matrix,
    pair_f_score,
    pair_jaccard_score,
    ps2_score,
    purity_score,
    rand_score,
    s2_score,
    set_f_score,
    v_measure_score,
)
from ._internal import (
    bwp_score,
    calinski_harabasz_score,
    davies_bouldin_score,
    dbcv_score,
    dunn_score,
    fuzzy_xie_beni_score,
    hopkins,
    igp_score,
    internal_scores,
    silhouette_samples,
    silhouette_score,
    sse_score,
    stdi_score,
    xie_beni_score,
)

__all__ = [
    "adjusted_mutual_info_score",
    "adjusted_rand_score",
    "bcubed_f_score",
    "bwp_score",
    "calinski_harabasz_score",
    "clustering_accuracy_score",
    "completeness_score",
    "contingency_matrix",
    "davies_bouldin_score",
    "dbcv_score",
    "dunn_score",
    "entropy_score",
    "external_scores",
    "fowlkes_mallows_score",
    "fuzzy_xie_beni_score",
    "homogeneity_completeness_v_measure",
    "homogeneity_score",
    "hopkins",
    "igp_score",
    "internal_scores",
    "is_higher_better",
    "mutual_info_score",
    "normalized_mutual_info_score",
    "pair_confusion_matrix",
    "pair_f_score",
    "pair_jaccard_score",
    "ps2_score",
    "purity_score",
    "rand_score",
    "s2_score",
    "set_f_score",
    "silhouette_samples",
    "silhouette_score",
    "sse_score",
    "stdi_score",
    "v_measure_score",
    "xie_beni_score",
]


def is_higher_better(index: str) -> bool:
    """Whether higher values are better, for a key of `internal_scores` or `external_scores`."""
    return bool(_native.is_higher_better(index))
