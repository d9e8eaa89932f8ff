"""Which terms a search may add or drop."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from pyimpl._types import Ints
from pyimpl.formula import Factor, ModelFrame, Term, Terms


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
