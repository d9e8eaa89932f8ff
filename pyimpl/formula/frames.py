"""R's ``model.frame`` and ``model.matrix``."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._frames import any_frame
from pyimpl._inputs import Matrix, as_floats, as_vector, as_weights, check_rows, positions
from pyimpl._types import Floats, Ints, Labels, Selection, VectorLike
from pyimpl.formula.coding import ModelMatrix
from pyimpl.formula.columns import Columns
from pyimpl.formula.evaluation import variable
from pyimpl.formula.expressions import Name
from pyimpl.formula.parser import parse_formula
from pyimpl.formula.recipes import Recipe
from pyimpl.formula.terms import Terms, parse_terms
from pyimpl.formula.values import Factor, Value, as_numbers, is_missing

_WEIGHTS, _OFFSET = "(weights)", "(offset)"
_NO_ROWS = np.empty(0, dtype=np.int64)


@dataclass(frozen=True, eq=False)
class ModelFrame:
    """A formula's variables on the rows that a model uses."""

    terms: Terms
    variables: Mapping[str, Value]  # by label
    rows: Labels
    positions: Ints  # of the rows in the data
    n_dropped: int  # rows lost to missing values
    weights: Floats | None  # checked: none negative, and not all zero
    offset: Floats | None = None  # the sum of the formula's offsets and the argument

    def response(self) -> Floats:
        """The left-hand side as finite numbers, in an array of its own."""
        label = self.terms.response
        if label is None:
            raise InputError(f"formula needs a response to the left of the ~: {self.terms}")
        try:
            numbers = as_numbers(self.variables[label])
        except InputError as error:
            raise InputError(f"the response {label} cannot be used: {error}") from None
        return as_vector(numbers, f"the response {label}", like=_with_rows(self.rows))

    def less_offset(self) -> Floats:
        """What least squares has to explain."""
        return self.response() if self.offset is None else self.response() - self.offset

    def matrix(self, terms: Terms | None = None) -> ModelMatrix:
        """The matrix for the frame's terms, or any others of its variables. It may hold Inf."""
        return ModelMatrix(terms or self.terms, self.variables, len(self.rows))

    def recipe(self, terms: Terms | None = None) -> Recipe:
        """What it takes to code new rows like ``matrix(terms)``."""
        terms = terms or self.terms
        used = {label: self.variables[label] for term in terms.terms for label in term}
        templates = {
            label: value[_NO_ROWS]
            for label, value in used.items()
            if not isinstance(value, np.ndarray)
        }
        return Recipe(terms, templates)


@any_frame
def model_matrix(formula: str, data: Any, *, subset: "Selection | None" = None) -> pd.DataFrame:
    """The design matrix of a formula, as ``stats::model.matrix`` (R 4.5.3) makes it.

    Parameters
    ----------
    formula : str
        An R formula, with or without a response.
    data : data frame
        The formula's variables.
    subset : labels, mask or positions from 0, optional
        The rows to use. R takes this through ``model.frame``.

    Returns
    -------
    DataFrame
        With R's column names, and without the rows that lack any variable of the formula.

    Notes
    -----
    Departures from R: names are looked up in ``data`` alone, only the functions that the manual
    lists are known, and a frame with no complete row is refused.

    Examples
    --------
    >>> from pyimpl import dataset, model_matrix
    >>> list(model_matrix("mpg ~ log(hp) + factor(cyl)", dataset("mtcars")))
    ['(Intercept)', 'log(hp)', 'factor(cyl)6', 'factor(cyl)8']
    """
    frame = model_frame(formula, data, subset=subset, copy=False)
    coded = frame.matrix()
    return pd.DataFrame(coded.values, index=frame.rows, columns=coded.columns, copy=False)


