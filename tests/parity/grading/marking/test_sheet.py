import math
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parity.execution.chunks import Chunk
from parity.execution.runs import Unreadable
from parity.grading.marking import shipped_assignments
from parity.grading.records import MarkVerdict, Typed, Work

ODD = [
    *(math.nan, math.inf, -1, 0, 0.5, 1e99, 1e308, 10**400, True, "text", "1e5", [], {}, [None]),
    *(Typed("1e999"), Typed("0e999"), Typed("1e-999"), Unreadable("a model"), [[1, 2], [3]]),
    *([1.5] * 100_000, list(range(100_000)), [True] * 777, [0], [1, 2], {"a": {"b": 1}}, ["a", 1]),
    *([0.0] * 100, [1e99] * 100, [[0.0] * 20] * 1000),
]


def causes(mark):
    return [cause.id for cause in mark.causes]


def losses(marks):
    return [name for name, mark in marks.items() if mark.points < mark.max_points]


@settings(max_examples=15)
@given(name=st.sampled_from(shipped_assignments()), data=st.data())
def test_any_value_gets_a_verdict(worked, name, data):
    assignment, values = worked(name)
    odd = st.sampled_from(range(len(ODD))).map(ODD.__getitem__)
    changes = data.draw(st.dictionaries(st.sampled_from(assignment.variables), odd, max_size=2))

    marks = assignment.mark(Work("python", values | changes))

    assert [mark.id for mark in marks] == [answer.id for answer in assignment.answers]


@pytest.mark.parametrize("value", [math.nan, -1, "text", [1.0, 2.0], Unreadable("a model"), True])
def test_an_impossible_error_loses_its_own_point(marks_with, value):
    assert losses(marks_with(ols_mse=value)) == ["ols_mse"]


@pytest.mark.parametrize(
    ("code", "found"),
    [
        ("ols.mse <- 1", "ols.mse"),
        ("ols_mse <- NA\n1 -> OLS_MSE", "OLS_MSE"),
        ("a, olsMse = 1, 2", "olsMse"),
        ("pls.mse <- 1", ""),
        ("ols.mse <- 1\nols_mse <- stop()", ""),
    ],
)
def test_a_missing_answer_is_told_of_a_name_that_is_nearly_its_own(worked, code, found):
    assignment, values = worked("islr-6.9")
    left = {name: value for name, value in values.items() if name != "ols_mse"}

    mark = assignment.mark(Work("r", left, code=(Chunk(code, "hw.R"),)))[1]

    assert (mark.id, mark.verdict, mark.points) == ("ols_mse", MarkVerdict.MISSING, 0)
    assert re.findall("You wrote `(.*?)`", mark.hint) == [found] * bool(found)


def test_a_wrong_error_is_left_to_a_person_and_not_given_away(marks_with, worked):
    mark = marks_with(ols_mse=worked("islr-6.9")[1]["ols_mse"] * 1.03)["ols_mse"]

    assert (mark.verdict, mark.points, mark.needs_review) == (MarkVerdict.UNEXPLAINED, 0, True)
    assert mark.expected == "1532351"
    assert not any(character.isdigit() for character in mark.hint)


@pytest.mark.parametrize("text", ["1532351", "1532350.54", "1.532e6", "1532000", "1530000"])
def test_a_value_is_judged_at_the_digits_typed(marks_with, text):
    assert marks_with(ols_mse=Typed(text))["ols_mse"].verdict == MarkVerdict.CORRECT


def test_one_digit_cannot_rule_out_a_leak(marks_with):
    assert marks_with(ols_mse=Typed("2e6"))["ols_mse"].needs_review


def test_a_slip_in_every_error_costs_once(marks_with, worked):
    roots = {name: value**0.5 for name, value in worked("islr-6.9")[1].items() if "mse" in name}

    marks = marks_with(**roots)

    assert losses(marks) == ["ols_mse"]
    assert causes(marks["pls_mse"]) == ["rmse_for_mse"]
    assert "only once" in marks["pls_mse"].hint


def test_the_points_of_a_shown_answer_do_not_reveal_a_hidden_slip(worked):
    assignment, values = worked("islr-6.9")
    answers = tuple(replace(one, hidden=one.id == "ols_mse") for one in assignment.answers)
    roots = {name: values[name] ** 0.5 for name in ("ols_mse", "pls_mse")}

    marks = replace(assignment, answers=answers).mark(Work("python", values | roots))

    assert losses({mark.id: mark for mark in marks}) == ["pls_mse"]


@pytest.mark.parametrize("factor", [0.985, 0.99, 1.01, 1.015, 1.02])
@pytest.mark.sampled(3)
def test_an_error_from_other_folds_is_not_blamed_on_a_slip(marks_with, worked, factor):
    error = worked("islr-6.11")[1]["ridge_mse"] * factor

    mark = marks_with("islr-6.11", ridge_mse=error)["ridge_mse"]

    assert mark.verdict == MarkVerdict.UNEXPLAINED
    assert "foldid" in mark.hint


def test_rows_from_the_wrong_base_cost_once(marks_with):
    marks = marks_with(language="toml")

    assert losses(marks) == ["train_rows"]
    assert causes(marks["train_rows"]) == ["row_base"]


def test_the_test_rows_given_as_training_rows_cost_once(marks_with, worked):
    marks = marks_with(train_rows=sorted({*range(777)} - {*worked("islr-6.9")[1]["train_rows"]}))

    assert losses(marks) == ["train_rows"]
    assert causes(marks["train_rows"]) == ["rows_swapped"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (list(range(777)), "no_test_rows"),
        (list(range(775)), "lopsided_split"),
        ([3, 4], "lopsided_split"),
        ([5, 9000], "impossible_value"),
    ],
)
def test_a_degenerate_split_is_named_and_its_errors_flagged(marks_with, rows, cause):
    marks = marks_with(train_rows=rows)

    assert cause in causes(marks["train_rows"])
    assert marks["train_rows"].points == 0
    assert marks["ols_mse"].needs_review


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("lasso_lambda", 1e6, "implausible_tuning"),
        ("ridge_lambda", -1, "impossible_value"),
        ("pls_ncomp", 40, "impossible_value"),
    ],
)
def test_a_tuning_value_must_be_plausible(marks_with, name, value, cause):
    assert causes(marks_with(**{name: value})[name]) == [cause]


@pytest.mark.parametrize(
    ("name", "changes", "answer"),
    [
        ("lecture", {"pca_share": [0.5, 0.5]}, "pca_share"),
        ("islr-6.10", {"beta": [[0.0] * 20] * 20}, "coef_distance"),
        ("islr-6.8", {"x": [1e99] * 100}, "best_coef"),
    ],
)
def test_what_no_recipe_can_give_is_unexplained(marks_with, name, changes, answer):
    assert marks_with(name, **changes)[answer].verdict == MarkVerdict.UNEXPLAINED


def test_the_best_method_follows_the_errors_reported(marks_with):
    mark = marks_with("islr-6.11", best_method="ridge")["best_method"]

    assert causes(mark) == ["not_the_smallest"]


def test_right_coefficients_under_wrong_names_are_refused(marks_with, worked):
    coef = worked("lecture")[1]["bic_coef"]
    swapped = coef | {"Hits": coef["Walks"], "Walks": coef["Hits"]}

    assert losses(marks_with("lecture", bic_coef=swapped)) == ["bic_coef"]
