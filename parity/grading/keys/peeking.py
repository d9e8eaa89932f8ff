"""The value that a piece of the key has. An edit puts it in an answer's place."""

import itertools
from collections.abc import Iterable

import numpy as np
import pandas as pd

from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.key import Key
from parity.grading.keys.places import COMPARING, is_reading
from parity.replay.edits import Change, Edit, replacing
from parity.replay.syntax import Syntax

_MOST_CROSSED = 12


def showing(key: Key, answer: str, code: str) -> Edit:
    """``code`` runs as soon as the answer has been computed."""
    span = key.script.steps[key.script.last_to_set(answer)].puts[answer]
    return Edit("", span, (Change(*span, code),), span)


def peeking(key: Key, answer: str, node: Syntax) -> Edit:
    """If the piece runs several times, its last value."""
    code, helper = key.script.code, "." if key.script.language == "r" else "_key."
    noting = replacing(code, node, f"{helper}note({node.source(code)})")
    shown = showing(key, answer, f"{helper}noted")
    return Edit("", shown.place, (*noting, *shown.changes), shown.shown)


def as_table(grid: AnswerGrid | None) -> pd.DataFrame:
    """It is empty unless the value has rows, and columns with names."""
    if grid is None or grid.cells.ndim != 2 or not (columns := grid.labels[1]):
        return pd.DataFrame()
    table = pd.DataFrame(grid.cells, columns=list(columns)).infer_objects()
    return table.loc[:, ~table.columns.duplicated()]


def groupings(table: pd.DataFrame) -> list[str]:
    """The columns that have few values, each in several rows."""
    counts = table.nunique()
    return list(counts.index[(counts > 1) & (counts <= min(8, len(table) / 3))])


def crossed(values: Iterable[AnswerGrid | None]) -> list[AnswerGrid]:
    """The table of each two vectors that have one length and two classes each."""
    columns = (
        column
        for grid in filter(None, values)
        for column in ([grid.cells] if grid.cells.ndim == 1 else as_table(grid).T.to_numpy())
    )
    coded = (pd.factorize(column)[0] for column in columns)
    binary = {codes.tobytes(): codes for codes in coded if codes.size > 4 and set(codes) == {0, 1}}
    return [
        AnswerGrid(np.bincount(2 * one + other, minlength=4).reshape(2, 2) * 1.0, (None, None))
        for one, other in itertools.combinations([*binary.values()][:_MOST_CROSSED], 2)
        if one.size == other.size
    ]


def tables_behind(key: Key, answer: str) -> list[Edit]:
    """For each table, vector or comparison from which an answer comes; the data lead."""
    script, steps = key.script, key.needs[answer]
    names = [name for at in steps for name in sorted(script.steps[at].sets - {answer})]
    long = [name for name in names if name in key.variables and key.variables[name].rows > 1]
    nodes = [node for node in script.nodes() if script.step_at(node.start) in steps]
    return [
        *(peeking(key, answer, node) for node in nodes if is_reading(node)),
        *(showing(key, answer, name) for name in dict.fromkeys(long)),
        *(peeking(key, answer, node) for node in nodes if node.text in COMPARING),
    ]
