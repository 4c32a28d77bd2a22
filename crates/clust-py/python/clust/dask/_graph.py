"""Collections as arrays of whole rows, and graphs of tasks on their chunks."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple
from uuid import uuid4

import dask
import dask.array as da
import numpy as np
from dask.core import flatten
from dask.delayed import Delayed
from dask.highlevelgraph import HighLevelGraph
from dask.task_spec import Task, TaskRef
from distributed import get_client
from distributed.system import MEMORY_LIMIT


def as_array(data: Any) -> da.Array:
    """A Dask array, frame or series, or anything else as an array, with no chunk cut lengthwise."""
    if hasattr(data, "to_dask_array") and data.ndim == 1 and data.dtype.kind == "O":
        # Dask warns of text and categories, unless they are plain objects.
        data = data.astype(object)
    array = data.to_dask_array() if hasattr(data, "to_dask_array") else da.asarray(data)
    return array.rechunk({1: -1}) if array.ndim == 2 and array.numblocks[1] > 1 else array


def sized(array: da.Array) -> da.Array:
    """The array with its chunks' lengths known, which may take a pass."""
    return array.copy().compute_chunk_sizes() if np.isnan(array.shape[0]) else array


def aligned(data: Any, array: da.Array, name: str) -> da.Array:
    """One value for each row of a sized `array`, in the same chunks."""
    values = sized(as_array(data))
    if values.shape != array.shape[:1]:
        raise ValueError(f"{name} has shape {values.shape}, but must have shape {array.shape[:1]}")
    return values.rechunk(array.chunks[:1])


def chunks(array: da.Array) -> list[TaskRef]:
    return [TaskRef(key) for key in flatten(array.__dask_keys__())]


def filled_chunks(*arrays: da.Array) -> Iterator[tuple[Any, ...]]:
    """The number of the first row, then each aligned array's chunk, wherever there are rows."""
    lengths = arrays[0].chunks[0]
    parts = zip(lengths, accumulate(lengths, initial=0), *map(chunks, arrays), strict=False)
    return (tuple(part) for length, *part in parts if length)


class Graph:
    """New tasks, and the collections that they start from."""

    def __init__(self, name: str, *sources: da.Array) -> None:
        self._name = f"clust-{name}-{uuid4().hex}"
        self._sources = sources
        self._tasks: dict[Any, Task] = {}

    def add(self, function: Any, *arguments: Any) -> TaskRef:
        # Dask takes tasks of one name to be alike, in time and size.
        key = (f"{function.__name__.strip('_').lower()}-{self._name}", len(self._tasks))
        self._tasks[key] = Task(key, function, *arguments)
        return TaskRef(key)

    def compute(self, result: TaskRef) -> Any:
        # Fused with the task that reads it, a chunk never waits in memory or travels.
        fused = da.optimize(self._whole(self._tasks), [result.key])
        return Delayed(result.key, dict(fused)).compute()

    def array(self, parts: Sequence[TaskRef], lengths: Sequence[int], dtype: Any) -> da.Array:
        """An array of one dimension with these chunks."""
        keys = [(self._name, at) for at in range(len(parts))]
        named = {key: Task(key, _same, part) for key, part in zip(keys, parts, strict=True)}
        whole = self._whole(self._tasks | named)
        return da.Array(whole, self._name, (tuple(lengths),), meta=np.empty(0, dtype))

    def persist(self, results: Sequence[TaskRef]) -> da.Array:
        """Keeps any results on the workers, as the chunks of an array that is never joined."""
        held: da.Array = self.array(results, [1] * len(results), object).persist()
        return held

    def _whole(self, tasks: dict[Any, Task]) -> HighLevelGraph:
        return HighLevelGraph.from_collections(self._name, tasks, dependencies=self._sources)


def _same(value: Any) -> Any:
    return value


class Capacity(NamedTuple):
    """What all workers have together."""

    n_threads: int
    n_bytes: int


def capacity() -> Capacity:
    try:
        workers = get_client().scheduler_info(n_workers=-1)["workers"].values()
    except ValueError:
        return Capacity(dask.system.CPU_COUNT, MEMORY_LIMIT)
    limits = [worker["memory_limit"] or MEMORY_LIMIT // len(workers) for worker in workers]
    return Capacity(sum(worker["nthreads"] for worker in workers), sum(limits))
