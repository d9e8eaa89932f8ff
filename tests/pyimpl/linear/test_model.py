import dataclasses
import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import FitWarning, InputError, dataset, lm

# As R prints it, but for the call, the quotes and trailing spaces.
R_SUMMARY = """\
Call:
lm(formula = Salary ~ Hits + Division + CRBI)

Residuals:
    Min      1Q  Median      3Q     Max
-873.68 -176.98  -42.96  118.64 2081.89

Coefficients:
              Estimate Std. Error t value Pr(>|t|)
(Intercept)   37.44714   60.50847   0.619   0.5365
Hits           3.17264    0.47406   6.692 1.35e-10 ***
DivisionW   -139.99928   41.67983  -3.359   0.0009 ***
CRBI           0.68915    0.06594  10.451  < 2e-16 ***
---
Signif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

Residual standard error: 336.7 on 259 degrees of freedom
  (59 observations deleted due to missingness)
Multiple R-squared:  0.4492,\tAdjusted R-squared:  0.4428
F-statistic: 70.41 on 3 and 259 DF,  p-value: < 2.2e-16"""


def test_summary_prints_as_in_r():
    assert repr(lm("Salary ~ Hits + Division + CRBI", dataset("Hitters")).summary()) == R_SUMMARY


@pytest.mark.parametrize(
    ("formula", "rows", "text"),
    [
        ("Salary ~ 0", 20, "No Coefficients"),
        ("Salary ~ Hits + Runs", 3, "ALL 3 residuals are 0"),
        ("Salary ~ Hits + I(2 * Hits)", 20, "(1 not defined because of singularities)"),
        ("Salary ~ Hits", 4, "-Alan Ashby"),
    ],
)
def test_unusual_summaries_print(hitters, formula, rows, text):
    assert text in repr(lm(formula, hitters.head(rows)).summary())


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_press_equals_refitting_without_each_row(seed, columns):
    random = np.random.default_rng(seed)
    x, y, weights = random.normal(size=(12, columns)), random.normal(size=12), random.random(12)

    errors = [
        y[row] - lm(x, y, weights=weights, subset=np.arange(12) != row).predict(x)[row]
        for row in range(12)
    ]

    assert lm(x, y, weights=weights).press() == pytest.approx(weights @ np.square(errors))


def test_rows_factorised_in_blocks_give_the_same_fit():
    random = np.random.default_rng(1)
    x, y = random.normal(size=(90_000, 2)), random.normal(size=90_000)
    weights = (np.arange(90_000) > 40_000) * 1.0  # the first block has no row with weight

    expected = np.linalg.lstsq(np.c_[np.ones(90_000), x][40_001:], y[40_001:])[0]

    np.testing.assert_allclose(lm(x, y, weights=weights).coef(), expected, rtol=1e-9)


@pytest.mark.parametrize(("share", "aliased"), [(0.99e-7, True), (1.01e-7, False)])
def test_a_column_is_aliased_below_the_tolerance(share, aliased):
    x = 1 + share * np.array([1.0, -1, 1, -1])

    assert np.isnan(lm(x, [1, 2, 4, 3]).coef().iloc[1]) == aliased


def test_predictions_warn_only_where_aliasing_leaves_them_open(hitters):
    data = hitters.assign(Twice=2 * hitters.Hits)
    fit = lm("Salary ~ Hits + Twice", data)

    with warnings.catch_warnings(action="error"):
        pd.testing.assert_series_equal(fit.predict(data), fit.fitted)
    with pytest.warns(FitWarning, match="aliased"):
        fit.predict(data.assign(Twice=1))


def test_matrix_columns_keep_their_names_and_match_by_name(hitters):
    x = hitters[["Hits", "Runs"]].set_axis(["a b", "y"], axis=1)
    fit = lm(x=x, y=hitters.Salary.to_numpy())

    assert fit.coef().index.tolist() == ["(Intercept)", "a b", "y"]
    pd.testing.assert_series_equal(fit.predict(x[["y", "a b"]]), fit.fitted)


def test_a_fit_and_its_inputs_do_not_affect_each_other(hitters):
    x, y = hitters[["Hits", "Runs"]].to_numpy(dtype=float).copy(), np.array(hitters.Salary)
    original = x.copy()
    fit = lm(x, y)
    press = fit.press()
    np.testing.assert_array_equal(x, original)

    x[:], y[:] = 0, 0
    coefficients = fit.coef()
    coefficients[:] = 0

    assert fit.press() == press
    assert fit.coef().all()
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit.rank = 1


def test_a_fit_pickles(hitters):
    fit = lm("log(Salary) ~ poly(Hits, 2) + League", data=hitters, weights="Years")
    copy = pickle.loads(pickle.dumps(fit))

    pd.testing.assert_series_equal(copy.predict(hitters), fit.predict(hitters))
    assert repr(pickle.loads(pickle.dumps(copy.summary()))) == repr(fit.summary())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda data: lm("Salary ~ Hitz", data), "no column 'Hitz'"),
        (lambda data: lm("League ~ Hits", data), "response League"),
        (lambda data: lm("Salary ~ Hits", data.assign(Salary=1)), "Salary is constant"),
        (lambda data: lm("Salary ~ Hits", data.assign(Hits=np.inf)), "infinite.*Hits"),
        (lambda data: lm("Salary ~ Hits", data, weights=-data.Years), "weights has a negative"),
        (lambda data: lm("Salary ~ Hits", data.head(0)), "data is empty"),
        (lambda data: lm(data[["Hits"]], data.Salary[::-1]), "row labels of y"),
        (lambda data: lm(data[["League"]], data.Salary), "'League' of x is not numeric"),
        (lambda data: lm("Salary ~ Hits"), "formula and data"),
        (lambda data: lm("Salary ~ Hits", data).extract_aic(scale=-1), "scale must be"),
    ],
)
def test_bad_input_names_its_cause(hitters, call, message):
    with pytest.raises(InputError, match=message):
        call(hitters)


@given(st.text(st.sampled_from('a `\\"\n\x01$:é'), min_size=1, max_size=6))
def test_the_columns_of_x_keep_their_names_whatever_they_hold(name):
    x = pd.DataFrame({name: [1.0, 2, 4, 8], "z": [0.0, 1, 0, 3]})
    assert lm(x, [1.0, 3, 2, 5]).coef().index.tolist() == ["(Intercept)", name, "z"]
