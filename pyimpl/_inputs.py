"""Checking the arguments that several ports share. Each error names its argument."""

import difflib
import functools
import itertools
import math
import sys
from collections.abc import Collection
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._types import Floats, Ints, Labels, Mask, MatrixLike, Selection, VectorLike

Option = TypeVar("Option")


@dataclass(frozen=True)
class Matrix:
    """Finite numbers with their labels. ``values`` may be the caller's own: never write to it."""

    values: Floats  # (n_rows, n_columns), in either memory order
    rows: Labels  # a RangeIndex if the input was an array
    columns: Labels
    labelled: bool  # the input was a data frame


@functools.lru_cache(maxsize=64)
def numbered(prefix: str, count: int, start: int = 1) -> Labels:
    """Labels such as V1, V2, ..."""
    return pd.Index([f"{prefix}{number}" for number in range(start, start + count)])


def as_matrix(x: MatrixLike, name: str = "x", *, prefix: str = "V", gaps: bool = False) -> Matrix:
    """A numeric, finite, non-empty matrix, which with ``gaps`` may have missing values.

    An array's columns are called ``prefix`` 1, 2, ...
    """
    values = as_floats(x, name)
    if values.ndim != 2:
        raise InputError(
            f"{name} must be a matrix of rows and columns, not of shape {values.shape}"
        )
    if values.size == 0:
        raise InputError(
            f"{name} is empty: it has {len(values)} rows and {values.shape[1]} columns"
        )
    if isinstance(x, pd.DataFrame):
        if not x.columns.is_unique:
            repeated = x.columns[x.columns.duplicated()][0]
            raise InputError(f"{name} has more than one column called {repeated!r}")
        matrix = Matrix(values, x.index, x.columns, labelled=True)
    else:
        rows, columns = pd.RangeIndex(len(values)), numbered(prefix, values.shape[1])
        matrix = Matrix(values, rows, columns, labelled=False)
    if not all_finite(values) and (bad := np.isinf(values) if gaps else ~np.isfinite(values)).any():
        row, column = np.argwhere(bad)[0]
        raise InputError(
            f"{name} has {_describe(values[row, column])} in row {matrix.rows[row]}, "
            f"column {matrix.columns[column]}"
        )
    return matrix


def as_new_matrix(newx: MatrixLike, columns: Labels, name: str, *, by_name: bool) -> Matrix:
    """New rows for a fit on ``columns``: by name if both have names, otherwise by position."""
    if isinstance(newx, pd.Series):
        newx = newx.to_frame().T.infer_objects()
    if by_name and isinstance(newx, pd.DataFrame) and not newx.columns.equals(columns):
        missing = columns.difference(newx.columns, sort=False)
        if len(missing):
            raise InputError(f"{name} lacks the column {missing[0]!r}, which the fit uses")
        newx = newx[columns]
    matrix = as_matrix(newx, name)
    if len(matrix.columns) != len(columns):
        raise InputError(
            f"{name} has {len(matrix.columns)} columns, but the fit has {len(columns)}"
        )
    return matrix


def check_rows(given: Any, name: str, *, like: Matrix) -> None:
    """``given`` needs one entry for each row of ``like``, under the same labels if both have."""
    if len(given) != len(like.rows):
        raise InputError(f"{name} has {len(given)} values, but there are {len(like.rows)} rows")
    labelled = like.labelled and isinstance(given, pd.Series | pd.DataFrame)
    if labelled and not given.index.equals(like.rows):
        raise InputError(
            f"the row labels of {name} differ from those of the predictors: "
            f"put both in the same order, or pass {name} as an array"
        )


def check_aligned(**by_row: Any) -> None:
    """Arguments that carry row labels must carry the same ones, even where x is a bare array."""
    indexes = {
        name: v.index for name, v in by_row.items() if isinstance(v, pd.Series | pd.DataFrame)
    }
    for (first, rows), (second, other) in itertools.pairwise(indexes.items()):
        if len(rows) == len(other) and not rows.equals(other):
            raise InputError(
                f"the row labels of {second} differ from those of {first}: "
                f"put both in the same order, or pass {second} as an array"
            )


