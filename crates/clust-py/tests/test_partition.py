import pickle

import clust
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
import sklearn.metrics
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import load_iris, make_blobs
from sklearn.feature_extraction.text import TfidfVectorizer

IRIS = load_iris().data
PEOPLE = pd.DataFrame(
    {
        "age": [20, 22, None, 60, 62, 61],
        "plan": ["basic", None, "basic", "plus", "plus", "plus"],
        "active": [True, True, True, False, False, True],
    }
)


def test_minibatch_learns_in_pieces_and_after_a_pickle():
    X, truth = make_blobs(3000, centers=4, cluster_std=0.3, random_state=1)
    model = clust.MiniBatchKMeans(4)
    for piece in np.split(X, 10):
        model = pickle.loads(pickle.dumps(model.partial_fit(piece)))
    assert model.n_steps_ == 10
    means = [X[truth == blob].mean(axis=0) for blob in range(4)]
    assert_allclose(sorted(model.cluster_centers_.tolist()), sorted(map(list, means)))
    with pytest.raises(ValueError, match="features"):
        model.partial_fit(IRIS)


def test_isodata_gives_its_worked_example_and_its_record():
    model = clust.Isodata(2, init=[[0]], max_sd=4, min_dist=2).fit([[0], [1], [3], [7], [12], [20]])
    assert_array_equal(model.cluster_centers_, [[2.75], [16]])
    assert (model.n_clusters_, model.rounds_[0]) == (2, ([], [0], [], 2))


@pytest.mark.parametrize(
    ("method", "cost"),
    [("fasterpam", 98.131155), ("pam", 98.131155), ("park-jun", 98.868573), ("sd", 123.654545)],
)
def test_medoids_give_the_known_costs_from_rows_or_a_matrix(method, cost):
    model = clust.KMedoids(3, method=method).fit(IRIS)
    assert model.inertia_ == pytest.approx(cost)
    assert_allclose(model.transform(IRIS), cdist(IRIS, model.cluster_centers_))
    given = clust.KMedoids(3, method=method, metric="precomputed").fit(cdist(IRIS, IRIS))
    assert_array_equal(given.predict(cdist(IRIS[::9], IRIS)), model.labels_[::9])


def test_medoids_of_a_mixed_table_are_those_of_its_gower_matrix():
    model = clust.KMedoids(2, metric="gower").fit(PEOPLE)
    assert_allclose(model.transform(PEOPLE), clust.gower(PEOPLE)[:, model.medoid_indices_])


def test_prototypes_hold_the_datas_own_values():
    model = clust.KPrototypes(2, gamma=5).fit(PEOPLE)
    assert sorted(model.cluster_centroids_.tolist()) == [[21, "basic", True], [61, "plus", False]]
    assert model.cost_ == 4 + 5
    again = clust.KPrototypes(2, gamma=5, init=model.cluster_centroids_)
    assert_array_equal(again.fit_predict(PEOPLE.to_numpy(), categorical=[1, 2]), model.labels_)
    with pytest.raises(ValueError, match="'plan' is to hold numbers"):
        clust.KPrototypes(2, categorical=["active"]).fit(PEOPLE)


def test_every_kind_of_gap_is_left_out_in_fit_and_predict():
    rows = [["a", "p"], ["a", None], [np.nan, "p"], ["b", "q"], [pd.NA, "q"], [None, np.nan]]
    model = clust.KModes(2).fit(rows)
    a, b = model.labels_[[0, 3]]
    assert (model.labels_.tolist(), model.cost_) == ([a, a, a, b, b, -1], 0)
    assert_array_equal(model.predict([*rows, ["unseen", "q"]]), [*model.labels_, b])
    assert_array_equal(model.predict([[None, "q"]]), [b])


@pytest.mark.parametrize("cls", [clust.KModes, clust.KPrototypes])
def test_dtypes_of_the_same_values_agree(cls):
    random = np.random.default_rng(0)
    words, numbers = random.choice(["z", "b", "m"], (60, 3)), random.integers(3, size=60)
    plain = pd.DataFrame(words, dtype=object).add_prefix("w").assign(n=numbers.astype(float))
    expected = cls(4).fit(plain)
    for text in ["str", "string[pyarrow]", pd.CategoricalDtype(["z", "m", "b"])]:
        frame = plain.astype({"w0": text, "w1": text, "w2": text, "n": "Int64"})
        assert_array_equal(cls(4).fit(frame).labels_, expected.labels_)
        assert_array_equal(expected.predict(frame), expected.labels_)


@pytest.mark.parametrize("form", [sparse.csr_array, sparse.csc_matrix, sparse.coo_array])
def test_sparse_lloyd_agrees_with_scikit_learn(form):
    X = form(sparse.random_array((300, 40), density=0.1, rng=0))
    start = np.random.default_rng(0).uniform(0, 0.1, (5, 40))
    ours = clust.KMeans(5, init=start, tol=0).fit(X)
    theirs = sklearn.cluster.KMeans(5, init=start, tol=0, n_init=1).fit(X)
    assert_array_equal(ours.labels_, theirs.labels_)
    assert ours.n_iter_ == theirs.n_iter_
    assert_allclose(ours.transform(X), theirs.transform(X))
    assert ours.score(X) == pytest.approx(-theirs.inertia_)


@pytest.mark.parametrize("cls", [clust.KMeans, clust.MiniBatchKMeans])
def test_texts_get_their_top_terms_and_an_empty_one_no_cluster(cls):
    texts = ["cat purrs", "cat naps", "dog barks", "dog digs", "the"]
    vectorizer = TfidfVectorizer(stop_words="english")
    with pytest.warns(UserWarning, match="1 all-zero"):
        model = cls(2, metric="cosine").fit(vectorizer.fit_transform(texts))
    top = vectorizer.get_feature_names_out()[model.cluster_centers_.argmax(axis=1)]
    assert (top[model.labels_[:4]].tolist(), model.labels_[4]) == (["cat", "cat", "dog", "dog"], -1)


def test_sparse_rows_are_a_source_for_other_methods_and_indices():
    X = sparse.csr_array(
        np.maximum(IRIS - 2, 0) + np.random.default_rng(0).random((150, 4)) * (IRIS > 2)
    )
    for method in [
        clust.KMedoids(3, metric="cosine"),
        clust.AgglomerativeClustering(3, metric="manhattan", linkage="average"),
    ]:
        labels = method.fit_predict(X.toarray())
        assert_array_equal(method.fit_predict(X), labels)
        assert_array_equal(method.predict(X[:20]), labels[:20])
    expected = sklearn.metrics.silhouette_score(X, labels, metric="cosine")
    assert clust.metrics.silhouette_score(X, labels, metric="cosine") == pytest.approx(expected)
