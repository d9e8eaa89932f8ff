"""The numbers that a student has at hand, each with words for it.

They are the counts and summaries of the key's data, the statistics of its models and tests, the
student's other answers, and the numbers in the student's script.
"""

import itertools
import re
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from parity.diagnosis.catalogue import KnownCause, catalogue
from parity.grading.keys.attempt import Attempt, Start
from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.peeking import as_table, groupings, showing, tables_behind
from parity.grading.keys.slips.slip import comes_out

_STATISTICS = {
    "mean": "mean", "median": "median", "std": "standard deviation", "var": "variance",
    "sem": "standard error of the mean", "sum": "sum", "min": "minimum", "max": "maximum",
}  # fmt: skip
_MOST_COLUMNS, _MOST_GROUPINGS = 30, 10
_NEAR = 0.05  # a first sieve, which leaves room for rounding
_SAME = 1e-6
_LEAST_MOST_COUNT = 400  # days in a year are among them


class Figure(NamedTuple):
    number: float
    words: str
    kind: str = ""  # two of one kind are the same statistic, of different rows


class Figures:
    """Those of one answer. Where two are equal, the one with the plainer words leads."""

    def __init__(self, attempt: Attempt, name: str, start: Start) -> None:
        key = attempt.key
        held = sorted({each for at in key.needs[name] for each in key.script.steps[at].sets})
        held = [each for each in held if each != name and each.replace(".", "_").isidentifier()]
        names, in_r = ", ".join(f'"{each}"' for each in held), key.script.language == "r"
        parts = f".parts(c({names}))" if in_r else f"_key.methods.parts(globals(), [{names}])"
        edits = [showing(key, name, parts), *tables_behind(key, name)]
        self._parts, *values = attempt.edited_values(name, start, edits)
        tables = sorted(map(as_table, values), key=len, reverse=True)
        self._most_rows = max(map(len, tables), default=0)
        tables += map(_as_column, values)
        self.all = [
            *(Figure(n, f"{n:.12g}") for n in (*attempt.script.behind(name).numbers, 1)),
            *_answers(attempt, name),
            *(each for table in tables for each in _summaries(table, self._most_rows)),
            *(Figure(number, _words_of_part(label)) for label, number in self._labelled_parts()),
        ]
        self._numbers = np.array([figure.number for figure in self.all])

    def nearest(self, number: float) -> Figure | None:
        with np.errstate(all="ignore"):
            gaps = np.abs(self._numbers / number - 1)
        near = np.flatnonzero(gaps <= min(np.nanmin(gaps, initial=np.inf) + 1e-10, 1e-3))
        return self.all[near[0]] if near.size else None

    def runs_like(self, given: AnswerGrid) -> Iterator[tuple[KnownCause, AnswerGrid]]:
        """Each run of a model's or test's statistics that is near the student's entries."""
        labels, numbers = list(zip(*self._labelled_parts(), strict=True)) or ((), ())
        if not (given.is_numeric and 0 < (size := given.cells.size) <= len(numbers)):
            return
        runs = np.lib.stride_tricks.sliding_window_view(np.array(numbers), size)
        for at in np.flatnonzero(np.isclose(runs, given.flat, rtol=_NEAR, atol=0).all(axis=1)):
            first, last = (labels[place].split() for place in (at, at + size - 1))
            if what := " ".join(word for word in first if word in last):
                how = f'if "{what}" is read from a result, where another quantity is asked for'
                cells = runs[at].reshape(given.cells.shape, order="F")
                yield comes_out("other_quantity", how), AnswerGrid(cells, (None,) * cells.ndim)

    def factors_like(self, factor: float) -> Iterator[tuple[KnownCause, float, float]]:
        """What may make an answer so many times too large: a cause, its factor, and the digits
        that any such factor would match by chance."""
        for power in 1, 2:
            ratio, most = factor**power, max(self._most_rows, _LEAST_MOST_COUNT)
            counts = Fraction(min(ratio, 1 / ratio)).limit_denominator(most)
            if 0 < counts < 1:
                counts = counts if ratio < 1 else 1 / counts
                chance = np.log10(counts.numerator * counts.denominator) - 3
                yield _of_counts(counts, power), float(counts) ** (1 / power), chance
        summaries = [figure for figure in self.all if figure.kind and figure.number]
        for figure in summaries:
            for done, by in ("multiplied", figure.number), ("divided", 1 / figure.number):
                if abs(by / factor - 1) < _SAME:
                    how = f"if it is {done} by {figure.words} once too often"
                    yield comes_out("other_factor", how), by, 0
        kinds = itertools.groupby(sorted(summaries, key=_kind), _kind)
        for one, other in (two for _, alike in kinds for two in itertools.permutations(alike, 2)):
            if abs(one.number / other.number / factor - 1) < _SAME:
                how = f"if {one.words} and {other.words} are mistaken for each other"
                yield comes_out("other_factor", how), one.number / other.number, 1

    def _labelled_parts(self) -> list[tuple[str, float]]:
        """A label starts with its place in the list, as in ``31 logtest pvalue``."""
        if not (self._parts and self._parts.is_numeric and (labels := self._parts.labels[0])):
            return []
        words = (label.partition(" ")[2].strip() for label in labels)
        return list(zip(words, self._parts.cells.tolist(), strict=True))


