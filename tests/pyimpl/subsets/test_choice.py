import pickle

import numpy as np
import pandas as pd
import pytest

import pyimpl

HITTERS = pyimpl.dataset("Hitters")
SWISS = pyimpl.dataset("swiss")
FOLDS = np.arange(47) % 3 + 1


def test_the_labs_sizes_and_errors():
    train = pyimpl.RNG(1).sample([True, False], 263, replace=True)

    by_holdout = pyimpl.holdout_regsubsets("Salary ~ .", HITTERS.dropna(), train=train, nvmax=19)
    by_folds = pyimpl.cv_regsubsets("Salary ~ .", HITTERS, rng=1, nvmax=19)

    assert (by_holdout.size, round(by_holdout.scores.min(), 1)) == (7, 126849.0)
    assert (by_folds.size, round(by_folds.scores.min(), 1)) == (10, 109366.0)
    assert by_folds.errors.mean().tolist() == pytest.approx(by_folds.scores.tolist())
    assert repr(pickle.loads(pickle.dumps(by_folds))).startswith("Size 10, chosen by cv")


def test_splits_refer_to_the_rows_as_given():
    folds = pd.Series(np.arange(322) % 4 + 1, HITTERS.index)
    complete = HITTERS.dropna()

    with_gaps = pyimpl.cv_regsubsets("Salary ~ .", HITTERS, foldid=folds)
    without = pyimpl.cv_regsubsets("Salary ~ .", complete, foldid=folds[complete.index])
    holdout = pyimpl.holdout_regsubsets("Salary ~ .", HITTERS, train=np.flatnonzero(folds != 2))

    assert with_gaps.scores.equals(without.scores)
    assert holdout.scores.tolist() == with_gaps.errors.loc[2].tolist()


def test_the_folds_of_a_result_can_be_passed_back():
    first = pyimpl.cv_regsubsets("Salary ~ .", HITTERS, rng=5)

    again = pyimpl.cv_regsubsets("Salary ~ .", HITTERS, foldid=first.foldid)

    assert again.scores.equals(first.scores)


def test_sizes_stop_where_a_fold_runs_out_of_rank():
    data = SWISS.assign(rare=np.arange(47) == 0)

    choice = pyimpl.cv_regsubsets("Fertility ~ .", data, foldid=FOLDS)

    assert (choice.fit.nvmax, choice.scores.index[-1]) == (6, 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"foldid": FOLDS - 1}, "foldid must number"),
        ({"foldid": FOLDS * 2}, "foldid must number"),
        ({"foldid": FOLDS[1:]}, "foldid has 46 values"),
        ({"nfolds": 48}, "nfolds must be from 2 to 47"),
        ({"foldid": FOLDS, "weights": FOLDS - 1}, "weights are all zero on one side of fold 1"),
        ({"train": np.ones(47, dtype=bool)}, "leave some for validation"),
        ({"train": [0]}, "training rows of train, no predictor"),
    ],
)
def test_bad_splits_are_named(options, message):
    validate = pyimpl.holdout_regsubsets if "train" in options else pyimpl.cv_regsubsets
    with pytest.raises(pyimpl.InputError, match=message):
        validate("Fertility ~ .", SWISS, **options)


def test_only_the_best_of_each_size_is_validated():
    with pytest.raises(TypeError, match="nbest"):
        pyimpl.cv_regsubsets("Fertility ~ .", SWISS, nbest=2)


def test_runners_up_do_not_change_the_criteria():
    one, three = (pyimpl.regsubsets("Fertility ~ .", SWISS, nbest=nbest) for nbest in (1, 3))

    pd.testing.assert_frame_equal(one.criteria(), three.criteria())


@pytest.mark.filterwarnings("ignore::pyimpl.FitWarning")
def test_a_saturated_model_is_never_chosen():
    data = np.random.default_rng(1).normal(size=(7, 10))
    fit = pyimpl.regsubsets(data[:, 1:], data[:, 0])

    assert all(fit.choose(by).size < fit.nvmax == 6 for by in ("adjr2", "aic", "aicc", "bic"))
    with pytest.raises(pyimpl.InputError, match="'cp' needs an error variance"):
        fit.choose("cp")


def test_an_exact_fit_is_chosen_at_its_own_size():
    x = np.random.default_rng(2).normal(size=(40, 8))
    fit = pyimpl.regsubsets(x, x[:, 1] + 3 * x[:, 4])

    assert {fit.choose(by).size for by in ("adjr2", "aic", "aicc", "bic")} == {2}
