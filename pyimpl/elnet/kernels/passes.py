"""Passes of coordinate descent for one response: from a Gram matrix, or from residuals."""

import math
from typing import Any

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.dispatch import part, small_part, varying, version
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    BETA,
    BETA_BEFORE,
    CENTRE,
    CURVATURE,
    GRADIENT,
    INTERCEPT,
    INTERRUPTED,
    IS_ACTIVE,
    LINK,
    LOWER,
    NEIGHBOURS,
    OUT_OF_PASSES,
    PENALTY,
    RESIDUAL,
    RUNNING,
    STRONG,
    TOO_MANY_ACTIVE,
    TOTAL_WEIGHT,
    UNIT,
    UPPER,
    WORKING_WEIGHT,
    Gram,
    Members,
    State,
    Work,
)


@small_part
def with_model(work: Work, model: Any) -> Work:
    """Parts are compiled for each model. Families that pass a least-squares one share its code."""
    return Work(model, work.design, work.terms, work.rows, work.totals, work.sets, work.stop)


@part
def descend(state: State, work: Work, which: int) -> None:
    """Settle the active list, until a pass over the whole strong set changes next to nothing."""
    naive = not (state.keeps_link or state.all_strong)
    if state.keeps_link:  # each Newton step has weights of its own
        state.weighing, state.known_active, state.known_strong = state.weighing + 1, 0, 0
    while state.status == RUNNING:
        if naive and which == STRONG and state.passes > state.maxit:
            state.status = OUT_OF_PASSES
            return
        state.passes += 1
        run_pass(state, work, which, state.n_active if which == ACTIVE else state.n_strong)
        converged, state.largest_move = state.largest_move < state.tolerance, 0.0
        if work.stop[0]:
            state.status = INTERRUPTED
        elif state.n_active > state.pmax:
            state.status = TOO_MANY_ACTIVE
        elif converged:
            if which == STRONG:
                break
            which = STRONG
        elif state.passes > state.maxit:
            state.status = OUT_OF_PASSES
        else:
            which, state.cycled = ACTIVE, True
    update_link(state, work)


@varying
def update_link(state: State, work: Work) -> None:
    """Add to the link whatever the passes have not."""


@small_part
def remember_slopes(state: State, terms: Floats, sets: Members) -> None:
    for position in range(state.n_active):
        k = sets[ACTIVE, position]
        terms[BETA_BEFORE, k] = terms[BETA, k]


@small_part
def slopes_moved(state: State, terms: Floats, sets: Members) -> bool:
    """Whether any has changed by more than the tolerance, since they were remembered."""
    for position in range(state.n_active):
        k = sets[ACTIVE, position]
        change = terms[BETA, k] - terms[BETA_BEFORE, k]
        if terms[CURVATURE, k] * change * change > state.tolerance:
            return True
    return False


@small_part
def note_move(state: State, sets: Members, k: int, size: float) -> None:
    state.largest_move = size if size > state.largest_move else state.largest_move
    if not sets[IS_ACTIVE, k]:
        sets[IS_ACTIVE, k] = 1
        sets[ACTIVE, state.n_active] = k
        state.n_active += 1


@kernel(inline=True, allocates=False)
def _times(number: float, reciprocal: float) -> float:
    """In a part, the compiler would turn this back into a division."""
    return number * reciprocal


@small_part
def move(state: State, terms: Floats, sets: Members, k: int, gradient: float) -> float:
    """Set coefficient ``k`` to its best value given the others, and return the change."""
    old, curvature = terms[BETA, k], terms[CURVATURE, k]
    threshold = terms[PENALTY, k] * state.lasso
    # A reciprocal, since it need not wait for the gradient as a division would.
    shrinkage = 1.0 / (curvature + terms[PENALTY, k] * state.ridge)
    pull = gradient + curvature * old
    new = 0.0
    if abs(pull) > threshold:  # a branch on the sign would often be mispredicted
        new = _times(pull - math.copysign(threshold, pull), shrinkage)
        # Either limit, whatever the pull: Efron's curvature can be negative.
        new = terms[UPPER, k] if new > terms[UPPER, k] else new
        new = terms[LOWER, k] if new < terms[LOWER, k] else new
    if new == old:
        return 0.0
    change = new - old
    terms[BETA, k] = new
    state.explained += change * (2.0 * gradient - change * curvature)
    note_move(state, sets, k, curvature * change * change)
    return change