def model_frame(
    formula: str | Terms,
    data: Any,
    *,
    subset: "Selection | None" = None,
    weights: "VectorLike | str | None" = None,
    offset: "VectorLike | str | None" = None,
    drop_unused_levels: bool = False,
    copy: bool = True,
) -> ModelFrame:
    """As in R, variables are computed on all rows, then ``subset`` applies, then NA rows go.

    ``weights`` and ``offset`` are R code on the columns, or have an entry for each row. Without
    ``copy`` the variables may be the data's own arrays, which suits a frame used at once.
    """
    columns = Columns(data, "data")
    labels = columns.data.index
    if columns.data.empty:
        raise InputError(
            f"data is empty: it has {len(labels)} rows and {len(columns.names)} columns"
        )
    terms = formula if isinstance(formula, Terms) else parse_terms(formula, columns.names)
    if isinstance(formula, str) and (members := columns.members(terms.response or "")):
        # A dot does not stand for the columns of the response.
        terms = parse_terms(formula, tuple(n for n in columns.names if n not in members))
    variables, extras = _evaluate(terms, columns)
    if weights is not None:
        extras[_WEIGHTS] = by_row(weights, "weights", columns)
    if (total := total_offset(terms, offset, columns)) is not None:
        extras[_OFFSET] = total
    chosen = np.arange(len(labels)) if subset is None else positions(subset, labels, "subset")
    kept = _complete_rows(variables | extras, chosen, len(labels))
    all_rows = subset is None and len(kept) == len(labels)
    rows = labels.view() if all_rows else labels.take(kept)
    if copy or not all_rows:
        variables = {label: value[kept] for label, value in variables.items()}
    return ModelFrame(
        terms,
        {label: _trimmed(value, drop_unused_levels) for label, value in variables.items()},
        rows,
        kept,
        len(chosen) - len(kept),
        None if weights is None else as_weights(extras[_WEIGHTS][kept], like=_with_rows(rows)),
        None if total is None else as_vector(total[kept], "the offset", like=_with_rows(rows)),
    )


def _evaluate(terms: Terms, columns: Columns) -> tuple[dict[str, Value], dict[str, Floats]]:
    """The variables, and apart from them those whose only part is to mark rows as missing."""
    used = {terms.response}.union(*terms.terms)
    variables, markers = {}, {}
    columns.read_ahead(terms.variables.values())
    for label, expression in terms.variables.items():
        try:
            variables[label] = variable(expression, columns)
        except InputError:
            if label in used or not isinstance(expression, Name):
                raise
            # y ~ . - date needs no way to code dates.
            missing = pd.isna(columns.array(expression.name)).reshape(len(columns.data), -1)
            markers[label] = np.where(missing.any(axis=1), np.nan, 0.0)
    return variables, markers


def by_row(given: "VectorLike | str", name: str, columns: Columns) -> Floats:
    """A number for each row: a vector, a column's name, or R code such as ``log(exposure)``."""
    if not isinstance(given, str):
        value = as_floats(given, name)
        if value.ndim == 0 or value.size != len(value):
            raise InputError(f"{name} must be a vector, or the name of a column")
        check_rows(given, name, like=_with_rows(columns.data.index))
        return value.ravel()
    found = variable(
        Name(given) if given in columns else parse_formula(f"~ {given.removeprefix('~')}").right,
        columns,
    )
    try:
        return as_numbers(found)
    except InputError as error:
        raise InputError(f"{name} cannot be used: {error}") from None


def total_offset(terms: Terms, given: "VectorLike | str | None", columns: Columns) -> Floats | None:
    parts = [as_numbers(variable(terms.variables[label], columns)) for label in terms.offsets]
    if given is not None:
        parts.append(by_row(given, "offset", columns))
    return np.sum(parts, axis=0) if parts else None


def _complete_rows(variables: Mapping[str, Value], chosen: Ints, n_rows: int) -> Ints:
    if len(chosen) == 0:
        raise InputError("subset selects no rows")
    incomplete = np.zeros(n_rows, dtype=bool)
    for value in variables.values():
        incomplete |= is_missing(value)
    kept = chosen[~incomplete[chosen]]
    if len(kept) == 0:
        worst = max(variables, key=lambda label: is_missing(variables[label])[chosen].sum())
        raise InputError(f"data has no row without missing values: {worst[:200]} has the most")
    return kept


def _trimmed(value: Value, drop_unused_levels: bool) -> Value:
    if not isinstance(value, Factor) or value.kind == "logical":
        return value
    # R makes text a factor only after choosing the rows.
    if drop_unused_levels or value.kind == "text":
        return value.with_levels(value.used_levels())
    return value


def _with_rows(rows: Labels) -> Matrix:
    """A matrix without columns, for the checks that need only its rows."""
    return Matrix(np.empty((len(rows), 0)), rows, rows, labelled=True)
