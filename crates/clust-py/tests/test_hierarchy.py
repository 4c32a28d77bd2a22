import pickle

import clust
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist, squareform

ROWS = np.random.default_rng(0).standard_normal((300, 4))
LINKAGES = ["single", "complete", "average", "weighted", "centroid", "median", "ward"]


def same_partition(a, b):
    return clust.metrics.adjusted_rand_score(a, b) == 1


@pytest.mark.parametrize("method", LINKAGES)
def test_linkage_equals_scipys_from_rows_and_matrices(method):
    expected = hierarchy.linkage(ROWS, method)
    np.testing.assert_allclose(clust.linkage(ROWS, method), expected, rtol=1e-10)
    np.testing.assert_allclose(clust.linkage(pdist(ROWS), method), expected, rtol=1e-10)
    square = squareform(pdist(ROWS))
    np.testing.assert_allclose(clust.linkage(square, method, "precomputed"), expected, rtol=1e-10)


@pytest.mark.parametrize("metric", ["cosine", "cityblock", "canberra", lambda a, b: abs(a - b)[0]])
def test_linkage_takes_scipys_metrics(metric):
    found = clust.linkage(ROWS[:40], "average", metric)
    np.testing.assert_allclose(found, hierarchy.linkage(ROWS[:40], "average", metric), rtol=1e-9)


@pytest.mark.parametrize("method", [*LINKAGES, "diana", "genie"])
def test_scipy_accepts_every_matrix(method):
    matrix = clust.linkage(ROWS, method)
    tree = pickle.loads(pickle.dumps(clust.Dendrogram(matrix)))
    assert hierarchy.is_valid_linkage(matrix)
    assert hierarchy.dendrogram(matrix, no_plot=True)["leaves"] == tree.leaf_order().tolist()
    assert same_partition(hierarchy.fcluster(matrix, 1.0, "distance"), tree.cut(height=1.0))
    expected = hierarchy.cophenet(matrix, pdist(ROWS))[0]
    assert tree.cophenetic_correlation(ROWS) == pytest.approx(expected)


@pytest.mark.parametrize("linkage", ["ward", "complete", "average", "single"])
@pytest.mark.parametrize("cut", [{"n_clusters": 5}, {"n_clusters": None, "distance_threshold": 1}])
def test_the_estimator_equals_scikit_learns(linkage, cut):
    settings = {"linkage": linkage, "compute_distances": True, **cut}
    ours = clust.AgglomerativeClustering(**settings).fit(ROWS)
    theirs = sklearn.cluster.AgglomerativeClustering(**settings).fit(ROWS)
    assert same_partition(ours.labels_, theirs.labels_)
    assert ours.n_clusters_ == theirs.n_clusters_
    np.testing.assert_array_equal(ours.children_, np.sort(theirs.children_, axis=1))
    np.testing.assert_allclose(ours.distances_, theirs.distances_)


def test_each_name_keeps_its_own_rule_at_a_merge():
    rows = [[0.0], [1.0], [3.0]]
    model = clust.AgglomerativeClustering(None, linkage="single", distance_threshold=2).fit(rows)
    assert model.n_clusters_ == 2
    assert model.dendrogram_.cut(height=2).tolist() == [0, 0, 0]
    assert model.set_params(distance_threshold=0).fit([[1.0], [1.0]]).n_clusters_ == 2


def test_diana_stops_at_the_same_labels():
    model = clust.Diana(6).fit(ROWS)
    expected = model.labels_
    assert model.set_params(compute_full_tree=False).fit(ROWS).labels_.tolist() == expected.tolist()
    assert not hasattr(model, "linkage_matrix_")


@pytest.mark.parametrize("metric", ["manhattan", "canberra", "precomputed"])
def test_new_rows_join_their_nearest_training_row(metric):
    known, new = ROWS[:200], ROWS[200:]
    distances = cdist(new, known, "canberra" if metric == "canberra" else "cityblock")
    if metric == "precomputed":
        known, new = cdist(known, known, "cityblock"), distances
    model = pickle.loads(pickle.dumps(clust.Genie(4, metric=metric).fit(known)))
    np.testing.assert_array_equal(model.predict(new), model.labels_[distances.argmin(axis=1)])


def test_a_data_frame_is_clustered_under_gower():
    frame = pd.DataFrame({"age": [20, 22, None, 61], "plan": ["basic", "basic", "gold", "gold"]})
    model = clust.AgglomerativeClustering(metric="gower", linkage="average").fit(frame)
    assert model.labels_.tolist() == [0, 0, 1, 1]
    assert model.predict(pd.DataFrame({"age": [58, 5], "plan": ["gold", "new"]})).tolist() == [1, 0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: clust.linkage(ROWS, "wart"), "ward"),
        (lambda: clust.linkage(ROWS, "ward", "cosine"), "euclidean"),
        (lambda: clust.linkage(ROWS, "ward", "canberra"), "euclidean"),
        (lambda: clust.linkage([1.0, np.nan, 2.0]), "rows 0 and 2"),
        (lambda: clust.AgglomerativeClustering(0).fit(ROWS), "n_clusters is 0"),
        (lambda: clust.AgglomerativeClustering(connectivity=[[1]]).fit(ROWS), "not supported"),
        (lambda: clust.Genie(distance_threshold=1).fit(ROWS), "Exactly one"),
        (lambda: clust.Dendrogram([[0, 0, 1, 2]]), "no merge"),
    ],
)
def test_faults_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_a_matrix_that_cannot_fit_is_an_error():
    with pytest.raises(MemoryError, match="4000.0 GB"):
        clust.linkage(np.arange(1e6)[:, None], "average")


def test_a_square_matrix_taken_for_rows_gets_a_warning(iris):
    with pytest.warns(hierarchy.ClusterWarning, match="precomputed"):
        clust.linkage(squareform(pdist(iris)), "average")
