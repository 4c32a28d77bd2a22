"""``auto`` without k and with it. A set's score is its best ARI over the reference labelings."""

import time

import clust
import numpy as np

from race.job import Array
from race.suite.sets import DataSet


def score(truth: Array, labels: Array) -> float:
    """Rows of reference noise are clustered, but not scored."""
    return float(clust.metrics.adjusted_rand_score(truth[truth > 0], labels[truth > 0]))


def run(sets: list[DataSet], seed: int) -> None:
    scores = []
    print(f"{'':<20}{'no k':>6}{'with k':>8}{'found':>7}{'seconds':>9}  true k")
    for data in sets:
        start = time.perf_counter()
        free = clust.AutoClustering(random_state=seed).fit(data.rows)
        seconds, ks = time.perf_counter() - start, [int(truth.max()) for truth in data.labelings]
        given = [clust.AutoClustering(k, random_state=seed).fit_predict(data.rows) for k in ks]
        without_k = max(score(truth, free.labels_) for truth in data.labelings)
        with_k = max(map(score, data.labelings, given))
        scores.append((without_k, with_k))
        print(
            f"{data.name:<20}{without_k:6.3f}{with_k:8.3f}{free.n_clusters_:7}{seconds:9.2f}  {ks}"
        )
    # Only the sets at even places were looked at while `auto` was designed.
    for name, part in [
        ("development half", scores[::2]),
        ("other half", scores[1::2]),
        ("all", scores),
    ]:
        if part:
            print("{:<20}{:6.3f}{:8.3f}".format(name, *np.mean(part, axis=0)))
