"""What must hold for several responses, Cox models, sparse x, relaxed fits and their assessment."""

import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import pyimpl
from pyimpl import InputError, cv_glmnet, glmnet
from pyimpl.elnet import designs

seeds = st.integers(0, 10**6)
few = settings(max_examples=8, deadline=None, derandomize=True)
KINDS = {
    "multinomial": {"family": "multinomial"},
    "grouped": {"family": "multinomial", "type_multinomial": "grouped"},
    "mgaussian": {"family": "mgaussian"},
    "cox": {"family": "cox"},
    "gaussian": {"family": "gaussian"},
}


def made(kind, seed=1, rows=60, columns=5):
    random = np.random.default_rng(seed)
    x = random.standard_normal((rows, columns)) * (random.random((rows, columns)) < 0.5)
    noisy = x[:, :3] + random.standard_normal((rows, 3))
    y = {
        "mgaussian": pd.DataFrame(noisy, columns=list("abc")),
        "cox": np.column_stack([np.ceil(np.exp(noisy[:, 0])), np.arange(rows) % 4 > 0]),
        "gaussian": noisy[:, 0],
    }.get(kind, np.array(list("abc"))[noisy[:, 0].argsort().argsort() % rows * 3 // rows])
    return {"x": x, "y": y, **KINDS[kind], "nlambda": 12, "lambda_min_ratio": 0.05}


@pytest.mark.parametrize("kind", KINDS)
@few
@given(seeds, st.booleans())
def test_sparse_x_gives_the_dense_fit(kind, seed, standardize):
    data = made(kind, seed, 30, 130) | {"standardize": standardize, "weights": np.arange(30) % 7}
    dense, sparse = glmnet(**data), glmnet(**data | {"x": scipy.sparse.coo_matrix(data["x"])})
    assert sparse.npasses == dense.npasses
    assert_allclose(sparse.path.coefficients(), dense.path.coefficients(), atol=1e-9)


def test_sparse_x_is_never_made_dense():
    x = scipy.sparse.random(4000, 3000, 0.001, "csr", random_state=np.random.default_rng(1))
    y, options = x[:, :30].sum(axis=1).A1 + np.sin(np.arange(4000)), {"nlambda": 5, "nfolds": 3}
    cv_glmnet(x[:, :600], y, **options)  # loads the kernels
    tracemalloc.start()
    cv_glmnet(x, y, **options).predict(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4000 * 3000 * 8 / 20


@pytest.mark.parametrize("kind", ["multinomial", "grouped", "mgaussian", "cox"])
def test_screening_changes_no_bit(kind, monkeypatch):
    data = made(kind, rows=30, columns=600)
    reference = glmnet(**data)
    monkeypatch.setattr(designs, "_LEAST_SCREENED_ENTRIES", 0)
    assert_array_equal(glmnet(**data).path.coefficients(), reference.path.coefficients())


def test_a_path_that_outgrows_its_room_is_the_one_that_had_room():
    data = made("gaussian", rows=10, columns=200) | {"alpha": 0.01}
    fit = glmnet(**data)
    assert fit.df[0] == 0 < 2 * 10 + 32 < fit.df[-1]
    roomy = np.tile(data["x"], (10, 1)), np.tile(data["y"], 10)
    assert_allclose(
        fit.coef(), glmnet(**data | dict(zip("xy", roomy, strict=True))).coef(), atol=1e-9
    )


@few
@given(seeds)
def test_a_converged_relaxed_fit_is_least_squares_on_the_chosen_columns(seed):
    data = made("gaussian", seed)
    fit = glmnet(**data, relax=True, thresh=1e-24)
    chosen = fit.predict(s=fit.lambda_[3], type="nonzero")
    refit = pyimpl.lm(data["x"][:, chosen], data["y"]).coef()
    assert_allclose(fit.relaxed.coef().iloc[[0, *chosen + 1], 3], refit, rtol=1e-8)
    later = pyimpl.relax_glmnet(glmnet(**data, thresh=1e-24), data["x"], data["y"])
    assert_array_equal(later.coef(gamma=0.5), fit.coef(gamma=0.5))


@pytest.mark.parametrize("kind", ["multinomial", "mgaussian"])
def test_one_lambda_gives_a_frame_and_several_a_dict_of_frames(kind):
    data = made(kind)
    fit = pickle.loads(pickle.dumps(glmnet(**data)))
    for one, several in [
        (fit.coef(0.1), fit.coef([0.1, 0.2])),
        (fit.predict(data["x"], 0.1), fit.predict(data["x"], [0.1, 0.2])),
    ]:
        assert list(one.columns) == list(several) == ["a", "b", "c"]
        assert_allclose(one["b"], several["b"].iloc[:, 0])
    panels = fit.plot(ax=Figure().subplots(3))
    assert panels[1].get_ylabel() == "Coefficients: Response b"


@pytest.mark.parametrize("kind", ["multinomial", "mgaussian", "gaussian"])
def test_assessing_the_held_out_predictions_gives_the_curve(kind):
    data = made(kind)
    cv = cv_glmnet(**data, keep=True, rng=1, nfolds=3, type_measure="mae")
    found = pyimpl.assess_glmnet(cv.fit_preval, newy=data["y"], family=data["family"])
    assert_allclose(found["mae"], cv.cvm)


def test_new_rows_may_lack_a_class_but_not_bring_one():
    data = made("multinomial")
    fit, some = glmnet(**data), data["y"] != "a"
    table = pyimpl.confusion_glmnet(fit, data["x"][some], data["y"][some], s=0.01)
    assert table.sum().to_dict() == {"b": 20, "c": 20}
    with pytest.raises(InputError, match="has the class 'z'"):
        pyimpl.assess_glmnet(fit, data["x"][:2], ["a", "z"])


@few
@given(seeds)
def test_the_concordance_counts_pairs(seed):
    random = np.random.default_rng(seed)
    risk, time, weights = random.integers(1, 6, (3, 25))
    died = np.arange(25) % 3 > 0
    outlived = (time > time[:, None]) | ((time == time[:, None]) & ~died)
    pairs = np.outer(weights * died, weights) * outlived
    expected = (pairs * (np.sign(risk[:, None] - risk) + 1) / 2).sum() / pairs.sum()
    assert pyimpl.cindex(risk, np.column_stack([time, died]), weights) == pytest.approx(expected)


def test_printed_relaxed_fits(file_regression):
    cv = cv_glmnet(**made("gaussian"), relax=True, maxp=3, rng=1)
    file_regression.check(f"{cv}\n\n{cv.glmnet_fit}\n")
    assert len(cv.plot(ax=Figure().subplots()).get_legend().texts) == 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda d: cv_glmnet(**d, parallel=True), r"^cv_glmnet\(\) .*'parallel': folds always run"),
        (lambda d: glmnet(**d).coef(gamma=0), "fit with relax=True"),
        (lambda d: glmnet(**d | {"y": d["y"] * [1, 2]}), "a status that is not 1"),
        (lambda d: glmnet(**d | {"y": d["y"] * [1, 0]}), "no event"),
        (lambda d: pyimpl.roc_glmnet(glmnet(**d), d["x"], d["y"]), "must be binomial, not cox"),
    ],
)
def test_a_refusal_names_its_cause(call, message):
    with pytest.raises(InputError, match=message):
        call(made("cox"))


def test_a_status_of_one_and_two_is_read_as_surv_reads_it():
    data = made("cox")
    assert_array_equal(glmnet(**data | {"y": data["y"] + [0, 1]}).beta, glmnet(**data).beta)


@pytest.mark.parametrize(
    ("path", "message"), [(False, "coefficients are all 0"), (True, "some penalty is left")]
)
def test_a_refit_that_never_converges_is_warned_of(path, message):
    with pytest.warns(pyimpl.FitWarning, match=message):
        glmnet(**made("cox"), lower_limits=-0.1, relax=True, path=path, maxit=900)
