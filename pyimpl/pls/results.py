"""What ``pcr`` and ``plsr`` return."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Mapping
from dataclasses import field
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._frames import any_frame
from pyimpl._inputs import (
    Matrix,
    as_new_matrix,
    check_varies,
    flag,
    number,
    numbered,
    one_of,
    whole_number,
)
from pyimpl._moments import column_norms
from pyimpl._printing import format_numbers
from pyimpl._problem import Predictors
from pyimpl._results import Result, frame, series
from pyimpl._types import Floats, Ints, Labels
from pyimpl.pca.compress import standardised_product
from pyimpl.plots import pls as plots
from pyimpl.plots.canvas import check_fit
from pyimpl.pls.crossval import Validation
from pyimpl.pls.estimates import Estimate, choose_estimates, held_out_rows
from pyimpl.pls.folds import Sample, from_rows
from pyimpl.pls.labels import Responses, counts
from pyimpl.pls.selection import by_one_sigma, by_randomization
from pyimpl.pls.solvers import Components, Solver
from pyimpl.pls.summary import MvrSummary
from pyimpl.rng import Seed, as_rng

# One number of components gives a Series; several give a data frame with a column for each.
# Several responses turn the Series into a data frame, and the data frame into a dict of them.
Counts: TypeAlias = int | Iterable[int] | None
Table: TypeAlias = Any
Rule: TypeAlias = Literal["randomization", "onesigma"]


class Mvr(Result):
    """A fit for each number of components up to ``ncomp``: R's class ``mvr``."""

    method: str  # R's name of the algorithm
    response: str  # as the formula has it
    validation: Validation | None
    _responses: Responses
    _sample: Sample
    _rows: Labels
    _positions: Ints | None  # of the rows in a formula's data
    _predictors: Predictors
    _x_means: Floats  # (n_columns,); zeros without centring
    _y_means: Floats  # (n_responses,)
    _divisors: Floats  # (n_columns,)
    _components: Components  # a stack of one
    _signing: Solver | None  # gives the components with R's signs, if they lack them
    _total_ss: float  # of the centred and scaled predictors
    _options: Mapping[str, Any] = field(default_factory=dict)  # of the call, for update

    @property
    def ncomp(self) -> int:
        return self._components.y_loadings.shape[1]

    @property
    def respnames(self) -> list[Any]:
        return self._responses.names.tolist()

    @property
    def scale(self) -> pd.Series[float] | None:
        """What each predictor was divided by; None without scaling."""
        return series(self._divisors, self._sample.columns) if self._sample.scale else None

    @property
    def scores(self) -> pd.DataFrame:
        own = self._components.scores
        return (
            self.predict(type="scores") if own is None else frame(own[0], self._rows, self._names)
        )

    @property
    def loadings(self) -> pd.DataFrame:
        return frame(self._shown.loadings[0].T, self._sample.columns, self._names)

    @property
    def loading_weights(self) -> pd.DataFrame | None:
        """The orthonormal weights of PLS. For PCR they are the loadings, and SIMPLS has none."""
        if self.method == "simpls":
            return None
        return frame(self._shown.weights[0].T, self._sample.columns, self._names)

    @property
    def projection(self) -> pd.DataFrame:
        """What turns the centred and scaled predictors into scores."""
        return frame(self._shown.projection[0].T, self._sample.columns, self._names)

    @property
    def y_loadings(self) -> Table:
        """The slope of the response on each score; for several, responses by components."""
        return self._responses.vectors(self._shown.y_loadings[0].copy(), self._names).T

    @property
    def y_scores(self) -> pd.DataFrame | None:
        """The mix of the responses that each component of PLS follows; None for PCR."""
        if self.method == "svdpc":
            return None
        slopes, mix = self._shown.y_loadings[0], self._shown.y_weights
        mix = slopes if mix is None or self.method == "simpls" else mix[0]
        overlaps = slopes @ mix.T
        # What the earlier components explain is taken out.
        mixed = (self._sample.y - self._y_means) @ mix.T
        mixed -= self.scores.to_numpy() @ np.triu(overlaps, 1)
        divisors = overlaps.diagonal()
        if self.method == "simpls":
            divisors = np.ones(self.ncomp)
        elif self.method == "oscorespls" and not self._responses.several:
            divisors = slopes[:, 0]
        return frame(mixed / np.where(divisors == 0, 1, divisors), self._rows, self._names)

    def coef(self, ncomp: Counts = None, *, comps: Counts = None, intercept: bool = False) -> Table:
        """The slopes, by default with all components. As in R, ``scale`` stays in their units.

        ``comps`` gives what each of those components, from 1, adds to the slopes.
        """
        if comps is None:
            chosen, labels = self._chosen(self.ncomp if ncomp is None else ncomp)
            used = np.arange(self.ncomp)[:, None] < chosen
        else:
            chosen, labels = self._chosen(comps, "comps", least=1)
            used = np.arange(1, self.ncomp + 1)[:, None] == chosen
        slopes, terms = self._slopes(used), self._sample.columns
        if flag(intercept, "intercept"):
            intercepts = self._y_means - np.tensordot(self._x_means / self._divisors, slopes, 1)
            slopes, terms = np.vstack([intercepts[None], slopes]), pd.Index(["(Intercept)", *terms])
        return self._responses.tables(slopes, terms, labels)

    def predict(
        self,
        newdata: Any = None,
        ncomp: Counts = None,
        *,
        comps: Counts = None,
        type: Literal["response", "scores"] = "response",
    ) -> Table:
        """Predictions or scores, for new rows or the fit's own.

        Parameters
        ----------
        newdata : data frame, dict or matrix, optional
            The new rows. A bare array is taken for the matrix of predictors.
        ncomp : int or list of int, optional
            The numbers of components. The default is a column for each.
        comps : int or list of int, optional
            Predict from one model with just these components, from 1.
        type : {"response", "scores"}
            "scores" gives the scores of ``comps``, or else of the components that ``ncomp`` lists.
        """
        new = self._new_rows(newdata)
        if one_of(type, "type", ("response", "scores")) == "scores":
            chosen = self._chosen(ncomp if comps is None else comps, "comps", least=1)[0] - 1
            scores = self._product(new.values, self._shown.projection[0, chosen].T)
            return pd.DataFrame(scores, new.rows.view(), self._names[chosen], copy=False)
        if comps is None:
            chosen, labels = self._chosen(ncomp)
            used = np.arange(self.ncomp)[:, None] < chosen
        else:
            chosen, labels = self._chosen(comps, "comps", least=1)[0], None
            used = np.isin(np.arange(1, self.ncomp + 1), chosen)[:, None]
        return self._responses.tables(self._predict(new.values, used), new.rows, labels)

    def fitted(self, ncomp: Counts = None) -> Table:
        chosen, labels = self._chosen(ncomp)
        return self._responses.tables(self._fitted(chosen), self._rows, labels)

    def residuals(self, ncomp: Counts = None) -> Table:
        chosen, labels = self._chosen(ncomp)
        residuals = self._sample.y[:, None] - self._fitted(chosen)
        return self._responses.tables(residuals, self._rows, labels)

    def vcov(self, ncomp: int | None = None) -> pd.DataFrame:
        """The covariances of the slopes of PCR, with its components taken as given."""
        self._check_one_response("vcov")
        if self.method != "svdpc":
            raise InputError("vcov needs a fit from pcr: for plsr, use var_jack")
        count = self.ncomp if ncomp is None else whole_number(ncomp, "ncomp", most=self.ncomp)
        df, sizes = len(self._rows) - count - 1, self._components.score_ss[0, :count]
        if not df or not sizes.all():
            raise InputError(f"{count} components leave the variances undefined: use fewer")
        axes = self._components.projection[0, :count]
        variance = self._components.rss()[0, count, 0] / df
        return frame(variance * (axes.T / sizes) @ axes, self._sample.columns, self._sample.columns)

    def explvar(self) -> pd.Series[float]:
        """The percentage of the predictors' variance that each component explains."""
        return series(self._explvar(), self._names)

    def compnames(self, comps: Counts = None, *, explvar: bool = False) -> list[str]:
        """The names of components, from 1, with their percentages of the variance if asked."""
        chosen = self._chosen(comps, "comps", least=1)[0] - 1
        names = self._names[chosen].tolist()
        if not flag(explvar, "explvar"):
            return names
        shares = format_numbers(self._explvar()[chosen], digits=2)
        return [f"{name} ({share} %)" for name, share in zip(names, shares, strict=True)]

    def correlations(self) -> pd.DataFrame:
        """Each predictor's correlation with each component's scores."""
        x, scores = (part - part.mean(axis=0) for part in (self._sample.x, self.scores.to_numpy()))
        with np.errstate(invalid="ignore"):
            values = x.T @ scores / np.outer(column_norms(x), column_norms(scores))
        return frame(values, self._sample.columns, self._names)

    def msep(self, estimate: Estimate = None, newdata: Any = None, newy: Any = None) -> Table:
        """Mean squared error of prediction, indexed by number of components from 0.

        ``estimate`` is "train", "CV", "adjCV" or "test"; a list of them, or "all", gives a row for
        each. The default is "test" with ``newdata``, otherwise "CV", or "train" without validation.
        The test response is read from ``newdata`` by the formula, or is given as ``newy``.

        With several responses, one estimate gives a column for each, and a list gives a dict.
        """
        return self._judge("msep", estimate, newdata, newy)

    def rmsep(self, estimate: Estimate = None, newdata: Any = None, newy: Any = None) -> Table:
        """The square root of ``msep``."""
        return self._judge("rmsep", estimate, newdata, newy)

    def r2(self, estimate: Estimate = None, newdata: Any = None, newy: Any = None) -> Table:
        """One less ``msep`` over the variance (by n) of the response that it was measured on."""
        return self._judge("r2", estimate, newdata, newy)

    def select_ncomp(
        self,
        method: Rule = "randomization",
        *,
        nperm: int = 999,
        alpha: float = 0.01,
        ncomp: int | None = None,
        rng: Seed = None,
    ) -> int:
        """R's ``selectNcomp``: the fewest components, from 0 to ``ncomp``, as good as the best."""
        self._check_one_response("select_ncomp")
        one_of(method, "method", ("randomization", "onesigma"))
        nperm, alpha = whole_number(nperm, "nperm"), number(alpha, "alpha", least=0, most=1)
        last = self.ncomp if ncomp is None else whole_number(ncomp, "ncomp", most=self.ncomp)
        residuals = self._validated("select_ncomp")._residuals()[:, : last + 1]
        if method == "onesigma":
            return by_one_sigma(residuals)
        return by_randomization(residuals, nperm, alpha, as_rng(rng))

    def summary(self) -> MvrSummary:
        rmsep = np.sqrt([self._mse("CV"), self._mse("adjCV")]) if self.validation else None
        train = self._mse("train")
        explained = np.vstack([self._explvar().cumsum(), 100 * (1 - train[1:] / train[0]).T])
        shape = len(self._rows), len(self._divisors)
        return MvrSummary(shape, self.method, self._responses, self.validation, rmsep, explained)

    plot = plots.plot_mvr
    biplot = plots.biplot_mvr
    validationplot = plots.validationplot

    def __repr__(self) -> str:
        kind = "Principal component" if self.method == "svdpc" else "Partial least squares"
        title = f"{kind} regression of {self.response}, with up to {self.ncomp} components."
        return title if self.validation is None else f"{title}\n{self.validation!r}"

    @property
    def _names(self) -> Labels:
        return numbered("Comp ", self.ncomp)

    @functools.cached_property
    def _shown(self) -> Components:
        """The components with R's signs and lengths, on which no prediction depends."""
        parts = self._components
        if self._signing is not None:
            whole = from_rows(self._sample, np.empty(0, np.int64), "", shrink=False).training
            parts = self._signing(whole, self.ncomp)
        if self.method != "simpls":
            return parts
        lengths = np.sqrt(np.where(parts.score_ss > 0, parts.score_ss, 1))[:, :, None]
        return parts._replace(
            projection=parts.projection / lengths,
            loadings=parts.loadings * lengths,
            y_loadings=parts.y_loadings * lengths,
        )

    def _new_rows(self, newdata: Any) -> Matrix:
        if newdata is None:
            return Matrix(self._sample.x, self._rows, self._sample.columns, labelled=True)
        if isinstance(newdata, np.ndarray):
            return as_new_matrix(newdata, self._sample.columns, "newdata", by_name=False)
        return self._predictors.matrix(newdata, allow_na=True)

    def _chosen(
        self, given: Counts, name: str = "ncomp", least: int = 0
    ) -> tuple[Ints, Labels | None]:
        """Numbers of components, and their labels unless there is just one."""
        if given is None:
            return np.arange(1, self.ncomp + 1), counts(1, self.ncomp)
        listed: list[Any] | None = list(given) if isinstance(given, Iterable) else None
        asked = [given] if listed is None else listed
        chosen = np.array([whole_number(n, name, least=least, most=self.ncomp) for n in asked], int)
        return chosen, None if listed is None else pd.Index(chosen, name=name)

    def _slopes(self, used: Any) -> Floats:
        """(n_columns, n_models, n_responses) in scaled units. ``used`` is components by models."""
        shares = used[:, :, None] * self._components.y_loadings[0][:, None]
        slopes = self._components.projection[0].T @ shares.reshape(self.ncomp, -1)
        return slopes.reshape(len(slopes), *shares.shape[1:])

    def _product(self, x: Floats, right: Floats) -> Floats:
        return standardised_product(x, self._x_means, self._divisors, right)

    def _predict(self, x: Floats, used: Any) -> Floats:
        """(n_rows, n_models, n_responses)."""
        slopes = self._slopes(used)
        predicted = self._product(x, slopes.reshape(len(slopes), -1))
        predicted = predicted.reshape(len(x), *slopes.shape[1:])
        predicted += self._y_means
        return predicted

    def _fitted(self, chosen: Ints) -> Floats:
        used, parts = np.arange(self.ncomp)[:, None] < chosen, self._components
        if parts.scores is None:
            return self._predict(self._sample.x, used)
        shares = used[:, :, None] * parts.y_loadings[0][:, None]
        return np.tensordot(parts.scores[0], shares, 1) + self._y_means

    def _measured_and_predicted(self, kind: str, newdata: Any, newy: Any) -> tuple[Floats, Floats]:
        """For "train", "validation" or "test", with 1 to ``ncomp`` components."""
        x, y = self._sample.x, self._sample.y
        if kind == "validation":
            return y, self._validated('which="validation"')._predictions
        if kind == "test":
            x, y = held_out_rows(self._predictors, self._responses.names, newdata, newy)
        return y, self._predict(x, np.tri(self.ncomp).T)

    def _explvar(self) -> Floats:
        loadings = self._components.loadings[0]
        return 100 * np.vecdot(loadings, loadings) * self._components.score_ss[0] / self._total_ss

    def _check_one_response(self, purpose: str) -> None:
        if self._responses.several:
            raise InputError(f"{purpose} needs a fit with one response")

    def _validated(self, purpose: str) -> Validation:
        if self.validation is None:
            raise InputError(f'{purpose} needs a fit with validation="CV" or "LOO"')
        return self.validation

    def _mse(self, estimate: str) -> Floats:
        """(ncomp + 1, n_responses), by the estimate "train", "CV" or "adjCV"."""
        if estimate == "train":
            mse = self._components.rss()[0] / len(self._rows)
            mse[0] = self._sample.y.var(axis=0)  # R centres here even with center=False
            return mse
        validation = self._validated(f"estimate={estimate!r}")
        mse = validation._press / len(self._rows)
        if estimate == "adjCV":
            mse[1:] += self._mse("train")[1:] - validation._adj
        return mse

    def _judge(self, measure: str, estimate: Estimate, newdata: Any, newy: Any) -> Table:
        tested = newdata is not None or newy is not None
        names = choose_estimates(estimate, measure, self.validation is not None, tested)
        rows = []
        for name in names:
            if name == "test":
                x, y = held_out_rows(self._predictors, self._responses.names, newdata, newy)
                used = np.arange(self.ncomp)[:, None] < np.arange(self.ncomp + 1)
                mse = ((y[:, None] - self._predict(x, used)) ** 2).mean(axis=0)
            else:
                y, mse = self._sample.y, self._mse(name)
            rows.append(_measure(measure, mse, y))
        if estimate is None or estimate == names[0]:
            return self._responses.vectors(rows[0], counts(0, self.ncomp))
        return self._responses.tables(np.array(rows), pd.Index(names), counts(0, self.ncomp))


