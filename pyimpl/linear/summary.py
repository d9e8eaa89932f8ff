"""R's ``summary.lm``."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pyimpl import _criteria
from pyimpl._printing import format_cells, format_number, format_numbers, format_vector
from pyimpl._results import Result, frame, series
from pyimpl._rounding import zapsmall
from pyimpl._types import Floats, Labels
from pyimpl.formula import ModelFrame
from pyimpl.linear.least_squares import Solution

_Z_HEADINGS = pd.Index(["Estimate", "Std. Error", "z value", "Pr(>|z|)"])
_T_HEADINGS = pd.Index(["Estimate", "Std. Error", "t value", "Pr(>|t|)"])
_STARS = {0.001: "***", 0.01: "**", 0.05: "*", 0.1: "."}
_LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
_EPSILON = float(np.finfo(np.float64).eps)


class FStatistic(NamedTuple):
    value: float
    numdf: int
    dendf: int


class CoefficientTable(Result):
    """What the summaries of ``lm`` and ``glm`` share."""

    df: tuple[int, int, int]  # the rank, the residual degrees of freedom, the number of columns
    _frame: ModelFrame
    _names: Labels
    _headings: Labels
    _table: Floats  # (n_columns, 4); NaN for an aliased column
    _inverse: Floats  # (rank, rank) of the R factor

    @property
    def aliased(self) -> "pd.Series[bool]":
        return series(np.isnan(self._table[:, 0]), self._names)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Estimates, standard errors, t values and p-values. Aliased columns are left out."""
        if self.df[0] == self.df[2]:
            return frame(self._table, self._names, self._headings)
        kept = ~np.isnan(self._table[:, 0])
        return frame(self._table[kept], self._names[kept], self._headings)

    @property
    def cov_unscaled(self) -> pd.DataFrame:
        names = self.coefficients.index
        return frame(self._inverse @ self._inverse.T, names, names)

    def _coefficient_text(self) -> str:
        rank, _, n_columns = self.df
        if n_columns == 0:
            return "No Coefficients"
        heading = "Coefficients:"
        if rank < n_columns:
            heading += f" ({n_columns - rank} not defined because of singularities)"
        return f"{heading}\n{_format_coefficients(self._names, self._table, self._headings)}"

    def _dropped_text(self) -> list[str]:
        count = self._frame.n_dropped
        return [f"  ({count} observation{'s' * (count > 1)} deleted due to missingness)"] * bool(
            count
        )


class LinearSummary(CoefficientTable):
    sigma: float
    r_squared: float
    adj_r_squared: float
    fstatistic: FStatistic | None  # None if there is no predictor
    _residuals: Floats

    @property
    def residuals(self) -> "pd.Series[float]":
        """Each residual times the root of its weight."""
        return series(self._residuals, self._frame.rows)

    def __repr__(self) -> str:
        call = f"Call:\nlm(formula = {self._frame.terms})"
        parts = [call, self._residual_text(), self._coefficient_text(), self._fit_text()]
        return "\n\n".join(parts)

    def _residual_text(self) -> str:
        weights = self._frame.weights
        heading = "Weighted Residuals:" if weights is not None and np.ptp(weights) else "Residuals:"
        if self.df[1] == 0:
            return f"{heading}\nALL {self.df[0]} residuals are 0: no residual degrees of freedom!"
        if self.df[1] <= 5:
            return f"{heading}\n{format_vector(self.residuals, 4)}"
        quartiles = np.quantile(self._residuals, [0, 0.25, 0.5, 0.75, 1])
        rounded = zapsmall(quartiles, 5)
        shown = pd.Series(rounded, ["Min", "1Q", "Median", "3Q", "Max"])
        return f"{heading}\n{format_vector(shown, 4)}"

    def _fit_text(self) -> str:
        from scipy.special import fdtrc

        sigma = format_number(self.sigma, 4)
        lines = [f"Residual standard error: {sigma} on {self.df[1]} degrees of freedom"]
        lines += self._dropped_text()
        if self.fstatistic:
            value, numdf, dendf = self.fstatistic
            p_value = _format_p_values(np.array([fdtrc(numdf, dendf, value)]), 4)[0]
            lines += [
                f"Multiple R-squared:  {self.r_squared:.4g},\t"
                f"Adjusted R-squared:  {self.adj_r_squared:.4g}",
                f"F-statistic: {value:5.4g} on {numdf} and {dendf} DF,  p-value: {p_value}",
            ]
        return "\n".join(lines)


