"""Least squares on arrays, by QR, with R's rule for aliased columns."""

from dataclasses import dataclass

import numpy as np

from pyimpl._types import Floats, Ints

# A column is aliased if the columns before it leave less than this share of its uncentred length.
ALIAS_TOLERANCE = 1e-7
# Below this share of the response's sum of squares, an RSS is rounding noise.
ROUNDING_NOISE = 1e-26

_ESTIMABLE_TOLERANCE = 1e-6  # as in R's predict
_FULL_LEVERAGE = 1 - 1e-10  # beyond this, a leave-one-out error is rounding noise over noise
_BLOCK_ENTRIES = 2**17  # of the rows factorised at once, so that they stay in the cache


@dataclass(frozen=True)
class Solution:
    kept: Ints  # (rank,) the columns that are not aliased
    factor: Floats  # (rank, n_columns) the R factor; its kept columns form a triangle
    effects: Floats  # (rank,) the response along each column of the Q factor
    coefficients: Floats  # (rank,)
    rss: float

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
        return self._kept_columns(x) @ self.coefficients

    def inverse(self) -> Floats:
        """The inverse of the triangle."""
        return _back_substitute(self._kept_columns(self.factor), np.eye(len(self.kept)))

    def leverages(self, weighted_x: Floats) -> Floats:
        """``weighted_x`` is overwritten."""
        from scipy.linalg.blas import dtrmm

        if len(self.kept) == 0:
            return np.zeros(len(weighted_x))
        basis = dtrmm(1.0, self.inverse(), self._kept_columns(weighted_x), side=1, overwrite_b=True)
        return np.minimum(np.einsum("ij,ij->i", basis, basis), 1.0)

    @np.errstate(invalid="ignore")
    def breaks_aliasing(self, x: Floats) -> bool:
        """Whether some row lacks the relations that made columns aliased."""
        if len(self.kept) == x.shape[1]:
            return False
        relations = _back_substitute(self._kept_columns(self.factor), self.factor)
        kept = self._kept_columns(x)
        sizes = np.abs(kept) @ np.abs(relations) + column_lengths(self.factor) * ALIAS_TOLERANCE
        return bool((np.abs(kept @ relations - x) > _ESTIMABLE_TOLERANCE * sizes).any())

    def _kept_columns(self, matrix: Floats) -> Floats:
        return matrix if len(self.kept) == matrix.shape[1] else matrix[:, self.kept]


def solve(x: Floats, y: Floats, weights: Floats | None) -> Solution:
    factor = triangular_factor(x, y, weights)
    lengths = column_lengths(factor[:, :-1])
    kept = np.arange(min(len(factor), x.shape[1]))
    if (np.abs(factor[kept, kept]) < ALIAS_TOLERANCE * lengths[kept]).any():
        factor, kept = _without_aliased(factor, lengths)
    rank = len(kept)
    effects, rest = factor[:rank, -1], factor[rank:, -1]
    coefficients = _back_substitute(factor[:rank, kept], effects)
    return Solution(kept, factor[:rank, :-1], effects, coefficients, float(rest @ rest))


def triangular_factor(x: Floats, y: Floats, weights: Floats | None) -> Floats:
    """The R factor of the weighted ``[x, y]``: every fit on these columns needs nothing else."""
    from scipy.linalg.lapack import dgeqrt

    width = x.shape[1] + 1
    factor = np.empty((0, width))
    height = max(_BLOCK_ENTRIES // width, 8 * width)
    panel = min(4 + width // 6, 32)  # the columns that LAPACK handles together
    for start in range(0, len(x), height):
        rows = slice(start, start + height)
        shares = None if weights is None else weights[rows]
        block = _stacked(factor, weighted(x[rows], shares), weighted(y[rows], shares))
        if len(block):
            reflected = dgeqrt(min(panel, *block.shape), block, overwrite_a=True)[0]
            factor = np.triu(reflected[:width])
    return factor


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


def _stacked(above: Floats, x: Floats, y: Floats) -> Floats:
    stacked = np.empty((len(above) + len(x), above.shape[1]), order="F")
    stacked[: len(above)] = above
    stacked[len(above) :, :-1], stacked[len(above) :, -1] = x, y
    return stacked


def _back_substitute(triangle: Floats, right: Floats, *, transpose: bool = False) -> Floats:
    from scipy.linalg.lapack import dtrtrs

    return dtrtrs(triangle, right, trans=int(transpose))[0] if len(triangle) else right


def _without_aliased(factor: Floats, lengths: Floats) -> tuple[Floats, Ints]:
    from pyimpl.linear.kernels.orthogonal import triangularise

    scales = np.append(lengths, 1.0)
    vectors = np.ascontiguousarray((factor / scales).T)
    kept = triangularise(vectors, np.arange(len(lengths)), ALIAS_TOLERANCE)
    return vectors.T * scales, kept
