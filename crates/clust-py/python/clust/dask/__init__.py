"""clust on Dask arrays and data frames, for data that outgrows one machine.

It needs the `dask` extra, and the same clust on every worker.
"""

from ._dbscan import DBSCAN
from ._iterated import FuzzyCMeans, GaussianMixture, KMeans
from ._metrics import external_scores

__all__ = ["DBSCAN", "FuzzyCMeans", "GaussianMixture", "KMeans", "external_scores"]
