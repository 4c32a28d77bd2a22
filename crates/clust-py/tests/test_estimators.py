"""What holds for every estimator that the package exports. A new one joins by being exported."""

import inspect
import pickle

import clust
import numpy as np
import pytest
import sklearn.cluster
import sklearn.mixture
from clust._base import Estimator
from clust._clust import Method
from sklearn.utils.estimator_checks import parametrize_with_checks

EXPORTED = [getattr(clust, name) for name in clust.__all__]
CLASSES = [item for item in EXPORTED if inspect.isclass(item) and issubclass(item, Estimator)]

WEIGHTS_SEED_DIFFERENTLY = dict.fromkeys(
    [f"check_sample_weight_equivalence_on_{kind}_data" for kind in ["dense", "sparse"]],
    "random starts differ between weighted rows and shuffled repeats, as in scikit-learn",
)

# For each estimator, the checks that it fails and why.
EXPECTED_FAILURES = {
    "FuzzyCMeans": WEIGHTS_SEED_DIFFERENTLY,
    "Isodata": WEIGHTS_SEED_DIFFERENTLY | {"check_clustering": "n_clusters is only a target"},
    "KMeans": WEIGHTS_SEED_DIFFERENTLY,
    "KModes": {"check_clustering": "each distinct number is a category, so blobs mean nothing"},
    "MiniBatchKMeans": WEIGHTS_SEED_DIFFERENTLY,
}

# Settings that Rust requires, having no default for them.
REQUIRED = {
    "AgglomerativeClustering": ["linkage"],
}


@pytest.mark.filterwarnings("ignore")
@parametrize_with_checks(
    [cls() for cls in CLASSES],
    expected_failed_checks=lambda estimator: EXPECTED_FAILURES.get(type(estimator).__name__, {}),
    xfail_strict=True,
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("cls", CLASSES)
def test_defaults_are_those_of_rust(cls, blobs):
    estimator = cls()
    settings = estimator._settings(estimator._input(blobs, None, reset=True))
    required = {name: settings[name] for name in ["method", *REQUIRED.get(cls.__name__, [])]}
    assert Method(settings) == Method(required)


@pytest.mark.parametrize("cls", CLASSES)
def test_every_parameter_of_scikit_learn_is_accepted(cls):
    for module in [sklearn.cluster, sklearn.mixture]:
        if peer := getattr(module, cls.__name__, None):
            ours, theirs = inspect.signature(cls).parameters, inspect.signature(peer).parameters
            assert set(theirs) <= set(ours)
            positional = [name for name, p in theirs.items() if p.kind is not p.KEYWORD_ONLY]
            assert list(ours)[: len(positional)] == positional


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("cls", CLASSES)
def test_pickles_predict_alike(cls, blobs):
    fitted = cls().fit(blobs)
    new_rows = blobs[::3] + 0.1
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(fitted)).predict(new_rows), fitted.predict(new_rows)
    )
