"""On a cluster of two processes on loopback, results are those of one machine."""

import os
import pickle
import signal

import clust
import clust.dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from clust.dask import _dbscan, _iterated
from clust.dask._graph import Capacity
from distributed import Client, LocalCluster
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.datasets import make_blobs
from sklearn.exceptions import ConvergenceWarning, NotFittedError

X, TRUTH = make_blobs(3000, 3, centers=6, cluster_std=1.5, random_state=4)
START = X[:6]
CHUNKINGS = [(3000,), (1000, 2000), (0, 1, 0, 1499, 1500, 0), (75,) * 40]


@pytest.fixture(scope="module", autouse=True)
def client():
    settings = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **settings) as cluster, Client(cluster) as client:
        yield client


def spread(values, lengths=(1000, 0, 2000)):
    return da.from_array(values, chunks=(lengths, *values.shape[1:]))


def assert_same_kmeans(found, expected):
    assert_allclose(found.cluster_centers_, expected.cluster_centers_, rtol=0, atol=1e-9)
    assert_array_equal(found.labels_.compute(), expected.labels_)
    assert found.n_iter_ == expected.n_iter_
    assert found.inertia_ == pytest.approx(expected.inertia_, rel=1e-12)


@pytest.mark.parametrize("lengths", CHUNKINGS)
def test_kmeans_from_the_same_start(lengths):
    found = clust.dask.KMeans(6, init=START).fit(spread(X, lengths))
    assert isinstance(found.labels_, da.Array)
    assert_same_kmeans(found, clust.KMeans(6, init=START).fit(X))


def test_kmeans_with_weights_cosine_and_an_empty_cluster():
    weights = np.where(np.arange(3000) < 1000, 0, 1 + np.arange(3000) % 3)
    for settings in [{"init": START, "metric": "cosine"}, {"init": [*START[:5], [1e4] * 3]}]:
        found = clust.dask.KMeans(6, **settings).fit(spread(X), sample_weight=weights)
        assert_same_kmeans(found, clust.KMeans(6, **settings).fit(X, sample_weight=weights))


def test_data_too_large_to_keep_is_read_again(monkeypatch):
    monkeypatch.setattr(_iterated, "capacity", lambda: Capacity(2, 1000))
    found = clust.dask.KMeans(6, init=START).fit(spread(X.astype(np.float32)))
    assert_same_kmeans(found, clust.KMeans(6, init=START).fit(X.astype(np.float32)))


def test_seeding_is_as_good_as_on_one_machine_for_any_chunks():
    first, second = (clust.dask.KMeans(6).fit(spread(X, lengths)) for lengths in CHUNKINGS[1:3])
    assert_allclose(first.cluster_centers_, second.cluster_centers_, rtol=0, atol=1e-9)
    assert first.inertia_ <= 1.001 * clust.KMeans(6).fit(X).inertia_


