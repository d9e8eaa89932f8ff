"""The ways to lay a student's grid over the key's. Names bind; all else is read generously."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parity.comparison.labels import label_order
from parity.comparison.spelling import are_terms
from parity.grading.keys.grids import AnswerGrid, AxisLabels, plain_text

CellArray = NDArray[Any]
_ANY_CLASSES = {"no", "yes", "false", "true"}
_MOST_RESPELT = 200  # labels


def arrangements(
    given: AnswerGrid, expected: AnswerGrid, words: frozenset[str]
) -> Iterator[tuple[CellArray, CellArray]]:
    """The student's entries and the key's, in one shape and order. ``words`` are the data's."""
    for own, wanted in _in_one_shape(given, expected):
        orders = [
            list(_orders(labels, others, length, words))
            for labels, others, length in zip(
                own.labels, wanted.labels, own.cells.shape, strict=True
            )
        ]
        if own.cells.ndim == 1 and own.is_numeric and wanted.is_numeric:
            orders[0] += _terms_by_value(own, wanted, words)
        for order in itertools.product(*orders):
            yield own.cells[np.ix_(*order)], wanted.cells


def _in_one_shape(
    given: AnswerGrid, expected: AnswerGrid
) -> Iterator[tuple[AnswerGrid, AnswerGrid]]:
    for own, wanted in itertools.product(_forms(given), _forms(expected)):
        if own.cells.ndim == wanted.cells.ndim == 2 and _is_turned(own, wanted):
            own = turned(own)
        is_first = own.cells.size == given.cells.size and wanted is expected
        if own.cells.shape == wanted.cells.shape and (
            is_first or given.cells.shape != expected.cells.shape
        ):
            yield own, wanted


def turned(grid: AnswerGrid) -> AnswerGrid:
    return replace(grid, cells=grid.cells.T, labels=grid.labels[::-1])


def _forms(grid: AnswerGrid) -> Iterator[AnswerGrid]:
    """As it is; with a first column of keys as its labels; and without classes that never occur."""
    yield grid
    cells = grid.cells
    if not grid.is_numeric or cells.ndim > 2:
        return
    has_row_names = bool(grid.labels[0] and not _are_numbers(grid.labels[0]))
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


def _is_turned(given: AnswerGrid, expected: AnswerGrid) -> bool:
    """Whether its labels say that the student's rows are the key's columns."""

    def same(own: AxisLabels, wanted: AxisLabels) -> bool:
        if not own or not wanted or len(own) != len(wanted) or _are_numbers(own):
            return False
        return len(own) < _MOST_RESPELT and bool((_paired(own, wanted) >= 0).all())

    straight = any(map(same, given.labels, expected.labels))
    crossed = list(map(same, given.labels[::-1], expected.labels))
    if expected.is_whole and len(set(expected.cells.shape)) == 1:
        # In a table of predictions and truths, No and Yes do not say which axis is which.
        names = {plain_text(label) for labels in expected.labels for label in labels or ()}
        return not straight and all(crossed) and names.isdisjoint(_ANY_CLASSES)
    return not straight and any(crossed)


def _are_numbers(labels: tuple[str, ...]) -> bool:
    return all(label.isdecimal() for label in labels)


def _paired(own: tuple[str, ...], wanted: tuple[str, ...]) -> CellArray:
    """Where each of the key's labels stands among the student's, or -1."""
    sides = (np.array([name.strip() for name in side], dtype=object) for side in (own, wanted))
    order = label_order(*sides, terms=True).copy()
    if (order < 0).any() and len(own) < _MOST_RESPELT:
        spare = {at: plain_text(own[at]) for at in set(range(len(own))) - set(order.tolist())}
        for is_like in str.__eq__, _starts_alike:
            for place in np.flatnonzero(order < 0):
                name = plain_text(wanted[place])
                if len(like := [at for at in spare if is_like(spare[at], name)]) == 1:
                    order[place] = like[0]
                    del spare[like[0]]
    return order


def _starts_alike(one: str, other: str) -> bool:
    """As ``sens`` and ``sensitivity`` do, and not ``PC1`` and ``PC10``."""
    short, long = sorted((one, other), key=len)
    return len(short) > 2 and long.startswith(short) and long[len(short) :].isalpha()


def _orders(
    own: AxisLabels, wanted: AxisLabels, length: int, words: frozenset[str]
) -> Iterator[CellArray]:
    """Numbers may be names, or may only count the rows, from 0 or from 1."""
    as_it_is = np.arange(length)
    if not own or own == wanted:
        yield as_it_is
    elif _are_numbers(own):
        yield as_it_is
        rising = np.argsort([float(label) for label in own], kind="stable")
        if wanted and _are_numbers(wanted):
            rising = rising[np.argsort(np.argsort([float(label) for label in wanted]))]
        if (rising != as_it_is).any():
            yield rising
    else:
        order = _paired(own, wanted) if wanted else np.full(length, -1)
        spare = np.setdiff1d(as_it_is, order).tolist()
        # Names that the key lacks stand as they came. Classes may also stand as R would sort them.
        are_classes = all(own[at] in words or own[at].casefold() in _ANY_CLASSES for at in spare)
        in_order = sorted(spare, key=own.__getitem__) if are_classes else spare
        for rest in dict.fromkeys((tuple(spare), tuple(in_order))):
            filled = order.copy()
            filled[order < 0] = rest
            yield filled


def _terms_by_value(
    given: AnswerGrid, expected: AnswerGrid, words: frozenset[str]
) -> list[CellArray]:
    """A student's own names for terms that are no columns, such as dummies, stand in any order."""
    own, wanted = given.labels[0], expected.labels[0]
    if not (own and wanted and (are_terms(wanted) or are_terms(own))) or _are_numbers(own):
        return []
    sides = (np.array(side, dtype=object) for side in (own, wanted))
    order = label_order(*sides, terms=True).copy()
    spare, open_ = np.setdiff1d(np.arange(len(own)), order), np.flatnonzero(order < 0)
    order[open_[np.argsort(expected.cells[open_])]] = spare[np.argsort(given.cells[spare])]
    return [order] * (len(open_) > 1 and words.isdisjoint(wanted[at] for at in open_))


def ranks_other_names(given: AnswerGrid, expected: AnswerGrid) -> bool:
    """Whether a name stands elsewhere than in the key's ranking, and not by a tie."""
    own, wanted = given.labels[0], expected.labels[0]
    if not (own and wanted and len(own) == len(wanted)) or _are_numbers(own):
        return False
    order = _paired(own, wanted)
    return not np.allclose(expected.cells[order >= 0], expected.cells[order[order >= 0]], atol=0)


def in_order_of(cells: CellArray, wanted: CellArray) -> CellArray:
    """The rows of ``cells``, each where the row of the same rank stands in ``wanted``."""

    def ranking(side: CellArray) -> CellArray:
        columns = side.reshape(len(side), -1).T
        if side.dtype == object:
            columns = np.vectorize(lambda cell: str(plain_text(cell)))(columns)
        return np.lexsort(columns[::-1])

    return cells[ranking(cells)][np.argsort(ranking(wanted))]
