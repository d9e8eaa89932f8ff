import pickle

import numpy as np
import pandas as pd
import pytest

from pyimpl import InputError
from pyimpl._problem import regression_problem, resolve_inputs


@pytest.fixture
def data():
    columns = {"y": [1, 2, np.nan, 4, 5], "x": [3.0, 1, 4, 1, 5], "w": [1, 2, 3, 4, 5]}
    return pd.DataFrame(columns, index=list("ABCDE")).assign(g=list("uvuvu"))


@pytest.mark.parametrize("weights", ["w", [1, 2, 3, 4, 5], pd.Series(range(1, 6), list("ABCDE"))])
def test_weights_follow_the_subset_and_the_dropped_rows(data, weights):
    problem = regression_problem("y ~ x + g", data, subset=[4, 2, 0, 0, 1], weights=weights)

    assert list(problem.x.rows) == ["E", "A", "A", "B"]
    assert list(problem.x.columns) == ["x", "gv"]
    assert problem.y.tolist() == problem.weights.tolist() == [5, 1, 1, 2]


def test_a_matrix_gives_the_same_problem_as_its_formula(data):
    data = data.dropna()
    options = {"subset": ["E", "A", "A"], "weights": data["w"]}
    by_formula = regression_problem("y ~ x + w", data, **options)
    by_matrix = regression_problem(data[["x", "w"]], data["y"], **options)

    for problem in (by_formula, by_matrix):
        predictors = pickle.loads(pickle.dumps(problem.predictors))
        assert problem.x.values.tolist() == [[5, 5], [3, 1], [3, 1]]
        assert (problem.response, problem.weights.tolist()) == ("y", [5, 1, 1])
        assert predictors.matrix(data[["w", "x"]][:1]).values.tolist() == [[3, 1]]


def test_without_an_intercept_no_column_is_lost(data):
    problem = regression_problem("y ~ g - 1", data)

    assert not problem.intercept
    assert problem.predictors.matrix(data[:1]).values.tolist() == [[1, 0]]


def test_missing_new_values_are_refused_unless_allowed(data):
    predictors = regression_problem("y ~ x", data).predictors
    newdata = data.assign(x=np.nan)

    assert np.isnan(predictors.matrix(newdata, allow_na=True).values).all()
    with pytest.raises(InputError, match=r"newdata has a missing value .* row A, column x"):
        predictors.matrix(newdata)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("~ x", {}, "needs a response"),
        ("y ~ 1", {}, "no predictors"),
        ("g ~ x", {}, "response g cannot be used"),
        ("y ~ log(x - 1)", {}, r"infinite value .* row B, column log\(x - 1\)"),
        ("log(y - 1) ~ x", {}, "response log.* infinite value .* row A"),
        ("y ~ x", {"weights": [1, 2]}, "weights has 2 values"),
        ("y ~ x", {"weights": [1, 1, 1, -1, 1]}, "negative value in row D"),
        ("y ~ x", {"weights": "g"}, "weights cannot be used"),
        ("y ~ x", {"weights": 2}, "weights must be a vector"),
        ("y ~ x", {"weights": pd.Series(1, list("EDCBA"))}, "row labels of weights"),
        ("y ~ x", {"subset": []}, "subset selects no rows"),
    ],
)
def test_bad_input_names_its_cause(data, formula, options, message):
    with pytest.raises(InputError, match=message):
        regression_problem(formula, data, **options)


def test_inputs_come_by_position_or_by_keyword():
    assert resolve_inputs("y ~ x", None, data=1) == ("y ~ x", 1)
    assert resolve_inputs(None, None, formula="y ~ x", data=1) == ("y ~ x", 1)
    assert resolve_inputs(None, None, x=1, y=2) == resolve_inputs(1, 2) == (1, 2)


@pytest.mark.parametrize(
    ("first", "second", "keywords"),
    [
        ("y ~ x", None, {}),
        (1, None, {"data": 2}),
        ("y ~ x", 1, {"data": 2}),
        (None, 2, {"formula": 1}),
    ],
)
def test_mixed_up_inputs_are_refused(first, second, keywords):
    with pytest.raises(InputError, match="formula"):
        resolve_inputs(first, second, **keywords)


def test_a_mask_in_another_order_than_y_is_refused_though_x_has_no_labels():
    y = pd.Series([1.0, 3, 2, 5], list("abcd"))
    x = np.arange(4.0)[:, None]
    assert regression_problem(x, y, subset=y > 1).y.tolist() == [3, 2, 5]
    with pytest.raises(InputError, match="labels of subset differ from those of y"):
        regression_problem(x, y, subset=(y > 1)[::-1])