@any_frame
def select_ncomp(
    fit: Mvr,
    method: Rule = "randomization",
    *,
    nperm: int = 999,
    alpha: float = 0.01,
    ncomp: int | None = None,
    rng: Seed = None,
) -> int:
    """The fewest components that are as good as the best: ``selectNcomp`` of pls 2.9-0.

    Parameters
    ----------
    fit : result of pcr or plsr
        A cross-validated model of one response.
    method : {"randomization", "onesigma"}
        Van der Voet's test, or within one standard error of the least RMSEP.
    nperm : int
        The number of random draws of the test.
    alpha : float
        The level of the test.
    ncomp : int, optional
        The most components to consider.
    rng : int or RNG, optional
        The seed of the test, as in R's ``set.seed``.

    Returns
    -------
    int
        A number of components, from 0.

    Examples
    --------
    >>> from pyimpl import dataset, plsr, select_ncomp
    >>> fit = plsr("octane ~ NIR", dataset("gasoline").head(50), ncomp=10, validation="LOO")
    >>> select_ncomp(fit, "onesigma")
    3
    """
    check_fit(fit, "Mvr", "pcr or plsr")
    return fit.select_ncomp(method, nperm=nperm, alpha=alpha, ncomp=ncomp, rng=rng)


def _measure(measure: str, mse: Floats, y: Floats) -> Floats:
    if measure != "r2":
        return mse if measure == "msep" else np.sqrt(mse)
    for column in y.T:
        check_varies(column, "of the test rows")
    return 1 - mse / y.var(axis=0)
