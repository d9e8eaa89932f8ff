"""Least squares on arrays, by a triangular factor, with R's rule for aliased columns."""

import functools
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pyimpl._triangles import (
    BLOCK_ENTRIES,
    THREADED_ENTRIES,
    block_slices,
    triangle,
    triangle_by_qr,
)
from pyimpl._types import Floats, Ints

# A column is aliased if the columns before it leave less than this share of its uncentred length.
ALIAS_TOLERANCE = 1e-7
# Below this share of the response's sum of squares, an RSS is rounding noise.
ROUNDING_NOISE = 1e-26

_ESTIMABLE_TOLERANCE = 1e-6  # as in R's predict
_SMALL_TRIANGLE = 32**2  # entries, up to which scipy saves less than importing it costs
_FULL_LEVERAGE = 1 - 1e-10  # beyond this, a leave-one-out error is rounding noise over noise
_ROWS_FOR_ORIGIN = 200


class Columns(Protocol):
    """Predictors without an intercept: an array, or something that makes rows on demand."""

    @property
    def shape(self) -> tuple[int, ...]: ...

    def __getitem__(self, rows: slice, /) -> Floats: ...


@dataclass(frozen=True)
class Solution:
    kept: Ints  # (rank,) the columns that are not aliased
    factor: Floats  # (rank, n_columns) the R factor; its kept columns form a triangle
    effects: Floats  # (rank,) the response along each column of the Q factor
    coefficients: Floats  # (rank,)
    rss: float
    intercept: bool  # whether the first column is of ones

    @property
    def is_perfect(self) -> bool:
        return bool(self.rss <= ROUNDING_NOISE * np.square(self.effects).sum())

    def spread(self, aliased: float) -> Floats:
        """A coefficient for every column."""
        coefficients = np.full(self.factor.shape[1], aliased)
        coefficients[self.kept] = self.coefficients
        return coefficients

    @np.errstate(invalid="ignore")
    def predict(self, x: Floats) -> Floats:
        """``x`` has no column for the intercept, and may have NaN in an aliased one."""
        first = int(self.intercept)
        kept = x if len(self.kept) == self.factor.shape[1] else x[:, self.kept[first:] - first]
        return kept @ self.coefficients[first:] + (self.coefficients[0] if first else 0.0)

    @functools.cached_property
    def inverse(self) -> Floats:
        """The inverse of the triangle. Never write to it."""
        return _back_substitute(self._kept_columns(self.factor), np.eye(len(self.kept)))

    def standard_errors(self, dispersion: float) -> Floats:
        """Of the coefficients that are kept."""
        return np.sqrt(dispersion) * np.sqrt(np.vecdot(self.inverse, self.inverse))

    def variances(self, x: Floats) -> Floats:
        """Of the prediction for each row, at a dispersion of 1. ``x`` is overwritten."""
        kept = self._kept_columns(x)
        if kept.size <= THREADED_ENTRIES:  # dtrmm would wake BLAS's threads
            basis = kept @ self.inverse
        else:
            from scipy.linalg.blas import dtrmm

            basis = dtrmm(1.0, self.inverse, kept, side=1, overwrite_b=True)
        return np.einsum("ij,ij->i", basis, basis)

    @np.errstate(invalid="ignore")
    def breaks_aliasing(self, x: Floats) -> bool:
        """Whether some row lacks the relations that made columns aliased."""
        relations = _back_substitute(self._kept_columns(self.factor), self.factor)
        kept = self._kept_columns(x)
        sizes = np.abs(kept) @ np.abs(relations) + column_lengths(self.factor) * ALIAS_TOLERANCE
        return bool((np.abs(kept @ relations - x) > _ESTIMABLE_TOLERANCE * sizes).any())

    def _kept_columns(self, matrix: Floats) -> Floats:
        return matrix if len(self.kept) == matrix.shape[1] else matrix[:, self.kept]


def solve(
    x: Columns,
    y: Floats,
    weights: Floats | None,
    *,
    intercept: bool,
    tolerance: float = ALIAS_TOLERANCE,
) -> Solution:
    factor = triangular_factor(x, y, weights, intercept=intercept)
    lengths = column_lengths(factor[:, :-1])
    kept = np.arange(min(len(factor), len(lengths)))
    if (np.abs(factor[kept, kept]) < tolerance * lengths[kept]).any():
        factor, kept = _without_aliased(factor, lengths, tolerance)
    rank = len(kept)
    effects, rest = factor[:rank, -1], factor[rank:, -1]
    coefficients = _back_substitute(factor[:rank, kept], effects)
    return Solution(kept, factor[:rank, :-1], effects, coefficients, float(rest @ rest), intercept)


