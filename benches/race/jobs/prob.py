"""Mixtures and fuzzy c-means from shared starts, whole fits, and COBWEB."""

import importlib
import json
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from race import datasets
from race.job import CLUST, Array, Arrays, Case, Contestant, Job, Program, Python, Rust, Timed
from race.jobs.kmeans import plain, with_start

Data = Callable[[], Array]

MIXTURE_SCRIPT = """
import json, sys, numpy, sklearn.mixture
rows = numpy.loadtxt(sys.argv[1], delimiter=",", skiprows=1)
model = sklearn.mixture.GaussianMixture(10, random_state=0).fit(rows)
print(json.dumps({"labels": model.predict(rows).tolist(), "scores": {"bic": model.bic(rows)}}))
"""


def mixture_start(data: Data, dtype: str, k: int, kind: str) -> Arrays:
    """Equal weights, and every component as wide as the data."""
    arrays = with_start(data, dtype, k)
    scales = 1 / arrays["X"].var(axis=0, dtype=np.float64)
    shapes = {"full": [np.diag(scales)] * k, "tied": np.diag(scales), "diag": [scales] * k}
    precisions = np.array(shapes.get(kind, [scales.mean()] * k))
    means, weights = arrays.pop("centres"), np.full(k, 1 / k)
    return {**arrays, "weights": weights, "means": means, "precisions": precisions}


def mixture(module: str, case: Case) -> Timed:
    warnings.simplefilter("ignore")
    rows, params = case["X"], case.params
    settings = {name: value for name, value in params.items() if name not in ("k", "covariance")}
    if "means" in case:
        settings |= {f"{name}_init": case[name] for name in ("weights", "means", "precisions")}
    model = importlib.import_module(module).GaussianMixture(
        params["k"], covariance_type=params["covariance"], random_state=0, **settings
    )
    return Timed(lambda: model.fit(rows), lambda _: -model.lower_bound_)


def mlpack(case: Case) -> Timed:
    """It takes no start, so it draws its own by one iteration of k-means."""
    from mlpack import gmm_probability, gmm_train

    rows, params = case["X"].astype(np.float64), case.params
    settings = {"diagonal_covariance": params["covariance"] == "diag", "kmeans_max_iterations": 1}
    settings |= {"max_iterations": params["max_iter"], "tolerance": 1e-300, "seed": 1}

    def check(found: Any) -> float:
        densities = gmm_probability(input_=rows, input_model=found["output_model"])["output"]
        return -float(np.log(densities).mean())

    return Timed(lambda: gmm_train(input_=rows, gaussians=params["k"], **settings), check)


def write_csv(case: Case) -> None:
    header = ",".join(f"x{at}" for at in range(case["X"].shape[1]))
    np.savetxt(case.folder / "rows.csv", case["X"], "%.6g", ",", header=header, comments="")


def mixture_jobs() -> Iterator[Job]:
    field: list[Contestant] = [
        Rust("clust", "ours", "mixture"),
        Python("clust (Python)", "ours", partial(mixture, "clust")),
        Python("scikit-learn", "exact", partial(mixture, "sklearn.mixture")),
    ]
    sets: dict[str, Data] = {
        "iris": datasets.iris,
        "blobs-1000x8": partial(datasets.blobs, 1000, 8, 10),
        "blobs-300000x2": partial(datasets.blobs, 300_000, 2, 10),
        "noise-60000x16": partial(datasets.noise, 60_000, 16),
        "fashion-60000x16": lambda: datasets.fashion50()[:, :16],
        "fashion-60000x50": datasets.fashion50,
        "letters": datasets.letters,
        "blobs-10000x200": partial(datasets.blobs, 10_000, 200, 10),
    }
    cases = [(name, "float64", kind) for name in sets for kind in ("full", "diag")]
    cases += [("fashion-60000x16", "float64", kind) for kind in ("tied", "spherical")]
    cases += [("fashion-60000x16", "float32", kind) for kind in ("full", "diag")]
    for name, dtype, kind in cases:
        k = 3 if name == "iris" else 10
        params = {"k": k, "covariance": kind, "max_iter": 20, "tol": 0, "reg_covar": 1e-3}
        others = [Python("mlpack", "approximate", mlpack)] if kind in ("full", "diag") else []
        arrays = partial(mixture_start, sets[name], dtype, k, kind)
        tolerance = 1e-8 if dtype == "float64" else 1e-4
        yield Job(f"gmm/{name}-{dtype}-{kind}", 8, arrays, [*field, *others], params, tolerance)
    # Each draws its own start, so the likelihood differs by luck.
    luck: dict[str, Any] = {"tolerance": 0.02, "lower_is_fine": True}
    for name, k in [("iris", 3), ("fashion-60000x16", 10)]:
        for kind in ("full", "diag"):
            params, arrays = {"k": k, "covariance": kind}, partial(plain, sets[name], "float64")
            yield Job(f"gmm-default/{name}-{kind}", 8, arrays, field, params, **luck)

    def bic(_: Case, output: str) -> float:
        return float(json.loads(output)["scores"]["bic"])

    def file(case: Case) -> Path:
        return case.folder / "rows.csv"

    programs = [
        Program("clust", "ours", lambda case: [CLUST, "gmm", file(case), "-k10", "--json"], bic),
        Program(
            "scikit-learn",
            "exact",
            lambda case: [sys.executable, "-c", MIXTURE_SCRIPT, file(case)],
            bic,
        ),
    ]
    arrays = partial(plain, sets["fashion-60000x16"], "float64")
    yield Job("gmm-command/fashion-60000x16", 8, arrays, programs, write_files=write_csv, **luck)


