"""The numbers that a student has at hand, each with words for it.

They are the numbers in the student's script, the student's other answers, the counts and summaries
of the key's data, the statistics of its models and tests, and the figures behind other answers.
"""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from parity.diagnosis.catalogue import KnownCause
from parity.grading.keys.attempt import Attempt, Start
from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.peeking import as_table, peeking, showing, tables_behind
from parity.grading.keys.places import operands
from parity.grading.keys.slips.slip import comes_out, helper
from parity.grading.keys.summaries import COUNT, Figure, summaries
from parity.replay.syntax import Syntax

_NEAR = 0.05  # a first sieve, which leaves room for rounding
_MOST_PIECES = 60


class Figures:
    """Those of one answer. Where two are equal, the one with the plainer words leads.

    For an answer that ``is_near``, only the data's summaries count. Any other number may be the
    right one, rounded.
    """

    def __init__(self, attempt: Attempt, name: str, start: Start, is_near: bool) -> None:
        key = attempt.key
        held = sorted({each for at in key.needs[name] for each in key.script.steps[at].sets})
        names = (f'"{it}"' for it in held if it != name and it.replace(".", "_").isidentifier())
        scope = "globalenv()" if key.script.language == "r" else "globals()"
        edits = [showing(key, name, helper(key, "parts", scope, *names)), *tables_behind(key, name)]
        parts, *values = attempt.edited_values(name, start, edits)
        tables = [*sorted(map(as_table, values), key=len)[::-1], *map(_as_column, values)]
        if is_near:
            self._parts, self.all = [], list(summaries(tables))
        else:
            self._parts = _labelled(parts)
            typed = (*attempt.script.behind(name).numbers, 1.0)
            self.all = [
                *(Figure(it, f"{it:.12g}", COUNT * it.is_integer()) for it in typed),
                *_answers(attempt, name),
                *summaries(tables),
                *(_of_part(label, number) for label, number in self._parts),
                *_behind_others(attempt, name),
            ]
        self._numbers = np.array([figure.number for figure in self.all])

    def nearest(self, number: float) -> Figure | None:
        with np.errstate(all="ignore"):
            gaps = np.abs(self._numbers / number - 1)
        near = np.flatnonzero(gaps <= min(np.nanmin(gaps, initial=np.inf) + 1e-10, 1e-3))
        return self.all[near[0]] if near.size else None

    def runs_like(self, given: AnswerGrid) -> Iterator[tuple[KnownCause, AnswerGrid]]:
        """Each run of a model's or test's statistics that is near the student's entries."""
        labels, numbers = list(zip(*self._parts, strict=True)) or ((), ())
        if not (given.is_numeric and 0 < (size := given.cells.size) <= len(numbers)):
            return
        runs = np.lib.stride_tricks.sliding_window_view(np.array(numbers), size)
        for at in np.flatnonzero(np.isclose(runs, given.flat, rtol=_NEAR, atol=0).all(axis=1)):
            first, last = (labels[place].split() for place in (at, at + size - 1))
            if what := " ".join(word for word in first if word in last):
                how = f'if "{what}" is read from a result, where another quantity is asked for'
                cells = runs[at].reshape(given.cells.shape, order="F")
                cause = comes_out("other_quantity", how)
                if "anova" in what:  # its F and its p-value are one slip
                    cause = KnownCause("other_anova_table", cause.explanation, once=True)
                yield cause, AnswerGrid(cells, (None,) * cells.ndim)


def numbers_in(attempt: Attempt, name: str, start: Start) -> dict[Syntax, float]:
    """The pieces behind an answer that hold one number, the nearest to the answer first."""
    key = attempt.key
    nodes = [n for n in operands(key) if key.script.step_at(n.start) in key.needs[name]]
    nodes = [n for n in nodes if n.text not in key.variables or key.variables[n.text].rows <= 1]
    nodes = sorted(nodes, key=lambda node: -key.script.step_at(node.start))[: 2 * _MOST_PIECES]
    values = attempt.edited_values(name, start, [peeking(key, name, node) for node in nodes])
    found = [
        (node, float(value.cells[0]))
        for node, value in zip(nodes, values, strict=True)
        if value is not None and value.is_numeric and value.numbers.size == value.cells.size == 1
    ]
    return dict(found[:_MOST_PIECES])


def _behind_others(attempt: Attempt, name: str) -> Iterator[Figure]:
    """Of the answers just before and after it, such as a pooled standard error."""
    key, at = attempt.key, attempt.computed.index(name)
    for other in attempt.computed[max(at - 2, 0) : at + 3]:
        if other != name and not attempt.answers[other].is_random:
            for node, number in numbers_in(attempt, other, Start(attempt.chosen)).items():
                if node.kind != "number" and key.script.step_at(node.start) not in key.needs[name]:
                    yield Figure(number, f"a figure that belongs in the calculation of {other}")


def _labelled(parts: AnswerGrid | None) -> list[tuple[str, float]]:
    """A label starts with its place in the list, as in ``31 logtest pvalue``."""
    if not (parts and parts.is_numeric and (labels := parts.labels[0])):
        return []
    words = (" ".join(label.split()[1:]) for label in labels)
    return list(zip(words, parts.cells.tolist(), strict=True))


def _of_part(label: str, number: float) -> Figure:
    words = f'"{label}" of a result' if label else "an entry of a table"
    return Figure(number, words, COUNT * bool(re.search(r"(?i)\bdf|parameter|nobs", label)))


def _answers(attempt: Attempt, name: str) -> Iterator[Figure]:
    for other, grid in attempt.grids.items():
        if other != name and grid.is_numeric and grid.cells.size == 1:
            yield Figure(float(grid.cells[0]), f"your {other}")


def _as_column(grid: AnswerGrid | None) -> pd.DataFrame:
    is_vector = grid is not None and grid.is_numeric and grid.cells.ndim == 1 < grid.cells.size
    return pd.DataFrame({"": grid.cells} if grid and is_vector else {})
