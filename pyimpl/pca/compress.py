"""A short stand-in for many rows, and the way back to all of them."""

import numpy as np

from pyimpl._triangles import BLOCK_ENTRIES, block_slices, triangle
from pyimpl._types import Floats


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
