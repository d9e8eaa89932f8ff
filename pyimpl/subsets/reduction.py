"""Reducing the rows to one triangular factor, which is all that a search needs."""

import math
from dataclasses import dataclass

import numpy as np

from pyimpl._threads import one_blas_thread
from pyimpl._triangles import THREADED_ENTRIES, triangle_by_qr
from pyimpl._types import Floats, Ints
from pyimpl.linear.least_squares import shifted_factor

# A column is dependent if the earlier ones leave less than this share of it. The value is leaps'.
RANK_TOLERANCE = 5e-10
# Centring leaves the rounding error of the mean behind. leaps allows RANK_TOLERANCE here too.
_ROUNDING_OF_MEAN = 1e-14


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
    with one_blas_thread(when=x.size > THREADED_ENTRIES):
        whole, means = _factorise(x, y, weights, columns, intercept)
    if intercept:
        means += whole[0, 1:] / whole[0, 0]
    factor = np.zeros((len(whole) - first + 1, len(means)))  # a spare row holds an RSS of zero
    factor[:-1] = whole[first:, first:]
    largest = np.maximum(factor.max(axis=0), -factor.min(axis=0))
    scales = np.ldexp(1.0, np.frexp(largest)[1])  # powers of 2 divide exactly
    factor /= scales
    noise = np.abs(means / scales * (_ROUNDING_OF_MEAN * whole[0, 0]))
    return Reduced(factor, scales, means, noise[:-1])


def _factorise(
    x: Floats, y: Floats, weights: Floats | None, columns: Ints, intercept: bool
) -> tuple[Floats, Floats]:
    """``shifted_factor`` of ``x[:, columns]``, without a copy of x."""
    whole, origin = shifted_factor(x, y, weights, intercept=intercept)
    if (columns[1:] > columns[:-1]).all():
        return whole, origin
    order = np.append(columns, len(columns))
    places = np.append(0, order + 1) if intercept else order
    return triangle_by_qr([whole[:, places]]), origin[order]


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

    lengths = np.abs(reduced.factor[:, start:end]).sum(axis=0)
    factor, order = leading(reduced.factor, start, end), np.arange(end - start)
    floors = (RANK_TOLERANCE * lengths + reduced.noise[start:end]) ** 2
    rank = independent_first(factor, order, floors)
    return Candidates(factor, order, rank, floors if rank < len(order) else np.zeros(rank))
