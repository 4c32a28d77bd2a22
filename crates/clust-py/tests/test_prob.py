"""Mixtures, fuzzy c-means and COBWEB."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.mixture
from clust import Cobweb, FuzzyCMeans, GaussianMixture, choose_k, cmeans
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import ConvergenceWarning, NotFittedError

KINDS = ["full", "tied", "diag", "spherical"]


@pytest.mark.parametrize("kind", KINDS)
def test_a_mixture_equals_scikit_learn_from_the_same_start(iris, kind):
    rough = sklearn.mixture.GaussianMixture(3, covariance_type=kind, tol=1, random_state=0).fit(
        iris
    )
    start = {
        f"{name}_init": getattr(rough, f"{name}_") for name in ["weights", "means", "precisions"]
    }
    ours, theirs = (
        cls(3, covariance_type=kind, reg_covar=1e-6, tol=1e-5, **start).fit(iris)
        for cls in (GaussianMixture, sklearn.mixture.GaussianMixture)
    )
    for name in [name for name in vars(theirs) if name.endswith("_")]:
        assert_allclose(getattr(ours, name), getattr(theirs, name), 1e-9, strict=True, err_msg=name)
    for name in ["predict", "predict_proba", "score_samples", "score", "bic", "aic"]:
        assert_allclose(getattr(ours, name)(iris), getattr(theirs, name)(iris), 1e-9, 1e-12)
    rows, labels = ours.sample(7)
    assert (rows.shape, labels.shape) == ((7, 4), (7,))


def test_a_warm_start_goes_on(iris):
    model = GaussianMixture(3, max_iter=2, tol=0, warm_start=True)
    with pytest.warns(ConvergenceWarning):
        model.fit(iris).fit(iris)
        assert_array_equal(model.means_, GaussianMixture(3, max_iter=4, tol=0).fit(iris).means_)


def test_a_mixture_can_be_written_down_or_changed():
    model = GaussianMixture(2, covariance_type="spherical")
    with pytest.raises(NotFittedError):
        model.sample()
    model.weights_, model.means_, model.covariances_ = [0.5, 0.5], [[0], [9]], [1, 1]
    assert_allclose(model.score_samples([[0]]), np.log(0.5 / np.sqrt(2 * np.pi)))
    labels = model.fit_predict([[0], [1], [8], [9]])
    model.means_ = model.means_[::-1]
    assert_array_equal(model.predict([[0], [1], [8], [9]]), 1 - labels)
    model.covariances_[0] = -1
    with pytest.raises(ValueError, match="positive definite"):
        model.predict([[0]])


@pytest.mark.parametrize(
    ("cls", "name", "value"),
    [
        (GaussianMixture, "n_components", 0),
        (GaussianMixture, "covariance_type", "round"),
        (GaussianMixture, "init_params", "best"),
        (GaussianMixture, "reg_covar", -1),
        (GaussianMixture, "weights_init", [0.5]),
        (GaussianMixture, "means_init", [[0.0]]),
        (GaussianMixture, "precisions_init", -np.eye(4)[None]),
        (FuzzyCMeans, "m", 1),
        (FuzzyCMeans, "init", [[0.0]]),
        (Cobweb, "acuity", 0),
        (Cobweb, "depth", -1),
    ],
)
def test_a_faulty_parameter_is_named(iris, cls, name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        cls(**{name: value}).fit(iris)


def test_cmeans_gives_the_stored_results_of_scikit_fuzzy(iris):
    fixture = Path(__file__).parents[3] / "fixtures" / "prob.json"
    for run in json.loads(fixture.read_text())["sets"][0]["fuzzy"]:
        settings = run["settings"]
        start = np.reshape(settings["init"]["memberships"], (150, 3)).T
        found = cmeans(iris.T, 3, settings["m"], settings["tol"], settings["max_iter"], init=start)
        centres, memberships, first, distances, objectives, n_iter, coefficient = found
        assert_allclose(centres.ravel(), run["centres"])
        assert_allclose(memberships[:, -5:].T.ravel(), run["memberships"])
        assert_allclose(distances[:, -5:].T.ravel(), run["distances"])
        assert_allclose(objectives, run["objectives"])
        assert_array_equal(first, start)
        assert (n_iter, coefficient) == pytest.approx(
            (len(objectives), run["partition_coefficient"])
        )
    with pytest.raises(ValueError, match="^maxiter is 0"):
        cmeans(iris.T, 3, 2, 0.1, 0)
    with pytest.raises(ValueError, match="^metric"):
        cmeans(iris.T, 3, 2, 0.1, 9, "cityblock")


def test_the_fuzzy_estimator_and_function_agree(iris):
    model = FuzzyCMeans(3, 2, 1000, 1e-9).fit(iris)
    assert model.objective_ == pytest.approx(60.505711)
    assert_array_equal(model.labels_, model.membership_.argmax(axis=1))
    assert_array_equal(model.predict_proba(iris), model.membership_)
    _, memberships, start, distances, objectives, _, _ = cmeans(iris.T, 3, 2, 1e-9, 1000)
    assert_array_equal(memberships.T, model.membership_)
    assert_array_equal(distances.T, model.distances(iris))
    assert_allclose(cmeans(iris.T, 3, 2, 1e-9, 1000, init=start)[4], objectives)


def test_choose_k_uses_each_method_s_own_criteria(blobs):
    choice = choose_k(blobs, estimator=GaussianMixture())
    assert choice.k == choice.picks["bic"] == 4
    assert choice.scores["bic"][1] == GaussianMixture(2).fit(blobs).bic(blobs)
    choice = choose_k(blobs, range(2, 7), estimator=FuzzyCMeans(), n_references=0)
    assert choice.k == choice.picks["xie_beni"] == choice.picks["partition_coefficient"] == 4


ANIMALS = {
    "cover": ["fur", "fur", "feathers", "feathers", "fur"],
    "flies": [False, False, True, True, None],
    "legs": [4, 4, 2, 2, 4],
    "mass": [30.0, 32.0, 1.0, 2.0, 31.0],
}


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame])
def test_cobweb_on_a_mixed_frame(make):
    frame = make(ANIMALS)
    model = pickle.loads(pickle.dumps(Cobweb(types={"legs": "nominal"}).fit(frame)))
    assert model.labels_.tolist() == model.predict(frame).tolist() == [0, 0, 1, 1, 0]
    assert (model.cut(0).tolist(), model.cut(9).max()) == ([0] * 5, 4)
    assert "cluster 1, 2 rows" in model.outline()
    assert "cover = feathers (100%)" in model.outline()
    assert model.predict_attribute(frame, "cover").tolist() == ANIMALS["cover"]
    assert model.predict_attribute(frame, "flies").tolist() == [False, False, True, True, False]
    assert model.predict_attribute(frame, "legs").tolist() == ANIMALS["legs"]
    assert model.predict_attribute(frame, -1)[2] == pytest.approx(1.5)


def test_cobweb_predicts_dates_and_levels():
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2020-01-01", "2020-01-03", "2024-05-05", "2024-05-05"]),
            "size": pd.Categorical(list("SSLL"), list("SML"), ordered=True),
        }
    )
    model = Cobweb().fit(frame)
    assert model.predict_attribute(frame, "day")[0] == np.datetime64("2020-01-02")
    assert model.predict_attribute(frame, "size").tolist() == list("SSLL")


def test_cobweb_learns_in_parts_and_meets_new_categories():
    rows = [["x", "u"], ["x", "u"], ["y", "v"], ["y", "v"], ["z", "w"]]
    model = Cobweb().partial_fit(rows[:2]).partial_fit(rows[2:4])
    assert (model.labels_.tolist(), model.category_utility_) == ([1, 1], 0.5)
    assert model.partial_fit(rows[4:]).outline(9) == Cobweb().fit(rows).outline(9)
    assert model.predict_attribute([["z", None]], 1).tolist() == ["w"]
    assert model.fit(rows[:2]).n_clusters_ == 1
