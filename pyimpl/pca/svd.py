"""The singular value decomposition, with the signs of LAPACK's ``dgesdd``, which R calls."""

import numpy as np

from pyimpl._moments import column_norms
from pyimpl._triangles import block_slices
from pyimpl._types import Floats

# dgesdd's error is 1e-16 of the largest singular value, so below this share fewer than 11 digits
# are certain. If only the columns' units are to blame, Jacobi's method recovers the rest.
_SMALL_SHARE = 1e-5
_UNEVEN_UNITS = 1e3
_LARGE_ENTRIES = 2**14


def svd(x: Floats) -> tuple[Floats, Floats, Floats]:
    """``left`` (n, k), ``values`` (k,) and ``right`` (k, p), for k = min(n, p).

    A wide ``x`` is spoilt, unless its columns have ``uneven_units``.
    """
    n_rows, n_columns = x.shape
    large_and_wide = n_columns >= 2 * n_rows and x.size > _LARGE_ENTRIES
    if large_and_wide and not uneven_units(column_norms(x), n_rows):
        return _wide_svd(x)
    left, values, right = np.linalg.svd(x, full_matrices=False)
    if values[-1] < _SMALL_SHARE * values[0] and uneven_units(column_norms(x), n_rows):
        left, values, accurate = _jacobi_svd(x)
        signs = np.where(np.vecdot(accurate, right) < 0, -1.0, 1.0)
        return left * signs, values, accurate * signs[:, None]
    return left, values, right


def uneven_units(sizes: Floats, n_rows: int) -> bool:
    """Do the ``n_rows`` largest columns differ so much in size that a plain SVD loses digits?"""
    largest = np.sort(sizes[sizes > 0])[-n_rows:]
    return bool(len(largest) and largest[0] * _UNEVEN_UNITS < largest[-1])


def _jacobi_svd(x: Floats) -> tuple[Floats, Floats, Floats]:
    from scipy.linalg import lapack

    tall = len(x) >= x.shape[1]
    # joba=2 is LAPACK's "F": accurate whatever the scale of each row and column.
    values, left, right, work, _, failed = lapack.dgejsv(x if tall else x.T, joba=2)
    if failed:
        raise np.linalg.LinAlgError("SVD did not converge")
    values *= work[0] / work[1]
    return (left, values, right.T) if tall else (right, values, left.T)


def _wide_svd(x: Floats) -> tuple[Floats, Floats, Floats]:
    """The steps of dgesdd, but in place and with LAPACK's much quicker recursive QR."""
    from scipy.linalg import lapack

    n_rows = len(x)
    # x' = QR, with Q = I - Y T Y'. Y takes the place of x', and is then turned into Q times inner'.
    reflectors, t, _ = lapack.dgeqrt(n_rows, x.T, overwrite_a=True)
    top = reflectors[:n_rows]
    left, values, inner = np.linalg.svd(np.triu(top).T)
    top[:] = np.tril(top, -1) + np.eye(n_rows)
    mixing = -inner @ top @ np.triu(t).T
    right = reflectors.T
    for block in block_slices(*reflectors.shape):
        right[:, block] = mixing @ right[:, block]
    right[:, :n_rows] += inner
    return left, values, right
