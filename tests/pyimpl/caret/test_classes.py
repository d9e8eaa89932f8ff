"""Classifiers, pre-processing and summaries. R's numbers are in the cases of ``train``."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pyimpl
from pyimpl import InputError, confusion_matrix, post_resample, pre_process, train, train_control

IRIS = pyimpl.dataset("iris").iloc[50:]
X, TEXT = IRIS.iloc[:, :3], IRIS["Species"].astype(str)
CV = train_control("cv", 3)


def test_classes_come_back_as_they_were_given():
    numbered = pd.Series(pd.Categorical(np.where(TEXT == "versicolor", 7, 2), [7, 2]), X.index)
    by_text, by_number = (train(X, y, method="glm", tr_control=CV, rng=1) for y in (TEXT, numbered))
    assert by_number.predict(type="prob").columns.tolist() == [7, 2]
    assert by_number.predict().eq(7).equals(by_text.predict().eq("versicolor"))
    assert " 2 classes: 'versicolor', 'virginica'" in repr(by_text)


def test_a_summary_of_ones_own_sees_what_carets_do():
    def own(data, lev, model):
        return pyimpl.two_class_summary(data, lev)

    controls = (train_control("cv", 3, summary_function=f) for f in (own, pyimpl.two_class_summary))
    first, second = (train(X, TEXT, method="pls", tr_control=c, rng=1) for c in controls)
    assert first.metric == "ROC"
    pd.testing.assert_frame_equal(first.results, second.results)


def test_pre_processing_pickles_and_leaves_the_data_alone():
    x = X.to_numpy(copy=True)
    steps = ["zv", "BoxCox", "pca", "spatialSign"]
    fit = train(x, TEXT, method="glm", pre_process=steps, tr_control=train_control("none"))
    assert_allclose(
        pickle.loads(pickle.dumps(fit)).predict(x, type="prob"), fit.predict(type="prob")
    )
    assert np.array_equal(x, X)
    assert fit.results.empty


def test_importance_runs_from_0_to_100():
    found = pyimpl.var_imp(train(X, TEXT, method="glm", tr_control=CV, rng=1))["Overall"]
    assert (found.min(), found.max(), found.idxmax()) == (0, 100, "Petal.Length")


def test_classes_are_paired_by_label_whatever_the_order_of_levels():
    pred = pd.Categorical(list("abba"), ["b", "a"])
    assert confusion_matrix(pred, list("abaa")).table.to_numpy().tolist() == [[2, 0], [1, 1]]
    assert confusion_matrix([1, 0, 0], [1, 1, 0]).table.to_numpy().tolist() == [[1, 1], [0, 1]]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: train(X, IRIS["Species"], method="glm"), "the class 'setosa' has no rows"),
        (lambda: train(X, TEXT.mask(X.index == "60"), method="glm"), "missing value .* row 60"),
        (lambda: train(X, TEXT, method="glm", metric="RMSE"), "'Accuracy', 'Kappa'"),
        (lambda: train(X, TEXT, method="glm", family="poisson"), "family cannot be 'poisson'"),
        (lambda: train(X, TEXT, method="glm", start=[0]), "no argument 'start'"),
        (lambda: train_control(save_predictions=True), "summary_function of your own"),
        (lambda: pre_process(X, "ica"), "pre_process must be one of"),
        (lambda: pre_process(X, ["range", "center"]), "cannot have 'range' beside"),
        (lambda: pre_process(X.assign(c=1), "pca"), "'c' is constant: add 'zv'"),
        (lambda: pre_process(X**9, "BoxCox").predict(-X), "positive values in column"),
        (lambda: post_resample([0, 1], ["a", "b"]), "no class in common"),
        (lambda: post_resample(TEXT, TEXT.iloc[::-1]), "row labels"),
        (lambda: post_resample([1, 2], [1, 2, 3]), "one length"),
        (lambda: confusion_matrix([[1, 2], [3, 4.5]]), "table of counts"),
    ],
)
def test_bad_arguments(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_box_cox_refuses_a_negative_new_value():
    learnt = pre_process(pd.DataFrame({"a": [1.0, 2, 3, 50, 7], "b": [-1.0, 0, 1, 2, 3]}), "BoxCox")
    with pytest.raises(InputError, match="positive values in column 'a'"):
        learnt.predict(pd.DataFrame({"a": [-1.0], "b": [-1.0]}))
