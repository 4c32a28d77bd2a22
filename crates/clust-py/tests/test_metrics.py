import inspect
import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.metrics.cluster as theirs
from clust import metrics
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_iris

X, SPECIES = load_iris(return_X_y=True)
RANDOM = np.random.default_rng(0)
NOISY = np.where(RANDOM.random(150) < 0.3, RANDOM.integers(-1, 5, 150), SPECIES)

SHARED = [name for name in metrics.__all__ if hasattr(theirs, name)]


def test_every_index_of_scikit_learn_is_here():
    wanted = {name for name in theirs.__all__ if name.endswith("_score")} - {"consensus_score"}
    assert wanted <= set(SHARED)


@pytest.mark.parametrize("name", SHARED)
def test_agrees_with_scikit_learn(name):
    ours, peer = getattr(metrics, name), getattr(theirs, name)
    parameters = inspect.signature(peer).parameters
    assert set(parameters) <= set(inspect.signature(ours).parameters)
    first = X if "X" in parameters else SPECIES
    np.testing.assert_allclose(ours(first, NOISY), peer(first, NOISY), rtol=1e-9)
    assert pickle.loads(pickle.dumps(ours)) is ours


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("adjusted_mutual_info_score", {"average_method": "max"}),
        ("normalized_mutual_info_score", {"average_method": "geometric"}),
        ("v_measure_score", {"beta": 0.3}),
        ("contingency_matrix", {"eps": 0.5}),
        ("mutual_info_score", {"contingency": np.array([[3, 1], [0, 7]])}),
    ],
)
def test_options_agree(name, options):
    found, expected = (getattr(m, name)(SPECIES, NOISY, **options) for m in (metrics, theirs))
    np.testing.assert_allclose(found, expected, rtol=1e-9)


@pytest.mark.parametrize(
    "options",
    [
        {"metric": "cosine"},
        {"metric": "minkowski", "p": 3},
        {"metric": "canberra"},
        {"metric": lambda a, b: abs(a - b).max()},
    ],
)
def test_metrics_agree(options):
    found, expected = (m.silhouette_score(X, SPECIES, **options) for m in (metrics, theirs))
    assert found == pytest.approx(expected, rel=1e-9)


def test_a_matrix_gives_the_indices_that_need_no_means():
    scores = metrics.internal_scores(squareform(pdist(X)), SPECIES, metric="precomputed")
    assert "sse" not in scores
    assert scores["dunn"] == pytest.approx(metrics.dunn_score(X, SPECIES))


@pytest.mark.parametrize(
    "recode",
    [
        lambda labels: labels.tolist(),
        lambda labels: labels.astype(float),
        lambda labels: labels.astype(object),
        lambda labels: np.where(labels < 0, -1, labels * 2**40),
        lambda labels: labels[:, None],
        lambda labels: np.repeat(labels.astype(np.int32), 2)[::2],
        lambda labels: pd.Series(labels, dtype="category"),
    ],
)
def test_labels_of_any_type_keep_their_noise(recode):
    assert metrics.external_scores(SPECIES, recode(NOISY)) == metrics.external_scores(
        SPECIES, NOISY
    )


def test_text_labels_are_ordered_as_scikit_learn_orders_them():
    names = pd.Series(np.array(["c", "a", "b"])[SPECIES])
    for labels in (names, names.to_numpy(str)):
        found, expected = (m.contingency_matrix(labels, NOISY) for m in (metrics, theirs))
        np.testing.assert_array_equal(found, expected)


def test_noise_is_treated_as_asked():
    rows, labels = np.array([[0, 1, 10, 11, -50, 60]]).T, [0, 0, 1, 1, -1, -1]
    assert metrics.silhouette_score(rows, labels) == pytest.approx(0.4180, abs=1e-4)
    assert metrics.internal_scores(rows, labels)["silhouette"] == pytest.approx(0.8997, abs=1e-4)
    assert np.isnan(metrics.silhouette_samples(rows, labels, noise="omit")).sum() == 2
    assert metrics.adjusted_rand_score([0, 0, 1, 1], [0, 0, -1, -1]) == 1
    assert metrics.external_scores([0, 0, 1, 1], [0, 0, -1, -1])["ari"] < 1


def test_worked_examples():
    counts = np.array([[4, 1, 0], [1, 2, 0], [0, 1, 1]])
    truth, labels = np.repeat(np.indices((3, 3)).reshape(2, -1), counts.ravel(), axis=1)
    external = {"purity": 0.7, "entropy": 0.960964, "clustering_accuracy": 0.7, "s2": 0.718774}
    external |= {"set_f": 0.704762, "pair_f": 0.466667, "pair_jaccard": 0.304348}
    for name, value in (external | {"bcubed_f": 0.598217, "ps2": 0.586667}).items():
        assert getattr(metrics, f"{name}_score")(truth, labels) == pytest.approx(value, abs=1e-6)
    rows, halves = np.array([[0, 1, 3, 7, 12, 20]]).T, [0, 0, 0, 1, 1, 1]
    internal = {"sse": 90.666667, "dunn": 0.307692, "xie_beni": 0.111020, "igp": 0.833333}
    for name, value in (internal | {"bwp": 0.547491, "stdi": 1.125919}).items():
        assert getattr(metrics, f"{name}_score")(rows, halves) == pytest.approx(value, abs=1e-6)
    fuzzy = metrics.fuzzy_xie_beni_score(rows, [[4 / 3], [13]], np.eye(2)[halves])
    assert fuzzy == pytest.approx(0.111020, abs=1e-6)


def test_directions_samples_and_tendency():
    assert [metrics.is_higher_better(name) for name in ("ari", "sse")] == [True, False]
    sampled = [metrics.silhouette_score(X, SPECIES, sample_size=90, random_state=s) for s in (0, 1)]
    assert sampled[0] != sampled[1]
    assert sampled == pytest.approx([0.5035] * 2, abs=0.05)
    assert metrics.hopkins(X) > 0.95
    assert metrics.hopkins(RANDOM.random((5000, 2))) == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.rand_score([0, 1], [0]), "expected 2 labels"),
        (lambda: metrics.rand_score([0, 1], [0, np.nan]), "labels_pred is missing in row 1"),
        (lambda: metrics.rand_score(["a", None], [0, 1]), "labels_true is missing in row 1"),
        (lambda: metrics.rand_score(["a", pd.NA], [0, 1]), "labels_true is missing in row 1"),
        (lambda: metrics.rand_score(X, X), "one label for each row"),
        (lambda: metrics.rand_score([0], [0], noise="drop"), "omit, singletons or cluster"),
        (lambda: metrics.silhouette_score(X, [0] * 150), "one cluster"),
        (lambda: metrics.internal_scores(X, [-1] * 150), "every row is noise"),
        (lambda: metrics.internal_scores(X, SPECIES, "sse", metric="l1"), "Euclidean"),
        (lambda: metrics.silhouette_score(X, SPECIES, sample_size=-1), "sample_size is -1"),
    ],
)
def test_errors_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
