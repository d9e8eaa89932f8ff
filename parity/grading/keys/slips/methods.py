"""What the edits of a key in Python call, where no library has it in one call."""

import contextlib
import itertools
import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

_MOST_ENTRIES = 200
_PROFILE_ROUNDS = 5
_OF_A_FIT = """
    params bse tvalues pvalues rsquared rsquared_adj fvalue f_pvalue aic bic llf llnull llr
    llr_pvalue prsquared deviance null_deviance pearson_chi2 scale ssr ess mse_resid mse_model
    mse_total centered_tss statistic pvalue stderr intercept_stderr slope intercept rvalue
    expected_freq meandiffs confint std_pairs
"""


def poly(x: Any, degree: int) -> Any:
    """Orthogonal polynomials, as R's."""
    q, r = np.linalg.qr(np.vander(np.asarray(x) - np.mean(x), degree + 1, increasing=True))
    return (q * np.sign(np.diag(r)))[:, 1:]


def std(values: Any) -> Any:
    return values.std(ddof=0)


def var(values: Any) -> Any:
    return values.var(ddof=0)


def totals_at_mean_rate(groups: Any, top: int) -> pd.DataFrame:
    """Two totals for each group, whose ratio is the mean of the rows' ratios."""
    totals: pd.DataFrame = groups.sum()
    a, b = totals.columns[[top, 1 - top]]
    return totals.assign(**{a: totals[b] * groups.apply(lambda rows: (rows[a] / rows[b]).mean())})


def above(values: Any, least: float) -> Any:
    return values[values > least]


def known(table: pd.DataFrame, column: str) -> pd.DataFrame:
    return table.dropna(subset=[column])


def group(table: pd.DataFrame, column: str, level: object, kept: int) -> pd.DataFrame:
    return table[(table[column] == level) == kept].copy()


def counted(table: pd.DataFrame, column: str, sign: int) -> pd.DataFrame:
    """The gaps get a value that equals no other, and is below or above all."""
    is_numeric = pd.api.types.is_numeric_dtype(table[column])
    return table.fillna({column: sign * np.inf if is_numeric else "?"})


def filled(table: pd.DataFrame, filling: str) -> pd.DataFrame:
    numbers = table.select_dtypes("number")
    return table.fillna(0 * numbers.mean() if filling == "zero" else numbers.agg(filling))


def with_margins(table: Any) -> Any:
    rows = np.vstack([table, np.sum(table, axis=0)])
    return np.column_stack([rows, rows.sum(axis=1)])


def samples(values: Any, groups: Any) -> list[Any]:
    return [np.asarray(values)[np.asarray(groups) == group] for group in np.unique(groups)]


def groups_of(fit: Any) -> list[Any]:
    """The samples of a one-way model."""
    cells = np.unique(fit.model.exog, axis=0, return_inverse=True)[1]
    return samples(fit.model.endog, cells.ravel())


def pairwise_t(groups: Sequence[Any], adjustment: str) -> Any:
    """The p-values of R's pairwise.t.test."""
    df = sum(len(group) - 1 for group in groups)
    variance = sum(len(group) * np.var(group) for group in groups) / df
    t = [
        (np.mean(a) - np.mean(b)) / np.sqrt(variance * (1 / len(a) + 1 / len(b)))
        for a, b in itertools.combinations(groups, 2)
    ]
    p = 2 * stats.t.sf(np.abs(t), df)
    order = np.argsort(p)
    holm = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))[np.argsort(order)]
    ways = {"none": p, "holm": holm, "bonferroni": p * len(p)}
    return np.fmin((ways | {"BH": stats.false_discovery_control(p)})[adjustment], 1)


def with_z(fit: Any, intervals: Any, z: float) -> Any:
    """A model's intervals, as each estimate plus or minus ``z`` standard errors."""
    return 0 * intervals + np.column_stack([fit.params - z * fit.bse, fit.params + z * fit.bse])


