"""One page of plots and scores."""

import copy
import html
import os
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ._base import Estimator
from ._choose_k import Choice
from ._clust import Run
from ._clust import report as native
from ._compare import Comparison
from ._labelled import any_input, as_codes
from ._metric import Metric
from ._table import as_table

# Only a dendrogram of few rows has room for their names.
_NAMED_ROWS = 10_000


class Report:
    """A self-contained page, which a notebook shows.

    Attributes
    ----------
    html : str
    figures : dict
        Each plot as SVG, by its name.
    """

    def __init__(self, page: Any) -> None:
        self.html: str = page.html()
        self.figures: dict[str, str] = dict(page.figures())

    def save(self, path: str | os.PathLike[str], figure: str | None = None) -> None:
        """Writes the page, or the named figure as SVG."""
        Path(path).write_text(self.html if figure is None else self.figures[figure], "utf-8")

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles and the notebook's apart.
        return (
            f'<iframe srcdoc="{html.escape(self.html)}" sandbox="allow-scripts allow-downloads"'
            ' style="width:100%;height:800px;border:0"></iframe>'
        )


def report(model: Any, X: Any = None, y: Any = None, *, metric: Metric | None = None) -> Report:
    """The page that the command line's `--report` writes.

    Parameters
    ----------
    model : a fitted estimator, labels, a `Choice` or a `Comparison`
        One of clust's estimators adds its method's own picture. Any other needs `labels_`.
    X : the data that it was fitted on
        A data frame's columns name the axes and what sets each cluster apart.
    y : true classes, default=None
    metric : str or callable, default=the estimator's own
        Without one, Gower's for categories or gaps, and else Euclidean.
    """
    if isinstance(model, Comparison):
        return Report(native.Page("Comparison", None).comparison(model._results))
    if isinstance(model, Choice):
        criteria = [
            (
                name,
                [None if np.isnan(x) else x for x in values],
                model.errors.get(name),
                model.picks[name],
            )
            for name, values in model.scores.items()
        ]
        page, labels = (
            native.Page("Choosing k", None).curves(model.k, model.ks, criteria),
            model.labels,
        )
        if X is None:
            return Report(page)
    elif X is None:
        raise TypeError("report needs X, the data that was clustered")
    elif hasattr(model, "fit"):
        page = native.Page(type(model).__name__, " ".join(repr(model).split()))
        labels = model.labels_ if hasattr(model, "labels_") else model.predict(X)
    else:
        page, labels = native.Page("Clusters", None), model

    is_ours = isinstance(model, Estimator)
    if is_ours and metric is None:
        data = copy.copy(model)._input(X, None, reset=True)
        if (
            data.metric is None
            and getattr(model, "metric", None) == "cosine"
            and abs(data.values).sum(axis=1).all()
        ):
            data = data._replace(metric="cosine")
    else:
        metric = metric or getattr(model, "metric", None)
        data = any_input(X, metric)
    has_features = "precomputed" not in (metric, getattr(model, "metric", None)) and not issparse(X)
    has_names = hasattr(X, "iloc") and len(X) <= _NAMED_ROWS
    known = {
        "data": data,
        "labels": as_codes(labels, "labels"),
        "truth": None if y is None else as_codes(y, "classes"),
        "model": model._model if is_ours else None,
        "table": as_table(X) if has_features and data.table is None else None,
        "row_names": [str(name) for name in X.index] if has_names else None,
    }
    return Report(page.clustering(known, Run(getattr(model, "n_jobs", None))))
