"""One predictor against every response, for each way of storing x."""

from pyimpl._types import Floats
from pyimpl.elnet.kernels.dispatch import part, varying, version
from pyimpl.elnet.kernels.sparse import sparse_gradient, sparse_shift
from pyimpl.elnet.kernels.state import (
    CENTRE,
    CHANGE,
    GRADIENT,
    RESIDUAL,
    SLOPE,
    TOTAL_RESIDUAL,
    UNIT,
    WORKING_WEIGHT,
    Gram,
    Sparse,
    State,
    Work,
)


@varying
def find_gradients(state: State, work: Work, k: int) -> None:
    """Put the gradient of predictor ``k`` for each response in the totals' SLOPE."""
    x, rows, slopes, last = work.design.x, work.rows, work.totals[SLOPE], len(work.terms) - 1
    if last == 0:
        slopes[0] = dense_gradient(x, work.terms[0], rows[0, RESIDUAL], k)
        return
    centre, unit = work.terms[0, CENTRE, k], work.terms[0, UNIT, k]
    for a in range(0, last + 1, 4):  # four share each sweep over the rows
        b, c, d = min(a + 1, last), min(a + 2, last), min(a + 3, last)
        ga = gb = gc = gd = 0.0
        for i in range(x.shape[1]):
            z = x[k, i] - centre
            ga, gb = ga + z * rows[a, RESIDUAL, i], gb + z * rows[b, RESIDUAL, i]
            gc, gd = gc + z * rows[c, RESIDUAL, i], gd + z * rows[d, RESIDUAL, i]
        slopes[a], slopes[b], slopes[c], slopes[d] = unit * ga, unit * gb, unit * gc, unit * gd


@version(find_gradients, Gram)
def _read_gradients(state: State, work: Work, k: int) -> None:
    for response in range(len(work.terms)):
        work.totals[SLOPE, response] = work.terms[response, GRADIENT, k]


@version(find_gradients, Sparse)
def _sparse_gradients(state: State, work: Work, k: int) -> None:
    for response in range(len(work.terms)):
        work.totals[SLOPE, response] = sparse_gradient(
            work.design,
            work.terms[0],
            work.rows[response],
            k,
            work.totals[TOTAL_RESIDUAL, response],
        )


@part
def dense_gradient(x: Floats, terms: Floats, residuals: Floats, k: int) -> float:
    centre, total = terms[CENTRE, k], 0.0
    for i in range(x.shape[1]):
        total += residuals[i] * (x[k, i] - centre)
    return total * terms[UNIT, k]


@varying
def apply_changes(state: State, work: Work, k: int) -> None:
    """Allow for the totals' CHANGE in the coefficients of ``k``, where weights never change."""
    x, centre, unit = work.design.x, work.terms[0, CENTRE, k], work.terms[0, UNIT, k]
    weights, count = work.rows[0, WORKING_WEIGHT], len(work.terms)
    for response in range(0, count - 1, 2):  # two share each sweep over the rows
        one, other = work.rows[response, RESIDUAL], work.rows[response + 1, RESIDUAL]
        step, other_step = work.totals[CHANGE, response], work.totals[CHANGE, response + 1]
        for i in range(x.shape[1]):
            shift = unit * weights[i] * (x[k, i] - centre)
            one[i], other[i] = one[i] - step * shift, other[i] - other_step * shift
    if count % 2:
        one, step = work.rows[count - 1, RESIDUAL], unit * work.totals[CHANGE, count - 1]
        for i in range(x.shape[1]):
            one[i] -= step * weights[i] * (x[k, i] - centre)


@version(apply_changes, Gram)
def _change_gradients(state: State, work: Work, k: int) -> None:
    gram = work.design.matrix
    for response in range(len(work.terms)):
        change, gradients = work.totals[CHANGE, response], work.terms[response, GRADIENT]
        for j in range(gram.shape[1]):
            gradients[j] -= change * gram[k, j]


@version(apply_changes, Sparse)
def _change_entries(state: State, work: Work, k: int) -> None:
    for response in range(len(work.terms)):
        work.totals[TOTAL_RESIDUAL, response] -= sparse_shift(
            work.design, work.terms[0], work.rows[response], k, work.totals[CHANGE, response]
        )
