"""The estimators give the numbers of the functions, alone and inside scikit-learn's tools."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GridSearchCV, KFold, PredefinedSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import pyimpl
from pyimpl.estimators import (
    GlmnetClassifier,
    GlmnetClassifierCV,
    GlmnetRegressor,
    GlmnetRegressorCV,
    PCRRegressor,
    PLSRegressor,
    SubsetRegressor,
)

HITTERS = pyimpl.dataset("Hitters").dropna()
X, Y = pyimpl.model_matrix("Salary ~ .", HITTERS).iloc[:, 1:], HITTERS["Salary"]
PAY = np.where(Y > 500, "rich", "poor")
WEIGHTS = np.arange(len(Y)) % 4 / 2
FOLDID = np.arange(len(Y)) % 5 + 1
OPTIONS = [
    {},
    {"alpha": 0.3, "standardize": False, "thresh": 1e-9},
    {"intercept": False, "lower_limits": -0.5, "penalty_factor": np.linspace(0.5, 2, 19)},
]
either_weights = pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])


def assert_same(candidate, reference):
    assert_allclose(candidate, reference, rtol=1e-9, atol=1e-12 * np.abs(reference).max(axis=None))


def coefficients(model):
    return np.append(model.intercept_, model.coef_)


@either_weights
@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_glmnet_regressor(family, options, weights):
    model = GlmnetRegressor(0.02, family=family, **options).fit(X, Y / 500, weights)

    fit = pyimpl.glmnet(X, Y / 500, lambda_=0.02, family=family, weights=weights, **options)
    assert_same(coefficients(model), fit.coef(0.02))
    assert_same(model.predict(X), fit.predict(X, 0.02, type="response"))


@either_weights
@pytest.mark.parametrize("options", OPTIONS)
def test_glmnet_classifier(options, weights):
    model = GlmnetClassifier(0.02, **options).fit(X, PAY, weights)

    fit = pyimpl.glmnet(X, PAY, lambda_=0.02, family="binomial", weights=weights, **options)
    assert_same(coefficients(model), fit.coef(0.02))
    assert_same(model.predict_proba(X)[:, 1], fit.predict(X, 0.02, type="response"))
    assert_array_equal(model.predict(X), fit.predict(X, 0.02, type="class"))


@either_weights
@pytest.mark.parametrize(
    ("model", "y"),
    [
        (GlmnetRegressorCV(), Y),
        (GlmnetRegressorCV(family="poisson", s="lambda.min", nlambda=20), Y),
        (GlmnetRegressorCV(alpha=0, lambda_=[1000, 100, 10], type_measure="mae", cv=4), Y),
        (GlmnetClassifierCV(nlambda=20), PAY),
        (GlmnetClassifierCV(nlambda=20, type_measure="auc", lambda_min_ratio=0.01), PAY),
    ],
)
def test_random_state_is_rs_seed(model, y, weights):
    model.set_params(random_state=7).fit(X, y, weights)

    names = ["alpha", "family", "lambda_", "nlambda", "lambda_min_ratio", "type_measure"]
    options = {name: getattr(model, name) for name in names}
    fit = pyimpl.cv_glmnet(X, y, weights=weights, nfolds=model.cv, rng=7, **options)
    assert_same(model.result_.cvm, fit.cvm)
    assert_same([model.lambda_min_, model.lambda_1se_], [fit.lambda_min, fit.lambda_1se])
    assert_same(coefficients(model), fit.coef(model.s))


def test_a_splitter_gives_the_folds():
    model = GlmnetRegressorCV(cv=PredefinedSplit(FOLDID)).fit(X, Y)

    assert_same(model.result_.cvm, pyimpl.cv_glmnet(X, Y, foldid=FOLDID).cvm)


@either_weights
@pytest.mark.parametrize(
    "options",
    [{}, {"method": "backward", "intercept": False}, {"force_in": "Errors", "force_out": [1]}],
)
@pytest.mark.parametrize("rule", [{"size": 11}, {"criterion": "bic"}, {"criterion": "cp"}])
def test_subsets(rule, options, weights):
    model = SubsetRegressor(nvmax=None, **rule, **options).fit(X, Y, weights)

    fit = pyimpl.regsubsets(X, Y, nvmax=None, weights=weights, **options)
    size = rule.get("size") or fit.choose(rule["criterion"]).size
    assert model.size_ == size
    assert set(model.get_feature_names_out()) == set(fit.coef(size).index) - {"(Intercept)"}
    assert_same(model.predict(X), fit.predict(X, size))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize(
    ("kind", "port"), [(PCRRegressor, pyimpl.pcr), (PLSRegressor, pyimpl.plsr)]
)
def test_components(kind, port, scale):
    model = kind(4, scale=scale).fit(X, Y)

    fit = port(X, Y, ncomp=4, scale=scale)
    assert_same(model.predict(X), fit.predict(X, 4))
    assert_same(model.transform(X), fit.scores)


def test_a_grid_search_over_sizes_is_cv_regsubsets():
    steps = make_pipeline(StandardScaler(), SubsetRegressor(), LinearRegression())
    grid = {"subsetregressor__size": range(1, 7)}
    search = GridSearchCV(steps, grid, cv=PredefinedSplit(FOLDID), scoring="neg_mean_squared_error")
    search.set_params(estimator=steps.set_output(transform="pandas")).fit(X, Y)

    choice = pyimpl.cv_regsubsets(X, Y, nvmax=6, foldid=FOLDID)
    assert_same(-search.cv_results_["mean_test_score"], choice.scores.loc[1:])
    assert list(search.best_estimator_[-1].feature_names_in_) == list(choice.coef().index[1:])


@pytest.mark.parametrize(
    ("model", "y", "option", "values"),
    [
        (GlmnetRegressor(), Y, "lambda_", [1e4, 10]),
        (GlmnetClassifier(), PAY, "lambda_", [10, 0.02]),
        (GlmnetRegressorCV(random_state=1), Y, "lambda_", [[2e4, 1e4], [20, 10]]),
        (PCRRegressor(), X["PutOuts"], "ncomp", [1, 19]),
        (PLSRegressor(), X["PutOuts"], "ncomp", [1, 19]),
    ],
)
def test_a_grid_search_finds_the_useful_value(model, y, option, values):
    steps = make_pipeline(StandardScaler(), model)
    name = f"{steps.steps[-1][0]}__{option}"

    search = GridSearchCV(steps, {name: values}, cv=KFold(3), error_score="raise").fit(X, y)

    assert search.best_params_ == {name: values[-1]}
