"""Comparing methods over parameter grids, data sets and seeds."""

import copy
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import joblib
import numpy as np
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sklearn.utils import _safe_indexing

from ._clust import Run
from ._clust import compare as native
from ._input import Labels
from ._labelled import any_input, as_codes
from ._metric import Metric
from .metrics._arguments import as_count

# More than Rust accepts, so that a huge count is refused without being listed.
_MAX_SEEDS = 1_000_000


@dataclass(frozen=True)
class Index:
    """An index of your own, for `compare`.

    With `needs_truth`, it is `function(truth, labels)`, on the rows whose class is known.
    Otherwise it is `function(X, labels)`, and is charged for noise like any internal index.
    """

    name: str
    function: Callable[[Any, Labels], float]
    higher_is_better: bool = True
    needs_truth: bool = True


class Comparison:
    """What `compare` found. `pandas.DataFrame(comparison.runs)` tabulates its lists.

    Attributes
    ----------
    runs : list of dict
        Every fit, with its time, its `error` if it failed, and a key for each index.
    cells : list of dict
        Each method on each data set, with its grid reduced: each index's mean, and its spread.
    rankings : dict
        For each index, the `mean_ranks` by method, the `friedman` test and Wilcoxon's `pairs`.
    notes : list of str
        What was given, tuned, charged and sampled.
    n_resumed : int
        The runs that came from the journal.
    """

    def __init__(self, results: Any) -> None:
        self._results = results
        fields = results.fields()
        names = [index["name"] for index in fields["indices"]]
        self.runs: list[dict[str, Any]] = fields["runs"]
        self.cells: list[dict[str, Any]] = fields["cells"]
        self.notes: list[str] = fields["notes"]
        self.n_resumed: int = fields["n_resumed"]
        self.rankings = {ranking.pop("index"): ranking for ranking in fields["rankings"]}
        for ranking in self.rankings.values():
            ranking["mean_ranks"] = dict(zip(fields["methods"], ranking["mean_ranks"], strict=True))
        for run in self.runs:
            run.update(zip(names, run.pop("scores"), strict=True))
        for cell in self.cells:
            for name, score in zip(names, cell.pop("scores"), strict=True):
                cell[name], cell[f"{name}_sd"] = (
                    (score["mean"], score["sd"]) if score else (None, None)
                )

    def to_markdown(self) -> str:
        """The tables and notes in Markdown."""
        return str(self._results.to_markdown())

    def to_latex(self) -> str:
        """The same as LaTeX tables."""
        return str(self._results.to_latex())

    def to_csv(self) -> str:
        """Every number in full, one to a line."""
        return str(self._results.to_csv())

    def __repr__(self) -> str:
        return self.to_markdown()

    _repr_markdown_ = to_markdown


class _Setting(NamedTuple):
    text: str
    cluster: Callable[[str, list[int] | None, int | None, int], Labels]
    is_random: bool
    is_given_k: bool
    version: str


class _Judge(NamedTuple):
    name: str
    score: Callable[[str, Labels, Labels], float]
    higher_is_better: bool
    needs_truth: bool


def _fit(
    method: Any,
    tables: Mapping[str, Any],
    is_square: bool,
    name: str,
    rows: list[int] | None,
    k: int | None,
    seed: int,
) -> Labels:
    X = tables[name]
    if rows is not None:
        X = np.asarray(X)[np.ix_(rows, rows)] if is_square else _safe_indexing(X, rows)
    if not hasattr(method, "get_params"):
        return as_codes(copy.deepcopy(method).fit_predict(X), "labels")
    settings = dict.fromkeys(_keys(method, "random_state"), seed)
    for key in _truth_keys(method):
        if k is None:
            raise ValueError(f"{key} is to come from the truth, but {name!r} has none")
        settings[key] = k
    return as_codes(clone(method).set_params(**settings).fit_predict(X), "labels")


def _keys(method: Any, name: str) -> list[str]:
    return [key for key in method.get_params() if key.split("__")[-1] == name]


def _truth_keys(method: Any) -> list[str]:
    return [
        key
        for key, value in method.get_params().items()
        if isinstance(value, str) and value == "truth"
    ]


def _version(method: Any) -> str:
    try:
        return str(joblib.hash(method))
    except Exception:
        # What cannot be pickled cannot be recognised, so it is always run again.
        return os.urandom(16).hex()


