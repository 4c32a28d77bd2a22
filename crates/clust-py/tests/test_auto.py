import clust
import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_circles


def test_finds_rings_and_explains():
    X, truth = make_circles(600, noise=0.04, factor=0.5, random_state=0)
    model = clust.AutoClustering().fit(X)
    assert clust.metrics.adjusted_rand_score(truth, model.labels_) == 1
    assert model.n_clusters_ == model.choice_["k"] == 2
    assert model.explanation_.startswith("Chose 2 clusters")
    assert all(other["agreement"] < 1 for other in model.runners_up_)


def test_takes_a_frame_with_categories_dates_and_gaps():
    random, kinds = np.random.default_rng(0), np.arange(600) % 3
    days = pd.to_timedelta(random.normal(300 * kinds, 30).round(), unit="D")
    frame = pd.DataFrame(
        {
            "spend": np.exp(random.normal(2 * kinds, 0.4)),
            "joined": pd.Timestamp("2020-01-01") + days,
            "plan": np.array(["basic", "plus", "max"])[kinds],
        }
    ).mask(random.random((600, 3)) < 0.05)
    model = clust.AutoClustering().fit(frame)
    assert clust.metrics.adjusted_rand_score(kinds, model.labels_) > 0.95
    np.testing.assert_array_equal(model.predict(frame[::-1]), model.labels_[::-1])
    with pytest.raises(ValueError, match="spend"):
        model.predict(frame.assign(spend=frame.plan))


def test_nan_in_an_array_is_a_gap(blobs):
    model = clust.AutoClustering(3).fit(blobs)
    rows = blobs[:50].copy()
    rows[0, 0] = np.nan
    np.testing.assert_array_equal(model.predict(rows)[1:], model.labels_[1:50])
