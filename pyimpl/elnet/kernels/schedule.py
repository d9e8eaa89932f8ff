"""The order in which glmnet updates coefficients, and when it stops.

At its default tolerance glmnet stops well short of the optimum, so its numbers depend on every
decision here. The count of passes is their fingerprint.
"""

import math
from typing import Any

from numpy.typing import NDArray

from pyimpl._kernels import kernel
from pyimpl._types import Floats

# Importing a family registers its versions of the steps.
from pyimpl.elnet.kernels import cox, groups, likelihood, multinomial  # noqa: F401
from pyimpl.elnet.kernels.dispatch import part
from pyimpl.elnet.kernels.passes import with_model
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    BETA,
    BY_EXPLAINED,
    BY_UNEXPLAINED,
    CURVATURE,
    DIVERGED,
    INTERCEPT,
    NEEDS_ROOM,
    OUT_OF_PASSES,
    PENALTY,
    PULL,
    RUNNING,
    UNIT,
    Gaussian,
    Members,
    State,
    Work,
)
from pyimpl.elnet.kernels.steps import deviance_ratio, linearise, take_step
from pyimpl.elnet.kernels.strong_set import admit, measure_gradients

LEAST_ALPHA = 1e-3  # stands in for a smaller alpha when the largest lambda is chosen
RATIO_ROUNDING = 1e-13
GRADIENT_ROUNDING = 1e-14


@kernel(allocates=False)
def solve_path(
    states: NDArray[Any], work: Work, lambdas: Floats, ratios: Floats, path: Floats
) -> None:
    """Fit each lambda in turn, filling in those after the first unless they are supplied.

    ``path`` gets the intercept and then the active list's coefficients, for each lambda and
    response. If that is too narrow, the status is NEEDS_ROOM: call again with a wider copy.
    """
    state, plain = states[0], with_model(work, Gaussian())
    if state.status == RUNNING:
        linearise(state, work)
        measure_gradients(state, plain, False)
        state.unrelated = _find_unrelated(state, work.terms[0])
    for point in range(state.n_points, len(lambdas)):
        if state.status == NEEDS_ROOM:
            state.status = RUNNING
        else:
            previous = _set_lambda(state, work.terms[0], lambdas, point)
            admit(state, plain, state.alpha * (2.0 * lambdas[point] - previous))
            # Step over the strong set, and again whenever a predictor outside it wants to move.
            first = True
            while True:
                if state.keeps_link and state.passes > state.maxit:  # before each Newton step
                    state.status = OUT_OF_PASSES
                    break
                settled, first = take_step(state, work, first), False
                if state.status != RUNNING or state.saturated:
                    break
                if settled:
                    # The second lambda is chosen from the gradients, so those must be exact.
                    measure_gradients(state, plain, point > 0)
                    if not admit(state, plain, state.lasso):
                        break
        if state.status == RUNNING and state.n_active >= path.shape[2]:
            state.status = NEEDS_ROOM
        if state.status != RUNNING:
            return
        ratios[point] = deviance_ratio(state, work)
        nonzero = _store(state, work.terms, work.totals, work.sets, path[point], ratios[point])
        if state.status != RUNNING:
            return
        if state.lambda_step > 0 and state.n_points >= state.mnlam:
            if nonzero > state.dfmax or _has_levelled(state, ratios, point):
                return
            if point >= 2 and lambdas[point] < state.least_lambda:
                return


@part
def _find_unrelated(state: State, terms: Floats) -> int:
    """Without a lasso penalty, any gradient but 0 admits a predictor. So where the true one is 0,
    rounding decides when it enters, and with that the order of all later updates.
    """
    for k in range(terms.shape[1]):
        free = terms[UNIT, k] > 0 and state.alpha * terms[PENALTY, k] == 0.0
        noise = GRADIENT_ROUNDING * math.sqrt(terms[CURVATURE, k] * state.null_deviance)
        if free and terms[PULL, k] < noise:
            return k + 1
    return 0


@part
def _set_lambda(state: State, terms: Floats, lambdas: Floats, point: int) -> float:
    """Returns the lambda before. For the second, that is where a penalised predictor enters."""
    previous = lambdas[point - 1] if point > 0 else 0.0
    if point == 1 and state.lambda_step > 0:
        previous = 0.0
        for k in range(terms.shape[1]):
            if terms[PENALTY, k] > 0 and terms[PULL, k] / terms[PENALTY, k] > previous:
                previous = terms[PULL, k] / terms[PENALTY, k]
        previous /= state.alpha if state.alpha > LEAST_ALPHA else LEAST_ALPHA
    if point > 0 and state.lambda_step > 0:
        lambdas[point] = previous * state.lambda_step
    state.lasso, state.ridge = lambdas[point] * state.alpha, lambdas[point] * (1 - state.alpha)
    return previous


@part
def _store(
    state: State, terms: Floats, totals: Floats, sets: Members, fit: Floats, ratio: float
) -> int:
    """Returns the number of predictors that have a coefficient."""
    nonzero, checksum = 0, ratio
    for response in range(len(terms)):
        fit[response, 0] = totals[INTERCEPT, response]
        checksum += fit[response, 0]
    for position in range(state.n_active):
        size = 0.0
        for response in range(len(terms)):
            fit[response, 1 + position] = terms[response, BETA, sets[ACTIVE, position]]
            size += abs(fit[response, 1 + position])
        nonzero, checksum = nonzero + (size != 0.0), checksum + size
    if math.isfinite(checksum):
        state.n_points, state.n_stored = state.n_points + 1, state.n_active
    else:
        state.status = DIVERGED
    return nonzero


@part
def _has_levelled(state: State, ratios: Floats, point: int) -> bool:
    """Whether smaller lambdas would explain little more."""
    ratio = ratios[point]
    if ratio > state.devmax or state.saturated:
        return True
    gain = ratio - ratios[point - state.gain_span]
    if state.least_gain == 0.0 and abs(gain) < RATIO_ROUNDING:
        # R lets rounding end a path that a limit of 0 is holding still.
        state.still_from = state.still_from or point
        return False
    if state.gain_divisor == BY_EXPLAINED:
        return ratio != 0.0 and gain / ratio < state.least_gain
    return gain < state.least_gain * (1.0 - ratio if state.gain_divisor == BY_UNEXPLAINED else 1.0)
