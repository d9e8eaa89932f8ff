"""R's ``scale``."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._inputs import Matrix, as_floats, as_matrix
from pyimpl._types import Floats, MatrixLike, VectorLike


@any_frame
def scale(
    x: MatrixLike,
    *,
    center: bool | VectorLike | Mapping[Any, float] = True,
    scale: bool | VectorLike | Mapping[Any, float] = True,
) -> pd.DataFrame:
    """Centre and scale the columns, as ``base::scale`` (R 4.5.3) does.

    Parameters
    ----------
    x : data frame, matrix or vector
        Numbers. Missing values count for neither the centre nor the scale, and stay missing.
    center : bool, or a number for each column
        What to subtract. True means the mean.
    scale : bool, or a number for each column
        What to divide by. True means the root mean square with the divisor n - 1, which is
        the standard deviation if the columns are centred.

    Returns
    -------
    DataFrame
        The numbers used are in ``attrs["scaled:center"]`` and ``attrs["scaled:scale"]``.

    Notes
    -----
    Departures from R: an infinite value is refused, and the NaNs of a constant column come with
    a warning.

    Examples
    --------
    >>> from pyimpl import scale
    >>> scale([2.0, 4.0, 6.0])["V1"].tolist()
    [-1.0, 0.0, 1.0]
    """
    matrix = _read(x)
    rows, columns = matrix.rows, matrix.columns
    scaled, centres, scales = standardise(
        matrix.values, _option(center, "center", matrix), _option(scale, "scale", matrix)
    )
    if scales is not None and not scales.all():
        column = columns[int(np.argmin(scales != 0))]
        message = f"column {column!r} of x has a scale of zero, so it has no scaled values"
        warn(message)
    result = pd.DataFrame(scaled, index=rows.view(), columns=columns.view(), copy=False)
    for name, used in (("scaled:center", centres), ("scaled:scale", scales)):
        if used is not None:  # as a dict, since pandas cannot compare attrs that hold a Series
            result.attrs[name] = dict(zip(columns.tolist(), used.tolist(), strict=True))
    return result


def standardise(
    values: Floats, center: bool | Floats, scale: bool | Floats
) -> tuple[Floats, Floats | None, Floats | None]:
    """A scaled copy of ``values`` (n_rows, n_columns), and the centres and scales used, if any."""
    for name, option in (("center", center), ("scale", scale)):
        if not isinstance(option, bool) and option.shape != values.shape[1:]:
            raise InputError(f"{name} needs one number for each of the {values.shape[1]} columns")
    missing = np.isnan(values)
    has_missing = missing.any()
    counts = len(values) - missing.sum(axis=0) if has_missing else len(values)

    def present(array: Floats) -> Floats:
        return np.where(missing, 0, array) if has_missing else array

    scaled = np.empty_like(values)
    with np.errstate(all="ignore"):
        if center is True:
            # A second pass makes the mean as exact as R's, and a constant column exactly zero.
            rough = present(values).sum(axis=0) / counts
            center = rough + present(np.subtract(values, rough, out=scaled)).sum(axis=0) / counts
        np.subtract(values, center, out=scaled)
        if scale is True:
            known = present(scaled)
            scale = np.sqrt(np.einsum("ij,ij->j", known, known) / np.maximum(counts - 1, 1))
        if scale is not False:
            scaled /= scale
    return scaled, _used(center), _used(scale)


def _used(option: bool | Floats) -> Floats | None:
    return None if isinstance(option, bool) else option


def _read(x: Any) -> Matrix:
    """Like ``as_matrix``, but a vector is one column, and values may be missing."""
    if isinstance(x, pd.Series):
        x = x.to_frame("V1" if x.name is None else x.name)
    elif not isinstance(x, pd.DataFrame):
        x = as_floats(x, "x")
        x = x[:, None] if x.ndim == 1 else x
    return as_matrix(x, gaps=True)


def _option(given: Any, name: str, matrix: Matrix) -> bool | Floats:
    """True, False, or a number for each column: by name if both have names."""
    if isinstance(given, bool | np.bool_):
        return bool(given)
    if isinstance(given, Mapping):
        given = pd.Series(given)
    if matrix.labelled and isinstance(given, pd.Series) and given.index.is_unique:
        if len(lacking := matrix.columns.difference(given.index, sort=False)):
            raise InputError(f"{name} has no value for the column {lacking[0]!r}")
        given = given.reindex(matrix.columns)
    numbers = np.atleast_1d(as_floats(given, name))
    if not np.isfinite(numbers).all():
        raise InputError(f"{name} must be True, False or finite numbers")
    return numbers


def correct_scatter(spectra: Floats, reference: Floats | None) -> tuple[Floats, Floats]:
    """Undo each row's regression on the reference spectrum, by default the mean. Returns both."""
    reference = spectra.mean(axis=0) if reference is None else reference
    if reference.shape != spectra.shape[1:]:
        raise InputError(f"reference needs a value for each of the {spectra.shape[1]} columns")
    centred, rows = reference - reference.mean(), spectra - spectra.mean(axis=1, keepdims=True)
    slopes = rows @ centred / (centred @ centred)
    return rows / slopes[:, None] + reference.mean(), reference
