"""Cluster analysis: exact, fast methods with scikit-learn's interface."""

from . import metrics
from ._choose_k import Choice, choose_k
from ._clust import __version__ as __version__
from ._dendrogram import Dendrogram, linkage
from ._gower import gower
from ._hierarchy import AgglomerativeClustering, Diana, Genie
from ._kmeans import KMeans

__all__ = [
    "AgglomerativeClustering",
    "Dendrogram",
    "Diana",
    "Genie",
    "linkage",
    "Choice",
    "KMeans",
    "choose_k",
    "gower",
    "metrics",
]
