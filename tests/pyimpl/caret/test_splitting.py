import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import (
    InputError,
    create_data_partition,
    create_folds,
    create_multi_folds,
    create_resample,
)

seeds = st.integers(0, 10**6)
responses = st.lists(st.floats(-1e9, 1e9) | st.integers(0, 3), min_size=2, max_size=60)


@given(responses, st.integers(1, 12), seeds)
def test_each_row_is_held_out_once_and_trained_on_otherwise(y, k, seed):
    held_out = create_folds(y, k, rng=seed)
    training = create_folds(y, k, return_train=True, rng=seed)

    assert sorted(np.concatenate(list(held_out.values()))) == list(range(len(y)))
    for name, rows in held_out.items():
        assert sorted([*rows, *training[name]]) == list(range(len(y)))


@given(st.integers(2, 9), seeds)
def test_folds_are_balanced_within_each_class(k, seed):
    y = np.repeat(["a", "b", "c"], [31, 20, 9])

    counts = pd.crosstab(y, create_folds(y, k, list=False, rng=seed))

    assert list(counts.columns) == list(range(1, k + 1))
    assert (counts.max(axis=1) - counts.min(axis=1) <= 1).all()


@given(responses, st.floats(0.05, 1), seeds)
def test_a_partition_is_sorted_distinct_and_rounded_up_in_each_quartile(y, p, seed):
    rows = create_data_partition(y, p=p, list=False, rng=seed)

    assert (np.diff(rows) > 0).all()
    assert math.floor(p * len(y)) <= len(rows) <= p * len(y) + 4


def test_several_samples_are_named_or_are_columns():
    named = create_resample(range(7), 10, rng=1)

    assert list(named)[::9] == ["Resample01", "Resample10"]
    assert (list(named.values()) == create_resample(range(7), 10, list=False, rng=1).T).all()
    assert list(create_multi_folds(range(20), 2, 2, rng=1))[1:3] == ["Fold2.Rep1", "Fold1.Rep2"]


def test_rows_are_positions_whatever_the_labels():
    y = pd.Series(np.arange(20.0), index=range(100, 120), dtype="Float64")

    assert (create_folds(y, 4, rng=1)["Fold1"] == create_folds(range(20), 4, rng=1)["Fold1"]).all()


def test_a_small_constant_is_one_group_like_any_other():
    zeros, fives = (create_folds([value] * 12, 3, list=False, rng=1) for value in (0, 5))

    assert zeros.tolist() == fives.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: create_folds(10), "y must be a vector"),
        (lambda: create_folds([]), "y must be a vector"),
        (lambda: create_folds(np.ones((4, 2))), "y must be a vector"),
        (lambda: create_folds([1, np.inf, 2]), "infinite value at position 1"),
        (lambda: create_folds(["a", None]), "missing or infinite value at position 1"),
        (lambda: create_folds(range(9), 0), "k must be at least 1"),
        (lambda: create_folds(range(9), list=False, return_train=True), "needs list=True"),
        (lambda: create_data_partition(range(9), p=70), "p must be from 0 to 1"),
        (lambda: create_data_partition(range(9), 0.7), "times must be a whole number"),
        (lambda: create_data_partition([1]), "at least 2 values"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
