"""The ways to lay a student's grid over the key's. Names bind; all else is read generously."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parity.comparison.labels import label_order
from parity.comparison.spelling import are_terms
from parity.grading.keys.dates import is_date
from parity.grading.keys.grids import AnswerGrid, AxisLabels, plain_text
from parity.grading.keys.key import Key
from parity.grading.keys.naming import MOST_RESPELT, are_numbers, paired

CellArray = NDArray[Any]
_ANY_CLASSES = {"no", "yes", "false", "true"}
_LEVEL = re.compile(r"\]$|\)\w|TRUE$")  # as in C(g)[T.2] and factor(g)2


def arrangements(
    given: AnswerGrid, expected: AnswerGrid, key: Key | None
) -> Iterator[tuple[CellArray, CellArray]]:
    """The student's entries and the key's, in one shape and order."""
    words, classes = (key.words, key.classes) if key else (frozenset(), frozenset())
    for own, wanted in _in_one_shape(_coded(given, expected, key), expected):
        orders = [_orders(own, wanted, axis, words, classes) for axis in range(own.cells.ndim)]
        if own.cells.ndim == 1 and own.is_numeric and wanted.is_numeric:
            orders[0] += _terms_by_value(own, wanted, words)
            orders[0] += _dummies_moved(own, wanted, words, classes)
        for order in itertools.product(*orders):
            yield own.cells[np.ix_(*order)], wanted.cells


def _coded(given: AnswerGrid, expected: AnswerGrid, key: Key | None) -> AnswerGrid:
    """``Returned`` and ``Kept`` are 1 and 0, if the data have a column ``returned``."""
    own, wanted = given.labels[0], expected.labels[0]
    if not (key and own and wanted and given.cells.shape == expected.cells.shape == (2,)):
        return given
    columns = set(map(plain_text, key.words - key.classes))
    codes = tuple(str(int(plain_text(label) in columns)) for label in own)
    are_codes = set(wanted) in ({"0", "1"}, {"FALSE", "TRUE"}) and len(set(codes)) == 2
    return replace(given, labels=(codes,)) if are_codes and paired(own, wanted).max() < 0 else given


def _in_one_shape(
    given: AnswerGrid, expected: AnswerGrid
) -> Iterator[tuple[AnswerGrid, AnswerGrid]]:
    for form, wanted in itertools.product(_forms(given), _forms(expected)):
        is_first = form.cells.size == given.cells.size and wanted is expected
        if is_first or given.cells.shape != expected.cells.shape:
            facings = _facings(form, wanted)
            yield from ((own, wanted) for own in facings if own.cells.shape == wanted.cells.shape)


def turned(grid: AnswerGrid) -> AnswerGrid:
    return replace(grid, cells=grid.cells.T, labels=grid.labels[::-1], axes=grid.axes[::-1])


def _forms(grid: AnswerGrid) -> Iterator[AnswerGrid]:
    """As it is; with a first column of keys as its labels; and without what is empty."""
    yield grid
    cells = grid.cells
    if not grid.is_numeric or cells.ndim > 2:
        return
    if cells.ndim == 1 and 0 < (end := len(np.trim_zeros(~np.isnan(cells), "b"))) < len(cells):
        # An ANOVA table has no F in its last row.
        yield replace(grid, cells=cells[:end], labels=(grid.labels[0] and grid.labels[0][:end],))
    has_row_names = bool(grid.labels[0] and not are_numbers(grid.labels[0]))
    is_two_counts = grid.is_whole and len(cells) <= 2  # which rise as often as not
    if cells.ndim == 2 and grid.labels[1] and len(cells) and not (has_row_names or is_two_counts):
        keys = cells[:, 0]
        if np.isfinite(keys).all() and not (keys % 1).any() and (np.diff(keys) > 0).all():
            labels = tuple(f"{key:g}" for key in keys), grid.labels[1][1:]
            yield _squeezed(grid, cells[:, 1:], labels)
    if grid.is_whole and cells.ndim == 2:
        kept = np.abs(cells).sum(axis=1) > 0, np.abs(cells).sum(axis=0) > 0
        if not (kept[0].all() and kept[1].all()):
            named = zip(grid.labels, kept, strict=True)
            left = tuple(own and tuple(itertools.compress(own, mask)) for own, mask in named)
            yield _squeezed(grid, cells[np.ix_(*kept)], left)


def _squeezed(grid: AnswerGrid, cells: CellArray, labels: tuple[AxisLabels, ...]) -> AnswerGrid:
    kept = tuple(own for own, length in zip(labels, cells.shape, strict=True) if length != 1)
    return replace(grid, cells=np.atleast_1d(cells.squeeze()), labels=kept or (None,))


def _facings(given: AnswerGrid, expected: AnswerGrid) -> list[AnswerGrid]:
    """As it is, or turned if its labels say that the student's rows are the key's columns."""
    if not given.cells.ndim == expected.cells.ndim == 2:
        return [given]
    if given.axes and expected.axes and (paired(given.axes, expected.axes, False) >= 0).all():
        return [turned(given) if paired(given.axes, expected.axes, False)[0] else given]
    for loosely in False, True:
        straight, crossed = (
            [_are_same(*pair, loosely) for pair in zip(own, expected.labels, strict=True)]
            for own in (given.labels, given.labels[::-1])
        )
        if any(straight + crossed):
            break
    if (given.is_long or expected.is_long) and sum(straight) == sum(crossed):
        return [given, turned(given)]
    is_turned = any(crossed) and not any(straight)
    if expected.is_whole and len(set(expected.cells.shape)) == 1:
        # In a table of predictions and truths, No and Yes do not say which axis is which.
        names = {plain_text(label) for labels in expected.labels for label in labels or ()}
        is_turned &= all(crossed) and (given.is_long or names.isdisjoint(_ANY_CLASSES))
    return [turned(given) if is_turned else given]


def _are_same(own: AxisLabels, wanted: AxisLabels, loosely: bool) -> bool:
    if not own or not wanted or len(own) != len(wanted) or _only_count(own, wanted):
        return False
    return len(own) < MOST_RESPELT and bool((paired(own, wanted, loosely) >= 0).all())


def _orders(
    given: AnswerGrid,
    expected: AnswerGrid,
    axis: int,
    words: frozenset[str],
    classes: frozenset[str],
) -> list[CellArray]:
    own, wanted = given.labels[axis], expected.labels[axis]
    as_it_is = np.arange(given.cells.shape[axis])
    if not own or own == wanted:
        return [as_it_is]
    if _only_count(own, wanted):
        rising = np.argsort([float(label) for label in own], kind="stable")
        if wanted and are_numbers(wanted):
            rising = rising[np.argsort(np.argsort([float(label) for label in wanted]))]
        return [as_it_is, rising] if (rising != as_it_is).any() else [as_it_is]
    order = paired(own, wanted) if wanted else np.full(len(own), -1)
    spare = np.setdiff1d(as_it_is, order).tolist()
    # Names that the key lacks stand as they came. Classes may also stand as R would sort them.
    are_classes = all(own[at] in words or own[at].casefold() in _ANY_CLASSES for at in spare)
    rests = [spare, sorted(spare, key=own.__getitem__)] if are_classes else [spare]
    if given.is_numeric and expected.is_numeric and _are_strange(own, wanted, classes):
        sides = (np.moveaxis(grid.cells, axis, 0) for grid in (given, expected))
        sums, others = (np.nansum(side.reshape(len(side), -1) ** 3, axis=1) for side in sides)
        ranks = np.argsort(np.argsort(others[order < 0]))
        rests.append(np.array(sorted(spare, key=sums.__getitem__))[ranks].tolist())
    orders = np.tile(order, (len(rests), 1))
    orders[:, order < 0] = rests
    return [np.array(each) for each in dict.fromkeys(map(tuple, orders))]


def _only_count(own: tuple[str, ...], wanted: AxisLabels) -> bool:
    """Numbers may be names, or may only count the rows, from 0 or from 1."""
    if not (wanted and are_numbers(own)):
        return are_numbers(own)
    are_years = all(label[:2] in ("19", "20") and len(label) == 4 for label in (*own, *wanted))
    if are_years and len(own) < MOST_RESPELT:
        return False
    if are_numbers(wanted):
        return set(own) != set(wanted)
    return not (all(map(is_date, wanted)) or len(own) == 2) or -1 in paired(own, wanted)


def _are_strange(own: AxisLabels, wanted: AxisLabels, classes: frozenset[str]) -> bool:
    """Whether the key's labels are classes or dates, and the student's do not say which."""
    if not (own and wanted) or _only_count(own, wanted) or are_terms(wanted):
        return False
    open_ = [wanted[at] for at in np.flatnonzero(paired(own, wanted) < 0)]
    parts = {part for label in open_ for part in label.split(":")}
    # Numbers that count 1, 2, 3 are places in an order, where 0 and 1 are codes.
    is_order = wanted == tuple(str(at + 1) for at in range(len(wanted)))
    are_classes = all(
        part in classes or part.isdecimal() or part.casefold() in _ANY_CLASSES or is_date(part)
        for part in parts
    )
    return len(open_) > 1 and are_classes and not is_order


def has_strange_labels(given: AnswerGrid, expected: AnswerGrid, key: Key) -> bool:
    """Then right numbers may yet stand under the wrong labels."""
    found = [
        any(map(_are_strange, own.labels, wanted.labels, itertools.repeat(key.classes)))
        for own, wanted in _in_one_shape(_coded(given, expected, key), expected)
    ]
    return bool(found) and all(found)


def have_the_same_labels(given: AnswerGrid, expected: AnswerGrid, key: Key) -> bool:
    return any(
        all(map(_are_same, own.labels, wanted.labels, itertools.repeat(True)))
        for own, wanted in _in_one_shape(_coded(given, expected, key), expected)
    )


def _terms_by_value(
    given: AnswerGrid, expected: AnswerGrid, words: frozenset[str]
) -> list[CellArray]:
    """A student's own names for terms that are no columns, such as dummies, stand in any order."""
    own, wanted = given.labels[0], expected.labels[0]
    if not (own and wanted and (are_terms(wanted) or are_terms(own))) or are_numbers(own):
        return []
    sides = (np.array(side, dtype=object) for side in (own, wanted))
    order = label_order(*sides, terms=True).copy()
    spare, open_ = np.setdiff1d(np.arange(len(own)), order), np.flatnonzero(order < 0)
    order[open_[np.argsort(expected.cells[open_])]] = spare[np.argsort(given.cells[spare])]
    return [order] * (len(open_) > 1 and words.isdisjoint(wanted[at] for at in open_))


