"""R expressions as trees. ``text`` is what R's ``deparse`` gives, and names the columns."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

NAME = r"(?:[^\W\d_]|\.(?!\d))[\w.]*"
CONSTANTS = {"TRUE": True, "FALSE": False, "NA": None, "Inf": math.inf, "NaN": math.nan}
_KEYWORDS = {"if", "else", "for", "in", "while", "repeat", "break", "next", "function", "NULL"}
_UNSPACED = {"/", "^", ":", "%%", "%/%"}
_is_name = re.compile(NAME).fullmatch


@dataclass(frozen=True)
class Name:
    name: str

    @property
    def text(self) -> str:
        return quote_name(self.name)


@dataclass(frozen=True)
class Constant:
    value: float | str | bool | None  # None is NA
    text: str
    is_integer: bool = False  # written with an L, which R leaves out of column names


@dataclass(frozen=True)
class Call:
    function: str  # "" for plain brackets
    arguments: tuple["Expression", ...]
    keywords: tuple[str, ...]  # one for each argument; "" if it is given by position

    @property
    def text(self) -> str:
        arguments = (
            f"{quote_name(keyword)} = {argument.text}" if keyword else argument.text
            for keyword, argument in zip(self.keywords, self.arguments, strict=True)
        )
        return f"{self.function}({', '.join(arguments)})"


@dataclass(frozen=True)
class Prefix:
    operator: str
    operand: "Expression"

    @property
    def text(self) -> str:
        return self.operator + self.operand.text


@dataclass(frozen=True)
class Chain:
    """Operators applied from left to right. It is flat, so that a long sum is not a deep tree."""

    first: "Expression"
    steps: tuple[tuple[str, "Expression"], ...]

    @property
    def text(self) -> str:
        return self.first.text + "".join(
            (operator if operator in _UNSPACED else f" {operator} ") + operand.text
            for operator, operand in self.steps
        )


Expression: TypeAlias = Name | Constant | Call | Prefix | Chain


def names_in(expression: Expression) -> Iterator[str]:
    """The columns that an expression mentions, like R's ``all.vars``."""
    return (part.name for part in _parts(expression) if isinstance(part, Name))


def functions_in(expression: Expression) -> set[str]:
    return {part.function for part in _parts(expression) if isinstance(part, Call)}


def _parts(expression: Expression) -> Iterator[Expression]:
    yield expression
    children: tuple[Expression, ...] = ()
    match expression:
        case Call(_, arguments):
            children = arguments
        case Prefix(_, operand):
            children = (operand,)
        case Chain(first, steps):
            children = (first, *(operand for _, operand in steps))
    for child in children:
        yield from _parts(child)


def quote_name(name: str) -> str:
    """The name as R code: in backticks unless it is syntactic."""
    if _is_name(name) and name not in CONSTANTS and name not in _KEYWORDS:
        return name
    return "`" + quote_string(name)[1:-1].replace('\\"', '"').replace("`", "\\`") + "`"


def unquote_name(quoted: str) -> str:
    """The name that ``quote_name`` put in backticks."""
    escaped = quoted[1:-1].replace("\\`", "`").replace('"', '\\"')
    return str(json.loads(f'"{escaped}"'))


def quote_string(string: str) -> str:
    return json.dumps(string, ensure_ascii=False)


def number_text(value: float) -> str:
    """A number as R writes it: at most 15 digits, in whichever notation is shorter."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Inf" if value > 0 else "-Inf"
    mantissa, exponent = f"{value + 0.0:.14e}".split("e")  # adding zero turns -0 into 0
    mantissa = mantissa.rstrip("0")
    decimals = len(mantissa.partition(".")[2]) - int(exponent)
    fixed = f"{value + 0.0:.{max(decimals, 0)}f}"
    return min(fixed, f"{mantissa.rstrip('.')}e{exponent}", key=len)
