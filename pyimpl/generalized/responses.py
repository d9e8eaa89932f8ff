"""The response of a glm, in each of the forms that R takes."""

import numpy as np

from pyimpl._errors import InputError, warn
from pyimpl._types import Floats
from pyimpl.formula import Basis, Factor, ModelFrame
from pyimpl.generalized.families import Family, Observations, is_whole

_WHOLE = 1e-3  # a count of successes this near to a whole number passes in silence


def observations(frame: ModelFrame, family: Family) -> Observations:
    label, ones = frame.terms.response, np.ones(len(frame.rows))
    given = frame.variables.get(label or "")
    weights, trials = ones if frame.weights is None else frame.weights, ones
    if family.is_binomial and isinstance(given, Basis) and len(given.names) == 2:
        if not (np.isfinite(given.values) & (given.values >= 0)).all():
            raise InputError(f"the response {label} must hold counts, none negative")
        trials = given.values.sum(axis=1)
        y, weights = given.values[:, 0] / (trials + (trials == 0)), weights * trials
        if not weights.any():
            raise InputError(f"the response {label} has no trials")
    elif family.is_binomial and isinstance(given, Factor) and given.kind != "logical":
        y = (given.codes > 0).astype(np.float64)  # the first level is failure
    else:
        y = frame.response()
    _check_range(y[weights > 0], str(label), family)
    if family.is_binomial and not isinstance(given, Basis):
        y = np.where(weights > 0, y, 0.0)  # as in R, only counts keep their share at weight 0
    if family.name == "binomial":
        successes = y * (trials if isinstance(given, Basis) else weights)
        if not is_whole(successes, _WHOLE).all():
            warn("the numbers of successes are not whole: give the trials as weights")
    if family.name == "poisson" and not is_whole(y, 1e-7).all():
        warn(f"the response {label} has values that are not whole, so AIC is infinite")
    return Observations(y, weights, trials, 0 * ones if frame.offset is None else frame.offset)


def _check_range(y: Floats, label: str, family: Family) -> None:
    variance = family.variance
    if family.name in ("Gamma", "inverse.gaussian") and y.min() <= 0:
        raise InputError(f"the response {label} must be positive for the {family.name} family")
    if y.min() < variance.lowest or y.max() > variance.highest:
        bounds = "be from 0 to 1" if variance.highest == 1 else "not be negative"
        raise InputError(f"the response {label} must {bounds} for the {family.name} family")
