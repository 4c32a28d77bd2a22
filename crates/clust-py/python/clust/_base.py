"""What every estimator shares: fitting through Rust, predicting, warnings and progress."""

import warnings
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted

from ._clust import Method, Model, ParameterError, Run
from ._input import Input, Labels, as_matrix, as_seed, as_weights


def in_own_names(error: ParameterError, parameters: Mapping[str, str]) -> ParameterError:
    """The error with Python's name for the setting; `parameters` maps those to Rust's."""
    setting, _, rest = str(error).partition(" ")
    names = {ours: name for name, ours in parameters.items()}
    return ParameterError(f"{names.get(setting, setting)} {rest}")


def warn_of(model: Model, stacklevel: int) -> None:
    """Passes on a model's warnings."""
    for message, is_of_convergence in model.warnings():
        category = ConvergenceWarning if is_of_convergence else UserWarning
        warnings.warn(message, category, stacklevel=stacklevel)


class Estimator(BaseEstimator):
    """A Rust method behind scikit-learn's interface.

    A subclass names its `_method`, maps its `_parameters` to that method's settings, and sets
    its fitted attributes in `_describe`. `random_state`, `n_jobs` and `verbose` need no mapping.
    """

    _method: ClassVar[str]
    _parameters: ClassVar[Mapping[str, str]]

    _model: Model
    n_features_in_: int

    def _settings(self, data: Input) -> dict[str, Any]:
        """The method's settings, under Rust's names."""
        settings = {ours: getattr(self, name) for name, ours in self._parameters.items()}
        if hasattr(self, "random_state"):
            settings["seed"] = as_seed(self.random_state)
        return {"method": self._method, **settings}

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        """The data to fit on if `reset`, and otherwise data for the fitted model."""
        values = as_matrix(X, self, reset=reset)
        return Input(values, as_weights(sample_weight, len(values)))

    def _fit_model(self, data: Input) -> Model:
        return Method(self._settings(data)).fit(data, self._run())

    def _describe(self, model: Model, data: Input) -> None:
        """Sets the fitted attributes."""

    def _fit(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        before = vars(self).copy()
        try:
            self._fit_in_place(X, sample_weight)
        except BaseException as error:
            # A fit that fails or is interrupted leaves the earlier one whole.
            self.__dict__ = before
            if isinstance(error, ParameterError):
                raise in_own_names(error, self._parameters) from None
            raise
        if hasattr(self, "_model"):
            warn_of(self._model, stacklevel=4)
        return self

    def _fit_in_place(self, X: ArrayLike, sample_weight: ArrayLike | None) -> None:
        data = self._input(X, sample_weight, reset=True)
        self._model = self._fit_model(data)
        self._describe(self._model, data)

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)

    def _new_input(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Input:
        """Data for the fitted model."""
        self._check_fitted()
        return self._input(X, sample_weight, reset=False)

    def _current_model(self) -> Model:
        """The model to predict with."""
        return self._model

    def _run(self) -> Run:
        progress = self._show_progress if getattr(self, "verbose", False) else None
        return Run(getattr(self, "n_jobs", None), progress)

    def _show_progress(self, stage: str, done: int, total: int) -> None:
        print(f"[{type(self).__name__}] {stage}: {done} of at most {total}", flush=True)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_model")

    def predict(self, X: ArrayLike) -> Labels:
        """Each row's cluster, or -1 for none."""
        data = self._new_input(X)
        return self._current_model().predict(data, self._run())


class Clusterer(ClusterMixin, Estimator):
    """An estimator with `labels_`. A subclass's `_describe` calls this one's."""

    labels_: Labels

    def _describe(self, model: Model, data: Input) -> None:
        self.labels_ = model.labels()

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Clusters the rows of `X`. `y` is ignored."""
        return self._fit(X)


class WeightedClusterer(Clusterer):
    """A clusterer whose rows may have weights."""

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Clusters the rows of `X`; a weight of 2 counts a row twice. `y` is ignored."""
        return self._fit(X, sample_weight)

    def fit_predict(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Labels:
        """Fits, and returns `labels_`."""
        return self._fit(X, sample_weight).labels_
