"""R's ``glm`` and the model that it returns."""

import functools
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from pyimpl import _inputs
from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._printing import format_number
from pyimpl._problem import resolve_inputs
from pyimpl._results import series
from pyimpl._types import Floats, Labels, Selection, VectorLike
from pyimpl._unported import refusal
from pyimpl.formula import ModelFrame, Terms, model_frame
from pyimpl.generalized.families import Family, Observations
from pyimpl.generalized.iterations import Control, Iterated, dispersion, iterate
from pyimpl.generalized.profiles import profile_bounds
from pyimpl.generalized.responses import observations
from pyimpl.generalized.submodels import Submodels
from pyimpl.generalized.summary import GeneralizedSummary
from pyimpl.linear.influence import Influence
from pyimpl.linear.regression import ExtractedAic, Prediction, Regression
from pyimpl.linear.rules import Criterion
from pyimpl.linear.source import ByRow, Design, Source, read
from pyimpl.linear.summary import coefficient_table

_NEAR_THE_EDGE = 10 * np.finfo(np.float64).eps


class GeneralizedModel(Regression):
    """A generalized linear model. Per-row values are labelled with the rows that the fit used."""

    _family: Family
    _control: Control
    _rows: Observations
    _iterated: Iterated

    @property
    def family(self) -> str:
        return self._family.name

    @property
    def link(self) -> str:
        return self._family.link_name

    @property
    def nobs(self) -> int:
        """The number of rows with positive weight."""
        return int(np.count_nonzero(self._rows.weights))

    @property
    def deviance(self) -> float:
        return self._iterated.deviance

    @property
    def null_deviance(self) -> float:
        """The deviance of the intercept and the offset alone."""
        rows, intercept = self._rows, self._frame.terms.intercept
        if intercept and self._frame.offset is not None:
            nothing = np.empty((len(rows.y), 0))
            start = self._iterated.eta
            return iterate(
                nothing, rows, self._family, self._control, intercept=True, eta=start
            ).deviance
        with np.errstate(all="ignore"):
            mean = np.full(len(rows.y), np.average(rows.y, weights=rows.weights))
            if intercept and not np.ptp(rows.y[rows.weights > 0]):
                return 0.0
            return self._family.deviance(
                rows, mean if intercept else self._family.link.mean(rows.offset)
            )

    @property
    def df_null(self) -> int:
        return self.nobs - self._frame.terms.intercept

    @property
    def iter(self) -> int:
        return self._iterated.iterations

    @property
    def converged(self) -> bool:
        return self._iterated.converged

    @property
    def fitted(self) -> "pd.Series[float]":
        """The fitted means."""
        return series(self._iterated.mu, self._frame.rows)

    @property
    def linear_predictors(self) -> "pd.Series[float]":
        return series(self._iterated.eta, self._frame.rows)

    @property
    def residuals(self) -> "pd.Series[float]":
        """Deviance residuals, as R's ``residuals(fit)``. See ``resid`` for the others."""
        return self.resid()

    def resid(
        self, type: Literal["deviance", "pearson", "working", "response"] = "deviance"
    ) -> "pd.Series[float]":
        """Residuals of one type. R's ``fit$residuals`` are the "working" ones."""
        _inputs.one_of(type, "type", ("deviance", "pearson", "working", "response"))
        return series(self._residuals(type), self._frame.rows)

    def predict(
        self,
        newdata: Any = None,
        *,
        type: Literal["link", "response"] = "link",
        se_fit: bool = False,
        offset: ByRow = None,
    ) -> Any:
        """Predictions, or the fit's own. With a formula, an incomplete row gives NaN.

        Parameters
        ----------
        newdata : data frame, optional
            The rows to predict.
        type : {"link", "response"}
            The linear predictor, as by default in R, or the mean.
        se_fit : bool
            Return a tuple of ``fit``, ``se_fit``, ``df`` and ``residual_scale``.
        offset : vector, optional
            For the new rows, if the fit's own was given as a vector.
        """
        as_mean = self._prediction_type(type, ("link", "response")) == "response"
        self._check_new_offset(newdata, offset)
        if newdata is None:
            x, eta, rows = None, self._iterated.eta, self._frame.rows
        else:
            x, eta, rows = self._new_rows(newdata, offset)
        with np.errstate(all="ignore"):
            fit = series(self._family.link.mean(eta) if as_mean else eta, rows)
            if not _inputs.flag(se_fit, "se_fit"):
                return fit
            errors = self._errors_of_predictor(x or self._frame.matrix())
            errors *= np.abs(self._family.link.slope(eta)) if as_mean else 1.0
        return Prediction(fit, series(errors, rows), self.df_residual, self._dispersion() ** 0.5)

    def confint(self, parm: "Selection | None" = None, *, level: float = 0.95) -> pd.DataFrame:
        """Profile-likelihood intervals, as R's ``confint``. A bound out of reach is NaN."""
        return self._intervals(parm, level, functools.partial(profile_bounds, self))

    def confint_default(
        self, parm: "Selection | None" = None, *, level: float = 0.95
    ) -> pd.DataFrame:
        """Wald intervals, as R's ``confint.default``."""
        from scipy.special import ndtri

        return self._intervals(
            parm, level, lambda places, tail: self._around_estimates(places, ndtri(tail))
        )

    def summary(self, *, dispersion: float | None = None) -> GeneralizedSummary:
        """The table of coefficients and the deviances. A given ``dispersion`` is taken as known."""
        is_known = dispersion is not None or self._family.is_dispersion_known
        scale = (
            self._dispersion()
            if dispersion is None
            else _inputs.number(dispersion, "dispersion", least=0)
        )
        return GeneralizedSummary(
            **coefficient_table(
                self._frame, self._names, self._solution, scale, self.df_residual, known=is_known
            ),
            dispersion=scale,
            deviance=self.deviance,
            null_deviance=self.null_deviance,
            df_residual=self.df_residual,
            df_null=self.df_null,
            aic=self.aic(),
            iter=self.iter,
            _family=self.family,
            _call=self._call(),
        )

    def log_lik(self) -> float:
        """NaN for a quasi family."""
        return self._estimates_dispersion - self._misfit() / 2

    def aic(self, *, k: float = 2.0) -> float:
        """R's ``AIC``, which counts an estimated dispersion as a parameter."""
        k = _inputs.number(k, "k", least=0)
        return -2 * self.log_lik() + k * (self.rank + self._estimates_dispersion)

    def bic(self) -> float:
        """As in R, rows of zero weight count."""
        return self.aic(k=np.log(len(self._frame.rows)))

    def extract_aic(self, *, scale: float = 0.0, k: float = 2.0) -> ExtractedAic:
        """R's ``extractAIC``, the criterion of ``step``. As there, ``scale`` has no effect."""
        edf = len(self._frame.rows) - self.df_residual
        return ExtractedAic(edf, self.aic() + (_inputs.number(k, "k", least=0) - 2) * edf)

    @property
    def _estimates_dispersion(self) -> bool:
        return not self._family.is_dispersion_known

    def _misfit(self) -> float:
        return self._family.misfit(self._rows, self._iterated.mu, self.deviance)

    def _dispersion(self) -> float:
        return dispersion(self._iterated, self._rows, self._family)

    def _residuals(self, kind: str) -> Floats:
        (y, weights, *_), mu, variance = self._rows, self._iterated.mu, self._family.variance
        if kind == "deviance":
            squares = weights * variance.deviances(y, mu) * bool(self.df_residual)
            return np.where(y > mu, 1, -1) * np.sqrt(np.maximum(squares, 0))
        if kind == "pearson":
            return (y - mu) * np.sqrt(weights / variance.of(mu))
        return (y - mu) / (self._family.link.slope(self._iterated.eta) if kind == "working" else 1)

    def _weighted_rows(self) -> Labels:
        """A row with no trials has no weight either."""
        return self._frame.rows[self._iterated.weights > 0]

    def _influence(self) -> Influence:
        x, weights = self._frame.matrix(), self._iterated.weights
        deviance, pearson = (self._residuals(kind)[weights > 0] for kind in ("deviance", "pearson"))
        known = self._family.is_dispersion_known
        return Influence(self._solution, x, weights, deviance, pearson, self._dispersion(), known)

    def _in_family(self, name: str | None, link: str | None) -> "GeneralizedModel":
        """Only to be refitted."""
        family = (
            Family.named(name, link)
            if name
            else replace(self._family, link_name=Family.named(self.family, link).link_name)
        )
        return replace(self, _family=family)

    def _for_tests(self) -> "GeneralizedModel":
        """Only for its ``_models``, all of which then start as R's refits do."""
        return replace(self, _rows=self._rows.refitted())

    def _refit(
        self, source: Source, frame: ModelFrame, terms: Terms, moves: dict[str, Any] | None = None
    ) -> "GeneralizedModel":
        return _fit(source, replace(frame, terms=terms), self._family, self._control, moves=moves)

    def _models(self, frame: ModelFrame, scale: float) -> Callable[[Design], Submodels]:
        return lambda x: Submodels(x, self._rows, self._family, self._control, scale)

    def _criterion(self, *, scale: float, k: float) -> Criterion:
        unweighted = (k - 2) * (len(self._frame.rows) - self.nobs)
        return Criterion("AIC", lambda fits: fits.loss + k * fits.rank + unweighted)

    def _call(self) -> str:
        return f"glm(formula = {self._frame.terms}, family = {self._family})"

    def __repr__(self) -> str:
        null, residual, aic = (
            format_number(float(f"{value:.4g}"))
            for value in (self.null_deviance, self.deviance, self.aic())
        )
        return (
            f"Call:  {self._call()}\n\n{self._coefficient_text()}\n\n"
            f"Degrees of Freedom: {self.df_null} Total (i.e. Null);  {self.df_residual} Residual\n"
            f"Null Deviance:\t    {null}\nResidual Deviance: {residual} \tAIC: {aic}"
        )


