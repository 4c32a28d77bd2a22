"""Six methods over the clustering benchmark suite, files included. The check is the mean ARI.

``CLUST_SUITE`` names a folder of the suite's batteries (Gagolewski, 2022).
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from race.job import CLUST, Case, Job, MissingError, Program, Python, Timed

METHODS = ["kmeans n_init=1", "minibatch", "agnes", "agnes linkage=average", "gmm", "hdbscan"]
SEEDS = 3


def files() -> list[Path]:
    if not (folder := os.environ.get("CLUST_SUITE")):
        raise MissingError("set CLUST_SUITE to a folder of the clustering benchmark suite")
    return sorted(Path(folder).glob("*/*.data.gz"))


def load() -> Iterator[tuple[str, tuple[Any, Any]]]:
    for path in files():
        truth = np.loadtxt(str(path).replace(".data.", ".labels0."), int)
        yield str(path), (np.loadtxt(path), truth - 1)


def command(_: Case) -> list[str | Path]:
    methods = [word for method in METHODS for word in ("-m", method)]
    truth = ["--truth-file", "{dir}/{name}.labels0.gz", "--truth-noise", "0"]
    return [CLUST, "compare", *files(), *methods, *truth, "--seeds", str(SEEDS), "--json"]


def printed_mean(_: Case, output: str) -> float:
    return float(np.mean([cell["scores"][0]["mean"] for cell in json.loads(output)["cells"]]))


def in_python(_: Case) -> Timed:
    import clust

    return Timed(
        lambda: clust.compare(METHODS, dict(load()), seeds=SEEDS),
        lambda results: float(np.mean([cell["ari"] for cell in results.cells])),
    )


def scikit_learn(_: Case) -> Timed:
    from sklearn import cluster, metrics, mixture

    def cells(X: Any, truth: Any) -> Iterator[float]:
        k, known = truth.max() + 1, truth >= 0

        def score(model: Any) -> float:
            labels = model.fit_predict(X)
            labels = np.where(labels < 0, -1 - np.arange(len(X)), labels)
            return float(metrics.adjusted_rand_score(truth[known], labels[known]))

        for method in (cluster.KMeans, cluster.MiniBatchKMeans, mixture.GaussianMixture):
            yield float(np.mean([score(method(k, random_state=seed)) for seed in range(SEEDS)]))
        for linkage in ("ward", "average"):
            yield score(cluster.AgglomerativeClustering(k, linkage=linkage))
        yield score(cluster.HDBSCAN(copy=True))

    return Timed(lambda: np.mean([cell for _, own in load() for cell in cells(*own)]))


def jobs() -> Iterator[Job]:
    contestants = (
        Program("clust", "ours", command, printed_mean),
        Python("clust (Python)", "ours", in_python),
        Python("scikit-learn", "exact", scikit_learn),
    )
    yield Job("compare suite", 5, dict, contestants, tolerance=0.03)
