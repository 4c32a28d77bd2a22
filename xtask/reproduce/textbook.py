"""The runs that data-mining courses make on iris."""

from pathlib import Path

import clust
import numpy as np
from clust import metrics
from numpy.typing import ArrayLike
from sklearn.datasets import load_iris, make_blobs

from reproduce.markdown import paragraph, table


def sizes(labels: ArrayLike) -> str:
    labels = np.asarray(labels)
    return ", ".join(map(str, sorted(np.bincount(labels[labels >= 0]))))


def section(figures: Path) -> str:
    X, y = load_iris(return_X_y=True)
    kmeans = clust.KMeans(3, n_init=10).fit(X)
    dbscan = clust.DBSCAN(0.4, min_samples=10).fit(X)
    fuzzy = clust.FuzzyCMeans(3, tol=1e-9).fit(X)
    mixture = clust.GaussianMixture(3, tol=1e-10, max_iter=1000).fit(X)
    blobs, classes = make_blobs(300, centers=3, cluster_std=0.8, random_state=71)
    found = clust.GaussianMixture(3).fit_predict(blobs)
    xie_beni = metrics.fuzzy_xie_beni_score(X, fuzzy.cluster_centers_, fuzzy.membership_)
    ari, silhouette = metrics.adjusted_rand_score, metrics.silhouette_score
    rows = [
        ("k-means, k 3, ten starts", "SSE", "78.851441", f"{kmeans.inertia_:.6f}"),
        ("", "sizes", "38, 50, 62", sizes(kmeans.labels_)),
        ("", "ARI", "0.730238", f"{ari(y, kmeans.labels_):.6f}"),
        ("", "silhouette", "0.552819", f"{silhouette(X, kmeans.labels_):.6f}"),
        ("DBSCAN, eps 0.4, min_samples 10", "sizes", "10, 13, 44", sizes(dbscan.labels_)),
        ("", "noise rows", "83", str(np.sum(dbscan.labels_ < 0))),
        ("", "core rows", "33", str(len(dbscan.core_sample_indices_))),
        ("fuzzy c-means, k 3, m 2", "objective", "60.505711", f"{fuzzy.objective_:.6f}"),
        ("", "partition coefficient", "0.783397", f"{fuzzy.partition_coefficient_:.6f}"),
        ("", "Xie-Beni", "0.136908", f"{xie_beni:.6f}"),
        ("", "sizes", "40, 50, 60", sizes(fuzzy.labels_)),
        ("mixture of 3", "log-likelihood", "-180.1855", f"{mixture.score(X) * len(X):.4f}"),
        ("", "ARI", "0.903874", f"{ari(y, mixture.predict(X)):.6f}"),
        (
            "mixture of 3, on 300 rows of blobs",
            "silhouette",
            "0.883932",
            f"{silhouette(blobs, found):.6f}",
        ),
        ("", "ARI", "1.000000", f"{ari(classes, found):.6f}"),
    ]
    clust.report(mixture, X).save(figures / "iris-mixture.svg", "ellipses")
    n_equal = sum(expected == ours for *_, expected, ours in rows)
    return "\n".join(
        [
            "## The textbook runs\n",
            paragraph(f"""
                On Fisher's irises, unscaled, unless stated. The expected values are those of
                scikit-learn and scikit-fuzzy; {n_equal} of {len(rows)} are met to every digit
                shown.
            """),
            table(["Run", "Quantity", "Expected", "clust"], rows),
            "![The mixture's three components on iris](figures/iris-mixture.svg)\n",
        ]
    )
