"""Tables: Gower's matrix, and the command line against whole scripts, from file to file."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from race import datasets
from race.job import CLUST, Array, Arrays, Case, Job, Program, Python, Timed
from race.rscript import in_r

PANDAS = """
import sys, pandas, sklearn.cluster
source, k, target = sys.argv[1:]
table = pandas.read_csv(source)
table["cluster"] = sklearn.cluster.KMeans(int(k), random_state=0).fit_predict(table.to_numpy())
table.to_csv(target, index=False)
"""

POLARS = """
import sys, polars, sklearn.cluster
source, k, target = sys.argv[1:]
table = polars.read_csv(source)
labels = sklearn.cluster.KMeans(int(k), random_state=0).fit_predict(table.to_numpy())
table.with_columns(cluster=labels).write_csv(target)
"""


def write_csv(case: Case) -> None:
    import polars

    polars.from_numpy(case["X"]).write_csv(case.folder / "table.csv")


def ours(case: Case) -> list[str | Path]:
    source, target = case.folder / "table.csv", case.folder / "labelled.csv"
    return [CLUST, "kmeans", source, "-k", str(case.params["k"]), "-o", target]


def script(text: str, case: Case) -> list[str | Path]:
    source, target = case.folder / "table.csv", case.folder / "labelled.csv"
    return [sys.executable, "-c", text, source, str(case.params["k"]), target]


def written_sse(case: Case, _: str) -> float:
    """The SSE of the labels in the written file."""
    import polars

    path, rows = case.folder / "labelled.csv", case["X"]
    labels = polars.read_csv(path, columns=["cluster"])["cluster"].to_numpy()
    path.unlink()
    return sum(
        float(rows[labels == own].var(axis=0).sum() * (labels == own).sum())
        for own in np.unique(labels)
    )


def rounded(make: Callable[[], Array]) -> Arrays:
    return {"X": make().round(6)}


def mixed(n_rows: int, n_numeric: int, n_nominal: int, gaps: float) -> Arrays:
    random = np.random.default_rng(2)
    numbers = random.standard_normal((n_rows, n_numeric))
    numbers[random.random(numbers.shape) < gaps] = np.nan
    return {"numbers": numbers, "codes": random.integers(5, size=(n_rows, n_nominal))}


def frame(case: Case) -> Any:
    import pandas

    words = np.array(["red", "green", "blue", "black", "white"], dtype=object)[case["codes"]]
    numbers = pandas.DataFrame(case["numbers"]).add_prefix("number")
    return numbers.join(pandas.DataFrame(words, dtype=object).add_prefix("word"))


def total(matrix: Array) -> float:
    return float(matrix.sum(dtype=np.float64))


def clust_gower(case: Case) -> Timed:
    import clust

    table = frame(case)
    return Timed(lambda: clust.gower(table), total)


def package_gower(case: Case) -> Timed:
    import gower

    table = frame(case)
    return Timed(lambda: gower.gower_matrix(table), total)


def daisy(case: Case) -> Timed:
    frame(case).to_csv(case.folder / "mixed.csv", index=False)
    prepare = 'table <- read.csv("mixed.csv", stringsAsFactors = TRUE)'
    return in_r(case.folder, "cluster", prepare, 'daisy(table, "gower")', "2 * sum(found)")


def jobs() -> Iterator[Job]:
    programs = [
        Program("clust", "ours", ours, written_sse),
        Program("pandas", "exact", partial(script, PANDAS), written_sse),
        Program("polars", "exact", partial(script, POLARS), written_sse),
    ]
    files: list[tuple[str, Callable[[], Array], int]] = [
        ("iris", datasets.iris, 3),
        ("shuttle", datasets.shuttle, 7),
        ("500MB-narrow", partial(datasets.blobs, 5_300_000, 10, 8), 8),
        ("500MB-wide", partial(datasets.blobs, 530_000, 100, 20), 20),
    ]
    for name, make, k in files:
        arrays = partial(rounded, make)
        yield Job(f"command/{name}", 2, arrays, programs, {"k": k}, 1e-3, True, write_csv)

    exact = [Python("clust", "ours", clust_gower), Python("R daisy", "exact", daisy)]
    # The gower package works in float32, and has no rule for gaps.
    every = [*exact, Python("gower", "approximate", package_gower)]
    yield Job("gower/500x10", 10, partial(mixed, 500, 5, 5, 0), every, tolerance=1e-6)
    yield Job("gower/5000x10", 10, partial(mixed, 5000, 5, 5, 0), every, tolerance=1e-6)
    yield Job("gower/3000x50-gaps", 10, partial(mixed, 3000, 30, 20, 0.1), exact)
