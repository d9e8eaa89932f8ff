"""Turning terms into columns, with R's contrasts, names and marginality rules."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyimpl._errors import InputError, warn
from pyimpl._types import Floats, Ints, Labels
from pyimpl.formula.polynomials import orthonormal
from pyimpl.formula.terms import Term, Terms
from pyimpl.formula.values import Basis, Factor, Value

MAX_COLUMNS = 200_000
MAX_ENTRIES = 2_000_000_000
MAX_ORDERED_LEVELS = 95  # R's own limit
_BLOCK_ROWS = 8192  # enough to outweigh the Python that each term costs


class ModelMatrix:
    """R's ``model.matrix``. A missing value gives NaN in the columns that depend on it."""

    def __init__(self, terms: Terms, variables: Mapping[str, Value], n_rows: int) -> None:
        shapes = tuple(
            _shape(label, value)
            for label, value in variables.items()
            if not isinstance(value, np.ndarray)
        )
        layout = _layout(terms.terms, terms.intercept, terms.response, shapes)
        _check_size(n_rows, len(layout.assign))
        if (terms.response,) in terms.terms:
            message = f"the response {terms.response} is also a predictor, and was dropped as one"
            warn(message)
        self._variables, self._n_rows, self._plans = variables, n_rows, layout.plans
        self.intercept = terms.intercept
        self.columns = layout.columns.view()  # "(Intercept)" first, if there is one
        self.assign = layout.assign  # the term of each column, from 1; 0 for the intercept

    @functools.cached_property
    def values(self) -> Floats:
        """All the rows."""
        return self.block(slice(None))

    @np.errstate(all="ignore")
    def block(self, rows: slice) -> Floats:
        """Some rows, column-major and the caller's to overwrite."""
        values = np.empty((len(self.assign), len(range(self._n_rows)[rows])))
        values[: self.intercept] = 1
        for place, plan in self._plans:
            _fill(values[place], [_block(part, self._variables[part.label], rows) for part in plan])
        return values.T

    def by_blocks(self, compute: Callable[[Floats], Floats]) -> Floats:
        """``compute(values)``, row by row, without ever making all of a long matrix."""
        starts = range(0, self._n_rows, _BLOCK_ROWS)
        return np.concatenate([compute(self.block(slice(at, at + _BLOCK_ROWS))) for at in starts])


class _Shape(NamedTuple):
    """All that the layout needs to know of a factor, or of a variable with several columns."""

    label: str
    names: tuple[str, ...]  # of its levels or columns
    kind: str


class _Part(NamedTuple):
    """One variable's share of a term."""

    label: str
    suffixes: tuple[str, ...]
    all_levels: bool = False


class _Layout(NamedTuple):
    plans: list[tuple[slice, list[_Part]]]  # each term's columns and parts
    columns: Labels
    assign: Ints


def _shape(label: str, value: Factor | Basis) -> _Shape:
    if isinstance(value, Factor):
        return _Shape(label, value.levels, value.kind)
    return _Shape(label, value.names if len(value.names) > 1 else ("",), "basis")


@functools.lru_cache(maxsize=32)  # predictions, resamples and searches code one formula many times
def _layout(
    terms: tuple[Term, ...], intercept: bool, response: str | None, shapes: tuple[_Shape, ...]
) -> _Layout:
    plans = list(_plans(terms, intercept, response, {shape.label: shape for shape in shapes}))
    widths = [math.prod([len(part.suffixes) for part in plan]) for plan in plans]
    _check_size(1, intercept + sum(widths))
    names, placed = ["(Intercept)"] * intercept, []
    for plan, width in zip(plans, widths, strict=True):
        if width:
            placed.append((slice(len(names), len(names) + width), plan))
            names += _names(plan)
    assign = np.arange(len(plans) + 1).repeat([intercept, *widths])
    assign.flags.writeable = False
    return _Layout(placed, pd.Index(names, dtype=str), assign)


def _plans(
    terms: tuple[Term, ...], intercept: bool, response: str | None, shapes: Mapping[str, _Shape]
) -> Iterator[list[_Part]]:
    """A factor gets contrasts if an earlier term covers the rest of its term, or else all levels.

    Without an intercept, the first factor gets all its levels too.
    """
    needs_constant = not intercept
    covered: set[Term] = {()}
    for term in terms:
        plan = []
        for place, label in enumerate(term):
            shape, rest = shapes.get(label), term[:place] + term[place + 1 :]
            if shape is None or shape.kind == "basis":
                plan.append(_Part(label, shape.names if shape else ("",)))
            else:
                all_levels = needs_constant or rest not in covered
                plan.append(_Part(label, _suffixes(shape, all_levels), all_levels))
                needs_constant = False
            # Terms come by degree, so no later one asks about a smaller part of this one.
            covered.add(rest)
        covered.add(term)
        yield [_Part(term[0], ())] if term == (response,) else plan


def _suffixes(factor: _Shape, all_levels: bool) -> tuple[str, ...]:
    label, count = factor.label, len(factor.names)
    if count < 2:
        raise InputError(f"the factor {label} needs two or more levels, but has {count}")
    if all_levels:
        return factor.names
    if factor.kind != "ordered":
        return factor.names[1:]
    if count > MAX_ORDERED_LEVELS:
        raise InputError(
            f"the ordered factor {label} has {count} levels, "
            f"but polynomial contrasts allow {MAX_ORDERED_LEVELS}"
        )
    return (".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count)))[: count - 1]


def _check_size(n_rows: int, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS or n_rows * n_columns > MAX_ENTRIES:
        raise InputError(
            f"formula gives a matrix past the limit of {MAX_COLUMNS:,} columns or "
            f"{MAX_ENTRIES:,} entries: is a column of identifiers being used as a factor?"
        )


def _fill(out: Floats, blocks: list[Floats]) -> None:
    """All products of the blocks' columns, the first varying fastest. Columns are rows here."""
    if len(blocks) == 1:
        out[:] = blocks[0]
    elif len(blocks) == 2 and len(out) == 1:
        np.multiply(blocks[0], blocks[1], out=out)
    else:
        product, *middle, last = blocks
        for block in middle:
            product = (block[:, None] * product).reshape(-1, out.shape[1])
        np.multiply(last[:, None], product, out=out.reshape(len(last), *product.shape))


def _block(part: _Part, value: Value, rows: slice) -> Floats:
    if isinstance(value, np.ndarray):
        return value[None, rows]
    if isinstance(value, Basis):
        return value.values[rows].T
    count, codes = len(value.levels), value.codes[rows]
    if value.kind == "ordered" and not part.all_levels:
        block = _polynomial_contrasts(count).take(codes, axis=1)
    else:
        block = codes == np.arange(count - len(part.suffixes), count, dtype=codes.dtype)[:, None]
    return np.where(codes < 0, np.nan, block) if codes.min() < 0 else block


@functools.cache
def _polynomial_contrasts(count: int) -> Floats:
    return orthonormal(np.arange(count, dtype=np.float64), count - 1)[0].T


def _names(plan: list[_Part]) -> list[str]:
    names = [plan[0].label + suffix for suffix in plan[0].suffixes]
    for part in plan[1:]:
        names = [f"{name}:{part.label}{suffix}" for suffix in part.suffixes for name in names]
    return names
