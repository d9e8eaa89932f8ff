"""Inputs that R refuses and scikit-learn's users bring, and those that stay errors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.base import clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, ShuffleSplit, TimeSeriesSplit

import pyimpl
from pyimpl import FitWarning, InputError, estimators
from pyimpl.estimators import (
    GlmnetClassifier,
    GlmnetClassifierCV,
    GlmnetRegressor,
    GlmnetRegressorCV,
    PCRRegressor,
    PLSRegressor,
    SubsetRegressor,
)

RANDOM = np.random.default_rng(1)
X = RANDOM.standard_normal((40, 4))
Y = X @ [2, -1, 0, 0] + RANDOM.standard_normal(40)
ALL = [getattr(estimators, name)() for name in estimators.__all__]
POISSON = [GlmnetRegressor(family="poisson"), GlmnetRegressorCV(family="poisson")]
REGRESSORS = [model for model in ALL if not is_classifier(model)] + POISSON


@pytest.mark.parametrize("model", REGRESSORS, ids=repr)
@pytest.mark.parametrize(
    ("x", "y"),
    [(X, np.full(40, 3)), (X, np.zeros(40)), (np.ones((40, 2)), np.arange(40)), (X[:1], [2])],
    ids=["constant y", "zero y", "constant x", "one row"],
)
def test_with_nothing_to_learn_the_mean_is_predicted(model, x, y):
    model = clone(model).fit(x, y)

    assert_allclose(model.predict(x + 1), np.mean(y))
    assert model.result_ is None


@pytest.mark.filterwarnings("ignore::pyimpl.FitWarning")
@pytest.mark.parametrize("model", ALL + POISSON, ids=repr)
@given(n=st.integers(2, 12), p=st.integers(1, 5), seed=st.integers(0, 10**6))
def test_tiny_samples_are_fitted(model, n, p, seed):
    random = np.random.default_rng(seed)
    x, y = random.standard_normal((n, p)), np.append([0, 1], random.random(n - 2) < 0.3)
    model = clone(model)
    if "random_state" in model.get_params():
        model.set_params(random_state=seed, nlambda=10)

    assert np.isfinite(model.fit(x, y).predict(x)).all()
    assert model.coef_.size == p


def test_the_lasso_on_one_column_is_a_soft_threshold():
    x = X[:, 0]
    slope = (np.cov(x, Y, bias=True)[0, 1] / x.std() - 0.5) / x.std()

    assert_allclose(GlmnetRegressor(0.5, penalty_factor=[3]).fit(X[:, :1], Y).coef_, [slope])
    assert_allclose(GlmnetRegressor(0.5, upper_limits=1).fit(X[:, :1], Y).coef_, [1])


def test_a_rare_class_is_spread_over_the_folds():
    drawn = pyimpl.cv_glmnet(X, Y, rng=1).foldid
    y = drawn == 1

    model = GlmnetClassifierCV(random_state=1).fit(X, y)

    assert len(set(model.result_.foldid[y])) == y.sum()


def test_one_row_that_differs_cannot_be_cross_validated():
    with pytest.warns(FitWarning, match="too few rows differ"):
        model = GlmnetRegressorCV().fit(X, np.arange(40) == 0)

    assert_allclose(model.predict(X), 1 / 40)


def test_uncorrelated_columns_give_the_null_model():
    x = np.tile([[0, 0], [0, 1], [1, 0], [1, 1]], (5, 1))

    model = GlmnetClassifierCV(random_state=1).fit(x, x[:, 0] ^ x[:, 1])

    assert_allclose(model.predict_proba(x), 0.5)


def test_a_fit_that_fails_from_a_cold_start_reaches_the_optimum():
    random = np.random.RandomState(42)
    x, y, counts = random.rand(15, 30), random.randint(0, 3, 15) > 0, random.randint(0, 5, 15)
    x, y = x.repeat(counts, axis=0), y.repeat(counts)
    with pytest.raises(InputError, match="did not converge"):
        pyimpl.glmnet(x, np.column_stack([~y, y]), family="binomial", lambda_=0.01)

    model = GlmnetClassifier(0.01).fit(x, y)

    gradient = pyimpl.scale(x).to_numpy().T @ (y - model.predict_proba(x)[:, 1]) / len(y)
    active = model.coef_[0] != 0
    assert_allclose(gradient[active], 0.01 * np.sign(model.coef_[0, active]), rtol=0.05)
    assert np.abs(gradient).max() < 0.0105


def test_classes_are_in_scikit_learns_order():
    y = np.where(Y > 0, "apple", "Banana")

    model, peer = GlmnetClassifier(0, thresh=1e-14).fit(X, y), LogisticRegression(C=1e12, tol=1e-10)

    assert list(model.classes_) == ["Banana", "apple"]
    assert_allclose(model.predict_proba(X), peer.fit(X, y).predict_proba(X), atol=1e-5)


@pytest.mark.parametrize("kind", [PCRRegressor, PLSRegressor])
def test_a_constant_column_is_left_out_of_scaled_components(kind):
    padded = np.column_stack([np.full(40, 0.1), X])

    model = kind(2, scale=True).fit(padded, Y)

    assert_allclose(model.coef_, [0, *kind(2, scale=True).fit(X, Y).coef_])


def test_components_that_do_not_exist_have_zero_scores():
    with pytest.warns(FitWarning, match="only 2 components"):
        scores = PLSRegressor(4).fit(X[:3], Y[:3]).transform(X)

    assert scores.any(axis=0).tolist() == [True, True, False, False]


@pytest.mark.parametrize(
    ("model", "message", "size"),
    [(SubsetRegressor(9), "allow only 4", 4), (SubsetRegressor(nvmax=1), "best at nvmax=1", 1)],
)
def test_a_limit_on_the_size_is_reported(model, message, size):
    with pytest.warns(FitWarning, match=message):
        assert model.fit(X, Y).size_ == size


def test_repeated_rows_do_not_make_an_interpolation_the_best_subset():
    model = SubsetRegressor().fit(X[:5].repeat(4, axis=0), Y[:5].repeat(4))

    assert model.size_ < 4


def test_the_smallest_size_is_the_forced_columns():
    assert not SubsetRegressor(0).fit(X, Y).support_.any()
    assert list(SubsetRegressor(1, force_in=[3]).fit(X, Y).get_support(indices=True)) == [3]


@pytest.mark.parametrize("state", [lambda: 2**32 - 1, lambda: np.random.RandomState(3)])
def test_scikit_learns_random_states_repeat(state):
    first, second = (GlmnetRegressorCV(random_state=state()).fit(X, Y) for _ in range(2))

    assert list(first.result_.foldid) == list(second.result_.foldid)


@pytest.mark.filterwarnings("ignore::pyimpl.FitWarning")
@pytest.mark.parametrize(
    ("model", "message"),
    [
        (GlmnetRegressor(alpha=10), "the size of the penalty is lambda_"),
        (GlmnetRegressor(-1), "lambda_ must be at least 0"),
        (GlmnetRegressor([1, 2]), "lambda_ must be a finite number"),
        (GlmnetRegressor(family="binomial"), "family must be one of"),
        (GlmnetRegressor(family="poisson"), "y has a negative value"),
        (GlmnetRegressor(penalty_factor=[1, 2]), "penalty_factor has 2 values"),
        (GlmnetRegressor(maxit=1), "maxit=1"),
        (GlmnetRegressorCV(s="best"), "s must be one of"),
        (GlmnetRegressorCV(s=[1, 2]), "s must be one of"),
        (GlmnetRegressorCV(cv=2), "cv must be at least 3"),
        (GlmnetRegressorCV(cv=KFold(2)), "cv must hold out each row once"),
        (GlmnetRegressorCV(cv=TimeSeriesSplit()), "cv must hold out each row once"),
        (GlmnetRegressorCV(cv=ShuffleSplit(random_state=1)), "cv must hold out each row once"),
        (SubsetRegressor(criterion="r2"), "criterion must be one of"),
        (SubsetRegressor(force_in="age"), "unknown label 'age'"),
        (SubsetRegressor(1, force_in=[0, 1]), "size must be at least 2"),
        (SubsetRegressor(nvmax=1, force_in=[0, 1]), "nvmax must be at least 3"),
        (PCRRegressor(0), "ncomp must be at least 1"),
    ],
    ids=repr,
)
def test_bad_options_are_named(model, message):
    with pytest.raises(InputError, match=message):
        model.fit(X, Y)


def test_negative_weights_are_refused():
    with pytest.raises(InputError, match="weights has a negative value"):
        GlmnetRegressor().fit(X, Y, sample_weight=Y)