@pytest.mark.parametrize(
    ("kind", "lengths"), list(zip(["full", "tied", "diag", "spherical"], CHUNKINGS, strict=True))
)
def test_mixture_from_the_same_start(kind, lengths):
    settings = {"covariance_type": kind, "means_init": START, "tol": 1e-2}
    found = clust.dask.GaussianMixture(6, **settings).fit(spread(X, lengths))
    expected = clust.GaussianMixture(6, **settings).fit(X)
    assert_allclose(found.means_, expected.means_, rtol=0, atol=1e-9)
    assert_allclose(found.covariances_, expected.covariances_, rtol=0, atol=1e-9)
    assert_array_equal(found.labels_.compute(), expected.labels_)
    assert_allclose(found.predict_proba(spread(X)).compute(), expected.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("lengths", CHUNKINGS[1:3])
def test_fuzzy_from_the_same_start(lengths):
    found = clust.dask.FuzzyCMeans(6, init=START, tol=0.1).fit(spread(X, lengths))
    expected = clust.FuzzyCMeans(6, init=START, tol=0.1).fit(X)
    assert_allclose(found.cluster_centers_, expected.cluster_centers_, rtol=0, atol=1e-9)
    assert_allclose(found.membership_.compute(), expected.membership_, atol=1e-9)
    assert_array_equal(found.labels_.compute(), expected.labels_)


@pytest.mark.parametrize("cls", [clust.dask.GaussianMixture, clust.dask.FuzzyCMeans])
def test_soft_methods_find_their_own_start(cls):
    rows, truth = make_blobs(3000, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    assert clust.metrics.adjusted_rand_score(truth, cls(3).fit_predict(spread(rows))) > 0.99


@pytest.mark.parametrize("lengths", CHUNKINGS)
def test_dbscan(lengths, monkeypatch):
    monkeypatch.setattr(_dbscan, "_VALUES_PER_CELL", 1300)
    found = clust.dask.DBSCAN(0.7, min_samples=6).fit(spread(X, lengths))
    expected = clust.DBSCAN(0.7, min_samples=6).fit(X)
    assert expected.labels_.max() > 5
    assert_array_equal(found.labels_.compute(), expected.labels_)
    assert_array_equal(found.core_sample_indices_.compute(), expected.core_sample_indices_)
    assert_array_equal(found.predict(spread(X + 0.1)).compute(), expected.predict(X + 0.1))


def test_dbscan_of_only_noise():
    found = clust.dask.DBSCAN(1e-6).fit(spread(X))
    assert set(found.labels_.compute()) == set(found.predict(X)) == {-1}


@pytest.mark.parametrize("noise", ["singletons", "omit", "cluster"])
def test_external_scores(noise):
    labels = clust.DBSCAN(0.7).fit_predict(X)
    names = np.array(list("fedcba"), object)[np.sort(TRUTH)]
    series = dd.from_pandas(pd.Series(names), npartitions=7)
    for truth, given in [(TRUTH, spread(TRUTH, CHUNKINGS[2])), (names, series)]:
        found = clust.dask.external_scores(given, spread(labels), noise=noise)
        assert found == pytest.approx(clust.metrics.external_scores(truth, labels, noise=noise))


def test_a_parquet_frame_gives_a_model_that_needs_no_dask(tmp_path, run_script):
    table = pd.DataFrame(X, columns=["a", "b", "c"])
    dd.from_pandas(table, npartitions=5).to_parquet(tmp_path / "rows")
    frame = dd.read_parquet(tmp_path / "rows")
    found = clust.dask.KMeans(6, init=START).fit(frame)
    expected = clust.KMeans(6, init=START).fit(table)
    assert_same_kmeans(found, expected)
    assert_array_equal(
        frame.assign(cluster=found.predict(frame)).cluster.compute(), expected.labels_
    )
    assert_allclose(found.transform(frame).compute(), expected.transform(table), atol=1e-9)
    with pytest.raises(ValueError, match="feature names"):
        found.predict(frame[["b", "a", "c"]])

    (tmp_path / "model").write_bytes(pickle.dumps((found.to_local(), table[:9])))
    code = f"""
        import pickle, sys
        model, rows = pickle.load(open({str(tmp_path / "model")!r}, "rb"))
        print(model.predict(rows), "dask" in sys.modules)
    """
    assert run_script(code) == f"{expected.labels_[:9]} False\n"


@pytest.mark.parametrize("name", ["KMeans", "GaussianMixture", "FuzzyCMeans", "DBSCAN"])
def test_a_nan_gives_the_usual_error_with_its_row(name):
    faulty = X.copy()
    faulty[2345, 1] = np.nan
    with pytest.raises(ValueError, match="row 2345, column 1") as usual:
        getattr(clust, name)().fit(faulty)
    estimator = getattr(clust.dask, name)()
    with pytest.raises(ValueError) as found:
        estimator.fit(spread(faulty))
    assert str(found.value) == str(usual.value)
    with pytest.raises(NotFittedError):
        estimator.predict(X)


def test_other_bad_input():
    fitted = clust.dask.KMeans(6, init=START).fit(spread(X))
    with pytest.raises(ValueError, match="row 1000, column 0"):
        fitted.predict(spread(np.where(X[1000, 0] == X, np.inf, X))).compute()
    with pytest.raises(ValueError, match="cannot make 3001 clusters from 3000 rows"):
        clust.dask.KMeans(3001).fit(spread(X))
    with pytest.raises(ValueError, match="every weight is zero"):
        clust.dask.KMeans(2).fit(spread(X), sample_weight=np.zeros(3000))
    with pytest.raises(ValueError, match="must have rows"):
        clust.dask.KMeans(2).fit(spread(X)[:0])
    with pytest.raises(ValueError, match="metric is hamming"):
        clust.dask.DBSCAN(metric="hamming").fit(spread(X))
    with pytest.warns(ConvergenceWarning, match="distinct clusters"):
        clust.dask.KMeans(3).fit(da.ones((50, 2), chunks=20))


def test_killing_a_worker_changes_nothing(client, monkeypatch):
    engine, killed = _iterated._engine, []

    def murderous(*arguments):
        run, steps = engine(*arguments), []

        def run_or_kill(step):
            steps.append(step)
            if len(steps) == 4:
                holder = max(client.has_what().items(), key=lambda entry: len(entry[1]))[0]
                killed.append(client.run(os.getpid)[holder])
                os.kill(killed[0], signal.SIGTERM)
            return run(step)

        return run_or_kill

    monkeypatch.setattr(_iterated, "_engine", murderous)
    found = clust.dask.KMeans(6, init=START).fit(spread(X, CHUNKINGS[3]))
    client.wait_for_workers(2)
    assert killed and killed[0] not in client.run(os.getpid).values()
    assert_same_kmeans(found, clust.KMeans(6, init=START).fit(X))
