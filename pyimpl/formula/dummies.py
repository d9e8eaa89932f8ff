"""glmnet's ``makeX`` and ``na.replace``: a column for every level, and means for missing values."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._frames import any_frame
from pyimpl._inputs import as_floats, flag
from pyimpl._types import Floats, VectorLike
from pyimpl.formula.columns import Columns
from pyimpl.formula.values import Basis, Factor, as_numbers


@any_frame
def make_x(train: Any, test: Any = None, *, na_impute: bool = False, sparse: bool = False) -> Any:
    """A matrix for `glmnet`, with a column for every level of a factor: ``makeX`` of glmnet 5.0.

    Parameters
    ----------
    train : data frame
        The predictors. A missing value gives NaN in all of its variable's columns.
    test : data frame, optional
        More rows of the same variables. Levels are taken from both.
    na_impute : bool
        Fill each missing value with its column's mean in ``train``.
    sparse : bool
        Give scipy's sparse arrays, which have no labels, in place of data frames.

    Returns
    -------
    data frame, or dict
        With ``test``, the two matrices under "x" and "xtest".

    Examples
    --------
    >>> from pyimpl import make_x
    >>> make_x({"a": [1.0, None, 3.0], "g": ["u", "v", "u"]}, na_impute=True)
         a   gu   gv
    0  1.0  1.0  0.0
    1  2.0  0.0  1.0
    2  3.0  1.0  0.0
    """
    first = Columns(train, "train").data
    if first.empty:
        raise InputError("train is empty")
    table = _coded(Columns(first if test is None else _stacked(first, test), "train"))
    if flag(na_impute, "na_impute"):
        table = table.fillna(table.iloc[: len(first)].mean())
    parts: dict[str, Any] = {"x": table.iloc[: len(first)], "xtest": table.iloc[len(first) :]}
    if flag(sparse, "sparse"):
        from scipy.sparse import csc_array

        parts = {name: csc_array(part.to_numpy()) for name, part in parts.items()}
    return parts["x"] if test is None else parts


@any_frame
def na_replace(x: Any, m: VectorLike) -> Any:
    """A copy of a matrix with its missing values filled: ``na.replace`` of glmnet 5.0.

    Parameters
    ----------
    x : data frame, array or sparse matrix
        Numbers, some of them NaN.
    m : vector
        The value for each column, such as the means of the training rows. As in R, further
        values are not used.

    Examples
    --------
    >>> from pyimpl import na_replace
    >>> na_replace([[1, None], [None, 4]], [10, 20]).tolist()
    [[1.0, 20.0], [10.0, 4.0]]
    """
    if isinstance(x, pd.DataFrame) and isinstance(m, pd.Series) and x.columns.isin(m.index).all():
        m = m[x.columns]
    fills = as_floats(m, "m")
    values = x.tocsr().astype(np.float64) if hasattr(x, "tocsr") else as_floats(x, "x")
    if values.ndim != 2 or fills.ndim != 1 or len(fills) < values.shape[1]:
        raise InputError("x must be a matrix, and m needs a value for each of its columns")
    if not isinstance(values, np.ndarray):
        values.data = np.where(np.isnan(values.data), fills[values.indices], values.data)
        return values.asformat(x.format)
    filled = np.where(np.isnan(values), fills[: values.shape[1]], values)
    return pd.DataFrame(filled, x.index, x.columns) if isinstance(x, pd.DataFrame) else filled


def _stacked(train: pd.DataFrame, given: Any) -> pd.DataFrame:
    """As R's ``rbind``: a factor keeps the order of its levels, and new ones come last."""
    test = Columns(given, "test").data
    if set(test.columns) != set(train.columns):
        raise InputError("test must have the same columns as train")
    both = pd.concat([train, test])
    for name in train.select_dtypes("category"):
        further = (
            test[name].cat.categories if test[name].dtype == "category" else test[name].dropna()
        )
        both[name] = pd.Categorical(
            both[name], list(dict.fromkeys([*train[name].cat.categories, *further]))
        )
    return both


def _coded(columns: Columns) -> pd.DataFrame:
    blocks: list[Floats] = []
    names: list[str] = []
    after_factor = False
    for name in columns.names:
        value = columns[name]
        if isinstance(value, Basis):
            block, suffixes = value.values, value.names
        elif isinstance(value, Factor):
            # As in any model matrix without an intercept, only a leading logical keeps FALSE.
            first, after_factor = int(after_factor and value.kind == "logical"), True
            codes, suffixes = value.codes[:, None], value.levels[first:]
            block = np.where(codes < 0, np.nan, codes == np.arange(first, len(value.levels)))
        else:
            block, suffixes = as_numbers(value)[:, None], ("",)
        blocks.append(block)
        names += [name + suffix for suffix in suffixes]
    return pd.DataFrame(np.hstack(blocks), columns.data.index, names, copy=False)
