"""A recipe is one way to compute an answer: the task's way, with some switches thrown."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple


class Engine(NamedTuple):
    """How a ridge or lasso fit is made."""

    solver: str = "glmnet"  # or "sklearn"
    # "path" is glmnet's own, "single" the one lambda and "given" the student's.
    # Three numbers are 10^seq(from, to, length).
    grid: str | tuple[int, int, int] = "path"
    thresh: float = 1e-7
    exact: bool = False  # the lambda is added to the grid
    penalty: str = "glmnet"  # the scale of the reported value: see fits.glmnet_lambda


class Model(NamedTuple):
    """Everything that decides the coefficients, but for the tuning value."""

    method: str
    data: int = 0  # which of the answer's problems
    coding: str = ""
    lost: tuple[int, ...] = ()
    with_response: bool = False
    fit_on: str = "train"
    chosen_on_all: bool = False
    scaling: str = "train"  # or "all" rows; either with "_sample" for n - 1; or "none"
    raw_dummies: bool = False
    intercept: bool = True
    engine: Engine = Engine()


class Recipe(NamedTuple):
    model: Model
    at: str | float | None = None  # a tuning value, or the answer that holds it
    shift: int = 0  # the size used, less the size reported
    point: int | None = None  # a place on the path, whatever was reported
    nvmax: int | None = None
    score_on: str = "test"
    predict: str = ""
    report: str = ""
    pooled: bool = True


class Switch(NamedTuple):
    """``cost`` says how unusual it is, from 0 for what most people do."""

    causes: tuple[str, ...]
    cost: int
    changes: tuple[tuple[str, Any], ...]


class Candidate(NamedTuple):
    recipe: Recipe
    switches: tuple[Switch, ...] = ()
    causes: tuple[str, ...] = ()
    cost: int = 0


Axis = Sequence[Switch]  # at most one of them is thrown

USUAL = 3  # the most that a recipe may cost, if an answer has too few digits to be sure of it
MOST = 4


def switch(causes: str, cost: int, **changes: Any) -> Switch:
    return Switch(tuple(causes.split()), cost, tuple(changes.items()))


def changed(recipe: Recipe, changes: Iterable[tuple[str, Any]]) -> Recipe:
    for name, value in changes:
        if name in Model._fields:
            name, value = "model", recipe.model._replace(**{name: value})
        recipe = recipe._replace(**{name: value})
    return recipe


def combinations(plain: Recipe, axes: Iterable[Axis], most: int) -> list[Candidate]:
    """Every recipe that costs at most ``most``, likeliest first."""
    found = [Candidate(plain)]
    for axis in axes:
        found += [
            Candidate(
                changed(one.recipe, thrown.changes),
                (*one.switches, thrown),
                one.causes + thrown.causes,
                one.cost + thrown.cost,
            )
            for thrown in axis
            for one in found
            if one.cost + thrown.cost <= most
        ]
    return sorted(found, key=lambda one: (one.cost, len(one.causes)))
