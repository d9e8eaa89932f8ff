"""Rows and columns as pandas users really give them: the right ones, or a refusal."""

import numpy as np
import pandas as pd
import pytest

from pyimpl import (
    InputError,
    cv_glmnet,
    cv_regsubsets,
    dataset,
    glmnet,
    holdout_regsubsets,
    lm,
    pcr,
    prcomp,
    regsubsets,
    step,
)

DATA = dataset("swiss").reset_index(drop=True)
SORTED = DATA.sort_values("Fertility")
X, Y = DATA.iloc[:, 1:], DATA["Fertility"]


@pytest.mark.parametrize("fit", [lm, pcr, regsubsets])
@pytest.mark.parametrize(
    ("subset", "cause"),
    [
        (SORTED["Catholic"] > 50, "another order"),
        ((DATA["Catholic"] > 50).astype(int), "mask of 0 and 1"),
        (np.arange(20.0), "floats"),
        (slice(20), "list of labels"),
        ({1, 2}, "list of labels"),
    ],
)
def test_a_subset_that_would_be_misread_is_refused(fit, subset, cause):
    with pytest.raises(InputError, match=cause):
        fit("Fertility ~ .", DATA, subset=subset)


def test_an_index_holds_labels_and_a_list_holds_positions():
    def rows(subset):
        return list(lm("Fertility ~ Catholic", SORTED, subset=subset).fitted.index)

    assert rows(SORTED.index[:10]) == rows(list(range(10))) == list(SORTED.index[:10])


def test_a_row_whose_mask_is_missing_is_dropped():
    air = dataset("airquality").astype({"Ozone": "Int64"})
    fit = lm("Temp ~ Wind", air, subset=air["Ozone"] > 20)
    assert fit.nobs == (air["Ozone"] > 20).sum()


@pytest.mark.parametrize(
    ("fit", "name"),
    [
        (lm, "weights"),
        (glmnet, "weights"),
        (glmnet, "offset"),
        (cv_glmnet, "foldid"),
        (cv_regsubsets, "foldid"),
    ],
)
def test_series_must_agree_with_each_other_when_x_is_an_array(fit, name):
    with pytest.raises(InputError, match=f"row labels of {name} differ from those of y"):
        fit(X.to_numpy(), Y, **{name: SORTED["Education"] % 3 + 1})


def test_a_series_by_column_follows_integer_column_names():
    backwards = pd.DataFrame(X.to_numpy()).iloc[:, ::-1]
    fit = glmnet(backwards, Y, penalty_factor=pd.Series([np.inf, 1, 1, 1, 1]))
    assert list(fit.beta.index[(fit.beta == 0).all(axis=1)]) == [0]


def test_a_fits_formula_serves_as_a_scope():
    full = lm("Fertility ~ .", DATA)
    forward = step(lm("Fertility ~ 1", DATA), scope=full.formula, direction="forward")
    assert set(forward.terms) == {"Education", "Catholic", "Infant.Mortality", "Agriculture"}


def test_new_rows_need_only_the_columns_that_step_kept():
    fit = step(lm(X, Y))
    np.testing.assert_allclose(fit.predict(X.drop(columns="Examination")), fit.fitted)
    with pytest.raises(InputError, match="Catholic"):
        fit.predict(X.drop(columns="Catholic"))


def test_numbers_in_object_columns_and_a_lone_series_are_numbers():
    np.testing.assert_allclose(prcomp(X.astype(object)).sdev, prcomp(X).sdev)
    np.testing.assert_allclose(prcomp(Y).sdev, Y.std())


def test_an_unknown_label_suggests_the_coded_name():
    with pytest.raises(InputError, match="did you mean 'DivisionW'"):
        regsubsets("Salary ~ .", dataset("Hitters"), force_in="Division")


def test_training_rows_must_agree_with_y_when_x_is_an_array():
    shuffled = DATA.set_axis([f"row {at}" for at in DATA.index])
    train = (shuffled["Catholic"] > 50)[::-1]
    with pytest.raises(InputError, match="row labels of train"):
        holdout_regsubsets(X.to_numpy(), shuffled["Fertility"], train=train)
