"""Binomial draws by algorithm BTPE (Kachitvichyanukul and Schmeiser, 1988, Comm. ACM 31).

A small mean goes by inversion. For a larger one, a point is drawn under a hat made of a triangle,
two parallelograms and two exponential tails, and is kept if it lies under the probabilities.
"""

import math

import numpy as np

from pyimpl._kernels import kernel
from pyimpl._types import Floats, Ints
from pyimpl.rng.kernels.twister import State, uniform

_SMALL_MEAN, _MOST_BY_INVERSION = 30.0, 111
_NEAR_THE_MODE = 20


@kernel(allocates=False, inline=True)
def _by_inversion(state: State, n: int, p: float, masses: Floats, known: int) -> tuple[int, int]:
    """The draw, and how many of the ``masses`` are now known."""
    while True:
        u = uniform(state)
        for count in range(masses.size):
            if count == known:
                odds, known = p / (1 - p), known + 1
                masses[count] = masses[count - 1] * (odds * (n + 1) / count - odds)
            if u < masses[count]:
                return count, known
            u -= masses[count]


@kernel(allocates=False)
def _stirling(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320


@kernel(allocates=False)
def _is_under(count: int, height: float, n: int, p: float, mode: int) -> bool:
    """Whether ``height`` is below the count's probability, over that of the mode."""
    q, distance = 1 - p, abs(count - mode)
    variance = n * p * q
    if distance <= _NEAR_THE_MODE or distance >= variance / 2 - 1:
        ratio = 1.0
        for k in range(min(count, mode) + 1, max(count, mode) + 1):
            ratio *= p / q * (n + 1) / k - p / q
        return height <= (ratio if count > mode else 1 / ratio)
    margin = distance / variance * ((distance * (distance / 3 + 0.625) + 1 / 6) / variance + 0.5)
    logged, normal = math.log(height), -distance * distance / (2 * variance)
    if abs(logged - normal) > margin:
        return logged < normal
    x, f, z, w = count + 1.0, mode + 1.0, n + 1.0 - mode, n + 1.0 - count
    leading = (mode + 0.5) * math.log(f / x) + (n - mode + 0.5) * math.log(z / w)
    corrections = _stirling(f) + _stirling(z) + _stirling(x) + _stirling(w)
    return logged <= leading + (count - mode) * math.log(w * p / (x * q)) + corrections


@kernel(allocates=False)
def _by_rejection(state: State, n: int, p: float) -> int:
    q, peak = 1 - p, n * p + p
    mode, half = int(peak), int(2.195 * math.sqrt(n * p * q) - 4.6 * q) + 0.5
    middle = mode + 0.5
    left, right, thickness = middle - half, middle + half, 0.134 + 20.5 / (15.3 + mode)
    left_rate, right_rate = (peak - left) / (peak - left * p), (right - peak) / (right * q)
    left_rate, right_rate = left_rate * (1 + left_rate / 2), right_rate * (1 + right_rate / 2)
    body = half * (1 + 2 * thickness)
    with_left_tail = body + thickness / left_rate
    area = with_left_tail + thickness / right_rate
    while True:
        u, v = uniform(state) * area, uniform(state)
        if u <= half:
            return int(middle - half * v + u)
        if u <= body:
            x = left + (u - half) / thickness
            height = v * thickness + 1 - abs(middle - x) / half
        elif u <= with_left_tail:
            x, height = left + math.log(v) / left_rate, v * (u - body) * left_rate
        else:
            x, height = right - math.log(v) / right_rate, v * (u - with_left_tail) * right_rate
        if 0 < height <= 1 and 0 <= int(x) <= n and _is_under(int(x), height, n, p, mode):
            return int(x)


@kernel()
def fill_binomial(state: State, draws: Ints, sizes: Floats, chances: Floats) -> None:
    """Each parameter is one number, or one for each draw."""
    last_n, last_p, masses, known = 0, 0.0, np.empty(_MOST_BY_INVERSION + 1), 0
    for i in range(draws.size):
        n, chance = int(sizes[min(i, sizes.size - 1)]), chances[min(i, chances.size - 1)]
        p = min(chance, 1 - chance)
        if n * p == 0:
            rarer = 0
        elif n * p >= _SMALL_MEAN:
            rarer = _by_rejection(state, n, p)
        else:
            if n != last_n or p != last_p:
                last_n, last_p, masses[0], known = n, p, (1 - p) ** n, 1
            rarer, known = _by_inversion(state, n, p, masses, known)
        draws[i] = n - rarer if chance > 0.5 else rarer
