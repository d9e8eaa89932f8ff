"""The part of a student's table that the task asks for."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from parity.grading.keys.agreement import match
from parity.grading.keys.grids import AnswerGrid, grid_of, is_key, keyed
from parity.grading.keys.key import KeyAnswer
from parity.grading.keys.naming import paired
from parity.values.encoding import spelt

_MOST_COLUMNS = 12


def asked_part(answer: KeyAnswer, value: Any, expected: AnswerGrid) -> AnswerGrid | None:
    """A table may have more columns than were asked for, such as each group's size."""
    if not isinstance(value, pd.Series | pd.DataFrame):
        return None
    if (whole := grid_of(value)).cells.shape == expected.cells.shape or match(
        answer, whole, expected
    ):
        return None
    parts = _parts(value, expected, answer.key.classes if answer.key else frozenset())
    found = [
        (part, match(answer, part, expected)) for part in map(grid_of, parts) if part.cells.size
    ]
    fitting = [part for part, near in found if near is not None]
    alike = [part for part in fitting if part.is_whole == expected.is_whole]
    # A cause is sought in one column only if no other could be meant.
    meant = [part for part, near in found if near] or alike * (len(alike) == 1)
    return meant[0] if meant else None


def _parts(value: Any, expected: AnswerGrid, classes: frozenset[str]) -> Iterator[Any]:
    table = value.to_frame() if isinstance(value, pd.Series) else value
    if table.shape[1] > _MOST_COLUMNS or len(table) < 2 or table.columns.has_duplicates:
        return
    table = keyed(table)
    is_counted = table.index.dtype.kind == "i" and table.index.name is None
    if table.shape[1] > 1 and is_counted and is_key(first := table.iloc[:, 0]):
        table = table.set_index(first.name) if first.is_unique else table
    names = expected.labels[-1]
    if names and expected.cells.ndim == 2 and len(names) <= table.shape[1]:
        order = paired(tuple(map(spelt, table.columns)), names)
        counts = [name for name, column in table.items() if is_key(column)]
        yield table.iloc[:, order] if (order >= 0).all() else table.drop(columns=counts)
    for name, column in table.items():
        # The whole of a cross table is no answer to a question about one class.
        if table.shape[1] > 1 and (spelt(name).isdecimal() or name in classes):
            return
        yield column
        if (
            column.index.nlevels == 2
            and column.index.is_unique
            and len(column) <= expected.cells.size
        ):
            yield column.unstack(fill_value=0) if expected.is_whole else column.unstack()
