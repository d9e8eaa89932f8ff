"""Replacing many rows by a triangle with the same cross-products, one block of rows at a time.

Everything here releases the GIL while it computes.
"""

from collections.abc import Callable, Iterable

import numpy as np

from pyimpl._types import Floats

# Errors of a Gram matrix are about 1e-16 over its least eigenvalue (at unit diagonal). This limit
# leaves 14 digits, of which close eigenvalues and small loadings may then use up five.
WELL_CONDITIONED = 1e-2
BLOCK_ENTRIES = 2**16  # half a megabyte, which stays in the cache
_SAFE_SQUARES = (1e-250, 1e250)  # beyond these, sums of squares underflow or overflow


def block_slices(length: int, width: int) -> list[slice]:
    """Cut ``length`` rows into blocks: small, yet tall enough for matrix products to be quick."""
    step = max(BLOCK_ENTRIES // width, min(4 * width, length // 8), 1)
    return [slice(start, start + step) for start in range(0, length, step)]


def exceeds(gram: Floats, floor: Floats) -> bool:
    """Is ``gram - diag(floor)`` positive definite (for each matrix of a stack)?"""
    if not _SAFE_SQUARES[0] < floor.min() <= floor.max() < _SAFE_SQUARES[1]:
        return False
    try:
        np.linalg.cholesky(gram - np.diag(floor))
    except np.linalg.LinAlgError:
        return False
    return True


def triangle(blocks: Callable[[], Iterable[Floats]]) -> Floats:
    """An upper triangle with the cross-products of the stacked blocks, which it may overwrite.

    The Gram matrix is several times as quick as QR, and is used where it is shown to be accurate.
    """
    with np.errstate(over="ignore", invalid="ignore"):
        gram = np.asarray(sum(block.T @ block for block in blocks()))
    if exceeds(gram, WELL_CONDITIONED * gram.diagonal()):
        return np.linalg.cholesky(gram).T
    return triangle_by_qr(blocks())


def triangle_by_qr(blocks: Iterable[Floats]) -> Floats:
    """The R factor of the stacked blocks, which it may overwrite."""
    pending: list[Floats] = []
    for block in blocks:
        if sum(map(len, pending)) > 4 * block.shape[1]:  # or the triangle would be most of the work
            pending = [_factorised(pending)]
        pending.append(block)
    return _factorised(pending)


def _factorised(blocks: list[Floats]) -> Floats:
    from scipy.linalg.lapack import dgeqrf

    stacked, width = blocks[0], blocks[0].shape[1]
    if len(blocks) > 1:
        stacked = np.concatenate(blocks, out=np.empty((sum(map(len, blocks)), width), order="F"))
    size = min(stacked.shape)
    if size == 0:
        return stacked
    factor = np.asfortranarray(dgeqrf(stacked, lwork=32 * width, overwrite_a=True)[0][:size])
    places = np.arange(size)
    np.copyto(factor[:, :size], 0.0, where=places[:, None] > places)
    return factor
