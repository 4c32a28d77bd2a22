"""Estimators that need only dissimilarities: a metric, Gower on a table, a matrix or a callable."""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike
from sklearn.metrics import pairwise_distances
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from ._base import Clusterer
from ._input import Floats, Input, as_weights
from ._metric import Metric, measured, rust_name
from ._sparse import as_rows
from ._table import Frame, typed


def gower_input(X: Any) -> Input:
    """`X` as a table, with the column types that its dtypes give."""
    frame = Frame(X)
    values, table = frame.table([typed(column) for column in frame.columns])
    return Input(values, table=table)


class SourceClusterer(Clusterer):
    """A clusterer with a `metric`, and perhaps `metric_params` and `p`.

    With "precomputed", `predict` takes the distances from the new rows to the training rows.
    """

    metric: Metric
    _training_rows: Floats

    def _metric_params(self) -> Mapping[str, Any]:
        params = dict(getattr(self, "metric_params", None) or {})
        if self.metric == "minkowski" and (power := getattr(self, "p", None)) is not None:
            params.setdefault("p", power)
        return params

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        params = self._metric_params()
        if self.metric == "gower":
            if sample_weight is not None:
                raise ValueError("sample_weight does not go with metric='gower'")
            data = gower_input(X)
            validate_data(self, X, reset=reset, skip_check_array=True)
            return data
        values = as_rows(X, self, reset=reset, metric=self.metric)
        name = rust_name(self.metric, params)
        if reset:
            if name is None:
                self._training_rows = values.copy()
            weights = as_weights(sample_weight, values.shape[0])
            return measured(values, self.metric, params)._replace(weights=weights)
        if name is None:
            values = pairwise_distances(values, self._training_rows, metric=self.metric, **params)
        return Input(values, metric="precomputed:new" if name in (None, "precomputed") else None)

    def _rows(self, data: Input) -> Floats:
        """The rows of a fit, even where `data` holds their distances under a callable."""
        is_measured = data.table is None and rust_name(self.metric, self._metric_params()) is None
        return self._training_rows if is_measured else data.values

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.metric == "precomputed"
        tags.input_tags.sparse = self.metric not in ("gower", "precomputed")
        tags.input_tags.allow_nan = self.metric == "gower"
        return tags
