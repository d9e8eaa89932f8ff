"""R's side in a file, which stands in for the R script where there is no R."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from parity.basics.errors import ParityError, StaleReference
from parity.basics.files import write_atomically
from parity.diffing.running import Runner
from parity.diffing.scratch import named_texts
from parity.diffing.sources import Source, source_of
from parity.execution.runs import Unreadable
from parity.references import documents
from parity.tables import is_readable
from parity.values.nodes import Node
from parity.values.text import from_plain, packed, to_plain, unpacked

_KIND = "parity diff"
_AGAIN = "Run parity diff --freeze again, where there is R"


@dataclass(frozen=True)
class Frozen:
    source: Source
    notes: list[tuple[str, Node | Unreadable]]


def freeze(path: Path, runner: Runner, notes: list[tuple[str, Node | Unreadable]]) -> None:
    source, layout, written = runner.source, runner.layout, runner.folder / "files"
    files = {
        it.relative_to(written).as_posix(): it for it in sorted(written.rglob("*")) if it.is_file()
    }
    read = [layout.script.parent / name for name in source.texts]
    read += [layout.working / text for text in sorted(named_texts(source))]
    outputs = {layout.root / name for name in files}
    inputs = (it for it in read if os.path.isfile(it) and Path(os.path.normpath(it)) not in outputs)  # noqa: PTH113
    content = {
        "kind": _KIND,
        "script": source.name,
        "texts": {name: text.split("\n") for name, text in source.texts.items()},
        "inputs": {
            Path(os.path.relpath(it, path.absolute().parent)).as_posix(): _checksum(it)
            for it in inputs
        },
        "files": {
            name: packed(file.read_bytes()) for name, file in files.items() if is_readable(file)
        },
        "notes": [{"label": label} | _plain(node) for label, node in notes],
    }
    text = documents.sealed(content)[0]
    if len(text) > documents.MAX_BYTES:
        raise ParityError(
            f"R's values come to more than {documents.MAX_BYTES >> 20} MB, too much to freeze"
        )
    write_atomically(path, text)


def thaw(path: Path, written: Path) -> Frozen:
    """The files that R wrote are put in ``written``."""
    try:
        content = documents.read(path)
    except StaleReference as reason:
        raise StaleReference(f"{reason}. {_AGAIN}") from None
    if content.get("kind") != _KIND:
        raise ParityError(f"{path} was not written by parity diff --freeze")
    for name, checksum in content["inputs"].items():
        if (file := path.parent / name).is_file() and _checksum(file) != checksum:
            raise StaleReference(f"{path} is stale: {name} has changed. {_AGAIN}")
    for name, file_content in content["files"].items():
        if not (target := (written / name).resolve()).is_relative_to(written.resolve()):
            raise StaleReference(f"{path} is damaged. {_AGAIN}")
        write_atomically(target, unpacked(file_content))
    texts = {name: "\n".join(lines) for name, lines in content["texts"].items()}
    notes = [(it["label"], _node(it)) for it in content["notes"]]
    return Frozen(source_of(content["script"], "r", texts), notes)


def _plain(node: Node | Unreadable) -> dict[str, Any]:
    if isinstance(node, Unreadable):
        return {"unreadable": node.reason, "too_large": node.is_too_large}
    return {"value": to_plain(node)}


def _node(note: dict[str, Any]) -> Node | Unreadable:
    if "unreadable" not in note:
        return from_plain(note["value"])
    reason = note["unreadable"]  # in older files, only its words tell
    return Unreadable(reason, note.get("too_large", reason.startswith("too large")))


def _checksum(path: Path) -> str:
    """The same after git has changed the ends of its lines."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
