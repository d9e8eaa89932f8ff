"""From arrays to a path: pose the problem, run the kernel, and scale back."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Floats, Ints
from pyimpl.elnet.designs import Columns, CrossProducts, SparseColumns
from pyimpl.elnet.families import LEAST_SQUARES, SEVERAL_RESPONSES
from pyimpl.elnet.kernels import state as layout
from pyimpl.elnet.kernels.schedule import solve_path
from pyimpl.elnet.observations import Observations
from pyimpl.elnet.path import Path, UnfittedError
from pyimpl.elnet.posing import Posed, pose_columns, pose_gram, with_gram
from pyimpl.elnet.relaxing import relaxed_path
from pyimpl.elnet.settings import Settings

FIRST_LAMBDA = 9.9e35  # R fits this, and reports another
_LEAST_DENSITY_FOR_GRAM = 0.05
_DIVERGED_RATIO = -0.01  # of deviance explained, which is never negative at an optimum


class _Ending(NamedTuple):
    """A path has levelled once its gain in dev.ratio, divided so, is below fdev times a factor."""

    divisor: int
    factor: float = 1.0
    looks_back: bool = False  # the gain is over mnlam - 1 points, not one


_ENDINGS = {
    "gaussian": _Ending(layout.BY_EXPLAINED),
    "mgaussian": _Ending(layout.BY_UNEXPLAINED),
    "binomial": _Ending(layout.BY_ONE),
    "multinomial": _Ending(layout.BY_ONE),
    "poisson": _Ending(layout.BY_EXPLAINED, 10, looks_back=True),
    "cox": _Ending(layout.BY_EXPLAINED, 100, looks_back=True),
}


class _Problem(NamedTuple):
    posed: Posed
    n_rows: int
    total_weight: float


class Solver:
    """Fits paths to ``x`` and to subsets of its rows. Several threads may share one."""

    def __init__(self, x: Any, observed: Observations, settings: Settings) -> None:
        self.x, self.observed, self.settings = x, observed, settings
        self.stop = np.zeros(1, dtype=bool)
        self._design: CrossProducts | Columns | SparseColumns
        dense = isinstance(x, np.ndarray)
        with np.errstate(over="ignore", invalid="ignore"):  # posing reports it
            if settings.family in LEAST_SQUARES and _gram_pays(x, settings):
                self.x = x if dense else x.tocsr()
                self._y = (observed.y - observed.offset).reshape(x.shape[0], -1)
                self._design = CrossProducts.of(self.x, self._y, observed.weights)
            elif dense:
                # Every predictor is soon in a ridge fit's strong set.
                self._design = Columns.of(x, screened=settings.alpha > 0)
            else:
                self._design = SparseColumns.of(x)

    @property
    def pass_cost(self) -> int:
        """The most numbers that one pass reads."""
        by_gram = isinstance(self._design, CrossProducts)
        return int(self._design.sums.size if by_gram else self.x.size + self.x.shape[0])  # type: ignore[union-attr]

    def fit(self, held_out: Ints | None = None, settings: Settings | None = None) -> Path:
        """The path for all rows but those ``held_out``. ``settings`` may exclude other columns."""
        settings = settings or self.settings
        problem = self._pose(held_out, settings)
        if settings.relax is None:
            return self._solve(problem, settings)
        path = self._solve(problem._replace(posed=problem.posed.copy()), settings)
        return self._relax(path, problem, settings)

    def fit_each(self, ends: Mapping[float, float], held_out: Ints | None = None) -> list[Path]:
        """The path for each alpha, though only until it has passed the lambda ``ends[alpha]``."""
        problem = self._pose(held_out, self.settings)
        return [
            self._solve(problem._replace(posed=problem.posed.copy()), self.settings, alpha, end)
            for alpha, end in ends.items()
        ]

    def relax(self, path: Path) -> Path:
        """A path of all rows, with its unpenalised refits."""
        return self._relax(path, self._pose(None, self.settings), self.settings)

    def _relax(self, path: Path, problem: _Problem, settings: Settings) -> Path:
        by_path = settings.relax is not None and settings.relax.by_path
        unpenalised = replace(settings, lambdas=np.append(path.lambdas if by_path else [], 0.0))

        def refit(columns: Ints) -> Path:
            posed, others = problem.posed.copy(), np.ones(path.n_columns, dtype=bool)
            others[columns] = False
            terms = posed.terms[:, :, : path.n_columns]
            terms[:, layout.UNIT] *= ~others
            if by_path:
                terms[:, layout.PENALTY] = settings.excluding(others).penalty_factor
            return self._solve(problem._replace(posed=posed), unpenalised)

        maxp = settings.relax.maxp if settings.relax else None
        return relaxed_path(path, refit, problem.n_rows - 3 if maxp is None else maxp)

    def _pose(self, held_out: Ints | None, settings: Settings) -> _Problem:
        weights, n_rows = self.observed.weights, self.x.shape[0]
        if held_out is not None:
            weights, n_rows = weights.copy(), n_rows - len(held_out)
            weights[held_out] = 0.0
        self.observed.check_informative(weights, held_out, settings)
        total = weights.sum()
        if not isinstance(self._design, CrossProducts):
            posed = pose_columns(self._design, self.observed, weights / total, held_out, settings)
            if _steps_share_gram(self.x, settings):
                posed = with_gram(posed, self.x, weights, settings)
        elif held_out is None:  # the products of all rows serve the folds too
            posed = pose_gram(self._design, settings, overwrite=False)
        else:
            rest = self._design.without(self.x, self._y, self.observed.weights, held_out)
            rest = rest or CrossProducts.of(self.x, self._y, weights)
            posed = pose_gram(rest, settings, overwrite=True)
        return _Problem(posed, n_rows, total)

    def _solve(
        self, problem: _Problem, settings: Settings, alpha: float | None = None, end: float = 0.0
    ) -> Path:
        posed, p = problem.posed, self.x.shape[1]
        alpha = settings.alpha if alpha is None else alpha
        unit = posed.y_scale[0] if settings.family == "gaussian" else 1.0
        if settings.lambdas is None:
            lambdas = np.full(settings.nlambda, FIRST_LAMBDA)
        else:
            lambdas = settings.lambdas / unit
        n_responses, ratios = len(posed.terms), np.empty(len(lambdas))
        sets, totals = np.zeros((4, p), np.uint32), np.zeros((layout.TOTAL_FIELDS, n_responses))
        work = layout.Work(*posed[:4], totals, sets, self.stop)
        states = _states(problem, settings, alpha, end / unit)
        state, pmax = states[0], settings.control.pmax
        room = min(pmax, 2 * problem.n_rows + 32) if alpha > 0 else pmax
        fits = np.zeros((len(lambdas), n_responses, 1 + room))
        solve_path(states, work, lambdas, ratios, fits)
        while state["status"] == layout.NEEDS_ROOM:
            more = min(2 * state["n_active"], pmax) + 1 - fits.shape[2]
            fits = np.pad(fits, [(0, 0), (0, 0), (0, more)])
            solve_path(states, work, lambdas, ratios, fits)

        count, warning = int(state["n_points"]), _cut_short(state, settings)
        if count == 0:
            raise UnfittedError(f"no lambda could be fitted: {warning}")
        active = sets[layout.ACTIVE, : state["n_stored"]].astype(np.int64)
        terms, slopes = posed.terms[0], fits[:count, :, 1 : 1 + len(active)]
        slopes *= terms[layout.UNIT][active] * posed.y_scale[:, None]
        shifts = np.einsum("lrk,k->lr", slopes, terms[layout.CENTRE][active])
        intercepts = posed.null.intercept + fits[:count, :, 0] - shifts
        if settings.family == "multinomial":
            intercepts -= intercepts.mean(axis=1, keepdims=True)
        if settings.family not in SEVERAL_RESPONSES:
            intercepts, slopes = intercepts[:, 0], slopes[:, 0]
        return Path(
            lambdas=_reported(lambdas[:count] * unit, settings),
            intercepts=intercepts,
            active=active,
            slopes=slopes if 2 * slopes.size > fits.size else slopes.copy(),
            n_columns=p,
            dev_ratio=ratios[:count],
            nulldev=float(posed.nulldev * problem.total_weight),
            npasses=int(state["passes"]) * _passes_counted(settings, n_responses),
            warning=warning,
            doubt=_doubt(state, settings, ratios[:count]),
        )


def _states(problem: _Problem, settings: Settings, alpha: float, end: float) -> layout.State:
    control, null, family = settings.control, problem.posed.null, settings.family
    ending, n_responses = _ENDINGS[family], len(problem.posed.terms)
    newton = family not in LEAST_SQUARES
    scale = null.half_deviance if newton else 2 * null.half_deviance / n_responses
    given = (
        settings.covariance_mode,
        newton and not settings.modified_newton,
        newton and settings.intercept,
        newton,
        settings.grouped,
        alpha,
        _lambda_step(problem.n_rows, len(settings.columns), settings),
        end,
        control.thresh,
        control.thresh * scale * (2 if family == "cox" else 1),
        control.maxit // _passes_counted(settings, n_responses),
        control.dfmax,
        control.pmax,
        0.0 if settings.has_zero_limit else control.fdev * ending.factor,
        control.mnlam - 1 if ending.looks_back else 1,
        ending.divisor,
        control.devmax,
        control.mnlam,
        null.half_deviance,
        null.saturated_loss,
    )
    return np.array([given + (0,) * len(layout.PROGRESS)], dtype=layout.STATE)


def _passes_counted(settings: Settings, n_responses: int) -> int:
    """R counts a pass of the grouped multinomial once for each class."""
    return n_responses if settings.grouped and settings.family == "multinomial" else 1


def _gram_pays(x: Any, settings: Settings) -> bool:
    """Whether one product of x with itself is quicker than residuals, and small beside x."""
    n, p = x.shape
    if x.size < _LEAST_DENSITY_FOR_GRAM * n * p:  # a sparse x's size counts its entries
        return False
    if p > 20 * (settings.control.dfmax + 2):  # the path will end after a few passes
        return False
    if p < 500:
        return bool(p <= 4 * n)
    n_lambdas = settings.nlambda if settings.lambdas is None else len(settings.lambdas)
    return bool(p <= min(x.size / p / 1.5, 100 * n_lambdas, 20 * settings.control.pmax))


def _steps_share_gram(x: Any, settings: Settings) -> bool:
    """Of the Newton families, only the grouped multinomial keeps its weights from step to step."""
    tall = isinstance(x, np.ndarray) and x.shape[0] >= x.shape[1]
    return (
        tall and settings.grouped and settings.family == "multinomial" and _gram_pays(x, settings)
    )


def _lambda_step(n: int, p: int, settings: Settings) -> float:
    if settings.lambdas is not None:
        return 0.0
    ratio = settings.lambda_min_ratio
    if ratio is None:
        ratio = 0.01 if n < p else 1e-4
    return max(ratio, settings.control.eps) ** (1 / max(settings.nlambda - 1, 1))


def _reported(lambdas: Floats, settings: Settings) -> Floats:
    if settings.lambdas is not None:
        return settings.lambdas[: len(lambdas)].copy()
    if lambdas[-1] == 0:
        raise InputError("no penalised column of x is correlated with y, so pass lambda_ yourself")
    if len(lambdas) > 2:
        lambdas[0] = math.exp(2 * math.log(lambdas[1]) - math.log(lambdas[2]))
    return lambdas


def _doubt(state: layout.State, settings: Settings, ratios: Floats) -> str | None:
    if settings.family == "cox" and (wild := (ratios < _DIVERGED_RATIO) | (ratios > 1)).any():
        return (
            f"the fit at lambda number {wild.argmax() + 1} has diverged, as R's does: its "
            "dev_ratio is not between 0 and 1. Use the larger lambdas only"
        )
    if state["still_from"] and settings.family not in LEAST_SQUARES:
        return (
            f"the fit stands still at lambda number {state['still_from'] + 1}, as a limit of 0 "
            "can make it. Rounding may end R's path there, so R may choose another model"
        )
    if state["separated"] and not settings.grouped:
        return (
            "at the smallest lambdas the classes are all but separated, with probabilities below "
            "1e-9. R's coefficients may differ there; a larger lambda_min_ratio avoids it"
        )
    if state["unrelated"] and not settings.covariance_mode:
        return (
            f"column {settings.columns[int(state['unrelated']) - 1]} is exactly uncorrelated with "
            "y, so rounding decides R's order of updates. The two may share only 3 digits, "
            "unless both use a smaller thresh"
        )
    return None


def _cut_short(state: layout.State, settings: Settings) -> str | None:
    status, control = state["status"], settings.control
    if status == layout.RUNNING:
        return None
    if status == layout.INTERRUPTED:
        raise KeyboardInterrupt
    point = f"lambda number {state['n_points'] + 1}"
    if status == layout.DIVERGED:
        return f"the fit diverged at {point}"
    if status == layout.OUT_OF_PASSES:
        return f"{point} did not converge within maxit={control.maxit} passes"
    return f"{point} needs more than pmax={control.pmax} predictors"
