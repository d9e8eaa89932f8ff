"""The predictors and response of a task, and the ways in which students arrange them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from pyimpl._types import Floats, Ints
from pyimpl.formula import model_frame


@dataclass(frozen=True, eq=False)
class Problem:
    x: Floats  # (n, p), without the intercept
    y: Floats  # (n,); zeros if the formula has no response
    columns: tuple[str, ...]
    labels: tuple[str, ...] = ()  # of the rows
    positions: Ints = field(default_factory=lambda: np.arange(0))  # of the rows, in the full data
    n_full: int = 0  # rows before incomplete ones were dropped
    factors: tuple[tuple[int, ...], ...] = ()  # the dummy columns of each
    response_at: int = 0  # the number of columns that precede the response in the data


def from_formula(formula: str, data: pd.DataFrame) -> Problem:
    frame = model_frame(formula, data, drop_unused_levels=True)
    coded = frame.matrix()
    x, assign = coded.values[:, coded.assign > 0], coded.assign[coded.assign > 0]
    columns = tuple(map(str, coded.columns[coded.assign > 0]))
    blocks = [np.flatnonzero(assign == term) for term in np.unique(assign)]
    factors = [
        tuple(block.tolist())
        for block in blocks
        if columns[block[0]] not in data and np.isin(x[:, block], (0, 1)).all()
    ]
    response = frame.terms.response
    earlier_terms = list(data).index(response) if response in data else 0
    return Problem(
        x=x,
        y=frame.response() if response else np.zeros(len(x)),
        columns=columns,
        labels=tuple(map(str, frame.rows)),
        positions=frame.positions,
        n_full=len(data),
        factors=tuple(factors),
        response_at=int((assign <= earlier_terms).sum()),
    )


def from_arrays(x: Floats, y: Floats, powers: int) -> Problem:
    """A student's simulated data. With ``powers``, x is one variable."""
    x = x.reshape(len(y), -1)
    if powers:
        x = x[:, :1] ** np.arange(1, powers + 1)
    return Problem(x, y, tuple(f"#{column}" for column in range(x.shape[1])))


def arranged(problem: Problem, coding: str, lost: tuple[int, ...], with_response: bool) -> Floats:
    """The predictors, with "all" levels of each factor or its dummies "last", or "orthogonal"."""
    x = problem.x
    if coding == "orthogonal":
        basis, triangle = np.linalg.qr(x - x.mean(axis=0))
        x = basis * np.sign(triangle.diagonal())  # as in poly(), each leads with a positive term
    dummies = {column for block in problem.factors for column in block}
    placed: list[tuple[bool, float, Floats]] = [
        (column in dummies, column, x[:, column])
        for column in range(x.shape[1])
        if column not in lost
    ]
    if "all" in coding:
        placed += [(True, block[0] - 0.25, 1 - x[:, block].sum(1)) for block in problem.factors]
    if with_response:
        placed.append((False, problem.response_at - 0.5, problem.y))
    placed.sort(key=lambda entry: (entry[0] and "last" in coding, entry[1]))
    return np.column_stack([values for _, _, values in placed])
