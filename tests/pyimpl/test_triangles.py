import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import pyimpl
from pyimpl import _triangles

TALL = 20_000  # rows, enough for several blocks and for the Gram matrix to be tried


@pytest.fixture
def qr_calls(monkeypatch):
    calls, factorised = [], _triangles._factorised
    monkeypatch.setattr(_triangles, "_factorised", lambda b: calls.append(1) or factorised(b))
    return calls


def tall(columns=6):
    random = np.random.default_rng(1)
    x = random.standard_normal((TALL, columns))
    return x, x[:, 0] - x[:, 1] + random.standard_normal(TALL), random.random(TALL)


def reference(x, y, weights):
    """The slopes and the RSS, by SVD."""
    roots = np.sqrt(weights)
    centred = np.column_stack([x, y])
    for _ in range(2):
        centred = centred - np.average(centred, axis=0, weights=weights)
    centred *= roots[:, None]
    slopes, rss, *_ = np.linalg.lstsq(centred[:, :-1], centred[:, -1], rcond=0)
    return slopes, rss[0]


@given(st.lists(st.integers(0, 40), min_size=1, max_size=8), st.integers(1, 12))
def test_any_blocks_give_a_triangle_with_their_cross_products(heights, width):
    random = np.random.default_rng(1)
    blocks = [random.standard_normal((height, width)) for height in heights]
    whole = np.vstack(blocks)

    factor = _triangles.triangle_by_qr(blocks)

    assert factor.shape == (min(whole.shape), width)
    assert not np.tril(factor, -1).any()
    assert_allclose(factor.T @ factor, whole.T @ whole, atol=1e-11)


@pytest.mark.parametrize("mean", [0, 1e5])
@pytest.mark.parametrize("order", "CF")
def test_well_conditioned_tall_data_need_no_qr_whatever_their_means(qr_calls, mean, order):
    x, y, weights = tall()
    x, weights[:15_000] = np.asarray(x + mean, order=order), 0
    slopes, rss = reference(x, y, weights)

    fit = pyimpl.lm(x, y, weights=weights)
    best = pyimpl.regsubsets(x, y, weights=weights)

    assert not qr_calls
    assert_allclose([fit.coef()[1:], best.coef(6)[1:]], [slopes] * 2, atol=1e-13)
    assert_allclose([fit.deviance, best.summary().rss[6]], rss, rtol=1e-13)
    assert_allclose(fit.fitted, fit.coef().iloc[0] + x @ slopes, atol=1e-8)


def test_a_tall_polynomial_of_degree_ten_takes_the_stable_route():
    grid = np.linspace(0, 1, TALL)
    x, y = grid[:, None] ** np.arange(1, 11), np.sin(20 * grid)
    slopes, _ = reference(x, y, np.ones(TALL))

    for coef in pyimpl.lm(x, y).coef(), pyimpl.regsubsets(x, y, nvmax=10).coef(10):
        assert_allclose(coef[1:], slopes, rtol=1e-7)  # a Gram matrix gives two digits


def test_a_near_perfect_tall_fit_keeps_the_digits_of_its_rss():
    x, noise, _ = tall()
    y = x.sum(axis=1) + 1e-6 * noise
    assert_allclose(pyimpl.lm(x, y).deviance, reference(x, y, np.ones(TALL))[1], rtol=1e-9)


def test_constant_and_repeated_tall_columns_are_aliased():
    x, y, _ = tall()
    x[:, 2], x[:, 5] = 0.1, x[:, 0]
    assert pyimpl.lm(x, y).coef().isna().tolist() == [0, 0, 0, 1, 0, 0, 1]


def test_an_infinite_value_in_a_late_block_is_named_by_its_own_row():
    x, y, _ = tall()
    data = pd.DataFrame(x).add_prefix("x").assign(y=y)
    data.loc[TALL - 1, "x3"] = np.inf
    with pytest.raises(pyimpl.InputError, match=f"infinite.* row {TALL - 1}, column x3"):
        pyimpl.lm("y ~ .", data)
