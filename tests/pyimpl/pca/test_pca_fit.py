import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pyimpl import InputError, dataset, prcomp, princomp

ARRESTS = dataset("USArrests")


@given(st.integers(0, 999), st.integers(2, 300), st.integers(1, 20), st.booleans(), st.booleans())
def test_scores_and_rotation_rebuild_the_data(seed, rows, columns, center, scale):
    x = np.random.default_rng(seed).normal(3, 2, (rows, columns))
    fit = prcomp(x, center=center, scale=scale)

    rebuilt = (fit.x.to_numpy() @ fit.rotation.T.to_numpy()) * np.asarray(fit.scale if scale else 1)
    assert_allclose(rebuilt + np.asarray(fit.center), x, atol=1e-11)
    assert_allclose(fit.x.T @ fit.x / (rows - 1), np.diag(fit.sdev**2), atol=1e-9)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("shape", [(9000, 12), (60, 400), (20, 5000)])
@pytest.mark.parametrize("shared", [0, 100])
def test_every_route_gives_the_signs_of_a_plain_svd(shape, order, shared):
    random = np.random.default_rng(1)
    x = random.normal(size=shape) + shared * random.normal(size=(shape[0], 1))
    x = np.asarray(x, order=order)
    _, values, right = np.linalg.svd(x, full_matrices=False)

    fit = prcomp(x, center=False)

    assert_allclose(fit.sdev, values / np.sqrt(len(x) - 1), rtol=1e-11)
    assert_allclose(fit.rotation, right.T, atol=1e-9)


def test_small_units_keep_their_digits():
    random = np.random.default_rng(2)
    units = random.permutation(np.logspace(-9, 9, 40))
    x = random.normal(size=(200, 40))

    log_volume = np.log(prcomp(x * units).sdev).sum()

    assert_allclose(log_volume, np.log(prcomp(x).sdev).sum() + np.log(units).sum(), atol=1e-10)


@pytest.mark.parametrize("factor", [1e-200, 1e200])
def test_extreme_units_only_rescale(factor):
    x = np.random.default_rng(3).normal(size=(900, 4))
    assert_allclose(prcomp(x * factor).sdev / factor, prcomp(x).sdev, rtol=1e-12)


def test_the_lectures_correlations():
    fit = princomp(covmat=[[1, -2, 0], [-2, 5, 0], [0, 0, 2]])
    assert_allclose(fit.correlations()["Comp.1"], [0.9238795, -0.9974842, 0], atol=1e-7)
    standardised = princomp(covmat=[[1, 4], [4, 100]], cor=True)
    assert_allclose(standardised.correlations()["Comp.1"], np.sqrt([0.7, 0.7]))


def test_the_threshold_must_be_exceeded():
    fit = princomp(covmat=np.diag([4, 1, 1, 1, 1]))
    assert [fit.n_components(share) for share in (0, 0.49, 0.5, 0.85, 1)] == [1, 1, 2, 4, 5]


def test_new_columns_match_by_name():
    fit = prcomp(ARRESTS, center=ARRESTS.mean()[::-1], scale=True)
    pd.testing.assert_frame_equal(fit.predict(ARRESTS.iloc[:, ::-1].assign(extra="a")), fit.x)
    assert_allclose(fit.x, prcomp(ARRESTS, scale=True).x)


@pytest.mark.parametrize("method", [prcomp, princomp])
def test_a_fit_is_frozen_and_apart_from_its_input(method):
    x = ARRESTS.to_numpy(dtype=float, copy=True)
    fit = method(x)
    assert (x == ARRESTS.to_numpy()).all()
    copy = pickle.loads(pickle.dumps(fit))

    x[:] = 0
    scores = fit.scores
    scores.iloc[:] = 0

    pd.testing.assert_frame_equal(fit.scores, copy.predict())
    with pytest.raises(dataclasses.FrozenInstanceError):
        fit._scores = None


def test_printing():
    hits = dataset("Hitters")[["Hits", "Runs"]]
    assert "Proportion of Variance  0.9720241 0.02797591" in repr(princomp(hits).summary())
    assert "Proportion of Variance  0.9655  0.02782 0.0058 0.00085" in repr(
        prcomp(ARRESTS).summary()
    )
    assert "Hits 0.8812558 -0.4726396" in repr(prcomp(hits))
    assert "2  variables and  322 observations." in repr(princomp(hits))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: prcomp(dataset("iris")), "'Species' of x is not numeric"),
        (lambda: prcomp(ARRESTS.assign(c=0.1), scale=True), "'c' is constant"),
        (lambda: prcomp(ARRESTS, scale="TRUE"), "scale must be True or False"),
        (lambda: prcomp(ARRESTS, scale=[1, 0, 1, 1]), "scale is zero for column 'Assault'"),
        (lambda: prcomp(ARRESTS, center=[1, 2]), "center has 2 columns"),
        (lambda: prcomp(ARRESTS * 1e200, scale=True), "overflows"),
        (lambda: prcomp(ARRESTS, rank=0), "rank must be at least 1"),
        (lambda: prcomp(ARRESTS, tol=1), "leaves no component"),
        (lambda: prcomp(ARRESTS, retx=False).predict(), "give newdata"),
        (lambda: prcomp(ARRESTS).predict(ARRESTS.iloc[:, :3]), "lacks the column 'Rape'"),
        (lambda: prcomp(ARRESTS, center=False).correlations(), "center=True"),
        (lambda: prcomp(ARRESTS).n_components(85), "threshold must be from 0 to 1"),
        (lambda: prcomp(ARRESTS * 0).summary(), "no variance"),
        (lambda: princomp(), "either x or covmat"),
        (lambda: princomp(ARRESTS, covmat=ARRESTS.cov()), "not both"),
        (lambda: princomp(covmat=ARRESTS), "must be square"),
        (lambda: princomp(covmat=[[-1, 0], [0, 1]], cor=True), "negative variance"),
        (lambda: princomp(covmat=ARRESTS.cov()).predict(ARRESTS), "no centre"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
