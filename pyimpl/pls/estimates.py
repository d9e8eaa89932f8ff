"""Reading the arguments of ``msep``, ``rmsep`` and ``r2``."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import as_vector, one_of
from pyimpl._problem import Predictors
from pyimpl._types import Floats
from pyimpl.formula import model_frame

Estimate: TypeAlias = str | Sequence[str] | None


def choose_estimates(estimate: Estimate, measure: str, validated: bool, tested: bool) -> list[str]:
    possible = {"train": True, "CV": validated, "adjCV": validated, "test": tested}
    if measure == "r2":
        del possible["adjCV"]  # R has none either
    if estimate is None:
        return ["test" if tested else "CV" if validated else "train"]
    if isinstance(estimate, str) and estimate == "all":
        return [name for name in possible if possible[name]]
    names = list(estimate) if isinstance(estimate, list | tuple) and estimate else [estimate]
    if tested != ("test" in names):
        raise InputError('estimate="test" and newdata must be given together')
    return [str(one_of(name, "estimate", possible)) for name in names]


def held_out_rows(predictors: Predictors, newdata: Any, newy: Any) -> tuple[Floats, Floats]:
    """The predictors and the response of a test set. A formula drops incomplete rows, as in R."""
    if newdata is None or (newy is None and predictors.recipe is None):
        raise InputError("a test set needs newdata and, for a fit without a formula, newy")
    if predictors.recipe is None or newy is not None:
        new = predictors.matrix(newdata)
        return new.values, as_vector(newy, "newy", like=new)
    x = predictors.matrix(newdata, allow_na=True).values
    complete = np.flatnonzero(~np.isnan(x).any(axis=1))
    frame = model_frame(f"{predictors.recipe.terms.response} ~ 1", newdata, subset=complete)
    return x[frame.positions], frame.response()
