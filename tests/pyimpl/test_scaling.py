import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import FitWarning, InputError, scale


@pytest.fixture
def x():
    return pd.DataFrame({"a": [1.0, 2, 6], "b": [10, 0, 5]}, index=list("ABC"))


@given(st.integers(0, 2**32 - 1), st.integers(2, 30), st.sampled_from("CF"))
def test_columns_get_mean_zero_and_deviation_one(seed, rows, order):
    values = np.asarray(np.random.default_rng(seed).normal(5, 3, (rows, 4)), order=order)
    before = values.copy()

    scaled = scale(values)

    np.testing.assert_allclose([scaled.mean() + 1, scaled.std()], 1, atol=1e-9)
    np.testing.assert_array_equal(values, before)


def test_new_rows_are_scaled_by_the_recorded_numbers_by_name(x):
    old = scale(x)

    new = scale(x[["b", "a"]][:1], center=old.attrs["scaled:center"], scale=x.std())

    assert old.attrs["scaled:center"] == {"a": 3, "b": 5}
    np.testing.assert_allclose(new, old[["b", "a"]][:1])


def test_results_can_be_joined_and_changed(x):
    untouched = scale(x, center=False, scale=False)
    untouched.iloc[0, 0] = 99

    assert x.iloc[0, 0] == 1
    assert len(pd.concat([scale(x), scale(x)])) == 6


def test_a_vector_is_one_column(x):
    assert scale(x["b"]).to_dict() == {"b": {"A": 1, "B": -1, "C": 0}}
    assert scale([1, None, 2, 3]).dropna()["V1"].tolist() == [-1, 0, 1]


def test_a_constant_column_is_named(x):
    with pytest.warns(FitWarning, match="column 'b'"):
        assert scale(x.assign(b=0.1))["b"].isna().all()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"center": "FALSE"}, "center must hold numbers"),
        ({"center": None}, "center must be True, False or finite"),
        ({"scale": 1}, "scale needs one number for each of the 2"),
        ({"scale": {"a": 1}}, "no value for the column 'b'"),
    ],
)
def test_a_bad_option_is_named(x, options, message):
    with pytest.raises(InputError, match=message):
        scale(x, **options)


@pytest.mark.parametrize("bad", [[], 3, np.zeros((2, 2, 2)), pd.Series([1, 2], dtype="category")])
def test_what_is_not_a_numeric_matrix_is_refused(bad):
    with pytest.raises(InputError, match=r"\bx\b"):
        scale(bad)