def triangular_factor(x: Columns, y: Floats, weights: Floats | None, *, intercept: bool) -> Floats:
    """The R factor of the weighted ``[1, x, y]``: every fit on these columns needs nothing else."""
    factor, origin = shifted_factor(x, y, weights, intercept=intercept)
    if intercept:
        factor[0, 1:] += factor[0, 0] * origin
    return factor


def shifted_factor(
    x: Columns, y: Floats, weights: Floats | None, *, intercept: bool
) -> tuple[Floats, Floats]:
    """The R factor of the weighted ``[1, [x, y] - origin]``, and that origin.

    It lies among the rows, which removes huge means. Without an intercept it is zero, and there is
    no column of ones.
    """
    first = int(intercept)
    width = first + x.shape[1] + 1
    gram_pays = len(y) > 4 * width and len(y) * width > BLOCK_ENTRIES
    origin = _origin(x, y, weights, central=gram_pays) if intercept else np.zeros(width)

    def block(rows: slice) -> Floats:
        columns = np.empty((width, len(y[rows])))
        columns[:first] = 1.0
        np.subtract(x[rows].T, origin[:-1, None], out=columns[first:-1])
        np.subtract(y[rows], origin[-1], out=columns[-1])
        return weighted(columns.T, None if weights is None else weights[rows])

    if gram_pays:
        return triangle(block, len(y), width), origin
    return triangle_by_qr(map(block, block_slices(len(y), width))), origin


def _origin(x: Columns, y: Floats, weights: Floats | None, *, central: bool) -> Floats:
    """A row that counts, or else a mean of some. Either is exact for a constant column."""
    start = 0 if weights is None else int(weights.argmax())
    rows = slice(start, start + (_ROWS_FOR_ORIGIN if central else 1))
    sample = np.concatenate((x[rows], y[rows, None]), axis=1)
    if not central:
        return sample[0]
    shares = None if weights is None else weights[rows]
    return sample[0] + np.average(sample - sample[0], axis=0, weights=shares)


def weighted(rows: Floats, weights: Floats | None) -> Floats:
    """The rows that have weight, each times the root of its weight."""
    if weights is None:
        return rows
    scaled = (rows.T * np.sqrt(weights)).T
    return scaled if weights.all() else scaled[weights > 0]


@np.errstate(divide="ignore", invalid="ignore")
def press(residuals: Floats, leverages: Floats) -> Floats:
    """The sum of squared leave-one-out errors, along the last axis."""
    errors = residuals / (1 - leverages)
    total = np.einsum("...i,...i", errors, errors)
    return np.where(leverages.max(axis=-1) < _FULL_LEVERAGE, total, np.inf)


def column_lengths(columns: Floats) -> Floats:
    """Euclidean lengths that cannot overflow. A column of zeros counts as 1, so it is aliased."""
    lengths = np.hypot.reduce(columns, axis=0, initial=0.0)
    return np.where(lengths > 0, lengths, 1.0)


def _back_substitute(triangle: Floats, right: Floats) -> Floats:
    if len(triangle) == 0:
        return right
    if triangle.size <= _SMALL_TRIANGLE and triangle.diagonal().all():
        # With nothing to eliminate, this only substitutes.
        return np.asarray(np.linalg.solve(triangle, right), np.float64)
    # dtrtrs would wake BLAS's threads however small the problem: milliseconds on a busy machine.
    from scipy.linalg.blas import dtrsm, dtrsv

    return dtrsv(triangle, right) if right.ndim == 1 else dtrsm(1.0, triangle, right)


def _without_aliased(factor: Floats, lengths: Floats, tolerance: float) -> tuple[Floats, Ints]:
    from pyimpl.linear.kernels.orthogonal import triangularise

    scales = np.append(lengths, 1.0)
    vectors = np.ascontiguousarray((factor / scales).T)
    kept = triangularise(vectors, np.arange(len(lengths)), tolerance)
    return vectors.T * scales, kept
