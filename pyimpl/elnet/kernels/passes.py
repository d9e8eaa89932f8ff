"""One pass of coordinate descent, from a Gram matrix or from residuals."""

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    BETA,
    CENTRE,
    CURVATURE,
    GAUSSIAN,
    GRADIENT,
    IS_ACTIVE,
    LINK,
    LOWER,
    PENALTY,
    RESIDUAL,
    UNIT,
    UPPER,
    WORKING_WEIGHT,
    Members,
    State,
)

Four = tuple[float, float, float, float]
Block = tuple[int, int, int, int]


@kernel(reorder_sums=True, inline=True, allocates=False)
def move(state: State, terms: Floats, sets: Members, k: int, gradient: float) -> float:
    """Set coefficient ``k`` to its best value given the others, and return the change."""
    old, curvature = terms[BETA, k], terms[CURVATURE, k]
    threshold = terms[PENALTY, k] * state.lasso
    # A reciprocal, since it need not wait for the gradient as a division would.
    shrinkage = 1.0 / (curvature + terms[PENALTY, k] * state.ridge)
    pull = gradient + curvature * old
    new = 0.0
    if pull > threshold:
        new = min((pull - threshold) * shrinkage, terms[UPPER, k])
    elif pull < -threshold:
        new = max((pull + threshold) * shrinkage, terms[LOWER, k])
    if new == old:
        return 0.0
    change = new - old
    terms[BETA, k] = new
    state.explained += change * (2.0 * gradient - change * curvature)
    state.largest_move = max(state.largest_move, curvature * change * change)
    if not sets[IS_ACTIVE, k]:
        sets[IS_ACTIVE, k] = 1
        sets[ACTIVE, state.n_active] = k
        state.n_active += 1
    return change


@kernel(reorder_sums=True, inline=True, allocates=False)
def gram_pass(
    state: State, gram: Floats, terms: Floats, sets: Members, which: int, count: int
) -> None:
    gradient = terms[GRADIENT, sets[which, 0]]
    for position in range(count):
        k, following = sets[which, position], sets[which, min(position + 1, count - 1)]
        change = move(state, terms, sets, k, gradient)
        # The next gradient is found ahead of the others, so that its move need not wait for them.
        gradient = terms[GRADIENT, following]
        if change != 0.0:
            gradient -= change * gram[k, following]
            for j in range(gram.shape[1]):
                terms[GRADIENT, j] -= change * gram[k, j]


@kernel(reorder_sums=True, allocates=False)
def residual_pass(
    state: State, x: Floats, terms: Floats, rows: Floats, sets: Members, which: int, count: int
) -> None:
    """Four predictors share each sweep over the rows, and are still updated one after another:
    their products correct each gradient for the changes before it.
    """
    last = count - 1
    for start in range(0, count, 4):
        a, b = sets[which, start], sets[which, min(start + 1, last)]
        c, d = sets[which, min(start + 2, last)], sets[which, min(start + 3, last)]
        ma, mb, mc, md = terms[CENTRE, a], terms[CENTRE, b], terms[CENTRE, c], terms[CENTRE, d]
        ua, ub, uc, ud = terms[UNIT, a], terms[UNIT, b], terms[UNIT, c], terms[UNIT, d]
        ga = gb = gc = gd = aa = bb = cc = dd = ab = ac = ad = bc = bd = cd = 0.0
        for i in range(x.shape[1]):
            xa, xb, xc, xd = x[a, i] - ma, x[b, i] - mb, x[c, i] - mc, x[d, i] - md
            r, h = rows[RESIDUAL, i], rows[WORKING_WEIGHT, i]
            ha, hb, hc, hd = h * xa, h * xb, h * xc, h * xd
            ga, gb, gc, gd = ga + r * xa, gb + r * xb, gc + r * xc, gd + r * xd
            aa, bb, cc, dd = aa + ha * xa, bb + hb * xb, cc + hc * xc, dd + hd * xd
            ab, ac, ad = ab + ha * xb, ac + ha * xc, ad + ha * xd
            bc, bd, cd = bc + hb * xc, bd + hb * xd, cd + hc * xd
        if state.exact_curvature:
            terms[CURVATURE, a], terms[CURVATURE, b] = aa * ua * ua, bb * ub * ub
            terms[CURVATURE, c], terms[CURVATURE, d] = cc * uc * uc, dd * ud * ud
        # The changes, per unit of x.
        da = ua * move(state, terms, sets, a, ua * ga)
        db = dc = dd = 0.0
        if start + 1 <= last:
            db = ub * move(state, terms, sets, b, ub * (gb - da * ab))
        if start + 2 <= last:
            dc = uc * move(state, terms, sets, c, uc * (gc - da * ac - db * bc))
        if start + 3 <= last:
            dd = ud * move(state, terms, sets, d, ud * (gd - da * ad - db * bd - dc * cd))
        if da != 0.0 or db != 0.0 or dc != 0.0 or dd != 0.0:
            _shift_fit(state, x, rows, (a, b, c, d), (ma, mb, mc, md), (da, db, dc, dd))
    if state.moves_intercept:
        _move_intercept(state, rows)


@kernel(reorder_sums=True, inline=True, allocates=False)
def _shift_fit(
    state: State, x: Floats, rows: Floats, block: Block, centres: Four, changes: Four
) -> None:
    (a, b, c, d), (ma, mb, mc, md), (da, db, dc, dd) = block, centres, changes
    keeps_link = state.family != GAUSSIAN
    for i in range(x.shape[1]):
        shift = da * (x[a, i] - ma) + db * (x[b, i] - mb)
        shift += dc * (x[c, i] - mc) + dd * (x[d, i] - md)
        if keeps_link:
            rows[LINK, i] += shift
        rows[RESIDUAL, i] -= rows[WORKING_WEIGHT, i] * shift


@kernel(reorder_sums=True, allocates=False)
def _move_intercept(state: State, rows: Floats) -> None:
    total = 0.0
    for i in range(rows.shape[1]):
        total += rows[RESIDUAL, i]
    change = total / state.total_working_weight
    for i in range(rows.shape[1]):
        rows[LINK, i] += change
        rows[RESIDUAL, i] -= change * rows[WORKING_WEIGHT, i]
    state.intercept += change
    state.largest_move = max(state.largest_move, state.total_working_weight * change * change)
