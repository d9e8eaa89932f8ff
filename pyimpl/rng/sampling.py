"""``sample``: checking its arguments, and choosing among R's five ways of drawing."""

import functools
import math
from collections.abc import Sequence
from numbers import Number
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyimpl._errors import InputError
from pyimpl._inputs import Matrix, as_vector
from pyimpl._types import Floats, Ints, VectorLike

LARGEST_POPULATION = 4_500_000_000_000_000  # R's own limit
_LARGEST_POOL = 10_000_000  # past this, R draws up to half of a population by discarding repeats
_ALIAS_ITEMS = 200  # R uses the alias method for more items than this...
_ALIAS_SHARE = 0.1  # ...counting those with over this share of the mean probability


@functools.cache
def kernels() -> ModuleType:
    """Imported on first use, as numba is slow to load; a repeated import would outlast a draw."""
    import pyimpl.rng.kernels

    return pyimpl.rng.kernels


def as_population(population: Any) -> range | NDArray[Any]:
    """A range as it is, and any other sequence as a vector."""
    if isinstance(population, range):
        if population[LARGEST_POPULATION:] or max(map(abs, _ends(population))) >= 2**62:
            raise InputError("population is too large a range: R's limit is 4.5e15 items")
        return population
    if isinstance(population, Number):
        raise InputError(
            f"population must be a sequence, not the number {population}: "
            "pass range(n) for positions from 0, or range(1, n + 1) for R's sample(n)"
        )
    if isinstance(population, Sequence) and not isinstance(population, str | bytes):
        return pd.Series(list(population)).to_numpy()  # numpy alone would turn [1, "a"] into text
    items = np.asarray(population)
    if items.ndim != 1:
        raise InputError(
            "population must be a sequence such as a range, a list or a vector, "
            f"not a {type(population).__name__} of shape {items.shape}"
        )
    return items


def _ends(population: range) -> tuple[int, int]:
    return population.start, population.stop


def as_probabilities(prob: VectorLike, n: int, *, needed: int) -> Floats:
    """``n`` weights scaled to sum to 1, of which at least ``needed`` are positive."""
    if np.shape(prob) != (n,):
        raise InputError(f"prob has shape {np.shape(prob)}, but the population has {n} items")
    items = pd.RangeIndex(n)
    weights = as_vector(prob, "prob", like=Matrix(np.empty((n, 0)), items, items, labelled=False))
    if (weights < 0).any():
        raise InputError(f"prob has a negative value at position {weights.argmin()}")
    positive = np.count_nonzero(weights)
    if positive < needed:
        raise InputError(f"prob has {positive} positive values, but at least {needed} are needed")
    with np.errstate(over="ignore"):
        total = weights.cumsum()[-1]  # added from left to right, as in R
    if not math.isfinite(total):
        raise InputError("prob is too large to add up")
    return weights / total


def draw_unweighted(
    state: NDArray[np.uint32], n: int, size: int, replace: bool, rounding: bool
) -> Ints:
    drawn, bits = np.empty(size, np.int64), -1 if rounding else (n - 1).bit_length()
    if replace or size < 2:
        kernels().draw_indices(state, drawn, n, bits)
    elif n > _LARGEST_POOL and 2 * size <= n:
        seen = np.zeros(1 << (2 * size).bit_length(), np.int64)
        kernels().draw_distinct(state, drawn, n, bits, seen)
    elif n < 2**31:
        kernels().draw_from_pool(state, drawn, np.zeros(n, np.int32), bits)
    else:
        raise InputError("size must be at most half of a population of 2^31 items or more")
    return drawn


def draw_weighted(
    state: NDArray[np.uint32], prob: Floats, size: int, replace: bool, rounding: bool
) -> Ints:
    n = len(prob)
    drawn, items, share = np.empty(size, np.int64), np.arange(n), n * prob
    if replace and np.count_nonzero(share > _ALIAS_SHARE) > _ALIAS_ITEMS:
        small, large = np.flatnonzero(share < 1), np.flatnonzero(share >= 1)
        line, bits = np.concatenate([small, large[::-1]]), -1 if rounding else (n - 1).bit_length()
        kernels().draw_by_alias(state, drawn, share, line, items, len(small), bits)
        return drawn
    kernels().heapsort_decreasing(prob, items)
    if replace:
        kernels().draw_by_running_total(state, drawn, prob.cumsum(), items)
    else:
        kernels().draw_weighted_from_pool(state, drawn, prob, items)
    return drawn
