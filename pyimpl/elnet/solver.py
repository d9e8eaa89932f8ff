"""From arrays to a path: put the problem on glmnet's scale, run the kernel, and scale back."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Floats, Ints, Mask
from pyimpl.elnet.designs import (
    NO_COARSE_COPY,
    Columns,
    CrossProducts,
    aligned_zeros,
    padded,
    read_only,
    table_width,
)
from pyimpl.elnet.families import NullModel, null_model
from pyimpl.elnet.kernels import state as layout
from pyimpl.elnet.kernels.preparing import standardise_products
from pyimpl.elnet.kernels.schedule import solve_path
from pyimpl.elnet.observations import Observations
from pyimpl.elnet.path import Path
from pyimpl.elnet.settings import FAMILIES, Settings

FIRST_LAMBDA = 9.9e35  # R fits this, and reports another
_NO_ROWS = np.empty((layout.ROW_FIELDS, 0))


class _Posed(NamedTuple):
    """A problem on the solver's scale, where a gaussian y has been centred and scaled."""

    matrix: Floats
    terms: Floats
    rows: Floats
    y_scale: float
    null: NullModel

    def copy(self) -> "_Posed":
        """With tables of its own, since solving writes to them."""
        terms, rows = aligned_zeros(*self.terms.shape), aligned_zeros(*self.rows.shape)
        terms[:], rows[:] = self.terms, self.rows
        return self._replace(terms=terms, rows=rows)


class Solver:
    """Fits paths to ``x`` and to subsets of its rows. Several threads may share one."""

    def __init__(self, x: Floats, observed: Observations, settings: Settings) -> None:
        self.x, self.observed, self.settings = x, observed, settings
        self.stop = np.zeros(1, dtype=bool)
        self._gaussian = settings.family == "gaussian"
        self._y = observed.y - observed.offset if self._gaussian else observed.y
        self._design: CrossProducts | Columns
        with np.errstate(over="ignore", invalid="ignore"):  # _terms reports it
            if self._gaussian and _gram_pays(len(x), x.shape[1], settings):
                self._design = CrossProducts.of(x, self._y, observed.weights)
            else:
                self._design = Columns.of(x)

    @property
    def pass_cost(self) -> int:
        """The most numbers that one pass reads."""
        return self.x.size if isinstance(self._design, Columns) else self._design.sums.size

    def fit(self, held_out: Ints | None = None) -> Path:
        """The path for all rows but those ``held_out``."""
        return self._solve(*self._pose(held_out), self.settings.alpha, 0.0)

    def fit_each(self, ends: Mapping[float, float], held_out: Ints | None = None) -> list[Path]:
        """The path for each alpha, though only until it has passed the lambda ``ends[alpha]``."""
        posed, n_rows, total = self._pose(held_out)
        return [self._solve(posed.copy(), n_rows, total, *each) for each in ends.items()]

    def _pose(self, held_out: Ints | None) -> tuple[_Posed, int, float]:
        """The problem, its number of rows, and their total weight."""
        weights, n_rows = self.observed.weights, len(self.x)
        if held_out is not None:
            weights, n_rows = weights.copy(), n_rows - len(held_out)
            weights[held_out] = 0.0
        self.observed.check_informative(weights, held_out, self.settings)
        total = weights.sum()
        if isinstance(self._design, Columns):
            posed = self._pose_columns(self._design, weights / total)
        elif held_out is None:
            posed = self._pose_gram(self._design)
        else:
            rest = self._design.without(self.x, self._y, self.observed.weights, held_out)
            posed = self._pose_gram(rest or CrossProducts.of(self.x, self._y, weights))
        return posed, n_rows, total

    def _pose_gram(self, products: CrossProducts) -> _Posed:
        p = len(products.varies)
        means, variances = products.moments()
        y_scale, null = self._gaussian_start(means[p], variances[p])
        terms = _terms(means[:p], variances[:p], products.varies, y_scale, self.settings)
        units = np.append(terms[layout.UNIT, :p], 1 / y_scale)
        # A fold's own products can be overwritten. Those of all rows serve the other folds.
        gram = aligned_zeros(*products.table.shape) if products is self._design else products.table
        standardise_products(products.table, means * (not self.settings.intercept), units, gram)
        terms[layout.GRADIENT] = terms[layout.FIRST_GRADIENT] = gram[p]
        return _Posed(read_only(gram[:p]), terms, _NO_ROWS, y_scale, null)

    def _pose_columns(self, columns: Columns, shares: Floats) -> _Posed:
        settings, y, offset = self.settings, self._y, self.observed.offset
        table = aligned_zeros(layout.ROW_FIELDS, padded(len(y), 8))
        rows = table[:, : len(y)]
        if self._gaussian:
            mean = float(shares @ y)
            y_scale, null = self._gaussian_start(mean, float(shares @ (y - mean) ** 2))
            rows[layout.WORKING_WEIGHT] = shares
            rows[layout.RESIDUAL] = shares * (y - null.intercept) / y_scale
        else:
            y_scale = 1.0
            null = null_model(y, shares, offset, settings.family, intercept=settings.intercept)
            rows[layout.RESPONSE], rows[layout.WEIGHT] = y, shares
            rows[layout.LINK] = null.intercept + offset
        terms = _terms(*columns.moments(shares), columns.varies(shares), y_scale, settings)
        terms[[layout.COARSE_STEP, layout.COARSE_CENTRE], : self.x.shape[1]] = columns.coarse_scale
        if settings.modified_newton:
            terms[layout.CURVATURE] /= 4
        return _Posed(columns.values, terms, table, y_scale, null)

    def _gaussian_start(self, mean: float, variance: float) -> tuple[float, NullModel]:
        centre = mean if self.settings.intercept else 0.0
        spread = variance + (mean - centre) ** 2
        if not 0 < spread < math.inf:
            raise InputError("y is too large or too small to square: rescale it")
        return math.sqrt(spread), NullModel(centre, 0.0, spread / 2)

    def _solve(
        self, posed: _Posed, n_rows: int, total_weight: float, alpha: float, end: float
    ) -> Path:
        settings, p = self.settings, self.x.shape[1]
        if settings.lambdas is None:
            lambdas = np.full(settings.nlambda, FIRST_LAMBDA)
        else:
            lambdas = settings.lambdas / posed.y_scale
        coarse = self._design.coarse if isinstance(self._design, Columns) else NO_COARSE_COPY
        sets = np.zeros((4, p), dtype=np.uint32)
        work = layout.Work(posed.matrix, coarse, posed.terms, posed.rows, sets, self.stop)
        states = self._states(posed.null, n_rows, alpha, end / posed.y_scale)
        shifts, ratios = np.empty((2, len(lambdas)))
        betas = solve_path(states, work, lambdas, shifts, ratios)

        state = states[0]
        count, warning = int(state["n_points"]), _cut_short(state, settings)
        if count == 0:
            raise InputError(f"no lambda could be fitted: {warning}")
        active = sets[layout.ACTIVE, : state["n_stored"]].astype(np.int64)
        slopes = betas[:count, : len(active)] * (posed.terms[layout.UNIT][active] * posed.y_scale)
        centres = posed.terms[layout.CENTRE][active]
        return Path(
            lambdas=_reported(lambdas[:count] * posed.y_scale, settings),
            intercepts=posed.null.intercept + shifts[:count] - slopes @ centres,
            active=active,
            slopes=slopes,
            n_columns=p,
            dev_ratio=ratios[:count],
            nulldev=float(2 * posed.null.half_deviance * total_weight),
            npasses=int(state["passes"]),
            warning=warning,
        )

    def _states(self, null: NullModel, n_rows: int, alpha: float, end: float) -> layout.State:
        settings, control = self.settings, self.settings.control
        given = (
            FAMILIES.index(settings.family),
            isinstance(self._design, CrossProducts),
            settings.covariance_mode,
            not self._gaussian and not settings.modified_newton,
            not self._gaussian and settings.intercept,
            alpha,
            _lambda_step(n_rows, self.x.shape[1], settings),
            end,
            control.thresh * (1.0 if self._gaussian else null.half_deviance),
            control.maxit,
            control.dfmax,
            control.pmax,
            0.0 if settings.has_zero_limit else control.fdev,
            control.devmax,
            control.mnlam,
            null.half_deviance,
            null.saturated_loss,
        )
        return np.array([given + (0,) * len(layout.PROGRESS)], dtype=layout.STATE)


