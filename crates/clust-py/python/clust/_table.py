"""Data frames and arrays of mixed values as typed tables."""

import datetime
from collections.abc import Hashable, Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse

from ._clust import Table

# For a column's name or position, a type's name or an ordinal column's levels in rising order.
Types: TypeAlias = Mapping[Hashable, str | Sequence[Any]]
Doubles: TypeAlias = NDArray[np.float64]


class Column(NamedTuple):
    kind: str
    # NaN is a gap, and a category is its index in `levels`.
    cells: Doubles
    levels: Sequence[Any] = ()


class Frame:
    """The columns of a pandas or polars data frame, a 2-D array or a list of rows."""

    def __init__(self, X: Any) -> None:
        if issparse(X):
            raise ValueError("sparse input is not supported here; pass X.toarray() instead")
        self.labels: list[Hashable]
        self.columns: list[Any]
        if hasattr(X, "iloc") and X.ndim == 2:
            self.labels, self.columns = list(X.columns), [column for _, column in X.items()]
        elif hasattr(X, "get_columns"):
            self.labels, self.columns = X.columns, [column.to_numpy() for column in X.get_columns()]
        else:
            array = _as_array(X)
            self.labels, self.columns = list(range(array.shape[1])), list(array.T)
        shape = (len(self.columns[0]) if self.columns else len(X), len(self.columns))
        if 0 in shape:
            what = "sample(s)" if shape[1] else "feature(s)"
            raise ValueError(f"found 0 {what} (shape={shape}) while a minimum of 1 is required.")

    def position(self, key: Hashable) -> int:
        """The position of the column with this name, or else at this position."""
        if key in self.labels:
            return self.labels.index(key)
        if isinstance(key, Integral) and -len(self.labels) <= int(key) < len(self.labels):
            return int(key) % len(self.labels)
        raise ValueError(f"there is no column {key!r}")

    def table(self, columns: Sequence[Column], types: Types | None = None) -> tuple[Doubles, Table]:
        """The cells of the converted `columns` by rows, and their table."""
        names = [str(label) for label in self.labels]
        if len(set(names)) < len(names):
            names = [f"{name} ({at})" for at, name in enumerate(names)]
        described = [
            (name, column.kind, [word(level) for level in column.levels])
            for name, column in zip(names, columns, strict=True)
        ]
        stated = [
            (self.position(key), kind, [])
            if isinstance(kind, str)
            else (self.position(key), "ordinal", [word(level) for level in kind])
            for key, kind in (types or {}).items()
        ]
        values = np.stack([column.cells for column in columns], axis=1)
        return values, Table(values, described, stated)


def as_table(X: Any, types: Types | None = None) -> Table:
    """`X` with the column types that its dtypes give, except those in `types`."""
    frame = Frame(X)
    return frame.table([typed(column) for column in frame.columns], types)[1]


def _as_array(X: Any) -> NDArray[Any]:
    if isinstance(X, np.ma.MaskedArray):
        array = np.where(np.ma.getmaskarray(X), np.array(None), X.data.astype(object))
    else:
        # Without `object`, the numbers in rows that also hold text would become text.
        array = np.asarray(X, dtype=object if isinstance(X, list | tuple) else None)
    if array.ndim != 2:
        raise ValueError(
            f"expected rows and columns, but the shape is {array.shape}. Reshape your data,"
            " as with X.reshape(-1, 1) for one column"
        )
    if array.dtype.kind == "c":
        raise ValueError("Complex data not supported")
    return array


def typed(column: Any) -> Column:
    """A column, as the type that its dtype or else its values show."""
    if getattr(column.dtype, "ordered", False):
        codes = np.asarray(column.cat.codes)
        return Column("ordinal", np.where(codes < 0, np.nan, codes), list(column.cat.categories))
    if column.dtype.kind in "iuf":
        return Column("interval", _doubles(column))
    if column.dtype.kind in "Mm" and isinstance(column.dtype, np.dtype):
        zero = np.zeros((), column.dtype)
        days = (np.asarray(column) - zero) / np.timedelta64(1, "D")
        return Column("date" if column.dtype.kind == "M" else "interval", days)
    found = categories(column)
    if column.dtype.name == "category" or not found.levels:
        return found
    if all(isinstance(level, bool | np.bool_) for level in found.levels):
        return Column("binary", _take(found.levels, found.cells), [False, True])
    if all(isinstance(level, Real | Decimal) for level in found.levels):
        return Column("interval", _take(found.levels, found.cells))
    if all(isinstance(level, datetime.date) for level in found.levels):
        return Column("date", _take([_days(level) for level in found.levels], found.cells))
    return found


def numbers(column: Any, label: Hashable) -> Column:
    """A column that must hold numbers, which may be written as text."""
    found = typed(column)
    if not found.levels:
        return found
    try:
        return Column("interval", _take(found.levels, found.cells))
    except (TypeError, ValueError) as error:
        raise ValueError(f"column {label!r} is to hold numbers, but: {error}") from None


def categories(column: Any) -> Column:
    """Any column as a nominal one. Its levels are sorted, so that no dtype changes a tie."""
    codes, values = _factorize(column)
    # Values with one text, such as 1 and "1", are one category.
    words = [None if is_gap(value) else word(value) for value in values]
    known = {text: value for text, value in zip(words, values, strict=True) if text is not None}
    are_numbers = all(isinstance(value, Real) for value in known.values())
    order = sorted(known, key=known.__getitem__) if are_numbers else sorted(known)
    places: dict[str | None, int] = {text: place for place, text in enumerate(order)}
    # The last entry is for the code -1, a gap.
    lookup = np.array([*(places.get(text, np.nan) for text in words), np.nan])
    return Column("nominal", lookup[codes], [known[text] for text in order])


def word(value: Any) -> str:
    """A category's text. A whole number has the same in any type."""
    is_whole = isinstance(value, float | np.floating) and float(value).is_integer()
    return str(int(value) if is_whole else value)


def _factorize(column: Any) -> tuple[NDArray[np.intp], list[Any]]:
    if hasattr(column, "factorize"):
        codes, values = column.factorize()
        return codes, list(values)
    if column.dtype.kind in "iu" and int(column.max()) - int(column.min()) < len(column):
        offsets = column.astype(np.intp) - column.min().astype(np.intp)
        is_used = np.bincount(offsets) > 0
        values = np.flatnonzero(is_used).astype(column.dtype) + column.min()
        return (np.cumsum(is_used) - 1)[offsets], values.tolist()
    if column.dtype.kind in "iufb":
        values, codes = np.unique(column, return_inverse=True)
        return codes, values.tolist()
    cells = column.tolist()
    places = {value: place for place, value in enumerate(dict.fromkeys(cells))}
    return np.fromiter(map(places.__getitem__, cells), np.intp, len(cells)), list(places)


def is_gap(value: Any) -> bool:
    try:
        return value is None or bool(value != value)
    except TypeError:
        # pandas' NA has no truth value.
        return True


def _doubles(column: Any) -> Doubles:
    if hasattr(column, "to_numpy"):
        column = column.to_numpy(np.float64, na_value=np.nan)
    return np.asarray(column, np.float64)


def _take(values: Sequence[Any], codes: Doubles) -> Doubles:
    lookup = np.array([*map(float, values), np.nan])
    return lookup[np.nan_to_num(codes, nan=-1).astype(np.intp)]


def _days(moment: datetime.date) -> float:
    if not isinstance(moment, datetime.datetime):
        return (moment - datetime.date(1970, 1, 1)).days
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp() / 86_400
