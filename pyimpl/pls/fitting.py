"""From a checked problem to its components and their cross-validation."""

import math

import numpy as np
import pandas as pd

from pyimpl._errors import InputError, warn
from pyimpl._inputs import check_varies, whole_number
from pyimpl._moments import column_norms, standard_deviations
from pyimpl._problem import Problem
from pyimpl._types import Floats, Ints
from pyimpl.pca.compress import stand_in
from pyimpl.pls import solvers
from pyimpl.pls.algorithms import algorithm_for
from pyimpl.pls.crossval import CrossValidation, Validation, cross_validate
from pyimpl.pls.folds import Sample, check_divisors, recentred, shift_of
from pyimpl.pls.labels import Responses
from pyimpl.pls.results import Mvr

_LARGEST_SIZE = 1e60  # PLS squares products of x and y, which must neither overflow nor vanish


def fit_components(
    method: str,
    problem: Problem,
    center: bool,
    scale: bool,
    ncomp: int | None,
    segments: list[Ints],
    segment_type: str,
) -> Mvr:
    n_rows, p = problem.x.values.shape
    y = problem.y.reshape(n_rows, -1)
    names = pd.Index([problem.response]) if problem.y_labels is None else problem.y_labels
    responses = Responses(names)
    for column, name in zip(y.T, responses.names, strict=True):
        check_varies(column, name)
    ncomp = _component_count(ncomp, n_rows, p, max(map(len, segments), default=0))
    algorithm = algorithm_for(method, ncomp, (n_rows, p), y.shape[1])
    # Other data need a working copy as large as themselves, so the fit's own is made afterwards.
    tall = algorithm.shrink and n_rows > (p + y.shape[1] + 1) * (1 if segments else 4)
    sample, total = _sample(problem, y, center, scale) if tall else None, None
    with np.errstate(over="ignore", invalid="ignore"):
        shift = np.append(shift_of(problem.x.values, y, center), 0)
        if sample:
            short = stand_in(sample.table, shift)
            total = short.T @ short if segments else None
            whole = solvers.stacked(short[None, :, :p], short[None, :, p:-1].copy())
            del short
        else:
            whole = _all_rows(problem.x.values, y, shift[:-1], center)
        _check_sizes(np.append(whole.sizes, column_norms(whole.y)), problem, responses)
    divisors = _scale(whole, problem, center) if scale else np.ones(p)
    total_ss = float(np.vdot(whole.sizes, whole.sizes))
    components = algorithm.solver(whole, ncomp)
    del whole
    sample = sample or _sample(problem, y, center, scale)

    validation = None
    if segments:
        solver, shrink = algorithm.fold_solver, algorithm.shrink
        plan = CrossValidation(sample, shift, total, segments, solver, ncomp, shrink)
        validation = cross_validate(plan, problem.x.rows, responses, segment_type)
    warn_of_missing(int(np.count_nonzero(components.score_ss)), ncomp, validation)
    return Mvr(
        method=method,
        response=problem.response,
        validation=validation,
        _responses=responses,
        _sample=sample,
        _rows=problem.x.rows,
        _positions=None if problem.frame is None else problem.frame.positions,
        _predictors=problem.predictors,
        _x_means=shift[:p],
        _y_means=shift[p:-1],
        _divisors=divisors,
        _components=components,
        _signing=algorithm.signing,
        _total_ss=total_ss,
    )


def _sample(problem: Problem, y: Floats, center: bool, scale: bool) -> Sample:
    """The fit's own copy of the data."""
    p = len(problem.x.columns)
    table = np.empty((len(y), p + y.shape[1] + 1))
    table[:, :p], table[:, p:-1], table[:, -1] = problem.x.values, y, 1
    return Sample(table, problem.x.columns, center, scale)


def _all_rows(x: Floats, y: Floats, shift: Floats, center: bool) -> solvers.Problems:
    x, y = np.subtract(x, shift[: x.shape[1]], order="C"), y - shift[x.shape[1] :]
    return solvers.stacked(recentred(x, center)[None], recentred(y, center)[None])


def _scale(whole: solvers.Problems, problem: Problem, center: bool) -> Floats:
    """Scale ``whole`` in place, and return the divisors."""
    x, _, sizes = whole
    root_count = math.sqrt(len(problem.y) - 1)
    divisors = sizes[0] / root_count if center else standard_deviations(problem.x.values)
    check_divisors(divisors, problem.x.columns)
    x /= divisors
    sizes /= divisors
    return divisors


def _component_count(asked: int | None, n_rows: int, n_columns: int, n_held: int) -> int:
    most = min(n_rows - 1, n_columns)
    ncomp = most if asked is None else whole_number(asked, "ncomp")
    if ncomp > most:
        raise InputError(
            f"ncomp is {ncomp}, but {n_rows} rows and {n_columns} predictors allow at most {most}"
        )
    possible = n_rows - n_held - 1
    if possible < 1:
        raise InputError("the longest of the segments leaves fewer than two rows to fit")
    if asked is not None and ncomp > possible:
        message = f"ncomp reduced to {possible} due to cross-validation"
        warn(message)
    return min(ncomp, possible)


def _check_sizes(sizes: Floats, problem: Problem, responses: Responses) -> None:
    """``sizes`` are the lengths of the centred predictors and responses."""
    extreme = ~(sizes < _LARGEST_SIZE) | ((sizes > 0) & (sizes < 1 / _LARGEST_SIZE))
    p = len(problem.x.columns)
    extreme[p:] |= sizes[p:] == 0
    if extreme.any():
        name = [*problem.x.columns, *responses.names][int(extreme.argmax())]
        raise InputError(
            f"the spread of {name!r} is not between {1 / _LARGEST_SIZE:g} and {_LARGEST_SIZE:g}: "
            "use other units"
        )
    if not sizes[:p].any():
        raise InputError("every predictor is constant, so there are no components")


def warn_of_missing(n_existing: int, ncomp: int, validation: Validation | None) -> None:
    fewest = n_existing if validation is None else min(n_existing, validation._n_existing)
    if fewest < ncomp:
        where = "the data" if fewest == n_existing else "a training fold"
        message = f"only {fewest} of {ncomp} components exist in {where}: the rest add nothing"
        warn(message)
