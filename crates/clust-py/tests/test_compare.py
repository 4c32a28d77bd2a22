import html
import re

import clust
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
import sklearn.metrics
from clust import datasets

SETS = {"moons": datasets.moons(), "pair": datasets.skewed([60, 30], spread=0.1)}


class BySign:
    def fit_predict(self, X):
        return np.where(X[:, 0] > 0, "right", "left")


class Failing:
    def __init__(self, error):
        self.error = error

    def fit_predict(self, X):
        raise self.error


def cell(results, data, method):
    (found,) = (c for c in results.cells if (c["data"], c["method"]) == (data, method))
    return found


def test_any_method_labels_and_index_join():
    methods = {
        "text": "genie",
        "ours": clust.KMeans("truth", n_jobs=1),
        "theirs": (sklearn.cluster.DBSCAN(), {"eps": [0.01, 0.25]}),
        "own": BySign(),
        "stored": {"pair": SETS["pair"][1]},
        "broken": Failing(KeyError("oops")),
    }
    own = clust.Index("their_ari", sklearn.metrics.adjusted_rand_score)
    count = clust.Index("count", lambda X, labels: len(set(labels)), False, needs_truth=False)
    results = clust.compare(methods, SETS, indices=["ari", own, count], seeds=2, n_jobs=1)
    assert [cell(results, "pair", name)["ari"] for name in list(methods)[:5]] == [1.0] * 5
    theirs = cell(results, "moons", "theirs")
    assert (theirs["ari"], theirs["setting"], theirs["is_tuned_on_truth"]) == (1, "eps=0.25", True)
    ours = cell(results, "moons", "ours")
    assert ours["ari"] == pytest.approx(ours["their_ari"]) and ours["ari"] < 0.5
    assert ours["count"] == 2
    assert "KeyError: 'oops'" in cell(results, "pair", "broken")["error"]
    assert results.rankings["ari"]["mean_ranks"]["broken"] == 5.75
    assert len(pd.DataFrame(results.runs)) == 2 * (1 + 2 + 2 + 2 + 1 + 2)
    assert "Friedman" in results.to_latex() and "ranks-ari" in clust.report(results).figures


def test_an_interrupt_stops_it_and_the_journal_resumes_it(tmp_path):
    methods = {"kmeans": "kmeans", "sign": BySign(), "last": Failing(KeyboardInterrupt())}
    with pytest.raises(KeyboardInterrupt):
        clust.compare(methods, SETS["pair"], journal=tmp_path / "runs")
    results = clust.compare(methods | {"last": "agnes"}, SETS["pair"], journal=tmp_path / "runs")
    assert (results.n_resumed, len(results.runs)) == (6, 7)


def test_stability_resamples_a_mixed_frame():
    frame = pd.DataFrame({"x": np.repeat([0.0, 9.0], 20), "kind": np.repeat(["a", "b"], 20)})
    methods = ["agnes k=2", clust.Genie(metric="gower")]
    results = clust.compare(methods, frame, stability=5)
    assert [own["stability"] for own in results.cells] == [[[0, 20, 1.0], [1, 20, 1.0]]] * 2


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("name", "figure"),
    [
        ("KMeans", "silhouettes"),
        ("AgglomerativeClustering", "dendrogram"),
        ("DBSCAN", "k-distances"),
        ("OPTICS", "reachability"),
        ("HDBSCAN", "condensed-tree"),
        ("Sting", "grid-cells"),
        ("GaussianMixture", "ellipses"),
        ("FuzzyCMeans", "memberships"),
        ("Cobweb", "concept-tree"),
    ],
)
def test_a_report_has_the_methods_picture_and_the_frames_names(name, figure, tmp_path):
    X, y = datasets.blobs(90, 3, spread=0.2)
    frame = pd.DataFrame(X, columns=["长度", "<i>width</i>", "depth"])
    model = getattr(clust, name)(*[3] * (name == "GaussianMixture")).fit(frame)
    page = clust.report(model, frame, y)
    assert "长度" in page.html and "&lt;i&gt;width" in page.html and "<i>" not in page.html
    assert html.unescape(re.search('srcdoc="([^"]*)"', page._repr_html_())[1]) == page.html
    page.save(tmp_path / "plot.svg", figure)
    assert (tmp_path / "plot.svg").read_text("utf-8").startswith("<svg")


def test_a_report_takes_other_estimators_labels_and_choices():
    X, y = datasets.blobs(90, spread=0.2)
    assert "3 clusters in 90" in clust.report(sklearn.cluster.KMeans(3).fit(X), X).html
    assert "3 clusters in 90" in clust.report(np.array(["a", "b", "c"])[y], X).html
    assert {"elbow", "clusters"} <= set(clust.report(clust.choose_k(X, n_references=3), X).figures)
    with pytest.raises(ValueError, match="rows"):
        clust.report(y[:5], X)
