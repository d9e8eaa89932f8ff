import copy
import pickle
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import RNG, InputError
from pyimpl.rng import as_rng
from pyimpl.rng.kernels.normal import normal_quantile

seeds = st.integers(-(2**31) + 1, 2**31 - 1)


@given(seeds)
def test_uniforms_are_numpys_twister_under_rs_seeding(seed):
    words = [seed % 2**32]
    for _ in range(675):
        words.append((69069 * words[-1] + 1) % 2**32)
    twister = np.random.MT19937()
    twister.state = {"bit_generator": "MT19937", "state": {"key": words[52:], "pos": 624}}

    assert RNG(seed).runif(1500).tolist() == (twister.random_raw(1500) * 2.0**-32).tolist()


@pytest.mark.parametrize("p", [1e-18, 1e-12, 2e-11, 0.01, 0.075, 0.5, 0.925, 0.99, 1 - 1e-13])
def test_each_branch_of_the_normal_quantile_is_the_standard_librarys(p):
    assert normal_quantile(p) == pytest.approx(NormalDist().inv_cdf(p), rel=1e-15, abs=0)


@given(seeds, st.integers(0, 700), st.integers(0, 700))
def test_two_calls_continue_one_stream(seed, first, second):
    stream = RNG(seed)

    parts = [*stream.rnorm(first), *stream.rnorm(second)]

    assert parts == RNG(seed).rnorm(first + second).tolist()


@pytest.mark.parametrize(
    "twin_of", [copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))]
)
def test_a_copy_carries_on_alone_from_mid_stream(twin_of):
    stream = RNG(3, "Rounding")
    stream.runif(700)

    twin = twin_of(stream)

    assert twin.sample(range(50)).tolist() == stream.sample(range(50)).tolist()


def test_set_seed_starts_again_and_keeps_the_sampler():
    stream = RNG(1, "Rounding")
    stream.runif(5)

    stream.set_seed(np.int32(9))

    assert stream.sample(range(20)).tolist() == RNG(9, "Rounding").sample(range(20)).tolist()
    assert "Rounding" in repr(stream)


def test_no_spread_uses_no_random_number():
    stream = RNG(1)

    assert stream.rnorm(2, mean=3, sd=0).tolist() == stream.runif(2, 3, 3).tolist() == [3, 3]
    assert stream.runif(1) == RNG(1).runif(1)


def test_as_rng_passes_a_stream_on_and_seeds_from_a_number():
    stream = RNG(1)

    assert as_rng(stream) is stream
    assert as_rng(1).runif(1) == RNG(1).runif(1)
    assert as_rng(None).runif(3).tolist() != as_rng(None).runif(3).tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: RNG(2**31), "seed must be from"),
        (lambda: RNG(1.5), "seed must be a whole number"),
        (lambda: RNG(True), "seed must be a whole number"),
        (lambda: RNG(1, "rounding"), "sample_kind must be one of"),
        (lambda: as_rng(np.random.default_rng(1)), "rng must be a pyimpl.RNG or a seed"),
        (lambda: RNG(1).runif(-1), "n must be from 0"),
        (lambda: RNG(1).runif(3, 2, 1), "max - min must be finite and not negative"),
        (lambda: RNG(1).rnorm(3, sd=[1, -1]), "sd must be finite and not negative"),
        (lambda: RNG(1).rnorm(3, mean=np.nan), "mean must be a finite number"),
        (lambda: RNG(1).rnorm(3, mean=[0, np.inf]), "mean has a missing or infinite value"),
        (lambda: RNG(1).rnorm(3, mean=["a"]), "mean must be a number or a vector"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()
