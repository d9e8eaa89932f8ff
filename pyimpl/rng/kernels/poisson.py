"""Poisson draws by algorithm PD (Ahrens and Dieter, 1982, ACM Trans. Math. Software 8).

A small mean goes by inversion. A larger one rounds a normal draw down, and where that has the wrong
probability, corrects it by rejection.
"""

import math

from pyimpl._kernels import kernel
from pyimpl._types import Floats, Ints
from pyimpl.rng.kernels.exponential import exponential
from pyimpl.rng.kernels.normal import normal, polynomial
from pyimpl.rng.kernels.twister import State, uniform

_SMALL_MEAN, _MOST_BY_INVERSION = 10.0, 35
_NORMAL_PEAK = 1 / math.sqrt(2 * math.pi)
# The paper's polynomial for (log(1 + v) - v) / v^2, highest power first.
_LOG_REMAINDER = (
    0.125006,
    -0.1384794,
    0.1421878,
    -0.1661269,
    0.2000118,
    -0.2500068,
    0.3333333,
    -0.5,
)


@kernel(allocates=False)
def _by_inversion(state: State, mean: float, at_zero: float) -> float:
    while True:
        u, mass, total = uniform(state), at_zero, at_zero
        for count in range(_MOST_BY_INVERSION + 1):
            if u <= total:
                return count
            mass *= mean / (count + 1)
            total += mass


@kernel(allocates=False)
def _masses(count: float, mean: float) -> tuple[float, float]:
    """The probability of the count, and that of the rounded normal."""
    below = mean - count
    if count < _SMALL_MEAN:
        poisson = math.exp(-mean) * mean**count / math.gamma(count + 1)
    else:
        stirling, v = 1 / (12 * count), below / count
        remainder = v * v * polynomial(_LOG_REMAINDER, v) if abs(v) <= 0.25 else math.log1p(v) - v
        exponent = count * remainder - (stirling - 4.8 * stirling**3)
        poisson = math.exp(exponent) * _NORMAL_PEAK / math.sqrt(count)
    b1 = 1 / (24 * mean)
    b2 = 0.3 * b1 * b1
    c3 = b1 * b2 / 7
    series = (c3, b2 - 15 * c3, b1 - 6 * b2 + 45 * c3, 1 - b1 + 3 * b2 - 15 * c3)
    square = (0.5 - below) ** 2 / mean
    return poisson, math.exp(-square / 2) * polynomial(series, square) * _NORMAL_PEAK / math.sqrt(
        mean
    )


@kernel(allocates=False, inline=True)
def _from_a_normal(state: State, mean: float) -> float:
    sd = math.sqrt(mean)
    count = float(math.floor(mean + sd * normal(state)))
    if count >= math.floor(mean - 1.1484):
        return count
    if count >= 0:
        u = uniform(state)
        if 6 * mean * mean * u >= (mean - count) ** 3:
            return count
        poisson, rounded = _masses(count, mean)
        if rounded * (1 - u) <= poisson:
            return count
    while True:  # the excess of the Poisson lies under a double exponential
        size, u = exponential(state), 2 * uniform(state) - 1
        place = 1.8 + math.copysign(size, u)
        if place > -0.6744:
            count = float(math.floor(mean + sd * place))
            poisson, rounded = _masses(count, mean)
            if 0.1069 / mean * abs(u) <= (poisson - rounded) * math.exp(size):
                return count


@kernel(allocates=False)
def fill_poisson(state: State, draws: Ints, means: Floats) -> None:
    """``means`` is one number, or one for each draw."""
    last, at_zero = 0.0, 1.0
    for i in range(draws.size):
        mean = means[min(i, means.size - 1)]
        if mean >= _SMALL_MEAN:
            draws[i] = _from_a_normal(state, mean)
            continue
        if mean != last:
            last, at_zero = mean, math.exp(-mean)
        draws[i] = _by_inversion(state, mean, at_zero) if mean else 0