@any_frame
def glm(
    formula: Any = None,
    data: Any = None,
    *,
    family: str = "gaussian",
    link: str | None = None,
    variance: str | None = None,
    x: Any = None,
    y: "VectorLike | None" = None,
    subset: "Selection | None" = None,
    weights: ByRow = None,
    offset: ByRow = None,
    start: "VectorLike | None" = None,
    epsilon: float = 1e-8,
    maxit: int = 25,
    control: Mapping[str, Any] | None = None,
) -> GeneralizedModel:
    """A generalized linear model, by the very iterations of ``stats::glm`` (R 4.5.3).

    Call it as ``glm(formula, data)`` or ``glm(x, y)``. With a formula, rows with missing values are
    dropped.

    Parameters
    ----------
    formula : str
        An R formula. A binomial response may be 0 and 1, True and False, a factor whose first level
        is failure, proportions with the trials as weights, or ``cbind(successes, failures)``.
    data : data frame
        The formula's variables.
    family : str
        "gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial",
        "quasipoisson" or "quasi".
    link : str, optional
        "logit", "probit", "cauchit", "cloglog", "identity", "log", "sqrt", "inverse" or "1/mu^2".
        The default is the family's own.
    variance : str, optional
        For "quasi": "constant", "mu(1-mu)", "mu", "mu^2" or "mu^3".
    x : matrix or data frame
        In place of a formula, the predictors. An intercept is added.
    y : vector
        With ``x``, the response.
    subset : labels, mask or positions from 0, optional
        The rows to fit.
    weights : vector or str, optional
        A weight for each row, or R code on the columns.
    offset : vector or str, optional
        A known part of the linear predictor, such as ``"log(exposure)"``.
    start : vector, optional
        The first coefficients.
    epsilon : float
        Stop when the deviance changes by less than this share.
    maxit : int
        The most iterations.
    control : dict, optional
        ``epsilon`` and ``maxit`` again, as R's ``glm.control`` gives them.

    Returns
    -------
    GeneralizedModel
        With ``coef()``, ``summary()``, ``predict()``, ``confint()``, ``aic()`` and more.

    Notes
    -----
    Departures from R: a binomial response of text is read as a factor, where R refuses it. A
    gaussian fit with a weight of zero has a finite AIC.

    Examples
    --------
    >>> from pyimpl import dataset, glm
    >>> glm("am ~ wt", dataset("mtcars"), family="binomial").coef().round(3).to_dict()
    {'(Intercept)': 12.04, 'wt': -4.024}
    """
    chosen = Family.named(family, link, variance)
    options = {"epsilon": epsilon, "maxit": maxit, **(control or {})}
    if unknown := options.keys() - Control._fields:
        raise refusal("glm.control", min(unknown), Control._fields)
    if _inputs.number(options["epsilon"], "epsilon") <= 0:
        raise InputError("epsilon must be above 0")
    limits = Control(options["epsilon"], _inputs.whole_number(options["maxit"], "maxit"))
    first, second = resolve_inputs(formula, data, x=x, y=y)
    if chosen.is_binomial and not isinstance(first, str):
        second = _as_successes(second)
    return _fit(*read(first, second, subset, weights, offset), chosen, limits, start=start)


