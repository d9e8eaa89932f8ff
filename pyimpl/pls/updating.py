"""``update`` for the fits of ``plsr`` and ``pcr``."""

from typing import Any

import pandas as pd

from pyimpl._errors import InputError
from pyimpl._unported import refusal
from pyimpl.formula import update_terms
from pyimpl.pls.fit import mvr
from pyimpl.pls.results import Mvr

_SEGMENT_OPTIONS = ("segments", "segment_type", "length_seg")


def update_mvr(fit: Mvr, formula: str | None, changes: dict[str, Any]) -> Mvr:
    options, recipe = dict(fit._options), fit._predictors.recipe
    known = dict.fromkeys([*options, "data", "subset", "jackknife", "rng"])
    for name in changes.keys() - known:
        raise refusal("update", name, known)
    if changes.get("validation", "CV") != "CV":
        options = {name: options[name] for name in options.keys() - _SEGMENT_OPTIONS}
    if recipe is None:
        if formula not in (None, ". ~ .") or changes.keys() & {"data", "subset"}:
            raise InputError("other rows or terms need a fit from a formula: fit the new x afresh")
        return mvr(*_own_rows(fit), **options | changes)
    if "data" in changes and "subset" not in changes and options["subset"] is not None:
        raise InputError("the fit has a subset of its own data: give subset= again, or None")
    terms = recipe.terms if formula is None else update_terms(recipe.terms, formula)
    return mvr(formula=str(terms), **options | changes)


def _own_rows(fit: Mvr) -> tuple[Any, Any]:
    sample = fit._sample
    y = pd.DataFrame(sample.y, fit._rows, fit._responses.names)
    x = pd.DataFrame(sample.x, fit._rows, sample.columns) if fit._predictors.labelled else sample.x
    return x, y if y.shape[1] > 1 else y.iloc[:, 0].rename(fit.response)