def as_vector(given: VectorLike, name: str, *, like: Matrix) -> Floats:
    """One finite number for each row of ``like``, as a contiguous array of its own."""
    values = as_floats(given, name)
    if values.ndim == 2 and values.shape[1] == 1:
        values = values[:, 0]
    if values.ndim != 1:
        raise InputError(f"{name} must be a vector, not of shape {values.shape}")
    check_rows(given, name, like=like)
    if not all_finite(values):
        row = np.flatnonzero(~np.isfinite(values))[0]
        raise InputError(f"{name} has {_describe(values[row])} in row {like.rows[row]}")
    return values.copy()


def as_weights(given: VectorLike, *, like: Matrix) -> Floats:
    """Observation weights: none negative, and not all zero."""
    weights = as_vector(given, "weights", like=like)
    if weights.min() < 0:
        raise InputError(f"weights has a negative value in row {like.rows[int(weights.argmin())]}")
    if not weights.any():
        raise InputError("weights are all zero")
    return weights


def check_varies(response: Floats, name: str = "y") -> None:
    if response.min() == response.max():
        raise InputError(f"the response {name} is constant, so there is nothing to explain")


def positions(selection: Selection, labels: Labels, name: str) -> Ints:
    """Rows or columns given by label, by mask, or by integer position from 0.

    A pandas Index holds labels, also where they are integers.
    """
    if isinstance(selection, pd.Series) and isinstance(selection.dtype, pd.BooleanDtype):
        selection = selection.fillna(False).astype(bool)  # R, too, drops a row whose mask is NA
    chosen = np.atleast_1d(np.asarray(selection))
    if chosen.dtype == object:
        chosen = np.array(chosen.tolist())
    if chosen.ndim != 1 or isinstance(selection, slice | set | dict):
        raise InputError(f"{name} must be a list of labels or positions, or a mask")
    if chosen.dtype == bool:
        return _masked(selection, chosen, labels, name)
    integer_labels = isinstance(selection, pd.Index) and labels.dtype.kind in "iu"
    if chosen.size == 0 or (chosen.dtype.kind in "iu" and not integer_labels):
        return _numbered(chosen.astype(np.int64), len(labels), name)
    if chosen.dtype.kind == "f" and labels.dtype.kind != "f":
        raise InputError(f"{name} holds floats, but positions must be integers")
    if not labels.is_unique:
        raise InputError(f"{name} is given by label, but the labels are not unique")
    found = labels.get_indexer(pd.Index(chosen))
    if (found < 0).any():
        unknown = chosen[found < 0].tolist()[0]
        close = difflib.get_close_matches(str(unknown), map(str, labels[:1000]), n=2)
        hint = f": did you mean {' or '.join(map(repr, close))}?" if close else ""
        if not set(str(unknown)).isdisjoint("<>="):
            hint = ": give a condition as a boolean mask, not as text"
        raise InputError(f"{name} has the unknown label {unknown!r}{hint}")
    return found.astype(np.int64)


def _masked(selection: Selection, mask: Mask, labels: Labels, name: str) -> Ints:
    if len(mask) != len(labels):
        raise InputError(f"{name} is a mask of {len(mask)} entries, but needs {len(labels)}")
    if isinstance(selection, pd.Series) and not selection.index.equals(labels):
        # An array's rows have no labels to disagree with, but they look like pandas' default ones.
        unrelated = isinstance(labels, pd.RangeIndex) and not selection.index.isin(labels).all()
        if not unrelated:
            raise InputError(
                f"{name} is a mask with other labels, or in another order: "
                "put it in the order of the data, or pass it as an array"
            )
    return np.flatnonzero(mask)


def _numbered(chosen: Ints, count: int, name: str) -> Ints:
    outside = chosen[(chosen < 0) | (chosen >= count)]
    if outside.size:
        raise InputError(
            f"{name} has position {outside[0]}, but positions run from 0 to {count - 1}"
        )
    if len(chosen) == count > 2 and chosen.max() <= 1:
        raise InputError(f"{name} looks like a mask of 0 and 1: pass it as True and False")
    return chosen


