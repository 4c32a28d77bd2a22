"""Each candidate's evidence, as the library measures it, beside how good the candidate is."""

from dataclasses import dataclass

import clust
import numpy as np
from clust._clust import Run
from clust._clust import auto as native
from clust._input import Input

from selector.scene import Array, Scene


@dataclass(frozen=True)
class Example:
    """The candidates of one data set. Clusters follow each other, candidate by candidate."""

    measures: Array
    shares: Array
    ks: Array
    contexts: Array
    #: The adjusted Rand index of each candidate.
    qualities: Array
    true_k: int


def ks_to_try(true_k: int, n_rows: int, seed: int) -> list[int]:
    """Those near the truth, where the choice is hard, and a few others."""
    random, most = np.random.default_rng(seed), max(2, min(100, n_rows // 10))
    near = np.round(true_k * np.array([0.5, 0.75, 0.9, 1.1, 1.3, 1.7])).astype(int)
    others = np.exp(random.uniform(0, np.log(min(most, 8 * true_k + 8) + 1), 3)).astype(int)
    ks = {1, 2, 3, 4, true_k - 1, true_k + 1, true_k + 2, *near.tolist(), *others.tolist()}
    return sorted({k for k in ks if 1 <= k <= most} | {true_k})


def examine(scene: Scene, seed: int) -> Example:
    data, ks = Input(np.ascontiguousarray(scene.rows)), ks_to_try(scene.k, len(scene.rows), seed)
    rows, labels, measures, shares, contexts = native.survey(data, ks, Run(None))
    truth = scene.labels[rows]
    qualities = [
        clust.metrics.adjusted_rand_score(truth[truth > 0], own[truth > 0]) for own in labels
    ]
    return Example(measures, shares, labels.max(axis=1) + 1, contexts, np.array(qualities), scene.k)