def fuzzy_start(data: Data, k: int, m: float) -> Arrays:
    """Centres, and their memberships with a column for each row."""
    from scipy.spatial.distance import cdist

    arrays = with_start(data, "float64", k)
    nearness = cdist(arrays["centres"], arrays["X"]) ** (-2 / (m - 1))
    return {**arrays, "memberships": nearness / nearness.sum(axis=0)}


def cmeans(module: str, case: Case) -> Timed:
    warnings.simplefilter("ignore")
    function, params = importlib.import_module(module).cmeans, case.params
    arguments = (case["X"].T, params["k"], params["m"], params["tol"], params["max_iter"])
    return Timed(
        partial(function, *arguments, init=case["memberships"]), lambda found: found[4][-1]
    )


def fuzzy_jobs() -> Iterator[Job]:
    field: list[Contestant] = [
        Rust("clust", "ours", "fuzzy"),
        Python("clust (Python)", "ours", partial(cmeans, "clust")),
        Python("scikit-fuzzy", "exact", partial(cmeans, "skfuzzy")),
    ]
    cases: list[tuple[str, Data, int, float]] = [
        ("iris", datasets.iris, 3, 2),
        ("blobs-1000x8", partial(datasets.blobs, 1000, 8, 10), 10, 2),
        ("blobs-327000x8", partial(datasets.blobs, 327_000, 8, 10), 10, 2),
        ("blobs-327000x8", partial(datasets.blobs, 327_000, 8, 10), 10, 1.7),
        ("pixels", datasets.pixels, 5, 2),
        ("fashion50", datasets.fashion50, 10, 2),
        ("fashion50", datasets.fashion50, 10, 1.2),
    ]
    for name, data, k, m in cases:
        params, target = {"k": k, "m": m, "max_iter": 20, "tol": 0}, 15 if m == 2 else 5
        yield Job(f"fcm/{name}-k{k}-m{m}", target, partial(fuzzy_start, data, k, m), field, params)


def survey(n_rows: int) -> Arrays:
    """22 questions of 6 answers, from 20 kinds of respondent who stray one time in five."""
    draw = np.random.default_rng(0)
    usual = draw.integers(6, size=(20, 22))[draw.integers(20, size=n_rows)]
    return {
        "X": np.where(draw.random(usual.shape) < 0.2, draw.integers(6, size=usual.shape), usual)
    }


def cobweb(case: Case) -> Timed:
    from clust import Cobweb

    rows = case["X"]
    model = Cobweb(types=dict.fromkeys(range(rows.shape[1]), "nominal"))
    return Timed(lambda: model.fit(rows), lambda _: -model.category_utility_)


def concept_formation(case: Case) -> Timed:
    from concept_formation.cobweb import CobwebTree

    rows = [{str(at): str(value) for at, value in enumerate(row)} for row in case["X"]]

    def run() -> Any:
        random.seed(0)
        tree = CobwebTree()
        tree.fit(rows, randomize_first=False)
        return tree

    return Timed(run, lambda tree: -len(rows[0]) * tree.root.category_utility())


def jobs() -> list[Job]:
    field = [
        Python("clust (Python)", "ours", cobweb),
        Python("concept_formation", "exact", concept_formation),
    ]
    # The peer breaks ties at random, so its tree is another.
    concepts = Job("cobweb/survey-2000x22", 50, partial(survey, 2000), field, {}, 0.1, True)
    return [*mixture_jobs(), *fuzzy_jobs(), concepts]
