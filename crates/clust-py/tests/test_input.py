"""The forms that data may come in, and what is refused."""

import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
from clust import KMeans
from numpy.testing import assert_array_equal

ROWS = np.random.default_rng(0).integers(100, size=(60, 3)).astype(float)
NAMES = ["a", "b", "c"]


def unaligned(rows):
    return np.frombuffer(b"\0" + rows.tobytes(), offset=1).reshape(rows.shape)


FORMS = {
    "fortran": np.asfortranarray,
    "every second row": lambda rows: np.repeat(rows, 2, axis=0)[::2],
    "reversed columns": lambda rows: rows[:, ::-1].copy()[:, ::-1],
    "big-endian": lambda rows: rows.astype(">f8"),
    "unaligned": unaligned,
    "integer": lambda rows: rows.astype(np.int16),
    "half": lambda rows: rows.astype(np.float16),
    "object": lambda rows: rows.astype(object),
    "masked": np.ma.masked_invalid,
    "list": np.ndarray.tolist,
    "pandas": lambda rows: pd.DataFrame(rows, columns=NAMES),
    "nullable pandas": lambda rows: pd.DataFrame(rows, columns=NAMES).astype("Int64"),
    "polars": lambda rows: pl.DataFrame(rows, schema=NAMES),
}


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_result_of_a_plain_copy(form):
    plain, model = KMeans(4).fit(ROWS), KMeans(4).fit(form(ROWS))
    assert_array_equal(model.cluster_centers_, plain.cluster_centers_)
    assert_array_equal(model.predict(form(ROWS)), plain.labels_)


def test_a_read_only_memory_map_with_strided_weights(tmp_path):
    np.save(tmp_path / "rows.npy", ROWS)
    mapped = np.load(tmp_path / "rows.npy", mmap_mode="r")
    plain = KMeans(4).fit(ROWS, sample_weight=ROWS[:, 0].tolist())
    assert KMeans(4).fit(mapped, sample_weight=mapped[:, 0]).inertia_ == plain.inertia_


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_clean_arrays_are_not_copied(dtype):
    rows = np.random.default_rng(0).random((2000, 200)).astype(dtype)
    tracemalloc.start()
    KMeans(1, n_init=1).fit(rows).predict(rows)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < rows.nbytes / 10


@pytest.mark.parametrize("form", [FORMS["pandas"], FORMS["polars"]])
def test_column_names_are_kept_and_checked(form):
    frame = form(ROWS)
    model = KMeans(2).fit(frame)
    assert model.feature_names_in_.tolist() == NAMES
    with pytest.raises(ValueError, match="same order"):
        model.predict(frame[NAMES[::-1]])
    with pytest.warns(UserWarning, match="feature names"):
        model.predict(ROWS)
    assert not hasattr(model.fit(ROWS), "feature_names_in_")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (np.array([[0, 1], [2, np.nan]]), "row 1, column 1 .* NaN"),
        (np.ma.masked_equal([[0, 1], [2, 3]], 2), "row 1, column 0 .* NaN"),
        (pd.DataFrame({"a": [1, None]}, dtype="Int64"), "row 1, column 0 .* NaN"),
        (pl.DataFrame({"a": [1, None]}), "row 1, column 0 .* NaN"),
        ([[0], [1e200]], "row 1, column 0 .* 1e200"),
        (np.empty((0, 2)), "0 sample"),
        (np.zeros(5), "2D"),
        (np.zeros((2, 2, 2)), "dim 3"),
        ([[1, 2], [3]], "inhomogeneous"),
        (pd.DataFrame({"a": ["1", "two"]}), "two"),
        (np.ones((2, 2), complex), "Complex"),
    ],
)
def test_bad_data_is_a_value_error(rows, message):
    with pytest.raises(ValueError, match=message):
        KMeans(1).fit(rows)


@pytest.mark.parametrize("weights", [[1], [1, -1], [0, 0], [1, np.nan], ["a", "b"], [[1, 1]]])
def test_bad_weights_are_a_value_error(weights):
    with pytest.raises(ValueError, match="weight"):
        KMeans(1).fit([[0], [1]], sample_weight=weights)
