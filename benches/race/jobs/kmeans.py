"""k-means: Lloyd from a shared start, whole fits with seeding, and labelling new rows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from race import datasets
from race.job import Array, Arrays, Case, Contestant, Job, Python, Rust, Timed

Data = Callable[[], Array]

ESTIMATORS: list[tuple[str, Any, str]] = [
    ("clust (Python)", "ours", "clust"),
    ("scikit-learn", "exact", "sklearn.cluster"),
    ("intelex", "exact", "sklearnex.cluster"),
]


def sse(rows: Array, centres: Array, labels: Array) -> float:
    """In float64, since the peers' own totals can be off in the fourth digit."""
    parts = zip(np.array_split(rows, 64), np.array_split(labels.ravel(), 64), strict=True)
    return sum(float(np.square(x - centres[own].astype(np.float64)).sum()) for x, own in parts)


def estimator(module: str, case: Case) -> Any:
    params = case.params
    settings = {name: value for name, value in params.items() if name not in ("method", "k")}
    if "centres" in case:
        settings |= {"init": case["centres"], "n_init": 1}
    return __import__(module, fromlist=["KMeans"]).KMeans(params["k"], random_state=0, **settings)


def fit(module: str, case: Case) -> Timed:
    rows, model = case["X"], estimator(module, case)
    return Timed(
        lambda: model.fit(rows), lambda _: sse(rows, model.cluster_centers_, model.labels_)
    )


def predict(module: str, case: Case) -> Timed:
    rows, model = case["X"], estimator(module, case).fit(case["train"])
    return Timed(lambda: model.predict(rows), lambda labels: float(labels.mean()))


def faiss(case: Case) -> Timed:
    import faiss

    rows, centres, params = case["X"], case["centres"].astype(np.float32), case.params

    def run() -> tuple[Any, Array]:
        single = np.asarray(rows, np.float32)
        model = faiss.Kmeans(
            rows.shape[1], params["k"], niter=params["max_iter"], max_points_per_centroid=len(rows)
        )
        model.train(single, init_centroids=centres)
        return model.centroids, model.assign(single)[1]

    return Timed(run, lambda found: sse(rows, *found))


def superkmeans(case: Case) -> Timed:
    """It takes no start, so it draws its own."""
    from superkmeans import SuperKMeans

    rows, params = case["X"], case.params
    whole = {"sampling_fraction": 1.0, "max_points_per_cluster": len(rows)}
    plain = {"hierarchical": False, "early_termination": False, "iters": params["max_iter"]}

    def run() -> tuple[Array, Array]:
        single = np.asarray(rows, np.float32)
        model = SuperKMeans(params["k"], rows.shape[1], **whole, **plain)
        centres = model.train(single)
        return centres, model.assign_training_points(single, centres)

    return Timed(run, lambda found: sse(rows, *found))


def field(entry: str, prepare: Callable[[str, Case], Timed]) -> list[Contestant]:
    estimators = [Python(name, role, partial(prepare, module)) for name, role, module in ESTIMATORS]
    return [Rust("clust", "ours", entry), *estimators]


def plain(data: Data, dtype: str) -> Arrays:
    return {"X": data().astype(dtype)}


def with_start(data: Data, dtype: str, k: int) -> Arrays:
    """The start is k distinct rows, nudged so that peers meet no exact tie to break their way."""
    rows, random = data().astype(dtype), np.random.default_rng(2)
    distinct = np.unique(random.permutation(rows)[: 5 * k], axis=0)
    centres = random.permutation(distinct)[:k] + 0.01 * random.standard_normal((k, rows.shape[1]))
    return {"X": rows, "centres": centres.astype(dtype).astype(np.float64)}


def with_training_rows(data: Data, dtype: str, k: int) -> Arrays:
    arrays = with_start(data, dtype, k)
    return {**arrays, "train": arrays["centres"].astype(dtype)}


def noise(n_rows: int, n_columns: int) -> tuple[str, Data]:
    return f"noise-{n_rows}x{n_columns}", partial(datasets.noise, n_rows, n_columns)


