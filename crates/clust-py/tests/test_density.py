import pickle

import clust
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster as theirs
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import KernelDensity

IRIS = load_iris().data
BLOBS = make_blobs(300, 3, centers=5, cluster_std=[0.3, 0.5, 0.8, 1, 1.4], random_state=0)[0]
L = np.array([[0.0, 1, 3, 7, 12, 20]]).T


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (IRIS, {"eps": 0.4, "min_samples": 10, "algorithm": "kd_tree"}),
        (BLOBS.astype(np.float32), {"eps": 0.002, "metric": "cosine"}),
        (BLOBS, {"eps": 0.7, "metric": "minkowski", "p": 3}),
        (BLOBS[:, :2] / 10, {"eps": 0.03, "metric": "haversine"}),
        (BLOBS, {"eps": 0.3, "metric": "canberra"}),
        (cdist(BLOBS, BLOBS), {"eps": 0.8, "metric": "precomputed"}),
    ],
)
@pytest.mark.parametrize("is_weighted", [False, True])
def test_dbscan_equals_scikit_learn(rows, options, is_weighted):
    weights = np.arange(len(rows)) % 4 if is_weighted else None
    ours, peer = (m.DBSCAN(**options).fit(rows, sample_weight=weights) for m in (clust, theirs))
    assert peer.labels_.max() > 0
    for name in ("labels_", "core_sample_indices_", "components_"):
        assert_array_equal(getattr(ours, name), getattr(peer, name))
    core = ours.core_sample_indices_
    assert_array_equal(ours.predict(rows[core]), ours.labels_[core])


def test_a_chosen_eps_separates_the_moons():
    rows, truth = make_moons(1000, noise=0.05, random_state=0)
    estimator = clust.DBSCAN()
    choice = estimator.choose_eps(rows)
    assert not hasattr(estimator, "n_features_in_")
    assert adjusted_rand_score(truth, clust.DBSCAN(choice.eps).fit_predict(rows)) > 0.95
    assert (choice.trials[2]["n_clusters"], len(choice.k_distances)) == (2, 1000)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_samples": 0.03, "xi": 0.02, "min_cluster_size": 0.1},
        {"cluster_method": "dbscan", "eps": 0.9, "max_eps": 2.0, "p": 1},
    ],
)
def test_optics_equals_scikit_learn(options):
    ours, peer = (m.OPTICS(**options).fit(BLOBS) for m in (clust, theirs))
    for name in (name for name in vars(peer) if name.endswith("_")):
        assert_allclose(getattr(ours, name), getattr(peer, name), rtol=1e-12)


def test_optics_extracts_again_without_a_refit():
    fitted = pickle.loads(pickle.dumps(clust.OPTICS().fit(BLOBS)))
    order = {"reachability": fitted.reachability_, "ordering": fitted.ordering_}
    at_eps = order | {"core_distances": fitted.core_distances_, "eps": 0.8}
    expected = theirs.cluster_optics_dbscan(**at_eps)
    assert_array_equal(clust.cluster_optics_dbscan(**at_eps), expected)
    assert_array_equal(fitted.extract(eps=0.8).predict(BLOBS), expected)
    by_xi = order | {"predecessor": fitted.predecessor_, "min_samples": 5, "xi": 0.1}
    labels, valleys = theirs.cluster_optics_xi(**by_xi)
    assert_array_equal(clust.cluster_optics_xi(**by_xi)[1], valleys)
    assert_array_equal(fitted.extract(xi=0.1).labels_, labels)
    assert fitted.xi == 0.05


@pytest.mark.parametrize("method", ["eom", "leaf"])
def test_hdbscan_equals_scikit_learn_where_no_edges_tie(method):
    options = {"cluster_selection_method": method, "store_centers": "both", "copy": True}
    ours, peer = (m.HDBSCAN(10, 2, **options).fit(BLOBS) for m in (clust, theirs))
    assert adjusted_rand_score(ours.labels_, peer.labels_) == 1
    assert_allclose(ours.probabilities_, peer.probabilities_)
    for name in ("centroids_", "medoids_"):
        assert_allclose(*(np.sort(getattr(model, name), axis=0) for model in (ours, peer)))
    assert adjusted_rand_score(ours.dbscan_clustering(0.7), peer.dbscan_clustering(0.7)) == 1


def test_the_condensed_tree_gives_the_stabilities():
    fitted = clust.HDBSCAN(2).fit(np.array([[0, 1, 5, 6, 10, 11, 31]]).T)
    tree = pd.DataFrame(fitted.condensed_tree_).set_index("child")
    assert tree.loc[6].tolist() == [7, 0.05, 1]
    assert tree.loc[[8, 9, 10]].to_numpy().tolist() == [[7, 0.25, 2]] * 3
    assert fitted.cluster_stabilities_.tolist() == [1.5] * 3
    assert fitted.outlier_scores_[6] == 0.95


def test_denclue():
    fitted = clust.Denclue(1.5).fit(L)
    assert_allclose(fitted.attractors_.ravel(), [1.021, 6.873, 11.980, 20.000], atol=5e-4)
    peer = KernelDensity(bandwidth=1.5).fit(L)
    assert_allclose(fitted.score_samples(L + 1), peer.score_samples(L + 1), atol=1e-8)
    assert_allclose(fitted.densities_, np.exp(peer.score_samples(L)))
    assert clust.Denclue(1.5, min_density=0.06).fit_predict(L).tolist() == [0, 0, 0, -1, -1, -1]


def test_sting_queries_and_grows():
    frame = pd.DataFrame({"x": L[:, 0], "price": [5, 7, 90, 80, 6, 70]})
    fitted = pickle.loads(pickle.dumps(clust.Sting(2, axes=["x"]).fit(frame)))
    assert fitted.query(1, {"price": (30, None)}).labels_.tolist() == [0, 0, 0, 0, -1, 1]
    assert fitted.labels_.tolist() == [0, 0, 0, -1, -1, -1]
    assert fitted.partial_fit(frame[5:]).labels_.tolist() == [1]
    everything = pd.concat([frame, frame[5:]])
    assert_allclose(fitted.cells(0)["sd"], [everything.std(ddof=0)])
    assert fitted.cells()["count"].tolist() == [3, 1, 1, 2]


def test_dbcv_prefers_the_moons_to_halves():
    assert clust.metrics.dbcv_score(L, [0, 0, 0, 1, 1, 1]) == pytest.approx(0.440693, abs=1e-6)
    rows, truth = make_moons(300, noise=0.03, random_state=0)
    found = clust.metrics.dbcv_score(cdist(rows, rows), truth, metric="precomputed", dimension=2)
    assert found == pytest.approx(clust.metrics.dbcv_score(rows, truth))
    assert found > 0 > clust.metrics.dbcv_score(rows, rows[:, 0] > 0.5)


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (clust.DBSCAN(-1), "eps is -1"),
        (clust.OPTICS(cluster_method="best"), "cluster_method is 'best'"),
        (clust.OPTICS(min_samples=7), "min_samples is 7"),
        (clust.HDBSCAN(cluster_selection_method="best"), "cluster_selection_method is 'best'"),
        (clust.HDBSCAN(alpha=2), "alpha is 2"),
        (clust.Denclue(0), "bandwidth is 0"),
        (clust.Sting(axes=["x"]), "no column 'x'"),
    ],
)
def test_errors_name_their_cause(estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(L)
