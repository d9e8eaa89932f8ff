"""Computing a formula's variables from the data, by walking their expressions."""

import difflib
import functools
import inspect
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from pyimpl._errors import InputError, warn
from pyimpl._types import Floats
from pyimpl.formula.columns import Columns
from pyimpl.formula.expressions import Call, Chain, Constant, Expression, Name, Prefix, functions_in
from pyimpl.formula.functions import FUNCTIONS, SUMMARIES
from pyimpl.formula.operators import check_lengths, infix, prefix
from pyimpl.formula.values import (
    FALSE,
    TRUE,
    Basis,
    Factor,
    Value,
    as_factor,
    as_numbers,
    as_scalar,
    as_strings,
    is_missing,
    logical,
    text,
)

MAX_LISTED = 100_000  # values that c() and a:b may make within one variable

_BUILT_IN: dict[str, Value] = {"T": TRUE, "F": FALSE, "pi": np.array([math.pi])}
# R remembers their fit only for the outermost call.
_LEARNERS = {"poly", "scale", "bs", "ns", "stdize", "msc"}
_LEVEL_MAKERS = {"factor", "as.factor", "ordered", "as.ordered", "as.character"}
_KEEP_INTEGERS = {"+", "-", "*", "%%", "%/%", "", "I", "abs", "pmin", "pmax"}


def variable(
    expression: Expression, columns: Columns, remembered: Mapping[str, Any] | None = None
) -> Value:
    """One value for each row. For new data, ``remembered`` is what was learnt at the fit."""
    if isinstance(expression, Name):
        return columns[expression.name]
    evaluation = _Evaluation(columns)
    invalid: list[object] = []
    try:
        with np.errstate(all="ignore", invalid="call", call=lambda *flags: invalid.append(flags)):
            value = evaluation.value(expression, remembered)
    except InputError as error:
        raise InputError(f"in the formula's {expression.text[:200]}: {error}") from None
    if len(value) != len(columns.data):
        raise InputError(
            f"the formula's {expression.text[:200]} has {len(value)} values, "
            f"but {columns.name} has {len(columns.data)} rows"
        )
    if invalid and is_missing(value).any():
        message = f"{expression.text[:200]} produced NaNs, which count as missing values"
        warn(message)
    if remembered is not None and evaluation.pools_rows:
        message = (
            f"as in R, {expression.text[:200]} is computed afresh from the rows of {columns.name}, "
            "so it may mean something else than at the fit: make it a column of the data"
        )
        warn(message)
    return value


class _Evaluation:
    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.listed = 0
        self.pools_rows = False  # some row's value depends on the other rows

    def value(self, expression: Expression, remembered: Mapping[str, Any] | None = None) -> Value:
        match expression:
            case Name(name):
                is_built_in = name in _BUILT_IN and name not in self.columns
                return _BUILT_IN[name] if is_built_in else self.columns[name]
            case Constant(constant):
                return _constant(constant)
            case Prefix(operator, operand):
                return prefix(operator, self.value(operand))
            case Chain(first, steps):
                left = self.value(first)
                for operator, operand in steps:
                    right = self.value(operand)
                    left = (
                        self.range(left, right) if operator == ":" else infix(operator, left, right)
                    )
                return left
            case Call("c", arguments) if arguments:
                return self.combine([self.value(argument) for argument in arguments])
            case Call("cbind", arguments) if arguments:
                return self.bind(expression)
            case Call():
                return self.call(expression, remembered or {})

    def call(self, call: Call, remembered: Mapping[str, Any]) -> Value:
        if call.function not in FUNCTIONS:
            raise InputError(_unknown_function(call.function))
        given = dict(zip(_match(call.function, call.keywords), call.arguments, strict=True))
        arguments = {name: self.value(argument) for name, argument in given.items()}
        if call.function in _LEVEL_MAKERS and self.is_integer(given["x"]):
            arguments["x"] = as_factor(as_numbers(arguments["x"]), integers=True)
        if remembered and call.function in _LEARNERS and not _is_forgotten(call, arguments):
            return FUNCTIONS[call.function](**{**arguments, **remembered})
        result = FUNCTIONS[call.function](**arguments)
        if call.function in SUMMARIES or (isinstance(result, Basis) and result.remembered):
            self.pools_rows = True
        if call.function == "cut" and len(arguments["breaks"]) == 1:  # equal parts of the range
            self.pools_rows |= not isinstance(result, Factor)  # a factor's new levels are refused
        return result

    def is_integer(self, expression: Expression) -> bool:
        """Whether R would hold it as integers, of which it writes 100000 and not 1e+05."""
        match expression:
            case Name(name):
                return self.columns.is_integer(name)
            case Constant():
                return expression.is_integer
            case Prefix(operator, operand):
                return operator != "!" and self.is_integer(operand)
            case Chain(first, steps):
                return self.is_integer(first) and all(
                    operator in _KEEP_INTEGERS and self.is_integer(operand)
                    for operator, operand in steps
                )
            case Call(function, arguments) if function in _KEEP_INTEGERS:
                return all(map(self.is_integer, arguments))
        return isinstance(expression, Call) and expression.function == "as.integer"

    def range(self, first: Value, last: Value) -> Floats:
        start, stop = as_scalar(first, "each end of a:b"), as_scalar(last, "each end of a:b")
        self.count(abs(stop - start) + 1)
        return start + math.copysign(1, stop - start) * np.arange(int(abs(stop - start) + 1e-7) + 1)

    def combine(self, parts: list[Value]) -> Value:
        self.count(sum(map(len, parts)))
        kinds = {part.kind if isinstance(part, Factor) else "number" for part in parts}
        if kinds <= {"number", "logical"}:
            numbers = np.concatenate([as_numbers(part) for part in parts])
            return numbers if "number" in kinds else logical(numbers == 1, np.isnan(numbers))
        if kinds & {"factor", "ordered"}:
            raise InputError("c() cannot combine factors")
        return text(np.concatenate([as_strings(part) for part in parts]))

    def bind(self, call: Call) -> Basis:
        columns = [_codes_or_numbers(self.value(argument)) for argument in call.arguments]
        check_lengths(*columns)
        names = tuple(
            keyword or (argument.name if isinstance(argument, Name) else "")
            for keyword, argument in zip(call.keywords, call.arguments, strict=True)
        )
        numbers = tuple(str(place + 1) for place in range(len(names)))
        return Basis(np.array(np.broadcast_arrays(*columns)).T, names if any(names) else numbers)

    def count(self, listed: float) -> None:
        if self.listed + listed > MAX_LISTED:
            raise InputError(f"c() and a:b list more values than the limit of {MAX_LISTED:,}")
        self.listed += int(listed)


