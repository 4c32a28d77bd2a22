"""Labels and counts in the forms that the extension takes."""

from numbers import Integral
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .._input import Labels

Noise: TypeAlias = Literal["omit", "singletons", "cluster"]

_INT32 = np.iinfo(np.int32)


def as_labels(labels: ArrayLike, name: str, first_row: int = 0) -> Labels:
    """Labels of any type as integers in the same order. The number -1 stays -1."""
    array = np.asarray(labels)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        raise ValueError(f"{name} has shape {array.shape}, but must hold one label for each row")
    if array.size == 0 or np.can_cast(array.dtype, np.int32):
        return np.require(array, np.int32, ["C", "A"])
    if array.dtype.kind in "iu" and _INT32.min <= array.min() and array.max() <= _INT32.max:
        return array.astype(np.int32)
    if array.dtype.kind == "O":
        return _number_objects(array.tolist(), name, first_row)
    if array.dtype.kind in "fmM" and np.isnan(array).any():
        raise _missing(name, first_row + int(np.isnan(array).argmax()))
    distinct, codes = np.unique(array, return_inverse=True)
    if array.dtype.kind in "if" and (noise := np.flatnonzero(distinct == -1)).size:
        codes -= noise[0] + 1
    return codes.astype(np.int32)


def _number_objects(labels: list[object], name: str, first_row: int) -> Labels:
    """Hashing is many times faster than sorting every object."""
    distinct = list(dict.fromkeys(labels))
    for label in distinct:
        # NaN differs from itself, and pandas' NA answers with NA.
        is_itself = label == label
        if label is None or not (isinstance(is_itself, bool | np.bool_) and is_itself):
            raise _missing(
                name, next(row for row, other in enumerate(labels, first_row) if other is label)
            )
    distinct.sort(key=lambda label: (isinstance(label, str), label))
    first = -1 - distinct.index(-1) if -1 in distinct else 0
    codes = {label: code for code, label in enumerate(distinct, first)}
    return np.fromiter(map(codes.__getitem__, labels), np.int32, len(labels))


def _missing(name: str, row: int) -> ValueError:
    return ValueError(f"{name} is missing in row {row} (from 0); drop the row or give it a label")


def as_count(value: object, name: str) -> int:
    """A whole number that is not negative. Rust checks its range."""
    if isinstance(value, Integral) and 0 <= int(value) < 2**63:
        return int(value)
    raise ValueError(f"{name} is {value!r}, but must be a whole number, not negative")
