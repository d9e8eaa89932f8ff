"""Turning terms into columns, with R's contrasts, names and marginality rules."""

import functools
import math
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pyimpl._errors import FitWarning, InputError
from pyimpl._types import Floats, Ints, Labels
from pyimpl.formula.polynomials import orthonormal
from pyimpl.formula.terms import Term, Terms
from pyimpl.formula.values import Basis, Factor, Value

MAX_COLUMNS = 200_000
MAX_ENTRIES = 2_000_000_000
MAX_ORDERED_LEVELS = 95  # R's own limit


@dataclass(frozen=True)
class ModelMatrix:
    values: Floats  # (n_rows, n_columns), column-major and the caller's to overwrite
    columns: Labels  # "(Intercept)" first, if there is one
    assign: Ints  # (n_columns,): the term of each column, from 1; 0 for the intercept


def code(terms: Terms, variables: Mapping[str, Value], n_rows: int) -> ModelMatrix:
    """R's ``model.matrix``. A missing value gives NaN in the columns that depend on it."""
    plans = list(_plans(terms, variables))
    widths = [math.prod([len(part.suffixes) for part in plan]) for plan in plans]
    _check_size(n_rows, terms.intercept + sum(widths))
    values = np.empty((terms.intercept + sum(widths), n_rows))
    names = ["(Intercept)"] if terms.intercept else []
    values[: len(names)] = 1
    with np.errstate(all="ignore"):
        for plan, width in zip(plans, widths, strict=True):
            if width:
                _fill(values[len(names) : len(names) + width], plan)
                names += _names(plan)
    assign = np.arange(len(plans) + 1).repeat([terms.intercept, *widths])
    return ModelMatrix(values.T, _index(tuple(names)).view(), assign)


@dataclass(slots=True)
class _Part:
    """One variable's share of a term."""

    label: str
    value: Value
    suffixes: tuple[str, ...]
    all_levels: bool = False


def _plans(terms: Terms, variables: Mapping[str, Value]) -> Iterator[list[_Part]]:
    """A factor gets contrasts if an earlier term covers the rest of its term, or else all levels.

    Without an intercept, the first factor gets all its levels too.
    """
    needs_constant = not terms.intercept
    covered: set[Term] = {()}
    for term in terms.terms:
        plan = []
        for place, label in enumerate(term):
            value, rest = variables[label], term[:place] + term[place + 1 :]
            if isinstance(value, Factor):
                all_levels = needs_constant or rest not in covered
                plan.append(_Part(label, value, _suffixes(label, value, all_levels), all_levels))
                needs_constant = False
            elif isinstance(value, Basis) and len(value.names) > 1:
                plan.append(_Part(label, value, value.names))
            else:
                plan.append(_Part(label, value, ("",)))
            # Terms come by degree, so no later one asks about a smaller part of this one.
            covered.add(rest)
        if term == (terms.response,):
            message = f"the response {terms.response} is also a predictor, and was dropped as one"
            warnings.warn(message, FitWarning, stacklevel=2)
            plan[0].suffixes = ()
        covered.add(term)
        yield plan


def _suffixes(label: str, factor: Factor, all_levels: bool) -> tuple[str, ...]:
    count = len(factor.levels)
    if count < 2:
        raise InputError(f"the factor {label} needs two or more levels, but has {count}")
    if all_levels:
        return factor.levels
    if factor.kind != "ordered":
        return factor.levels[1:]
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


def _fill(out: Floats, plan: list[_Part]) -> None:
    """All products of the parts' columns, the first part varying fastest. Columns are rows here."""
    *leading, last = map(_block, plan)
    if not leading:
        out[:] = last
        return
    product = leading[0]
    for block in leading[1:]:
        product = (block[:, None] * product).reshape(-1, out.shape[1])
    np.multiply(last[:, None], product, out=out.reshape(len(last), *product.shape))


def _block(part: _Part) -> Floats:
    value = part.value
    if not isinstance(value, Factor):
        return value.values.T if isinstance(value, Basis) else value[None]
    count = len(value.levels)
    if value.kind == "ordered" and not part.all_levels:
        block = _polynomial_contrasts(count).take(value.codes, axis=1)
    else:
        indicated = np.arange(count - len(part.suffixes), count, dtype=value.codes.dtype)
        block = value.codes == indicated[:, None]
    return np.where(value.codes < 0, np.nan, block) if value.codes.min() < 0 else block


@functools.cache
def _polynomial_contrasts(count: int) -> Floats:
    return orthonormal(np.arange(count, dtype=np.float64), count - 1)[0].T


def _names(plan: list[_Part]) -> list[str]:
    names = [plan[0].label + suffix for suffix in plan[0].suffixes]
    for part in plan[1:]:
        names = [f"{name}:{part.label}{suffix}" for suffix in part.suffixes for name in names]
    return names


@functools.lru_cache(maxsize=32)
def _index(names: tuple[str, ...]) -> Labels:
    return pd.Index(names, dtype=str)
