"""R's ``lm`` and the model that it returns."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from pyimpl import _criteria, _inputs
from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._problem import resolve_inputs
from pyimpl._results import frame as labelled
from pyimpl._results import series
from pyimpl._triangles import block_slices
from pyimpl._types import Floats, Selection, VectorLike
from pyimpl.formula import ModelFrame, Terms
from pyimpl.formula.columns import Columns
from pyimpl.formula.frames import by_row
from pyimpl.linear import least_squares
from pyimpl.linear.influence import Influence
from pyimpl.linear.regression import ExtractedAic, Prediction, Regression, count_rows, tail_of
from pyimpl.linear.rules import Criterion
from pyimpl.linear.search import least_squares_models
from pyimpl.linear.source import ByRow, Design, Source, check_response, read
from pyimpl.linear.space import Models
from pyimpl.linear.summary import LinearSummary, summarise

_BOUNDS = pd.Index(["fit", "lwr", "upr"])


class LinearModel(Regression):
    """A least-squares fit. Per-row values are labelled with the rows that the fit used."""

    _fitted: Floats
    _residuals: Floats

    @property
    def deviance(self) -> float:
        """The weighted residual sum of squares."""
        return self._solution.rss

    @property
    def fitted(self) -> "pd.Series[float]":
        return series(self._fitted, self._frame.rows)

    @property
    def residuals(self) -> "pd.Series[float]":
        return series(self._residuals, self._frame.rows)

    def predict(
        self,
        newdata: Any = None,
        *,
        type: Literal["response"] = "response",
        interval: Literal["none", "confidence", "prediction"] = "none",
        level: float = 0.95,
        se_fit: bool = False,
        weights: ByRow = None,
        offset: ByRow = None,
    ) -> Any:
        """Predictions, or the fitted values. With a formula, an incomplete row gives NaN.

        Parameters
        ----------
        newdata : data frame, optional
            The rows to predict.
        type : {"response"}
            R's other type, "terms", is not ported.
        interval : {"none", "confidence", "prediction"}
            With an interval, the result is a data frame of ``fit``, ``lwr`` and ``upr``.
        level : float
            The interval's coverage.
        se_fit : bool
            Return a tuple of ``fit``, ``se_fit``, ``df`` and ``residual_scale``.
        weights : vector or str, optional
            For a prediction interval, the weight of each new row. The default is 1.
        offset : vector, optional
            For the new rows, if the fit's own was given as a vector.
        """
        self._prediction_type(type, ("response",))
        _inputs.one_of(interval, "interval", ("none", "confidence", "prediction"))
        self._check_new_offset(newdata, offset)
        if newdata is None:
            x, predicted, rows = None, self._fitted, self._frame.rows
        else:
            x, predicted, rows = self._new_rows(newdata, offset)
        fit: Any = series(predicted, rows)
        if interval == "none" and not _inputs.flag(se_fit, "se_fit"):
            return fit
        errors = self._errors_of_predictor(x or self._frame.matrix())
        if interval != "none":
            variances = errors**2
            if interval == "prediction":
                variances += self._variance_of_new(newdata, weights)
            reach = self._t_quantile(tail_of(level)) * np.sqrt(variances)
            fit = labelled(np.c_[predicted, predicted + reach, predicted - reach], rows, _BOUNDS)
        if not se_fit:
            return fit
        return Prediction(fit, series(errors, rows), self.df_residual, self._dispersion() ** 0.5)

    def confint(self, parm: "Selection | None" = None, *, level: float = 0.95) -> pd.DataFrame:
        """Intervals from the t distribution, for all coefficients or those in ``parm``."""
        return self._intervals(
            parm, level, lambda places, tail: self._around_estimates(places, self._t_quantile(tail))
        )

    def summary(self) -> LinearSummary:
        return summarise(self._frame, self._names, self._solution, self._residuals, self.nobs)

    def log_lik(self, *, reml: bool = False) -> float:
        """The log-likelihood, or with ``reml`` the restricted one."""
        restricted, weights = _inputs.flag(reml, "reml"), log_weights(self._frame)
        n = self.df_residual if restricted else self.nobs
        value = _criteria.log_likelihood(self.deviance, n, log_weights=weights)
        return float(value + (np.linalg.slogdet(self._solution.inverse)[1] if restricted else 0))

    def aic(self, *, k: float = 2.0) -> float:
        """R's ``AIC``, which counts the error variance as a parameter."""
        k, weights = _inputs.number(k, "k", least=0), log_weights(self._frame)
        return float(_criteria.aic(self.deviance, self.nobs, self.rank, k=k, log_weights=weights))

    def bic(self) -> float:
        return self.aic(k=np.log(self.nobs))

    def aicc(self) -> float:
        """``aic()`` with the small-sample correction for the same count of parameters."""
        return self.aic() + float(_criteria.small_sample_correction(self.nobs, self.rank + 1))

    def extract_aic(self, *, scale: float = 0.0, k: float = 2.0) -> ExtractedAic:
        """R's ``extractAIC``, the criterion of ``step``. As there, rows of zero weight count."""
        scale, k = _inputs.number(scale, "scale", least=0), _inputs.number(k, "k", least=0)
        n = len(self._frame.rows)
        edf = n - self.df_residual
        return ExtractedAic(
            edf, float(_criteria.extract_aic(self.deviance, n, edf, k=k, scale=scale))
        )

    def press(self) -> float:
        """The weighted sum of squared leave-one-out errors; infinite if a row has leverage 1."""
        influence = self._influence()
        return float(least_squares.press(influence.residuals, influence.leverages))

    def _dispersion(self) -> float:
        return self.deviance / self.df_residual if self.df_residual else np.nan

    def _t_quantile(self, tail: float) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.df_residual, tail))

    @np.errstate(divide="ignore")
    def _variance_of_new(self, newdata: Any, weights: ByRow) -> Floats | float:
        own = self._frame.weights
        if weights is None:
            if own is not None and newdata is not None:
                warn("the fit is weighted, but the new rows get a weight of 1: pass weights=")
            return self._dispersion() / (own if own is not None and newdata is None else 1.0)
        rows = self._source.data.iloc[self._frame.positions] if newdata is None else newdata
        given = by_row(
            weights, "weights", Columns(self._source.new_rows(rows, self._frame.terms), "newdata")
        )
        if (given < 0).any():
            raise InputError("weights has a negative value")
        return self._dispersion() / given

    def _influence(self) -> Influence:
        x, weights = self._frame.matrix(), self._frame.weights
        residuals = least_squares.weighted(self._residuals, weights)
        return Influence(self._solution, x, weights, residuals, residuals, self._dispersion())

    def _refit(
        self, source: Source, frame: ModelFrame, terms: Terms, moves: dict[str, Any] | None = None
    ) -> "LinearModel":
        check_response(frame)
        return fit_terms(source, frame, terms, moves)

    def _models(self, frame: ModelFrame, scale: float) -> Callable[[Design], Models]:
        return least_squares_models(frame)

    def _criterion(self, *, scale: float, k: float) -> Criterion:
        n = len(self._frame.rows)
        unweighted = n - self.nobs
        return Criterion(
            "Cp" if scale > 0 else "AIC",
            lambda fits: _criteria.extract_aic(
                fits.rss, n, fits.rank + unweighted, k=k, scale=scale
            ),
        )

    def __repr__(self) -> str:
        return f"Call:\nlm(formula = {self._frame.terms})\n\n{self._coefficient_text()}"


