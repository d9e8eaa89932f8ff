"""``cv_glmnet``."""

from __future__ import annotations

from typing import Any

import numpy as np

from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._inputs import Matrix, as_vector, check_aligned, flag, one_of, whole_number
from pyimpl._threads import one_blas_thread
from pyimpl._types import Floats, Ints, MatrixLike, VectorLike
from pyimpl._unported import refusal
from pyimpl.elnet.curve import CvGlmnet, RelaxedCurves
from pyimpl.elnet.entrance import DEFAULTS, check_settings
from pyimpl.elnet.fit import Glmnet, warn_about
from pyimpl.elnet.fitting import interruptibly, solver_for
from pyimpl.elnet.measures import HIGHER_IS_BETTER, choose_measure
from pyimpl.elnet.observations import check_observations
from pyimpl.elnet.predictors import as_predictors, far_origin, screened
from pyimpl.elnet.settings import as_lambdas
from pyimpl.elnet.validation import Validation
from pyimpl.rng import Seed, as_rng

_LEAST_FOLDS = 3
_LEAST_GROUPED_FOLD = 3
_LEAST_UNGROUPED_COX_FOLD = 10
_KNOWN = (*DEFAULTS, "type_measure", "nfolds", "foldid", "gamma", "rng")


@any_frame
def cv_glmnet(
    x: MatrixLike,
    y: Any,
    *,
    weights: VectorLike | None = None,
    offset: MatrixLike | None = None,
    type_measure: str = "default",
    nfolds: int = 10,
    foldid: VectorLike | None = None,
    alignment: str = "lambda",
    grouped: bool = True,
    keep: bool = False,
    gamma: VectorLike = (0, 0.25, 0.5, 0.75, 1),
    rng: Seed = None,
    **options: Any,
) -> CvGlmnet:
    """K-fold cross-validation of ``glmnet``: R's ``cv.glmnet``, checked against version 5.0.

    Parameters
    ----------
    x, y, weights, offset
        As in ``glmnet``.
    type_measure : {"default", "deviance", "mse", "mae", "class", "auc", "C"}
        What is measured on the held-out rows. ``glmnet_measures()`` lists each family's.
    nfolds : int
        The number of folds to draw, at least 3.
    foldid : vector, optional
        Each row's fold, from 1, in place of drawn ones.
    alignment : {"lambda", "fraction"}
        Match the folds' fits by their lambdas, or by their places on the path.
    grouped : bool
        Take the standard error over folds, not over rows. For the Cox deviance: measure a fold by
        what it adds to the other rows' deviance, not on its own.
    keep : bool
        Keep each row's held-out linear predictor, as ``fit_preval``.
    gamma : list of float
        With ``relax=True``, the blends of the penalised (1) and unpenalised (0) fits to try.
    rng : int or RNG, optional
        ``rng=1`` draws the folds that follow ``set.seed(1)``.
    **options
        Those of ``glmnet``, such as ``family``, ``alpha`` and ``relax``.

    Returns
    -------
    CvGlmnet
        With ``lambda_min``, ``lambda_1se``, ``cvm``, ``cvsd``, ``coef``, ``predict`` and ``plot``.
        The choices that involve gamma are in its ``relaxed``.

    Notes
    -----
    ``foldid`` is always kept, and ``index`` counts from 0. There is no ``parallel``, since folds
    run on all cores.

    Examples
    --------
    >>> from pyimpl import cv_glmnet, dataset
    >>> cars = dataset("mtcars")
    >>> cv = cv_glmnet(cars.drop(columns="mpg"), cars["mpg"], rng=1)
    >>> round(cv.lambda_min, 4), int(cv.nzero[cv.index["min"]])
    (0.6648, 4)
    """
    for name in options.keys() - DEFAULTS.keys():
        raise refusal("cv_glmnet", name, _KNOWN)
    matrix = as_predictors(x)
    shared = check_settings(matrix.columns, **options)
    if (shared.nlambda if shared.lambdas is None else len(shared.lambdas)) < 2:
        raise InputError("cross-validation needs at least 2 values of lambda_ to choose between")
    family, n = shared.family, len(matrix.rows)
    observed = check_observations(matrix, y, family=family, weights=weights, offset=offset)
    check_aligned(y=y, foldid=foldid)
    folds = _draw_folds(n, nfolds, rng) if foldid is None else _check_folds(foldid, matrix)
    measure = choose_measure(type_measure, family, n / folds.max())
    grouped = _may_group(flag(grouped, "grouped"), n / folds.max(), family, measure)
    by_fraction = one_of(alignment, "alignment", ("lambda", "fraction")) == "fraction"
    by_fraction &= shared.lambdas is None
    gammas = _check_gammas(gamma) if shared.relax else np.ones(1)
    settings, by_fold = screened(shared, matrix, y, weights), [shared] * folds.max()
    if shared.screen is not None:
        trainings = ((folds != fold).nonzero()[0] for fold in range(1, folds.max() + 1))
        by_fold = [screened(shared, matrix, y, weights, rows) for rows in trainings]

    origin = far_origin(matrix.values) if settings.intercept else None
    with one_blas_thread(scipy=False):
        solver = solver_for(
            matrix.values if origin is None else matrix.values - origin, observed, settings
        )
        scored = gammas if gammas[-1] == 1 else np.append(gammas, 1.0)
        validation = Validation(
            solver, folds, by_fold, measure, grouped, flag(keep, "keep"), by_fraction, scored
        )
        path, means, errors, links, remarks = interruptibly(validation.run, solver)

    if origin is not None:
        path = path.moved_by(origin, centred=family == "multinomial")
    warn_about(path)
    if remarks:
        warn(remarks[0])
    defined = ~np.isnan(errors[-1])
    if not defined.any():
        raise InputError(f"type_measure={measure!r} is undefined at every lambda for these folds")
    has_weights, has_offset = weights is not None, offset is not None
    fit = Glmnet(path, settings, n, observed.classes, matrix.labelled, has_weights, has_offset)
    lambdas, nzero = path.lambdas[defined], _nzero(fit)[defined]
    means, errors, relaxed = means[:, defined], errors[:, defined], None
    if settings.relax:
        asked = slice(len(gammas))
        relaxed = RelaxedCurves(gammas, lambdas, means[asked], errors[asked], nzero, measure)
    elif links is not None:
        links = links[0]
    return CvGlmnet(
        lambdas, means[-1], errors[-1], nzero, measure, folds, fit, links, matrix.rows, relaxed
    )


