"""The binomial and poisson likelihoods, for weights that sum to 1."""

import math
import sys

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.elementary import exp, log
from pyimpl.elnet.kernels.state import (
    BINOMIAL,
    LINK,
    MEAN,
    RESIDUAL,
    RESPONSE,
    WEIGHT,
    WORKING_WEIGHT,
    State,
)

LEAST_PROBABILITY = 1e-9  # R: glmnet.control()$pmin
CERTAIN_LOGIT = math.log(1 / LEAST_PROBABILITY - 1)
LARGEST_LOG_MEAN = math.log(0.1 * sys.float_info.max)


@kernel(inline=True, allocates=False)
def _clipped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


@kernel(allocates=False)
def is_saturated(state: State) -> bool:
    """Whether every probability is as good as 0 or 1."""
    return state.family == BINOMIAL and state.total_working_weight <= LEAST_PROBABILITY


@kernel(reorder_sums=True, allocates=False)
def linearise(state: State, rows: Floats) -> None:
    """Set the means, the working weights and the residuals from the linear predictor."""
    total = 0.0
    if state.family == BINOMIAL:
        for i in range(rows.shape[1]):
            link = rows[LINK, i]
            mean = 1.0 / (1.0 + exp(-_clipped(link, CERTAIN_LOGIT)))
            if abs(link) > CERTAIN_LOGIT:
                mean = 1.0 if link > 0.0 else 0.0
            rows[MEAN, i] = mean
            rows[WORKING_WEIGHT, i] = rows[WEIGHT, i] * mean * (1.0 - mean)
            total += rows[WORKING_WEIGHT, i]
    else:
        for i in range(rows.shape[1]):
            rows[MEAN, i] = exp(_clipped(rows[LINK, i], LARGEST_LOG_MEAN))
            rows[WORKING_WEIGHT, i] = rows[WEIGHT, i] * rows[MEAN, i]
            total += rows[WORKING_WEIGHT, i]
    state.total_working_weight = total
    if not is_saturated(state):  # R goes on from the old residuals
        for i in range(rows.shape[1]):
            rows[RESIDUAL, i] = rows[WEIGHT, i] * (rows[RESPONSE, i] - rows[MEAN, i])


@kernel(reorder_sums=True, allocates=False)
def deviance_ratio(state: State, rows: Floats) -> float:
    loss = 0.0
    if state.family == BINOMIAL:
        for i in range(rows.shape[1]):
            y = rows[RESPONSE, i]
            mean = max(LEAST_PROBABILITY, min(rows[MEAN, i], 1.0 - LEAST_PROBABILITY))
            loss -= rows[WEIGHT, i] * (y * log(mean) + (1.0 - y) * log(1.0 - mean))
    else:
        for i in range(rows.shape[1]):
            loss += rows[WORKING_WEIGHT, i] - rows[WEIGHT, i] * rows[RESPONSE, i] * rows[LINK, i]
    return 1.0 - (loss - state.saturated_loss) / state.null_deviance
