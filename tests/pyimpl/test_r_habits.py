"""What an R user types from memory works, or is refused with what to write."""

import pytest

import pyimpl
from pyimpl import InputError, dataset, glm, lm

CARS = dataset("mtcars")


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (lambda: pyimpl.confint, r"fit\.confint\(\)"),
        (lambda: pyimpl.Surv, "time and status"),
        (lambda: pyimpl.RNG(1).rgamma, "rnorm"),
        (lambda: lm("mpg ~ wt", CARS).coefficients, r"coef\(\)"),
        (lambda: lm("mpg ~ wt", CARS).AIC, "aic"),
        (lambda: lm("mpg ~ wt", CARS).drop1, r"pyimpl\.drop1"),
    ],
)
def test_a_name_that_is_lacking_has_an_alternative(typed, advice):
    with pytest.raises(AttributeError, match=advice):
        typed()


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        (lambda: lm("mpg ~ splines::ns(wt, 3)", CARS), "package's name"),
        (lambda: lm("mpg ~ wt", CARS, subset="cyl > 4"), "mask"),
        (lambda: lm("mpg ~ wt", CARS).predict(type="terms"), r"model_matrix\(\)"),
        (lambda: glm("mpg ~ wt", CARS).predict(type="terms"), r"model_matrix\(\)"),
        (lambda: pyimpl.prcomp(CARS).predict(CARS, type="response"), "leave it out"),
        (lambda: lm("mpg ~ cumsum(wt)", CARS), "make the result a column"),
        (lambda: lm("mpg ~ droplevels(cyl)", CARS), r"write factor\(x\)"),
        (lambda: pyimpl.pre_process(CARS, "medianImpute"), "fillna"),
        (lambda: pyimpl.pre_process(CARS.assign(kind="a")), "select_dtypes"),
    ],
)
def test_an_input_that_is_refused_has_an_alternative(typed, advice):
    with pytest.raises(InputError, match=advice):
        typed()


@pytest.mark.parametrize("fit", [lm, glm])
@pytest.mark.parametrize("formula", ["mpg ~ wt", "mpg ~ wt + offset(qsec)"])
def test_predict_adds_no_offset_that_the_fit_was_not_given(fit, formula):
    with pytest.raises(InputError, match="offset"):
        fit(formula, CARS).predict(CARS, offset=CARS["qsec"])


def test_predict_takes_the_type_that_is_the_default_in_r():
    fit = lm("mpg ~ wt", CARS)

    assert fit.predict(CARS, type="response").equals(fit.predict(CARS))


def test_step_says_why_a_poisson_fit_has_no_aic():
    with pytest.warns(pyimpl.FitWarning, match="not whole"):
        fit = glm("mpg ~ wt", CARS, family="poisson")

    with pytest.raises(InputError, match="whole numbers"):
        pyimpl.step(fit)


def test_fits_serve_as_the_bounds_of_a_scope():
    null, full = lm("mpg ~ 1", CARS), lm("mpg ~ wt + hp + drat", CARS)

    assert pyimpl.step(null, scope={"lower": null, "upper": full}).terms == ["wt", "hp"]
