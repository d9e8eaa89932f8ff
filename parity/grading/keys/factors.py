"""A wrong answer as the right one times a figure at hand, or times the ratio of two."""

import itertools
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from parity.diagnosis.catalogue import KnownCause, catalogue
from parity.grading.keys.agreement import share_a_centre
from parity.grading.keys.figures import Figures
from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.slips.slip import comes_out
from parity.grading.keys.summaries import COUNT, Figure

_UNITS = (7, 10, 12, 24, 52, 60, 100, 252, 365, 365.25, 1000)
_MOST_FITTED = 15  # parameters
_SAME = 1e-6
_FOR_A_RATIO = 1.0  # digits that one of so many ratios gains by chance


def rescaled(
    given: AnswerGrid, right: AnswerGrid, figures: Figures
) -> Iterator[tuple[KnownCause, AnswerGrid, float]]:
    """Each cause, the value that it gives, and the digits of a match that are owed to chance."""
    if not (given.numbers.size and right.is_numeric and right.numbers.size):
        return
    is_margin = share_a_centre(given, right)
    centre = right.numbers.mean() * is_margin
    own, wanted = (np.abs(grid.numbers - centre).max() for grid in (given, right))
    for cause, factor, chance in _like(own / wanted, figures.all) if own and wanted else ():
        if is_margin:
            words = f"The interval's centre is right, but not its margin. {cause.explanation}"
            cause = replace(cause, explanation=words)
        yield cause, replace(right, cells=centre + factor * (right.cells - centre)), chance


def _like(factor: float, figures: list[Figure]) -> Iterator[tuple[KnownCause, float, float]]:
    kinds: dict[str, dict[float, Figure]] = defaultdict(dict)
    for figure in (each for each in figures if each.kind and each.number > 0):
        kinds[figure.kind].setdefault(figure.number, figure)
    counts = [*kinds.pop(COUNT, ()), *_UNITS]
    for power, what in (1, "count"), (0.5, "root_of_count"):
        ways = {"lacking": [(n, 1.0) for n in counts], "extra": [(1.0, n) for n in counts]}
        for which, pairs in (ways | {"other": [*itertools.permutations(counts, 2)]}).items():
            if by := next((it for a, b in pairs if _is_near(it := (a / b) ** power, factor)), 0):
                yield catalogue()[f"{which}_{what}"], by, _FOR_A_RATIO * (which == "other")
                return
        for n, sign in itertools.product((n for n in counts if n > 2 * _MOST_FITTED), (1, -1)):
            lost = round(n - n / factor ** (sign / power))
            if 0 < lost <= _MOST_FITTED and _is_near(
                by := (n / (n - lost)) ** (sign * power), factor
            ):
                yield catalogue()["df_for_n"], by, _FOR_A_RATIO
                return
    for alike in kinds.values():
        for one in alike.values():
            for done, by in ("multiplied", one.number), ("divided", 1 / one.number):
                if _is_near(by, factor):
                    how = f"if it is {done} by {one.words} once too often"
                    yield comes_out("other_factor", how), by, 0
        for one, other in itertools.permutations(alike.values(), 2):
            if _is_near(by := one.number / other.number, factor):
                how = f"if {one.words} and {other.words} are mistaken for each other"
                yield comes_out("other_factor", how), by, _FOR_A_RATIO


def _is_near(number: float, other: float) -> bool:
    return abs(number / other - 1) < _SAME
