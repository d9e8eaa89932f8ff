"""What must hold however the solver reads x, and that its shortcuts change nothing."""

import _thread
import threading
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from parity.methods.glmnet.family_problems import wide_lifetimes
from pyimpl import FitWarning, cv_glmnet, glmnet
from pyimpl._inputs import numbered
from pyimpl.elnet import Observations, check_settings, designs, fit_path, solver
from pyimpl.elnet.kernels import elementary

seeds = st.integers(0, 10**6)
families = st.sampled_from(["gaussian", "binomial", "poisson"])
few = settings(max_examples=20, deadline=None)


def assert_same_path(candidate, reference):
    assert candidate.npasses == reference.npasses
    assert_allclose(candidate.lambda_, reference.lambda_, rtol=1e-10)
    assert_allclose(candidate.coef(), reference.coef(), rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("shape", [(80, 6), (20, 200)])
def test_a_path_that_ends_early_is_the_start_of_the_whole(problem, shape):
    x, y = problem(1, *shape)
    columns, ends = numbered("V", shape[1]), {0.2: 1.0, 1.0: 0.1}
    shared = solver.Solver(x, Observations.plain(y), check_settings(columns))
    for (alpha, end), path in zip(ends.items(), shared.fit_each(ends), strict=True):
        whole = fit_path(x, Observations.plain(y), check_settings(columns, alpha=alpha))
        count = np.count_nonzero(whole.lambdas >= end) + 1
        assert count < len(whole.lambdas)
        assert_array_equal(path.coefficients()[1:], whole.coefficients()[1:, :count])
        assert_allclose(path.intercepts, whole.intercepts[:count], rtol=1e-14)  # sums of those


@few
@given(seeds, families, st.sampled_from([0, 0.3, 1]), st.sampled_from([3, 10, 200]))
def test_a_converged_fit_meets_the_conditions_for_a_minimum(problem, seed, family, alpha, columns):
    x, y = problem(seed, 40, columns, family)
    penalty = 0.1
    fit = glmnet(x, y, family=family, alpha=alpha, lambda_=penalty, thresh=1e-20, maxit=10**7)

    slopes = fit.coef(penalty).to_numpy()[1:] * x.std(axis=0)
    residuals = y - fit.predict(x, penalty, type="response").to_numpy()
    ridge = penalty * (1 - alpha) / (y.std() if family == "gaussian" else 1)
    pull = residuals @ ((x - x.mean(axis=0)) / x.std(axis=0)) / len(y) - ridge * slopes
    assert residuals.mean() == pytest.approx(0, abs=1e-7)
    assert_allclose(pull[slopes != 0], penalty * alpha * np.sign(slopes[slopes != 0]), atol=1e-7)
    assert (np.abs(pull) <= penalty * alpha + 1e-7).all()


@few
@given(seeds, st.sampled_from(["covariance", "naive"]), st.sampled_from([0, 0.5, 1]), st.booleans())
def test_gram_matrix_and_residuals_give_one_path(problem, seed, mode, alpha, intercept):
    x, y = problem(seed, 30, 13)
    options = {"type_gaussian": mode, "alpha": alpha, "intercept": intercept}
    options["penalty_factor"] = np.arange(13) % 7
    reference = glmnet(x, y, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(solver, "_gram_pays", lambda *_: False)
        assert_same_path(glmnet(x, y, **options), reference)


@pytest.mark.parametrize("intercept", [True, False])
def test_grouped_steps_are_the_same_by_gram_matrix(problem, monkeypatch, intercept):
    x, y = problem(1, 60, 7)
    classes = np.argsort(np.argsort(y)) // 20
    options = {"family": "multinomial", "type_multinomial": "grouped", "intercept": intercept}
    options |= {"weights": np.arange(60) % 4, "nlambda": 10, "lambda_min_ratio": 0.05}
    reference = glmnet(x, classes, **options)
    monkeypatch.setattr(solver, "_gram_pays", lambda *_: False)
    candidate = glmnet(x, classes, **options)
    assert candidate.npasses == reference.npasses
    assert_allclose(candidate.coef(s=0), reference.coef(s=0), rtol=1e-8, atol=1e-9)


@few
@given(seeds, families, st.booleans(), st.sampled_from([0, 1e4]))
def test_screening_changes_no_bit(problem, seed, family, intercept, outlier):
    x, y = problem(seed, 30, 600, family)
    x[0, ::5] += outlier
    options = {"family": family, "intercept": intercept, "nlambda": 30}
    reference = glmnet(x, y, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(designs, "_LEAST_SCREENED_ENTRIES", 0)
        assert designs.Columns.of(x, screened=True).coarse.size
        screened = glmnet(x, y, **options)
    assert screened.npasses == reference.npasses
    assert_array_equal(screened.coef(), reference.coef())


@few
@given(seeds, families, st.sampled_from([6, 170]))
def test_each_fold_is_a_fit_to_the_other_rows(problem, seed, family, columns):
    x, y = problem(seed, 40, columns, family)
    cv = cv_glmnet(x, y, family=family, nfolds=4, nlambda=20, keep=True, rng=seed)
    for fold in range(1, 5):
        held_out = cv.foldid == fold
        alone = glmnet(x[~held_out], y[~held_out], family=family, nlambda=20)
        expected = alone.predict(x[held_out], cv.lambda_)
        assert_allclose(cv.fit_preval[held_out], expected, rtol=1e-8, atol=1e-9)


@pytest.mark.parametrize("shape", [(60, 8), (20, 600)])
@pytest.mark.parametrize("store", [np.asfortranarray, lambda x: x.repeat(2, axis=1)[:, ::2]])
def test_memory_order_does_not_matter(problem, shape, store):
    x, y = problem(1, *shape)
    x = np.ascontiguousarray(x)
    candidate, reference = (cv_glmnet(given, y, rng=1, nfolds=4) for given in (store(x), x))
    assert_same_path(candidate.glmnet_fit, reference.glmnet_fit)
    assert_allclose(candidate.cvm, reference.cvm, rtol=1e-10)


@pytest.mark.parametrize("grouped", [True, False])
def test_working_in_blocks_of_rows_changes_nothing(problem, monkeypatch, grouped):
    x, y = problem(1, 200, 5)
    options = {"rng": 1, "nfolds": 3, "grouped": grouped, "weights": np.arange(200) % 3}
    reference = cv_glmnet(x, y, **options)
    monkeypatch.setattr("pyimpl._triangles._GRAM_ENTRIES", 1)
    monkeypatch.setattr("pyimpl.elnet.validation._ROWS_AT_ONCE", 11)
    candidate = cv_glmnet(x, y, **options)
    assert_allclose([candidate.cvm, candidate.cvsd], [reference.cvm, reference.cvsd], rtol=1e-10)


@pytest.mark.parametrize(
    ("rows", "columns", "family"),
    [(900, 30, "gaussian"), (40, 2000, "gaussian"), (900, 30, "poisson")],
)
def test_any_thread_count_gives_the_same_bits(problem, monkeypatch, rows, columns, family):
    x, y = problem(1, rows, columns, family)
    curves = []
    for count in ("1", "3"):
        monkeypatch.setenv("PYIMPL_THREADS", count)
        curves.append(cv_glmnet(x, y, family=family, rng=1).cvm)
    assert_array_equal(*curves)


@pytest.mark.parametrize("shape", [(20_000, 40), (100, 6000)])
def test_peak_memory_stays_under_twice_the_input(monkeypatch, shape):
    monkeypatch.setenv("PYIMPL_THREADS", "2")
    x = np.random.default_rng(1).standard_normal(shape)
    y = x[:, :3].sum(axis=1) + np.sin(np.arange(len(x)))
    cv_glmnet(x, y, rng=1, nlambda=3)  # loads the kernels
    tracemalloc.start()
    cv_glmnet(x, y, rng=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2 * x.nbytes


@pytest.mark.parametrize("call", [glmnet, cv_glmnet])
def test_ctrl_c_stops_a_fit_that_would_run_for_hours(call):
    x = np.vander(np.linspace(1, 2, 5000), 14)[:, :-1]
    y = np.sin(40 * x[:, -1])
    call(x, y, nlambda=3)  # loads the kernels
    threads = threading.active_count()
    timer = threading.Timer(0.2, _thread.interrupt_main)
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        call(x, y, lambda_=[0, 0], thresh=1e-300, maxit=10**12)
    timer.join()
    assert threading.active_count() == threads


def test_a_path_that_diverges_ends_at_its_last_finite_point():
    x = np.column_stack([np.r_[np.zeros(1999), 1.0], np.arange(2000) % 2])
    y = np.r_[np.arange(1999) % 3, 1e9]
    with pytest.warns(FitWarning, match="diverged at lambda number 2"):
        fit = glmnet(x, y, family="poisson", lambda_=[1e12, 0])
    assert len(fit.lambda_) == 1
    assert np.isfinite(fit.coef()).all(axis=None)


def test_a_cox_fit_that_diverges_within_its_limits_warns():
    limits = {"lower_limits": -0.5, "upper_limits": 0.5, "standardize": False, "nlambda": 20}
    with pytest.warns(FitWarning, match="dev_ratio is not between 0 and 1"):
        fit = glmnet(**wide_lifetimes(54, tied=3)(), family="cox", cox_ties="efron", **limits)
    assert fit.dev_ratio[-1] < -9


def test_a_cox_path_ends_where_its_slopes_blow_up():
    data = wide_lifetimes(58, tied=3)()
    with pytest.warns(FitWarning, match="lambda number 8 did not converge"):
        fit = glmnet(**data, family="cox", cox_ties="efron", nlambda=20)
    assert len(fit.lambda_) == 7


def test_the_array_entrance_is_the_same_fit(hitters):
    x, y = hitters
    path = fit_path(x.to_numpy(), Observations.plain(y.to_numpy()), check_settings(x.columns))
    assert_array_equal(path.coefficients(), glmnet(x, y).coef())


@settings(deadline=None)
@given(st.floats(-708, 708))
def test_exp_and_log_are_accurate(value):
    assert elementary.exp(value) == pytest.approx(np.exp(value), rel=1e-15, abs=0)
    positive = np.exp(value)
    assert elementary.log(positive) == pytest.approx(np.log(positive), rel=1e-15, abs=0)


@pytest.mark.parametrize("family", ["gaussian", "binomial", "poisson"])
@pytest.mark.parametrize("seed", range(8))
def test_rounding_decides_nothing_where_limits_hold_the_fit_still(problem, seed, family):
    x, y = problem(seed, 90, 3, family)
    x = x / x.std(axis=0) - 5 * y[:, None]  # each slope would be negative
    cv = cv_glmnet(x, y, family=family, lower_limits=0, nfolds=3, rng=seed)
    assert len(cv.lambda_) == 100
    assert not cv.nzero.any()
    assert_allclose(cv.cvm, cv.cvm[0], rtol=1e-13)
    if family == "gaussian":
        assert cv.lambda_min == cv.lambda_[0]