@varying
def run_pass(state: State, work: Work, which: int, count: int) -> None:
    """Update the first ``count`` predictors of a list, one after another.

    Here four of them share each sweep over the rows of a dense x: their products correct each
    gradient for the changes before it. Those are kept while the list and the weights stay the same.
    """
    x, sets = work.design.x, work.sets
    terms, rows = work.terms[state.response], work.rows[state.response]
    last, keeps_link = count - 1, state.keeps_link
    with_a, with_b, with_c = NEIGHBOURS + which, NEIGHBOURS + 2 + which, NEIGHBOURS + 4 + which
    if which == ACTIVE:
        known, state.known_active = state.known_active, count
    else:
        known, state.known_strong = state.known_strong, count
    for start in range(0, count, 4):
        a, b = sets[which, start], sets[which, min(start + 1, last)]
        c, d = sets[which, min(start + 2, last)], sets[which, min(start + 3, last)]
        ma, mb, mc, md = terms[CENTRE, a], terms[CENTRE, b], terms[CENTRE, c], terms[CENTRE, d]
        ua, ub, uc, ud = terms[UNIT, a], terms[UNIT, b], terms[UNIT, c], terms[UNIT, d]
        ga = gb = gc = gd = ab = ac = ad = bc = bd = cd = 0.0
        if min(start + 4, count) <= known:
            for i in range(x.shape[1]):
                r = rows[RESIDUAL, i]
                ga, gb = ga + r * (x[a, i] - ma), gb + r * (x[b, i] - mb)
                gc, gd = gc + r * (x[c, i] - mc), gd + r * (x[d, i] - md)
            ab, ac, ad = terms[with_a, b], terms[with_a, c], terms[with_a, d]
            bc, bd, cd = terms[with_b, c], terms[with_b, d], terms[with_c, d]
        else:
            for i in range(x.shape[1]):
                xa, xb, xc, xd = x[a, i] - ma, x[b, i] - mb, x[c, i] - mc, x[d, i] - md
                r, h = rows[RESIDUAL, i], rows[WORKING_WEIGHT, i]
                ha, hb, hc = h * xa, h * xb, h * xc
                ga, gb, gc, gd = ga + r * xa, gb + r * xb, gc + r * xc, gd + r * xd
                ab, ac, ad = ab + ha * xb, ac + ha * xc, ad + ha * xd
                bc, bd, cd = bc + hb * xc, bd + hb * xd, cd + hc * xd
            if state.exact_curvature and which == STRONG:  # a step's first pass
                aa = bb = cc = dd = 0.0  # in the loop above, these would not fit in the registers
                for i in range(x.shape[1]):
                    xa, xb, xc, xd = x[a, i] - ma, x[b, i] - mb, x[c, i] - mc, x[d, i] - md
                    h = rows[WORKING_WEIGHT, i]
                    aa, bb = aa + h * xa * xa, bb + h * xb * xb
                    cc, dd = cc + h * xc * xc, dd + h * xd * xd
                terms[CURVATURE, a], terms[CURVATURE, b] = aa * ua * ua, bb * ub * ub
                terms[CURVATURE, c], terms[CURVATURE, d] = cc * uc * uc, dd * ud * ud
            terms[with_a, b], terms[with_a, c], terms[with_a, d] = ab, ac, ad
            terms[with_b, c], terms[with_b, d], terms[with_c, d] = bc, bd, cd
        # The changes, per unit of x.
        da = ua * move(state, terms, sets, a, ua * ga)
        db = dc = dd = 0.0
        if start + 1 <= last:
            db = ub * move(state, terms, sets, b, ub * (gb - da * ab))
        if start + 2 <= last:
            dc = uc * move(state, terms, sets, c, uc * (gc - da * ac - db * bc))
        if start + 3 <= last:
            dd = ud * move(state, terms, sets, d, ud * (gd - da * ad - db * bd - dc * cd))
        if da == 0.0 and db == 0.0 and dc == 0.0 and dd == 0.0:
            continue
        if keeps_link:  # inside the loop this test would become a masked store, which is slow
            for i in range(x.shape[1]):
                shift = da * (x[a, i] - ma) + db * (x[b, i] - mb)
                shift += dc * (x[c, i] - mc) + dd * (x[d, i] - md)
                rows[RESIDUAL, i] -= rows[WORKING_WEIGHT, i] * shift
                rows[LINK, i] += shift
        else:
            for i in range(x.shape[1]):
                shift = da * (x[a, i] - ma) + db * (x[b, i] - mb)
                shift += dc * (x[c, i] - mc) + dd * (x[d, i] - md)
                rows[RESIDUAL, i] -= rows[WORKING_WEIGHT, i] * shift
    if state.moves_intercept:
        move_intercept(state, rows, work.totals, total_of(rows, RESIDUAL), 0.0)


@version(run_pass, Gram)
def _gram_pass(state: State, work: Work, which: int, count: int) -> None:
    gram, terms, sets = work.design.matrix, work.terms[0], work.sets
    gradient = terms[GRADIENT, sets[which, 0]]
    for position in range(count):
        k = sets[which, position]
        following = sets[which, position + (position + 1 < count)]
        change = move(state, terms, sets, k, gradient)
        # The next gradient is found ahead of the others, so that its move need not wait for them.
        gradient = terms[GRADIENT, following]
        if change != 0.0:
            gradient -= change * gram[k, following]
            for j in range(gram.shape[1]):
                terms[GRADIENT, j] -= change * gram[k, j]


@part
def total_of(rows: Floats, field: int) -> float:
    total = 0.0
    for i in range(rows.shape[1]):
        total += rows[field, i]
    return total


@part
def move_intercept(
    state: State, rows: Floats, totals: Floats, residual: float, waiting: float
) -> None:
    """Also add to the link what is ``waiting``, which the total ``residual`` already allows for."""
    change = residual / totals[TOTAL_WEIGHT, state.response]
    shift = change + waiting
    for i in range(rows.shape[1]):
        rows[LINK, i] += shift
        rows[RESIDUAL, i] -= shift * rows[WORKING_WEIGHT, i]
    totals[INTERCEPT, state.response] += change
    state.largest_move = max(state.largest_move, residual * change)