def _as_successes(y: Any) -> Any:
    """A bare factor or text: every level but the first is success."""
    if np.ndim(y) != 1 or pd.api.types.infer_dtype(y) not in ("string", "categorical"):
        return y
    column = pd.Series(y)
    factor = model_frame("~ y", column.to_frame("y"), drop_unused_levels=True)
    if factor.n_dropped:
        raise InputError("y has a missing value")
    successes = factor.variables["y"].codes > 0  # type: ignore[union-attr]
    return (
        pd.Series(successes, column.index, name=column.name)
        if isinstance(y, pd.Series)
        else successes
    )


def _fit(
    source: Source,
    frame: ModelFrame,
    family: Family,
    control: Control,
    *,
    start: "VectorLike | None" = None,
    moves: dict[str, Any] | None = None,
) -> GeneralizedModel:
    rows, design = observations(frame, family), Design(frame)
    names = source.names(design.coded.columns)
    first = None if start is None else _inputs.as_floats(start, "start")
    if first is not None and first.shape != (len(names),):
        raise InputError(f"start needs a number for each of {', '.join(names)}")
    fit = iterate(design[:], rows, family, control, intercept=frame.terms.intercept, start=first)
    if not fit.converged:
        warn(f"glm did not converge in {control.maxit} iterations")
    if fit.shortened:
        warn("a step was shortened to keep the means valid, so the fit may lie on a boundary")
    if family.is_dispersion_known and (
        fit.mu.min() < _NEAR_THE_EDGE or fit.mu.max() > family.variance.highest - _NEAR_THE_EDGE
    ):
        warn(f"fitted {'probabilities of 0 or 1' if family.is_binomial else 'rates of 0'} occurred")
    return GeneralizedModel(source, frame, names, fit.solution, moves, family, control, rows, fit)
