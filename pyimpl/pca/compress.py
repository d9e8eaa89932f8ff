"""Replacing many rows by a few with the same cross-products, one block of rows at a time."""

from collections.abc import Callable, Iterator

import numpy as np

from pyimpl._types import Floats, Ints

# Errors of a Gram matrix are about 1e-16 over its least eigenvalue (at unit diagonal). This limit
# leaves 14 digits, of which close eigenvalues and small loadings may then use up five.
WELL_CONDITIONED = 1e-2
_BLOCK_ENTRIES = 2**16  # half a megabyte, which stays in the cache
_SAFE_SQUARES = (1e-250, 1e250)  # beyond these, sums of squares underflow or overflow


def block_slices(length: int, width: int) -> list[slice]:
    """Cut ``length`` rows into blocks: small, yet tall enough for matrix products to be quick."""
    step = max(_BLOCK_ENTRIES // width, min(4 * width, length // 8), 1)
    return [slice(start, start + step) for start in range(0, length, step)]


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


def exceeds(gram: Floats, floor: Floats) -> bool:
    """Is ``gram - diag(floor)`` positive definite (for each matrix of a stack)?"""
    if not _SAFE_SQUARES[0] < floor.min() <= floor.max() < _SAFE_SQUARES[1]:
        return False
    try:
        np.linalg.cholesky(gram - np.diag(floor))
    except np.linalg.LinAlgError:
        return False
    return True


def triangle(blocks: Callable[[], Iterator[Floats]]) -> Floats:
    """An upper triangle with the cross-products of the stacked blocks.

    The Gram matrix is several times as quick as QR, and is used where it is shown to be accurate.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        gram = np.asarray(sum(block.T @ block for block in blocks()))
    if exceeds(gram, WELL_CONDITIONED * gram.diagonal()):
        return np.linalg.cholesky(gram).T
    return triangle_by_qr(blocks())


def triangle_by_qr(blocks: Iterator[Floats]) -> Floats:
    factor = np.asarray(np.linalg.qr(next(blocks), mode="r"))
    for block in blocks:
        factor = np.asarray(np.linalg.qr(np.vstack([factor, block]), mode="r"))
    return factor


def stand_in(x: Floats, shift: Floats) -> Floats:
    """A short matrix with the singular values and right vectors of ``x - shift``, signs included.

    LAPACK starts the SVD of a tall matrix with a QR decomposition, whose signs depend on the rows
    below the top square only through their cross-products. So those rows alone are compressed.
    """
    n_rows, n_columns = x.shape
    if n_rows <= 4 * n_columns or x.size <= _BLOCK_ENTRIES // 32:
        return x - shift
    rest = triangle(lambda: shifted_blocks(x[n_columns:], shift))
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
