"""The methods whose iteration is statistics of each chunk, then one update."""

from collections.abc import Callable
from typing import Any

import dask
import dask.array as da
import numpy as np
from dask.task_spec import List
from distributed import futures_of

from .. import _fuzzy, _kmeans, _mixture
from .._clust import Method
from .._clust import blocks as native
from .._input import Input, as_matrix, as_weights
from ._base import Spread, task_run
from ._graph import Graph, aligned, capacity, chunks, filled_chunks

# The statistics that one task merges.
_FAN_IN = 32
# Workers begin to spill to disk at 0.6 of their memory.
_SHARE_OF_MEMORY = 0.55


class _Block:
    """A chunk as Rust takes it, and what it remembers from one step to the next."""

    def __init__(self, is_kept: bool, first_row: int, chunk: Any, weights: Any = None) -> None:
        values = as_matrix(chunk)
        self.data = Input(values, as_weights(weights, len(values)))
        self.first_row, self.memory = first_row, native.Memory()
        # A chunk that the workers keep anyway has been counted already.
        self.n_bytes = values.nbytes * (1 if is_kept and values is chunk else 2)

    def __sizeof__(self) -> int:
        return self.n_bytes

    def __reduce__(self) -> tuple[Any, ...]:
        # The memory only saves time, so it neither travels nor spills.
        return _Block, (False, self.first_row, self.data.values, self.data.weights)


def _statistics(block: _Block, step: bytes, n_jobs: int | None) -> bytes:
    return bytes(block.memory.statistics(step, block.data, block.first_row, task_run(n_jobs)))


def _read_statistics(step: bytes, n_jobs: int | None, *part: Any) -> bytes:
    return _statistics(_Block(False, *part), step, n_jobs)


def _merge(parts: list[bytes]) -> bytes:
    return bytes(native.merge(parts))


def _engine(arrays: list[da.Array], n_jobs: int | None) -> Callable[[bytes], bytes]:
    """Blocks stay on the workers if they fit, and are otherwise read again for each step."""
    is_kept = chunks(arrays[0])[0].key in {future.key for future in futures_of(arrays[0])}
    arrays, held = list(dask.optimize(*arrays)), None
    if 2 * arrays[0].nbytes <= _SHARE_OF_MEMORY * capacity().n_bytes:
        graph = Graph("blocks", *arrays)
        held = graph.persist([graph.add(_Block, is_kept, *part) for part in filled_chunks(*arrays)])

    def run(step: bytes) -> bytes:
        if held is None:
            graph = Graph("step", *arrays)
            parts = [graph.add(_read_statistics, step, n_jobs, *p) for p in filled_chunks(*arrays)]
        else:
            graph = Graph("step", held)
            parts = [graph.add(_statistics, block, step, n_jobs) for block in chunks(held)]
        while len(parts) > 1:
            groups = [parts[at : at + _FAN_IN] for at in range(0, len(parts), _FAN_IN)]
            parts = [graph.add(_merge, List(*group)) for group in groups]
        return bytes(graph.compute(parts[0]))

    return run


class _Iterated(Spread):
    def _fit_array(self, array: da.Array, sample_weight: Any) -> None:
        if callable(getattr(self, "init", None)) or getattr(self, "warm_start", False):
            raise ValueError("on Dask, neither a callable init nor warm_start is supported")
        # One row stands for the data's width and type.
        like = Input(as_matrix(np.ones((1, array.shape[1]), _float_type(array))))
        method, arrays = Method(self._settings(like)), [array]
        if sample_weight is not None:
            arrays.append(aligned(sample_weight, array, "sample_weight"))
        run, n_passes = _engine(arrays, self.n_jobs), 0

        def engine(step: bytes) -> bytes:
            nonlocal n_passes
            n_passes += 1
            if getattr(self, "verbose", False):
                print(f"[{type(self).__name__}] pass {n_passes}", flush=True)
            return run(step)

        self._model = native.fit(method, engine)
        self._describe(self._model, like)
        self.labels_ = self._lazily("predict", array, np.int32, None)
        self._describe_rows(array)

    def _describe_rows(self, array: da.Array) -> None:
        """Sets what else has a value for each row."""


def _float_type(data: Any) -> type:
    return np.float32 if getattr(data, "dtype", None) == np.float32 else np.float64


class KMeans(_Iterated, _kmeans.KMeans):
    """`clust.KMeans` on a Dask collection. "k-means++" starts by k-means||.

    `labels_`, `predict` and `transform` are lazy. `n_jobs` is the threads of each task.
    """

    _local = _kmeans.KMeans

    def transform(self, X: Any) -> Any:
        """Each row's distance to each centre; lazily, for a Dask collection."""
        self._check_fitted()
        return self._answer("transform", X, _float_type(X), len(self.cluster_centers_))


class FuzzyCMeans(_Iterated, _fuzzy.FuzzyCMeans):
    """`clust.FuzzyCMeans` on a Dask collection. "k-means++" starts by k-means||.

    `labels_`, `membership_`, `predict`, `predict_proba` and `distances` are lazy.
    """

    _local = _fuzzy.FuzzyCMeans
    membership_: Any

    def _describe_rows(self, array: da.Array) -> None:
        self.membership_ = self._lazily("predict_proba", array, np.float64, self.n_clusters)

    def predict_proba(self, X: Any) -> Any:
        """Each row's membership of each cluster; lazily, for a Dask collection."""
        return self._answer("predict_proba", X, np.float64, self.n_clusters)

    def distances(self, X: Any) -> Any:
        """Each row's distance to each centre; lazily, for a Dask collection."""
        return self._answer("distances", X, np.float64, self.n_clusters)


class GaussianMixture(_Iterated, _mixture.GaussianMixture):
    """`clust.GaussianMixture` on a Dask collection.

    `labels_`, `predict`, `predict_proba` and `score_samples` are lazy.
    """

    _local = _mixture.GaussianMixture

    def predict_proba(self, X: Any) -> Any:
        """Each row's probability of each component; lazily, for a Dask collection."""
        return self._answer("predict_proba", X, np.float64, self.n_components)

    def score_samples(self, X: Any) -> Any:
        """The logarithm of the density at each row; lazily, for a Dask collection."""
        return self._answer("score_samples", X, np.float64)
