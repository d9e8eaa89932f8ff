from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import RNG, FitWarning, InputError, bootstrap_stepwise, dataset, lm, step, stepwise
from pyimpl.linear import search

CRITERIA = {
    "adjr2": lambda fit: -fit.summary().adj_r_squared,
    "press": lambda fit: fit.press(),
    "aic": lambda fit: fit.aic(),
    "aicc": lambda fit: fit.aicc(),
    "bic": lambda fit: fit.bic(),
}


def table(seed):
    random = np.random.default_rng(seed)
    data = pd.DataFrame(
        random.normal(size=(30, 4)) @ random.normal(size=(4, 4)), None, list("abcy")
    )
    return data.assign(f=random.permutation(list("uvw") * 10))


@given(st.integers(0, 10**6), st.sampled_from(list(CRITERIA)), st.sampled_from("01"))
def test_no_single_move_improves_the_chosen_model(seed, criterion, intercept):
    data, score = table(seed), CRITERIA[criterion]

    chosen = stepwise(f"y ~ {intercept} + .", data, criterion=criterion)

    for term in "abcf":
        neighbour = " + ".join([intercept, *sorted(set(chosen.terms) ^ {term})])
        assert score(lm(f"y ~ {neighbour}", data)) >= score(chosen) - 1e-9


@given(st.integers(0, 10**6), st.sampled_from(["backward", "both"]))
def test_every_term_kept_by_p_value_is_significant(seed, direction):
    chosen = stepwise("y ~ a + b + c", table(seed), direction=direction, criterion="p", level=0.1)

    assert (chosen.summary().coefficients["Pr(>|t|)"].iloc[1:] <= 0.1).all()


def test_backward_by_aic_is_step(hitters):
    chosen = stepwise("Salary ~ .", hitters, direction="backward")

    assert chosen.terms == step(lm("Salary ~ .", hitters)).terms


@pytest.mark.parametrize("criterion", ["press", "aic"])
def test_a_large_scope_coded_piecemeal_gives_the_same_moves(hitters, monkeypatch, criterion):
    pairs = map(":".join, combinations(["Hits", "CRBI", "Walks", "Years"], 2))
    formula = f"Salary ~ {' + '.join(pairs)} + Years + Walks + Division"
    at_once = stepwise(formula, hitters, criterion=criterion).anova

    monkeypatch.setattr(search, "_MOST_TERMS_AT_ONCE", 0)

    pd.testing.assert_frame_equal(stepwise(formula, hitters, criterion=criterion).anova, at_once)


@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
@pytest.mark.parametrize("criterion", ["p", "aic", "adjr2"])
def test_rounding_noise_earns_no_term_a_place(hitters, direction, criterion):
    formula = "I(2 * Hits + CRBI) ~ Walks + Hits + Runs + CRBI + RBI"

    with pytest.warns(FitWarning, match="fits perfectly"):
        chosen = stepwise(formula, hitters, direction=direction, criterion=criterion)

    assert set(chosen.terms) == {"Hits", "CRBI"}


def test_a_model_without_residuals_is_never_chosen(hitters):
    assert stepwise("Salary ~ .", hitters.head(6), direction="forward").df_residual == 1


def test_all_models_use_the_rows_that_are_complete_for_every_term():
    chosen = stepwise("Ozone ~ Temp + Solar.R", dataset("airquality"), criterion="p", level=1e-6)

    assert (chosen.terms, chosen.nobs, step(chosen, k=1000).nobs) == (["Temp"], 111, 111)


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (263, {"criterion": "AIC"}, "criterion must be one of"),
        (263, {"direction": "up"}, "direction must be one of"),
        (263, {"level": 5}, "level must be between"),
        (15, {"direction": "backward"}, "more rows than coefficients"),
        (15, {"criterion": "cp"}, "error variance"),
        (21, {"direction": "backward", "criterion": "aicc"}, "too few rows"),
    ],
)
def test_bad_input_names_its_cause(hitters, rows, options, message):
    with pytest.raises(InputError, match=message):
        stepwise("Salary ~ .", hitters.head(rows), **options)


def test_each_resample_is_a_stepwise_search_on_rs_sample():
    data, stream = table(1).assign(w=np.arange(30) % 3), RNG(4)
    formula = "y ~ a + b + c + f"

    stability = bootstrap_stepwise(formula, data, times=8, rng=4, weights="w")

    for _, chosen in stability.which.iterrows():
        rows = stream.sample(range(30), replace=True)
        assert set(chosen.index[chosen]) == set(
            stepwise(formula, data, subset=rows, weights="w").terms
        )
    assert stability.models.sum() == pytest.approx(1)
    assert "8 bootstrap resamples" in repr(stability)


def test_a_resample_may_lack_a_level():
    data = table(1).assign(
        f=["rare"] + ["common"] * 29, y=lambda data: data.y + 100 * (data.index == 0)
    )

    stream = RNG(1)
    has_level = [0 in stream.sample(range(30), replace=True) for _ in range(20)]

    assert bootstrap_stepwise("y ~ f", data, times=20, rng=1).which["f"].tolist() == has_level


def test_a_resample_that_cannot_be_searched_is_named():
    with pytest.raises(InputError, match=r"in resample \d+, the response y is constant"):
        bootstrap_stepwise([1.0, 2, 3], [0.0, 0, 1], rng=1)
