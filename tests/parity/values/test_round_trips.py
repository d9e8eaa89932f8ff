import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

import parity
from parity.values import text
from parity.values.decoding import decode
from parity.values.encoding import encode
from parity.values.nodes import is_na_real

FRAME = pd.DataFrame(
    {
        "count": [1, 2],
        "some": pd.array([1, None], dtype="Int64"),
        "flag": pd.array([None, True], dtype="boolean"),
        "dose": [0.1, np.inf],
        "grade": pd.Categorical(["lo", None], ["lo", "hi"], ordered=True),
    },
    index=['"); q() #', "é"],
)


def through_json(value):
    return decode(text.from_plain(json.loads(text.dumps(text.to_plain(encode(value))))))


def through_r(value):
    return parity.r("x", x=value)


ROUTES = pytest.mark.parametrize(
    "through", [through_json, pytest.param(through_r, marks=pytest.mark.live)]
)


@ROUTES
@given(values=arrays(float, array_shapes(min_side=2), elements=st.floats(allow_nan=False)))
def test_doubles_come_back_bit_for_bit(through, values):
    back = through(values)
    assert back.shape == values.shape
    assert back.tobytes() == values.tobytes()


@ROUTES
def test_a_data_frame_keeps_its_types_levels_and_labels(through):
    pd.testing.assert_frame_equal(through(FRAME), FRAME)


@ROUTES
def test_nested_lists_and_text_survive(through):
    back = through({"a": [{"b": None}, "NA"], "text": ["NA", None, "日本"], "big": 2**40})
    assert back["a"] == [{"b": None}, "NA"]
    assert back["text"][0] == "NA"
    assert back["text"][1] is pd.NA
    assert back["text"][2] == "日本"
    assert back["big"] == 2**40


@pytest.mark.live
@ROUTES
def test_na_and_nan_stay_apart(through):
    values = through(parity.r("c(NA, NaN, 1)"))
    assert is_na_real(values).tolist() == [True, False, False]
    assert parity.r("is.nan(x)", x=values).tolist() == [False, True, False]


@pytest.mark.live
def test_dimnames_and_repeated_names_survive():
    matrix = parity.r("matrix(1:4, 2, dimnames = list(c('a', 'b'), c('u', 'v')))")
    assert matrix.to_dict() == {"u": {"a": 1, "b": 2}, "v": {"a": 3, "b": 4}}
    assert parity.r("Titanic")["Crew", "Male", "Adult", "No"] == 670
    assert list(parity.r("list(a = 1, a = 2, 3)").values()) == [1, 2, 3]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (2**60 + 1, "exactly"),
        (1j, "complex"),
        (pd.Series([1, "a"]), "int, str"),
        (print, "function"),
    ],
)
def test_what_r_cannot_hold_is_refused(value, cause):
    with pytest.raises(parity.ParityError, match=cause):
        encode(value)
