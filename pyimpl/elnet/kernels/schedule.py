"""The order in which glmnet updates coefficients, and when it stops.

At its default tolerance glmnet stops well short of the optimum, so its numbers depend on every
decision here. The count of passes is their fingerprint.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.likelihood import deviance_ratio, is_saturated, linearise
from pyimpl.elnet.kernels.passes import gram_pass, residual_pass
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    BETA,
    BETA_BEFORE,
    BINOMIAL,
    CURVATURE,
    DIVERGED,
    FIRST_GRADIENT,
    GAUSSIAN,
    GRADIENT,
    INTERRUPTED,
    IS_STRONG,
    OUT_OF_PASSES,
    PENALTY,
    POISSON,
    RUNNING,
    STRONG,
    TOO_MANY_ACTIVE,
    State,
    Work,
)
from pyimpl.elnet.kernels.strong_set import admit, measure_gradients

LEAST_ALPHA = 1e-3  # stands in for a smaller alpha when the largest lambda is chosen
RATIO_ROUNDING = 1e-13


@kernel()
def solve_path(
    states: NDArray[Any], work: Work, lambdas: Floats, intercepts: Floats, ratios: Floats
) -> Floats:
    """Fit each lambda in turn, filling in those after the first unless they are supplied.

    Returns a row of coefficients for each lambda, in the order of the active list.
    """
    state, terms, sets = states[0], work.terms, work.sets
    if state.family != GAUSSIAN:
        linearise(state, work.rows)
    measure_gradients(state, work, state.screened)  # not yet screened, so these are exact
    path = np.zeros((len(lambdas), 0))
    previous = 0.0
    for point in range(len(lambdas)):
        if point > 0 and state.lambda_step > 0:
            previous = _entry_lambda(state, work) if point == 1 else previous
            lambdas[point] = previous * state.lambda_step
        state.lasso, state.ridge = lambdas[point] * state.alpha, lambdas[point] * (1 - state.alpha)
        admit(state, work, state.alpha * (2.0 * lambdas[point] - previous))
        _solve_point(state, work)
        if state.status != RUNNING:
            break
        if state.n_active > path.shape[1]:
            path = _widened(path, point, min(2 * state.n_active + 32, state.pmax))
        gaussian = state.family == GAUSSIAN
        ratios[point] = state.explained if gaussian else deviance_ratio(state, work.rows)
        intercepts[point] = state.intercept
        nonzero, checksum = 0, ratios[point] + state.intercept
        for position in range(state.n_active):
            path[point, position] = terms[BETA, sets[ACTIVE, position]]
            nonzero += path[point, position] != 0.0
            checksum += path[point, position]
        if not math.isfinite(checksum):
            state.status = DIVERGED
            break
        state.n_points, state.n_stored, previous = point + 1, state.n_active, lambdas[point]
        may_end = state.lambda_step > 0 and state.n_points >= state.mnlam
        if may_end and (nonzero > state.dfmax or _has_levelled(state, ratios, point)):
            break
        if may_end and point >= 2 and lambdas[point] < state.least_lambda:
            break
    return path


@kernel(inline=True)
def _solve_point(state: State, work: Work) -> None:
    """Descend over the strong set, and again whenever a predictor outside it wants to move."""
    which = ACTIVE if state.cycled and state.family == GAUSSIAN else STRONG
    while True:
        intercept_before = state.intercept
        for position in range(state.n_active):
            k = work.sets[ACTIVE, position]
            work.terms[BETA_BEFORE, k] = work.terms[BETA, k]
        _descend(state, work, which)
        which = STRONG
        if state.status != RUNNING:
            return
        if state.family != GAUSSIAN:
            linearise(state, work.rows)
            if is_saturated(state):
                return
            if _newton_step_size(state, work, intercept_before) > state.tolerance:
                continue
        # The second lambda is chosen from the gradients, so after the first they must be exact.
        measure_gradients(state, work, state.n_points > 0)
        if not admit(state, work, state.lasso):
            return


@kernel(allocates=False)
def _descend(state: State, work: Work, which: int) -> None:
    """Settle the active list, until a pass over the whole strong set changes next to nothing."""
    matrix, _, terms, rows, sets, stop = work
    while state.status == RUNNING:
        count = state.n_active if which == ACTIVE else state.n_strong
        state.passes += 1
        state.largest_move = 0.0
        if state.by_gram:
            gram_pass(state, matrix, terms, sets, which, count)
        else:
            residual_pass(state, matrix, terms, rows, sets, which, count)
        if stop[0]:
            state.status = INTERRUPTED
        elif state.n_active > state.pmax:
            state.status = TOO_MANY_ACTIVE
        elif state.largest_move < state.tolerance:
            if which == STRONG:
                return
            which = STRONG
        elif state.passes > state.maxit:
            state.status = OUT_OF_PASSES
        else:
            which, state.cycled = ACTIVE, True


@kernel(inline=True)
def _newton_step_size(state: State, work: Work, intercept_before: float) -> float:
    change = state.intercept - intercept_before
    largest = state.total_working_weight * change * change
    for position in range(state.n_active):
        k = work.sets[ACTIVE, position]
        change = work.terms[BETA, k] - work.terms[BETA_BEFORE, k]
        largest = max(largest, work.terms[CURVATURE, k] * change * change)
    return largest


@kernel(inline=True)
def _entry_lambda(state: State, work: Work) -> float:
    """The lambda at which the first penalised predictor enters."""
    terms, largest = work.terms, 0.0
    for k in range(len(work.matrix)):
        # Outside covariance mode, R still holds the gradient with which a strong predictor joined.
        stale = work.sets[IS_STRONG, k] and not state.all_strong
        if terms[PENALTY, k] > 0:
            gradient = terms[FIRST_GRADIENT if stale and state.by_gram else GRADIENT, k]
            largest = max(largest, abs(gradient) / terms[PENALTY, k])
    return largest / max(state.alpha, LEAST_ALPHA)


@kernel(inline=True)
def _has_levelled(state: State, ratios: Floats, point: int) -> bool:
    """Whether smaller lambdas would explain little more. Each family has its own test."""
    ratio = ratios[point]
    if ratio > state.devmax or is_saturated(state):
        return True
    gain = ratio - ratios[point - (state.mnlam - 1 if state.family == POISSON else 1)]
    if state.fdev == 0.0 and gain > -RATIO_ROUNDING:
        return False  # R lets rounding end a path that a limit of 0 is holding still
    if state.family == BINOMIAL:
        return gain < state.fdev
    return ratio != 0.0 and gain / ratio < state.fdev * (10 if state.family == POISSON else 1)


@kernel(inline=True)
def _widened(path: Floats, filled: int, width: int) -> Floats:
    wider = np.zeros((len(path), width))
    for point in range(filled):
        for position in range(path.shape[1]):
            wider[point, position] = path[point, position]
    return wider
