"""Computing a formula's variables from the data."""

from collections.abc import Mapping
from typing import Any

from pyimpl._errors import InputError
from pyimpl.formula.columns import Columns
from pyimpl.formula.expressions import Expression, Name
from pyimpl.formula.values import Value


def variable(
    expression: Expression, columns: Columns, remembered: Mapping[str, Any] | None = None
) -> Value:
    if isinstance(expression, Name):
        return columns[expression.name]
    raise InputError(f"formula has {expression.text}, but only plain columns are supported")
