"""Putting a problem on glmnet's scale, in the tables that the kernels work on."""

import math
from typing import Any, NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Floats, Ints, Mask
from pyimpl.elnet import survival
from pyimpl.elnet.designs import (
    Columns,
    CrossProducts,
    SparseColumns,
    aligned_zeros,
    padded,
    read_only,
    table_width,
)
from pyimpl.elnet.families import LEAST_SQUARES, NullModel, null_model
from pyimpl.elnet.kernels import state as layout
from pyimpl.elnet.kernels.preparing import standardise_products
from pyimpl.elnet.observations import Observations
from pyimpl.elnet.settings import Settings

_MODELS: dict[tuple[str, bool], Any] = {
    ("gaussian", False): layout.Gaussian(),
    ("mgaussian", True): layout.MultiGaussian(),
    ("binomial", False): layout.Binomial(),
    ("poisson", False): layout.Poisson(),
    ("multinomial", False): layout.Multinomial(),
    ("multinomial", True): layout.GroupedMultinomial(layout.Gram(read_only(np.empty((0, 0))))),
}
_NO_ROWS = np.empty((1, 0, 0))


class Posed(NamedTuple):
    """A problem on the solver's scale, where a gaussian y has been centred and scaled."""

    model: Any
    design: Any
    terms: Floats
    rows: Floats
    y_scale: Floats  # (n_responses,)
    null: NullModel  # its deviance is on the solver's scale
    nulldev: float  # for weights that sum to 1, in the units of the data

    def copy(self) -> "Posed":
        """With tables of its own, since solving writes to them."""
        terms, rows = aligned_zeros(*self.terms.shape), self.rows
        terms[:] = self.terms
        if rows.size:
            rows = aligned_zeros(*rows.shape)
            rows[:] = self.rows
        return self._replace(terms=terms, rows=rows)


def pose_gram(products: CrossProducts, settings: Settings, *, overwrite: bool) -> Posed:
    p = len(products.varies)
    means, variances = products.moments()
    y_scale, null, nulldev = _least_squares_start(means[p:], variances[p:], settings)
    terms = _terms(means[:p], variances[:p], products.varies, y_scale, settings)
    units = np.concatenate([terms[0, layout.UNIT, :p], 1 / y_scale])
    gram = products.table if overwrite else aligned_zeros(*products.table.shape)
    standardise_products(products.table, means * (not settings.intercept), units, gram)
    terms[:, layout.GRADIENT] = gram[p:-1]
    model = _MODELS[settings.family, settings.grouped]
    return Posed(model, layout.Gram(read_only(gram[:p])), terms, _NO_ROWS, y_scale, null, nulldev)


def pose_columns(
    columns: Columns | SparseColumns,
    observed: Observations,
    shares: Floats,
    held_out: Ints | None,
    settings: Settings,
) -> Posed:
    n, family = len(shares), settings.family
    y, offset = observed.y.reshape(n, -1).T, observed.offset.reshape(n, -1).T
    fields = layout.GAUSSIAN_ROW_FIELDS if family in LEAST_SQUARES else layout.ROW_FIELDS
    table = aligned_zeros(len(y), fields, padded(n, 8))
    rows = table[:, :, :n]
    model: Any = _MODELS.get((family, settings.grouped))
    rows[:, layout.WORKING_WEIGHT] = shares
    if family in LEAST_SQUARES:
        y = y - offset
        means = y @ shares
        variances = (y - means[:, None]) ** 2 @ shares
        y_scale, null, nulldev = _least_squares_start(means, variances, settings)
        rows[:, layout.RESIDUAL] = shares * (y - null.intercept[:, None]) / y_scale[:, None]
    else:
        if observed.survival is not None:
            model = observed.survival.risk_sets(shares, held_out, efron=settings.efron)
            model = model._replace(offset=np.pad(offset[0], (0, table.shape[2] - n)))
            deviance = observed.survival.deviances(offset.T, shares, efron=settings.efron)[0]
            null = NullModel(np.zeros(1), survival.saturated_loss(model), deviance / 2)
        else:
            null = null_model(
                observed.y, shares, observed.offset, family, intercept=settings.intercept
            )
        y_scale, nulldev = np.ones(len(y)), 2 * null.half_deviance
        rows[:, layout.RESPONSE], rows[:, layout.WEIGHT] = y, shares
        rows[:, layout.LINK] = null.intercept[:, None] + offset
    terms = _terms(*columns.moments(shares), y_scale, settings)
    if settings.modified_newton:
        terms[:, layout.CURVATURE] /= 4
    return Posed(model, columns.for_kernels(), terms, table, y_scale, null, nulldev)


def with_gram(posed: Posed, x: Floats, weights: Floats, settings: Settings) -> Posed:
    """A grouped multinomial problem, whose steps all share one Gram matrix."""
    products, p = CrossProducts.of(x, np.empty((len(x), 0)), weights), x.shape[1]
    restored, table = products.moments()[0] * (not settings.intercept), products.table
    standardise_products(table, restored, posed.terms[0, layout.UNIT, :p], table)
    return posed._replace(model=layout.GroupedMultinomial(layout.Gram(read_only(table[:p]))))


def _least_squares_start(
    means: Floats, variances: Floats, settings: Settings
) -> tuple[Floats, NullModel, float]:
    centres = means if settings.intercept else np.zeros(len(means))
    spreads = variances if settings.intercept else variances + means * means
    nulldev = float(spreads.sum())
    if not 0 < nulldev < math.inf:
        raise InputError("y is too large or too small to square: rescale it")
    if settings.family == "gaussian":
        return np.sqrt(spreads), NullModel(centres, 0.0, 0.5), nulldev
    nulldev = float(variances.sum())  # R reports this even for a fit without intercepts
    squares = variances if settings.standardize_response else np.ones(len(means))
    return np.sqrt(squares), NullModel(centres, 0.0, (spreads / squares).sum() / 2), nulldev


def _terms(
    means: Floats, variances: Floats, varies: Mask, y_scale: Floats, settings: Settings
) -> Floats:
    usable = varies & ~settings.excluded
    if not usable.any():
        raise InputError("every column of x is constant or excluded")
    variances = np.where(usable, variances, 1.0)
    if not (variances.min() > 0 and variances.max() < math.inf):
        column = settings.columns[int(np.argmin((variances > 0) & (variances < math.inf)))]
        raise InputError(f"column {column} of x is too large or too small to square: rescale it")
    table = aligned_zeros(len(y_scale), layout.TERM_FIELDS, table_width(len(means) + len(y_scale)))
    terms = table[:, :, : len(means)].swapaxes(0, 1)
    scales = np.sqrt(variances) if settings.standardize else np.ones(len(means))
    if settings.intercept:
        terms[layout.CENTRE] = means
    else:
        variances += means * means
    terms[layout.UNIT] = usable / scales
    terms[layout.CURVATURE] = variances / (scales * scales)
    terms[layout.PENALTY] = settings.penalty_factor
    scales = scales / y_scale[:, None]
    terms[layout.LOWER] = settings.lower_limits * scales
    terms[layout.UPPER] = settings.upper_limits * scales
    return table
