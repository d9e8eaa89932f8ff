"""Moments of columns, and a short stand-in for many rows, one block of rows at a time."""

from collections.abc import Iterator

import numpy as np

from pyimpl._triangles import BLOCK_ENTRIES, block_slices, triangle
from pyimpl._types import Floats, Ints


def shifted_blocks(x: Floats, shift: Floats, rows: Ints | None = None) -> Iterator[Floats]:
    """``x[rows] - shift``, in blocks of rows."""
    for block in block_slices(len(x if rows is None else rows), x.shape[1]):
        yield x[block if rows is None else rows[block]] - shift


def column_means(x: Floats, rows: Ints | None = None) -> Floats:
    """The means of ``x[rows]``. A constant column's mean is exact, so it centres to zero."""
    used = np.ones(len(x)) if rows is None else np.bincount(rows, minlength=len(x)).astype(float)
    count = len(x if rows is None else rows)
    means = used @ x / count
    ends = x[[0, -1] if rows is None else rows[[0, -1]]]
    if (np.abs(ends - means).max(axis=0) < 0.01 * np.abs(means)).any():
        # A mean may dwarf its column's spread, and then its last digits matter.
        means += sum(block.sum(axis=0) for block in shifted_blocks(x, means, rows)) / count
    return means


def column_norms(x: Floats) -> Floats:
    """The length of each column of a matrix, or of a stack of matrices."""
    return np.sqrt(np.einsum("...ij,...ij->...j", x, x))


def stand_in(x: Floats, shift: Floats) -> Floats:
    """A short matrix with the singular values and right vectors of ``x - shift``, signs included.

    LAPACK starts the SVD of a tall matrix with a QR decomposition, whose signs depend on the rows
    below the top square only through their cross-products. So those rows alone are compressed.
    """
    n_rows, n_columns = x.shape
    if n_rows <= 4 * n_columns or x.size <= BLOCK_ENTRIES // 32:
        return x - shift
    below = x[n_columns:]
    rest = triangle(lambda rows: below[rows] - shift, *below.shape)
    return np.vstack([x[:n_columns] - shift, rest])


def standardised_product(x: Floats, shift: Floats, divisors: Floats, right: Floats) -> Floats:
    """``(x - shift) / divisors @ right``, without a copy of ``x``."""
    product = np.empty((len(x), right.shape[1]))
    scale_right = 2 * right.size < x.size  # whichever is less work and memory
    if scale_right:
        right = right / divisors[:, None]
    for block in block_slices(*x.shape):
        rows = x[block] - shift
        np.matmul(rows if scale_right else rows / divisors, right, out=product[block])
    return product
