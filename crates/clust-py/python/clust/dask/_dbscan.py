"""DBSCAN on cells of space."""

from itertools import accumulate
from operator import getitem
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.task_spec import List, TaskRef
from distributed import futures_of, wait

from .. import _dbscan
from .._clust import Run, blocks
from .._clust import cells as native
from .._input import Floats, Input, as_matrix
from .._metric import rust_name
from ._base import Spread, task_run
from ._graph import Graph, capacity, filled_chunks

_VALUES_PER_CELL = 1 << 23
_SAMPLE_PER_CELL = 500
_ROW = np.dtype([("label", np.int32), ("is_core", np.bool_)])


def _sample(stride: int, metric: str, first_row: int, chunk: Any) -> Floats:
    values = as_matrix(chunk)
    blocks.check(Input(values, metric=metric), first_row, Run.serial())
    return values[::stride].copy()


def _route(cells: bytes, first_row: int, chunk: Any) -> list[bytes]:
    return list(native.route(cells, Input(as_matrix(chunk)), first_row, Run.serial()))


def _cluster(cells: bytes, n_jobs: int | None, pieces: list[bytes]) -> tuple[bytes, bytes]:
    outline, members = native.cluster(cells, pieces, task_run(n_jobs))
    return outline, members


def _merge(outlines: list[bytes]) -> list[bytes]:
    return list(native.merge(outlines, Run.serial()))


def _label(found: tuple[bytes, bytes], numbers: bytes, ends: list[int]) -> list[Any]:
    """For each chunk, its rows in this cell: the number, the label, and whether it is core."""
    entries = native.labels(found[1], numbers, Run.serial()).reshape(-1, 3)
    return list(np.split(entries, np.searchsorted(entries[:, 0], ends[:-1])))


def _gather(first_row: int, parts: list[Any]) -> Any:
    rows, labels, is_core = np.concatenate(parts).T
    gathered = np.empty(len(rows), _ROW)
    gathered["label"][rows - first_row], gathered["is_core"][rows - first_row] = labels, is_core
    return gathered


class DBSCAN(Spread, _dbscan.DBSCAN):
    """`clust.DBSCAN` on a Dask collection of few columns, with the same labels.

    `labels_`, `core_sample_indices_` and `components_` are Dask arrays. `predict` and `to_local`
    bring the core rows to this machine. There are no sample weights.
    """

    _local = _dbscan.DBSCAN
    core_sample_indices_: Any
    components_: Any

    def _fit_array(self, array: da.Array, sample_weight: Any) -> None:
        metric = rust_name(self.metric, self._metric_params())
        if metric in (None, "precomputed"):
            raise ValueError(f"metric is {self.metric!r}, but on Dask must be one of positions")
        if sample_weight is not None:
            raise ValueError("on Dask, DBSCAN takes no sample_weight")
        self._cells, n_cells = self._split(array, str(metric))
        rows = self._rows_by_cells(array, n_cells).persist()
        if futures_of(rows):
            wait(rows)
        self.__dict__.pop("_model", None)
        self.labels_, is_core = rows["label"], rows["is_core"]
        self.core_sample_indices_ = da.flatnonzero(is_core)
        self.components_, self._core_labels = array[is_core], self.labels_[is_core]

    def _split(self, array: da.Array, metric: str) -> tuple[bytes, int]:
        most = max(capacity().n_threads, -(-array.size // _VALUES_PER_CELL))
        stride, graph = max(1, len(array) // (most * _SAMPLE_PER_CELL)), Graph("sample", array)
        parts = [graph.add(_sample, stride, metric, *part) for part in filled_chunks(array)]
        rows = graph.compute(graph.add(np.concatenate, List(*parts)))
        sample = Input(as_matrix(rows), metric=metric)
        settings = {"eps": self.eps, "min_samples": self.min_samples}
        cells, n_cells = native.split(settings, sample, most, Run.serial())
        return cells, n_cells

    def _rows_by_cells(self, array: da.Array, n_cells: int) -> da.Array:
        graph, lengths = Graph("dbscan", array), array.chunks[0]
        ends = list(accumulate(lengths))

        def pick(lists: list[TaskRef], at: int) -> List:
            return List(*(graph.add(getitem, items, at) for items in lists))

        routed = [graph.add(_route, self._cells, *part) for part in filled_chunks(array)]
        found = [
            graph.add(_cluster, self._cells, self.n_jobs, pick(routed, cell))
            for cell in range(n_cells)
        ]
        numbers = graph.add(_merge, pick(found, 0))
        labelled = [
            graph.add(_label, own, graph.add(getitem, numbers, cell), ends)
            for cell, own in enumerate(found)
        ]
        parts = [
            graph.add(_gather, ends[at] - length, pick(labelled, at))
            for at, length in enumerate(lengths)
        ]
        return graph.array(parts, lengths, _ROW)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_cells")

    def to_local(self) -> Any:
        """The fitted `clust.DBSCAN`, which holds the core rows, and predicts without Dask."""
        self._check_fitted()
        if not hasattr(self, "_model"):
            rows, labels = dask.compute(self.components_, self._core_labels)
            rows = np.require(rows, np.float64, ["C", "A"])
            self._model = native.model(self._cells, rows, labels.copy(), Run())
        return super().to_local()
