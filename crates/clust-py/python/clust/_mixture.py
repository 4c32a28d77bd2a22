"""Gaussian mixtures."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import DensityMixin

from ._base import Estimator
from ._clust import Method, Model
from ._clust import mixture as native
from ._input import Floats, Input, Labels, Seed, as_doubles, as_seed
from .metrics._arguments import as_count

_PARAMETERS = ("weights_", "means_", "covariances_")


class GaussianMixture(DensityMixin, Estimator):
    """A Gaussian mixture, fitted by expectation-maximisation.

    Parameters
    ----------
    n_components : int, default=1
    covariance_type : {"full", "tied", "diag", "spherical"}, default="full"
        Any ellipsoid each, one ellipsoid for all, ellipsoids along the columns, or balls.
    tol : float, default=1e-3
        Stops once the mean log-likelihood changes by less.
    reg_covar : float or None, default=None
        Added to every variance. None is 1e-6 of each column's variance within the starting
        clusters, so that units do not matter.
    max_iter : int, default=100
    n_init : int, default=1
        The starts, of which the likeliest is kept. One that collapses is passed over.
    init_params : {"kmeans", "k-means++", "random_from_data", "random"}, default="kmeans"
        How the rows are first shared. With `means_init`, each goes to the nearest of those.
    weights_init, means_init, precisions_init : arrays or None, default=None
        Starting values, in the shapes of the fitted attributes.
    random_state : int, NumPy generator or None, default=None
        Seeds the starts and `sample`. None is seed 0.
    warm_start : bool, default=False
        Whether `fit` goes on from the last fit.
    verbose : int, default=0
        Prints progress if not 0.
    verbose_interval : int, default=10
        Has no effect: progress is printed by the clock.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    weights_ : array of shape (n_components,)
    means_ : array of shape (n_components, n_features)
    covariances_, precisions_, precisions_cholesky_ : arrays
        By `covariance_type`, of shape (k, d, d), (d, d), (k, d) or (k,). If you change the
        weights, means or covariances, predictions follow.
    reg_covar_ : array of shape (n_features,)
        What was added to each column's variance.
    labels_ : array of shape (n_samples,)
    converged_, n_iter_, lower_bound_, lower_bounds_
        Of the best start. A lower bound is an iteration's mean log-likelihood.
    """

    _method = "gaussianmixture"
    _parameters = {
        "n_components": "k",
        "covariance_type": "covariance",
        "tol": "tol",
        "reg_covar": "reg_covar",
        "max_iter": "max_iter",
        "n_init": "n_init",
        "init_params": "init",
        "weights_init": "start_weights",
        "means_init": "start_means",
        "precisions_init": "start_precisions",
    }

    weights_: Floats
    means_: Floats
    covariances_: Floats
    precisions_: Floats
    precisions_cholesky_: Floats
    reg_covar_: Floats
    labels_: Labels
    converged_: bool
    n_iter_: int
    lower_bound_: float
    lower_bounds_: list[float]

    def __init__(
        self,
        n_components: int = 1,
        *,
        covariance_type: Literal["full", "tied", "diag", "spherical"] = "full",
        tol: float = 1e-3,
        reg_covar: float | None = None,
        max_iter: int = 100,
        n_init: int = 1,
        init_params: Literal["kmeans", "k-means++", "random_from_data", "random"] = "kmeans",
        weights_init: ArrayLike | None = None,
        means_init: ArrayLike | None = None,
        precisions_init: ArrayLike | None = None,
        random_state: Seed = None,
        warm_start: bool = False,
        verbose: int = 0,
        verbose_interval: int = 10,
        n_jobs: int | None = None,
    ) -> None:
        self.n_components = n_components
        self.covariance_type = covariance_type
        self.tol = tol
        self.reg_covar = reg_covar
        self.max_iter = max_iter
        self.n_init = n_init
        self.init_params = init_params
        self.weights_init = weights_init
        self.means_init = means_init
        self.precisions_init = precisions_init
        self.random_state = random_state
        self.warm_start = warm_start
        self.verbose = verbose
        self.verbose_interval = verbose_interval
        self.n_jobs = n_jobs

    def _shapes(self, k: int, d: int) -> list[tuple[int, ...]]:
        """Of the weights, the means and the covariances."""
        shapes = {"tied": (d, d), "diag": (k, d), "spherical": (k,)}
        return [(k,), (k, d), shapes.get(str(self.covariance_type), (k, d, d))]

    def _settings(self, data: Input) -> dict[str, Any]:
        settings = super()._settings(data)
        names = ("weights_init", "means_init", "precisions_init")
        shapes = self._shapes(self.n_components, data.values.shape[1])
        for name, shape in zip(names, shapes, strict=True):
            if (given := getattr(self, name)) is not None:
                settings[self._parameters[name]] = as_doubles(given, name, shape).ravel()
        return settings

    def _fit_model(self, data: Input) -> Model:
        if not (self.warm_start and self.__sklearn_is_fitted__()):
            return super()._fit_model(data)
        method = Method(self._settings(data))
        model: Model = native.resume(method, self._current_model(), data, self._run())
        return model

    def _describe(self, model: Model, data: Input) -> None:
        self.__dict__.update(native.describe(model), labels_=model.labels())
        factors = self.precisions_cholesky_
        is_matrix = self.covariance_type in ("full", "tied")
        self.precisions_ = factors @ factors.swapaxes(-1, -2) if is_matrix else factors**2
        self._as_fitted = [getattr(self, name).copy() for name in _PARAMETERS]

    def __sklearn_is_fitted__(self) -> bool:
        # A mixture may be written down by setting these, with no fit.
        return all(hasattr(self, name) for name in _PARAMETERS)

    def _current_model(self) -> Model:
        arrays = [getattr(self, name) for name in _PARAMETERS]
        if hasattr(self, "_as_fitted") and all(map(np.array_equal, arrays, self._as_fitted)):
            return self._model
        shapes = self._shapes(len(self.weights_), np.shape(self.means_)[-1])
        arrays = list(map(as_doubles, arrays, _PARAMETERS, shapes))
        kind = {"covariance_type": self.covariance_type}
        model: Model = native.from_parameters(kind, arrays, self._run())
        return model

    def _ask(self, function: Any, X: ArrayLike, sample_weight: ArrayLike | None = None) -> Floats:
        data = self._new_input(X, sample_weight)
        return np.asarray(function(self._current_model(), data, self._run()))

    def fit(self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None) -> Self:
        """Fits the rows of `X`; a weight of 2 counts a row twice. `y` is ignored."""
        return self._fit(X, sample_weight)

    def fit_predict(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> Labels:
        """Fits, and returns each row's likeliest component."""
        return self._fit(X, sample_weight).labels_

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Each row's probability of each component."""
        return self._ask(native.probabilities, X)

    def score_samples(self, X: ArrayLike) -> Floats:
        """The logarithm of the mixture's density at each row."""
        return self._ask(native.log_densities, X)

    def score(
        self, X: ArrayLike, y: object = None, sample_weight: ArrayLike | None = None
    ) -> float:
        """The rows' mean log-likelihood."""
        return float(self._ask(native.likelihood, X, sample_weight)[0])

    def bic(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """The Bayesian information criterion. Lower is better."""
        return float(self._ask(native.likelihood, X, sample_weight)[1])

    def aic(self, X: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Akaike's information criterion. Lower is better."""
        return float(self._ask(native.likelihood, X, sample_weight)[2])

    def sample(self, n_samples: int = 1) -> tuple[Floats, Labels]:
        """Draws rows from the mixture, in order of component, and gives their components."""
        self._check_fitted()
        count, seed = as_count(n_samples, "n_samples"), as_seed(self.random_state)
        rows, labels = native.sample(self._current_model(), count, seed, self._run())
        return rows, labels
