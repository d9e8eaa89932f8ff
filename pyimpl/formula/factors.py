"""The R functions that make factors inside a formula."""

from itertools import pairwise

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import whole_number
from pyimpl._types import Floats
from pyimpl.formula.values import (
    FALSE,
    TRUE,
    Factor,
    Value,
    as_factor,
    as_flag,
    as_numbers,
    as_scalar,
    as_strings,
)

MAX_INTERVALS = 10_000


def factor(
    x: Value,
    levels: Value | None = None,
    labels: Value | None = None,
    *,
    ordered: Value | None = None,
) -> Factor:
    given = as_factor(x)
    is_ordered = given.kind == "ordered" if ordered is None else as_flag(ordered, "ordered")
    wanted = given.used_levels() if levels is None else _names(levels, "levels")
    if len(set(wanted)) < len(wanted):
        raise InputError("levels has a repeated value")
    made = given.with_levels(wanted, "ordered" if is_ordered else "factor")
    return made if labels is None else _relabelled(made, labels)


def ordered(x: Value, levels: Value | None = None, labels: Value | None = None) -> Factor:
    return factor(x, levels, labels, ordered=TRUE)


def keep_factor(x: Value) -> Factor:
    """``as.factor``, which unlike ``factor`` keeps unused levels."""
    return x if isinstance(x, Factor) and x.kind in ("factor", "ordered") else factor(x)


def droplevels(x: Value) -> Factor:
    if not isinstance(x, Factor) or x.kind not in ("factor", "ordered"):
        raise InputError("a factor is needed: write factor(x), which has no unused levels")
    return factor(x)


def relevel(x: Value, ref: Value) -> Factor:
    if not isinstance(x, Factor) or x.kind != "factor":
        raise InputError("an unordered factor is needed: write relevel(factor(x), ...)")
    if isinstance(ref, Factor) and len(ref) == 1:
        first = as_strings(ref)[0]
    else:
        first = x.levels[whole_number(as_scalar(ref, "ref"), "ref", most=len(x.levels)) - 1]
    if first not in x.levels:
        raise InputError(f"ref is {first!r}, which is not a level")
    return x.with_levels([first, *(level for level in x.levels if level != first)])


def cut(
    x: Value,
    breaks: Value,
    labels: Value | None = None,
    include_lowest: Value = FALSE,
    right: Value = TRUE,
) -> Factor | Floats:
    made = intervals(x, breaks, include_lowest, right)
    if isinstance(labels, Factor) and labels.kind == "logical" and labels.codes.tolist() == [0]:
        return made.numbers() + 1  # labels = FALSE asks for the number of each interval
    return made if labels is None else _relabelled(made, labels, prefix_allowed=False)


def intervals(x: Value, breaks: Value, include_lowest: Value, right: Value = TRUE) -> Factor:
    numbers, edges = as_numbers(x), np.sort(as_numbers(breaks))
    if len(edges) == 1:
        edges = _even_edges(numbers, whole_number(edges[0], "breaks", least=2, most=MAX_INTERVALS))
    if len(edges) > MAX_INTERVALS + 1 or not (np.diff(edges) > 0).all():
        raise InputError(f"breaks must be distinct numbers for at most {MAX_INTERVALS:,} intervals")
    closed_right = as_flag(right, "right")
    codes = np.searchsorted(edges, numbers, side="left" if closed_right else "right") - 1
    codes[codes == len(edges) - 1] = -1
    shape = "({},{}]" if closed_right else "[{},{})"
    levels = [shape.format(*ends) for ends in pairwise(_distinct_texts(edges))]
    if as_flag(include_lowest, "include.lowest"):
        end = 0 if closed_right else -1
        codes[numbers == edges[end]] = end % len(levels)
        levels[end] = f"[{levels[end][1:-1]}]"
    return Factor(codes, tuple(levels), "factor")


def _even_edges(numbers: Floats, count: int) -> Floats:
    """Equal intervals over the range, its ends moved out by a thousandth of it."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if not 0 < high - low < np.inf:
        raise InputError("the values must be finite, and must vary, to be cut into equal intervals")
    edges = np.linspace(low, high, count + 1)
    edges[[0, -1]] = low - (high - low) / 1000, high + (high - low) / 1000
    return edges


def _distinct_texts(edges: Floats) -> list[str]:
    infinity = " Inf" if edges[0] == -np.inf else "Inf"  # R pads it to the width of -Inf
    for digits in range(3, 13):
        texts = [f"{edge + 0.0:.{digits}g}" for edge in edges]
        texts = [{"inf": infinity, "-inf": "-Inf"}.get(text, text) for text in texts]
        if len(set(texts)) == len(texts):
            return texts
    raise InputError("breaks are too close together to be named")


def _names(value: Value, name: str) -> list[str]:
    strings = as_strings(value).tolist()
    if None in strings:
        raise InputError(f"{name} has a missing value")
    return strings


def _relabelled(made: Factor, labels: Value, *, prefix_allowed: bool = True) -> Factor:
    names, count = _names(labels, "labels"), len(made.levels)
    if prefix_allowed and len(names) == 1 < count:
        names = [f"{names[0]}{number}" for number in range(1, count + 1)]
    if len(names) != count:
        raise InputError(f"labels has {len(names)} values, but there are {count} levels")
    return Factor(made.codes, tuple(names), made.kind).with_levels(list(dict.fromkeys(names)))
