"""Mini-batch, k-medoids, k-modes, k-prototypes and sparse k-means. The check is the cost."""

import re
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from race import datasets
from race.job import Array, Arrays, Case, Contestant, Job, Python, Rust, Timed
from race.jobs.kmeans import blobs, noise, plain, real, sse


def estimator(module: str, name: str, case: Case, **settings: Any) -> Any:
    cls = getattr(__import__(module, fromlist=[name]), name)
    return cls(case.params["k"], random_state=0, **settings)


def minibatch(module: str, case: Case) -> Timed:
    rows, model = case["X"], estimator(module, "MiniBatchKMeans", case)
    return Timed(
        lambda: model.fit(rows), lambda _: sse(rows, model.cluster_centers_, model.labels_)
    )


def medoids(module: str, case: Case) -> Timed:
    rows, model = case["X"], estimator(module, "KMedoids", case, metric="euclidean")
    return Timed(lambda: model.fit(rows), lambda _: float(model.inertia_))


def modes(module: str, case: Case) -> Timed:
    rows, model = case["X"], estimator(module, "KModes", case)
    return Timed(lambda: model.fit(rows), lambda _: float(model.cost_))


def prototypes(module: str, case: Case) -> Timed:
    rows, model = case["X"], estimator(module, "KPrototypes", case, gamma=0.5)
    categorical = list(range(case.params["numeric"], rows.shape[1]))
    return Timed(lambda: model.fit(rows, categorical=categorical), lambda _: float(model.cost_))


def sparse(module: str, name: str, case: Case) -> Timed:
    from scipy.sparse import csr_array

    rows = csr_array((case["values"], case["columns"], case["offsets"]))
    settings = {"init": case["centres"], "max_iter": 20, "tol": 0} if "centres" in case else {}
    model = estimator(module, name, case, **settings)
    return Timed(lambda: model.fit(rows), lambda _: float(model.inertia_))


def mixed(n_rows: int, n_numeric: int, n_nominal: int) -> Arrays:
    """Eight groups. Each category is the group's own half of the time."""
    random = np.random.default_rng(3)
    groups, shape = random.integers(8, size=n_rows), (n_rows, n_nominal)
    usual = random.integers(6, size=(8, n_nominal))[groups]
    codes = np.where(random.random(shape) < 0.5, usual, random.integers(6, size=shape))
    numbers = random.standard_normal((8, n_numeric))[groups] + datasets.noise(n_rows, n_numeric)
    return {"X": np.hstack([numbers, codes]) if n_numeric else codes}


def letters() -> Arrays:
    return {"X": datasets.letters().astype(np.int64)}


def comments() -> list[str]:
    """Up to 50,000 lines of comments from Python's standard library."""
    paths = sorted(Path(sysconfig.get_path("stdlib")).rglob("*.py"))
    texts = (
        path.read_text(errors="replace") for path in paths if "site-packages" not in path.parts
    )
    return [line for text in texts for line in re.findall(r"# (\w+ \w+ .*)", text)][:50_000]


def made_up(n_texts: int, n_words: int) -> list[str]:
    """Words by Zipf's law, half of them from the vocabulary of one of 30 topics."""
    random = np.random.default_rng(4)
    ranks = random.zipf(1.2, (n_texts, n_words)) % 20_000
    shifts = 661 * random.integers(30, size=(n_texts, 1)) * random.integers(2, size=ranks.shape)
    return [" ".join(f"w{word}" for word in text) for text in (ranks + shifts) % 20_000]


def tfidf(texts: Callable[[], list[str]], n_centres: int = 0) -> Arrays:
    from sklearn.feature_extraction.text import TfidfVectorizer

    rows = TfidfVectorizer().fit_transform(texts())
    arrays: Arrays = {"values": rows.data, "columns": rows.indices, "offsets": rows.indptr}
    if n_centres:
        random = np.random.default_rng(2)
        start: Array = rows[random.choice(rows.shape[0], n_centres, replace=False)].toarray()
        # Unequal lengths leave no exact tie to break.
        arrays["centres"] = start * random.uniform(0.1, 0.11, (n_centres, 1))
    return arrays


def field(prepare: Callable[..., Timed], peer: str, module: str, *name: str) -> list[Contestant]:
    ours = Python("clust python", "ours", partial(prepare, "clust", *name))
    return [ours, Python(peer, "exact", partial(prepare, module, *name))]


def jobs() -> Iterator[Job]:
    # Each draws its own starts, so costs differ by luck.
    job, rust = partial(Job, tolerance=0.01, lower_is_fine=True), Rust("clust", "ours", "fit")

    contestants = [rust, *field(minibatch, "scikit-learn", "sklearn.cluster")]
    for (name, data), dtype, k, target in [
        (blobs(2_000_000, 3), "float64", 100, 50),
        (real(datasets.pixels), "float32", 64, 2),
        (real(datasets.shuttle), "float64", 30, 2),
        (real(datasets.fashion), "float32", 100, 2),
        (blobs(1000, 8), "float64", 10, 2),
    ]:
        params = {"method": "minibatch", "k": k}
        yield job(
            f"minibatch/{name}-k{k}", target, partial(plain, data, dtype), contestants, params
        )

    contestants = [rust, *field(medoids, "kmedoids", "kmedoids")]
    for (name, data), k in [
        (("fashion50-10000", lambda: datasets.fashion50()[:10_000]), 20),
        (("fashion-5000", lambda: datasets.fashion()[:5000]), 10),
        (real(datasets.satellite), 6),
        (blobs(10_000, 2), 100),
        (noise(1000, 8), 10),
        (real(datasets.iris), 3),
    ]:
        params = {"method": "kmedoids", "k": k}
        yield job(f"kmedoids/{name}-k{k}", 4, partial(plain, data, "float64"), contestants, params)

    contestants = field(modes, "kmodes", "kmodes.kmodes")
    yield job("kmodes/10000x10-k8", 50, partial(mixed, 10_000, 0, 10), contestants, {"k": 8})
    yield job("kmodes/letters-k26", 50, letters, contestants, {"k": 26})
    yield job("kmodes/200x10-k4", 50, partial(mixed, 200, 0, 10), contestants, {"k": 4})
    contestants = field(prototypes, "kmodes", "kmodes.kprototypes")
    params = {"k": 8, "numeric": 5}
    yield job("kprototypes/2000x10-k8", 50, partial(mixed, 2000, 5, 5), contestants, params)

    whole = field(sparse, "scikit-learn", "sklearn.cluster", "KMeans")
    batches = field(sparse, "scikit-learn", "sklearn.cluster", "MiniBatchKMeans")
    corpora: list[tuple[str, Callable[[], list[str]], int]] = [
        ("comments", comments, 10),
        ("comments", comments, 50),
        ("made-up-20000x100", partial(made_up, 20_000, 100), 30),
    ]
    for name, texts, k in corpora:
        yield job(f"sparse/default/{name}-k{k}", 3, partial(tfidf, texts), whole, {"k": k})
        yield job(f"sparse/lloyd/{name}-k{k}", 3, partial(tfidf, texts, k), whole, {"k": k})
        yield job(f"sparse/minibatch/{name}-k{k}", 2, partial(tfidf, texts), batches, {"k": k})
