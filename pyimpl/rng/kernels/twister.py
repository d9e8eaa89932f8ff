"""The Mersenne Twister (Matsumoto and Nishimura, 1998), seeded as R seeds it.

The state is 625 words: the key of 624, then the position of the next word in it.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyimpl._kernels import kernel
from pyimpl._types import Floats

State: TypeAlias = NDArray[np.uint32]

KEY = 624
_LAG = 397
_DISCARDED = 51
_ZERO_WORD = 1.1641532185403984e-10  # R's uniforms are never 0

# R iterates s -> 69069 s + 1. After k steps s is a multiple plus a constant, so no step need wait.
_POWERS = np.cumprod(np.array([1] + [69069] * (_DISCARDED + KEY), np.uint32), dtype=np.uint32)
_MULTIPLIERS = _POWERS[_DISCARDED + 1 :]
_INCREMENTS = np.cumsum(_POWERS, dtype=np.uint32)[_DISCARDED:-1]


@kernel(allocates=False, starts_uncompiled=True)
def seed_state(state: State, seed: int) -> None:
    for i in range(KEY):
        state[i] = _MULTIPLIERS[i] * np.uint32(seed & 0xFFFFFFFF) + _INCREMENTS[i]
    state[KEY] = KEY


@kernel(allocates=False)
def _twist(upper: int, lower: int, lagged: int) -> int:
    joined = (upper & 0x80000000) | (lower & 0x7FFFFFFF)
    return lagged ^ (joined >> 1) ^ (-(lower & 1) & 0x9908B0DF)


@kernel(allocates=False)
def _next_key(state: State) -> None:
    for i in range(KEY - _LAG):
        state[i] = _twist(state[i], state[i + 1], state[i + _LAG])
    for i in range(KEY - _LAG, KEY - 1):
        state[i] = _twist(state[i], state[i + 1], state[i + _LAG - KEY])
    state[KEY - 1] = _twist(state[KEY - 1], state[0], state[_LAG - 1])


@kernel(allocates=False, inline=True)
def word(state: State) -> int:
    """The next 32 random bits."""
    position = np.int64(state[KEY])
    if position >= KEY:
        _next_key(state)
        position = np.int64(0)
    state[KEY] = position + 1
    bits = np.int64(state[position])
    bits ^= bits >> 11
    bits ^= (bits << 7) & 0x9D2C5680
    bits ^= (bits << 15) & 0xEFC60000
    return bits ^ (bits >> 18)  # type: ignore[return-value]


@kernel(allocates=False, inline=True)
def uniform(state: State) -> float:
    return max(word(state) * 2.0**-32, _ZERO_WORD)


@kernel(allocates=False, starts_uncompiled=True)
def fill_uniform(state: State, draws: Floats, start: float, width: float) -> None:
    for i in range(draws.size):
        draws[i] = start + width * uniform(state)
