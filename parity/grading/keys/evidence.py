"""How much it proves that a slip gives a student's value."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd

from parity.comparison.tolerances import ANSWER_NOISE, USER_PORTS
from parity.grading.keys.agreement import GridMatch, is_partition, match
from parity.grading.keys.arranging import CellArray
from parity.grading.keys.grids import AnswerGrid, plain_text
from parity.grading.keys.key import KeyAnswer

_MOST_ROWS = 20_000  # that a share may be counted out of
_MOST_CANCELLED = 12  # a factor that a count and its number of rows may have in common
_FOR_A_ROUND_VALUE = 2.0  # digits
_EXACT = 1e-11


def evidence(
    answer: KeyAnswer, given: AnswerGrid, found: GridMatch, expected: AnswerGrid | None
) -> float:
    """By how many digits ``found`` is nearer to the student's value than ``expected`` is.

    An error rate of 23 in 100 where 19 is right has under one digit: any slip lands about there.
    """
    right = match(replace(answer, absolute=0, relative=0), given, expected)
    if given.other is not None:
        return USER_PORTS.digits
    if not found.cells.size:
        return 0.5  # many slips leave nothing
    if not given.is_numeric or found.wanted.dtype == object or is_partition(answer, found.wanted):
        return 0.5 if given.cells.size == 1 else min(_entries_apart(answer, found, right), 12) * 0.7
    if answer.is_positions and expected is not None and given.is_whole:
        return _of_sets(set(given.cells.flat), set(expected.cells.flat))
    own, replayed = found.cells.astype(float).ravel(), found.wanted.ravel()
    gaps = np.abs(own)
    with np.errstate(all="ignore"):
        if right is not None and right.wanted.size == own.size and right.wanted.dtype != object:
            if np.abs(own).max() < ANSWER_NOISE * np.abs(right.wanted).max():  # it has vanished
                vanishes = np.abs(replayed).max() < ANSWER_NOISE * np.abs(right.wanted).max()
                return 3 * vanishes * (not expected or not expected.is_whole)
            gaps = np.abs(own - right.wanted.ravel())
            gaps = np.fmin(
                np.fmax(gaps, np.abs(own * np.log(own / right.wanted.ravel()))), 10 * np.abs(own)
            )
        errors, resolution = np.abs(own - replayed), _resolution(given, own)
        is_exact = bool((errors <= _EXACT * np.abs(own)).all())
        if answer.is_random and not is_exact:
            resolution = np.fmax(resolution, (answer.absolute + answer.relative * np.abs(own)) / 3)
        digits = np.log10(np.fmax(gaps / np.fmax(errors, resolution), 1))
    if is_exact and right is not None and _is_off_the_grid(right.wanted, share_step(own)):
        digits += _FOR_A_ROUND_VALUE
    telling = np.isfinite(digits) & (digits > 0)
    digits = digits[telling][np.unique(gaps[telling].round(12), return_index=True)[1]]
    # Entries move together, and a near miss in one is a near miss in all.
    is_exact |= not answer.is_random and found.gap < 10**-USER_PORTS.digits
    return float(digits.mean() * min(digits.size, 4 if is_exact else 2)) if digits.size else 0


def _of_sets(own: set[float], right: set[float]) -> float:
    """Any other limit picks more of the same rows, or fewer, so then only their number tells."""
    apart = len(own ^ right)
    return float(np.log10(max(2 * apart, 1))) if own <= right or right <= own else 0.7 * apart


def _entries_apart(answer: KeyAnswer, found: GridMatch, right: GridMatch | None) -> int:
    if right is None or right.cells.shape != right.wanted.shape:
        return found.cells.size
    if not is_partition(answer, right.wanted):
        sides = (map(plain_text, side.flat) for side in (right.cells, right.wanted))
        return sum(own != wanted for own, wanted in zip(*sides, strict=True))
    # Each of one side's clusters stands for the one of the other's that it overlaps most.
    shared = pd.crosstab(right.cells.astype(str), right.wanted.astype(str)).to_numpy()
    return int(right.cells.size - min(shared.max(axis).sum() for axis in (0, 1)))


def _resolution(given: AnswerGrid, own: CellArray) -> CellArray:
    """How far apart two values must be to be told apart."""
    step = 1.0 if given.is_whole else 10.0 ** -given.written[0] if given.written else 0.0
    step = step or share_step(own)
    return np.fmax(step / 2, _EXACT * np.abs(own))


def _is_off_the_grid(right: CellArray, step: float) -> bool:
    """Few slips turn a value that is no count, or no share of so many rows, into one that is."""
    if right.dtype == object or not step:
        return False
    # 114 of 160 looks like 57 of 80, which 115 of 160 is not.
    counts = (right * factor / step for factor in range(1, 2 if step == 1 else _MOST_CANCELLED + 1))
    return not any(np.allclose(each, np.round(each), rtol=0, atol=1e-6) for each in counts)


def share_step(numbers: CellArray) -> float:
    """One over the number of rows, if these are counts out of so many. Else 0."""
    if numbers.dtype == object or not (0 < numbers.size <= 20 and np.isfinite(numbers).all()):
        return 0
    shares = [Fraction(number).limit_denominator(_MOST_ROWS) for number in numbers.flat]
    is_exact = np.allclose(numbers.flat, np.array(shares, dtype=float), rtol=1e-14, atol=0)
    return is_exact / max(share.denominator for share in shares)
