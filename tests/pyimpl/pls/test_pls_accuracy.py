"""Each route to a fold, against refits and against answers that are known exactly."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from pyimpl import FitWarning, pcr, plsr

pytestmark = pytest.mark.filterwarnings("error")

METHODS = pytest.mark.parametrize("method", [pcr, plsr])


def problem(rows, columns, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns))
    return x, x[:, 0] + random.normal(size=rows)


def least_squares(x, y):
    return np.linalg.lstsq(x - x.mean(axis=0), y - y.mean(), rcond=1e-10)[0]


def assert_folds_are_refits(method, x, y, **options):
    fit = method(x, y, validation="CV", segments=4, rng=1, **options)
    adj = 0
    for held in fit.validation.segments:
        kept = np.delete(np.arange(len(y)), held)
        refit = method(x, y, subset=kept, ncomp=fit.ncomp, **options).predict(x).to_numpy()
        pred = fit.validation.pred.to_numpy()[held]
        assert_allclose(pred, refit[held], rtol=1e-9, atol=1e-9 * np.median(np.abs(refit)))
        adj += ((refit - y[:, None]) ** 2).mean(axis=0) * len(held) / len(y)
    assert_allclose(fit.validation.adj, adj, rtol=1e-8)


@METHODS
@given(st.integers(0, 99), st.integers(8, 90), st.integers(1, 30), st.booleans(), st.booleans())
def test_folds_are_refits(method, seed, rows, columns, center, scale):
    assert_folds_are_refits(method, *problem(rows, columns, seed), center=center, scale=scale)


@METHODS
@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("shape", [(400, 7), (12, 20), (40, 3000)])
@pytest.mark.parametrize("trouble", ["x outlier", "y outlier", "units", "means"])
def test_awkward_folds_are_refits(method, scale, shape, trouble):
    x, y = problem(*shape)
    if trouble == "x outlier":
        x[3, 2] = 1e12
    elif trouble == "y outlier":
        y[3] = 1e12
    else:
        x = x * np.logspace(-7, 7, shape[1]) if trouble == "units" else x + 1e5
    assert_folds_are_refits(method, x, y, scale=scale)


@METHODS
@pytest.mark.parametrize("seed", range(5))
def test_components_after_convergence_leave_least_squares_alone(method, seed):
    x, y = problem(400, 60, seed)
    assert_allclose(method(x, y).coef(), least_squares(x, y), rtol=0, atol=1e-13)


@METHODS
@pytest.mark.parametrize("scale", [False, True])
def test_raw_powers_fit_like_orthogonal_polynomials(method, scale):
    age = np.random.default_rng(0).integers(18, 80, 300).astype(float)
    y = np.log(age) + np.sin(np.arange(300))
    fit = method(np.vander(age, 11)[:, :-1], y, scale=scale)
    assert_allclose(fit.fitted(10), np.polynomial.Legendre.fit(age, y, 10)(age), rtol=1e-7)


@METHODS
@pytest.mark.parametrize("shape", [(50, 9), (12, 30)])
def test_components_beyond_the_rank_add_nothing(method, shape):
    basis, y = problem(shape[0], 4)
    x = basis @ problem(4, shape[1], seed=1)[0] + 5

    with pytest.warns(FitWarning, match="only 4 of .* components exist in the data"):
        fit = method(x, y, validation="LOO")

    assert_allclose(fit.coef(), least_squares(x, y), atol=1e-12)
    assert fit.rmsep()[4:].nunique() == 1
    assert not fit.explvar().iloc[4:].any()


def test_pls_of_an_orthogonal_design_is_complete_after_one_step():
    x = np.array([[1.0, 1], [1, -1], [-1, 1], [-1, -1]])
    assert_allclose(plsr(x, 3 * x[:, 0]).coef([1, 2]), [[3, 3], [0, 0]])


@METHODS
@pytest.mark.parametrize("shape", [(30, 2000), (90, 300), (61, 60)])
@pytest.mark.parametrize(("x_mean", "y_mean"), [(0, 0), (1e4, 0), (1e4, 1e5)])
def test_the_defaults_on_wide_data_end_in_least_squares(method, shape, x_mean, y_mean):
    x, y = problem(*shape)
    assert_allclose(method(x + x_mean, y + y_mean).coef(), least_squares(x, y), atol=1e-9)
    assert_folds_are_refits(method, x + x_mean, y + y_mean)


@METHODS
@given(st.integers(0, 999), st.integers(16, 200), st.sampled_from(["copy", "constant", "dummies"]))
def test_exactly_dependent_columns_give_the_shortest_solution(method, seed, rows, kind):
    x, y = problem(rows, 1 + seed % 7, seed)
    extra = {"copy": x, "constant": np.full(rows, 0.1), "dummies": np.eye(3)[np.arange(rows) % 3]}
    x = np.column_stack([x, extra[kind]])
    with pytest.warns(FitWarning, match="add nothing"):
        assert_allclose(method(x, y).coef(), least_squares(x, y), atol=1e-11)


@METHODS
def test_a_dependent_column_among_many(method):
    x, y = problem(900, 60)
    x[:, 0] = x[:, 1] + x[:, 2]
    with pytest.warns(FitWarning, match="only 59 of 60"):
        assert_allclose(method(x + 20, y).coef(), least_squares(x, y), atol=1e-12)


@METHODS
@pytest.mark.parametrize("shape", [(2000, 60), (60, 900)])
def test_threads_do_not_change_a_bit(method, shape, monkeypatch):
    results = []
    for threads in "1", "3":
        monkeypatch.setenv("PYIMPL_THREADS", threads)
        results.append(method(*problem(*shape), validation="CV", rng=1).msep("all"))
    assert_array_equal(*results)


@METHODS
@pytest.mark.parametrize(("shape", "ncomp"), [((8000, 50), 50), ((100, 9000), 3)])
def test_memory_stays_under_twice_the_input(method, shape, ncomp, monkeypatch):
    monkeypatch.setenv("PYIMPL_THREADS", "1")
    x, y = problem(*shape)
    options = {"ncomp": ncomp, "scale": True, "validation": "CV", "rng": 1}
    method(x, y, **options)  # imports and compiles

    tracemalloc.start()
    method(x, y, **options)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 2 * x.nbytes
