"""The default k-means against scikit-learn's best of ten starts, at the true k and at 50."""

import time
from typing import Any

import clust
import numpy as np
import sklearn.cluster

from race.job import Array
from race.suite.sets import DataSet

#: The excess SSE that still counts as a match.
MARGIN = 1e-3


def fit(model: Any, rows: Array) -> tuple[float, float]:
    start = time.perf_counter()
    model.fit(rows)
    return model.inertia_, time.perf_counter() - start


def run(sets: list[DataSet], seed: int) -> None:
    cases = [(data, k) for data in sets for k in (int(data.labelings[0].max()), 50)]
    # All of one library's fits come first, so that its idle threads do not slow the other's.
    ours = [fit(clust.KMeans(k, random_state=seed), data.rows) for data, k in cases]
    theirs = [
        fit(sklearn.cluster.KMeans(k, n_init=10, random_state=seed), data.rows) for data, k in cases
    ]
    (sse, seconds), (their_sse, their_seconds) = np.transpose(ours), np.transpose(theirs)
    excess, ratios = sse / their_sse - 1, their_seconds / seconds
    for (data, k), more, ratio in zip(cases, excess, ratios, strict=True):
        print(f"{data.name:<20} k {k:<4}SSE {more:+8.3%}{ratio:7.1f}x")
    print(f"within {MARGIN:.1%}: {np.sum(excess <= MARGIN)} of {len(cases)}")
    print(f"mean SSE: {excess.mean():+.2%}")
    print(
        f"time: {their_seconds.sum() / seconds.sum():.1f}x in all, median {np.median(ratios):.1f}x"
    )
