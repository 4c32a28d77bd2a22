"""Users' arguments in the forms that the extension borrows. Rust checks the values."""

from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, validate_data

from ._clust import Table

Floats: TypeAlias = NDArray[np.floating[Any]]
Labels: TypeAlias = NDArray[np.int32]
Seed: TypeAlias = int | np.random.RandomState | np.random.Generator | None

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))
_CONVERSION = {"dtype": _FLOATS, "order": "C", "ensure_all_finite": False}


class Input(NamedTuple):
    """The data of one call."""

    values: Floats
    weights: NDArray[np.float64] | None = None
    # A metric's name or "precomputed", for what works on dissimilarities. From new rows to the
    # training rows, a matrix is "precomputed:new".
    metric: str | None = None
    # The typed form of `values`, which then stands for them.
    table: Table | None = None


def as_matrix(X: ArrayLike, estimator: Any = None, *, reset: bool = True) -> Floats:
    """`X` as C-ordered floats, copied only if it must be.

    An `estimator` records the columns if `reset`, and otherwise holds `X` to its record.
    """
    if _is_clean(X) and not hasattr(estimator, "feature_names_in_"):
        matrix: Floats = np.asarray(X)
        if reset and estimator is not None:
            estimator.n_features_in_ = matrix.shape[1]
        if getattr(estimator, "n_features_in_", matrix.shape[1]) == matrix.shape[1]:
            return matrix
    if issparse(X):
        raise ValueError("sparse input is not supported here; pass X.toarray() instead")
    if isinstance(X, np.ma.MaskedArray):
        X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
    elif isinstance(X, np.ndarray) and not X.dtype.isnative:
        X = X.astype(X.dtype.newbyteorder("="))
    if estimator is None:
        matrix = check_array(X, input_name="X", **_CONVERSION)
    else:
        matrix = validate_data(estimator, X, reset=reset, **_CONVERSION)
    return np.require(matrix, requirements=["C", "A"])


def _is_clean(X: object) -> bool:
    return (
        type(X) is np.ndarray
        and X.ndim == 2
        and X.size > 0
        and X.dtype in _FLOATS
        and X.flags.c_contiguous
        and X.flags.aligned
    )


def as_doubles(values: ArrayLike, name: str, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """The argument called `name` as C-ordered `float64` of the given shape."""
    try:
        if np.iscomplexobj(array := np.asarray(values)):
            raise TypeError("it is complex")
        array = np.require(array, np.float64, ["C", "A"])
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of real numbers: {error}") from None
    if array.shape != shape:
        raise ValueError(f"{name} has shape {array.shape}, but must have shape {shape}")
    return array


def as_weights(sample_weight: ArrayLike | None, n_rows: int) -> NDArray[np.float64] | None:
    """One weight for each row, if there are any. A single number is every row's."""
    if sample_weight is None:
        return None
    if np.isscalar(sample_weight):
        sample_weight = np.full(n_rows, sample_weight)
    return as_doubles(sample_weight, "sample_weight", (n_rows,))


def as_seed(random_state: Seed) -> int:
    """The seed that `random_state` stands for: None is 0, and a generator draws one."""
    if random_state is None:
        return 0
    if isinstance(random_state, np.random.RandomState | np.random.Generator):
        return int.from_bytes(random_state.bytes(8))
    if isinstance(random_state, Integral) and 0 <= random_state < 2**64:
        return int(random_state)
    raise ValueError(
        f"random_state is {random_state!r}, but must be None, a NumPy generator"
        " or a whole number from 0 to 2**64 - 1"
    )
