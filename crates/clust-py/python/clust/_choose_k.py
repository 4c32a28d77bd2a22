"""Choosing the number of clusters."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import clone

from ._base import Estimator
from ._clust import Method
from ._clust import choose_k as native
from ._input import Labels, Seed, as_seed
from ._kmeans import KMeans
from .metrics._arguments import as_count

# More than Rust accepts, so that a huge range is refused without being listed.
_MAX_KS = 100_000


@dataclass(frozen=True, eq=False)
class Choice:
    """What `choose_k` found. `pandas.DataFrame(choice.scores, choice.ks)` tabulates it.

    Attributes
    ----------
    k : int
        The recommendation. 1 means that no clusters were found.
    picks : dict
        The k that each criterion picks.
    ks : list of int
        The values that were tried, ascending.
    scores : dict
        Each criterion's values over `ks`, NaN where it has none. The elbow's are the SSE or cost.
    errors : dict
        The standard errors of the gap.
    sampled : dict
        The sample size of each criterion that was taken on one.
    noise_shares : list of float
        The share of rows that each clustering left as noise.
    labels : array of shape (n_samples,)
        The clustering at `k`.
    """

    k: int
    picks: dict[str, int | None]
    ks: list[int] = field(repr=False)
    scores: dict[str, NDArray[np.float64]] = field(repr=False)
    errors: dict[str, NDArray[np.float64]] = field(repr=False)
    sampled: dict[str, int] = field(repr=False)
    noise_shares: list[float] = field(repr=False)
    labels: Labels = field(repr=False)


def choose_k(
    X: ArrayLike,
    ks: Iterable[int] | None = None,
    *,
    estimator: Estimator | None = None,
    n_references: int | None = None,
    sample_size: int | None = None,
    random_state: Seed = None,
) -> Choice:
    """Fits at every k, scores each by the elbow, the gap and the indices, and recommends one.

    Parameters
    ----------
    X : whatever `estimator` takes
    ks : iterable of int, default=1 to 10
    estimator : an estimator of clust that takes a number of clusters, default=KMeans()
        Its other settings are kept, `n_jobs` too. It is not changed.
    n_references : int, default=100
        The gap statistic's uniform sets. 0 leaves the gap out.
    sample_size : int, default=10000
        The most rows on which the indices that need all pairs are taken.
    random_state : int, NumPy generator or None, default=None
        Seeds the samples, the uniform sets and the default estimator.
    """
    seed = as_seed(random_state)
    if not isinstance(estimator, Estimator | None):
        raise TypeError(f"estimator is {estimator!r}, but must be one of clust's, such as KMeans()")
    if not isinstance(ks, Iterable | None):
        raise TypeError(f"ks is {ks!r}, but must be the values of k to try, such as range(1, 11)")
    settings = {
        "ks": None if ks is None else [as_count(k, "k") for k in islice(ks, _MAX_KS)],
        "n_references": None if n_references is None else as_count(n_references, "n_references"),
        "sample_size": None if sample_size is None else as_count(sample_size, "sample_size"),
        "seed": seed,
    }
    fitter = KMeans(random_state=seed) if estimator is None else clone(estimator)
    data = fitter._input(X, None, reset=True)
    found = native.choose(Method(fitter._settings(data)), data, settings, fitter._run())
    criteria = {criterion["name"]: criterion for criterion in found.pop("criteria")}
    return Choice(
        picks={name: entry["pick"] for name, entry in criteria.items()},
        scores={name: np.array(entry["values"], float) for name, entry in criteria.items()},
        errors={name: np.array(e["errors"]) for name, e in criteria.items() if e["errors"]},
        sampled={name: e["sample_size"] for name, e in criteria.items() if e["sample_size"]},
        **found,
    )
