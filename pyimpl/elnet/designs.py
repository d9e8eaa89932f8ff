"""The forms in which the solver reads x. Each is built once, and serves every fold."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyimpl._triangles import gram_matrix
from pyimpl._types import Floats, Ints, Mask
from pyimpl.elnet.kernels import preparing
from pyimpl.elnet.kernels.state import Dense, Sparse

# A fold is got by subtraction only if it keeps this share of each sum of squares: 2 digits lost.
LEAST_SHARE_KEPT = 0.01
_LEAST_SCREENED_ENTRIES = 2**16


@dataclass(frozen=True)
class CrossProducts:
    """Weighted cross-products of the columns of x, then of y, then a column of ones."""

    centre: (
        Floats  # (p + n_responses,): subtracted from x and y first, which keeps the sums accurate
    )
    table: Floats  # a row for each column: the sums, then zeros
    varies: Mask  # (p,)

    @property
    def sums(self) -> Floats:
        return self.table[:, : len(self.table)]

    @classmethod
    def of(cls, x: Any, y: Floats, weights: Floats) -> "CrossProducts":
        """``y`` is (n, n_responses). A sparse x is best stored by row."""
        centre = np.append(weights @ x, weights @ y) / weights.sum()
        if isinstance(x, np.ndarray):
            varies = _varying(*_as_stored(x), weights)
        else:
            varies = SparseColumns.of(x.tocsc()).moments(weights / weights.sum())[2]
        table = _cross_products(x, y, weights, weights.nonzero()[0], centre)
        return cls(centre, table, varies)

    def without(self, x: Any, y: Floats, weights: Floats, rows: Ints) -> "CrossProducts | None":
        """The products of the other rows, or None if subtraction would be inaccurate."""
        table = _cross_products(x, y, weights, rows, self.centre)
        rest = CrossProducts(self.centre, np.subtract(self.table, table, out=table), self.varies)
        sums, floor = rest.sums, LEAST_SHARE_KEPT * self.table.diagonal()
        if sums[-1, -1] <= floor[-1]:
            return None
        accurate = sums.diagonal()[:-1] - sums[-1, :-1] ** 2 / sums[-1, -1] > floor[:-1]
        p = len(self.varies)
        return rest if accurate[p:].all() and accurate[:p][self.varies].all() else None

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
    def of(cls, x: Floats, *, screened: bool) -> "Columns":
        n, p = x.shape
        values = read_only(np.require(x.T, requirements=["C", "A"]))
        coarse, scale = np.empty((0, 0), dtype=np.int16), np.zeros((2, p))
        if screened and p > n and x.size >= _LEAST_SCREENED_ENTRIES:
            coarse = np.zeros((p, padded(n, 32)), dtype=np.int16)
            preparing.coarsen(values, coarse, scale[1], scale[0])
        return cls(values, coarse, scale)

    def moments(self, shares: Floats) -> tuple[Floats, Floats, Mask]:
        """Each column's mean and variance, and whether it varies."""
        means, variances = np.empty((2, len(self.values)))
        preparing.column_moments(self.values, shares, means, variances)
        return means, variances, _varying(self.values, True, shares)

    def for_kernels(self) -> Dense:
        room = np.zeros(self.coarse.shape[1], np.int16)
        return Dense(self.values, self.coarse, self.coarse_scale, room)


@dataclass(frozen=True)
class SparseColumns:
    """Like ``Columns``, for a sparse x."""

    entries: Sparse

    @classmethod
    def of(cls, x: Any) -> "SparseColumns":
        parts = x.indptr.astype(np.uint64), x.indices.astype(np.uint32), x.data
        starts, rows, values = (read_only(np.ascontiguousarray(part)) for part in parts)
        return cls(Sparse(starts, rows, values, np.empty(0)))

    def moments(self, shares: Floats) -> tuple[Floats, Floats, Mask]:
        moments = np.empty((2, len(self.entries.starts) - 1))
        preparing.sparse_moments(self.entries, shares, int(np.count_nonzero(shares)), moments)
        return moments[0], moments[1], moments[1] != 0

    def for_kernels(self) -> Sparse:
        return self.entries._replace(weighted=np.empty(len(self.entries.values)))


def padded(count: int, multiple: int) -> int:
    """A length that vector instructions cover without a remainder."""
    return -(-count // multiple) * multiple


def table_width(count: int) -> int:
    """Room for the columns of x and y, and the ones, in whole turns of the innermost loop."""
    return padded(count + 1, 32)


def aligned_zeros(*shape: int) -> Floats:
    """A table that starts on a cache line, so that no vector load straddles two."""
    spare = np.zeros(math.prod(shape) + 8)
    start = -spare.ctypes.data % 64 // 8
    return spare[start : start + len(spare) - 8].reshape(shape)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    """numba compiles anew for read-only arrays, so the kernels are given no other kind of x."""
    view = values.view()
    view.flags.writeable = False
    return view


def _as_stored(x: Floats) -> tuple[Floats, bool]:
    """x or its transpose, whichever is contiguous, and whether it is the transpose."""
    by_column = x.strides[0] < x.strides[1]
    return read_only(np.require(x.T if by_column else x, requirements=["C", "A"])), by_column


def _varying(stored: Floats, by_column: bool, weights: Floats) -> Mask:
    varies = np.zeros(stored.shape[0 if by_column else 1], dtype=bool)
    preparing.mark_varying(stored, by_column, weights, varies)
    return varies


def _cross_products(x: Any, y: Floats, weights: Floats, rows: Ints, centre: Floats) -> Floats:
    p, width = x.shape[1], len(centre) + 1
    whole = _as_stored(x) if isinstance(x, np.ndarray) else None

    def centred(part: slice) -> Floats:
        chosen = rows[part]
        roots = np.sqrt(weights[chosen])
        if whole:
            (stored, by_column), taken = whole, chosen
        else:  # only one block of a sparse x is dense at a time
            (stored, by_column), taken = _as_stored(x[chosen].toarray()), np.arange(len(chosen))
        stored_like_x = np.empty((width, len(chosen)) if by_column else (len(chosen), width))
        preparing.gather_centred(stored, by_column, taken, centre, roots, stored_like_x)
        block = stored_like_x.T if by_column else stored_like_x
        block[:, p:-1], block[:, -1] = (y[chosen] - centre[p:]) * roots[:, None], roots
        return block

    table = aligned_zeros(width, table_width(len(centre)))
    table[:, :width] = gram_matrix(centred, len(rows), width)
    return table
