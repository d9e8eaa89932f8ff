"""R's ``anova`` for ``lm`` and ``glm``."""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
import pandas as pd

from pyimpl import _inputs
from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._types import Floats
from pyimpl.generalized.model import GeneralizedModel
from pyimpl.generalized.scores import rao_score
from pyimpl.inference.significance import SPELLINGS, chi_squared_test, f_test
from pyimpl.linear.regression import Regression, check_regression
from pyimpl.linear.source import Design


@any_frame
def anova(
    fit: Regression,
    *others: Regression,
    test: Literal["F", "Chisq", "LRT", "Rao", "Cp", "none"] | None = None,
    scale: float = 0.0,
    dispersion: float | None = None,
) -> pd.DataFrame:
    """The analysis of variance or deviance, as ``stats::anova`` (R 4.5.3) gives it.

    Parameters
    ----------
    fit : result of lm or glm
        Alone, its terms are tested in their order, each after those before it (type I).
    *others : results of lm or glm
        With these, each model is tested against the one before it.
    test : {"F", "Chisq", "LRT", "Rao", "Cp", "none"}, optional
        The default is "Chisq" for a glm whose dispersion is known, and otherwise "F". "Rao" is the
        score test, for a glm.
    scale, dispersion : float, optional
        A known error variance. The default is the estimate of the largest model.

    Returns
    -------
    pandas.DataFrame
        With R's rows and columns, and NaN where R leaves a blank.

    Notes
    -----
    Departures from R: models of different responses or rows are refused.

    Examples
    --------
    >>> from pyimpl import anova, dataset, lm
    >>> anova(lm("mpg ~ wt + hp", dataset("mtcars")))["F value"].round(2).tolist()
    [126.04, 12.38, nan]
    """
    fits = [fit, *others]
    for each in fits:
        check_regression(each, "each model")
    _check_comparable(fits)
    largest = min(fits, key=lambda each: each.df_residual)
    known = _inputs.number(dispersion or scale, "dispersion", least=0)
    variance, df_variance = known or largest._dispersion(), float(largest.df_residual)
    if isinstance(largest, GeneralizedModel):
        if known or largest._family.is_dispersion_known:
            df_variance = np.inf
        table = _between_glms(fits) if others else _deviance_by_term(largest)
    elif others:
        table = _between_lms(fits)
    elif test in (None, "F") and not known:
        return _variance_by_term(fit)
    else:
        raise InputError("one lm has only F tests: use drop1, or compare two models")
    chosen = test or ("Chisq" if np.isinf(df_variance) else "F")
    if chosen == "F" and isinstance(largest, GeneralizedModel) and np.isinf(df_variance):
        warn("an F test does not suit a known dispersion")
    if chosen == "Rao" and isinstance(largest, GeneralizedModel):
        scores = np.array(
            [np.nan, *(_scores_between(fits) if others else _scores_by_term(largest))]
        )
        p_values = chi_squared_test(scores / variance, table["Df"].to_numpy())
        return table.assign(**{"Rao": scores, "Pr(>Chi)": p_values})
    known_tests = [*SPELLINGS, "Cp", *["Rao"] * isinstance(largest, GeneralizedModel)]
    test_name = SPELLINGS.get(_inputs.one_of(chosen, "test", known_tests), "Cp")
    return table.assign(**_tests(table, test_name, variance, df_variance, len(largest._frame.rows)))


def _check_comparable(fits: Sequence[Regression]) -> None:
    first = fits[0]
    for other in fits[1:]:
        if type(other) is not type(first):
            raise InputError("anova compares lm with lm and glm with glm, and not the two kinds")
        if other._frame.terms.response != first._frame.terms.response:
            raise InputError("the models have different responses")
        if len(other._frame.rows) != len(first._frame.rows):
            raise InputError(
                f"the models have {len(first._frame.rows)} and {len(other._frame.rows)} rows: "
                "fit all of them to the same complete rows"
            )


