"""Exponential draws by algorithm SA (Ahrens and Dieter, 1972, Communications of the ACM 15)."""

import math

import numpy as np

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.rng.kernels.twister import State, uniform

_LOG_2 = math.log(2)
_LADDER = np.cumsum([_LOG_2**k / math.factorial(k) for k in range(1, 16)] + [1.0])
_MULTIPLES = np.cumsum([0.0] + [_LOG_2] * 34)  # rounded as a running total is


@kernel(allocates=False)
def exponential(state: State) -> float:
    u = uniform(state)
    # Each doubling that leaves u at most 1 adds log 2. A loop's end would be mispredicted.
    zeros = 1022 - ((np.float64(u).view(np.int64) - 1) >> 52)
    whole, u = _MULTIPLES[zeros], u * (2 << zeros) - 1
    if u <= _LOG_2:
        return whole + u
    least, step = uniform(state), 0
    while u > _LADDER[step]:
        least, step = min(least, uniform(state)), step + 1
    return whole + least * _LOG_2


@kernel(allocates=False)
def fill_exponential(state: State, draws: Floats, shift: float, scale: float) -> None:
    for i in range(draws.size):
        draws[i] = shift + scale * exponential(state)
