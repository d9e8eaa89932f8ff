"""cv.glmnet's measures of prediction error."""

import numpy as np

from pyimpl._errors import warn
from pyimpl._inputs import one_of
from pyimpl._types import Floats, Ints
from pyimpl.elnet.families import LEAST_SQUARES, mean_of, saturated_loss
from pyimpl.elnet.observations import Observations

_SQUARED, _ABSOLUTE = "Mean-Squared Error", "Mean Absolute Error"
# Each family's measures under R's names, with its default first.
MEASURES = {
    "gaussian": {"mse": _SQUARED, "deviance": "Mean-squared Error", "mae": _ABSOLUTE},
    "binomial": {
        "deviance": "Binomial Deviance",
        "class": "Misclassification Error",
        "auc": "AUC",
        "mse": _SQUARED,
        "mae": _ABSOLUTE,
    },
    "poisson": {"deviance": "Poisson Deviance", "mse": _SQUARED, "mae": _ABSOLUTE},
    "multinomial": {
        "deviance": "Multinomial Deviance",
        "class": "Misclassification Error",
        "mse": _SQUARED,
        "mae": _ABSOLUTE,
    },
    "cox": {"deviance": "Partial Likelihood Deviance", "C": "C-index"},
}
MEASURES["mgaussian"] = MEASURES["gaussian"]
HIGHER_IS_BETTER = ("auc", "C")
_LEAST_PROBABILITY = 1e-5
_LEAST_FOLD_FOR_AUC = 10


def measures_of(family: str) -> list[str]:
    """Without a second name for the squared error."""
    return [name for name in MEASURES[family] if name != "deviance" or family not in LEAST_SQUARES]


def choose_measure(type_measure: str, family: str, rows_per_fold: float) -> str:
    """Like R, fall back on the family's default with a warning."""
    one_of(type_measure, "type_measure", ("default", *MEASURES["binomial"], "C"))
    default = next(iter(MEASURES[family]))
    if type_measure == "default":
        return default
    if type_measure not in MEASURES[family]:
        cause = f"is not available for the {family} family"
    elif type_measure == "auc" and rows_per_fold < _LEAST_FOLD_FOR_AUC:
        cause = f"needs {_LEAST_FOLD_FOR_AUC} rows in each fold"
    else:
        return type_measure
    message = f"type_measure={type_measure!r} {cause}, so {default!r} is used"
    warn(message)
    return default


def losses(link: Floats, y: Floats, family: str, measure: str) -> Floats:
    """Each row's loss at each lambda, (n_rows, n_lambdas)."""
    mean, y = mean_of(link, family), y[:, None]
    if measure == "class" and family == "multinomial":
        return 1 - np.take_along_axis(y[:, 0], mean.argmax(axis=2), axis=1)
    if measure == "deviance" and family == "multinomial":
        logs = np.log(mean.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
        return -2 * ((y * logs).sum(axis=2) + saturated_loss(y, family))
    if measure == "class":
        return np.where(mean > 0.5, 1 - y, y)
    if measure == "deviance" and family == "poisson":
        return 2 * (mean - y * link - saturated_loss(y, family))
    if measure == "deviance" and family == "binomial":
        mean = mean.clip(_LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY)
        return -2 * (y * np.log(mean) + (1 - y) * np.log(1 - mean) + saturated_loss(y, family))
    error = y - mean
    error = np.abs(error, out=error) if measure == "mae" else np.square(error, out=error)
    if error.ndim == 3:
        return error.sum(axis=2)
    return 2 * error if family == "binomial" else error  # R adds the errors of both classes


def score_together(
    link: Floats, observed: Observations, rows: Ints | slice, measure: str
) -> Floats | None:
    """A measure that is no mean of the rows' losses, at each lambda; None for one that is.

    R's Cox deviance follows Breslow's rule here, whichever the fit followed.
    """
    weights = observed.weights[rows]
    if observed.survival is not None:
        survival = observed.survival.take(rows)
        return (survival.concordances if measure == "C" else survival.deviances)(link, weights)
    return _auc(link, observed.y[rows], weights) if measure == "auc" else None


def _auc(link: Floats, y: Floats, weights: Floats) -> Floats:
    """For each lambda, the weighted share of pairs that are ranked rightly; a tie counts half."""
    positive, negative = weights * y, weights * (1 - y)
    areas = np.empty(link.shape[1])
    for point, means in enumerate(mean_of(link, "binomial").T):
        levels = np.unique(means, return_inverse=True)[1]
        tied = np.bincount(levels, negative)
        areas[point] = np.bincount(levels, positive) @ (tied.cumsum() - tied / 2)
    return areas / (positive.sum() * negative.sum())


def weighted_mean(values: Floats, weights: Floats, *, like_r: bool = True) -> Floats:
    """The mean of each column, without its NaNs.

    Error rates tie exactly, and then the last bit chooses lambda. ``like_r`` gets that bit by
    summing in extended precision, in the order of the rows.
    """
    if not like_r and np.isfinite(totals := weights @ values).all():
        return totals / weights.sum()
    known = ~np.isnan(values)
    totals, total_weights = (
        np.where(known, terms, 0.0).sum(axis=0, dtype=np.longdouble).astype(np.float64)
        for terms in (values * weights[:, None], weights[:, None])
    )
    return totals / total_weights