def _is_forgotten(call: Call, arguments: Mapping[str, Value]) -> bool:
    """R does not remember the centre and scale of another learner's matrix: ``scale(poly(x))``."""
    is_of_matrix = call.function == "scale" and isinstance(arguments["x"], Basis)
    return is_of_matrix and bool(functions_in(call) & (_LEARNERS - {"scale"}))


def _codes_or_numbers(value: Value) -> Floats:
    is_factor = isinstance(value, Factor) and value.kind in ("factor", "ordered")
    return as_numbers(FUNCTIONS["as.numeric"](value) if is_factor else value)


def _constant(constant: float | str | bool | None) -> Value:
    if isinstance(constant, float):
        return np.array([constant])
    if isinstance(constant, str):
        return Factor(np.zeros(1, dtype=np.int8), (constant,), "text")
    return logical(np.array([bool(constant)]), constant is None)


@functools.lru_cache(maxsize=256)
def _match(function: str, keywords: tuple[str, ...]) -> list[str]:
    """The parameter for each argument: first by name or its start, then by position, as in R."""
    signature = inspect.signature(FUNCTIONS[function]).parameters
    parameters = {name.replace("_", "."): p for name, p in signature.items() if name[0] != "_"}
    usage = f"{function}() takes {', '.join(parameters)}"
    named = {}
    for keyword in filter(None, keywords):
        matches = [name for name in parameters if name.startswith(keyword)]
        if len(matches) != 1:
            raise InputError(f"{usage}, and not {keyword}")
        named[keyword] = parameters[matches[0]]
    free = [p for p in parameters.values() if p.kind != p.KEYWORD_ONLY and p not in named.values()]
    if keywords.count("") > len(free):
        raise InputError(f"there are too many arguments without names: {usage}")
    chosen = [(named[keyword] if keyword else free.pop(0)).name for keyword in keywords]
    if len(set(chosen)) < len(chosen):
        raise InputError(f"an argument of {function}() is given twice")
    if lacking := [p.name for p in free if p.default is p.empty]:
        raise InputError(f"{function}() needs the argument {lacking[0]}")
    return chosen


def _unknown_function(function: str) -> str:
    # Python's formula libraries have their own spellings.
    close = ["factor"] if function == "C" else difflib.get_close_matches(function[:100], FUNCTIONS)
    # A name that looks like one of ours may be another function of R's, such as cumsum or reorder.
    instead = "make the result a column of the data, or type knots and breaks in c(...)"
    hint = f"did you mean {close[0]}()? If not, {instead}" if close else instead
    return f"the function {function}() is not supported: {hint}"
