"""Finding a wrong number inside a calculation, without trying every number in every place.

Say the key has ``d <- gap / pooled``, and a student's d is 0.41 where 0.44 is right. For each piece
that holds one number, such as ``pooled``, the key runs with other numbers in its place until it
gives 0.41. That takes a few runs, by the secant method. Then the number that did it is looked up
among those that the student had at hand, and turns out to be the sd of all the rows.
"""

import math
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from dataclasses import replace

import numpy as np

from parity.grading.keys.agreement import GridMatch
from parity.grading.keys.attempt import Attempt, Start
from parity.grading.keys.figures import Figures, numbers_in
from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.key import Key
from parity.grading.keys.places import takes_df
from parity.grading.keys.slips.slip import Rank, Slip, slip
from parity.replay.syntax import Syntax

_MOST_RUNS = 12  # for each piece
_SOLVED = 1e-9
# What may be made of the right number.
_DONE_TO_IT: dict[str, Callable[[float], float]] = {
    "is squared where it should not be, or its root is not taken": np.square,
    "is not squared, or its root is taken where it should not be": np.sqrt,
    "is doubled, or not halved": lambda x: 2 * x,
    "is halved, or not doubled": lambda x: x / 2,
    "is one too large, as n is for n - 1": lambda x: x + 1,
    "is one too small, as n - 1 is for n": lambda x: x - 1,
    "is taken from 1, as the other tail or the other class's share is": lambda x: 1 - x,
    "is a percentage where a fraction belongs": lambda x: 100 * x,
    "is a fraction where a percentage belongs": lambda x: x / 100,
    "has the wrong sign": np.negative,
    "is inverted": np.reciprocal,
    "is on the log scale where it should not be": np.log,
    "is exponentiated where it should not be": np.exp,
}
_ROUNDED = "is rounded before it is used"


def stand_ins(
    attempt: Attempt,
    name: str,
    start: Start,
    figures: Figures,
    match: Callable[[AnswerGrid | None], GridMatch | None],
    deadline: float,
    is_near: bool,
) -> list[Slip]:
    """Slips that put a number in a piece's place, and may give the student's answer."""
    key, right = attempt.key, match(attempt.value(name, *start))
    if right is None or object in (right.cells.dtype, right.wanted.dtype) or not right.cells.size:
        return []
    with np.errstate(all="ignore"):
        worst = int(np.nan_to_num(np.abs(right.cells / right.wanted - 1)).argmax())
    target, before = (float(side.flat[worst]) for side in (right.cells, right.wanted))

    def entry(value: AnswerGrid | None) -> float:
        found = match(value)
        fits = found is not None and found.wanted.shape == right.wanted.shape
        return float(found.wanted.flat[worst]) if found is not None and fits else math.nan

    own = numbers_in(attempt, name, start)
    searches = {piece: secant(own[piece[0]], before, target) for piece in _pieces(key, own)}
    tries, solved = {piece: next(search) for piece, search in searches.items()}, {}
    while tries and time.monotonic() < deadline:
        edits = [_put(key, piece, x, "with another number").edit for piece, x in tries.items()]
        for piece, value in zip([*tries], attempt.edited_values(name, start, edits), strict=True):
            try:
                tries[piece] = searches[piece].send(entry(value))
            except StopIteration as end:
                del tries[piece]
                solved[piece] = end.value
    parents = key.script.nodes()
    named = (
        (order, piece, number, how)
        for piece, needed in solved.items()
        if math.isfinite(needed)
        for order, number, how in _names(own[piece[0]], needed, figures, parents[piece[0]])
        if not (is_near and order)  # only a figure, since the rest may be mere rounding
    )
    return [_put(key, *each[1:]) for each in sorted(named, key=lambda each: each[0])]


def _pieces(key: Key, nodes: Iterable[Syntax]) -> list[tuple[Syntax, ...]]:
    """Each alone, and then together with its repeats in one statement."""
    alike: dict[tuple[int, str], list[Syntax]] = {}
    for node in (nodes := list(nodes)):
        alike.setdefault((key.script.step_at(node.start), node.source(key.script.code)), []).append(
            node
        )
    repeated = (tuple(it) for it in alike.values() if len(it) > 1 and it[0].kind != "number")
    return [*((node,) for node in nodes), *repeated]


def _put(key: Key, piece: tuple[Syntax, ...], number: float, how: str) -> Slip:
    slips = [slip(key, node, f"({number!r})", "other_figure", how, Rank.SOUGHT) for node in piece]
    changes = tuple(change for each in slips for change in each.edit.changes)
    return replace(slips[0], edit=replace(slips[0].edit, changes=changes))


def secant(x: float, y: float, target: float) -> Generator[float, float, float]:
    """Yields an x and is sent its y, until that is the target. Returns that x, or NaN."""
    new_x = x * 0.99 if x else 0.01
    for _ in range(_MOST_RUNS):
        new_y = yield new_x
        if not math.isfinite(new_y):  # such as a probability above 1
            new_x = (x + new_x) / 2
            continue
        if abs(new_y - target) <= _SOLVED * min(abs(target), abs(target - y) * 1e6):
            return new_x
        if math.isclose(new_y, y, rel_tol=1e-14):
            break
        x, y, new_x = (
            new_x,
            new_y,
            _interpolated(np.array([x, new_x]), np.array([y, new_y]), target),
        )
    return math.nan


def _interpolated(x: np.ndarray, y: np.ndarray, target: float) -> float:
    """Most formulas are nearly a power of each number in them, so logarithms are tried first."""
    with np.errstate(all="ignore"):
        by_logs = x[0] * (x[1] / x[0]) ** (np.log(target / y[0]) / np.log(y[1] / y[0]))
    straight = x[0] + (x[1] - x[0]) * (target - y[0]) / (y[1] - y[0])
    return float(by_logs if 1e-30 < abs(by_logs) < 1e30 else straight)


def _names(
    own: float, needed: float, figures: Figures, parent: Syntax
) -> Iterator[tuple[int, float, str]]:
    """Numbers near the one that is needed, each with its rank among explanations and its words."""
    found = []
    if figure := figures.nearest(needed):
        found.append((0, figure.number, f"if {figure.words} is used where something else belongs"))
    if takes_df(parent) and own.is_integer():
        found.append((1, round(needed), f"with {needed:.0f} degrees of freedom"))
    with np.errstate(all="ignore"):
        done = [(words, float(change(own))) for words, change in _DONE_TO_IT.items()]
    done += [(_ROUNDED, round(own, decimals)) for decimals in range(5)]
    found += [(2, number, f"if a number in the calculation {words}") for words, number in done]
    if abs(needed) < 1e-6 * abs(own):
        yield 2, 0.0, "if a number in the calculation is left out, or taken to be 0"
    for order, number, how in found:
        if number != own and abs(number - needed) <= 1e-3 * min(abs(needed), abs(own - needed) * 9):
            yield order, float(number), how
