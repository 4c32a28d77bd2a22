"""SciPy's sparse matrices, which are never made dense."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, validate_data

from ._input import Floats, as_matrix

_CONVERSION = {
    "accept_sparse": "csr",
    "dtype": (np.float64, np.float32),
    "ensure_all_finite": False,
}


def as_rows(
    X: ArrayLike, estimator: Any = None, *, reset: bool = True, metric: object = None
) -> Floats:
    """As `as_matrix`, but sparse `X` becomes CSR, which the extension takes in an array's place."""
    if not issparse(X):
        return as_matrix(X, estimator, reset=reset)
    if metric == "precomputed":
        raise ValueError(
            "a precomputed matrix cannot be sparse; pass the rows and a metric instead"
        )
    rows: Floats
    if estimator is None:
        rows = check_array(X, input_name="X", **_CONVERSION)
    else:
        rows = validate_data(estimator, X, reset=reset, **_CONVERSION)
    return rows
