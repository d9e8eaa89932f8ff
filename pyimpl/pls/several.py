"""Partial least squares for several responses, on a stack of problems.

Each component's weight is S c, where S = x'y for what the earlier components left of x and y, and
c is the leading eigenvector of S'S. The algorithms differ in how they find c:

- The kernel algorithm (Dayal and MacGregor 1997) takes it exactly.
- SIMPLS (de Jong 1993) does too, but first makes S orthogonal to the earlier loadings.
- NIPALS (Martens and Naes 1989) and the wide kernel algorithm (Rannar et al. 1994) iterate towards
  it, and stop once the scores hardly change. Where they stop decides the ninth digit, or the third
  if two eigenvalues are close, so their iterations are followed.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from pyimpl._errors import warn
from pyimpl._moments import column_norms
from pyimpl._types import Floats
from pyimpl.pls.solvers import DEPENDENT, Components, Problems

_SETTLED = np.finfo(np.float64).eps ** 0.5  # the sum of the scores' relative changes
_MOST_ITERATIONS = 100

Scores: TypeAlias = Callable[[Floats], Floats]  # what is left of x, times some weights
# From the scores, y and S, a c of any length for each fit: (n_fits, n_responses, 1). And the c that
# the y scores follow, which is one iteration further if the iterations ran out.
Direction: TypeAlias = Callable[[Scores, Floats, Floats], tuple[Floats, Floats]]


def kernel(problems: Problems, ncomp: int) -> Components:
    return _extract(problems, ncomp, _exact)


def simpls(problems: Problems, ncomp: int) -> Components:
    return _extract(problems, ncomp, _exact, off_loadings=True)


def orthogonal_scores(problems: Problems, ncomp: int) -> Components:
    def direction(scores_of: Scores, y: Floats, products: Floats) -> tuple[Floats, Floats]:
        longest = np.eye(y.shape[2])[column_norms(y).argmax(axis=1), :, None]
        return _iterated(scores_of, products, longest, products.mT @ products, unit_scores=False)

    return _extract(problems, ncomp, direction)


def wide_kernel(problems: Problems, ncomp: int) -> Components:
    def direction(scores_of: Scores, y: Floats, products: Floats) -> tuple[Floats, Floats]:
        step = products.mT @ products
        step /= np.abs(step).max(axis=(1, 2), keepdims=True).clip(np.finfo(np.float64).tiny)
        first = step @ y.mT @ y[:, :, :1]
        return _iterated(scores_of, products, first, step @ step, unit_scores=True)

    return _extract(problems, ncomp, direction, weights_lead=True)


def _extract(
    problems: Problems,
    ncomp: int,
    direction: Direction,
    *,
    off_loadings: bool = False,
    weights_lead: bool = False,  # they are one iteration ahead of the scores
) -> Components:
    x, y, sizes = problems
    n_fits, n_rows, n_columns = x.shape
    weights, projection, loadings, basis = np.zeros((4, n_fits, ncomp, n_columns))
    y_loadings, mixes = np.zeros((2, n_fits, ncomp, y.shape[2]))
    score_ss, unit_scores = np.zeros((n_fits, ncomp)), np.zeros((n_fits, ncomp, n_rows))
    exists = np.ones((n_fits, 1, 1), dtype=bool)

    def scores_of(columns: Floats) -> Floats:
        return _orthogonal(x @ columns, unit_scores[:, :a])

    for a in range(ncomp):
        products = _orthogonal((y.mT @ x).mT, basis[:, :a])
        mix, y_mix = map(_unit, direction(scores_of, y, products))
        weight = _unit(products @ mix)
        scores = scores_of(weight)
        if weights_lead:
            along = y.mT @ scores
            weight = _unit(products @ along)
            scores *= _ratio(column_norms(products @ along)[:, None], along.mT @ along)
        undeflated = weight - projection[:, :a].mT @ (loadings[:, :a] @ weight)
        size = scores.mT @ scores
        terms = np.maximum(np.abs(weight), np.abs(undeflated)) * sizes[:, :, None]
        exists &= size > (DEPENDENT * column_norms(terms))[:, None] ** 2
        shares = scores.mT * (exists / np.where(exists, size, 1))
        loading, y_loading = shares @ x, shares @ y
        y -= scores * y_loading
        if weights_lead:
            undeflated = _ratio(undeflated, loading @ weight)
        weights[:, a], projection[:, a] = (weight * exists)[..., 0], (undeflated * exists)[..., 0]
        loadings[:, a], y_loadings[:, a] = loading[:, 0], y_loading[:, 0]
        score_ss[:, a], mixes[:, a] = (size * exists)[:, 0, 0], (y_mix * exists)[..., 0]
        unit_scores[:, a] = (shares * np.sqrt(size))[:, 0]
        if not weights_lead:  # or else they are only nearly orthogonal
            spent = _unit(_orthogonal(loading.mT, basis[:, :a])) if off_loadings else weight
            basis[:, a] = spent[..., 0]
    found = Components(weights, projection, loadings, y_loadings, score_ss, column_norms(y) ** 2)
    if weights_lead:
        return found._replace(scores=unit_scores.mT * np.sqrt(score_ss[:, None]))
    return found._replace(y_weights=mixes)


def _exact(scores_of: Scores, y: Floats, products: Floats) -> tuple[Floats, Floats]:
    """R's sign is LAPACK's, for the eigenvector on the shorter side of S: c, or else the weight.

    Of two entries, the larger is negative if it comes first, and positive if it comes second. With
    more, rounding decides the sign in R, and here the largest is positive.
    """
    mix = np.linalg.eigh(products.mT @ products)[1][:, :, -1:]
    n_columns, n_responses = products.shape[1:]
    vector = mix if n_responses < n_columns else products @ mix
    largest = np.abs(vector).argmax(axis=1)[:, None]
    is_negative = np.take_along_axis(vector, largest, axis=1) < 0
    mix *= np.where(is_negative == ((largest == 0) & (vector.shape[1] == 2)), 1, -1)
    return mix, mix


def _iterated(
    scores_of: Scores, products: Floats, mix: Floats, step: Floats, *, unit_scores: bool
) -> tuple[Floats, Floats]:
    """Multiply the ``mix`` of responses by ``step`` until the scores settle."""
    of_each = scores_of(products)
    last, moving = np.zeros((*of_each.shape[:2], 1)), np.ones((len(mix), 1, 1), dtype=bool)
    for _ in range(_MOST_ITERATIONS):
        weight, scores = products @ mix, of_each @ mix
        with np.errstate(invalid="ignore", divide="ignore"):
            scores /= column_norms(scores if unit_scores else weight)[:, None]
            moving &= np.nansum(np.abs((scores - last) / scores), axis=1, keepdims=True) >= _SETTLED
        if not moving.any():
            return mix, mix
        final, mix, last = mix, np.where(moving, _unit(step @ mix), mix), scores
    warn(f"a component did not converge in {_MOST_ITERATIONS} iterations: use method='kernelpls'")
    return final, mix


def _orthogonal(columns: Floats, basis: Floats) -> Floats:
    """Less their parts along the rows of ``basis``. A second pass removes the rounding."""
    for _ in range(2):
        columns = columns - basis.mT @ (basis @ columns)
    return columns


def _unit(vectors: Floats) -> Floats:
    return _ratio(vectors, column_norms(vectors)[:, None])


def _ratio(values: Floats, divisors: Floats) -> Floats:
    return values / np.where(divisors > 0, divisors, 1)
