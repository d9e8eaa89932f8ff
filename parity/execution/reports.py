"""Read what a driver reported. The script may have written any of it, so all of it is checked.

A report is a line of JSON. A value in it is a node of ``parity.values`` that has, in place of
each vector of numbers, its length. The numbers follow the line, as ``bytes`` raw bytes.
"""

import io
import json
import math
from collections.abc import Collection
from typing import Any

import numpy as np

from parity.basics.printable import printable
from parity.execution.limits import MOST_ERRORS
from parity.execution.runs import Ending, FailedStatement, ScriptRun, Unreadable
from parity.values.nodes import DTYPES, MAX_NESTING, Node

_MOST_LINES = 1_000_000
_MOST_CHARACTERS = 500
_ENDINGS = [ending for ending in Ending if ending is not Ending.NOT_RUN]
_TEXT: set[type] = {str, type(None)}
# Never "object", which R would unserialise.
_ATTRIBUTES: dict[str, set[type]] = {
    **dict.fromkeys(("names", "levels", "axes"), _TEXT),
    **{name: {str} for name in ("class", "units", "tzone")},
    "dim": {int},
    "dimnames": {list, type(None)},
    "row.names": {int, *_TEXT},
    "tsp": {int, float},
}


def read_reports(content: bytes, variables: Collection[str], most_entries: int) -> ScriptRun:
    run, stream, latest = ScriptRun(), io.BytesIO(content), {}
    for _, line in zip(range(_MOST_LINES), stream, strict=False):
        match report := _parsed(line):
            case {"started": True}:
                run.ending = Ending.EXITED
            case {"bytes": int(count)} if 0 <= count <= len(content):
                if len(numbers := stream.read(count)) < count:
                    break
                if isinstance(label := report.get("note"), str):
                    run.notes.append((label, _value(report, numbers, most_entries)))
                elif isinstance(name := report.get("name"), str) and name in variables:
                    latest[name] = report, numbers
            case {"error": str(message), "where": str(where), "line": int(number)}:
                run.errors.append(FailedStatement(_short(where), number, _short(message)))
            case {"ending": ending, "message": str(message)} if ending in _ENDINGS:
                run.ending, run.message = Ending(ending), _short(message)
            case {"absent": str(name)} if len(run.absent) < 20:
                run.absent.append(_short(name))
    run.values = {name: _value(*sent, most_entries) for name, sent in latest.items()}
    del run.errors[MOST_ERRORS:]
    return run


def _parsed(line: bytes) -> Any:
    try:
        return json.loads(line) if line.startswith(b"{") else None
    except (ValueError, RecursionError):
        return None


def _short(text: str) -> str:
    return printable(text[:_MOST_CHARACTERS])


def _value(report: dict[str, Any], numbers: bytes, most_entries: int) -> Node | Unreadable:
    if isinstance(reason := report.get("unreadable"), str):
        return Unreadable(_short(reason), report.get("too_large") is True)
    try:
        return _NodeReader(numbers, most_entries).node(report["value"])
    except OverflowError:
        return Unreadable(f"too large, with over {most_entries} entries", is_too_large=True)
    except (ValueError, LookupError, TypeError):
        return Unreadable("not a plain value")


class _NodeReader:
    def __init__(self, numbers: bytes, most_entries: int) -> None:
        self._numbers, self._most, self._entries = io.BytesIO(numbers), most_entries, 0

    def node(self, sent: Any, depth: int = 0) -> Node:
        _require(isinstance(sent, dict) and depth <= MAX_NESTING)
        kind, data = sent["type"], sent.get("data")
        if kind == "NULL":
            return {"type": kind}
        node = {key: _items(sent[key], of) for key, of in _ATTRIBUTES.items() if key in sent}
        size = data if kind in DTYPES else len(data)
        _require(isinstance(size, int) and size >= 0)
        self._entries += 0 if kind == "list" and depth == 0 else size
        shape = node.get("dim", [size])
        if max(self._entries, math.prod(filter(None, shape))) > self._most:
            raise OverflowError
        _require(min(shape) >= 0 and math.prod(shape) == size)
        _require("names" not in node or len(node["names"]) == size)
        for labels, length in zip(node.get("dimnames", [None] * len(shape)), shape, strict=True):
            _require(labels is None or len(_items(labels, _TEXT)) == length)
        if kind in DTYPES:
            dtype = np.dtype(DTYPES[kind])
            data = np.frombuffer(self._numbers.read(size * dtype.itemsize), dtype, size)
        elif kind == "list":
            data = [self.node(part, depth + 1) for part in data]
        else:
            _require(kind == "character" or (kind == "opaque" and bool(node["class"])))
            data = _items(data, _TEXT)
        return {"type": kind, "data": data} | node


def _items(sent: Any, types: set[type]) -> list[Any]:
    _require(isinstance(sent, list) and types.issuperset(map(type, sent)))
    return list(sent)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError
