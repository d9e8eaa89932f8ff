"""Where rounding decides R's answer a fit says so, and no stored case is of that kind."""

import warnings

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import parity
from parity import methods
from parity.cases.case import AGREEMENT, named_inputs
from parity.methods.cv_glmnet.rounding_cases import mixed_signs
from pyimpl import FitWarning, cv_glmnet, glmnet
from scripts.one_ulp import moved

STORED = [case for case in methods.select(["glmnet", "cv.glmnet"]) if case.expect == AGREEMENT]


def numbers(value, name=""):
    if isinstance(value, dict):
        for key, part in value.items():
            yield from numbers(part, f"{name}/{key}")
    elif np.asarray(value).dtype.kind in "fi":
        yield name, np.asarray(value, dtype=float)


@pytest.mark.filterwarnings("ignore::pyimpl.FitWarning")
def test_no_stored_case_depends_on_the_last_bit_of_its_inputs():
    fragile = []
    for case in STORED:
        inputs = named_inputs(case.port, case.inputs())
        answers = (numbers(case.port(**each)) for each in (inputs, moved(inputs, 0)))
        for (name, before), (_, after) in zip(*answers, strict=True):
            floor = 1e-9 * np.abs(before).max(initial=0)
            if before.shape != after.shape or not np.allclose(after, before, 0, floor):
                fragile.append(case.id + name)
    assert not fragile


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_a_path_that_a_limit_holds_still_warns_that_r_may_choose_another_model(family):
    with pytest.warns(FitWarning, match="R may choose another model"):
        glmnet(**mixed_signs(family)(), family=family, lower_limits=0)


def test_a_limit_that_never_holds_the_path_still_draws_no_warning():
    data = mixed_signs("binomial")()
    with warnings.catch_warnings(action="error"):
        glmnet(
            data["x"][["x0", "x3"]],
            data["y"],
            family="binomial",
            upper_limits=0,
            nlambda=20,
            lambda_min_ratio=0.01,
        )


@pytest.mark.parametrize("family", ["binomial", "poisson"])
def test_ridge_warns_of_a_column_that_is_exactly_uncorrelated(family):
    rows = np.arange(60)
    x = pd.DataFrame({"wave": np.sin(rows) + rows % 2, "balanced": rows // 2 % 3})
    with pytest.warns(FitWarning, match="column balanced is exactly uncorrelated"):
        glmnet(x, rows % 2, family=family, alpha=0)
    with warnings.catch_warnings(action="error"):
        glmnet(x, rows % 2, family=family)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "multinomial"])
def test_huge_column_means_cost_cross_validation_no_digits(family):
    data = mixed_signs("binomial")()
    x, options = (64 * data["x"]).round() / 64, {"family": family, "rng": 1, "nlambda": 10}
    near, far = (cv_glmnet(x + shift, data["y"], **options) for shift in (0, 2**30))
    assert_allclose(far.cvm, near.cvm, rtol=1e-12)
    assert_allclose(
        far.coef(s=0.01),
        glmnet(x + 2**30, data["y"], family=family, nlambda=10).coef(0.01),
        rtol=1e-6,
    )


@pytest.mark.live
def test_a_multinomial_path_follows_r_past_the_least_probability_and_warns():
    random = np.random.default_rng(3)
    x = random.standard_normal((90, 4))
    y = np.digitize(x[:, 0] + 0.3 * random.standard_normal(90), [-0.5, 0.5])
    lambdas = np.geomspace(0.3, 0.002, 12)
    with pytest.warns(FitWarning, match="all but separated"):
        fit = glmnet(x, y, family="multinomial", lambda_=lambdas)

    code = 'as.matrix(do.call(rbind, coef(glmnet::glmnet(x, y, "multinomial", lambda = l))))'
    in_r = parity.r(f"unname({code})", x=x, y=y, l=lambdas)
    assert_allclose(np.vstack(list(fit.coef().values())), in_r, rtol=0, atol=1e-11)
