"""Expanding a formula into its terms, as R's ``terms`` and ``update.formula`` do."""

import functools
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

from pyimpl._errors import InputError
from pyimpl.formula.expressions import Call, Chain, Constant, Expression, Name, Prefix, names_in
from pyimpl.formula.parser import parse_formula
from pyimpl.formula.substitution import with_dot

_OFFSET = "offset("
MAX_TERMS = 200_000
MAX_WORK = 3_000_000  # variables handled while expanding, which bounds time and memory

# The labels of the variables in a term. ("a", "b") is a:b; compare terms as sets.
Term: TypeAlias = tuple[str, ...]
# Ordered sets of terms, each a set of labels.
_Sum: TypeAlias = dict[frozenset[str], None]


@dataclass(frozen=True, eq=False)
class Terms:
    """A formula with ``.`` and the operators expanded. ``str`` gives it as R prints it."""

    response: str | None
    terms: tuple[Term, ...]  # by degree, then as written
    intercept: bool
    # By label, in order of appearance. As in R, it holds the response and what ``-`` removed.
    variables: Mapping[str, Expression]
    text: str

    def __str__(self) -> str:
        return self.text

    @property
    def labels(self) -> list[str]:
        """R's ``term.labels``."""
        return [":".join(term) for term in self.terms]

    @property
    def offsets(self) -> list[str]:
        """The labels of the variables that are added to the predictor with no coefficient."""
        return [label for label in self.variables if label.startswith(_OFFSET)]

    @property
    def without_dot(self) -> str:
        """As it was written, unless it has a ``.`` to write out."""
        has_dot = re.search(r"(?<![\w.])\.(?![\w.])", self.text)
        return self.with_terms(self.terms).text if has_dot else self.text

    def add(self, term: Term, source: "Terms | None" = None) -> "Terms":
        """``update(formula, ~ . + term)``. A term with new variables names its ``source``."""
        known = {**self.variables, **(source.variables if source else {})}
        return _simplified(self, (*self.terms, term), known)

    def drop(self, term: Term) -> "Terms":
        """``update(formula, ~ . - term)``."""
        dropped = set(term)
        return self.with_terms(kept for kept in self.terms if set(kept) != dropped)

    def with_terms(self, terms: Iterable[Term]) -> "Terms":
        """The formula with these terms, all made of its own variables, on the right."""
        return _simplified(self, terms, self.variables)


def parse_terms(formula: str, columns: Iterable[object] = ()) -> Terms:
    """The terms of a formula, in which ``.`` means the ``columns`` that the response leaves."""
    parse_formula(formula)  # refuses what the cache could not hash
    return _parse_terms(formula, tuple(map(str, columns)))


def update_terms(old: Terms, formula: str) -> Terms:
    """R's ``update.formula``: ``.`` means what ``old`` has on that side."""
    left, right = parse_formula(formula)
    if old.response:
        left = with_dot(left or Name("."), old.variables[old.response])
    elif left == Name("."):
        left = None
    in_use = {label: old.variables[label] for term in (*old.terms, old.offsets) for label in term}
    expansion = _Expansion(left, in_use, old.terms, old)
    new = expansion.terms(right)
    return new.with_terms(new.terms)


@functools.lru_cache(maxsize=32)
def _parse_terms(formula: str, columns: tuple[str, ...]) -> Terms:
    left, right = parse_formula(formula)
    taken = set(names_in(left)) if left else set()
    dot = {(name := Name(column)).text: name for column in columns if column not in taken}
    return _Expansion(left, dot, [(label,) for label in dot]).terms(right)


def _simplified(old: Terms, terms: Iterable[Term], known: Mapping[str, Expression]) -> Terms:
    """What R gets by writing the terms out as a sum, and reading that again."""
    response, intercept = old.response, old.intercept
    first_spellings: dict[frozenset[str], Term] = {}
    for term in sorted(terms, key=len):
        first_spellings.setdefault(frozenset(term), term)
    written = [*first_spellings.values(), *((label,) for label in old.offsets)]
    labels = ([response] if response else []) + [label for term in written for label in term]
    variables = {label: known[label] for label in labels}
    right = (" + ".join(map(":".join, written)) or "1") + ("" if intercept else " - 1")
    ordered = _ordered(first_spellings, variables)
    return Terms(response, ordered, intercept, variables, _text(response, right))


def _ordered(terms: Iterable[frozenset[str]], variables: Iterable[str]) -> tuple[Term, ...]:
    place = {label: position for position, label in enumerate(variables)}
    return tuple(tuple(sorted(term, key=place.__getitem__)) for term in sorted(terms, key=len))


