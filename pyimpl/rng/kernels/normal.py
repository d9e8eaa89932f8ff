"""Normal draws by inversion, with algorithm AS 241 (Wichura, 1988, Applied Statistics 37).

The last bit depends on the order of the operations, so none may be fused or reordered.
"""

import math

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.rng.kernels.twister import State, uniform

# Numerators and denominators of the paper's three approximations, highest power first.
# fmt: off
_CENTRE_TOP = (
    2.5090809287301226727e3, 3.3430575583588128105e4, 6.7265770927008700853e4,
    4.5921953931549871457e4, 1.3731693765509461125e4, 1.9715909503065514427e3,
    1.3314166789178437745e2, 3.3871328727963666080e0,
)
_CENTRE_BOTTOM = (
    5.2264952788528545610e3, 2.8729085735721942674e4, 3.9307895800092710610e4,
    2.1213794301586595867e4, 5.3941960214247511077e3, 6.8718700749205790830e2,
    4.2313330701600911252e1, 1.0,
)
_TAIL_TOP = (
    7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1,
    1.27045825245236838258e0, 3.64784832476320460504e0, 5.76949722146069140550e0,
    4.63033784615654529590e0, 1.42343711074968357734e0,
)
_TAIL_BOTTOM = (
    1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2,
    1.48103976427480074590e-1, 6.89767334985100004550e-1, 1.67638483018380384940e0,
    2.05319162663775882187e0, 1.0,
)
_FAR_TAIL_TOP = (
    2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3,
    2.65321895265761230930e-2, 2.96560571828504891230e-1, 1.78482653991729133580e0,
    5.46378491116411436990e0, 6.65790464350110377720e0,
)
_FAR_TAIL_BOTTOM = (
    2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5,
    7.86869131145613259100e-4, 1.48753612908506148525e-2, 1.36929880922735805310e-1,
    5.99832206555887937690e-1, 1.0,
)
# fmt: on


@kernel(allocates=False, inline=True)
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    total = coefficients[0]
    for i in range(1, len(coefficients)):
        total = total * x + coefficients[i]
    return total


@kernel(allocates=False, inline=True)
def normal_quantile(p: float) -> float:
    q = p - 0.5
    if abs(q) <= 0.425:
        r = 0.180625 - q * q
        return q * polynomial(_CENTRE_TOP, r) / polynomial(_CENTRE_BOTTOM, r)
    r = math.sqrt(-math.log(min(p, 1.0 - p)))
    if r <= 5.0:
        size = polynomial(_TAIL_TOP, r - 1.6) / polynomial(_TAIL_BOTTOM, r - 1.6)
    else:
        size = polynomial(_FAR_TAIL_TOP, r - 5.0) / polynomial(_FAR_TAIL_BOTTOM, r - 5.0)
    return math.copysign(size, q)


@kernel(allocates=False, inline=True)
def normal(state: State) -> float:
    leading = int(2.0**27 * uniform(state))  # one uniform has too few bits for the tails
    return normal_quantile((leading + uniform(state)) / 2.0**27)


@kernel(allocates=False)
def fill_normal(state: State, draws: Floats, mean: float, sd: float) -> None:
    for i in range(draws.size):
        draws[i] = mean + sd * normal(state)
