"""The options of a search, checked."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, TypedDict, get_args

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import check_varies, flag, one_of, positions, whole_number
from pyimpl._problem import Problem
from pyimpl._types import Ints, Labels, Selection

Method: TypeAlias = Literal["exhaustive", "forward", "backward", "seqrep"]

# Beyond these, as in leaps, an exhaustive search needs really_big.
MOST_COEFFICIENTS = 50
MOST_NBEST = 40


class Options(TypedDict, total=False):
    """The options of ``regsubsets`` that apply to each search of a validation."""

    nvmax: int | None
    method: Method
    force_in: "Selection | None"
    force_out: "Selection | None"
    intercept: bool
    really_big: bool


@dataclass(frozen=True)
class Plan:
    method: Method
    columns: Ints  # positions in x: those forced in, then the free ones, then those forced out
    names: Labels  # in that order
    n_forced_in: int
    n_allowed: int  # forced in or free
    nvmax: int
    nbest: int
    intercept: bool
    nested: bool


def plan_search(
    problem: Problem,
    *,
    nbest: int = 1,
    nvmax: int | None = 8,
    method: Method = "exhaustive",
    force_in: "Selection | None" = None,
    force_out: "Selection | None" = None,
    intercept: bool = True,
    really_big: bool = False,
    nested: bool | None = None,
) -> Plan:
    names = problem.x.columns
    one_of(method, "method", get_args(Method))
    nbest = whole_number(nbest, "nbest")
    nvmax = len(names) if nvmax is None else whole_number(nvmax, "nvmax")
    intercept = flag(intercept, "intercept") and problem.intercept
    nested = nbest == 1 if nested is None else flag(nested, "nested")
    columns, n_forced_in, n_allowed = _arrange(names, force_in, force_out)
    if nvmax <= n_forced_in:
        raise InputError(f"nvmax is {nvmax}, but must exceed the {n_forced_in} columns of force_in")
    if not flag(really_big, "really_big") and method == "exhaustive":
        _check_affordable(len(names), intercept, nbest)
    _check_response(problem, intercept)
    ordered = names.take(columns) if n_forced_in or n_allowed < len(names) else names
    return Plan(method, columns, ordered, n_forced_in, n_allowed, nvmax, nbest, intercept, nested)


def _arrange(
    names: Labels, force_in: "Selection | None", force_out: "Selection | None"
) -> tuple[Ints, int, int]:
    inside, outside = np.zeros((2, len(names)), dtype=bool)
    if force_in is not None:
        inside[positions(force_in, names, "force_in")] = True
    if force_out is not None:
        outside[positions(force_out, names, "force_out")] = True
    if (inside & outside).any():
        raise InputError(f"force_in and force_out both have {names[inside & outside][0]!r}")
    if (inside | outside).all():
        raise InputError("force_in and force_out leave no predictor to choose")
    columns = np.argsort(outside.astype(int) - inside, kind="stable")
    return columns, int(inside.sum()), int((~outside).sum())


def _check_affordable(n_predictors: int, intercept: bool, nbest: int) -> None:
    if n_predictors + intercept > MOST_COEFFICIENTS or nbest > MOST_NBEST:
        cause = f"for nbest={nbest}" if nbest > MOST_NBEST else f"of {n_predictors} predictors"
        raise InputError(
            f"an exhaustive search {cause} can be very slow: "
            'pass really_big=True, or use method="forward"'
        )


def _check_response(problem: Problem, intercept: bool) -> None:
    counted = problem.y if problem.weights is None else problem.y[problem.weights > 0]
    if intercept or not counted.any():
        check_varies(counted, problem.response)
