"""KMeans as a stand-in for scikit-learn's."""

import pickle

import numpy as np
import pytest
import sklearn.cluster
from clust import KMeans
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


@pytest.mark.parametrize("weighted", [False, True])
def test_equals_scikit_learn_from_the_same_start(blobs, weighted):
    weights = np.arange(len(blobs)) % 4 + 0.5 if weighted else None
    ours, theirs = (
        cls(6, init=blobs[:6], tol=0).fit(blobs, sample_weight=weights)
        for cls in (KMeans, sklearn.cluster.KMeans)
    )
    assert_array_equal(ours.labels_, theirs.labels_)
    assert_allclose(ours.cluster_centers_, theirs.cluster_centers_)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert ours.n_iter_ == theirs.n_iter_
    new_rows = blobs + 0.3
    assert_array_equal(ours.predict(new_rows), theirs.predict(new_rows))
    assert_allclose(ours.transform(new_rows), theirs.transform(new_rows))
    scores = [model.score(new_rows, sample_weight=weights) for model in (ours, theirs)]
    assert scores[0] == pytest.approx(scores[1])
    assert_array_equal(ours.get_feature_names_out(), theirs.get_feature_names_out())


def test_works_in_a_pipeline_and_a_grid_search(blobs):
    pipeline = make_pipeline(StandardScaler(), KMeans())
    search = GridSearchCV(pipeline, {"kmeans__n_clusters": [2, 3, 4]}, cv=3).fit(blobs)
    assert search.best_params_ == {"kmeans__n_clusters": 4}
    frame = clone(search.best_estimator_).set_output(transform="pandas").fit_transform(blobs)
    assert list(frame.columns) == ["kmeans0", "kmeans1", "kmeans2", "kmeans3"]


def test_float32_labels_belong_to_the_exact_centres():
    # In float32 the centres, 2^24 + 1 and 2^24 + 5, round to 2^24 and 2^24 + 4.
    rows = np.float32(2**24) + np.array([[0], [2], [4], [6]], np.float32)
    model = pickle.loads(pickle.dumps(KMeans(2, init=rows[[3, 0]]).fit(rows)))
    assert model.cluster_centers_.dtype == np.float32
    assert model.predict(rows).tolist() == model.labels_.tolist() == [1, 1, 0, 0]


def test_predictions_follow_changed_centres(iris):
    model = KMeans(3).fit(iris)
    model.cluster_centers_ = model.cluster_centers_[::-1]
    assert_array_equal(model.predict(iris), 2 - model.labels_)
    model.cluster_centers_[0] = 1000
    assert 0 not in model.predict(iris)


def test_a_callable_start_runs_n_init_times_and_the_best_is_kept():
    rows = np.array([[0.0, 0], [0, 1], [10, 0], [10, 1]])
    starts = [rows[:2], rows[::2], rows[:2]]
    model = KMeans(2, init=lambda X, k, random_state: starts.pop(), n_init=3).fit(rows)
    assert (model.inertia_, starts) == (1.0, [])


def test_random_state():
    rows = np.random.default_rng(0).random((300, 2))

    def sse(random_state):
        return KMeans(20, n_init=1, random_state=random_state).fit(rows).inertia_

    assert sse(None) == sse(0) != sse(1) == sse(np.int64(1))
    for generator in [np.random.RandomState, np.random.default_rng]:
        shared = generator(5)
        assert sse(generator(5)) == sse(shared) != sse(shared)


def test_the_model_s_warnings_become_python_s(iris):
    with pytest.warns(ConvergenceWarning, match="Number of distinct clusters") as caught:
        KMeans(3).fit([[2], [7]] * 50)
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="1 all-zero row"):
        assert KMeans(1, metric="cosine").fit_predict([[0, 0], [1, 2]]).tolist() == [-1, 0]
    with pytest.warns(RuntimeWarning, match="n_init=5"):
        KMeans(3, init=iris[::50], n_init=5).fit(iris)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("n_clusters", value) for value in [0, -1, 2.5, "3", None, 10**30, object()]],
        *[("init", value) for value in ["best", [[1.0]], np.full((8, 4), np.nan), None]],
        *[("n_init", value) for value in [0, "many", 10**9]],
        *[("tol", value) for value in [-1, np.nan, "small"]],
        *[("n_jobs", value) for value in [0, 1.5, 10**6]],
        *[("random_state", value) for value in [-1, "seed"]],
        ("max_iter", 0),
        ("algorithm", "full"),
        ("metric", "manhattan"),
    ],
)
def test_a_faulty_parameter_is_named(iris, name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        KMeans(**{name: value}).fit(iris)


def test_a_failed_fit_leaves_the_earlier_one(iris):
    model = KMeans(3).fit(iris)
    with pytest.raises(ValueError, match="3 clusters from 2 rows"):
        model.fit(iris[:2, :2])
    assert_array_equal(model.predict(iris), model.labels_)


def test_a_result_too_large_is_a_memory_error():
    rows = np.arange(2_000_000.0)[:, None]
    model = KMeans(1).fit(rows[:5])
    model.cluster_centers_ = rows
    with pytest.raises(MemoryError, match=r"32000\.0 GB"):
        model.transform(rows)


def test_a_damaged_pickle_is_refused(iris):
    damaged = pickle.dumps(KMeans(3).fit(iris)).replace(b'"n_columns": 4', b'"n_columns": 5')
    with pytest.raises(ValueError, match="not a valid clust model"):
        pickle.loads(damaged)
