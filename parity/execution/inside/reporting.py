"""Reporting values and events as they come, so that they stand however the process ends.

``parity.execution.reports`` reads them, and gives the format.
"""

import json
import math
import os
import struct
from collections.abc import KeysView, Sized
from pathlib import Path
from typing import Any


class Reporter:
    def __init__(self, path: Path, most_entries: int) -> None:
        self._path, self._most, self._pid = path, most_entries, os.getpid()
        self._sent: dict[str, bytes] = {}

    def event(self, **fields: Any) -> None:
        self._write(_report(fields))

    def note(self, label: str, value: Any) -> None:
        self._write(value_report({"note": str(label)}, value, self._most))

    def variable(self, name: str, value: Any) -> None:
        report = value_report({"name": name}, value, self._most)
        if report != self._sent.get(name):
            self._write(report)
            self._sent[name] = report

    def _write(self, report: bytes) -> None:
        if os.getpid() == self._pid:  # not from a fork
            with self._path.open("ab") as reports:
                reports.write(report)


def value_report(fields: dict[str, Any], value: Any, most_entries: int) -> bytes:
    numbers: list[bytes] = []
    try:
        if (size := _size(value)) > most_entries:
            reason = f"too large, with {size} entries"
            return _report(fields | {"unreadable": reason, "too_large": True, "bytes": 0})
        node = _single(value, numbers) or _without_numbers(_node(value), numbers)
        return _report(fields | {"value": node, "bytes": sum(map(len, numbers))}, *numbers)
    except Exception:  # the value's own code may raise anything
        reason = f"an object of class {type(value).__name__}"
        return _report(fields | {"unreadable": reason, "bytes": 0})


def _report(fields: dict[str, Any], *numbers: bytes) -> bytes:
    return b"".join([f"\n{json.dumps(fields)}\n".encode(), *numbers])


def _size(value: Any) -> int:
    if isinstance(shape := getattr(value, "shape", None), tuple):
        return int(math.prod(shape))
    return len(value) if isinstance(value, Sized) and not isinstance(value, str | type) else 1


def _single(value: Any, numbers: list[bytes]) -> dict[str, Any] | None:
    """Most answers are one number or word, for which pandas need not be imported."""
    if type(value) is str:
        return {"type": "character", "data": [value]}
    if type(value) is int and abs(value) < 2**31:
        numbers.append(struct.pack("i", value))
        return {"type": "integer", "data": 1}
    if type(value) is bool:
        numbers.append(struct.pack("i", value))
        return {"type": "logical", "data": 1}
    if isinstance(value, int | float):
        numbers.append(struct.pack("d", value))
        return {"type": "double", "data": 1}
    return None


def _node(value: Any) -> dict[str, Any]:
    import pandas as pd

    from parity.values.encoding import encode
    from parity.values.native import native

    value = native(list(value) if isinstance(value, set | frozenset | KeysView) else value)
    if isinstance(value, pd.DataFrame) and not value.index.is_unique:
        value = value.reset_index(drop=True)  # R cannot hold such labels
    if isinstance(value, pd.DataFrame) and value.index.name and value.columns.name:
        return encode(value) | {"axes": [str(axis.name) for axis in value.axes]}
    return encode(value)


def _without_numbers(node: dict[str, Any], numbers: list[bytes]) -> dict[str, Any]:
    from parity.values.nodes import DTYPES

    if node["type"] == "list":
        return node | {"data": [_without_numbers(part, numbers) for part in node["data"]]}
    if node["type"] in DTYPES:
        numbers.append(node["data"].astype(DTYPES[node["type"]], copy=False).tobytes())
        return node | {"data": len(node["data"])}
    return node
