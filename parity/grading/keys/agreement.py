"""Whether a student's value is the key's."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from parity.basics.errors import ParityError
from parity.comparison import rules
from parity.comparison.judging import Comparison, verdict_only
from parity.comparison.tolerances import (
    ANSWER_FLOOR,
    ANSWER_NOISE,
    COARSEST_ROUNDING,
    LEAST_ROUNDED_DIGITS,
    MOST_ANSWER_FLOOR,
    ROUNDED_AWAY,
    SOLVERS_AS_A_RULE,
    USER_PORTS,
)
from parity.grading.keys.arranging import CellArray, arrangements, in_order_of, ranks_other_names
from parity.grading.keys.dates import MONTHS, month_number
from parity.grading.keys.grids import AnswerGrid, plain_text
from parity.grading.keys.key import KeyAnswer

_SHUFFLED = 10  # so many distinct numbers are recognised in any order
_TWO_DECIMALS = 0.00501  # the most that rounding to them moves a number
_YES_OR_NO = {"no": 0.0, "yes": 1.0}


@dataclass(frozen=True)
class GridMatch:
    comparison: Comparison
    cells: CellArray  # the student's entries, in the key's order
    wanted: CellArray  # the key's, facing the same way
    gap: float = math.inf  # the least slack at which the two would agree

    def __bool__(self) -> bool:
        return bool(self.comparison)


def match(
    answer: KeyAnswer,
    given: AnswerGrid,
    expected: AnswerGrid | None,
    *,
    slack: float = 0,
    coarse: bool = False,
) -> GridMatch | None:
    """The reading of the student's value that comes nearest. None if there is none.

    ``slack`` is a relative allowance for a solver. With ``coarse``, even a number of one or two
    digits stands for all that rounds to it.
    """
    if expected is None:
        return None
    nearest = None
    try:
        if given.other is not None or expected.other is not None:
            return _of_models(given, expected, slack)
        if not (given.cells.size and expected.cells.size):
            sizes = given.cells.size, expected.cells.size
            return GridMatch(_verdict(*sizes), given.cells, expected.cells)
        for cells, wanted in _readings(answer, given, expected):
            with np.errstate(all="ignore"):
                written = None if given.is_exact else given.written
                found = _compared(answer, cells, wanted, written, slack, coarse)
            if found:
                return found
            nearest = found if nearest is None or found.gap < nearest.gap else nearest
    except ParityError:
        return None
    return nearest


def _verdict(own: Any, wanted: Any, *allowed: rules.Rule) -> Comparison:
    return verdict_only(own, reference=wanted, digits=USER_PORTS.digits, rules=allowed)


def _of_models(given: AnswerGrid, expected: AnswerGrid, slack: float) -> GridMatch:
    own, wanted = (grid.cells if grid.other is None else grid.other for grid in (given, expected))
    comparison = _verdict(own, wanted, *([rules.within(relative=slack)] if slack else []))
    return GridMatch(comparison, np.empty(0), np.empty(0), 10 ** -(comparison.digits or 0))


def is_partition(answer: KeyAnswer, cells: CellArray) -> bool:
    """Each row's cluster, and not a figure for each cluster."""
    if answer.up_to != "labels" or cells.ndim != 1:
        return False
    labels = set(cells)
    are_codes = cells.dtype == object or labels <= set(range(-1, len(labels) + 2))
    return are_codes and len(labels) <= len(cells) * 2 / 3


def _readings(
    answer: KeyAnswer, given: AnswerGrid, expected: AnswerGrid
) -> Iterator[tuple[CellArray, CellArray]]:
    if answer.is_ranked:
        if ranks_other_names(given, expected):
            return
        given = replace(given, labels=(None,) * given.cells.ndim)
    for cells, wanted in arrangements(given, expected, answer.key):
        if is_partition(answer, wanted):
            yield cells, wanted
            continue
        if given.is_numeric != expected.is_numeric:
            cells, wanted = _as_classes(cells, wanted)
        yield cells, wanted
        # A value for each test row comes in the order in which the student drew those rows.
        is_shuffled = answer.by_row and len(set(wanted.flat)) >= _SHUFFLED
        if answer.up_to in ("order", "labels") or is_shuffled:
            yield in_order_of(cells, wanted), wanted
        if answer.up_to == "labels" and wanted.ndim == 2:
            yield in_order_of(cells.T, wanted.T).T, wanted


def _as_classes(cells: CellArray, wanted: CellArray) -> tuple[CellArray, CellArray]:
    """No and Yes, or any two classes in their order, as 0 and 1, in the key's own spelling."""
    texts, numbers = (cells, wanted) if cells.dtype == object else (wanted, cells)
    classes = sorted(set(map(str, texts.flat)))
    if all(map(month_number, classes)):
        return _as_months(cells, wanted)
    codes = {name: _YES_OR_NO.get(name.casefold()) for name in classes}
    if len(classes) == 2 < texts.size:
        codes = {classes[0]: 0.0, classes[1]: 1.0}
    if None in codes.values() or not np.isin(numbers, (0, 1)).all():
        return cells, wanted
    if texts is cells:
        return np.vectorize(codes.get)(cells.astype(str)), wanted
    names = {0.0: "No", 1.0: "Yes"} | {code: name for name, code in codes.items()}
    return np.vectorize(names.get, otypes=[object])(cells), wanted


def _as_months(cells: CellArray, wanted: CellArray) -> tuple[CellArray, CellArray]:
    if cells.dtype == object:
        return np.vectorize(month_number, otypes=[float])(cells), wanted
    names = dict(enumerate(MONTHS, 1))
    return np.vectorize(lambda number: names.get(number, ""), otypes=[object])(cells), wanted


def _compared(
    answer: KeyAnswer,
    cells: CellArray,
    wanted: CellArray,
    written: tuple[int, int] | None,
    slack: float,
    coarse: bool,
) -> GridMatch:
    if is_partition(answer, wanted):
        own, others = (np.unique(x.astype(str), return_inverse=True)[1] for x in (cells, wanted))
        return GridMatch(_verdict(own, others, rules.partition()), cells, wanted)
    own, target = cells, wanted
    if object in (cells.dtype, wanted.dtype):
        texts = [
            [plain_text(c) if isinstance(c, str) else "" for c in x.flat] for x in (own, target)
        ]
        is_number = np.reshape([not isinstance(cell, str) for cell in wanted.flat], wanted.shape)
        if texts[0] != texts[1] or not is_number.any():
            return GridMatch(_verdict(texts[0], texts[1]), cells, wanted)
        own, target = (np.where(is_number, side, 0).astype(float) for side in (cells, wanted))
    if answer.up_to == "sign":
        target = target * np.where(np.nansum(own * target, axis=0) < 0, -1, 1)
    units, excused = _units(target), _rounding(own, target, written, coarse)
    beyond = np.where(own == target, 0, np.fmax(np.abs(own - target) - excused, 0) / units)
    beyond = np.where(np.isfinite(own) == np.isfinite(target), np.nan_to_num(beyond), np.inf)
    is_excused = np.isfinite(own) & (beyond <= slack)
    allowed = []
    if answer.absolute or answer.relative:
        allowed.append(rules.within(absolute=answer.absolute, relative=answer.relative))
    comparison = _verdict(np.where(is_excused, target, own), target, *allowed)
    return GridMatch(comparison, cells, target if wanted.dtype != object else wanted, beyond.max())


def _units(target: CellArray) -> CellArray:
    """What a solver's error in each entry is a share of. Whole numbers have none."""
    sizes = np.nan_to_num(np.abs(target), posinf=0)
    if not (sizes % 1).any():
        return np.full(sizes.shape, 1e-300)
    floor = np.where(
        sizes > 0, np.fmin(ANSWER_FLOOR * sizes.max(), MOST_ANSWER_FLOOR * sizes), sizes.max() / 100
    )
    # A tiny p-value magnifies the error of its statistic.
    return np.fmax(np.fmax(sizes, floor), np.where(target > 0, -2 * sizes * np.log(sizes / 0.1), 0))


def _rounding(
    own: CellArray, target: CellArray, written: tuple[int, int] | None, coarse: bool
) -> CellArray:
    """How far arithmetic and round() may have moved each of the student's entries."""
    largest = float(np.abs(target[np.isfinite(target)]).max(initial=0))
    # A tiny p-value is positive on both sides. What should be zero seldom is.
    is_zero = largest < ANSWER_NOISE and bool((own <= 0).any() or (target <= 0).any())
    noise = np.where(target * own > 0, 1e-4, 1) * ANSWER_NOISE * (1 if is_zero else largest)
    # 1 - pnorm(z) is a multiple of the last bit of 1.
    noise = np.where((own * 2.0**53 % 1 == 0) & (np.abs(own) < 1e-6), np.fmax(noise, 5e-16), noise)
    if not written or not (target[np.isfinite(target)] % 1).any():
        return noise
    if not own.any():
        return np.full(own.shape, ROUNDED_AWAY * (coarse and bool((target > 0).all())))
    decimals, digits = written
    by_digits = 10.0 ** (np.floor(np.log10(np.abs(own))) + 1 - digits)
    half = np.fmax(10.0**-decimals, by_digits) * 0.500001
    is_fine = digits >= LEAST_ROUNDED_DIGITS or (
        coarse and np.nanmax(half) <= COARSEST_ROUNDING * largest
    )
    return np.fmax(half, noise) if is_fine else noise


def is_mostly_rounding(found: GridMatch) -> bool:
    """One large entry may have digits enough, where little is left of many small ones."""
    if object in (found.cells.dtype, found.wanted.dtype) or not (found.wanted % 1).any():
        return False
    moved = np.abs(np.abs(found.cells) - np.abs(found.wanted))
    is_lost = moved > np.fmax(COARSEST_ROUNDING * np.abs(found.wanted), _TWO_DECIMALS)
    return bool(is_lost.mean() >= 1 / 4)


def hides_in_its_level(found: GridMatch | None) -> bool:
    """Limits of 24.975 and 25.041 are near 24.974 and 25.042, but their width is 3% off."""
    if found is None or object in (found.cells.dtype, found.wanted.dtype) or found.wanted.size < 2:
        return False
    spread = np.nanmax(found.wanted) - np.nanmin(found.wanted)
    return bool(0 < SOLVERS_AS_A_RULE * spread < found.gap * np.nanmax(np.abs(found.wanted)))


def in_another_order(answer: KeyAnswer, given: AnswerGrid, expected: AnswerGrid) -> bool:
    if not given.cells.size == expected.cells.size > 1 or answer.up_to == "labels":
        return False
    shuffled = AnswerGrid(in_order_of(given.flat, expected.flat), typed=given.typed)
    return bool(match(answer, shuffled, AnswerGrid(expected.flat)))


def share_a_centre(given: AnswerGrid, expected: AnswerGrid) -> bool:
    """Whether both are intervals with one midpoint, on their own scale or the log scale."""
    own, wanted = given.numbers, expected.numbers
    if not own.size == wanted.size == 2 or expected.is_whole or np.isclose(wanted.sum(), 1):
        return False
    centres = (np.array([own.sum(), own.prod()]), np.array([wanted.sum(), wanted.prod()]))
    return bool(np.isclose(*centres, rtol=10**-USER_PORTS.digits, atol=0).any())
