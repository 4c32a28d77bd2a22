"""Cluster analysis: exact, fast methods with scikit-learn's interface."""

from ._clust import __version__ as __version__
from ._kmeans import KMeans

__all__ = [
    "KMeans",
]
