"""How well a fit, or its predictions, do on new rows."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._frames import any_frame
from pyimpl._inputs import Matrix, as_matrix
from pyimpl._types import Floats, Labels, Mask, MatrixLike, VectorLike
from pyimpl.elnet.curve import CvGlmnet
from pyimpl.elnet.families import FAMILIES, SEVERAL_RESPONSES, most_likely
from pyimpl.elnet.fit import Glmnet
from pyimpl.elnet.measures import losses, measures_of, score_together, weighted_mean
from pyimpl.elnet.observations import Observations, check_observations
from pyimpl.elnet.settings import check_family


class _Trial(NamedTuple):
    link: Floats  # (n_rows, n_lambdas[, n_responses])
    observed: Observations
    family: str
    points: Labels | None  # None for the predictions at one lambda


@any_frame
def assess_glmnet(
    fit: Any,
    newx: MatrixLike | None = None,
    newy: Any = None,
    *,
    weights: VectorLike | None = None,
    family: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Every measure that ``cv_glmnet`` has for the family: R's ``assess.glmnet``.

    Parameters
    ----------
    fit : Glmnet, CvGlmnet or predictions
        Predictions are on the link scale, as ``predict`` and ``fit_preval`` give them.
    newx : data frame, array or sparse matrix
        The new rows, unless ``fit`` is their predictions.
    newy : vector or matrix
        Their response, in a form that ``glmnet`` takes.
    weights : vector, optional
        One for each new row.
    family : str, optional
        That of the predictions, "gaussian" by default. A fit knows its own.
    **options
        For the fit's ``predict``: ``s``, ``gamma``, ``newoffset``.

    Returns
    -------
    dict
        For each measure a number, or a Series with one for each lambda.

    Examples
    --------
    >>> from pyimpl import assess_glmnet, dataset, glmnet
    >>> cars = dataset("mtcars")
    >>> fit = glmnet(cars[["wt", "hp"]][:20], cars["mpg"][:20])
    >>> round(assess_glmnet(fit, cars[20:], cars["mpg"][20:], s=0.5)["mae"], 2)
    1.99
    """
    link, observed, family, points = _trial(fit, newx, newy, weights, family, options)
    if observed.survival is not None:
        observed = observed.with_mean_weight_of_one()

    def measured(measure: str) -> Any:
        values = score_together(link, observed, slice(None), measure)
        if values is None:
            values = weighted_mean(losses(link, observed.y, family, measure), observed.weights)
        return float(values[0]) if points is None else pd.Series(values, points.view())

    with np.errstate(all="ignore"):
        return {measure: measured(measure) for measure in measures_of(family)}


@any_frame
def confusion_glmnet(
    fit: Any,
    newx: MatrixLike | None = None,
    newy: Any = None,
    *,
    family: str | None = None,
    **options: Any,
) -> Any:
    """Counts of predicted classes (rows) by true ones (columns): R's ``confusion.glmnet``.

    As in R, a class that never occurs on one side has no row or column.

    Parameters
    ----------
    fit, newx, newy, **options
        As in ``assess_glmnet``.
    family : {"binomial", "multinomial"}, optional
        That of the predictions, "binomial" by default.

    Returns
    -------
    data frame, or a list with one for each lambda

    Examples
    --------
    >>> from pyimpl import confusion_glmnet, dataset, glmnet
    >>> cars = dataset("mtcars")
    >>> fit = glmnet(cars[["wt", "hp"]], cars["am"], family="binomial")
    >>> confusion_glmnet(fit, cars, cars["am"], s=0.05).to_numpy().tolist()
    [[18, 2], [1, 11]]
    """
    trial = _classified(fit, newx, newy, family, options, ("binomial", "multinomial"))
    classes, y = trial.observed.classes, trial.observed.y
    assert classes is not None
    truth, count = (y > 0.5 if y.ndim == 1 else y.argmax(axis=1)), len(classes)
    tables = []
    for predicted in most_likely(trial.link).T:
        counts = np.bincount(predicted * count + truth, minlength=count**2).reshape(count, count)
        rows, columns = (np.flatnonzero(counts.any(axis=axis)) for axis in (1, 0))
        axes = classes[rows].rename("Predicted"), classes[columns].rename("True")
        tables.append(pd.DataFrame(counts[rows][:, columns], *axes))
    return tables if len(tables) > 1 else tables[0]


