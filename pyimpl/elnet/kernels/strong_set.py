"""The strong set: the predictors that a wide pass visits. One joins when its gradient is large.

On wide data most of the time would go on gradients that turn out to be small. A 16-bit copy of x
bounds them instead, and only those that might be large are computed in full: the set is the same.
"""

import numpy as np
from numpy.typing import NDArray

from pyimpl._kernels import kernel
from pyimpl._types import Floats
from pyimpl.elnet.kernels.state import (
    CENTRE,
    COARSE_CENTRE,
    COARSE_STEP,
    GRADIENT,
    IS_STRONG,
    MEASURED_RESIDUAL,
    PENALTY,
    RESIDUAL,
    STRONG,
    UNIT,
    State,
    Work,
)

COARSE_LIMIT = 32767
SINGLE_ROUNDING = 2.0**-23


@kernel()
def measure_gradients(state: State, work: Work, screen: bool) -> None:
    """Note the size of each gradient outside the strong set, or a bound on it if ``screen``."""
    x, coarse, terms, rows, sets, _ = work
    # In covariance mode only the choice of the second lambda reads gradients, and it reads all.
    if state.by_gram or (state.n_points > 0 if state.all_strong else state.n_strong == len(x)):
        return
    for i in range(rows.shape[1]):
        rows[MEASURED_RESIDUAL, i] = rows[RESIDUAL, i]
    state.screened = screen and coarse.size > 0
    if state.screened:
        _bound_gradients(coarse, terms, rows)
        return
    for k in range(len(x)):
        if state.all_strong or not sets[IS_STRONG, k]:
            terms[GRADIENT, k] = _gradient(x, terms, rows, k)


@kernel()
def admit(state: State, work: Work, level: float) -> bool:
    """Add the predictors whose measured gradient exceeds ``level`` times their penalty factor."""
    x, _, terms, rows, sets, _ = work
    grew = False
    for k in range(len(x)):
        threshold = -1.0 if state.all_strong else level * terms[PENALTY, k]
        if abs(terms[GRADIENT, k]) > threshold and not sets[IS_STRONG, k] and terms[UNIT, k] > 0:
            if state.screened:
                terms[GRADIENT, k] = _gradient(x, terms, rows, k)
            if abs(terms[GRADIENT, k]) > threshold:
                sets[IS_STRONG, k] = 1
                grew = True
    if grew:
        count = 0
        for k in range(len(x)):
            sets[STRONG, count] = k
            count += sets[IS_STRONG, k]
        state.n_strong = count
    return grew


@kernel(reorder_sums=True)
def _gradient(x: Floats, terms: Floats, rows: Floats, k: int) -> float:
    centre, total = terms[CENTRE, k], 0.0
    for i in range(x.shape[1]):
        total += rows[MEASURED_RESIDUAL, i] * (x[k, i] - centre)
    return total * terms[UNIT, k]


@kernel(reorder_sums=True)
def _bound_gradients(coarse: NDArray[np.int16], terms: Floats, rows: Floats) -> None:
    total, size = 0.0, 1e-300
    for i in range(rows.shape[1]):
        total += rows[RESIDUAL, i]
        size += abs(rows[RESIDUAL, i])
    shares = np.zeros(coarse.shape[1], np.float32)
    for i in range(rows.shape[1]):
        shares[i] = rows[RESIDUAL, i] / size
    for k in range(len(coarse)):
        product = np.float32(0.0)
        for i in range(coarse.shape[1]):
            product += shares[i] * np.float32(coarse[k, i])
        terms[GRADIENT, k] = product
    # In steps of the coarse copy: its own rounding, and the worst case of a single-precision sum.
    slack = 1.0 + COARSE_LIMIT * SINGLE_ROUNDING * (rows.shape[1] + 2)
    for k in range(len(coarse)):
        step = terms[COARSE_STEP, k] * size
        estimate = step * terms[GRADIENT, k] + (terms[COARSE_CENTRE, k] - terms[CENTRE, k]) * total
        terms[GRADIENT, k] = (abs(estimate) + step * slack) * terms[UNIT, k]
