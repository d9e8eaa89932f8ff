"""R's ``drop1`` and ``add1``."""

from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pyimpl import _inputs
from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._types import Floats, Ints
from pyimpl.formula import ModelFrame, Terms, update_terms
from pyimpl.generalized.model import GeneralizedModel
from pyimpl.inference.significance import SPELLINGS, chi_squared_test, f_test
from pyimpl.linear.regression import Regression, check_regression
from pyimpl.linear.scope import Scope, frame_for, read_scope
from pyimpl.linear.search import Search, Visit, moves_table
from pyimpl.linear.source import Design

Test: TypeAlias = Literal["none", "F", "Chisq", "LRT", "Rao"]


@any_frame
def drop1(
    fit: Regression,
    scope: str | Sequence[str] | None = None,
    *,
    test: Test = "none",
    scale: float = 0.0,
    k: float = 2.0,
) -> pd.DataFrame:
    """What each term's leaving would do, as ``stats::drop1`` (R 4.5.3) gives it.

    Parameters
    ----------
    fit : result of lm or glm
        The model.
    scope : str or list of str, optional
        The terms to try, as a formula or as labels. ``"~ ."`` tries all. The default is those that
        are in no interaction.
    test : {"none", "F", "Chisq", "LRT", "Rao"}
        The test of each term. "Rao" is the score test, for a glm.
    scale : float
        A known error variance. 0 means that it is estimated.
    k : float
        The price of a coefficient in AIC.

    Returns
    -------
    pandas.DataFrame
        With R's rows and columns. The row ``<none>`` is the model itself.

    Examples
    --------
    >>> from pyimpl import dataset, drop1, lm
    >>> drop1(lm("mpg ~ wt + hp", dataset("mtcars")), test="F")["F value"].round(2).tolist()
    [nan, 37.56, 12.38]
    """
    check_regression(fit)
    terms, within = fit._frame.terms, Scope(fit._frame.terms)
    if scope is None:
        drops = within.droppable(within.numbers(terms.terms))
    else:
        drops = within.numbers(_listed(terms, scope).terms)
        if not drops.all():
            raise InputError("scope has a term that is not in the model")
    search = Search(fit._frame, within, terms, "backward", models=fit._models(fit._frame, scale))
    return _table(fit, fit._frame, search, search.weigh(terms, drops, drops[:0]), test, scale, k)


@any_frame
def add1(
    fit: Regression,
    scope: str | Sequence[str],
    *,
    test: Test = "none",
    scale: float = 0.0,
    k: float = 2.0,
) -> pd.DataFrame:
    """What each term's entering would do, as ``stats::add1`` (R 4.5.3) gives it.

    Parameters
    ----------
    fit : result of lm or glm
        The model.
    scope : str or list of str
        A larger formula, such as ``"~ . + hp"`` or ``"~ .^2"``, or the labels of terms to try.
    test, scale, k
        As for ``drop1``.

    Returns
    -------
    pandas.DataFrame
        With R's rows and columns. The row ``<none>`` is the model itself.

    Notes
    -----
    Departures from R: a new variable that is missing in rows of the fit is refused. Rao's score is
    always that of ``anova``, from which R's differs with an offset or without an intercept.

    Examples
    --------
    >>> from pyimpl import add1, dataset, lm
    >>> list(add1(lm("mpg ~ wt", dataset("mtcars")), "~ . + hp + qsec").index)
    ['<none>', 'hp', 'qsec']
    """
    check_regression(fit)
    terms = fit._frame.terms
    within = read_scope(scope if isinstance(scope, str) else f"~ . + {' + '.join(scope)}", terms)
    model = within.numbers(terms.terms)
    adds = (
        within.addable(model)
        if isinstance(scope, str)
        else within.numbers(_listed(terms, scope).terms)
    )
    if not len(adds):
        raise InputError("scope has no term that could be added")
    frame = frame_for(within.upper, fit._source, fit._frame)
    base = fit._for_tests() if isinstance(fit, GeneralizedModel) else fit
    search = Search(frame, within, terms, "forward", models=base._models(frame, scale))
    return _table(fit, frame, search, search.weigh(terms, adds[:0], adds), test, scale, k)


