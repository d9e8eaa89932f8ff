"""The binomial and poisson families, for weights that sum to 1."""

import math
import sys

from pyimpl.elnet.kernels.dispatch import small_part, version
from pyimpl.elnet.kernels.elementary import exp, log
from pyimpl.elnet.kernels.passes import descend, remember_slopes, slopes_moved, with_model
from pyimpl.elnet.kernels.state import (
    INTERCEPT,
    LINK,
    MEAN,
    RESIDUAL,
    RESPONSE,
    STRONG,
    TOTAL_WEIGHT,
    WEIGHT,
    WORKING_WEIGHT,
    Binomial,
    Gaussian,
    Poisson,
    State,
    Work,
)
from pyimpl.elnet.kernels.steps import deviance_ratio, linearise, take_step

LEAST_PROBABILITY = 1e-9  # R: glmnet.control()$pmin
CERTAIN_LOGIT = math.log(1 / LEAST_PROBABILITY - 1)
LARGEST_LOG_MEAN = math.log(0.1 * sys.float_info.max)


@small_part
def clipped(value: float, limit: float) -> float:
    return max(-limit, min(value, limit))


@version(take_step, Binomial, Poisson)
def _newton_step(state: State, work: Work, first: bool) -> bool:
    terms, before = work.terms[0], work.totals[INTERCEPT, 0]
    remember_slopes(state, terms, work.sets)
    descend(state, with_model(work, Gaussian()), STRONG)
    linearise(state, work)
    change = work.totals[INTERCEPT, 0] - before
    moved = work.totals[TOTAL_WEIGHT, 0] * change * change > state.tolerance
    return not (moved or slopes_moved(state, terms, work.sets))


@version(linearise, Binomial)
def _linearise_binomial(state: State, work: Work) -> None:
    rows, total = work.rows[0], 0.0
    for i in range(rows.shape[1]):
        link = rows[LINK, i]
        mean = 1.0 / (1.0 + exp(-clipped(link, CERTAIN_LOGIT)))
        if abs(link) > CERTAIN_LOGIT:
            mean = 1.0 if link > 0.0 else 0.0
        rows[MEAN, i] = mean
        rows[WORKING_WEIGHT, i] = rows[WEIGHT, i] * mean * (1.0 - mean)
        total += rows[WORKING_WEIGHT, i]
    work.totals[TOTAL_WEIGHT, 0], state.saturated = total, total <= LEAST_PROBABILITY
    if not state.saturated:  # R goes on from the old residuals
        for i in range(rows.shape[1]):
            rows[RESIDUAL, i] = rows[WEIGHT, i] * (rows[RESPONSE, i] - rows[MEAN, i])


@version(linearise, Poisson)
def _linearise_poisson(state: State, work: Work) -> None:
    rows, total = work.rows[0], 0.0
    for i in range(rows.shape[1]):
        mean = exp(clipped(rows[LINK, i], LARGEST_LOG_MEAN))
        rows[WORKING_WEIGHT, i] = rows[WEIGHT, i] * mean
        rows[RESIDUAL, i] = rows[WEIGHT, i] * (rows[RESPONSE, i] - mean)
        total += rows[WORKING_WEIGHT, i]
    work.totals[TOTAL_WEIGHT, 0] = total


@version(deviance_ratio, Binomial)
def _binomial_ratio(state: State, work: Work) -> float:
    rows, loss = work.rows[0], 0.0
    for i in range(rows.shape[1]):
        y = rows[RESPONSE, i]
        mean = max(LEAST_PROBABILITY, min(rows[MEAN, i], 1.0 - LEAST_PROBABILITY))
        loss -= rows[WEIGHT, i] * (y * log(mean) + (1.0 - y) * log(1.0 - mean))
    return 1.0 - (loss - state.saturated_loss) / state.null_deviance


@version(deviance_ratio, Poisson)
def _poisson_ratio(state: State, work: Work) -> float:
    rows, loss = work.rows[0], 0.0
    for i in range(rows.shape[1]):
        loss += rows[WORKING_WEIGHT, i] - rows[WEIGHT, i] * rows[RESPONSE, i] * rows[LINK, i]
    return 1.0 - (loss - state.saturated_loss) / state.null_deviance
