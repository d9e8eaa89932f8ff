"""Reducing the rows to one triangular factor, which is all that a search needs.

No cross-product matrix is formed, so ill-conditioned columns need no route of their own.
"""

import math
from dataclasses import dataclass

import numpy as np

from pyimpl._threads import thread_map
from pyimpl._types import Floats, Ints
from pyimpl.linear.least_squares import triangular_factor

# A column is dependent if the earlier ones leave less than this share of it. The value is leaps'.
RANK_TOLERANCE = 5e-10
# Centring leaves the rounding error of the mean behind. leaps allows RANK_TOLERANCE here too.
_ROUNDING_OF_MEAN = 1e-14
_ENTRIES_AT_ONCE = 60_000  # so that the centred rows stay in the cache
_ENTRIES_FOR_THREADS = 50_000  # beyond which BLAS may split its sums between threads


@dataclass(frozen=True)
class Reduced:
    """The weighted, centred ``[x, y]`` as a triangle. The last entry of each vector is y's."""

    factor: Floats  # (min(n, p + 1) + 1, p + 1), each column divided by its scale
    scales: Floats  # (p + 1,)
    means: Floats  # (p + 1,); zero without an intercept
    noise: Floats  # (p,) the length, in the factor's units, that rounding alone can give a column


@dataclass(frozen=True)
class Candidates:
    """What is left to search once the forced columns are projected out."""

    factor: Floats  # laid out as kernels.triangle describes
    order: Ints  # independent columns first
    rank: int
    floors: Floats  # for each column, the squared residual at which it counts as dependent


def reduce_rows(
    x: Floats, y: Floats, weights: Floats | None, columns: Ints, intercept: bool
) -> Reduced:
    """Factorise the ``columns`` of x, in that order, with y."""
    first = int(intercept)
    # Measuring from any one row removes huge means. A column of ones does the rest of the centring.
    origin = 0 if weights is None else weights.argmax()
    means = first * np.concatenate((x[origin], y[origin : origin + 1]))
    order = np.concatenate((np.arange(first), columns + first))
    # On the pool BLAS has one thread, so the last digits do not depend on the number of cores.
    (whole,) = thread_map(
        lambda order: _factorise(x, y - means[-1], weights, means[:-1], order),
        [order],
        worthwhile=x.size > _ENTRIES_FOR_THREADS,
    )
    means[:-1] = means[columns]
    if intercept:
        means += whole[0, 1:] / whole[0, 0]
    factor = np.zeros((len(whole) - first + 1, len(means)))  # a spare row holds an RSS of zero
    factor[:-1] = whole[first:, first:]
    scales = np.ldexp(1.0, np.frexp(np.abs(factor).max(axis=0))[1])  # powers of 2 divide exactly
    factor /= scales
    noise = np.abs(means / scales * (_ROUNDING_OF_MEAN * whole[0, 0]))
    return Reduced(factor, scales, means, noise[:-1])


def _factorise(x: Floats, y: Floats, weights: Floats | None, origin: Floats, order: Ints) -> Floats:
    """The triangle of ``[1, x - origin][:, order]`` and y. Without an intercept, no ones."""
    ones = len(order) - x.shape[1]
    height = max(_ENTRIES_AT_ONCE // len(order), 16 * len(order))
    parts = []
    for start in range(0, len(x), height):
        rows = slice(start, start + height)
        block = np.ones((len(y[rows]), len(order)), order="F")
        np.subtract(x[rows].T, origin[:, None], out=block.T[ones:])
        parts.append(triangular_factor(block, y[rows], None if weights is None else weights[rows]))
    if len(parts) == 1 and (order[1:] > order[:-1]).all():
        return parts[0]
    stacked = np.vstack(parts)
    return triangular_factor(stacked[:, order], stacked[:, -1], None)


def leading(factor: Floats, start: int, end: int) -> Floats:
    """The factor of columns ``start`` to ``end`` and the response, given those before ``start``."""
    rows = min(end + 1, len(factor))
    part = factor[start:rows, start : end + 1].copy()
    part[:, -1] = factor[start:rows, -1]
    part[-1, -1] = math.hypot(*factor[rows - 1 :, -1].tolist())
    return part


def independent_columns(reduced: Reduced, start: int, end: int) -> Candidates:
    """Columns ``start`` to ``end``, numbered from 0, given those before ``start``."""
    from pyimpl.subsets.kernels.triangle import independent_first

    factor, order = leading(reduced.factor, start, end), np.arange(end - start)
    lengths = np.abs(reduced.factor[:, start:end]).sum(axis=0)
    floors = (RANK_TOLERANCE * lengths + reduced.noise[start:end]) ** 2
    rank = independent_first(factor, order, floors)
    return Candidates(factor, order, rank, floors if rank < len(order) else np.zeros(rank))
