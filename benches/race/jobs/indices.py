"""Validity indices, the choice of k, and the nearest neighbours of every row."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from race import datasets
from race.job import Array, Arrays, Case, Contestant, Job, Python, Rust, Timed

Data = Callable[[], Array]

FUNCTIONS = {
    "silhouette": "silhouette_score",
    "davies_bouldin": "davies_bouldin_score",
    "calinski_harabasz": "calinski_harabasz_score",
    "ami": "adjusted_mutual_info_score",
    "ari": "adjusted_rand_score",
    "nmi": "normalized_mutual_info_score",
}


def score(module: str, case: Case) -> Timed:
    function = getattr(importlib.import_module(module), FUNCTIONS[case.params["index"]])
    return Timed(partial(function, case["truth" if "truth" in case else "X"], case["labels"]))


def clustered(data: Data, n_rows: int, k: int) -> Arrays:
    """Each row is labelled by the nearest of the first k."""
    rows = data()[:n_rows]
    scores = np.square(rows[:k]).sum(axis=1) - 2 * rows @ rows[:k].T
    return {"X": rows, "labels": scores.argmin(axis=1).astype(np.int32)}


def labelings(n_rows: int, k: int) -> Arrays:
    """Classes of many sizes, and labels that agree with half of them."""
    random = np.random.default_rng(0)
    truth, others = (k * random.random((2, n_rows)) ** 2).astype(np.int32)
    return {"truth": truth, "labels": np.where(random.random(n_rows) < 0.5, truth, others)}


def index_jobs() -> Iterator[Job]:
    contestants: list[Contestant] = [
        Rust("clust", "ours", "index"),
        Python("clust in Python", "ours", partial(score, "clust.metrics")),
        Python("scikit-learn", "exact", partial(score, "sklearn.metrics")),
    ]
    plane = partial(datasets.blobs, 30_000, 2, 30)
    for index, name, arrays, target in [
        ("silhouette", "iris", partial(clustered, datasets.iris, 150, 3), 10),
        ("silhouette", "blobs-1000x2", partial(clustered, plane, 1000, 10), 10),
        ("silhouette", "blobs-30000x2", partial(clustered, plane, 30_000, 10), 10),
        ("silhouette", "fashion-30000x50", partial(clustered, datasets.fashion50, 30_000, 10), 10),
        ("silhouette", "letters-k500", partial(clustered, datasets.letters, 20_000, 500), 10),
        ("silhouette", "fashion-10000x784", partial(clustered, datasets.fashion, 10_000, 10), 2),
        ("davies_bouldin", "fashion50", partial(clustered, datasets.fashion50, 60_000, 100), 2),
        ("calinski_harabasz", "fashion50", partial(clustered, datasets.fashion50, 60_000, 100), 2),
        ("ami", "1000-k10", partial(labelings, 1000, 10), 30),
        ("ami", "327000-k300", partial(labelings, 327_000, 300), 30),
        ("ari", "10000000-k100", partial(labelings, 10_000_000, 100), 2),
        ("nmi", "1000000-k10000", partial(labelings, 1_000_000, 10_000), 2),
    ]:
        yield Job(f"{index}/{name}", target, arrays, contestants, {"index": index}, 1e-8)


def silhouette_loop(case: Case) -> Timed:
    from sklearn.cluster import KMeans
    from sklearn.metrics import silhouette_score

    rows = case["X"]

    def quality(k: int) -> float:
        return float(silhouette_score(rows, KMeans(k, random_state=0).fit_predict(rows)))

    return Timed(lambda: max(range(2, 11), key=quality))


def scikit_learn_nearest(case: Case) -> Timed:
    from sklearn.neighbors import NearestNeighbors

    rows, search = case["X"], NearestNeighbors(n_neighbors=case.params["k"], n_jobs=-1)
    return Timed(lambda: search.fit(rows).kneighbors(rows)[0], last_total)


def scipy_nearest(case: Case) -> Timed:
    from scipy.spatial import KDTree

    rows, k = case["X"], case.params["k"]
    return Timed(lambda: KDTree(rows).query(rows, k, workers=-1)[0], last_total)


def quitefastmst_nearest(case: Case) -> Timed:
    """It does not count the row itself."""
    from quitefastmst import knn_euclid

    rows, k = case["X"], case.params["k"]
    return Timed(lambda: knn_euclid(rows, k - 1)[0], last_total)


def last_total(distances: Array) -> float:
    return float(distances[:, -1].sum(dtype=np.float64))


def only(data: Data, n_rows: int) -> Arrays:
    return {"X": data()[:n_rows]}


def nearest_jobs() -> Iterator[Job]:
    ours = Rust("clust", "ours", "nearest")
    tree = Python("quitefastmst", "exact", quitefastmst_nearest)
    few: list[Contestant] = [ours, tree, Python("scipy", "exact", scipy_nearest)]
    many: list[Contestant] = [ours, Python("scikit-learn", "exact", scikit_learn_nearest)]
    inputs: list[tuple[str, Data, int, list[Contestant]]] = [
        ("blobs-300000x2", partial(datasets.blobs, 300_000, 2, 30), 300_000, few),
        ("pixels-200000x3", datasets.pixels, 200_000, few),
        ("blobs-100000x8", partial(datasets.blobs, 100_000, 8, 30), 100_000, few),
        ("fashion-30000x50", datasets.fashion50, 30_000, many),
        ("noise-10000x384", partial(datasets.noise, 10_000, 384), 10_000, many),
    ]
    for name, data, n_rows, contestants in inputs:
        arrays = partial(only, data, n_rows)
        yield Job(f"nearest/{name}", 2, arrays, contestants, {"k": 10}, 1e-6)


def jobs() -> list[Job]:
    choosers: list[Contestant] = [
        Rust("clust", "ours", "choose-k"),
        Python("scikit-learn", "exact", silhouette_loop),
    ]
    blobs = partial(only, partial(datasets.blobs, 10_000, 8, 5), 10_000)
    return [*index_jobs(), Job("choose-k/blobs-10000x8", 10, blobs, choosers), *nearest_jobs()]
