"""exp and log to within a few ulps, as plain arithmetic: a call to libm keeps a loop scalar."""

import math

import numpy as np

from pyimpl._kernels import kernel
from pyimpl.elnet.kernels.dispatch import small_part

# log 2 in two parts. The first has so few bits that its multiples are exact.
_LOG2_HIGH, _LOG2_LOW = 0.693145751953125, 1.4286068203094173e-06
_EXP_SERIES = tuple(1 / math.factorial(power) for power in range(13, -1, -1))
_ATANH_SERIES = tuple(1 / power for power in range(21, 0, -2))
_MANTISSA_BITS, _EXPONENT_BIAS = 52, 1023
_ROOT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))


@kernel(inline=True, allocates=False)
def exp(x: float) -> float:
    """For ``abs(x)`` up to 708."""
    doublings = np.rint(x * (1 / math.log(2)))
    rest = (x - doublings * _LOG2_HIGH) - doublings * _LOG2_LOW
    total = _polynomial(_EXP_SERIES, rest)
    exponent = np.int64(np.int32(doublings)) + _EXPONENT_BIAS
    return total * float(np.int64(exponent << _MANTISSA_BITS).view(np.float64))


@kernel(inline=True, allocates=False)
def log(x: float) -> float:
    """For a positive, normal ``x``."""
    bits = np.float64(x).view(np.int64)
    doublings = (bits - _ROOT_HALF_BITS) >> _MANTISSA_BITS
    rest = float(np.int64(bits - (doublings << _MANTISSA_BITS)).view(np.float64))
    ratio = (rest - 1.0) / (rest + 1.0)
    total = _polynomial(_ATANH_SERIES, ratio * ratio)
    return 2.0 * ratio * total + float(np.int32(doublings)) * math.log(2)


@small_part
def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """A part, so that each step may be one fused instruction."""
    total = coefficients[0]
    for term in range(1, len(coefficients)):
        total = total * x + coefficients[term]
    return total
