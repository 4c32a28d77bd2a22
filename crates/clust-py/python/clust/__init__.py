"""Cluster analysis: exact, fast methods with scikit-learn's interface."""

from . import metrics
from ._choose_k import Choice, choose_k
from ._clust import __version__ as __version__
from ._gower import gower
from ._kmeans import KMeans

__all__ = [
    "Choice",
    "KMeans",
    "choose_k",
    "gower",
    "metrics",
]
