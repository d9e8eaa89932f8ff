"""Passes over a sparse x. A move changes only the rows that hold an entry."""

import numpy as np

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.dispatch import small_part, version
from pyimpl.elnet.kernels.passes import move, move_intercept, run_pass, total_of, update_link
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    CENTRE,
    CURVATURE,
    LINK,
    RESIDUAL,
    TOTAL_RESIDUAL,
    TOTAL_WEIGHT,
    UNIT,
    UNLINKED,
    WEIGHED_AT,
    WEIGHTED_TOTAL,
    WORKING_WEIGHT,
    Sparse,
    State,
    Work,
)

_ONE, _TWO, _THREE, _FOUR = np.arange(1, 5, dtype=np.uint64)


@version(run_pass, Sparse)
def _sparse_pass(state: State, work: Work, which: int, count: int) -> None:
    x, sets, totals = work.design, work.sets, work.totals
    terms, rows = work.terms[state.response], work.rows[state.response]
    if not state.keeps_link:
        for position in range(count):
            k = sets[which, position]
            gradient = sparse_gradient(x, terms, rows, k, totals[TOTAL_RESIDUAL, 0])
            change = move(state, terms, sets, k, gradient)
            if change != 0.0:
                totals[TOTAL_RESIDUAL, 0] -= sparse_shift(x, terms, rows, k, change)
        return
    # What centring adds to every row waits for the end of the pass.
    total, weight, waiting = total_of(rows, RESIDUAL), totals[TOTAL_WEIGHT, state.response], 0.0
    for position in range(count):
        k = sets[which, position]
        centre, unit = terms[CENTRE, k], terms[UNIT, k]
        if terms[WEIGHED_AT, k] != state.weighing:
            terms[WEIGHED_AT, k], squares = state.weighing, _weigh(x, terms, rows, k)
            if state.exact_curvature:
                squares -= centre * (2.0 * terms[WEIGHTED_TOTAL, k] - centre * weight)
                terms[CURVATURE, k] = squares * unit * unit
        gradient = sparse_gradient(x, terms, rows, k, total)
        gradient -= unit * waiting * terms[WEIGHTED_TOTAL, k]
        change = unit * move(state, terms, sets, k, gradient)
        if change != 0.0:
            _add(x, k, -change, x.weighted, rows[RESIDUAL])
            terms[UNLINKED, k] += change
            waiting -= change * centre
            total -= change * (terms[WEIGHTED_TOTAL, k] - centre * weight)
    if state.moves_intercept:
        move_intercept(state, rows, totals, total, waiting)


@version(update_link, Sparse)
def _update_link(state: State, work: Work) -> None:
    x, terms = work.design, work.terms[state.response]
    for position in range(state.n_active if state.keeps_link else 0):
        k = work.sets[ACTIVE, position]
        if terms[UNLINKED, k] != 0.0:
            _add(x, k, terms[UNLINKED, k], x.values, work.rows[state.response, LINK])
            terms[UNLINKED, k] = 0.0


@small_part
def sparse_gradient(x: Sparse, terms: Floats, rows: Floats, k: int, total: float) -> float:
    """``total`` is the sum of the residuals."""
    return (_dot(x, k, rows[RESIDUAL]) - terms[CENTRE, k] * total) * terms[UNIT, k]


@small_part
def sparse_shift(x: Sparse, terms: Floats, rows: Floats, k: int, change: float) -> float:
    """For weights that never change, and returns the fall in the sum of the residuals.

    They are left off by a multiple of the weights, which no centred column sees.
    """
    if not terms[WEIGHED_AT, k]:
        terms[WEIGHED_AT, k] = 1.0
        _weigh(x, terms, rows, k)
    step = change * terms[UNIT, k]
    _add(x, k, -step, x.weighted, rows[RESIDUAL])
    return step * terms[CENTRE, k]


# These two are unrolled by hand and keep the order of their sums. Otherwise the compiler uses
# the vector instructions that gather, which are slower.
@kernel(inline=True, allocates=False)
def _dot(x: Sparse, k: int, vector: Floats) -> float:
    at, end, a, b, c, d = x.starts[k], x.starts[k + 1], 0.0, 0.0, 0.0, 0.0
    while at + _FOUR <= end:
        a += x.values[at] * vector[x.rows[at]]
        b += x.values[at + _ONE] * vector[x.rows[at + _ONE]]
        c += x.values[at + _TWO] * vector[x.rows[at + _TWO]]
        d += x.values[at + _THREE] * vector[x.rows[at + _THREE]]
        at += _FOUR
    while at < end:
        a, at = a + x.values[at] * vector[x.rows[at]], at + _ONE
    return (a + b) + (c + d)


@kernel(inline=True, allocates=False)
def _weigh(x: Sparse, terms: Floats, rows: Floats, k: int) -> float:
    """Returns the column's weighted sum of squares."""
    at, end, total, squares = x.starts[k], x.starts[k + 1], 0.0, 0.0
    while at + _TWO <= end:
        u, v = x.values[at], x.values[at + _ONE]
        hu, hv = u * rows[WORKING_WEIGHT, x.rows[at]], v * rows[WORKING_WEIGHT, x.rows[at + _ONE]]
        x.weighted[at], x.weighted[at + _ONE] = hu, hv
        total, squares, at = total + (hu + hv), squares + (hu * u + hv * v), at + _TWO
    if at < end:
        hu = x.weighted[at] = x.values[at] * rows[WORKING_WEIGHT, x.rows[at]]
        total, squares = total + hu, squares + hu * x.values[at]
    terms[WEIGHTED_TOTAL, k] = total
    return squares


@small_part
def _add(x: Sparse, k: int, factor: float, values: Floats, target: Floats) -> None:
    for at in range(x.starts[k], x.starts[k + 1]):
        target[x.rows[at]] += factor * values[at]
