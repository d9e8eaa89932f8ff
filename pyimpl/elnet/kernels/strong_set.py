"""The strong set: the predictors that a wide pass visits. One joins when its gradient is large.

On wide data most of the time would go on gradients that turn out to be small. A 16-bit copy of x
bounds them instead, and only those that might be large are computed in full: the set is the same.
"""

import math

import numpy as np

from pyimpl._types import Floats
from pyimpl.elnet.kernels.columns import dense_gradient, find_gradients
from pyimpl.elnet.kernels.dispatch import part, small_part, varying, version
from pyimpl.elnet.kernels.passes import total_of
from pyimpl.elnet.kernels.state import (
    CENTRE,
    GRADIENT,
    IS_STRONG,
    MEASURED_RESIDUAL,
    PENALTY,
    PULL,
    RESIDUAL,
    SLOPE,
    STRONG,
    TOTAL_RESIDUAL,
    UNIT,
    Dense,
    Sparse,
    State,
    Work,
)

COARSE_LIMIT = 32767


@part
def measure_gradients(state: State, work: Work, screen: bool) -> None:
    """Note the size of each gradient outside the strong set, or a bound on it if ``screen``."""
    p = work.sets.shape[1]
    # In covariance mode only the choice of the second lambda reads gradients, and it reads all.
    if state.n_points > 0 if state.all_strong else state.n_strong == p:
        return
    if _bounded(state, work, screen):
        return
    for k in range(p):
        if work.terms[0, UNIT, k] > 0 and (state.all_strong or not work.sets[IS_STRONG, k]):
            find_gradients(state, work, k)
            pull = 0.0
            for response in range(len(work.terms)):
                pull = _joined(state, pull, work.totals[SLOPE, response])
            work.terms[0, PULL, k] = pull


@part
def admit(state: State, work: Work, level: float) -> bool:
    """Add the predictors whose measured gradient exceeds ``level`` times their penalty factor."""
    terms, sets, grew = work.terms[0], work.sets, False
    for k in range(sets.shape[1]):
        threshold = -1.0 if state.all_strong else level * terms[PENALTY, k]
        if terms[PULL, k] > threshold and not sets[IS_STRONG, k] and terms[UNIT, k] > 0:
            terms[PULL, k] = _exact_pull(state, work, k)
            if terms[PULL, k] > threshold:
                sets[IS_STRONG, k] = 1
                grew = True
    if grew:
        count = 0
        for k in range(sets.shape[1]):
            sets[STRONG, count] = k
            count += sets[IS_STRONG, k]
        state.n_strong, state.known_strong = count, 0
    return grew


@small_part
def _joined(state: State, pull: float, gradient: float) -> float:
    """The size of some responses' gradients, with one more."""
    if state.grouped:
        return math.sqrt(pull * pull + gradient * gradient)
    return abs(gradient) if abs(gradient) > pull else pull


@varying
def _bounded(state: State, work: Work, screen: bool) -> bool:
    """Bound the gradients, if ``screen`` and the design can. Otherwise make ready to find them."""
    return False


@version(_bounded, Sparse)
def _sum_residuals(state: State, work: Work, screen: bool) -> bool:
    for response in range(len(work.rows)):
        work.totals[TOTAL_RESIDUAL, response] = total_of(work.rows[response], RESIDUAL)
    return False


@version(_bounded, Dense)
def _bound_gradients(state: State, work: Work, screen: bool) -> bool:
    state.screened = screen and work.design.coarse.size > 0
    if state.screened:
        first = work.terms[0]
        for response in range(len(work.rows)):
            _bound_response(work.design, first, work.rows[response])
            for k in range(work.sets.shape[1]):
                first[PULL, k] = _joined(state, first[PULL, k] * (response > 0), first[GRADIENT, k])
    return state.screened


@varying
def _exact_pull(state: State, work: Work, k: int) -> float:
    return work.terms[0, PULL, k]


@version(_exact_pull, Dense)
def _pull_behind_bound(state: State, work: Work, k: int) -> float:
    if not state.screened:
        return work.terms[0, PULL, k]
    pull = 0.0
    for response in range(len(work.rows)):
        residuals = work.rows[response, MEASURED_RESIDUAL]
        pull = _joined(state, pull, dense_gradient(work.design.x, work.terms[0], residuals, k))
    return pull


@part
def _bound_response(design: Dense, terms: Floats, rows: Floats) -> None:
    coarse, scale, shares = design.coarse, design.coarse_scale, design.shares
    total, squares = 0.0, 1e-300
    for i in range(rows.shape[1]):
        total += rows[RESIDUAL, i]
        squares += rows[RESIDUAL, i] * rows[RESIDUAL, i]
    size = math.sqrt(squares) / (COARSE_LIMIT - 1)
    for i in range(rows.shape[1]):
        rows[MEASURED_RESIDUAL, i] = rows[RESIDUAL, i]
        shares[i] = np.int32(np.rint(rows[RESIDUAL, i] / size))
    for k in range(len(coarse)):
        product = np.int32(0)  # both vectors are about COARSE_LIMIT long, so it cannot overflow
        for i in range(coarse.shape[1]):
            product = np.int32(product + shares[i] * coarse[k, i])
        terms[GRADIENT, k] = product
    # Each vector's rounding is at most half a step in each row, and meets the other vector.
    slack = COARSE_LIMIT * math.sqrt(rows.shape[1]) + rows.shape[1]
    for k in range(len(coarse)):
        step = scale[0, k] * size
        estimate = step * terms[GRADIENT, k] + (scale[1, k] - terms[CENTRE, k]) * total
        terms[GRADIENT, k] = (abs(estimate) + step * slack) * terms[UNIT, k]
