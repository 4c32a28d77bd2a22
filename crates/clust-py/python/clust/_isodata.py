"""ISODATA."""

from typing import Any, Literal, NamedTuple

from numpy.typing import ArrayLike

from ._clust import Model
from ._clust import partition as native
from ._input import Input, Seed, as_doubles, as_matrix
from ._kmeans import CentreClusterer


class Round(NamedTuple):
    """What one round did. Clusters are numbered as they were when each step began."""

    discarded: list[int]
    split: list[int]
    merged: list[list[int]]
    n_clusters: int


class Isodata(CentreClusterer):
    """k-means that discards small clusters, splits wide ones and merges close ones.

    Parameters
    ----------
    n_clusters : int, default=8
        The target. The result may have more or fewer.
    init : {"k-means++", "random"} or array of shape (any, n_features), default="k-means++"
    min_size : int, default=1
        A cluster of fewer rows is discarded.
    max_sd : float or None, default=None
        A cluster may split if a column's standard deviation in it is greater. None is half the
        greatest of the columns' standard deviations.
    min_dist : float or None, default=None
        Centres that are closer may merge. None is `max_sd`.
    max_merges : int, default=2
        The most pairs that merge in a round.
    max_iter : int, default=20
        The most rounds.
    random_state : int, NumPy generator or None, default=None
        None is seed 0, so fits repeat.
    n_jobs : int or None, default=None
        The number of threads, which never changes the result.

    Attributes
    ----------
    cluster_centers_ : array of shape (n_clusters_, n_features)
    labels_ : array of shape (n_samples,)
    n_clusters_ : int
    inertia_ : float
    max_sd_, min_dist_ : float
        The limits that were used.
    rounds_ : list of named tuples
        Each round's `discarded`, `split` and `merged` clusters, and its `n_clusters` at the end.
    n_iter_ : int
    """

    _method = "isodata"
    _parameters = {"n_clusters": "k"} | {
        name: name for name in ["init", "min_size", "max_sd", "min_dist", "max_merges", "max_iter"]
    }
    _takes_sparse = False

    def __init__(
        self,
        n_clusters: int = 8,
        *,
        init: Literal["k-means++", "random"] | ArrayLike = "k-means++",
        min_size: int = 1,
        max_sd: float | None = None,
        min_dist: float | None = None,
        max_merges: int = 2,
        max_iter: int = 20,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.init = init
        self.min_size = min_size
        self.max_sd = max_sd
        self.min_dist = min_dist
        self.max_merges = max_merges
        self.max_iter = max_iter
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _settings(self, data: Input) -> dict[str, Any]:
        settings = super()._settings(data)
        if not isinstance(self.init, str):
            shape = (len(as_matrix(self.init)), data.values.shape[1])
            settings["init"] = {"centres": as_doubles(self.init, "init", shape).ravel()}
        return settings

    def _describe(self, model: Model, data: Input) -> None:
        super()._describe(model, data)
        self.n_clusters_ = model.n_clusters()
        self.max_sd_, self.min_dist_, rounds = native.rounds(model)
        self.rounds_ = [Round(*entry) for entry in rounds]
