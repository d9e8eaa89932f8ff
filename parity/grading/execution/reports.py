"""Read the lines of JSON that a driver wrote. The submission may have written any of them."""

import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

from parity.grading.execution.limits import MOST_ENTRIES, MOST_NESTING
from parity.grading.records import Ending, Unreadable, Value
from parity.grading.text import printable

_MOST_LINES = 100_000
_MOST_CHARACTERS = 500
_ENDINGS = [ending for ending in Ending if ending is not Ending.NOT_RUN]


@dataclass
class Reports:
    started: bool = False
    values: dict[str, Value] = field(default_factory=dict)
    ending: Ending | None = None
    message: str = ""
    absent: list[str] = field(default_factory=list)  # libraries that it asked for in vain


def read_reports(content: bytes, variables: Collection[str]) -> Reports:
    reports, latest = Reports(), {}
    for line in content.decode(errors="replace").split("\n", _MOST_LINES)[:_MOST_LINES]:
        match _parsed(line):
            case {"started": True}:
                reports.started = True
            case {"name": str(name), "value": value} if name in variables:
                latest[name] = value
            case {"name": str(name), "unreadable": str(reason)} if name in variables:
                latest[name] = Unreadable(_short(reason))
            case {"ending": ending, "message": str(message)} if ending in _ENDINGS:
                reports.ending, reports.message = Ending(ending), _short(message)
            case {"absent": str(name)} if len(reports.absent) < 20:
                reports.absent.append(_short(name))
    reports.values = {name: checked(value) for name, value in latest.items()}
    return reports


def _parsed(line: str) -> Any:
    try:
        return json.loads(line, parse_int=lambda text: int(text) if len(text) < 19 else float(text))
    except (ValueError, RecursionError):
        return None


def _short(text: str) -> str:
    return printable(text[:_MOST_CHARACTERS])


def checked(value: Any) -> Value:
    """``value`` with printable strings, or ``Unreadable`` if it is too large or too deep."""
    level, entries = [value], 0
    for _ in range(MOST_NESTING + 1):
        nested = [entry for entry in level if isinstance(entry, list | dict)]
        entries += len(level) - len(nested)
        if max(entries, len(nested)) > MOST_ENTRIES:
            return Unreadable(f"too large, with over {MOST_ENTRIES} entries")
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
        return {_short(name): _cleaned(entry) for name, entry in value.items()}
    if isinstance(value, list):
        return [_cleaned(entry) for entry in value]
    return _short(value) if isinstance(value, str) else value
