"""Cluster analysis: exact, fast methods with scikit-learn's interface."""

from . import datasets, metrics
from ._auto import AutoClustering
from ._choose_k import Choice, choose_k
from ._clust import __version__ as __version__
from ._cobweb import Cobweb
from ._compare import Comparison, Index, compare
from ._dbscan import DBSCAN, EpsChoice
from ._denclue import Denclue
from ._dendrogram import Dendrogram, linkage
from ._fuzzy import FuzzyCMeans, cmeans
from ._gower import gower
from ._hdbscan import HDBSCAN
from ._hierarchy import AgglomerativeClustering, Diana, Genie
from ._isodata import Isodata
from ._kmeans import KMeans
from ._kmedoids import KMedoids
from ._minibatch import MiniBatchKMeans
from ._mixture import GaussianMixture
from ._optics import OPTICS, cluster_optics_dbscan, cluster_optics_xi
from ._prototypes import KModes, KPrototypes
from ._report import Report, report
from ._sting import Sting

__all__ = [
    "AutoClustering",
    "Comparison",
    "Index",
    "Report",
    "compare",
    "datasets",
    "report",
    "Cobweb",
    "FuzzyCMeans",
    "GaussianMixture",
    "cmeans",
    "AgglomerativeClustering",
    "Choice",
    "DBSCAN",
    "Denclue",
    "Dendrogram",
    "Diana",
    "EpsChoice",
    "Genie",
    "HDBSCAN",
    "Isodata",
    "KMeans",
    "KMedoids",
    "KModes",
    "KPrototypes",
    "MiniBatchKMeans",
    "OPTICS",
    "Sting",
    "choose_k",
    "cluster_optics_dbscan",
    "cluster_optics_xi",
    "gower",
    "linkage",
    "metrics",
]