def _stored(labels: Mapping[str, Any], name: str, rows: list[int] | None, *_: object) -> Labels:
    if rows is not None or name not in labels:
        raise ValueError("no labels were given for this data set")
    return as_codes(labels[name], "labels")


def _settings(method: Any, tables: Mapping[str, Any], is_square: bool) -> str | list[_Setting]:
    if isinstance(method, str):
        return method
    if isinstance(method, Mapping):
        return [_Setting("", partial(_stored, method), False, False, _version(method))]
    method, grid = method if isinstance(method, tuple) else (method, {})
    if isinstance(method, type) or not hasattr(method, "fit_predict"):
        raise TypeError(f"a method is {method!r}, but must be text or an object with fit_predict")
    has_params, settings = hasattr(method, "get_params"), []
    for point in ParameterGrid(grid):
        own = clone(method).set_params(**point) if point else method
        text = " ".join(f"{key}={value}" for key, value in point.items())
        is_random = not has_params or bool(_keys(own, "random_state"))
        is_given_k = has_params and bool(_truth_keys(own))
        settings.append(
            _Setting(
                text, partial(_fit, own, tables, is_square), is_random, is_given_k, _version(own)
            )
        )
    return settings


def _name(method: Any) -> str | None:
    method = method[0] if isinstance(method, tuple) else method
    return None if isinstance(method, str) else type(method).__name__


def _judge(index: str | Index, tables: Mapping[str, Any]) -> str | _Judge:
    if isinstance(index, str):
        return index
    if not isinstance(index, Index):
        raise TypeError(f"an index is {index!r}, but must be a name or a clust.Index")

    def score(name: str, truth: Labels, labels: Labels) -> float:
        if index.needs_truth:
            return float(index.function(truth[truth >= 0], labels[truth >= 0]))
        return float(index.function(tables[name], labels))

    return _Judge(index.name, score, index.higher_is_better, index.needs_truth)


def compare(
    methods: Mapping[str, Any] | Sequence[Any],
    data: Any,
    *,
    indices: Sequence[str | Index] | None = None,
    seeds: int | Iterable[int] = 3,
    select: str | None = None,
    stability: int = 0,
    metric: Metric | None = None,
    journal: str | os.PathLike[str] | None = None,
    n_jobs: int | None = None,
) -> Comparison:
    """Runs every method, with every setting and seed, on every data set, and scores the runs.

    Parameters
    ----------
    methods : list, or dict by name
        Each is text such as "dbscan eps=0.3,0.5", an object with `fit_predict`, a pair of an
        estimator and a grid of its parameters, or a dict of labels by data set. An estimator's
        `random_state` is set to each seed, and a parameter that is "truth" to the number of
        true classes.
    data : X, (X, truth), or a dict of those by name
        A true class of -1, None or NaN is unknown: its rows are clustered but not scored.
    indices : list of names and `Index`, default="ari" if every set has a truth, else "silhouette"
    seeds : int or iterable of int, default=3
    select : str, default=the first index
        The index by which a grid's best setting is picked, or "mean" for the mean over all.
    stability : int, default=0
        The bootstrap samples for each cluster's stability.
    metric : str or callable, default=Gower's for categories or gaps, else Euclidean
        For internal indices, and for methods that are given as text.
    journal : path, default=None
        A file in which runs are recorded, and from which a later call resumes.
    n_jobs : int or None, default=None
        The threads of clust's own methods and indices.
    """
    given = data if isinstance(data, Mapping) else {"data": data}
    pairs = {
        str(name): own if isinstance(own, tuple) else (own, None) for name, own in given.items()
    }
    tables = {name: X for name, (X, _) in pairs.items()}
    sets = [
        (name, any_input(X, metric), None if y is None else as_codes(y, "classes"))
        for name, (X, y) in pairs.items()
    ]
    if isinstance(methods, str) or isinstance(indices, str):
        raise TypeError("methods and indices must be lists, even of one")
    named = (
        methods.items() if isinstance(methods, Mapping) else [(_name(own), own) for own in methods]
    )
    usual = "ari" if all(truth is not None for _, truth in pairs.values()) else "silhouette"
    plan = {
        "methods": [(name, _settings(own, tables, metric == "precomputed")) for name, own in named],
        "indices": [_judge(index, tables) for index in indices or [usual]],
        "seeds": list(seeds if isinstance(seeds, Iterable) else range(min(seeds, _MAX_SEEDS))),
        "select": select,
        "stability": as_count(stability, "stability"),
        "journal": journal,
    }
    return Comparison(native.run(sets, plan, Run(n_jobs)))
