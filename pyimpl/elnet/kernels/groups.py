"""The group lasso: a predictor's coefficients for all responses move together."""

import math

from pyimpl._types import Floats
from pyimpl.elnet.kernels.columns import apply_changes, find_gradients
from pyimpl.elnet.kernels.dispatch import part, version
from pyimpl.elnet.kernels.passes import note_move, run_pass
from pyimpl.elnet.kernels.state import (
    BETA,
    CHANGE,
    CURVATURE,
    LOWER,
    PENALTY,
    SLOPE,
    TARGET,
    UPPER,
    MultiGaussian,
    State,
    Work,
)

_MOST_STEPS, _PRECISION = 100, 1e-10  # R: glmnet.control()$mxit and $prec


@version(run_pass, MultiGaussian)
def _grouped_pass(state: State, work: Work, which: int, count: int) -> None:
    terms, totals = work.terms, work.totals
    for position in range(count):
        k = work.sets[which, position]
        find_gradients(state, work, k)
        _find_target(state, terms, totals, k)
        curvature, largest = terms[0, CURVATURE, k], 0.0
        for response in range(len(terms)):
            change = totals[TARGET, response] - terms[response, BETA, k]
            terms[response, BETA, k], totals[CHANGE, response] = totals[TARGET, response], change
            state.explained += change * (2.0 * totals[SLOPE, response] - change * curvature)
            largest = max(largest, abs(change))
        if largest > 0.0:
            note_move(state, work.sets, k, curvature * largest * largest)
            apply_changes(state, work, k)


@part
def _find_target(state: State, terms: Floats, totals: Floats, k: int) -> None:
    """The best coefficients of ``k``, given the other predictors'.

    While any is beyond its limit, the furthest is held there, and the rest are found again.
    """
    curvature, threshold = terms[0, CURVATURE, k], terms[0, PENALTY, k] * state.lasso
    stiffness = curvature + terms[0, PENALTY, k] * state.ridge
    pulls = totals[CHANGE]  # 0 once a coefficient is held
    for response in range(len(terms)):
        pulls[response] = totals[SLOPE, response] + curvature * terms[response, BETA, k]
        totals[TARGET, response] = 0.0
    held = others = 0.0
    for _ in range(len(terms) + 1):
        pull = 0.0
        for response in range(len(terms)):
            pull += pulls[response] * pulls[response]
        pull = math.sqrt(pull)
        length = (pull - threshold) / stiffness
        if held > 0.0:
            length = _free_length(math.sqrt(others), held, pull, threshold, stiffness, curvature)
        share = length / pull if length > 0.0 else 0.0
        furthest, excess, limit = 0, 0.0, 0.0
        for response in range(len(terms)):
            if pulls[response] != 0.0:
                new = totals[TARGET, response] = share * pulls[response]
                nearest = max(terms[response, LOWER, k], min(new, terms[response, UPPER, k]))
                if abs(new - nearest) > excess:
                    furthest, excess, limit = response, abs(new - nearest), nearest
        if excess == 0.0:
            return
        others = 0.0
        for response in range(len(terms)):
            others += totals[TARGET, response] * totals[TARGET, response] * (response != furthest)
        totals[TARGET, furthest], pulls[furthest], held = limit, 0.0, held + limit * limit


@part
def _free_length(
    length: float, held: float, pull: float, threshold: float, stiffness: float, curvature: float
) -> float:
    """The free coefficients' length b, where the held ones have the squared length ``held``.

    Newton's method solves b * (stiffness + threshold / sqrt(b * b + held)) = pull from ``length``.
    R ends with one fixed-point step. If Newton's passes 0, it takes that from 0, short of the root.
    """
    for _ in range(_MOST_STEPS):
        whole = math.sqrt(length * length + held)
        gap = pull - length * (stiffness + threshold / whole)
        if abs(gap) <= _PRECISION * curvature:
            break
        length += gap / (stiffness + threshold * held / (whole * whole * whole))
        if length <= 0.0:
            length = 0.0
            break
    return pull / (stiffness + threshold / math.sqrt(length * length + held))
