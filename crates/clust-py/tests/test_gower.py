import datetime
import json
from pathlib import Path

import clust
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform

WORDS = ["b", None, "a", "b"]
NUMBERS = [0, 10, None, 5]


def test_agrees_with_daisy():
    daisy = json.loads((Path(__file__).parents[3] / "fixtures" / "gower.json").read_text())
    frame = pd.DataFrame(daisy["cells"])
    types = {name: name for name in ["ratio", "nominal", "binary", "asymmetric"]}
    types["ordinal"] = range(6)
    assert_allclose(squareform(clust.gower(frame, types=types)), daisy["plain"], atol=1e-12)
    weighted = clust.gower(frame, types=types, weights=daisy["weights"])
    assert_allclose(squareform(weighted), daisy["weighted"], atol=1e-12)


@pytest.mark.parametrize("text", [object, "str", "string[pyarrow]", "category"])
@pytest.mark.parametrize("number", [float, "Int64", "float32[pyarrow]", object])
def test_dtypes_of_the_same_values_agree(text, number):
    frame = pd.DataFrame({"w": pd.Series(WORDS, dtype=text), "n": pd.Series(NUMBERS, dtype=number)})
    expected = [1, 1, 0.25, np.nan, 0.5, 1]
    assert_array_equal(clust.gower(frame)[np.triu_indices(4, 1)], expected)
    assert_array_equal(clust.gower(list(zip(WORDS, NUMBERS, strict=True))), clust.gower(frame))


def test_polars_agrees_with_pandas():
    day = datetime.date(2024, 1, 1)
    columns = {"w": WORDS, "n": NUMBERS, "b": [True, None, False, True]}
    columns["d"] = [day, day, None, day.replace(day=9)]
    assert_array_equal(clust.gower(pl.DataFrame(columns)), clust.gower(pd.DataFrame(columns)))


def test_every_kind_of_gap_is_left_out():
    rows = [["a", 0], [None, 1], [np.nan, 2], [pd.NA, 3], ["b", 4]]
    for table in [rows, pd.DataFrame(rows)]:
        assert_array_equal(clust.gower(table)[0], [0, 0.25, 0.5, 0.75, 1])


@pytest.mark.parametrize(
    "column",
    [
        pd.Categorical(
            ["low", "mid", "top"], ["low", "mid", "high", "higher", "top"], ordered=True
        ),
        pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05"]),
        pd.to_datetime(["2024-01-01", "2024-01-02", "2024-01-05"], utc=True),
        [datetime.date(2024, 1, day) for day in (1, 2, 5)],
        pd.to_timedelta([0, 1, 4], "h"),
    ],
)
def test_levels_and_dates_keep_their_spacing(column):
    assert_allclose(clust.gower(pd.DataFrame({"x": column}))[0], [0, 0.25, 1])


def test_types_and_weights_go_by_name_or_position():
    frame = pd.DataFrame({"ill": [False, False, True], "zip": [1, 2, 3]})
    assert_array_equal(clust.gower(frame)[0], [0, 0.25, 1])
    assert_array_equal(clust.gower(frame, types={"ill": "asymmetric"})[0], [0, 0.5, 1])
    assert_array_equal(
        clust.gower(frame, types={1: "nominal"}, weights={"zip": 3})[0], [0, 0.75, 1]
    )


def test_faults_are_named():
    frame = pd.DataFrame({"x": [0.0, 1.0]})
    for options, message in [
        ({"types": {"y": "ratio"}}, "no column 'y'"),
        ({"types": {"x": "ratio"}}, 'row 0 .* "x"'),
        ({"types": {"x": "big"}}, "one of interval"),
        ({"weights": [-1]}, "weight"),
    ]:
        with pytest.raises(ValueError, match=message):
            clust.gower(frame, **options)
    with pytest.raises(MemoryError, match="GB"):
        clust.gower(np.zeros((3_000_000, 1)))
