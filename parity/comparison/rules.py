"""What a method knows about its quantities: their scale, and what is arbitrary in them.

Without a rule, counts, sets and text match exactly and numbers get the strictest floor. A rule
takes the aligned pairs and returns those that it changes. It names quantities by glob patterns.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.comparison.pairs import Pair, largest
from parity.comparison.tolerances import EMPTY_MODEL_SCALE, SAME_UNITS_FLOOR

Pairs: TypeAlias = Mapping[str, Pair]


@dataclass(frozen=True)
class Context:
    """What a rule may consult. Nothing in it comes from the candidate."""

    # All that R returned, also the entries whose names start with a dot, which are not compared.
    reference: Mapping[str, Any]
    inputs: Mapping[str, Any]


Rule: TypeAlias = Callable[[Pairs, Context], Pairs]


@dataclass(frozen=True)
class NamedRule:
    """A rule that says which quantities it is for, so that a misspelt name can be refused."""

    patterns: tuple[str, ...]
    apply: Rule

    def __call__(self, pairs: Pairs, context: Context) -> Pairs:
        return self.apply(pairs, context)


def matching(pairs: Pairs, patterns: tuple[str, ...]) -> Iterator[tuple[str, Pair]]:
    """The numeric pairs that a pattern names, or that are parts of one that it names."""
    for name, pair in pairs.items():
        whole = name.partition("$")[0].partition("[")[0]
        named = any(fnmatchcase(name, glob) or fnmatchcase(whole, glob) for glob in patterns)
        if named and pair.reference.dtype != object:
            yield name, pair


def exact(*quantities: str) -> Rule:
    """Doubles that must be equal to the last bit: random draws, or counts held as doubles."""

    def rule(pairs: Pairs, context: Context) -> Pairs:
        return {name: replace(pair, exact=True) for name, pair in matching(pairs, quantities)}

    return NamedRule(quantities, rule)


def same_units(
    *quantities: str, per_column: bool = False, scale: float | str | None = None
) -> Rule:
    """Entries that share a unit and may pass through zero, such as residuals.

    The scale is R's largest entry, unless it is given as a number or as the name of R's entry.
    """

    def rule(pairs: Pairs, context: Context) -> Pairs:
        changed = {}
        for name, pair in matching(pairs, quantities):
            size = context.reference[scale] if isinstance(scale, str) else scale
            if size is None:
                size = largest(pair.reference, per_column=per_column)
            changed[name] = replace(pair, floor=SAME_UNITS_FLOOR * np.asarray(size, dtype=float))
        return changed

    return NamedRule(quantities, rule)


def coefficients(*quantities: str) -> Rule:
    """Terms (by models) in standardised units, so a small slope cannot hide behind a large one.

    R also returns ``.x_mean`` and ``.x_sd``, named by term, and ``.y_sd``. A row that they do not
    name is the intercept; without names, the intercept is an extra first row.
    """

    def rule(pairs: Pairs, context: Context) -> Pairs:
        return {
            name: replace(pair, floor=SAME_UNITS_FLOOR * _coefficient_scales(pair, context))
            for name, pair in matching(pairs, quantities)
            if pair.reference.size
        }

    return NamedRule(quantities, rule)


def _coefficient_scales(pair: Pair, context: Context) -> Any:
    models = np.abs(np.atleast_1d(pair.reference))
    models = np.nan_to_num(models.reshape(len(models), -1), posinf=0.0)
    means, sds = (_by_term(context.reference[key], pair) for key in (".x_mean", ".x_sd"))
    means, sds = np.nan_to_num(means, posinf=0.0, neginf=0.0), np.where(np.isinf(sds), 1.0, sds)
    is_slope = ~np.isnan(sds)
    units = np.where(sds > 0, sds, np.maximum(np.abs(means), 1.0))
    response = float(context.reference[".y_sd"])
    strongest = (models * units)[is_slope[:, 0]].max(axis=0, initial=EMPTY_MODEL_SCALE * response)
    # The intercept is the response's mean less the sum of slope times mean, and has their noise.
    intercept = np.maximum(response, np.nansum(models * np.abs(means), axis=0))
    return np.where(is_slope, strongest / units, intercept).reshape(pair.reference.shape)


def _by_term(moments: Any, pair: Pair) -> Any:
    """A column with one moment for each row of the pair, and NaN for the intercept."""
    terms = pair.axes[0] if pair.axes else None
    if isinstance(moments, pd.Series) and terms is not None:
        known = dict(zip(moments.index, moments.tolist(), strict=True))
        if all(term in known or term == "(Intercept)" for term in terms):
            known.pop("(Intercept)", None)
            return np.array([[known.get(term, np.nan)] for term in terms])
    values = np.atleast_1d(np.asarray(moments, dtype=float))
    extra = len(np.atleast_1d(pair.reference)) - len(values)
    if extra not in (0, 1):
        raise ValueError(f"R's .x_mean and .x_sd do not describe the terms {terms}")
    return np.concatenate([np.full(extra, np.nan), values])[:, None]