def _text(response: str | None, right: str) -> str:
    return f"{response} ~ {right}" if response else f"~{right}"


class _Expansion:
    """One walk over the right-hand side, which notes variables and the intercept on its way."""

    def __init__(
        self,
        response: Expression | None,
        dot_variables: Mapping[str, Expression],
        dot_terms: Iterable[Term],
        old: Terms | None = None,  # the formula that is being updated
    ) -> None:
        self.response = response.text if response else None
        self.variables = {response.text: response} if response else {}
        self.dot_variables = dot_variables
        self.dot_terms = dict.fromkeys(map(frozenset, dot_terms))
        self.old = old
        self.intercept = True
        self.work = 0

    def terms(self, right: Expression) -> Terms:
        expanded = self.expand(right, adding=True)
        offsets = {label for label in self.variables if label.startswith(_OFFSET)}
        terms = _ordered((term for term in expanded if not term & offsets), self.variables)
        text = _text(self.response, right.text)
        return Terms(self.response, terms, self.intercept, self.variables, text)

    def expand(self, expression: Expression, *, adding: bool) -> _Sum:
        match expression:
            case Name("."):
                return self.dot(adding=adding)
            case Constant(0 | 1 as value):
                self.intercept = bool(value) == adding
                return {}
            case Constant(_, text):
                raise InputError(
                    f"formula has {text} as a term: write arithmetic inside I(), "
                    "and an unusual column name in `backticks`"
                )
            case Call("", (inner,)) | Prefix("+", inner):
                return self.expand(inner, adding=adding)
            case Prefix("-", inner):
                self.expand(inner, adding=not adding)
                return {}
            case Chain(first, steps) if steps[-1][0] in _FORMULA_OPERATORS:
                terms = self.expand(first, adding=adding)
                for operator, operand in steps:
                    terms = self.apply(terms, operator, operand, adding=adding)
                return terms
        if self.old and "." in names_in(expression):  # inside a call, such as poly(., 2)
            expression = with_dot(expression, parse_formula(self.old.without_dot).right)
        label = expression.text
        self.variables.setdefault(label, expression)
        return {frozenset([label]): None}

    def dot(self, *, adding: bool) -> _Sum:
        self.spend(len(self.dot_terms))
        self.variables.update(self.dot_variables)
        if self.old and not self.old.intercept:
            self.intercept = not adding
        return dict(self.dot_terms)

    def apply(self, left: _Sum, operator: str, operand: Expression, *, adding: bool) -> _Sum:
        """``left operator operand``, reusing ``left`` so that a long sum takes linear time."""
        if operator == "^":
            return self.power(left, operand)
        right = self.expand(operand, adding=adding != (operator == "-"))
        match operator:
            case "+":
                left |= right
            case "-":
                for term in right:
                    left.pop(term, None)
            case ":":
                left = self.interact(left, right)
            case "%in%":
                left = self.interact(left, _merged(right))
            case "*" if left:  # R's 1*a and 1/a have no terms
                left |= right | self.interact(left, right)
            case "/" if left:
                left |= self.interact(right, _merged(left))
        _check_count(left)
        return left

    def power(self, base: _Sum, exponent: Expression) -> _Sum:
        value = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(value, float) or not 2 <= value < 2**31:
            raise InputError(
                f"formula has the power {exponent.text}, but terms can be crossed only to a "
                "number from 2: write arithmetic inside I()"
            )
        terms = base
        for _ in range(int(value) - 1):
            previous, terms = terms, self.interact(base, terms)
            if list(terms) == list(previous):
                break
        return terms

    def interact(self, left: _Sum, right: _Sum) -> _Sum:
        sizes = sum(map(len, left)), sum(map(len, right))
        self.spend(sizes[0] * max(len(right), 1) + sizes[1] * max(len(left), 1))
        terms = dict.fromkeys(one | other for one in left for other in right)
        _check_count(terms)
        return terms

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > MAX_WORK:
            raise InputError(
                f"formula has too many interactions: expanding them passes the limit of "
                f"{MAX_WORK:,} steps"
            )


_FORMULA_OPERATORS = {"+", "-", ":", "*", "/", "^", "%in%"}


def _merged(terms: _Sum) -> _Sum:
    return {frozenset().union(*terms): None}


def _check_count(terms: _Sum) -> None:
    if len(terms) > MAX_TERMS:
        raise InputError(f"formula has more terms than the limit of {MAX_TERMS:,}")
