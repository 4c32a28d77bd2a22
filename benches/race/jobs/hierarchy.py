"""Whole trees from rows, distances included. The check is the sum of the heights."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from race import datasets
from race.job import Array, Case, Contestant, Job, Python, Rust, Timed
from race.rscript import in_r


def heights(matrix: Array) -> float:
    return float(matrix[:, 2].sum())


def ours(case: Case) -> Timed:
    import clust

    rows, name = case["X"], case.params.get("linkage", case.params["method"])
    return Timed(lambda: clust.linkage(rows, name), heights)


def fastcluster(function: str, case: Case) -> Timed:
    import fastcluster

    rows, name = case["X"], case.params["linkage"]
    return Timed(lambda: getattr(fastcluster, function)(rows, name), heights)


def quitefastmst(case: Case) -> Timed:
    """It gives only the spanning tree, which is less than the job."""
    from quitefastmst import mst_euclid

    rows = case["X"]
    return Timed(lambda: mst_euclid(rows), lambda tree: float(tree[0].sum()))


def genieclust(case: Case) -> Timed:
    from genieclust import Genie

    rows = case["X"]
    return Timed(lambda: Genie(2).fit(rows), lambda model: float(model.distances_.sum()))


def r_diana(case: Case) -> Timed:
    np.savetxt(case.folder / "rows.csv", case["X"], delimiter=",")
    prepare = 'rows <- as.matrix(read.csv("rows.csv", header = FALSE))'
    return in_r(case.folder, "cluster", prepare, "diana(rows)", "sum(found$height)")


def job(
    name: str, label: str, target: float, rows: Callable[[], Array], peers: list[Contestant]
) -> Job:
    is_agnes = name not in ("diana", "genie")
    params: dict[str, Any] = {"method": "agnes", "linkage": name} if is_agnes else {"method": name}
    contestants = [Rust("clust", "ours", "linkage"), Python("clust (Python)", "ours", ours), *peers]
    return Job(f"{name} {label}", target, lambda: {"X": rows()}, contestants, params, 1e-7)


def jobs() -> Iterator[Job]:
    on_matrix: list[Contestant] = [
        Python("fastcluster", "exact", partial(fastcluster, "linkage")),
        Rust("kodama", "exact", "kodama"),
    ]
    on_rows: list[Contestant] = [
        Python("fastcluster vector", "exact", partial(fastcluster, "linkage_vector"))
    ]
    spanning: list[Contestant] = [Python("quitefastmst", "exact", quitefastmst)]
    genie: list[Contestant] = [Python("genieclust", "exact", genieclust)]
    diana: list[Contestant] = [Python("R cluster", "exact", r_diana)]

    def fashion(n_rows: int) -> Callable[[], Array]:
        return lambda: datasets.fashion50()[:n_rows]

    def noise(n_rows: int, n_columns: int) -> Callable[[], Array]:
        return partial(datasets.noise, n_rows, n_columns)

    for name in ["average", "complete", "ward", "centroid"]:
        yield job(
            name, "noise 15k x 50", 2 if name == "centroid" else 4, noise(15_000, 50), on_matrix
        )
    for name in ["average", "ward"]:
        yield job(name, "fashion 15k x 50", 4, fashion(15_000), on_matrix)
        yield job(name, "noise 150 x 4", 2, noise(150, 4), on_matrix)
        yield job(name, "noise 1k x 8", 2, noise(1000, 8), on_matrix)
    yield job("average", "blobs 15k x 2", 4, partial(datasets.blobs, 15_000, 2, 10), on_matrix)
    yield job("ward", "noise 50k x 2", 30, noise(50_000, 2), on_rows)
    yield job("ward", "noise 1M x 2", 30, noise(1_000_000, 2), [])
    yield job("single", "noise 2M x 3", 2, noise(2_000_000, 3), spanning)
    yield job("single", "blobs 235k x 2", 2, partial(datasets.blobs, 235_000, 2, 30), spanning)
    yield job("single", "pixels 502k x 3", 2, datasets.pixels, spanning)
    yield job("single", "blobs 100k x 8", 2, partial(datasets.blobs, 100_000, 8, 10), spanning)
    yield job("single", "noise 30k x 50", 4, noise(30_000, 50), spanning)
    yield job("single", "fashion 30k x 50", 4, fashion(30_000), spanning)
    yield job("genie", "noise 2M x 3", 2, noise(2_000_000, 3), genie)
    yield job("diana", "noise 3k x 16", 100, noise(3000, 16), diana)
    yield job("diana", "noise 50k x 16", 100, noise(50_000, 16), [])