def _dummies_moved(
    given: AnswerGrid, expected: AnswerGrid, words: frozenset[str], classes: frozenset[str]
) -> list[CellArray]:
    """R keeps a formula's order, and statsmodels puts dummies first. Each kind keeps its own."""
    own, wanted = given.labels[0], expected.labels[0]
    if (own and not are_numbers(own)) or not (wanted and are_terms(wanted)):
        return []

    def is_level(part: str) -> bool:
        return part not in words and bool(part.endswith(tuple(classes)) or _LEVEL.search(part))

    is_dummy = np.array([any(map(is_level, term.split(":"))) for term in wanted])
    order = np.argsort(given.cells)[np.argsort(np.argsort(expected.cells))]
    is_kept = all((np.diff(order[kind]) > 0).all() for kind in (is_dummy, ~is_dummy))
    return [order] * bool(is_kept and order[0] == 0)


def ranks_other_names(given: AnswerGrid, expected: AnswerGrid) -> bool:
    """Whether a name stands elsewhere than in the key's ranking, and not by a tie."""
    own, wanted = given.labels[0], expected.labels[0]
    if not (own and wanted and len(own) == len(wanted)) or are_numbers(own):
        return False
    if not expected.is_numeric or len(wanted) != expected.cells.size:
        return False
    order = paired(own, wanted)
    return not np.allclose(expected.cells[order >= 0], expected.cells[order[order >= 0]], atol=0)


def in_order_of(cells: CellArray, wanted: CellArray) -> CellArray:
    """The rows of ``cells``, each where the row of the same rank stands in ``wanted``."""

    def ranking(side: CellArray) -> CellArray:
        columns = side.reshape(len(side), -1).T
        if side.dtype == object:
            columns = np.vectorize(lambda cell: str(plain_text(cell)))(columns)
        return np.lexsort(columns[::-1])

    return cells[ranking(cells)][np.argsort(ranking(wanted))]
