import clust
import numpy as np
import pandas as pd
import pytest
import sklearn.cluster
from sklearn.datasets import load_iris

IRIS = load_iris(as_frame=True).data


def test_irises():
    choice = clust.choose_k(IRIS, n_references=10)
    assert (choice.k, choice.picks["elbow"], choice.picks["silhouette"]) == (3, 3, 2)
    table = pd.DataFrame(choice.scores, choice.ks)
    assert table.loc[3, "elbow"] == pytest.approx(78.851441)
    assert np.isnan(table.loc[1, "silhouette"])
    assert len(choice.errors["gap"]) == 10
    assert sorted(np.bincount(choice.labels)) == [38, 50, 62]


def test_the_estimator_keeps_its_settings_and_stays_unfitted():
    estimator = clust.KMeans(metric="cosine")
    choice = clust.choose_k(IRIS, np.arange(2, 5), estimator=estimator, sample_size=100)
    assert (choice.ks, choice.sampled["silhouette"]) == ([2, 3, 4], 100)
    assert "calinski_harabasz" not in choice.scores
    assert not hasattr(estimator, "n_features_in_")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"ks": range(10**12)}, "too long"),
        ({"ks": [2, 151]}, "151 clusters from 150 rows"),
        ({"ks": [-1]}, "k is -1"),
        ({"ks": 5}, "such as range"),
        ({"estimator": sklearn.cluster.KMeans()}, "one of clust's"),
    ],
)
def test_errors_name_their_cause(options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        clust.choose_k(IRIS, **options)