def take_rows(x: Floats, rows: Ints) -> Floats:
    """``x[rows]`` in the memory order of x, which is much quicker if that is by column."""
    return x.T.take(rows, axis=1).T if x.flags.f_contiguous else x[rows]


def one_of(value: Option, name: str, options: Collection[Option]) -> Option:
    if value not in list(options):
        raise InputError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")
    return value


def flag(value: object, name: str) -> bool:
    """True or False. A string such as "FALSE" would otherwise count as true."""
    if not isinstance(value, bool | np.bool_):
        raise InputError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def whole_number(value: object, name: str, *, least: int = 1, most: float = math.inf) -> int:
    whole = isinstance(value, Integral) or (isinstance(value, float) and value.is_integer())
    if isinstance(value, bool) or not whole:
        raise InputError(f"{name} must be a whole number, not {value!r}")
    return int(number(value, name, least=least, most=most))


def number(value: object, name: str, *, least: float = -math.inf, most: float = math.inf) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{name} must be a finite number, not {value!r}")
    if not least <= float(value) <= most:
        bounds = f"at least {least}" if most == math.inf else f"from {least} to {most}"
        raise InputError(f"{name} must be {bounds}, not {value}")
    return float(value)


def as_floats(given: Any, name: str) -> Floats:
    sparse = sys.modules.get("scipy.sparse")  # not imported means that nothing is sparse
    if sparse and sparse.issparse(given):
        raise InputError(f"{name} is sparse, which is not supported: pass {name}.toarray()")
    if isinstance(given, pd.Series) and isinstance(given.dtype, pd.CategoricalDtype):
        raise InputError(f"{name} is categorical, but must be numeric")
    if isinstance(given, pd.DataFrame):
        return _frame_as_floats(given, name)
    try:
        values = given.to_numpy() if isinstance(given, pd.Series) else np.asarray(given)
    except ValueError as error:
        raise InputError(f"{name} has rows of different lengths") from error
    if values.dtype == object and all(
        isinstance(v, Real | np.bool_) or _is_na(v) for v in values.flat
    ):
        values = np.where(pd.isna(values), np.nan, values).astype(np.float64)
    if isinstance(given, str):
        raise InputError(f"{name} must hold numbers, not text: code a formula with model_matrix()")
    if values.dtype.kind not in "fiub":
        raise InputError(f"{name} must hold numbers, not text or other objects")
    if isinstance(given, np.ma.MaskedArray):
        return np.where(np.ma.getmaskarray(given), np.nan, values)
    return values.astype(np.float64, copy=False)


def _holds_numbers(column: Any) -> bool:
    """Numbers in an object column, as after transposing a mixed frame."""
    kinds = "floating", "integer", "mixed-integer-float"
    return isinstance(column, pd.Series) and pd.api.types.infer_dtype(column) in kinds


def _frame_as_floats(given: pd.DataFrame, name: str) -> Floats:
    if len(given) == 0:
        return np.empty(given.shape)
    if all(isinstance(it, np.dtype) and it.kind in "fiub" for it in set(given.dtypes.values)):
        return given.to_numpy(np.float64)
    for column, dtype in given.dtypes.items():
        if dtype.kind not in "fiub" and not _holds_numbers(given[column]):
            raise InputError(
                f"column {column!r} of {name} is not numeric ({dtype}): "
                "make dummy columns with model_matrix()"
            )
    return given.where(given.notna(), np.nan).to_numpy(np.float64, na_value=np.nan)


def _is_na(value: object) -> bool:
    return value is None or value is pd.NA


def all_finite(values: Floats) -> bool:
    # One sum settles it, unless it overflows. BLAS would leave its threads spinning beside ours.
    total = np.einsum("i->", values.ravel(order="K"))
    return math.isfinite(total) or bool(np.isfinite(values).all())


def _describe(value: float) -> str:
    return "a missing value (NaN)" if math.isnan(value) else "an infinite value (Inf)"
