"""The named variants and mistakes of ``causes.toml``."""

import tomllib
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Known:
    message: str
    mistake: bool = False
    leak: bool = False
    once: bool = False
    review: bool = False


def _read() -> dict[str, Known]:
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {
        name: Known(mistake=group == "mistakes", **entry)
        if isinstance(entry, dict)
        else Known(entry, mistake=group == "mistakes")
        for group, entries in groups.items()
        for name, entry in entries.items()
    }


CAUSES = _read()
