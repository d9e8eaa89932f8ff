"""What the fits of ``lm`` and ``glm`` share."""

import functools
from abc import abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pandas as pd

from pyimpl import _criteria, _inputs
from pyimpl._errors import InputError, warn
from pyimpl._printing import format_numbers, format_vector
from pyimpl._results import Result, frame, series
from pyimpl._types import Floats, Labels, Selection
from pyimpl._unported import ALTERNATIVES
from pyimpl.formula import ModelFrame, Terms
from pyimpl.formula.coding import ModelMatrix
from pyimpl.formula.columns import Columns
from pyimpl.formula.frames import by_row, total_offset
from pyimpl.formula.tables import as_table
from pyimpl.linear import least_squares
from pyimpl.linear.abbreviations import abbreviate
from pyimpl.linear.influence import Influence
from pyimpl.linear.rules import Criterion
from pyimpl.linear.source import ByRow, Design, Source
from pyimpl.linear.space import Models
from pyimpl.plots.diagnostics import plot_lm


class ExtractedAic(NamedTuple):
    edf: int
    aic: float


class Prediction(NamedTuple):
    """What R's ``predict`` returns with ``se.fit = TRUE``."""

    fit: Any
    se_fit: "pd.Series[float]"
    df: int
    residual_scale: float


class InfluenceMeasures(NamedTuple):
    """What R's ``influence.measures`` returns, with R's short names for the coefficients."""

    infmat: pd.DataFrame
    is_inf: pd.DataFrame  # NA where the measure is NaN, as at a leverage of 1

    def summary(self) -> pd.DataFrame:
        """The rows that pass some limit."""
        return self.infmat[self.is_inf.any(axis=1)]


class RowInfluence(NamedTuple):
    """What R's ``influence`` returns. For a glm, ``wt_res`` is R's ``dev.res``."""

    hat: "pd.Series[float]"
    coefficients: pd.DataFrame
    sigma: "pd.Series[float]"
    wt_res: "pd.Series[float]"
    pear_res: "pd.Series[float]"

    @property
    def dev_res(self) -> "pd.Series[float]":
        return self.wt_res


