import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import RNG, InputError

seeds = st.integers(0, 10**6)
kinds = st.sampled_from(["Rejection", "Rounding"])


@given(seeds, kinds, st.integers(0, 300))
def test_the_default_is_a_permutation(seed, kind, n):
    assert sorted(RNG(seed, kind).sample(range(n))) == list(range(n))


@given(seeds, st.integers(-9, 9), st.integers(-9, 9).filter(bool), st.integers(1, 30))
def test_a_range_is_sampled_like_its_items(seed, start, step, n):
    items = range(start, start + step * n, step)

    assert RNG(seed).sample(items).tolist() == RNG(seed).sample(list(items)).tolist()


@given(seeds, kinds, st.booleans(), st.sampled_from([6, 90, 600]))
def test_an_item_without_weight_is_never_drawn(seed, kind, replace, n):
    drawn = RNG(seed, kind).sample(range(n), n // 2, replace, prob=np.arange(n) % 2)

    assert (drawn % 2 == 1).all()
    assert replace or len(set(drawn)) == n // 2


def test_a_huge_population_gives_distinct_items():
    drawn = RNG(1).sample(range(20_000_000), 50_000)

    assert len(set(drawn)) == 50_000
    assert RNG(1).sample(range(10**15), 3).max() > 10**12


def test_a_fractional_size_is_rounded_down():
    assert RNG(1).sample(range(263), 263 / 2).tolist() == RNG(1).sample(range(263), 131).tolist()


def test_items_keep_their_type():
    assert RNG(1).sample([True, False], 9, replace=True).dtype == bool
    assert set(RNG(1).sample([1, "a", (2, 3)])) == {1, "a", (2, 3)}
    assert set(RNG(1).sample(pd.Series(["a", "b"], index=[7, 5]))) == {"a", "b"}
    assert RNG(1).sample([10]).tolist() == [10]


def test_inputs_are_not_modified():
    items, prob = np.arange(5.0), np.arange(1.0, 6)

    RNG(1).sample(items, prob=prob)

    assert items.tolist() == [0, 1, 2, 3, 4]
    assert prob.tolist() == [1, 2, 3, 4, 5]


@pytest.mark.parametrize(
    ("population", "options", "message"),
    [
        (263, {}, r"pass range\(n\)"),
        (np.int64(263), {}, r"pass range\(n\)"),
        ("abc", {}, "population must be a sequence"),
        ({1, 2}, {}, "population must be a sequence"),
        (np.ones((2, 2)), {}, "population must be a sequence"),
        (range(10**16), {"size": 1}, "too large"),
        (range(10**30), {"size": 1}, "too large"),
        ([], {"size": 1, "replace": True}, "population is empty"),
        (range(3), {"size": 4}, "replace=False"),
        (range(3), {"size": -1}, "size must be from 0"),
        (range(3), {"size": True}, "size must be a number"),
        (range(3), {"replace": "FALSE"}, "replace must be True or False"),
        (range(3), {"prob": [1, 2]}, "prob must have one number for each"),
        (range(3), {"prob": [1, -1, 1]}, "not negative or missing"),
        (range(3), {"prob": [1, np.nan, 1]}, "not negative or missing"),
        (range(3), {"prob": [1, 0, 1]}, "2 positive values, but at least 3"),
        (range(3), {"prob": [0, 0, 0], "replace": True}, "0 positive values"),
    ],
)
def test_bad_input_is_named_and_leaves_the_stream_alone(population, options, message):
    stream = RNG(1)

    with pytest.raises(InputError, match=message):
        stream.sample(population, **options)

    assert stream.runif(1) == RNG(1).runif(1)
