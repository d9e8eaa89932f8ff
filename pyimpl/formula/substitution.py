"""Putting a side of the old formula in place of ``.``, as ``update`` does in ``log(.)``."""

import math

from pyimpl.formula.expressions import Call, Chain, Expression, Name, Prefix
from pyimpl.formula.parser import INFIX, PREFIX

# Before one of these, R writes no brackets around operators that bind equally: a * b / c.
_CONTINUING = {"|", "&", "+", "*", "/", "%%", "%/%", "%in%", ":"}


def with_dot(expression: Expression, old: Expression, above: int = 0) -> Expression:
    """``old`` gets brackets unless its operators bind more tightly than ``above``."""
    match expression:
        case Name("."):
            return old if _binding(old) > above else Call("", (old,), ("",))
        case Call(function, arguments, keywords):
            return Call(function, tuple(with_dot(each, old) for each in arguments), keywords)
        case Prefix(operator, operand):
            return Prefix(operator, with_dot(operand, old, PREFIX[operator]))
        case Chain(first, steps):
            leading = steps[0][0]
            return Chain(
                with_dot(first, old, INFIX[leading] - (leading in _CONTINUING)),
                tuple((operator, with_dot(each, old, INFIX[operator])) for operator, each in steps),
            )
    return expression


def _binding(expression: Expression) -> float:
    """That of the operator that is applied last."""
    if isinstance(expression, Chain):
        return INFIX[expression.steps[-1][0]]
    return PREFIX[expression.operator] if isinstance(expression, Prefix) else math.inf
