import dataclasses
import pickle

import numpy as np
import pytest

import pyimpl

CARS = pyimpl.dataset("mtcars")
X, Y = CARS.drop(columns="mpg"), CARS["mpg"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "both"}, "method must be one of"),
        ({"nvmax": 0}, "nvmax must be at least 1"),
        ({"nbest": 1.5}, "nbest must be a whole number"),
        ({"nbest": 41}, "really_big=True"),
        ({"intercept": "FALSE"}, "intercept must be True or False"),
        ({"force_in": "weight"}, "force_in has the unknown label 'weight'"),
        ({"force_out": [10]}, "force_out has position 10"),
        ({"force_in": [0, 1], "nvmax": 2}, "must exceed the 2 columns of force_in"),
        ({"force_out": list(X)}, "leave no predictor"),
        ({"weights": np.ones(3)}, "weights has 3 values"),
        ({"weights": np.eye(32)[0]}, "response mpg is constant"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(pyimpl.InputError, match=message):
        pyimpl.regsubsets(X, Y, **options)


def test_constant_predictors_alone_are_refused():
    with pytest.raises(pyimpl.InputError, match="no predictor is left"):
        pyimpl.regsubsets(X * 0 + 0.1, Y)


@pytest.mark.parametrize(
    ("size", "rank", "named"), [(9, 1, "size"), (0, 1, "size"), (2, 2, "rank")]
)
def test_a_subset_that_was_not_searched_for_is_refused(size, rank, named):
    with pytest.raises(pyimpl.InputError, match=f"{named} must be from 1 to"):
        pyimpl.regsubsets(X, Y, force_in="wt").coef(size, rank=rank)


def test_the_null_model_predicts_the_mean():
    fit = pyimpl.regsubsets(X, Y)

    assert fit.coef(0).to_dict() == pytest.approx({"(Intercept)": Y.mean()})
    assert fit.predict(X, 0).tolist() == pytest.approx([Y.mean()] * 32)


def test_every_way_to_call_gives_one_answer():
    expected = pyimpl.regsubsets(X, Y, force_in=["hp"]).summary().rss.tolist()

    for fit in (
        pyimpl.regsubsets(formula="mpg ~ .", data=CARS, force_in="hp"),
        pyimpl.regsubsets(x=np.ascontiguousarray(X), y=Y.tolist(), force_in=2),
        pyimpl.regsubsets("mpg ~ .", CARS, force_in=X.columns == "hp"),
    ):
        assert fit.summary().rss.tolist() == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("by_formula", [False, True])
def test_a_missing_value_spoils_no_prediction_in_silence(by_formula):
    fit = pyimpl.regsubsets("mpg ~ .", CARS) if by_formula else pyimpl.regsubsets(X, Y)
    newdata = X.assign(wt=X.wt.where(X.index != "Valiant"))

    if by_formula:
        assert fit.predict(newdata, 1).isna().tolist() == (X.index == "Valiant").tolist()
    else:
        with pytest.raises(pyimpl.InputError, match="newdata has a missing value"):
            fit.predict(newdata, 1)


def test_inputs_and_result_stay_as_they_were():
    x, y, weights = np.array(X), np.array(Y), np.arange(32.0)
    fit = pyimpl.regsubsets(x, y, weights=weights)
    assert np.array_equal(np.c_[x, y, weights], np.c_[X, Y, np.arange(32)])
    rss, slopes = fit.summary().rss.tolist(), fit.coef(3).tolist()

    x[:], y[:], weights[:] = 0, 0, 0
    for returned in (fit.summary().rss, fit.coef(3)):
        returned[:] = 0
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.nn = 1

    copy = pickle.loads(pickle.dumps(fit))
    assert (copy.summary().rss.tolist(), copy.coef(3).tolist()) == (rss, slopes)


def test_the_summary_prints_like_rs():
    fit = pyimpl.regsubsets("mpg ~ hp + wt + qsec", CARS, nbest=2, force_in="qsec")

    assert repr(fit.summary()).splitlines() == [
        "Subset selection object",
        "3 Variables  (and intercept)",
        "     Forced in Forced out",
        "qsec      TRUE      FALSE",
        "hp       FALSE      FALSE",
        "wt       FALSE      FALSE",
        "2 subsets of each size up to 3",
        "Selection Algorithm: exhaustive",
        "         qsec hp  wt",
        '2  ( 1 ) "*"  " " "*"',
        '2  ( 2 ) "*"  "*" " "',
        '3  ( 1 ) "*"  "*" "*"',
    ]
