"""Reading a formula with R's grammar and precedence. Nothing is evaluated here."""

import functools
import re
from collections.abc import Iterator
from typing import NamedTuple

from pyimpl._errors import InputError
from pyimpl.formula.expressions import (
    CONSTANTS,
    NAME,
    Call,
    Chain,
    Constant,
    Expression,
    Name,
    Prefix,
    number_text,
    quote_string,
)

MAX_LENGTH = 1_000_000
MAX_NESTING = 100

_TOKEN = re.compile(
    rf"""(?P<space>\s+|\#.*)
    |(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?L?)
    |(?P<name>{NAME})
    |(?P<backticked>`(?:[^`\\]|\\.)+`)
    |(?P<string>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')
    |(?P<symbol>%[^%\n]*%|\*\*|<-|[<>=!]=|[\s\S])""",
    re.VERBOSE,
)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", **{symbol: symbol for symbol in "\\'\"`"}}
# How tightly each operator binds, as in R's ?Syntax.
_COMPARISON = 4
INFIX = {
    "|": 1,
    "&": 2,
    **dict.fromkeys(["==", "!=", "<", ">", "<=", ">="], _COMPARISON),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "/"], 6),
    **dict.fromkeys(["%%", "%/%", "%in%"], 7),
    ":": 8,
    "^": 10,
}
PREFIX = {"!": 3, "+": 9, "-": 9}
_HINTS = {
    "$": "name the column alone, and pass its frame as data",
    "[": "make it a column of the data, or choose rows with subset=",
    "<-": "to compare with a negative number, write < and - apart",
    "_": "put a name that starts with _ in `backticks`",
    **dict.fromkeys("`'\"", "the quote is empty or never closed"),
}


class Formula(NamedTuple):
    left: Expression | None
    right: Expression


def parse_formula(formula: str) -> Formula:
    if not isinstance(formula, str):
        raise InputError(f"formula must be text such as 'y ~ x', not {type(formula).__name__}")
    if len(formula) > MAX_LENGTH:
        raise InputError(f"formula is longer than the limit of {MAX_LENGTH:,} characters")
    return _parse(formula)


@functools.lru_cache(maxsize=128)
def _parse(formula: str) -> Formula:
    parser = _Parser(formula)
    left = None if parser.token.text == "~" else parser.expression()
    parser.expect("~")
    right = parser.expression()
    parser.expect("")
    return Formula(left, right)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def _tokens(formula: str) -> Iterator[_Token]:
    for match in _TOKEN.finditer(formula):
        if match.lastgroup != "space":
            text = "^" if match[0] == "**" else match[0]
            yield _Token(str(match.lastgroup), text, match.start())
    while True:
        yield _Token("end", "", len(formula))


class _Parser:
    """Precedence climbing, looking two tokens ahead."""

    def __init__(self, formula: str) -> None:
        self.formula = formula
        self.tokens = _tokens(formula)
        self.token, self.following = next(self.tokens), next(self.tokens)
        self.depth = 0

    def advance(self) -> _Token:
        passed, self.token, self.following = self.token, self.following, next(self.tokens)
        return passed

    def expect(self, text: str) -> None:
        if self.token.text != text:
            raise self.unexpected(f"expected {text!r}" if text else "")
        self.advance()

    def unexpected(self, advice: str = "") -> InputError:
        kind, text, start = self.token
        if kind in ("name", "number"):
            advice = "add an operator, or put a name with spaces or symbols in `backticks`"
        advice = _HINTS.get(text, advice)
        if "::" in self.formula[max(start - 1, 0) : start + 2]:
            advice = "leave out the package's name"
        problem = f"has an unexpected {text[:40]!r}" if text else "ends too early"
        before = self.formula[max(start - 40, 0) : start]
        return InputError(f"formula {problem} after {before!r}" + (advice and f": {advice}"))

    def expression(self, above: int = 0) -> Expression:
        """The longest expression whose operators all bind more tightly than ``above``."""
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise InputError(f"formula is nested deeper than the limit of {MAX_NESTING}")
        first, steps, previous = self.operand(), [], 0
        while (binding := INFIX.get(self.token.text, 0)) > above:
            if binding == previous == _COMPARISON:
                raise self.unexpected("join two comparisons with &")
            operator, previous = self.advance().text, binding
            # Powers alone group from the right.
            steps.append((operator, self.expression(binding - (operator == "^"))))
        self.depth -= 1
        return Chain(first, tuple(steps)) if steps else first

    def operand(self) -> Expression:
        kind, text, _ = self.token
        if text in PREFIX:
            self.advance()
            return Prefix(text, self.expression(PREFIX[text]))
        if text == "(":
            self.advance()
            inner = self.expression()
            self.expect(")")
            return Call("", (inner,), ("",))
        if kind in ("symbol", "end"):
            raise self.unexpected()
        self.advance()
        return self.call(text) if kind == "name" and self.token.text == "(" else _atom(kind, text)

    def call(self, function: str) -> Call:
        self.expect("(")
        arguments: list[Expression] = []
        keywords = []
        while self.token.text not in (")", ""):
            if arguments:
                self.expect(",")
            keywords.append(self.keyword())
            arguments.append(self.expression())
        self.expect(")")
        return Call(function, tuple(arguments), tuple(keywords))

    def keyword(self) -> str:
        if self.token.kind != "name" or self.following.text != "=":
            return ""
        keyword = self.advance().text
        self.advance()
        return keyword


def _atom(kind: str, text: str) -> Expression:
    if kind == "number":
        value = float(text.removesuffix("L"))
        is_integer = text.endswith("L") and value.is_integer() and value < 2**31
        return Constant(value, f"{value:.0f}" if is_integer else number_text(value), is_integer)
    if kind == "name":
        return Constant(CONSTANTS[text], text) if text in CONSTANTS else Name(text)
    inner = re.sub(r"\\(.)", _unescape, text[1:-1])
    return Name(inner) if kind == "backticked" else Constant(inner, quote_string(inner))


def _unescape(match: re.Match[str]) -> str:
    if match[1] not in _ESCAPES:
        raise InputError(f"formula has the escape {match[0]}: type the character itself")
    return _ESCAPES[match[1]]
