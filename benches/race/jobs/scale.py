"""Dask on two worker processes, against dask-ml and against clust in one process."""

import atexit
import importlib
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from race import datasets
from race.job import Array, Arrays, Case, Job, Python, Timed
from race.jobs.kmeans import sse

CHUNK_BYTES = 128 << 20


def start_cluster(memory_limit: str = "auto") -> None:
    from distributed import Client

    client = Client(
        n_workers=2, threads_per_worker=1, memory_limit=memory_limit, dashboard_address=None
    )
    client.run(lambda: __import__("clust.dask") and __import__("dask_ml.cluster") and None)
    atexit.register(client.shutdown)


def persisted(case: Case) -> Any:
    import dask.array as da
    from distributed import wait

    rows, stack = case["X"], case.folder / "stack"
    length = min(len(rows) // 2, CHUNK_BYTES // rows[0].nbytes)
    da.to_npy_stack(stack, da.from_array(rows, (length, -1), name=False))
    start_cluster()
    array = da.from_npy_stack(stack, mmap_mode=None).persist()
    wait(array)
    return array


def from_parquet(case: Case) -> Any:
    import dask.dataframe as dd
    import pandas

    (folder := case.folder / "parquet").mkdir(exist_ok=True)
    for at, part in enumerate(np.array_split(case["X"], 80)):
        pandas.DataFrame(part).add_prefix("x").to_parquet(folder / f"{at:03}.parquet")
    start_cluster("1GB")
    return dd.read_parquet(folder)


def kmeans(module: str, source: Any, case: Case) -> Timed:
    data, settings = source(case), dict(case.params)
    if "centres" in case:
        settings["init"] = case["centres"].astype(case["X"].dtype)
    model = importlib.import_module(module).KMeans(random_state=0, **settings)

    def check(_: object) -> float:
        import clust

        rows, centres = case["X"], np.asarray(model.cluster_centers_)
        nearest = clust.KMeans(len(centres), init=centres).fit(centres)
        return sse(rows, nearest.cluster_centers_, nearest.predict(rows))

    return Timed(lambda: model.fit(data), check)


def dbscan(module: str, source: Any, case: Case) -> Timed:
    data, model = source(case), importlib.import_module(module).DBSCAN(**case.params)
    return Timed(lambda: model.fit(data), lambda _: float(np.asarray(model.labels_).sum()))


def in_memory(case: Case) -> Array:
    return case["X"]


def singles(n_rows: int, n_groups: int, has_start: bool) -> Arrays:
    """32 columns, made a part at a time. With no groups, they are noise."""
    random = np.random.default_rng(5)
    rows = random.standard_normal((n_rows, 32), np.float32)
    centres = random.standard_normal((max(n_groups, 1), 32), np.float32)
    for part in np.array_split(rows, 100):
        part += centres[random.integers(len(centres), size=len(part))]
    return {"X": rows} | ({"centres": rows[:100] + 0.01} if has_start else {})


def jobs() -> Iterator[Job]:
    ours = Python("clust.dask", "ours", partial(kmeans, "clust.dask", persisted))
    alone = Python("one process", "exact", partial(kmeans, "clust", in_memory))
    peer = Python("dask-ml", "exact", partial(kmeans, "dask_ml.cluster", persisted))
    streamed = Python("clust.dask", "ours", partial(kmeans, "clust.dask", from_parquet))
    default = {"n_clusters": 100}
    lloyd = default | {"max_iter": 20, "tol": 0}
    job = partial(Job, tolerance=1e-3, lower_is_fine=True)
    for name, n_rows, n_groups, params, contestants, target in [
        ("alone/lloyd-blobs", 20_000_000, 100, lloyd, [ours, alone], 1 / 1.5),
        ("alone/lloyd-noise", 20_000_000, 0, lloyd, [ours, alone], 1 / 1.5),
        ("alone/default-blobs", 20_000_000, 100, default, [ours, alone], 1 / 1.5),
        ("parquet/lloyd-blobs", 20_000_000, 100, lloyd, [streamed, alone], 0),
        ("peer/lloyd-blobs", 2_000_000, 100, lloyd, [ours, peer], 3),
        ("peer/default-blobs", 2_000_000, 100, default, [ours, peer], 3),
    ]:
        arrays = partial(singles, n_rows, n_groups, params is lloyd)
        yield job(f"dask/{name}", target, arrays, contestants, params)
    contestants = [
        Python("clust.dask", "ours", partial(dbscan, "clust.dask", persisted)),
        Python("one process", "exact", partial(dbscan, "clust", in_memory)),
    ]
    blobs = partial(datasets.blobs, 10_000_000, 2, 30)
    yield Job(
        "dask/dbscan", 0, lambda: {"X": blobs()}, contestants, {"eps": 0.02, "min_samples": 10}
    )
