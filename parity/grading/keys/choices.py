"""What a student chose, as entries that the key can take in place of the instructor's."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from parity.grading.keys.grids import AnswerGrid, plain_text
from parity.grading.keys.key import Key, KeyAnswer
from parity.grading.marking import splits
from parity.grading.marking.numbers import LARGEST, Unusable
from parity.grading.records import Work

# A key may paste text into a formula. Without brackets or operators, that cannot become a call.
_PLAIN = re.compile(r"[\w. ]{1,80}")
_TEST_SHARES = (0.04, 0.8)
_LEAST_ROWS = 10


class Choice(NamedTuple):
    cells: NDArray[Any]
    causes: tuple[str, ...] = ()
    hint: str = ""


def names_test_rows(name: str) -> bool:
    return "train" not in name.lower() and bool(re.search("test|val|hold|held", name.lower()))


def are_folds(answer: KeyAnswer, own: AnswerGrid) -> bool:
    """Whether the key's value gives each of many rows one of a few groups, for that purpose."""
    if not own.is_whole or own.cells.ndim > 1 or own.cells.size < _LEAST_ROWS:
        return False
    labels, counts = np.unique(own.cells, return_counts=True)
    are_groups = 1 < labels[-1] - labels[0] + 1 == len(labels) <= own.cells.size / 2
    is_even = labels[-1] > 1 and np.ptp(counts) <= 1
    return are_groups and bool(is_even or "fold" in answer.id.lower())


def is_plain(cells: NDArray[Any], known: frozenset[str] = frozenset()) -> bool:
    """Whether these entries may go into a key."""
    if cells.dtype != object:
        return cells.size > 0
    return all(isinstance(c, str) and (c in known or _PLAIN.fullmatch(c)) for c in cells.flat)


def respelt(cells: NDArray[Any], words: frozenset[str]) -> NDArray[Any]:
    """Each text as ``words`` spell it, if they have it."""
    known = {plain_text(word): word for word in sorted(words)}
    spelt = [cell if cell in words else known.get(plain_text(cell), cell) for cell in cells.flat]
    return np.array(spelt, dtype=object).reshape(cells.shape)


def sizes(key: Key, split: str, cells: NDArray[Any]) -> tuple[int, int]:
    """How many training rows there are, and how many test rows."""
    n = len(key.rows[split].positions)
    picked = int(cells.sum()) if _is_mask(cells, n) else cells.size
    return (
        (n - picked, picked) if (cells[0] < 0) != names_test_rows(split) else (picked, n - picked)
    )


def readings(answer: KeyAnswer, key: Key, given: AnswerGrid, work: Work) -> list[Choice]:
    """The choice as the task defines it, then what may have been meant. Raises ``Unusable``."""
    own = key.own[answer.id]
    if answer.kind == "split":
        return list(_splits(answer, key, own, work))
    if given.other is not None or not given.cells.size:
        raise Unusable("not a number, a text or a vector")
    if answer.kind == "folds":
        return [_folds(given, own)]
    choice = _choice(answer, key, given, own)
    shift = (key.script.language == "r") - (work.language != "python")
    if shift and given.is_whole and own.is_whole and given.cells.size >= _LEAST_ROWS:
        # They may be row numbers, such as a bootstrap sample's.
        return [choice, choice._replace(cells=choice.cells + shift)]
    return [choice]


def _splits(answer: KeyAnswer, key: Key, own: AnswerGrid, work: Work) -> Iterator[Choice]:
    rows = key.rows[answer.id]
    shares = answer.between or (_TEST_SHARES if names_test_rows(answer.id) else ())
    alone = replace(work, values={answer.id: work.values[answer.id]})
    is_mask = _is_mask(own.cells, len(rows.positions))
    may_repeat = not is_mask and len(set(own.cells)) < own.cells.size  # a bootstrap sample
    for split in splits.readings(replace(answer, between=shares), alone, rows):
        picked = split.parts[0].train
        causes = tuple(c for c in split.causes if not (may_repeat and c == "repeated_rows"))
        if "rows_swapped" in causes:  # found later, as a slip
            continue
        if is_mask:
            yield Choice(np.isin(np.arange(own.cells.size), picked).astype(float), causes)
        else:
            numbers = picked + float(key.script.language == "r")
            yield Choice(-numbers if (own.cells < 0).all() else numbers, causes)


def _is_mask(cells: NDArray[Any], n: int) -> bool:
    return cells.size == n and bool(np.isin(cells, (0, 1)).all())


def _folds(given: AnswerGrid, own: AnswerGrid) -> Choice:
    if given.cells.shape != own.cells.shape:
        raise Unusable(f"not one fold for each of the {own.cells.size} rows")
    cells = given.cells if given.is_numeric else given.cells.astype(str)
    labels, numbers = np.unique(cells, return_inverse=True)
    if len(labels) < 2:
        raise Unusable("one fold that holds all the rows")
    return Choice(numbers + own.cells.min())


def _choice(answer: KeyAnswer, key: Key, given: AnswerGrid, own: AnswerGrid) -> Choice:
    cells = given.flat
    if own.cells.size == 1 < cells.size and own.is_numeric:
        raise Unusable(f"{cells.size} values, not one")
    if given.is_numeric != own.is_numeric:
        raise Unusable("not a number" if own.is_numeric else "not text")
    if not given.is_numeric:
        words = frozenset(map(str, answer.among or (*key.words, *own.cells.flat)))
        cells = respelt(cells, words)
        if not answer.among and not is_plain(cells, words):
            raise Unusable("not a plain name")
    elif not (np.abs(cells) < LARGEST).all():
        raise Unusable("NA, infinite or far too large")
    if answer.among and not set(cells) <= set(answer.among):
        raise Unusable(f"not one of {', '.join(map(str, answer.among))}")
    low, high = answer.between or (-np.inf, np.inf)
    if given.is_numeric and not low <= cells.min() <= cells.max() <= high:
        return Choice(cells, ("impossible_value",), f"It must lie between {low:g} and {high:g}.")
    return Choice(cells)
