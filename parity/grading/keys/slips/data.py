"""Slips with the data themselves: rows that are lost, and gaps that are filled."""

import json
from collections.abc import Iterator

import pandas as pd

from parity.grading.keys.key import Key
from parity.grading.keys.peeking import as_table, groupings, peeking
from parity.grading.keys.places import readings
from parity.grading.keys.replaying import Replays, Request
from parity.grading.keys.slips.slip import Rank, Slip, helper, slip
from parity.grading.keys.summaries import in_words
from parity.replay.syntax import Syntax

_MOST_GROUPINGS = 8
_OF_ALL_ROWS = {
    "if every row with a missing value in any column is dropped": ("na.omit({})", "{}.dropna()"),
    "if rows that repeat another are dropped": ("unique({})", "{}.drop_duplicates()"),
    "if the first row is lost": ("({})[-1, ]", "{}.iloc[1:].reset_index(drop=True)"),
    "if the last row is lost": ("utils::head({}, -1)", "{}.iloc[:-1]"),
}
# A mean may do no more than fail a comparison, so it is tried after the gaps are merely counted.
_FILLINGS = {
    "zero": ("0", Rank.USUAL),
    "mean": ("the column's mean", Rank.ANY),
    "median": ("the column's median", Rank.ANY),
}


def data_slips(replays: Replays) -> Iterator[Slip]:
    key = replays.key
    for node in readings(key):
        behind = (n for n in key.names if key.script.step_at(node.start) in key.needs[n])
        if name := next(behind, None):
            found = replays.values(Request((name,), {}), [peeking(key, name, node)])
            yield from _of_table(key, node, as_table(found.get(name)))


def _of_table(key: Key, node: Syntax, table: pd.DataFrame) -> Iterator[Slip]:
    source = node.source(key.script.code)

    def through(function: str, *values: object) -> str:
        texts = (json.dumps(value, ensure_ascii=False) for value in values)
        return helper(key, function, source, *texts)

    gappy = list(table.columns[table.isna().any()])
    for column in gappy:
        how = f"if the rows in which {column} is missing are dropped"
        yield slip(key, node, through("known", column), "missing_rows", how)
        for sign in -1, 1:
            how = f"if the rows in which {column} is missing are counted too"
            yield slip(key, node, through("counted", column, sign), "missing_counted", how)
    for at, (how, forms) in enumerate(_OF_ALL_ROWS.items()):
        text = forms[key.script.language != "r"].format(source)
        yield slip(key, node, text, "rows_lost" if at else "missing_rows", how, Rank(1 + bool(at)))
    makes_gaps = any(it.text in ("NA", "nan") for it in key.script.nodes())
    yield from _of_later_gaps(key, node) if gappy or makes_gaps else ()
    for filling, (words, rank) in _FILLINGS.items() if gappy else ():
        how = f"if missing values are replaced by {words}"
        yield slip(key, node, through("filled", filling), "missing_filled", how, rank)
    for column in groupings(table)[:_MOST_GROUPINGS]:
        levels = table[column].dropna().unique().tolist()
        for level in levels:
            said = f"{column} is {in_words(level)}"
            how = f"if only the rows in which {said} are used"
            yield slip(key, node, through("group", column, level, 1), "rows_lost", how, Rank.ANY)
            if len(levels) > 2:
                how = f"if the rows in which {said} are left out"
                text = through("group", column, level, 0)
                yield slip(key, node, text, "rows_lost", how, Rank.ANY)


def _of_later_gaps(key: Key, reading: Syntax) -> Iterator[Slip]:
    """Incomplete rows are dropped where the data are used, after the key's own recoding."""
    script, (how, forms) = key.script, next(iter(_OF_ALL_ROWS.items()))
    names = script.steps[script.step_at(reading.start)].sets
    for node in (node for node in script.nodes() if node.kind == "name" and node.text in names):
        if node.text not in script.steps[script.step_at(node.start)].sets:
            text = forms[script.language != "r"].format(node.text)
            yield slip(key, node, text, "missing_rows", how)