class Regression(Result):
    """A fit that is linear in its coefficients. Values by row carry the labels of the rows used."""

    _source: Source
    _frame: ModelFrame
    _names: Labels
    _solution: least_squares.Solution  # of a glm, that of its last iteration
    _moves: dict[str, Any] | None

    plot = plot_lm

    @property
    def formula(self) -> str:
        """With ``.`` written out, as R's ``formula(fit)``, so that it can serve as a scope."""
        return self._frame.terms.without_dot

    @property
    def terms(self) -> list[str]:
        """R's ``term.labels``."""
        return self._frame.terms.labels

    @property
    def anova(self) -> Any:
        """After a search, the table of its moves. Otherwise ``fit.anova()`` is ``anova(fit)``."""
        if self._moves is None:
            import pyimpl

            return functools.partial(pyimpl.anova, self)
        return pd.DataFrame(self._moves, pd.RangeIndex(1, len(self._moves["Step"]) + 1), copy=True)

    @property
    def rank(self) -> int:
        return len(self._solution.kept)

    @property
    def nobs(self) -> int:
        """The number of rows with positive weight."""
        return count_rows(self._frame)

    @property
    def df_residual(self) -> int:
        return self.nobs - self.rank

    @property
    @abstractmethod
    def deviance(self) -> float: ...

    @property
    def hatvalues(self) -> "pd.Series[float]":
        """The leverage of each row with positive weight."""
        return self._by_weighted_row(self._influence().leverages)

    def coef(self) -> "pd.Series[float]":
        """The coefficients. That of an aliased column is NaN."""
        return series(self._solution.spread(np.nan), self._names)

    def vcov(self) -> pd.DataFrame:
        """The covariance matrix of the coefficients, with NaN for an aliased one."""
        kept, inverse = self._solution.kept, self._solution.inverse
        covariance = np.full((len(self._names),) * 2, np.nan)
        covariance[np.ix_(kept, kept)] = self._dispersion() * (inverse @ inverse.T)
        return frame(covariance, self._names, self._names)

    def model_matrix(self) -> pd.DataFrame:
        """The columns that were fitted, the intercept among them."""
        return frame(self._frame.matrix().values, self._frame.rows, self._names)

    def model_frame(self) -> pd.DataFrame:
        """The formula's variables on the rows that were fitted, with any weights and offset."""
        source, used = self._source, self._frame
        table = as_table(used)
        if used.weights is not None:
            table["(weights)"] = used.weights.copy()
        if source.offset is not None:
            offset = by_row(source.offset, "offset", Columns(source.data, "data"))
            table["(offset)"] = offset[used.positions]
        return table

    def influence(self) -> RowInfluence:
        """Each row's leverage and residuals, its ``dfbeta``, and sigma without it."""
        found = self._influence()
        vectors = (found.leverages, found.sigma_without_each, found.residuals, found.pearson)
        hat, *rest = map(self._by_weighted_row, vectors)
        return RowInfluence(hat, self.dfbeta(), *rest)

    def rstandard(self, *, type: str = "deviance") -> "pd.Series[float]":
        """Residuals over their standard errors. ``type`` is "deviance" or, for a glm, "pearson".

        For ``lm``, "predictive" gives each row's residual from the fit that leaves it out.
        """
        kinds = ("deviance", "pearson", *("predictive",) * (not hasattr(self, "family")))
        influence = self._influence()
        if _inputs.one_of(type, "type", kinds) == "predictive":
            return self._by_weighted_row(influence.predictive())
        return self._by_weighted_row(influence.standardised(pearson=type == "pearson"))

    def rstudent(self) -> "pd.Series[float]":
        """Residuals over standard errors that leave each row out."""
        return self._by_weighted_row(self._influence().studentised())

    def cooks_distance(self) -> "pd.Series[float]":
        """How far each row moves the coefficients."""
        return self._by_weighted_row(self._influence().cooks_distance())

    def dffits(self) -> "pd.Series[float]":
        """How far each row moves its own fitted value, in standard errors."""
        return self._by_weighted_row(self._influence().dffits())

    def covratio(self) -> "pd.Series[float]":
        """The determinant of ``vcov`` without each row, over that with it."""
        return self._by_weighted_row(self._influence().covratio())

    def dfbeta(self) -> pd.DataFrame:
        """How far each row moves each coefficient."""
        return self._by_row_and_coefficient(self._influence().dfbeta())

    def dfbetas(self) -> pd.DataFrame:
        """``dfbeta`` in standard errors."""
        return self._by_row_and_coefficient(self._influence().dfbetas())

    def influence_measures(self) -> InfluenceMeasures:
        """The measures of influence in one table, and which of them pass R's limits."""
        from scipy.special import fdtr

        influence, slopes = self._influence(), self.dfbetas()
        n, k = np.count_nonzero(influence.leverages), self.rank
        if not k:
            raise InputError("the model has no coefficients, so no row has any influence")
        if n <= k:
            raise InputError("there are no more rows than coefficients, so no row can be judged")
        names = ["1_" if name == "(Intercept)" else name for name in slopes.columns]
        slopes.columns = pd.Index([f"dfb.{name}" for name in abbreviate(names)])
        measures = {
            "dffit": influence.dffits(),
            "cov.r": influence.covratio(),
            "cook.d": influence.cooks_distance(),
            "hat": influence.leverages,
        }
        beyond = {
            "dffit": np.abs(measures["dffit"]) > 3 * np.sqrt(k / (n - k)),
            "cov.r": np.abs(1 - measures["cov.r"]) > 3 * k / (n - k),
            "cook.d": fdtr(k, n - k, measures["cook.d"]) > 0.5,
            "hat": measures["hat"] > 3 * k / n,
        }
        table, flags = slopes.assign(**measures), (slopes.abs() > 1).assign(**beyond)
        return InfluenceMeasures(table, flags.astype("boolean").mask(table.isna().to_numpy()))

    @abstractmethod
    def extract_aic(self, *, scale: float = 0.0, k: float = 2.0) -> ExtractedAic: ...

    @abstractmethod
    def _dispersion(self) -> float: ...

    @abstractmethod
    def _influence(self) -> Influence: ...

    @abstractmethod
    def _refit(
        self, source: Source, frame: ModelFrame, terms: Terms, moves: dict[str, Any] | None = None
    ) -> Self:
        """The same kind of fit with these terms, on the rows of ``frame``."""

    @abstractmethod
    def _models(self, frame: ModelFrame, scale: float) -> Callable[[Design], Models]:
        """How a search fits models of this kind."""

    @abstractmethod
    def _criterion(self, *, scale: float, k: float) -> Criterion:
        """``extract_aic`` for the models of a search."""

    def _by_weighted_row(self, values: Floats) -> "pd.Series[float]":
        return series(values, self._weighted_rows())

    def _by_row_and_coefficient(self, values: Floats) -> pd.DataFrame:
        return frame(values, self._weighted_rows(), self._names[self._solution.kept])

    def _weighted_rows(self) -> Labels:
        weights, rows = self._frame.weights, self._frame.rows
        return rows if weights is None else rows[weights > 0]

    def _new_rows(self, newdata: Any, offset: ByRow) -> tuple[ModelMatrix, Floats, Labels]:
        """The model matrix of new rows, their linear predictor, and their labels."""
        terms, solution = self._frame.terms, self._solution
        newdata = self._source.new_rows(newdata, terms)
        x, rows = self._frame.recipe().coded(newdata)
        if self.rank < len(self._names) and solution.breaks_aliasing(x.values):
            warn("the fit has aliased columns, and cannot determine some of these predictions")
        predicted = x.by_blocks(lambda block: solution.predict(block[:, solution.intercept :]))
        if (
            offset is None
            and (offset := self._source.offset) is not None
            and not isinstance(offset, str)
        ):
            raise InputError(
                "the fit's offset was a vector, so predict needs offset= for the new rows"
            )
        if (shift := total_offset(terms, offset, Columns(newdata, "newdata"))) is not None:
            predicted = predicted + shift
        return x, predicted, rows

    def _prediction_type(self, given: str, known: tuple[str, ...]) -> str:
        if given == "terms":
            raise InputError(f"type='terms' is not ported: {ALTERNATIVES['predict.terms']}")
        return _inputs.one_of(given, "type", known)

    def _check_new_offset(self, newdata: Any, offset: ByRow) -> None:
        if offset is not None and (newdata is None or self._source.offset is None):
            raise InputError(
                "offset= is for the new rows of a fit that was given offset=. An offset() in the "
                "formula is read from newdata"
            )

    def _errors_of_predictor(self, x: ModelMatrix) -> Floats:
        return np.sqrt(self._dispersion() * x.by_blocks(self._solution.variances))

    def _intervals(
        self, parm: "Selection | None", level: float, bounds: Callable[[Any, float], Floats]
    ) -> pd.DataFrame:
        """``bounds`` takes the places of the coefficients, and the probability in each tail."""
        tail = tail_of(level)
        if parm is None:
            return frame(bounds(np.arange(len(self._names)), tail), self._names, _percents(tail))
        places = _inputs.positions(parm, self._names, "parm")
        return frame(bounds(places, tail), self._names[places], _percents(tail))

    def _around_estimates(self, places: Any, quantile: float) -> Floats:
        solution, bounds = self._solution, np.full((len(self._names), 2), np.nan)
        reach = quantile * solution.standard_errors(self._dispersion())
        bounds[solution.kept] = solution.coefficients[:, None] + reach[:, None] * [1, -1]
        return bounds[places]

    def _coefficient_text(self) -> str:
        if not len(self._names):
            return "No coefficients"
        return f"Coefficients:\n{format_vector(self.coef(), 4, gap=2)}"


Fit = TypeVar("Fit", bound=Regression)


def check_regression(fit: object, name: str = "fit") -> None:
    if not isinstance(fit, Regression):
        raise InputError(f"{name} must be a result of lm() or glm(), not {type(fit).__name__}")


def tail_of(level: float) -> float:
    if not 0 < _inputs.number(level, "level") < 1:
        raise InputError(f"level must be between 0 and 1, not {level}")
    return (1 - level) / 2


@functools.lru_cache(maxsize=16)
def _percents(tail: float) -> Labels:
    percents = format_numbers([100 * tail, 100 - 100 * tail], 3)
    return pd.Index([f"{percent} %" for percent in percents])


def count_rows(frame: ModelFrame) -> int:
    """The rows with positive weight."""
    return _criteria.weighted_rows(frame.weights, len(frame.rows))
