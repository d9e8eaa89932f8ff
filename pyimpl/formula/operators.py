"""R's operators, as they work inside ``I()`` and the arguments of other functions."""

from collections.abc import Callable

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Floats
from pyimpl.formula.collation import collate
from pyimpl.formula.values import Basis, Factor, Value, as_factor, as_numbers, is_missing, logical

_ARITHMETIC: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
_COMPARISONS: dict[str, np.ufunc] = {
    "==": np.equal,
    "!=": np.not_equal,
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
}


def prefix(operator: str, operand: Value) -> Value:
    if operator == "!":
        numbers = as_numbers(operand)
        return logical(numbers == 0, np.isnan(numbers))
    return entrywise(np.negative if operator == "-" else np.positive, operand)


def infix(operator: str, left: Value, right: Value) -> Value:
    if operator == "%in%":
        return logical(_is_among(left, right))
    check_lengths(left, right)
    if operator in _ARITHMETIC:
        return entrywise(_ARITHMETIC[operator], left, right)
    if operator in _COMPARISONS:
        one, other = _comparable(left, right, ordering=operator not in ("==", "!="))
        return logical(_COMPARISONS[operator](one, other), np.isnan(one) | np.isnan(other))
    # An unknown side does not matter where the other one settles the answer.
    one, other = as_numbers(left), as_numbers(right)
    unknown = np.isnan(one) | np.isnan(other)
    if operator == "&":
        false = (one == 0) | (other == 0)
        return logical(~false, unknown & ~false)
    true = (abs(one) > 0) | (abs(other) > 0)
    return logical(true, unknown & ~true)


def entrywise(function: Callable[..., Floats], *operands: Value) -> Value:
    """A function of numbers. A matrix stays one, and a vector applies to each of its columns."""
    wide = [value for value in operands if isinstance(value, Basis) and len(value.names) > 1]
    if not wide:
        return function(*map(as_numbers, operands))
    if len({len(value.names) for value in wide}) > 1:
        raise InputError("the matrices have different numbers of columns")
    arrays = (v.values if isinstance(v, Basis) else as_numbers(v)[:, None] for v in operands)
    return Basis(function(*arrays), wide[0].names)


def check_lengths(*operands: Value) -> None:
    """R would recycle the shorter vector, which in a formula is nearly always a slip."""
    lengths = sorted({len(operand) for operand in operands} - {1})
    if len(lengths) > 1:
        raise InputError(f"vectors of lengths {lengths[0]} and {lengths[1]} cannot be combined")


def _has_strings(value: Value) -> bool:
    return isinstance(value, Factor) and value.kind != "logical"


def _is_among(values: Value, table: Value) -> np.ndarray:
    one, other = _comparable(values, table, ordering=False)
    return np.isin(one, other) | (is_missing(values) & is_missing(table).any())


def _comparable(left: Value, right: Value, *, ordering: bool) -> tuple[Floats, Floats]:
    """Numbers that compare as the values do. Beside a string, a number is compared as one."""
    if not _has_strings(left) and not _has_strings(right):
        return as_numbers(left), as_numbers(right)
    one, other = as_factor(left), as_factor(right)
    levels = list(dict.fromkeys(one.levels + other.levels))
    if ordering:
        levels = _order_of([value for value in (left, right) if isinstance(value, Factor)], levels)
    return one.with_levels(levels).numbers(), other.with_levels(levels).numbers()


def _order_of(factors: list[Factor], levels: list[str]) -> list[str]:
    if any(factor.kind == "factor" for factor in factors):
        raise InputError("the levels of an unordered factor can be compared only by == and !=")
    orders = {factor.levels for factor in factors if factor.kind == "ordered"}
    if len(orders) > 1:
        raise InputError("the ordered factors have different levels")
    return list(orders.pop()) if orders else collate(levels)
