import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import parity
from parity.methods.data import x_and_y
from pyimpl import RNG, cv_glmnet, glmnet


def test_one_lambda_gives_a_series_and_several_a_frame(hitters):
    x, y = hitters
    fit = glmnet(x, y)
    assert list(fit.coef(s=50).index) == ["(Intercept)", *x.columns]
    assert fit.predict(x, s=50).index.equals(x.index)
    assert_array_equal(fit.coef(s=[5, 50]).iloc[:, 1], fit.coef(s=50))
    assert fit.predict(x).shape == (263, 80)
    assert_array_equal(fit.coef(), np.vstack([fit.a0, fit.beta]))
    assert fit.beta.shape == fit.dim
    assert_allclose(fit.deviance(), (fit.predict(x).sub(y, axis=0) ** 2).sum())


def test_new_columns_and_labelled_options_are_matched_by_name(hitters):
    x, y = hitters
    penalties = pd.Series(np.arange(1.0, 20), x.columns)
    fit = glmnet(x, y, penalty_factor=penalties[::-1], exclude=["Hits"])
    by_position = glmnet(x, y, penalty_factor=penalties.to_numpy(), exclude=[1])
    assert_array_equal(fit.predict(x.iloc[:, ::-1], 5), by_position.predict(x, 5))
    assert not fit.beta.loc["Hits"].any()


def test_nonzero_gives_positions_from_zero(hitters):
    fit = glmnet(*hitters)
    slopes = fit.coef(s=50).to_numpy()[1:]
    assert_array_equal(fit.predict(s=50, type="nonzero"), np.flatnonzero(slopes))


@pytest.mark.parametrize(
    ("label", "classes"),
    [
        (lambda high: high, [False, True]),
        (lambda high: np.where(high, 7, 3).tolist(), [3, 7]),
        (lambda high: np.where(high, "Banana", "apple"), ["apple", "Banana"]),
        (lambda high: list(np.where(high, "Banana", "apple")), ["apple", "Banana"]),
        (
            lambda high: high.map({True: "a", False: "z"}).astype(pd.CategoricalDtype(["z", "a"])),
            ["z", "a"],
        ),
        (lambda high: pd.DataFrame({"low": ~high, "high": high}), ["low", "high"]),
    ],
)
def test_the_second_class_is_modelled(hitters, label, classes):
    x, y = hitters
    fit = glmnet(x, label(y > 500), family="binomial", lambda_=0.05)
    assert list(fit.classnames) == classes
    assert fit.coef(0.05)["Hits"] > 0
    likely = fit.predict(x, 0.05, type="response") > 0.5
    assert list(fit.predict(x, 0.05, type="class")) == [classes[k] for k in likely.astype(int)]


def test_lambda_is_chosen_by_name_in_either_spelling(hitters):
    x, y = hitters
    cv = cv_glmnet(x, y, rng=1)
    assert_array_equal(cv.lambda_[cv.index], [cv.lambda_min, cv.lambda_1se])
    assert_array_equal(cv.coef(), cv.glmnet_fit.coef(cv.lambda_1se))
    assert_array_equal(cv.predict(x, "lambda_min"), cv.predict(x, s="lambda.min"))
    assert_array_equal(cv.coef("lambda.min"), cv.coef(cv.lambda_min))
    assert_array_equal(cv.glmnet_fit.coef(), glmnet(x, y).coef())


def test_a_stream_moves_on_and_a_seed_starts_afresh(hitters):
    stream = RNG(1)
    first, second = (cv_glmnet(*hitters, nlambda=3, rng=stream).foldid for _ in range(2))
    assert_array_equal(first, cv_glmnet(*hitters, nlambda=3, rng=1).foldid)
    assert (first != second).any()


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_a_result_neither_changes_nor_keeps_the_inputs(problem, family):
    x, y = problem(1, 400, 50, family)
    inputs = {"x": np.asfortranarray(x), "y": y, "weights": np.ones(400), "offset": np.zeros(400)}
    inputs |= {"lambda_": np.array([0.1, 0.5]), "penalty_factor": np.r_[np.inf, np.ones(49)]}
    inputs |= {"foldid": np.arange(400) % 3 + 1, "upper_limits": np.ones(50)}
    before = {name: values.copy() for name, values in inputs.items()}
    cv = cv_glmnet(**inputs, family=family)
    saved = pickle.dumps(cv)
    for name, values in inputs.items():
        assert_array_equal(values, before[name])
        values[:] = 0
    assert pickle.dumps(cv) == saved
    assert len(saved) < x.nbytes / 10


def test_a_result_is_immutable_also_after_pickling(hitters):
    original = cv_glmnet(*hitters, rng=1)
    for cv in (original, pickle.loads(pickle.dumps(original))):
        fit = cv.glmnet_fit
        with pytest.raises(dataclasses.FrozenInstanceError):
            cv.cvm = None
        for values in (cv.cvm, cv.foldid, fit.lambda_, fit.dev_ratio, fit.settings.penalty_factor):
            assert not values.flags.writeable
        intercepts = fit.a0
        intercepts[:] = 0
        assert fit.a0.all()
        assert_array_equal(cv.coef(), original.coef())


@pytest.mark.live
@pytest.mark.parametrize("name", ["Hitters", "Boston", "longley"])
def test_results_print_as_in_r(name):
    code = """set.seed(1); cv <- glmnet::cv.glmnet(as.matrix(x), y, nfolds = 4)
              list(cv = capture.output(cv), fit = capture.output(cv$glmnet.fit))"""
    printed = parity.r(code, **x_and_y(name))
    cv = cv_glmnet(**x_and_y(name), nfolds=4, rng=1)
    for result, lines in ((cv, printed["cv"]), (cv.glmnet_fit, printed["fit"])):
        assert repr(result).splitlines() == [line.rstrip() for line in lines[3:]]
