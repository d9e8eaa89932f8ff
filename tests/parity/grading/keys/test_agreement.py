"""Which values are the key's. Each way of reading generously has a mistake that it must refuse."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.grading.keys.agreement import match
from parity.grading.keys.evidence import evidence
from parity.grading.keys.grids import grid_of
from parity.grading.keys.key import KeyAnswer
from parity.grading.keys.tables import asked_part
from parity.grading.records import Typed

COEFS = pd.Series({"(Intercept)": 5.123456789, "x": -0.7654321, "gb": 0.012345678})
TABLE = pd.DataFrame([[50, 4], [9, 37]], ["No", "Yes"], ["No", "Yes"])
MEANS = pd.DataFrame([[1.5, 2.25], [3.125, 4.75]], ["A", "B"], ["low", "high"])
RATES = {"sens": 0.8123456, "spec": 0.9123456}
GROUPS = [1, 1, 2, 2, 3, 3]


def agrees(value, expected, **keys):
    return bool(match(KeyAnswer("a", "value", **keys), grid_of(value), grid_of(expected)))


@pytest.mark.parametrize(
    ("expected", "right", "wrong", "keys"),
    [
        (COEFS, COEFS.to_numpy()[:, None], COEFS.to_numpy()[::-1], {}),
        (
            COEFS,
            {"g[T.b]": 0.012345678, "Intercept": 5.123456789, "x": -0.7654321},
            {"x": 0.012345678, "Intercept": 5.123456789, "g[T.b]": -0.7654321},
            {},
        ),
        (COEFS, [5.123, -0.765, 0.012], [5.123, -0.766, 0.012], {}),
        (1532351.7, Typed("1530000"), Typed("1540000"), {}),
        (TABLE, TABLE.iloc[::-1], TABLE.T, {}),
        (TABLE, TABLE.to_numpy().tolist(), [[50, 4], [10, 36]], {}),
        (
            TABLE.set_axis(["FALSE", "TRUE"]),
            TABLE.set_axis(["FALSE", "TRUE"], axis=1),
            TABLE.set_axis(["FALSE", "TRUE"]).T,
            {},
        ),
        (TABLE.iloc[:1], [[50, 4], [0, 0]], [[50, 4], [0, 1]], {}),
        (MEANS, MEANS.T, MEANS.set_axis(["B", "A"]), {}),
        (MEANS, MEANS.stack().reset_index(), MEANS.set_axis(["B", "A"]).stack().reset_index(), {}),
        (
            RATES,
            {"specificity": 0.9123456, "sensitivity": 0.8123456},
            {"specificity": 0.8123456, "sensitivity": 0.9123456},
            {},
        ),
        ({"n": 9, "ends": [1.5, 2.5]}, {"ends": (1.5, 2.5), "n": 9}, {"n": 9, "ends": 1.5}, {}),
        ("Sepal.Length", "sepal_length", "Sepal.Width", {}),
        (True, "Yes", "no", {}),
        ("No", False, True, {}),
        (["Up", "Down", "Up"], [1, 0, 1], [0, 1, 0], {}),
        (np.array([], dtype=object), [], ["x"], {}),
        (3.2e-30, 3.2e-30 * (1 + 1e-9), 4.1e-25, {}),
        (3.21e-14, 1 - (1 - 3.21e-14), 3.5e-14, {}),
        (["a", "b"], ["B", "A"], ["a", "c"], {"up_to": "order"}),
        ([0.6, -0.8], [-0.6, 0.8], [0.6, 0.8], {"up_to": "sign"}),
        (GROUPS, list("ccaabb"), list("cacabb"), {"up_to": "labels"}),
        ([20, 13, 17], [17, 20, 13], [21, 12, 17], {"up_to": "labels"}),
        ([12, 12, 8], [8, 12, 12], [1, 1, 30], {"up_to": "labels"}),
        ([1.5, 2.5], {"train": 1.5, "test": 2.5}, {"train": 2.5, "test": 1.5}, {}),
        ([1.5, 2.5], {"Yes": 2.5, "No": 1.5}, {"a": 2.5, "b": 1.5}, {}),
        (TABLE.iloc[::-1], TABLE, [37, 4], {}),
        (pd.DataFrame({"k": [1, 3], "e": [0.5, 0.25]}), [0.5, 0.25], [0.25, 0.5], {}),
        (
            pd.Series({"b": 2.5, "a": 1.5, "c": 1.5}),
            pd.Series({"b": 2.5, "c": 1.5, "a": 1.5}),
            pd.Series({"a": 2.5, "b": 1.5, "c": 1.5}),
            {"is_ranked": True},
        ),
        (0.2, 0.225, 0.235, {"relative": 0.15}),
        (
            pd.Series({"b": 2.5, "a": 1.5}),
            [2.5, 1.5],
            pd.Series({"a": 1.5, "b": 2.5}),
            {"is_ranked": True},
        ),
    ],
)
def test_a_right_value_agrees_and_its_look_alike_does_not(expected, right, wrong, keys):
    assert agrees(right, expected, **keys)
    assert not agrees(wrong, expected, **keys)


@given(
    values=st.lists(st.floats(0.5, 1e4).map(lambda x: x * np.pi), min_size=1, max_size=6),
    factor=st.sampled_from([1.001, 0.99, -1, np.nan, np.inf]),
    data=st.data(),
)
def test_no_changed_entry_agrees(values, factor, data):
    changed = np.array(values)
    changed[data.draw(st.integers(0, len(values) - 1))] *= factor

    assert agrees(values, values)
    assert not agrees(changed, values)


CELLS = st.sampled_from([0, 1, 2, 2.5, -7.25, np.nan, np.inf, True, None, "a", "No", "Jan"])
LABELS = st.sampled_from(["a", "b", "0", "1", "2", "No", "Yes", "Jan", "2023-01", "", "Intercept"])


@st.composite
def tables(draw):
    rows, columns = draw(st.integers(0, 4)), draw(st.integers(1, 3))
    kinds = [draw(st.sampled_from([st.integers(0, 2), st.floats(0, 1), CELLS])) for _ in "abc"]
    table = pd.DataFrame({at: [draw(kinds[at]) for _ in range(rows)] for at in range(columns)})
    for axis, length in enumerate(table.shape):
        if draw(st.booleans()):
            table = table.set_axis([draw(LABELS) for _ in range(length)], axis=axis)
    return draw(st.sampled_from([table, table.iloc[:, 0], table.to_numpy()]))


@given(
    value=tables(),
    other=tables(),
    keys=st.sampled_from(
        [{}, {"is_ranked": True}, {"by_row": True}]
        + [{"up_to": it} for it in ("sign", "labels", "order")]
    ),
)
def test_any_two_values_can_be_held_together(value, other, keys):
    """An edited key may give anything, and one error would end the search for a cause."""
    answer, own, others = KeyAnswer("a", "value", **keys), grid_of(value), grid_of(other)

    part = asked_part(answer, value, others)
    assert part is None or part.cells.size
    if found := match(answer, own, others):
        assert found.cells.size == found.wanted.size
    if found := match(answer, own, own):
        assert evidence(answer, own, found, others) >= 0


def test_a_share_of_few_rows_proves_little_and_a_long_number_much():
    def digits(value, right):
        answer, grid = KeyAnswer("a", "value"), grid_of(value)
        return evidence(answer, grid, match(answer, grid, grid), grid_of(right))

    assert digits(23 / 131, 19 / 131) < 1.5
    assert digits(114 / 159, 115 / 159) < 1.5  # the first is also 38 of 53
    assert digits(np.pi, 3.2) > 6


def test_one_name_on_every_entry_is_no_label():
    assert grid_of(pd.Series([1.5, 2.5], index=["time", "time"])).labels == (None,)
