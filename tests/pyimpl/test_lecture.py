import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import InputError, glmnet, lecture

RANDOM = np.random.default_rng(1)
X = RANDOM.normal(size=(50, 4))
Z = (X - X.mean(axis=0)) / X.std(axis=0)
Y = 30 * (Z @ [1, -2, 0, 0.5] + RANDOM.normal(size=50))


def test_converted_ridge_penalty_gives_the_lectures_closed_form():
    penalty = lecture.penalty_to_glmnet(100, Y, alpha=0)

    fit = glmnet(Z, Y, alpha=penalty.alpha, lambda_=penalty.lambda_, thresh=1e-24)

    expected = np.linalg.solve(Z.T @ Z + 100 * np.eye(4), Z.T @ Y)
    np.testing.assert_allclose(fit.beta.iloc[:, 0], expected, rtol=1e-8)


@given(st.floats(0, 1e6), st.floats(0, 1))
def test_penalties_convert_both_ways(strength, alpha):
    there = lecture.penalty_to_glmnet(strength, Y, alpha=alpha)

    back = lecture.penalty_from_glmnet(there.lambda_, Y, alpha=there.alpha)

    assert back == pytest.approx((strength, alpha))


def test_criteria_keep_the_labels_of_a_series():
    rss = pd.Series([9.0, 4.0], index=[1, 2])

    assert lecture.cp(rss, 10, rss.index + 1, sigma2=0.5).to_dict() == {1: 1.1, 2: 0.7}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lecture.cp(1.0, 10, 2, sigma2=0), "sigma2 must be positive"),
        (lambda: lecture.aic(-1.0, 10, 2), "rss must hold"),
        (lambda: lecture.bic(1.0, 0, 2), "n must be"),
        (lambda: lecture.aic_to_r(1.0, 10, of="step"), "of must be one of"),
        (lambda: lecture.penalty_to_glmnet(1, Y, alpha=2), "alpha must be"),
        (lambda: lecture.penalty_to_glmnet(1, 263, alpha=1), "y must be the response"),
        (lambda: lecture.penalty_to_glmnet(1, [1, np.nan], alpha=1), "y has a missing"),
    ],
)
def test_bad_input_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call()
