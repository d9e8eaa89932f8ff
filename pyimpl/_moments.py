"""Means and spreads of columns, one block of rows at a time, so that x is never copied whole."""

from collections.abc import Iterator

import numpy as np

from pyimpl._triangles import block_slices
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


def standard_deviations(x: Floats, rows: Ints | None = None) -> Floats:
    blocks = shifted_blocks(x, column_means(x, rows), rows)
    squares = sum(column_norms(block) ** 2 for block in blocks)
    return np.sqrt(squares / max(len(x if rows is None else rows) - 1, 1))