@any_frame
def roc_glmnet(fit: Any, newx: MatrixLike | None = None, newy: Any = None, **options: Any) -> Any:
    """The ROC curve of a binomial fit: R's ``roc.glmnet``.

    Parameters
    ----------
    fit, newx, newy, **options
        As in ``assess_glmnet``.

    Returns
    -------
    data frame, or a list with one for each lambda
        FPR and TPR, if each distinct prediction in turn, from the highest, is the least to count
        as positive. Those predictions are the index. As in R, if any are equal, then those that
        share 15 digits count as equal too.

    Examples
    --------
    >>> from pyimpl import roc_glmnet
    >>> roc_glmnet([2.0, 0.5, -1.0, 0.1], newy=[1, 0, 0, 1])["TPR"].tolist()
    [0.5, 0.5, 1.0, 1.0]
    """
    trial = _classified(fit, newx, newy, None, options, ("binomial",))
    positive, curves = trial.observed.y > 0.5, []
    if positive.all() or not positive.any():
        raise InputError("newy has only one class, so there is no ROC curve")
    for link in trial.link.T:
        lowered, levels = np.unique(-link, return_inverse=True)
        if len(lowered) < len(link):
            firsts = _differs_from_the_last(lowered)
            lowered, levels = lowered[firsts], firsts.cumsum()[levels] - 1
        sides = {"FPR": ~positive, "TPR": positive}
        rates = {
            name: np.bincount(levels, side).cumsum() / side.sum() for name, side in sides.items()
        }
        curves.append(pd.DataFrame(rates, -lowered))
    return curves if len(curves) > 1 else curves[0]


@any_frame
def glmnet_measures(family: str | None = None) -> Any:
    """The values of ``type_measure`` for each family: R's ``glmnet.measures``.

    Parameters
    ----------
    family : str, optional
        Give the list for this family alone.

    Examples
    --------
    >>> from pyimpl import glmnet_measures
    >>> glmnet_measures("cox")
    ['deviance', 'C']
    """
    if family is None:
        return {each: measures_of(each) for each in FAMILIES}
    return measures_of(check_family(family))


def _differs_from_the_last(increasing: Floats) -> Mask:
    """R groups numbers by their text, which has 15 digits."""
    differs = np.diff(increasing, prepend=-np.inf) > 2e-14 * np.abs(increasing)
    for place in np.flatnonzero(~differs):
        differs[place] = f"{increasing[place]:.15g}" != f"{increasing[place - 1]:.15g}"
    return differs


def _classified(
    fit: Any, newx: Any, newy: Any, family: str | None, options: Any, allowed: tuple[str, ...]
) -> _Trial:
    family = _family_of(fit, family, allowed[0])
    if family not in allowed:
        raise InputError(f"the family must be {' or '.join(allowed)}, not {family}")
    trial = _trial(fit, newx, newy, None, family, options)
    if trial.observed.weights_before_counts is not None and (trial.observed.weights != 1).any():
        raise InputError("newy must give one class for each row, not counts")
    return trial


def _family_of(fit: Any, given: str | None, default: str) -> str:
    model = fit.glmnet_fit if isinstance(fit, CvGlmnet) else fit
    if not isinstance(model, Glmnet):
        return check_family(default if given is None else given)
    if given not in (None, model.family):
        raise InputError(f"family is {given!r}, but the fit is {model.family}")
    return model.family


def _trial(
    fit: Any, newx: Any, newy: Any, weights: Any, family: str | None, options: dict[str, Any]
) -> _Trial:
    if newy is None:
        raise InputError("newy is needed: the response of the new rows")
    family, classes, predicted = _family_of(fit, family, "gaussian"), None, fit
    if isinstance(fit, Glmnet | CvGlmnet):
        predicted = fit.predict(newx, type="link", **options)
        classes = (fit if isinstance(fit, Glmnet) else fit.glmnet_fit).classnames
    elif newx is not None or options:
        name = next(iter(options), "newx")
        raise InputError(f"{name} is for a fit, but the first argument holds predictions")
    rows, link, points, names = read_predictions(predicted, several=family in SEVERAL_RESPONSES)
    classes = names if classes is None else classes
    observed = check_observations(
        rows, newy, family=family, weights=weights, offset=None, classes=classes
    )
    if observed.y.shape[1:] != link.shape[2:]:
        raise InputError(
            f"newy has {observed.y.shape[1]} classes or responses, "
            f"but the predictions have {link.shape[2]}"
        )
    return _Trial(link, observed, family, points)


def read_predictions(
    given: Any, *, several: bool = False
) -> tuple[Matrix, Floats, Labels | None, Labels | None]:
    """The rows' labels, the links, and any labels of their lambdas and of their responses."""
    if several and not isinstance(given, dict) and np.ndim(given) == 3:  # R's order of the axes
        tables = [as_matrix(each, "the predictions") for each in np.swapaxes(given, 0, 1)]
        link = np.dstack([table.values for table in tables])
        return tables[0], link, pd.RangeIndex(np.shape(given)[2]), None
    if several and isinstance(given, dict):
        tables = [as_matrix(each, "the predictions") for each in given.values()]
        link = np.dstack([table.values for table in tables])
        return tables[0], link, tables[0].columns, pd.Index(list(given))
    if isinstance(given, dict):
        raise InputError("the predictions are a dict: pass their family, or choose one gamma's")
    single = np.ndim(given) == 1
    if single:
        given = given.to_frame() if isinstance(given, pd.Series) else np.reshape(given, (-1, 1))
    table = as_matrix(given, "the predictions")
    if several:
        return table, table.values[:, None], None, table.columns if table.labelled else None
    return table, table.values, None if single else table.columns, None
