"""What the estimators on Dask share: taking collections, lazy answers, and a local copy."""

import copy
from typing import Any, ClassVar

import dask
import dask.array as da
import numpy as np
from sklearn.utils.validation import validate_data

from .._base import Estimator
from .._clust import Run
from .._clust import blocks as native
from .._input import Input, as_matrix
from ._graph import as_array, sized


def task_run(n_jobs: int | None) -> Run:
    """Dask gives each core a task, so a task has one thread unless told otherwise."""
    return Run.serial() if n_jobs is None else Run(n_jobs)


class Spread(Estimator):
    """Comes before a local estimator among the bases, and fits it on a collection."""

    _local: ClassVar[type[Estimator]]
    n_jobs: int | None
    labels_: Any

    def _fit_array(self, array: da.Array, sample_weight: Any) -> None:
        """Sets the fitted attributes, given rows in chunks of known lengths."""
        raise NotImplementedError

    def _fit_in_place(self, X: Any, sample_weight: Any) -> None:
        array = sized(self._rows_of(X, reset=True))
        if not array.size:
            raise ValueError(f"X has shape {array.shape}, but must have rows and columns")
        self._fit_array(array, sample_weight)

    def _rows_of(self, X: Any, *, reset: bool) -> da.Array:
        array = as_array(X)
        if array.ndim != 2:
            raise ValueError(f"X has shape {array.shape}, but must have two dimensions")
        # A frame's empty stand-in has its column names.
        columns = X._meta if hasattr(X, "to_dask_array") else X if hasattr(X, "columns") else array
        validate_data(self, columns, reset=reset, skip_check_array=True)
        return array

    def to_local(self) -> Any:
        """The fitted estimator of `clust` itself, which pickles and predicts without Dask.

        It has no attribute with a value for each row.
        """
        self._check_fitted()
        local = self._local.__new__(self._local)
        kept = vars(self).items()
        local.__dict__.update(item for item in kept if not dask.is_dask_collection(item[1]))
        return local

    def _answer(self, method: str, X: Any, dtype: Any, width: int | None = None) -> Any:
        """What the local estimator's `method` gives; lazily, for a collection."""
        local = self.to_local()
        if not dask.is_dask_collection(X):
            return getattr(local, method)(X)
        return self._lazily(method, self._rows_of(X, reset=False), dtype, width)

    def _lazily(self, method: str, array: da.Array, dtype: Any, width: int | None) -> da.Array:
        local = self.to_local()
        vars(local).pop("feature_names_in_", None)
        empty = np.empty((0,) if width is None else (0, width), dtype)
        shape = {"drop_axis": 1} if width is None else {"chunks": (array.chunks[0], (width,))}
        return array.map_blocks(_Answer(local, method, empty), meta=empty, **shape)

    def predict(self, X: Any) -> Any:
        """Each row's cluster, or -1 for none; lazily, for a Dask collection."""
        return self._answer("predict", X, np.int32)


class _Answer:
    """A local estimator's method, for one chunk."""

    def __init__(self, local: Any, method: str, empty: Any) -> None:
        self.local, self.method, self.empty = local, method, empty

    def __call__(self, chunk: Any, block_info: Any = None) -> Any:
        if not len(chunk):
            return self.empty
        values, local = as_matrix(chunk), copy.copy(self.local)
        local._run = lambda: task_run(local.n_jobs)
        try:
            return getattr(local, self.method)(values).astype(self.empty.dtype, copy=False)
        except ValueError as error:
            first_row = block_info[0]["array-location"][0][0]
            if np.isnan(first_row):
                raise ValueError(
                    f"in partition {block_info[0]['chunk-location'][0]}, {error}"
                ) from None
            native.check(Input(values), first_row, local._run())
            raise
