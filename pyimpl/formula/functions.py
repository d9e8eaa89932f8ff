"""The R functions that a formula may call. Arguments have R's names, with ``_`` for ``.``."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import whole_number
from pyimpl._rounding import MOST_PLACES, round_like_r
from pyimpl._types import Floats
from pyimpl.formula import factors, splines
from pyimpl.formula.operators import check_lengths, entrywise
from pyimpl.formula.polynomials import Recurrence, at_new_points, orthonormal
from pyimpl.formula.values import (
    FALSE,
    TRUE,
    Basis,
    Factor,
    Value,
    as_flag,
    as_numbers,
    as_scalar,
    as_strings,
    is_missing,
    logical,
    text,
)
from pyimpl.scaling import correct_scatter, standardise

MAX_DEGREE = 100


def _as_is(x: Value) -> Value:
    return x


def _of_entries(function: Callable[[Floats], Floats]) -> Callable[[Value], Value]:
    return lambda x: entrywise(function, x)


def _of_pairs(function: np.ufunc) -> Callable[[Value, Value], Value]:
    def paired(x: Value, y: Value) -> Value:
        check_lengths(x, y)
        return entrywise(function, x, y)

    return paired


def _summary(function: Callable[[Floats], Any], least: int = 1) -> Callable[..., Value]:
    def summarise(x: Value, *, na_rm: Value = FALSE) -> Value:
        numbers = as_numbers(x)
        if as_flag(na_rm, "na.rm"):
            numbers = numbers[~np.isnan(numbers)]
        return np.array([function(numbers) if len(numbers) >= least else np.nan])

    return summarise


def _log(x: Value, base: Value | None = None) -> Value:
    if base is None:
        return entrywise(np.log, x)
    number = as_scalar(base, "base")
    exact = {2.0: np.log2, 10.0: np.log10}
    return entrywise(exact.get(number, lambda values: np.log(values) / np.log(number)), x)


def _round(x: Value, digits: Value = FALSE) -> Value:
    given = as_scalar(digits, "digits")
    places = whole_number(given, "digits", least=-MOST_PLACES, most=MOST_PLACES)
    return entrywise(lambda values: round_like_r(values, places), x)


def _as_numeric(x: Value) -> Floats:
    if not isinstance(x, Factor) or x.kind == "logical":
        return as_numbers(x)
    if x.kind != "text":
        return x.numbers() + 1
    try:
        return np.array([*map(float, x.levels), np.nan])[x.codes]
    except ValueError as error:
        raise InputError(str(error)) from None


def _ifelse(test: Value, yes: Value, no: Value) -> Value:
    check_lengths(test, yes, no)
    truth = as_numbers(test)
    if len(truth) < max(len(yes), len(no)):
        raise InputError("the test needs one value for each row")
    branches = [(abs(truth) > 0, yes), (truth == 0, no)]
    # As in R, the type of the result depends only on the branches that are taken.
    kinds = {getattr(value, "kind", "number") for where, value in branches if where.any()}
    is_text = "text" in kinds
    result = np.full(len(truth), np.nan, dtype=object if is_text else np.float64)
    for where, value in branches:
        if where.any():
            as_text = is_text and getattr(value, "kind", "") not in ("factor", "ordered")
            chosen = value if as_text else _as_numeric(value)
            np.copyto(result, as_strings(chosen) if is_text else as_numbers(chosen), where=where)
    if is_text:
        return text(result)
    return logical(result == 1, np.isnan(result)) if kinds <= {"logical"} else result


def _poly(
    x: Value, degree: Value = TRUE, *, raw: Value = FALSE, _fitted: Recurrence | None = None
) -> Basis:
    numbers = as_numbers(x)
    highest = whole_number(as_scalar(degree, "degree"), "degree", most=MAX_DEGREE)
    names = tuple(str(power) for power in range(1, highest + 1))
    if as_flag(raw, "raw"):
        return Basis(np.array([numbers**power for power in range(1, highest + 1)]).T, names)
    if _fitted is not None:
        return Basis(at_new_points(numbers, _fitted), names)
    if not np.isfinite(numbers).all():
        raise InputError("missing and infinite values are not allowed: drop those rows first")
    # Counting every distinct value would sort them all, and the first few nearly always suffice.
    if len(np.unique(numbers[:1000])) <= highest and len(np.unique(numbers)) <= highest:
        raise InputError("degree must be less than the number of distinct values")
    values, recurrence = orthonormal(numbers, highest)
    if not np.isfinite(values).all():
        raise InputError("the values are too extreme for a polynomial: rescale them")
    return Basis(values, names, {"_fitted": recurrence})


def _scale(x: Value, center: Value = TRUE, scale: Value = TRUE) -> Basis:
    basis = x if isinstance(x, Basis) else Basis(as_numbers(x)[:, None], ("",))
    options = [
        as_flag(given, name) if isinstance(given, Factor) else as_numbers(given)
        for name, given in (("center", center), ("scale", scale))
    ]
    values, centres, scales = standardise(basis.values, *options)
    used = {"center": centres, "scale": scales}
    return Basis(values, basis.names, {name: v for name, v in used.items() if v is not None})


def _msc(X: Value, reference: Value | None = None) -> Basis:
    if not isinstance(X, Basis) or len(X.names) < 2:
        raise InputError("a matrix is needed, with a spectrum in each row")
    given = None if reference is None else as_numbers(reference)
    values, used = correct_scatter(X.values, given)
    return Basis(values, X.names, {"reference": used})


def _stdize(x: Value, center: Value = TRUE, scale: Value = TRUE) -> Basis:
    """Unlike ``scale``, it divides by the standard deviation even without centring."""
    if isinstance(scale, Factor) and as_flag(scale, "scale"):
        scale = _scale(x).remembered["scale"]
    return _scale(x, center, scale)


_ENTRYWISE = {
    **{name: getattr(np, name) for name in ("abs", "sign", "sqrt", "floor", "trunc")},
    **{name: getattr(np, name) for name in ("exp", "expm1", "log2", "log10", "log1p")},
    **{name: getattr(np, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{name: getattr(np, name) for name in ("asin", "acos", "atan", "asinh", "acosh", "atanh")},
    "ceiling": np.ceil,
}
SUMMARIES = {
    "mean": _summary(np.mean),
    "median": _summary(np.median),
    "sum": _summary(np.sum, least=0),
    "min": _summary(np.min),
    "max": _summary(np.max),
    "sd": _summary(lambda numbers: numbers.std(ddof=1), least=2),
    "var": _summary(lambda numbers: numbers.var(ddof=1), least=2),
}
FUNCTIONS: dict[str, Callable[..., Value]] = {
    **{name: _of_entries(function) for name, function in _ENTRYWISE.items()},
    **SUMMARIES,
    "": _as_is,
    "I": _as_is,
    "log": _log,
    "round": _round,
    "pmin": _of_pairs(np.minimum),
    "pmax": _of_pairs(np.maximum),
    "ifelse": _ifelse,
    "is.na": lambda x: logical(np.isnan(as_numbers(x)) if isinstance(x, Basis) else is_missing(x)),
    "as.numeric": _as_numeric,
    "as.integer": lambda x: np.trunc(_as_numeric(x)),
    "as.character": lambda x: text(as_strings(x)),
    "offset": lambda x: as_numbers(x),
    "poly": _poly,
    "bs": splines.bs,
    "ns": splines.ns,
    "scale": _scale,
    "stdize": _stdize,
    "msc": _msc,
    "factor": factors.factor,
    "as.factor": factors.keep_factor,
    "ordered": factors.ordered,
    "as.ordered": lambda x: x if getattr(x, "kind", "") == "ordered" else factors.ordered(x),
    "droplevels": factors.droplevels,
    "relevel": factors.relevel,
    "cut": factors.cut,
}