def penalised(fit: Any, **settings: Any) -> Any:
    """scikit-learn's own solver is used, since it stops too early for any other to match it."""
    from sklearn.linear_model import LogisticRegression

    x, varies = fit.model.exog, np.ptp(fit.model.exog, axis=0) > 0
    found = LogisticRegression(**settings).fit(x[:, varies], fit.model.endog)
    fit._results.params = np.full(len(varies), found.intercept_[0])
    fit._results.params[varies] = found.coef_[0]
    return fit


def pooled_as_in_r(lda: Any, n: int) -> Any:
    odds, factor = np.log(lda.priors_), 1 - len(lda.priors_) / n
    odds = np.diff(odds) if len(odds) == 2 else odds
    lda.coef_, lda.intercept_ = factor * lda.coef_, factor * (lda.intercept_ - odds) + odds
    return lda


def lagged_correlations(values: Any, lags: int) -> Any:
    return np.array([pd.Series(np.asarray(values)).autocorr(lag) for lag in range(lags)])


def profiled(fit: Any, intervals: Any) -> Any:
    """Wald's intervals of a logistic or Poisson fit, moved to where the likelihood puts them."""
    model, best, ends = fit.model, np.asarray(fit.params), np.array(intervals, dtype=float)
    family = type(getattr(model, "family", model)).__name__
    for at, side in np.ndindex(
        ends.shape if family in ("Binomial", "Logit", "Poisson") else (0, 2)
    ):
        z, free = (ends[at, side] - best[at]) / np.asarray(fit.bse)[at], np.arange(len(best)) != at
        along = np.asarray(fit.cov_params())[at]
        for _ in range(_PROFILE_ROUNDS):
            b = best + along / along[at] * (ends[at, side] - best[at])
            for _ in range(3):  # Newton's steps
                b[free] -= np.linalg.solve(
                    model.hessian(b)[np.ix_(free, free)], model.score(b)[free]
                )
            reached = np.sqrt(2 * (model.loglike(best) - model.loglike(b)))
            ends[at, side] = best[at] + (b[at] - best[at]) * abs(z) / reached
    return 0 * intervals + ends


def parts(scope: Mapping[str, Any], *names: str) -> "pd.Series[float]":
    """Every figure of these models and tests, labelled with its place in the list and its name."""
    found = [entry for name in names for entry in _entries(scope.get(name))]
    return pd.Series({f"{at} {label}": number for at, (label, number) in enumerate(found)})


def _entries(value: Any) -> Iterator[tuple[str, float]]:
    if isinstance(value, pd.DataFrame):
        numbers = value.select_dtypes("number")
        for table in (numbers, numbers.T) if numbers.size <= _MOST_ENTRIES else ():
            for column, cells in table.items():
                yield from ((f"{column} {row}", float(cell)) for row, cell in cells.items())
        return
    fitted = (name for name in dir(value) if name.endswith("_") and not name.startswith("_"))
    for name in (*_OF_A_FIT.split(), *fitted):
        with contextlib.suppress(Exception):  # a library may fail in any way to compute one
            part = getattr(value, name)
            if isinstance(part, float | np.ndarray | pd.Series) and np.size(part) <= _MOST_ENTRIES:
                yield from ((name, float(cell)) for cell in np.ravel(part, order="F"))
    with contextlib.suppress(Exception):  # it is no fitted model, or has no formula
        yield from _derived(value)


def _derived(fit: Any) -> Iterator[tuple[str, float]]:
    errors = np.asarray(fit.model.endog - fit.predict())
    squares = np.mean(errors**2)
    yield from {"training MSE": squares, "training RMSE": squares**0.5}.items()
    yield "training MAE", np.mean(np.abs(errors))
    yield from ((f"exp of params {name}", np.exp(b)) for name, b in pd.Series(fit.params).items())
    from statsmodels.stats.anova import anova_lm  # the key has brought statsmodels

    for kind, words in (1, "sequential (type I) anova"), (2, "type II anova"):
        yield from ((f"{words} {label}", n) for label, n in _entries(anova_lm(fit, typ=kind)))


def beside(function: Any, name: str) -> Any:
    """Another function of its library, which the key may not have imported."""
    parts = function.__module__.split(".")
    homes = (sys.modules[".".join(parts[:end])] for end in range(len(parts), 0, -1))
    return next(getattr(home, name) for home in homes if hasattr(home, name))
