"""Cox's partial likelihood, for weights that sum to 1. Only its Hessian's diagonal is used.

Every sum over a risk set is a difference of two running sums over the slots of ``Cox``.
"""

import math

import numpy as np

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.columns import find_gradients
from pyimpl.elnet.kernels.dispatch import part, varying, version
from pyimpl.elnet.kernels.elementary import exp, log
from pyimpl.elnet.kernels.likelihood import LARGEST_LOG_MEAN
from pyimpl.elnet.kernels.passes import descend, total_of, update_link, with_model
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    BETA,
    CENTRE,
    LINK,
    MEAN,
    MEASURED_RESIDUAL,
    RESIDUAL,
    RESPONSE,
    SLOPE,
    SPARE,
    STRONG,
    UNIT,
    UNLINKED,
    WEIGHT,
    WORKING_WEIGHT,
    Cox,
    Gaussian,
    Sparse,
    State,
    Work,
)
from pyimpl.elnet.kernels.steps import deviance_ratio, linearise, take_step

# Rows of ``Cox.sums``. Under Efron's rule those who die in a slot are only partly at risk in it,
# and are SPARED some of its hazard.
AT_RISK, DYING, HAZARD, SQUARES, SPARED, MEAN_LINK = range(6)
_HIGHEST_LINK = 30.0
_LEAST_WORKING_WEIGHT = 1e-10


@version(take_step, Cox)
def _newton_step(state: State, work: Work, first: bool) -> bool:
    """It has settled once the change in the residuals, times that in the link, is below thresh.
    Without any penalty, every gradient must be next to nothing too.
    """
    rows = work.rows[0]
    for i in range(rows.shape[1]):
        rows[SPARE, i], rows[MEASURED_RESIDUAL, i] = rows[LINK, i], rows[RESIDUAL, i]
    overflowed = not math.isfinite(total_of(rows, WORKING_WEIGHT))
    _drop_light_rows(state, work)
    descend(state, with_model(work, Gaussian()), STRONG)
    # R makes the link afresh at every step. That matters only past the cap, where a fit can run
    # away until its weights overflow, which sets every slope to 0, and then start again.
    if overflowed or _is_past_cap(rows):
        for i in range(rows.shape[1]):
            rows[LINK, i] = work.model.offset[i]
        _add_all_slopes(state, work)
    linearise(state, work)
    size = 0.0
    for i in range(rows.shape[1]):
        size += (rows[MEASURED_RESIDUAL, i] - rows[RESIDUAL, i]) * (rows[LINK, i] - rows[SPARE, i])
    if math.isnan(size) and not overflowed:  # the slopes blew up: R usually spends all its passes
        state.passes = max(state.passes, state.maxit + 1)
    if not abs(size) < state.thresh:
        return False
    for position in range(state.n_strong if state.lasso + state.ridge == 0.0 else 0):
        find_gradients(state, with_model(work, Gaussian()), work.sets[STRONG, position])
        if abs(work.totals[SLOPE, 0]) > state.tolerance:
            return False
    return True


@part
def _is_past_cap(rows: Floats) -> bool:
    """Before or after a step that has left the link finite."""
    past = False
    for i in range(rows.shape[1]):
        past |= (abs(rows[LINK, i]) > _HIGHEST_LINK) | (abs(rows[SPARE, i]) > _HIGHEST_LINK)
    return past and math.isfinite(total_of(rows, LINK))


@varying
def _drop_light_rows(state: State, work: Work) -> None:
    """R divides each residual by its working weight, and multiplies it again. That leaves 0 if the
    weight is next to nothing, and NaN if it has overflowed.
    """
    rows = work.rows[0]
    for i in range(rows.shape[1]):
        weight = abs(rows[WORKING_WEIGHT, i])
        kept = rows[RESIDUAL, i] if weight < np.inf else np.nan
        rows[RESIDUAL, i] = 0.0 if weight < _LEAST_WORKING_WEIGHT else kept


@version(_drop_light_rows, Sparse)
def _keep_light_rows(state: State, work: Work) -> None:
    """But not for a sparse x."""


@varying
def _add_all_slopes(state: State, work: Work) -> None:
    x, terms, rows = work.design.x, work.terms[0], work.rows[0]
    for position in range(state.n_active):
        k = work.sets[ACTIVE, position]
        slope, centre = terms[BETA, k] * terms[UNIT, k], terms[CENTRE, k]
        for i in range(x.shape[1]):
            rows[LINK, i] += slope * (x[k, i] - centre)


@version(_add_all_slopes, Sparse)
def _add_all_sparse_slopes(state: State, work: Work) -> None:
    terms = work.terms[0]
    for position in range(state.n_active):
        k = work.sets[ACTIVE, position]
        terms[UNLINKED, k] = terms[BETA, k] * terms[UNIT, k]
    update_link(state, with_model(work, Gaussian()))


@version(linearise, Cox)
def _linearise(state: State, work: Work) -> None:
    _sum_risks(work.model, work.rows[0])
    _differentiate(work.model, work.rows[0])


@version(deviance_ratio, Cox)
def _deviance_ratio(state: State, work: Work) -> float:
    return 1.0 - (_loss(work.model, work.rows[0]) - state.saturated_loss) / state.null_deviance