def _variance_by_term(fit: Regression) -> pd.DataFrame:
    solution = fit._solution
    if solution.is_perfect:
        warn("the fit is perfect, so its F tests are rounding noise")
    assign = fit._frame.matrix().assign[solution.kept]
    counts, terms = np.bincount(assign), fit.terms
    present = np.flatnonzero(counts[1:]) + 1
    df = np.append(counts[present], fit.df_residual)
    squares = np.append(np.bincount(assign, solution.effects**2)[present], solution.rss)
    f, p = f_test(squares, df, fit._dispersion(), fit.df_residual)
    f[-1] = p[-1] = np.nan
    with np.errstate(invalid="ignore", divide="ignore"):
        columns = {"Df": df, "Sum Sq": squares, "Mean Sq": squares / df, "F value": f, "Pr(>F)": p}
    return pd.DataFrame(columns, [*(terms[term - 1] for term in present), "Residuals"], copy=False)


def _deviance_by_term(fit: GeneralizedModel) -> pd.DataFrame:
    models = fit._for_tests()._models(fit._frame, 0.0)(Design(fit._frame))
    between = [models.select(np.arange(1, last + 1)) for last in range(1, len(fit.terms))]
    df = [fit.df_null, *(fit.nobs - each.rank[0] for each in between), fit.df_residual]
    left = [fit.null_deviance, *(each.rss[0] for each in between), fit.deviance]
    rows = ["NULL", *fit.terms]
    df, left = df[: len(rows)], left[: len(rows)]
    changes = {"Df": _falls(df), "Deviance": np.maximum(_falls(left), 0)}
    return pd.DataFrame(changes | {"Resid. Df": df, "Resid. Dev": left}, rows)


def _scores_by_term(fit: GeneralizedModel) -> list[float]:
    models, terms = fit._models(fit._frame, 0.0)(Design(fit._frame)), np.arange(len(fit.terms)) + 1
    return [models.score(terms[: last - 1], terms[:last]) for last in terms]


def _scores_between(fits: Sequence[Any]) -> Iterator[float]:
    """Negative where the later model is the smaller, as the change in deviance is."""
    for before, after in itertools.pairwise(fits):
        grows = after.df_residual < before.df_residual
        small, large = (before, after) if grows else (after, before)
        x, intercept = Design(large._frame)[:], large._frame.terms.intercept
        score = rao_score(
            small._iterated,
            small._rows,
            small._family,
            x,
            intercept=intercept,
            centred=small._frame.terms.intercept,
        )
        yield -score if after.df_residual > before.df_residual else score


def _between_lms(fits: Sequence[Regression]) -> pd.DataFrame:
    df, left = [fit.df_residual for fit in fits], [fit.deviance for fit in fits]
    columns = {"Res.Df": df, "RSS": left, "Df": _falls(df), "Sum of Sq": _falls(left)}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(fits) + 1))


def _between_glms(fits: Sequence[Regression]) -> pd.DataFrame:
    return _between_lms(fits).set_axis(["Resid. Df", "Resid. Dev", "Df", "Deviance"], axis=1)


def _tests(table: pd.DataFrame, test: str, variance: float, df: float, n: int) -> dict[str, Any]:
    is_glm = "Deviance" in table
    change, dfs = table["Deviance" if is_glm else "Sum of Sq"].to_numpy(), table["Df"].to_numpy()
    if test == "F":
        return dict(zip(["F", "Pr(>F)"], f_test(change, dfs, variance, df), strict=True))
    if test == "Chisq":
        return {"Pr(>Chi)": chi_squared_test(change / variance, dfs)}
    if test == "Cp":
        left, df_left = ("Resid. Dev", "Resid. Df") if is_glm else ("RSS", "Res.Df")
        return {"Cp": table[left] + 2 * variance * (n - table[df_left])}
    return {}


def _falls(values: Sequence[float]) -> Floats:
    return -np.diff(np.asarray(values, dtype=float), prepend=np.nan) + 0.0
