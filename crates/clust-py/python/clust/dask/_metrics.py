"""External indices from merged tables of counts."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from dask.task_spec import List

from .._clust import Run
from .._clust import metrics as native
from ..metrics._arguments import Noise, as_labels
from ..metrics._external import scores_of
from ._graph import Graph, aligned, as_array, filled_chunks, sized

_NAMES = ("labels_true", "labels_pred")


def _count(first_row: int, *sides: Any) -> list[Any]:
    """The class, the cluster and the count of each cell that is not empty."""
    codes = [as_labels(side, name, first_row) for side, name in zip(sides, _NAMES, strict=True)]
    *places, counts = native.Table(*codes, "cluster", Run.serial()).cells().reshape(-1, 3).T
    # Codes are a chunk's own, so the labels themselves travel.
    distinct = map(_distinct, sides, codes)
    return [*(labels[at] for labels, at in zip(distinct, places, strict=True)), counts]


def _distinct(labels: Any, codes: Any) -> Any:
    """In the order of their codes."""
    if (array := np.asarray(labels)).dtype.kind in "iu":
        return np.unique(array)
    return array[np.unique(codes, return_index=True)[1]]


def _join(tables: list[list[Any]]) -> list[Any]:
    return [np.concatenate(column) for column in zip(*tables, strict=True)]


def external_scores(
    labels_true: Any,
    labels_pred: Any,
    indices: Iterable[str] | None = None,
    *,
    noise: Noise = "singletons",
) -> dict[str, float]:
    """`clust.metrics.external_scores` of Dask arrays or series. Only counts leave the workers."""
    truth = sized(as_array(labels_true))
    if truth.ndim != 1 or not truth.size:
        raise ValueError(f"labels_true has shape {truth.shape}, but must be one label for each row")
    labels = aligned(labels_pred, truth, "labels_pred")
    graph = Graph("scores", truth, labels)
    tables = [graph.add(_count, *part) for part in filled_chunks(truth, labels)]
    *sides, counts = graph.compute(graph.add(_join, List(*tables)))
    columns = [*map(as_labels, sides, _NAMES), counts]
    entries = list(zip(*(column.tolist() for column in columns), strict=True))
    return scores_of(native.Table.from_counts(entries, noise), indices)
