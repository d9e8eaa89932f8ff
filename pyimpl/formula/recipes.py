"""Coding new rows in the way that the rows of a fit were coded."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import Matrix
from pyimpl._types import Labels
from pyimpl.formula.coding import ModelMatrix
from pyimpl.formula.columns import Columns
from pyimpl.formula.evaluation import variable
from pyimpl.formula.terms import Terms
from pyimpl.formula.values import Basis, Factor, Value, as_factor, describe, is_missing, is_numbered


@dataclass(frozen=True, eq=False)
class Recipe:
    """Small and picklable: it holds levels and coefficients, and none of the rows."""

    terms: Terms
    templates: Mapping[str, Factor | Basis]  # the variables that are not plain numbers, emptied

    def matrix(self, newdata: Any, name: str = "newdata") -> Matrix:
        """All the rows, with the intercept column. One with a missing value has NaN in it."""
        coded, rows = self.coded(newdata, name)
        return Matrix(coded.values, rows, coded.columns, labelled=True)

    def coded(self, newdata: Any, name: str = "newdata") -> tuple[ModelMatrix, Labels]:
        """The same, to be made on demand, and the labels of the rows."""
        columns = Columns(newdata, name)
        rows = columns.data.index
        if len(rows) == 0:
            raise InputError(f"{name} is empty: it has 0 rows")
        labels = dict.fromkeys(label for term in self.terms.terms for label in term)
        columns.read_ahead(self.terms.variables[label] for label in labels)
        variables = {label: self._variable(label, columns) for label in labels}
        return ModelMatrix(self.terms, variables, len(rows)), rows

    def _variable(self, label: str, columns: Columns) -> Value:
        template = self.templates.get(label)
        remembered = template.remembered if isinstance(template, Basis) else {}
        value = variable(self.terms.variables[label], columns, remembered)
        if isinstance(template, Factor):
            return _with_old_levels(value, template, label, columns.name)
        if isinstance(value, Basis) or (template is not None and len(template.names) > 1):
            return _with_old_columns(value, template, label, columns.name)
        if not isinstance(value, Factor):
            return value
        if not is_missing(value).all():
            raise InputError(f"{label} has {describe(value)} in {columns.name}, but had numbers")
        return np.full(len(value), np.nan)


def _with_old_columns(value: Value, template: Basis | None, label: str, name: str) -> Basis:
    """By name if both have names, and otherwise by position."""
    old = ("",) if template is None else template.names
    if not isinstance(value, Basis) or len(value.names) != len(old):
        count = len(value.names) if isinstance(value, Basis) else 1
        raise InputError(f"{label} has {count} columns in {name}, but had {len(old)}")
    if value.names == old or len(old) == 1 or is_numbered(old) or is_numbered(value.names):
        return Basis(value.values, old)
    places = {column: place for place, column in enumerate(value.names)}
    if lacking := [column for column in old if column not in places]:
        raise InputError(f"{label} lacks the column {lacking[0]!r} in {name}")
    return Basis(value.values[:, [places[column] for column in old]], old)


def _with_old_levels(value: Value, template: Factor, label: str, name: str) -> Factor:
    factor = as_factor(value)
    if factor.levels == template.levels:
        return Factor(factor.codes, template.levels, template.kind)
    known = set(template.levels)
    if new := [level for level in factor.used_levels() if level not in known]:
        raise InputError(f"{name} has the new level {new[0]!r} of the factor {label}")
    return factor.with_levels(template.levels, template.kind)
