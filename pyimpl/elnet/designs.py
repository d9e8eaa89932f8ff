"""The two forms in which the solver reads x. Each is built once, and serves every fold."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyimpl._triangles import gram_matrix
from pyimpl._types import Floats, Ints, Mask
from pyimpl.elnet.kernels import preparing

# A fold is got by subtraction only if it keeps this share of each sum of squares: 2 digits lost.
LEAST_SHARE_KEPT = 0.01
_LEAST_SCREENED_ENTRIES = 2**16
NO_COARSE_COPY = np.empty((0, 0), dtype=np.int16)


@dataclass(frozen=True)
class CrossProducts:
    """Weighted cross-products of the columns of x, then y, then a column of ones."""

    centre: Floats  # (p + 1,): subtracted from x and y first, which keeps the sums accurate
    table: Floats  # (p + 2, table_width(p)): the sums, then zeros
    varies: Mask  # (p,)

    @property
    def sums(self) -> Floats:
        return self.table[:, : len(self.table)]

    @classmethod
    def of(cls, x: Floats, y: Floats, weights: Floats) -> "CrossProducts":
        centre = np.append(weights @ x, weights @ y) / weights.sum()
        table = _cross_products(x, y, weights, weights.nonzero()[0], centre)
        return cls(centre, table, preparing.varying_columns(*_as_stored(x), weights))

    def without(self, x: Floats, y: Floats, weights: Floats, rows: Ints) -> "CrossProducts | None":
        """The products of the other rows, or None if subtraction would be inaccurate."""
        table = _cross_products(x, y, weights, rows, self.centre)
        rest = CrossProducts(self.centre, np.subtract(self.table, table, out=table), self.varies)
        sums, floor = rest.sums, LEAST_SHARE_KEPT * self.table.diagonal()
        if sums[-1, -1] <= floor[-1]:
            return None
        accurate = sums.diagonal()[:-1] - sums[-1, :-1] ** 2 / sums[-1, -1] > floor[:-1]
        return rest if accurate[-1] and accurate[:-1][self.varies].all() else None

    @np.errstate(over="ignore", invalid="ignore")  # the solver reports an overflow
    def moments(self) -> tuple[Floats, Floats]:
        """The means and variances of the columns of x, then of y."""
        total = self.sums[-1, -1]
        shift = self.sums[-1, :-1] / total
        return self.centre + shift, self.sums.diagonal()[:-1] / total - shift * shift


@dataclass(frozen=True)
class Columns:
    """x with each column contiguous. A fold gives its held-out rows a weight of 0."""

    values: Floats  # (p, n), read-only; may be the caller's own
    coarse: NDArray[np.int16]  # (p, >= n) for wide data
    coarse_scale: Floats  # (2, p): the step and the centre of each coarse column

    @classmethod
    def of(cls, x: Floats) -> "Columns":
        n, p = x.shape
        values = read_only(np.require(x.T, requirements=["C", "A"]))
        coarse, scale = NO_COARSE_COPY, np.zeros((2, p))
        if p > n and x.size >= _LEAST_SCREENED_ENTRIES:
            coarse = np.zeros((p, padded(n, 16)), dtype=np.int16)
            preparing.coarsen(values, coarse, scale[1], scale[0])
        return cls(values, coarse, scale)

    def moments(self, shares: Floats) -> tuple[Floats, Floats]:
        means, variances = np.empty((2, len(self.values)))
        preparing.column_moments(self.values, shares, means, variances)
        return means, variances

    def varies(self, weights: Floats) -> Mask:
        return preparing.varying_columns(self.values, True, weights)


def padded(count: int, multiple: int) -> int:
    """A length that vector instructions cover without a remainder."""
    return -(-count // multiple) * multiple


def table_width(p: int) -> int:
    """Room for x, y and the ones, in whole turns of the solver's innermost loop."""
    return padded(p + 2, 32)


def aligned_zeros(height: int, width: int) -> Floats:
    """A table that starts on a cache line, so that no vector load straddles two."""
    spare = np.zeros(height * width + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + height * width].reshape(height, width)


def read_only(values: Floats) -> Floats:
    """numba compiles anew for read-only arrays, so the kernels are given no other kind of x."""
    view = values.view()
    view.flags.writeable = False
    return view


def _as_stored(x: Floats) -> tuple[Floats, bool]:
    """x or its transpose, whichever is contiguous, and whether it is the transpose."""
    by_column = x.strides[0] < x.strides[1]
    return read_only(np.require(x.T if by_column else x, requirements=["C", "A"])), by_column


def _cross_products(x: Floats, y: Floats, weights: Floats, rows: Ints, centre: Floats) -> Floats:
    stored, by_column = _as_stored(x)
    width = x.shape[1] + 2

    def centred(part: slice) -> Floats:
        chosen = rows[part]
        roots = np.sqrt(weights[chosen])
        stored_like_x = np.empty((width, len(chosen)) if by_column else (len(chosen), width))
        preparing.gather_centred(stored, by_column, chosen, centre, roots, stored_like_x)
        block = stored_like_x.T if by_column else stored_like_x
        block[:, -2], block[:, -1] = (y[chosen] - centre[-1]) * roots, roots
        return block

    sums = gram_matrix(centred, len(rows), width)
    table = aligned_zeros(width, table_width(x.shape[1]))
    table[:, :width] = sums
    return table
