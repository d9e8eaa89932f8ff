"""Which terms a search may add or drop."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Ints
from pyimpl.formula import Factor, ModelFrame, Term, Terms, update_terms
from pyimpl.linear.source import Source

INCOMPLETE_ROWS = "remove the incomplete rows first, with data.dropna()"


class Scope:
    """The terms of the largest model, numbered from 1. Those of ``lower`` never leave."""

    def __init__(self, upper: Terms, lower: Iterable[Term] = ()) -> None:
        self.upper = upper
        self._numbers = _Numbers((frozenset(term), i) for i, term in enumerate(upper.terms, 1))
        self._free = np.ones(len(upper.terms) + 1, dtype=bool)
        self._free[0] = self._free[self.numbers(lower)] = False
        self._inner, self._outer = self._nestings()

    def numbers(self, terms: Iterable[Term]) -> Ints:
        return np.fromiter(map(self._numbers.__getitem__, terms), dtype=np.int64)

    def term(self, number: int) -> Term:
        return self.upper.terms[number - 1]

    def droppable(self, model: Ints) -> Ints:
        """Free terms that are in no other. As in R, a term of ``lower`` shields no other."""
        allowed = np.zeros_like(self._free)
        allowed[model] = self._free[model]
        allowed[self._inner[allowed[self._outer]]] = False
        return model[allowed[model]]

    def addable(self, model: Ints) -> Ints:
        """Absent terms that contain no other absent term."""
        absent = self._free.copy()
        absent[model] = False
        absent[self._outer[absent[self._inner]]] = False
        return absent.nonzero()[0]

    def has_fixed_coding(self, frame: ModelFrame, start: Terms) -> bool:
        """Whether each term has the same columns in every model that a search can reach.

        It has if factors always get contrasts, which takes an intercept and their terms' margins.
        """
        factors = {label for label, value in frame.variables.items() if isinstance(value, Factor)}
        return not factors or (start.intercept and self._keeps_margins(start, factors))

    def has_fixed_spelling(self, start: Terms) -> bool:
        """Whether no addition can turn an ``a:b`` of the model into ``b:a``."""
        in_order = start.with_terms(start.terms).terms == start.terms
        return in_order and self._keeps_margins(start, set(self.upper.variables))

    def _keeps_margins(self, start: Terms, labels: set[str]) -> bool:
        """Whether a model with an interaction always has it without each of ``labels`` too."""
        lower = [self.term(number) for number in np.flatnonzero(~self._free)[1:]]
        return all(_has_margins(terms, labels) for terms in (self.upper.terms, start.terms, lower))

    def _nestings(self) -> tuple[Ints, Ints]:
        """All pairs of a term and another that contains it."""
        interactions = defaultdict(set)
        for number, term in enumerate(self.upper.terms, 1):
            for label in term if len(term) > 1 else ():
                interactions[label].add(number)
        pairs = [
            (inner, outer)
            for inner, term in enumerate(self.upper.terms if interactions else (), 1)
            for outer in set.intersection(*(interactions[label] for label in term))
            if outer != inner
        ]
        inner, outer = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
        return inner, outer


class _Numbers(dict[Term | frozenset[str], int]):
    """Finds a term in any spelling, and remembers the spelling."""

    def __missing__(self, term: Term) -> int:
        number = self[term] = dict.get(self, frozenset(term), 0)
        return number


def _has_margins(terms: Iterable[Term], labels: set[str]) -> bool:
    present = set(map(frozenset, terms))
    interactions = (term for term in present if len(term) > 1)
    return all(term - {label} in present for term in interactions for label in term & labels)


def read_scope(scope: str | Mapping[str, str] | None, start: Terms) -> Scope:
    bounds = {} if scope is None else {"upper": scope} if isinstance(scope, str) else scope
    if not isinstance(bounds, Mapping) or not set(bounds) <= {"lower", "upper"}:
        raise InputError("scope must be a formula, or a dict of the formulas 'lower' and 'upper'")
    lower = _bound(bounds, "lower", start) or start.with_terms([])
    upper = _bound(bounds, "upper", start) or start
    _check_within(lower, start, "the lower scope has the term {}, which is not in the model")
    _check_within(start, upper, "the model has the term {}, which is not in the upper scope")
    # Only the terms of a scope count: the response, intercept and offset stay the model's.
    own = {label: value for label, value in upper.variables.items() if label not in upper.offsets}
    variables = {**own, **start.variables}
    upper = replace(upper, response=start.response, intercept=start.intercept, variables=variables)
    return Scope(upper, lower.terms)


def _bound(bounds: Mapping[str, str], name: str, start: Terms) -> Terms | None:
    if bounds.get(name) is None:
        return None
    try:
        return update_terms(start, getattr(bounds[name], "formula", bounds[name]))
    except InputError as error:
        raise InputError(f"the {name} scope cannot be read: {error}") from None


def _check_within(inner: Terms, outer: Terms, message: str) -> None:
    allowed = set(map(frozenset, outer.terms))
    for term in inner.terms:
        if frozenset(term) not in allowed:
            raise InputError(message.format(":".join(term)))


def frame_for(upper: Terms, source: Source, frame: ModelFrame) -> ModelFrame:
    """A frame with the variables of the scope, on the rows of the fit."""
    if upper.variables.keys() <= frame.variables.keys():
        return frame
    wider = source.frame(upper)
    if len(wider.rows) < len(frame.rows):
        raise InputError(
            f"scope has variables with missing values in {len(frame.rows) - len(wider.rows)} of "
            f"the rows that the fit uses: {INCOMPLETE_ROWS}"
        )
    return wider