@kernel(allocates=False)
def losses_at(model: Cox, rows: Floats, links: Floats, losses: Floats) -> None:
    """Minus the log partial likelihood of each row of ``links``. ``rows`` is left at the last."""
    for point in range(len(links)):
        for i in range(links.shape[1]):
            rows[LINK, i] = links[point, i]
        _sum_risks(model, rows)
        losses[point] = _loss(model, rows)
    _differentiate(model, rows)


@part
def _sum_risks(model: Cox, rows: Floats) -> None:
    """Set each row's risk, and their sums. A link counts from its stratum's mean."""
    slots, sums = model.slots, model.sums
    for slot in range(sums.shape[1]):
        sums[AT_RISK, slot] = sums[DYING, slot] = sums[MEAN_LINK, slot] = 0.0
    if model.stratified:
        for i in range(slots.shape[1]):
            sums[MEAN_LINK, slots[2, i]] += model.centring[i] * rows[LINK, i]
        for i in range(slots.shape[1]):
            rows[MEAN, i] = rows[LINK, i] - sums[MEAN_LINK, slots[2, i]]
    else:  # the same, in loops that vector instructions can take
        mean = 0.0
        for i in range(slots.shape[1]):
            mean += model.centring[i] * rows[LINK, i]
        for i in range(slots.shape[1]):
            rows[MEAN, i] = rows[LINK, i] - mean
        sums[MEAN_LINK, 0] = mean
    for i in range(rows.shape[1]):
        link = rows[MEAN, i]
        rows[MEAN, i] = rows[WEIGHT, i] * exp(max(-LARGEST_LOG_MEAN, min(link, _HIGHEST_LINK)))
    for i in range(slots.shape[1]):
        if model.deaths[slots[0, i]] >= 0.0:
            sums[AT_RISK, slots[0, i]] -= rows[MEAN, i]
        sums[AT_RISK, slots[1, i]] += rows[MEAN, i]
        if model.efron:
            sums[DYING, slots[1, i]] += rows[MEAN, i] * rows[RESPONSE, i]
    running = 0.0
    for slot in range(sums.shape[1] - 1, -1, -1):
        running = 0.0 if model.deaths[slot] < 0.0 else running + sums[AT_RISK, slot]
        sums[AT_RISK, slot] = running


@part
def _differentiate(model: Cox, rows: Floats) -> None:
    """Under Efron's rule R's curvature is not the Hessian's diagonal, though it serves to reach the
    same optimum. Only a row's own death lowers it, by a term that depends on its stratum's
    mean link.
    """
    sums, hazard, squares = model.sums, 0.0, 0.0
    for slot in range(sums.shape[1]):
        if model.deaths[slot] < 0.0:
            hazard = squares = 0.0
        turns, spared = _turns(model, slot), 0.0
        share = 1.0 / turns if turns > 1 else 1.0
        for turn in range(turns):
            gone = turn * share
            inverse = 1.0 / (sums[AT_RISK, slot] - gone * sums[DYING, slot])
            jump = model.death_weights[slot] * share * inverse
            hazard, spared = hazard + jump, spared + gone * jump
            squares += jump * (inverse + gone * gone * (inverse - 2.0))
        sums[HAZARD, slot], sums[SPARED, slot], sums[SQUARES, slot] = hazard, spared, squares
    for i in range(model.slots.shape[1]):
        entry, leaving = model.slots[0, i], model.slots[1, i]
        risk, died = rows[MEAN, i], rows[RESPONSE, i]
        hazard = sums[HAZARD, leaving] - sums[HAZARD, entry] - died * sums[SPARED, leaving]
        # Efron: a difference of running sums, which loses to rounding what R loses.
        since = leaving - np.uint32(died) if model.efron else entry
        squares = sums[SQUARES, leaving] - sums[SQUARES, since]
        rows[RESIDUAL, i] = rows[WEIGHT, i] * died - risk * hazard
        rows[WORKING_WEIGHT, i] = risk * (hazard - risk * squares)


@part
def _loss(model: Cox, rows: Floats) -> float:
    """From the sums of the risks. R caps a link in those, but not in the deaths' own total."""
    loss, sums = 0.0, model.sums
    for i in range(model.slots.shape[1]):
        link = rows[LINK, i] - sums[MEAN_LINK, model.slots[2, i]]
        loss -= rows[WEIGHT, i] * rows[RESPONSE, i] * link
    if not model.efron:  # a loop that vector instructions can take
        for slot in range(sums.shape[1]):
            at_risk = sums[AT_RISK, slot] if model.deaths[slot] > 0.0 else 1.0
            loss += model.death_weights[slot] * log(at_risk)
        return loss
    for slot in range(sums.shape[1]):
        turns = _turns(model, slot)
        for turn in range(turns):
            at_risk = sums[AT_RISK, slot] - turn / turns * sums[DYING, slot]
            loss += model.death_weights[slot] / turns * log(at_risk)
    return loss


@part
def _turns(model: Cox, slot: int) -> int:
    """Efron's rule takes tied deaths one at a time, and Breslow's all at once."""
    return int(model.deaths[slot] if model.efron else min(model.deaths[slot], 1.0))
