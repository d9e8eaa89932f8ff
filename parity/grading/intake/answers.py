"""A script's variables as the marker reads them. ``records.Value`` gives the rules."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from parity.basics.printable import printable
from parity.execution.limits import Limits
from parity.execution.runs import ScriptRun, Unreadable
from parity.grading.records import Language, Value, Work
from parity.values.nodes import NA_INTEGER, Node, is_model, is_na_real
from parity.values.times import decode as decode_times

MOST_ENTRIES = Limits.entries
MOST_NESTING = 4
NOT_INSTALLED = "Not installed where this was graded:"
HOOKS = {"r": Path(__file__).with_name("grids.R").read_text(encoding="utf-8"), "python": ""}
_ERRORS_SHOWN = 5
_NUMBER = re.compile(r"-?[\d.]+(e[-+]?\d+)?")


class _NotPlain(Exception):
    pass


def work_of(run: ScriptRun, language: Language) -> Work:
    values = {name: _answer(node, language) for name, node in run.values.items()}
    lines = [run.message, *map(str, run.errors[:_ERRORS_SHOWN])]
    if len(run.errors) > _ERRORS_SHOWN:
        lines.append(f"{len(run.errors)} statements failed in all.")
    if run.absent:
        lines.append(f"{NOT_INSTALLED} {', '.join(dict.fromkeys(run.absent))}.")
    nodes = {name: node for name, node in run.values.items() if not isinstance(node, Unreadable)}
    return Work(language, values, run.ending, "\n".join(filter(None, lines)), run.output, nodes)


def _answer(node: Node | Unreadable, language: Language) -> Value:
    try:
        return node if isinstance(node, Unreadable) else checked(_plain(node, language))
    except _NotPlain as error:
        return Unreadable(f"an object of class {printable(str(error)[:100])}")
    except (ValueError, LookupError, TypeError):  # its parts do not fit together
        return Unreadable("not a plain value")


def _plain(node: Node, language: Language) -> Any:
    classes = node.get("class", ())
    if node["type"] == "NULL":
        return None
    if "data.frame" in classes:
        return _frame(node, language)
    if node["type"] == "opaque" or (node["type"] == "list" and classes):
        raise _NotPlain(classes[0])
    if is_model(node):  # Python's: a test's fields are an answer, and a whole fit is none
        if len(node["data"]) == 1:
            raise _NotPlain("fitted model")
        node = node | {"names": node["names"][:-1], "data": node["data"][:-1]}
    entries, shape = _entries(node, language), node.get("dim", [])
    long = [axis for axis, length in enumerate(shape) if length != 1]
    if len(long) > 1:
        return np.fromiter(entries, object).reshape(shape, order="F").squeeze().tolist()
    labels = node["dimnames"][long[0]] if long and "dimnames" in node else node.get("names")
    return _vector(entries, labels, "r" if node["type"] == "list" else language)


def _frame(node: Node, language: Language) -> Any:
    columns = [_entries(column, language) for column in node["data"]]
    rows, labels = [list(row) for row in zip(*columns, strict=True)], node.get("row.names")
    if len(rows) == 1:
        return _vector(rows[0], node["names"] if len(columns) > 1 else None, language)
    if len(columns) == 1:
        return _vector(columns[0], labels, language)
    return _vector(rows, labels, "r")


def _entries(node: Node, language: Language) -> list[Any]:
    data = node["data"]
    if node["type"] == "list":
        return [_plain(part, language) for part in data]
    if isinstance(data, list):
        return data
    missing = is_na_real(data) if node["type"] == "double" else data == NA_INTEGER
    if {"Date", "POSIXct"} & set(node.get("class", ())):
        times = decode_times(np.where(missing, np.nan, data), node)
        return [str(time).removesuffix(" 00:00:00") for time in times]
    if "levels" in node:
        data = np.array([None, *node["levels"]], dtype=object)[np.where(missing, 0, data)]
    entries = (data != 0 if node["type"] == "logical" else data).astype(object)
    return list(np.where(missing, np.array(None), entries))


def _vector(entries: list[Any], labels: list[Any] | None, language: Language) -> Any:
    names = ["" if label is None else str(label) for label in labels or ()]
    if language == "python" and names and all(map(_NUMBER.fullmatch, names)):
        is_mask = all(isinstance(entry, bool) for entry in entries)
        if is_mask and set(names) == set(map(str, range(len(entries)))):  # over shuffled rows
            return [entries[at] for at in np.argsort(list(map(int, names)))]
    elif names and all(names) and len(set(names)) == len(names):
        return dict(zip(names, entries, strict=True))
    return entries[0] if len(entries) == 1 else entries


def checked(value: Any) -> Value:
    """``value`` with printable strings, or ``Unreadable`` if it is too large or too deep."""
    level, entries = [value], 0
    for _ in range(MOST_NESTING + 1):
        nested = [entry for entry in level if isinstance(entry, list | dict)]
        entries += len(level) - len(nested)
        if max(entries, len(nested)) > MOST_ENTRIES:
            return Unreadable(f"too large, with over {MOST_ENTRIES} entries", is_too_large=True)
        if not nested:
            return _cleaned(value)
        level = [
            entry
            for part in nested
            for entry in (part.values() if isinstance(part, dict) else part)
        ]
    return Unreadable("nested too deeply")


def _cleaned(value: Any) -> Value:
    if isinstance(value, dict):
        return {printable(name[:500]): _cleaned(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return [_cleaned(entry) for entry in value]
    return printable(value[:500]) if isinstance(value, str) else value