def blobs(n_rows: int, n_columns: int) -> tuple[str, Data]:
    return f"blobs-{n_rows}x{n_columns}", partial(datasets.blobs, n_rows, n_columns, 30)


def real(data: Data) -> tuple[str, Data]:
    return data.__name__, data


def lloyd_jobs() -> Iterator[Job]:
    contestants = [
        *field("fit", fit),
        Python("faiss", "exact", faiss),
        Rust("linfa", "exact", "linfa-kmeans"),
        Python("superkmeans", "approximate", superkmeans),
    ]
    for (name, data), dtype, ks, target in [
        (real(datasets.pixels), "float32", (10, 64, 1000), 10),
        (blobs(300_000, 2), "float64", (10, 100), 10),
        (blobs(300_000, 8), "float32", (10, 100, 1000), 10),
        (noise(300_000, 8), "float32", (10, 100, 1000), 10),
        (real(datasets.shuttle), "float64", (30,), 4),
        (real(datasets.letters), "float64", (26,), 4),
        (real(datasets.satellite), "float64", (20,), 4),
        (real(datasets.patches), "float32", (10, 256), 4),
        (real(datasets.fashion50), "float32", (10, 100, 1000), 4),
        (real(datasets.fashion), "float32", (10, 100, 1000), 4),
        (real(datasets.fashion), "float64", (100,), 4),
        (blobs(100_000, 128), "float32", (10, 100, 1000), 4),
        (noise(300_000, 32), "float32", (10, 100), 3),
        (noise(100_000, 128), "float32", (1000,), 3),
        (noise(30_000, 784), "float32", (10, 1000), 3),
    ]:
        for k in ks:
            params = {"method": "kmeans", "k": k, "max_iter": 10 if k == 1000 else 20, "tol": 0}
            arrays = partial(with_start, data, dtype, k)
            # Peers that compute in float32 drift a little from the exact path.
            yield Job(f"lloyd/{name}-{dtype}-k{k}", target, arrays, contestants, params, 1e-3)


def whole_jobs() -> Iterator[Job]:
    contestants = [*field("fit", fit), Rust("linfa", "exact", "linfa-kmeans")]
    for (name, data), dtype, k, n_init, target in [
        (real(datasets.iris), "float64", 3, 10, 5),
        (blobs(1000, 8), "float64", 10, 10, 5),
        (noise(1000, 8), "float64", 10, 10, 5),
        (real(datasets.letters), "float64", 26, 3, 5),
        (real(datasets.pixels), "float32", 64, 1, 5),
        (real(datasets.fashion50), "float32", 100, 1, 5),
        (real(datasets.fashion), "float32", 100, 1, 5),
        (real(datasets.iris), "float64", 3, None, 5),
        (real(datasets.satellite), "float64", 6, None, 2),
        (real(datasets.letters), "float64", 26, None, 2),
        (real(datasets.pixels), "float32", 64, None, 2),
        (real(datasets.fashion50), "float32", 100, None, 2),
    ]:
        params = {"method": "kmeans", "k": k} | ({"n_init": n_init} if n_init else {})
        kind = f"starts{n_init}" if n_init else "default"
        # Each draws its own starts, so the SSE differs by luck.
        yield Job(
            f"kmeans/{name}-{dtype}-k{k}-{kind}",
            target,
            partial(plain, data, dtype),
            contestants,
            params,
            tolerance=0.03,
            lower_is_fine=True,
        )


def predict_jobs() -> Iterator[Job]:
    for (name, data), k in [(real(datasets.pixels), 64), (real(datasets.fashion), 100)]:
        arrays, params = (
            partial(with_training_rows, data, "float32", k),
            {"method": "kmeans", "k": k},
        )
        yield Job(f"predict/{name}-k{k}", 2, arrays, field("predict", predict), params, 1e-4)


def jobs() -> list[Job]:
    return [*lloyd_jobs(), *whole_jobs(), *predict_jobs()]
