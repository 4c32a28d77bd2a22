"""Clustering with no method and no number of clusters given."""

import json
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from ._base import Clusterer
from ._clust import Model
from ._clust import auto as native
from ._input import Input, Seed, as_matrix
from ._source import gower_input


class AutoClustering(Clusterer):
    """Chooses the scaling, the method and the number of clusters, which may be 1.

    A data frame may hold categories, dates and gaps; an array may hold NaN for gaps. Columns
    named like latitude and longitude are taken as places, in degrees.

    Parameters
    ----------
    n_clusters : int or None, default=None
        Fixes the number of clusters.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    verbose : int, default=0
        Prints progress if not 0.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    labels_ : array of shape (n_samples,)
        Clusters are numbered from the largest.
    n_clusters_ : int
    explanation_ : str
        What was chosen and why, and the runners-up, in words.
    choice_ : dict
        `k`, `outlook`, `family`, `confirmed_by`, `belief`, `valley`, `cohesion` and `agreement`.
    runners_up_ : list of dict
        The same for the best clusterings that differ from the choice.
    """

    _method = "auto"
    _parameters = {"n_clusters": "k"}

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        random_state: Seed = None,
        verbose: int = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.random_state = random_state
        self.verbose = verbose
        self.n_jobs = n_jobs

    def _input(self, X: ArrayLike, sample_weight: ArrayLike | None, *, reset: bool) -> Input:
        if hasattr(X, "columns"):
            validate_data(self, X, reset=reset, skip_check_array=True)
            return gower_input(X)
        values = as_matrix(X, self, reset=reset)
        return gower_input(values) if np.isnan(values).any() else Input(values)

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        verdicts, self.explanation_ = native.describe(model)
        self.choice_: dict[str, Any]
        self.choice_, self.runners_up_ = json.loads(verdicts)
        self.n_clusters_ = int(self.labels_.max()) + 1

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