def _listed(terms: Terms, scope: str | Sequence[str]) -> Terms:
    text = scope if isinstance(scope, str) else " + ".join(scope)
    return update_terms(terms, text if "~" in text else f"~ {text}")


def _table(
    fit: Regression,
    frame: ModelFrame,
    search: Search,
    visit: Visit,
    test: str,
    scale: float,
    k: float,
) -> pd.DataFrame:
    scale, k = _inputs.number(scale, "scale", least=0), _inputs.number(k, "k", least=0)
    is_glm = isinstance(fit, GeneralizedModel)
    test = SPELLINGS.get(_inputs.one_of(test, "test", [*SPELLINGS, *["Rao"] * is_glm]), "Rao")
    table = moves_table(visit, search, fit._criterion(scale=scale, k=k), deviance=is_glm)
    table.index = pd.Index(["<none>", *(label[2:] for label in table.index[1:])])
    if not is_glm:  # unlike extractAIC, R does not count rows of zero weight here
        table.iloc[:, -1] -= k * (len(fit._frame.rows) - fit.nobs)
    if test == "Rao" and isinstance(fit, GeneralizedModel):
        dispersion = scale or fit._dispersion()
        scores = _scores(fit, frame, search.scope, visit.moves[1:]) / dispersion
        table["Rao score" if dispersion == 1 else "scaled Rao sc."] = scores
        table["Pr(>Chi)"] = chi_squared_test(scores, table["Df"].to_numpy())
    elif test != "none":
        table = table.assign(**_tests(fit, visit, table["Df"].to_numpy(), test, scale))
    return table.dropna(axis=1, how="all") if is_glm and len(table) > 1 else table


def _scores(fit: GeneralizedModel, frame: ModelFrame, scope: Scope, moves: Ints) -> Floats:
    """Rao's statistic for each move, coded as in the formula that has every addition."""
    terms, adds = fit._frame.terms, moves[moves > 0]
    together = (
        scope.upper.with_terms([*terms.terms, *map(scope.term, adds)]) if len(adds) else terms
    )
    models, places = fit._models(frame, 0.0)(Design(frame, together)), Scope(together)
    own = places.numbers(terms.terms)
    pairs = (
        (own, np.append(own, term)) if len(adds) else (own[own != term], own)
        for term in places.numbers(map(scope.term, np.abs(moves)))
    )
    return np.array([np.nan, *(models.score(*pair) for pair in pairs)])


@np.errstate(divide="ignore", invalid="ignore")
def _tests(fit: Regression, visit: Visit, df: Floats, test: str, scale: float) -> dict[str, Any]:
    (ranks, deviances, _), adding = visit.options, bool((visit.moves > 0).any())
    own = np.full_like(deviances, deviances[0])
    smaller, larger = (own, deviances) if adding else (deviances, own)
    change = np.where(np.isnan(df), np.nan, np.maximum(smaller - larger, 0))
    family = fit._family if isinstance(fit, GeneralizedModel) else None
    if test == "F":
        if family and family.is_dispersion_known:
            warn(f"an F test assumes the quasi{family.name} family")
        df_left = fit.nobs - np.maximum(ranks, ranks[0])
        return dict(
            zip(["F value", "Pr(>F)"], f_test(change, df, larger / df_left, df_left), strict=True)
        )
    if not scale and (family is None or family.name == "gaussian"):
        statistic = len(fit._frame.rows) * np.log1p(change / larger)
    else:
        statistic = change / (scale or fit._dispersion())
    p_values = {"Pr(>Chi)": chi_squared_test(statistic, df)}
    if family is None:
        return p_values
    return {"LRT" if (scale or fit._dispersion()) == 1 else "scaled dev.": statistic} | p_values
