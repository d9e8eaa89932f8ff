"""Equally likely positions below ``n``. ``bits`` is ceil(log2 n), or negative for "Rounding"."""

import numpy as np
from numpy.typing import NDArray

from pyimpl._kernels import kernel
from pyimpl._types import Ints
from pyimpl.rng.kernels.twister import State, uniform, word


@kernel(allocates=False, inline=True)
def index_below(state: State, n: int, bits: int) -> int:
    if bits < 0:
        fraction = uniform(state)
        if n >= 2**31:  # one uniform could not reach every position
            fraction = (int(2.0**25 * fraction) + uniform(state)) / 2.0**25
        return min(int(n * fraction), n - 1)
    while True:
        joined = word(state) >> 16
        for _ in range(bits >> 4):
            joined = (joined << 16) | (word(state) >> 16)
        index = joined & ((1 << bits) - 1)
        if index < n:
            return index


@kernel(allocates=False, starts_uncompiled=True)
def draw_indices(state: State, drawn: Ints, n: int, bits: int) -> None:
    """With replacement."""
    for i in range(drawn.size):
        drawn[i] = index_below(state, n, bits)


@kernel(allocates=False, starts_uncompiled=True)
def draw_from_pool(state: State, drawn: Ints, moved: NDArray[np.int32], bits: int) -> None:
    """Without replacement: the pool's last item fills the slot of the one drawn.

    Slot ``i`` holds item ``i + moved[i]``, so the pool starts as zeros, which cost nothing to make.
    """
    for i in range(drawn.size):
        last = moved.size - 1 - i
        if bits > 0 and last < 1 << (bits - 1):
            bits -= 1
        slot = index_below(state, last + 1, bits)
        drawn[i] = slot + moved[slot]
        moved[slot] = last + moved[last] - slot


@kernel(allocates=False)
def draw_distinct(state: State, drawn: Ints, n: int, bits: int, seen: Ints) -> None:
    """Without replacement, by discarding repeats. ``seen`` is a hash table: 2^k zeros."""
    count, mask = 0, seen.size - 1
    while count < drawn.size:
        # With all that are lacking drawn first, many look-ups can wait for memory at once.
        draw_indices(state, drawn[count:], n, bits)
        for index in drawn[count:]:
            slot = (index ^ (index >> 21)) & mask
            while seen[slot] != 0 and seen[slot] != index + 1:
                slot = (slot + 1) & mask
            if seen[slot] == 0:
                seen[slot] = index + 1
                drawn[count] = index
                count += 1