def _nzero(fit: Glmnet) -> Ints:
    """R counts a grouped fit's intercept too. Of classes' own counts it takes the median."""
    if fit.responses is None:
        return fit.df
    if fit.settings.grouped:
        return fit.df + (fit.path.intercepts[:, 0] != 0)
    counts = np.count_nonzero(fit.path.slopes, axis=2)
    return np.ceil(np.median(counts, axis=1)).astype(np.int64)


def _check_gammas(given: VectorLike) -> Floats:
    gammas = np.unique(as_lambdas(given, "gamma"))
    if gammas[-1] > 1:
        raise InputError(f"gamma must be from 0 to 1, not {gammas[-1]:g}")
    return gammas


def _draw_folds(n: int, nfolds: int, rng: Seed) -> Ints:
    count = min(whole_number(nfolds, "nfolds", least=_LEAST_FOLDS), n)
    if count < _LEAST_FOLDS:
        raise InputError(f"x has {n} rows, but cross-validation needs at least {_LEAST_FOLDS}")
    return np.asarray(as_rng(rng).sample(range(n)), dtype=np.int64) % count + 1


def _check_folds(foldid: VectorLike, x: Matrix) -> Ints:
    given = as_vector(foldid, "foldid", like=x)
    used = np.unique(given)
    if used[0] == 0:
        raise InputError("foldid counts from 1, as in R, but has a 0: add 1 to it")
    if not np.array_equal(used, np.arange(1, len(used) + 1)):
        raise InputError("foldid must use each whole number from 1 to the number of folds")
    if len(used) < _LEAST_FOLDS:
        raise InputError(f"foldid has {len(used)} folds, but at least {_LEAST_FOLDS} are needed")
    return given.astype(np.int64)


def _may_group(grouped: bool, rows_per_fold: float, family: str, measure: str) -> bool:
    if measure in HIGHER_IS_BETTER:
        return True
    if family == "cox":
        if not grouped and rows_per_fold < _LEAST_UNGROUPED_COX_FOLD:
            warn(f"grouped=True is used, since folds have under {_LEAST_UNGROUPED_COX_FOLD} rows")
            return True
    elif grouped and rows_per_fold < _LEAST_GROUPED_FOLD:
        warn(f"grouped=False is used, since folds have fewer than {_LEAST_GROUPED_FOLD} rows")
        return False
    return grouped
