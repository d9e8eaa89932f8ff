"""What differs between families outside the solver: the mean, and the model without predictors."""

import math
from typing import NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Floats

_INTERCEPT_TOLERANCE = 1e-7
_MOST_INTERCEPT_STEPS = 1000


class NullModel(NamedTuple):
    """A loss is minus the log-likelihood, for weights that sum to 1."""

    intercept: float
    saturated_loss: float
    half_deviance: float


def mean_of(link: Floats, family: str) -> Floats:
    if family == "gaussian":
        return link
    with np.errstate(over="ignore"):
        return np.exp(link) if family == "poisson" else 1 / (1 + np.exp(-link))


def saturated_loss(y: Floats, family: str) -> Floats:
    """Each row's loss when its mean is its own response."""
    return y - _x_log_x(y) if family == "poisson" else -_x_log_x(y) - _x_log_x(1 - y)


def null_model(
    y: Floats, shares: Floats, offset: Floats, family: str, *, intercept: bool
) -> NullModel:
    """Where a binomial or poisson path starts."""
    kept = shares > 0
    y, shares, offset = y[kept], shares[kept], offset[kept]
    with np.errstate(all="ignore"):
        start = _null_intercept(y, shares, offset, family) if intercept else 0.0
        link = start + offset
        mean = mean_of(link, family)
        # log(1 - mean) is inexact for a large offset, but R's tolerance is set from this form.
        loss = float(shares @ ((mean if family == "poisson" else -np.log(1 - mean)) - y * link))
    if not math.isfinite(loss):
        raise InputError(f"offset is too extreme for a {family} fit: it is on the link scale")
    saturated = float(shares @ saturated_loss(y, family))
    return NullModel(start, saturated, loss - saturated)


def _null_intercept(y: Floats, shares: Floats, offset: Floats, family: str) -> float:
    average = shares @ y
    if family == "poisson":
        return float(np.log(average / (shares @ np.exp(offset))))
    if not offset.any():
        return float(np.log(average / (1 - average)))
    intercept = 0.0
    for _ in range(_MOST_INTERCEPT_STEPS):
        mean = mean_of(intercept + offset, family)
        step = float((shares @ (y - mean)) / (shares @ (mean * (1 - mean))))
        intercept += step
        if not abs(step) >= _INTERCEPT_TOLERANCE:
            return intercept
    return math.nan


def _x_log_x(values: Floats) -> Floats:
    return values * np.log(values + (values == 0))