def _kind(figure: Figure) -> str:
    return figure.kind


def _of_counts(ratio: Fraction, power: int) -> KnownCause:
    which = "lacking" if ratio.denominator == 1 else "extra" if ratio.numerator == 1 else "other"
    return catalogue()[f"{which}_{'count' if power == 1 else 'root_of_count'}"]


def _words_of_part(label: str) -> str:
    label = re.sub(r"\s+", " ", label)
    return f'"{label}" of a result' if label else "an entry of a table"


def _answers(attempt: Attempt, name: str) -> Iterator[Figure]:
    for other, grid in attempt.grids.items():
        if other != name and grid.is_numeric and grid.cells.size == 1:
            yield Figure(float(grid.cells[0]), f"your {other}")


def _as_column(grid: AnswerGrid | None) -> pd.DataFrame:
    is_vector = grid is not None and grid.is_numeric and grid.cells.ndim == 1 < grid.cells.size
    return pd.DataFrame({"some of the values": grid.cells} if grid and is_vector else {})


def _summaries(table: pd.DataFrame, most_rows: int) -> Iterator[Figure]:
    if table.empty:
        return
    numbers = table.select_dtypes("number").iloc[:, :_MOST_COLUMNS]
    is_vector, is_whole = table.shape[1] == 1, len(table) == most_rows
    parts = [
        (" in all the rows" if is_whole else " in a part of the rows" * (not is_vector), numbers)
    ]
    for column in groupings(table)[:_MOST_GROUPINGS] if not is_vector else ():
        yield Figure(table[column].nunique(), f"the number of groups of {column}")
        yield from _across_groups(numbers.groupby(table[column]), column)
        for level, rows in numbers.groupby(table[column]):
            said = f"{level:g}" if isinstance(level, float) else level
            parts.append((f" where {column} is {said}", rows))
    for where, rows in parts:
        count = f"the number of rows{where if 'where' in where else ''}"
        yield Figure(len(rows), count if is_whole or "where" in where else "another count of rows")
        yield from (Figure(len(rows) - less, f"a count of rows less {less}") for less in (1, 2))
        for statistic, words in _STATISTICS.items():
            for column, number in getattr(rows, statistic)().items():
                yield Figure(number, f"the {words} of {column}{where}", f"{statistic} {column}")


def _across_groups(groups: Any, by: str) -> Iterator[Figure]:
    variances, df = groups.var(), groups.count() - 1
    found = {
        "unweighted mean of the groups' means": groups.mean().mean(),
        "mean of the groups' standard deviations": (variances**0.5).mean(),
        "root of the unweighted mean of the groups' variances": variances.mean() ** 0.5,
        "pooled standard deviation": ((variances * df).sum() / df.sum()) ** 0.5,
    }
    for words, numbers in found.items():
        yield from (Figure(n, f"the {words} of {column} by {by}") for column, n in numbers.items())