@np.errstate(divide="ignore", invalid="ignore")
def summarise(
    model: ModelFrame, names: Labels, solution: Solution, residuals: Floats, n: int
) -> LinearSummary:
    rank, intercept = len(solution.kept), model.terms.intercept
    variance = np.divide(solution.rss, n - rank)

    r_squared, adjusted, f_statistic = 0.0, 0.0, None
    if slopes := rank - intercept:
        explained = np.square(solution.effects[int(intercept) :]).sum()
        total = explained + solution.rss
        r_squared = float(explained / total)
        adjusted = float(
            _criteria.adjusted_r_squared(solution.rss, n, rank, null_rss=total, intercept=intercept)
        )
        f_statistic = FStatistic(float(explained / slopes / variance), slopes, n - rank)
    return LinearSummary(
        **coefficient_table(model, names, solution, variance, n - rank),
        sigma=float(np.sqrt(variance)),
        r_squared=r_squared,
        adj_r_squared=adjusted,
        fstatistic=f_statistic,
        _residuals=residuals if model.weights is None else residuals * np.sqrt(model.weights),
    )


@np.errstate(divide="ignore", invalid="ignore")
def coefficient_table(
    model: ModelFrame,
    names: Labels,
    solution: Solution,
    variance: float,
    df: int,
    *,
    known: bool = False,
) -> dict[str, Any]:
    """The fields of a ``CoefficientTable``. A ``known`` variance gives z tests."""
    from pyimpl._tails import two_sided_t, two_sided_z

    errors = solution.standard_errors(variance)
    ratios = solution.coefficients / errors
    p_values = two_sided_z(ratios) if known else two_sided_t(ratios, df)
    table = np.full((len(names), 4), np.nan)
    table[solution.kept] = np.array([solution.coefficients, errors, ratios, p_values]).T
    return {
        "df": (len(solution.kept), df, len(names)),
        "_frame": model,
        "_names": names,
        "_headings": _Z_HEADINGS if known else _T_HEADINGS,
        "_table": table,
        "_inverse": solution.inverse,
    }


def _format_coefficients(names: Labels, table: Floats, headings: Labels) -> str:
    """Estimates and errors share the decimals that give the smallest of them four digits."""
    sizes = np.abs(table[:, :2])
    sizes = sizes[np.isfinite(sizes) & (sizes > 0)]
    decimals = max(1, 3 - int(np.floor(np.log10(sizes.min())))) if sizes.size else 1
    shared = format_numbers(table[:, :2].round(min(decimals, 300)), 4)
    t_values = format_numbers(table[:, 2].round(3), 4)
    cells = [shared[::2], shared[1::2], t_values, _format_p_values(table[:, 3], 3)]
    columns = dict(zip(headings, cells, strict=True))
    stars = [next((s for limit, s in _STARS.items() if p < limit), "") for p in table[:, 3]]
    if not any(stars):
        return format_cells(names, columns)
    columns[""] = [star.ljust(3) for star in stars]
    return f"{format_cells(names, columns)}\n{_LEGEND}"


def _format_p_values(p_values: Floats, digits: int) -> list[str]:
    """Large and small values are formatted apart, and the tiniest as a bound."""
    cells = np.full(len(p_values), "NA", dtype=object)
    tiny, large = p_values < _EPSILON, p_values >= 1e-4
    for group in (large, (p_values >= _EPSILON) & ~large):
        cells[group] = format_numbers(p_values[group], digits)
    widest = max(map(len, cells))
    gap = "" if digits < 4 and widest <= 6 else " "
    cells[tiny] = f"<{gap}{_EPSILON:.{digits - 3}e}"
    return list(cells)