@any_frame
def lm(
    formula: Any = None,
    data: Any = None,
    *,
    x: Any = None,
    y: "VectorLike | None" = None,
    subset: "Selection | None" = None,
    weights: ByRow = None,
    offset: ByRow = None,
) -> LinearModel:
    """Least squares, as ``stats::lm`` (R 4.5.3) fits it.

    Call it as ``lm(formula, data)`` or ``lm(x, y)``. With a formula, rows with missing values are
    dropped.

    Parameters
    ----------
    formula : str
        An R formula, such as ``"mpg ~ wt + log(hp)"``.
    data : data frame
        The formula's variables.
    x : matrix or data frame
        In place of a formula, the predictors. An intercept is added.
    y : vector
        With ``x``, the response.
    subset : labels, mask or positions from 0, optional
        The rows to fit.
    weights : vector or str, optional
        A weight for each row, or R code on the columns, such as ``"w"`` or ``"1 / se^2"``.
    offset : vector or str, optional
        A known part of the mean, given like ``weights``.

    Returns
    -------
    LinearModel
        With ``coef()``, ``summary()``, ``predict()``, ``confint()``, ``plot()`` and more.

    Notes
    -----
    Departures from R: a constant response is refused, and ``lm(x, y)`` names each coefficient after
    its column, where R's ``lm(y ~ x)`` puts an "x" in front.

    Examples
    --------
    >>> from pyimpl import dataset, lm
    >>> lm("dist ~ speed", dataset("cars")).coef().round(3).to_dict()
    {'(Intercept)': -17.579, 'speed': 3.932}
    """
    source, frame = read(*resolve_inputs(formula, data, x=x, y=y), subset, weights, offset)
    check_response(frame)
    return fit_terms(source, frame, frame.terms)


def fit_terms(
    source: Source, frame: ModelFrame, terms: Terms, moves: dict[str, Any] | None = None
) -> LinearModel:
    """The model with these terms, on the rows of ``frame``. A search gives its ``moves``."""
    frame = replace(frame, terms=terms)
    x, y = Design(frame), frame.less_offset()
    solution = least_squares.solve(x, y, frame.weights, intercept=terms.intercept)
    blocks = block_slices(len(y), x.shape[1] + 1)
    fitted = np.concatenate([solution.predict(x[rows]) for rows in blocks])
    if len(solution.kept) == count_rows(frame):  # a saturated fit is exact, but for rounding
        fitted = y if frame.weights is None else np.where(frame.weights > 0, y, fitted)
    if moves and solution.is_perfect:
        warn("the chosen model fits perfectly, so the choice among such models means little")
    names, residuals = source.names(x.coded.columns), y - fitted
    if frame.offset is not None:
        fitted = fitted + frame.offset
    return LinearModel(source, frame, names, solution, moves, fitted, residuals)


def log_weights(frame: ModelFrame) -> float:
    return _criteria.sum_log_weights(frame.weights)