def _gram_pays(n: int, p: int, settings: Settings) -> bool:
    """Whether one product of x with itself is quicker than residuals, and small beside x."""
    if p < 500:
        return p <= 4 * n
    n_lambdas = settings.nlambda if settings.lambdas is None else len(settings.lambdas)
    return p <= min(n / 1.5, 100 * n_lambdas, 20 * settings.control.pmax)


def _terms(
    means: Floats, variances: Floats, varies: Mask, y_scale: float, settings: Settings
) -> Floats:
    usable = varies & ~settings.excluded
    if not usable.any():
        raise InputError("every column of x is constant or excluded")
    variances = np.where(usable, variances, 1.0)
    if not (variances.min() > 0 and variances.max() < math.inf):
        column = settings.columns[int(np.argmin((variances > 0) & (variances < math.inf)))]
        raise InputError(f"column {column} of x is too large or too small to square: rescale it")
    table = aligned_zeros(layout.TERM_FIELDS, table_width(len(means)))
    terms = table[:, : len(means)]
    scales = np.sqrt(variances) if settings.standardize else np.ones(len(means))
    if settings.intercept:
        terms[layout.CENTRE] = means
    else:
        variances += means * means
    terms[layout.UNIT] = usable / scales
    terms[layout.CURVATURE] = variances / (scales * scales)
    terms[layout.PENALTY] = settings.penalty_factor
    scales /= y_scale
    terms[layout.LOWER] = settings.lower_limits * scales
    terms[layout.UPPER] = settings.upper_limits * scales
    return table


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
