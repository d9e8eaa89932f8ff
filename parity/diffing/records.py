"""What a run of a script leaves: each version of each variable, and what it was made from."""

import contextlib
import functools
import json
import pickle
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from parity.basics.errors import ParityError
from parity.diffing.printing import PLOTTING, REPEATED, PrintedValue
from parity.diffing.sources import Source, Statement
from parity.execution.runs import Unreadable
from parity.tables import is_readable, read_saved
from parity.values.decoding import decode
from parity.values.nodes import Node

ROW_NAMES = "(row names)"
VersionKey: TypeAlias = tuple[
    int, str
]  # a statement's number and a name, which hold from run to run
Notes: TypeAlias = Sequence[tuple[str, Node | Unreadable]]


@dataclass(frozen=True)
class Stored:
    """A value that is loaded each time it is wanted. Equal keys mean equal values."""

    key: Hashable
    load: Callable[[], Any] = field(compare=False)
    known: dict[str, Any] = field(default_factory=dict, compare=False)  # what was worked out


@dataclass(eq=False, repr=False)
class Version:
    name: str
    at: int
    statement: Statement
    stored: Stored | None = None
    kind: Literal["value", "frame", "list"] = "value"
    parts: dict[str, Stored] = field(default_factory=dict)  # columns, or a list's entries
    rows: int = 0
    unreadable: str = ""  # completes "it is ..."
    is_too_large: bool = False
    plain: bool = False  # it can be given to a replay as it is
    replaceable: bool = False
    is_set: bool = False
    file: Path | None = None
    inputs: list["Version"] = field(default_factory=list)
    users: list["Version"] = field(default_factory=list)
    final: bool = False  # a result, and no mere step towards the next version
    printed: PrintedValue | None = None  # where its code is, if it has no name but that
    is_shown: bool = False  # a variable that is printed
    is_plotted: bool = False
    calls: set[str] = field(default_factory=set)  # also within the user's functions

    @property
    def key(self) -> VersionKey:
        return self.at, self.name

    @property
    def value(self) -> Any:
        return self.stored.load() if self.stored else None

    @property
    def is_result(self) -> bool:
        """Whether it is worth a mention. Code and the counters of loops are not."""
        is_data = bool(self.stored or self.unreadable)
        return self.final and is_data and self.name not in self.statement.usage.counters

    @property
    def is_of_an_unknown_class(self) -> bool:
        return bool(self.unreadable) and not (self.file or self.is_too_large)

    @property
    def is_end(self) -> bool:
        """Whether it is there for its own sake, and not only for what is made from it."""
        is_used = self.is_plotted or any(it.is_plotted or it.is_result for it in self.descendants())
        return self.is_result and not self.is_left_over and (self.is_shown or not is_used)

    @property
    def is_left_over(self) -> bool:
        """Whether it only holds what a loop came to last."""
        return self.name in self.statement.usage.looped and not self.users

    def __repr__(self) -> str:
        return f"<{self.name} at line {self.statement.line()}>"

    def ancestors(self, stop: Callable[["Version"], bool] = lambda _: False) -> set["Version"]:
        """All that it was made from. Those at which to ``stop`` are the last of their lines."""
        return _reached(self, lambda it: it.inputs, stop)

    def descendants(self, stop: Callable[["Version"], bool] = lambda _: False) -> set["Version"]:
        return _reached(self, lambda it: it.users, stop)


def _reached(
    start: Version, onward: Callable[[Version], list[Version]], stop: Callable[[Version], bool]
) -> set[Version]:
    found, pending = set(), list(onward(start))
    while pending:
        if (version := pending.pop()) not in found:
            found.add(version)
            pending += [] if stop(version) else onward(version)
    return found


@dataclass
class Record:
    source: Source
    versions: list[Version]
    reached: int  # the last statement that was run
    drew: set[int] = field(default_factory=set)  # the statements that drew random numbers
    failed: bool = False

    def __post_init__(self) -> None:
        self.by_key = {version.key: version for version in self.versions}
        self.versions = [it for it in self.versions if self.by_key[it.key] is it]
        self._link()

    def _link(self) -> None:
        made: dict[int, list[Version]] = {}
        for version in self.versions:
            made.setdefault(version.at, []).append(version)
        current: dict[str, Version] = {}
        used = set[Version]()
        for at, statement in enumerate(self.source.statements):
            inputs = [current[name] for name in self._reads(at) if name in current]
            if at > self.reached:
                for name in {*statement.usage.changes} & {*statement.usage.reads} & current.keys():
                    current[name].final = False  # it was never finished
                continue
            used.update(inputs)
            shown = {it.code for it in statement.printed if it.is_variable and not it.is_repeated}
            is_plot = any(map(PLOTTING.fullmatch, statement.usage.calls))
            for source in inputs:
                source.is_shown |= source.name in shown
                source.is_plotted |= is_plot
            within = [self.source.statements[it].usage for it in self.source.called_by(at)]
            for version in made.get(at, ()):
                version.calls = statement.usage.calls.union(*(it.calls for it in within))
                if version.name == REPEATED or version.name in statement.printed_names.values():
                    _link_printed(version, inputs)
                    continue
                version.inputs, version.final, version.is_plotted = list(inputs), True, is_plot
                if before := current.get(version.name):
                    if version.name not in statement.usage.assigns | statement.usage.looped:
                        version.inputs += [before] * (before not in inputs)
                    before.final = before in used and before not in version.inputs
                for source in version.inputs:
                    source.users.append(version)
                current[version.name] = version

    def _reads(self, at: int) -> list[str]:
        statements = self.source.statements
        if statements[at].usage.is_function or not statements[at].runs:
            return []
        usages = [statements[it].usage for it in (at, *self.source.called_by(at))]
        files = [Path(text).name for text in sorted(usages[0].texts)]
        return list(dict.fromkeys([*(name for it in usages for name in it.reads), *files]))


def _link_printed(version: Version, inputs: list[Version]) -> None:
    """Its statement is only the piece of code that gave it."""
    whole = version.statement
    version.inputs = list(inputs)
    if version.name != REPEATED:
        number = next(at for at, name in whole.printed_names.items() if name == version.name)
        version.printed, version.final = whole.printed[number - 1], True
        version.statement = whole.piece(version.printed)
        others = whole.usage.words - version.statement.usage.words
        version.inputs = [it for it in inputs if it.name not in others]
    for source in version.inputs:
        source.users.append(version)


def read_r(source: Source, notes: Notes, written: Path) -> Record:
    """From the notes of ``recorder.R``. The files that R wrote are in ``written``."""
    values: list[Node | Unreadable] = []
    versions, drew, reached = [], set(), -1
    for label, node in notes:
        if label in ("value", "texts") or isinstance(node, Unreadable):
            is_coded = label == "texts" and not isinstance(node, Unreadable)
            values.append(_uncoded(node) if is_coded else node)
        elif label == "drew":
            drew.add(decode(node))
        elif label == "reached":
            reached = decode(node)
        elif label == "file":
            about = decode(node)
            versions += _file(source, about["statement"], written / about["name"])
        else:
            versions.append(_r_version(source, decode(node), values))
    return Record(source, versions, max([reached, *(it.at for it in versions)]), drew)


def _uncoded(node: Any) -> Node:
    texts, codes = (part["data"] for part in node["data"])
    return {"type": "character", "data": np.array(texts, dtype=object)[codes - 1]}


def _r_version(source: Source, about: dict[str, Any], values: list[Node | Unreadable]) -> Version:
    at = about["statement"]
    version = Version(about["name"], at, source.statements[at], plain=about.get("plain", False))
    numbers = about.get("numbers", [about["number"]] if "number" in about else [])
    nodes: list[Any] = [values[int(number) - 1] for number in numbers]
    if unread := next((node for node in nodes if isinstance(node, Unreadable)), None):
        version.unreadable, version.is_too_large = unread.reason, unread.is_too_large
        version.plain = False
    elif "columns" in about:
        names = list(about["columns"])
        rows: Any = values[int(about["rows"]) - 1] if "rows" in about else None
        labels = {"row.names": list(rows["data"])} if rows and rows["type"] == "character" else {}
        version.stored = Stored(("r", at, version.name), lambda: _r_frame(names, nodes, labels))
        version.kind = "frame"
        for name, number, node in zip(names, numbers, nodes, strict=True):
            if node["type"] == "list" or "dim" in node:  # it is spread over several
                spread = _r_frame([name], [node], {})
                spread.columns = pd.Index([name]) if spread.shape[1] == 1 else spread.columns
                version.parts |= {str(it): _kept((number, it), spread[it]) for it in spread}
                version.plain = False
            else:
                version.parts[name] = Stored(number, functools.partial(_r_column, node))
        if labels and not all(str(label).replace(".", "").isdecimal() for label in rows["data"]):
            version.parts[ROW_NAMES] = Stored(about["rows"], functools.partial(_r_column, rows))
        version.rows = len(next(iter(version.parts.values())).load()) if version.parts else 0
    elif nodes:
        version.stored = Stored(numbers[0], functools.partial(decode, nodes[0]))
        if nodes[0]["type"] == "list" and "class" not in nodes[0]:
            _split_list(version)
    return version


def _r_frame(names: list[str], nodes: list[Node], labels: dict[str, Any]) -> pd.DataFrame:
    return decode({"type": "list", "data": nodes, "names": names, "class": ["data.frame"]} | labels)


def _r_column(node: Node) -> "pd.Series[Any]":
    return _r_frame([""], [node], {}).iloc[:, 0].rename(None)


def _kept(key: Hashable, value: Any) -> Stored:
    return Stored(key, lambda: value)


def _split_list(version: Version) -> None:
    if type(value := version.value) is dict and 0 < len(value) <= 1000 and version.stored:
        version.kind = "list"
        for name, part in value.items():
            with contextlib.suppress(Exception):  # whatever pickling raises
                version.parts[str(name)] = _kept(hash(pickle.dumps(part)), part)


def read_python(source: Source, folder: Path, store: Path) -> Record:
    """From the events of ``recorder.py``."""
    versions, reached = [], -1
    for event in _events(folder / "events"):
        if "reached" in event:
            reached = event["reached"]
        elif "file" in event:
            versions += _file(source, event["statement"], folder / "files" / event["file"])
        else:
            versions.append(_python_version(source, event, store))
    return Record(source, versions, max([reached, *(it.at for it in versions)]))


def _events(path: Path) -> Iterator[dict[str, Any]]:
    with contextlib.suppress(FileNotFoundError, ValueError):  # a kill may cut the last line
        yield from map(json.loads, path.read_text(encoding="utf-8").splitlines())


def _python_version(source: Source, event: dict[str, Any], store: Path) -> Version:
    def load(key: str) -> Any:
        return pickle.loads((store / key).read_bytes())

    def column(key: str) -> "pd.Series[Any]":
        return pd.Series(load(key), copy=False)

    at = event["statement"]
    flags = {name: event.get(name, False) for name in ("plain", "is_set")}
    version = Version(event["name"], at, source.statements[at], **flags)
    version.replaceable = event.get("replaceable", version.plain)
    version.unreadable = event.get("unreadable", "")
    version.is_too_large = event.get("too_large", False)
    try:
        if "columns" in event:
            index, names = load(event["key"])
            columns = [Stored(key, functools.partial(column, key)) for key in event["columns"]]
            _make_frame(version, event["key"], index, names, columns)
        elif "key" in event:
            version.stored = Stored(event["key"], functools.partial(load, event["key"]))
            _split_list(version)
    except Exception:  # of a class that only the script knows
        version.stored, version.plain = None, False
        version.unreadable = "an object of the script's own class"
    return version


def _make_frame(
    version: Version, key: Hashable, index: Any, names: Any, columns: list[Stored]
) -> None:
    def whole() -> pd.DataFrame:
        arrays = {at: column.load().array for at, column in enumerate(columns)}
        return pd.DataFrame(arrays, index, copy=False).set_axis(names, axis=1)

    version.kind, version.rows = "frame", len(index)
    version.stored = Stored((key, *(column.key for column in columns)), whole)
    for level, name in index_parts(index).items():
        version.parts[name] = _kept((key, level), pd.Series(index.get_level_values(level)))
    version.parts |= dict(zip(part_names(names), columns, strict=True))


def index_parts(index: "pd.Index[Any]") -> dict[int, str]:
    """The levels of an index that hold data, and their names as columns."""
    return {
        level: ROW_NAMES + "'" * level if name is None else str(name)
        for level, name in enumerate(index.names)
        if name is not None or index.get_level_values(level).dtype.kind not in "iu"
    }


def part_names(columns: Iterable[Any]) -> list[str]:
    found: list[str] = []
    for label in columns:
        name = "_".join(map(str, filter(None, label))) if isinstance(label, tuple) else str(label)
        found.append(f"{name}.{len(found) + 1}" if name in found else name)
    return found


def _file(source: Source, at: int, path: Path) -> list[Version]:
    if not is_readable(path) or not path.is_file():
        return []
    version = Version(path.name, at, source.statements[at], file=path)
    try:
        value = read_saved(path).value
    except ParityError:
        version.unreadable = "a file that cannot be read"
        return [version]
    version.stored = _kept(key := hash(path.read_bytes()), value)
    if isinstance(value, pd.DataFrame):
        columns = [column.reset_index(drop=True) for _, column in value.items()]
        stored = [_kept(_checksum(column), column) for column in columns]
        _make_frame(version, key, value.index, value.columns, stored)
    return [version]


def _checksum(column: "pd.Series[Any]") -> int:
    return hash(pickle.dumps(column.array))


def columns_of(value: Any) -> dict[str, Any]:
    """The parts of a data frame or a list, under the names that a version gives them."""
    if isinstance(value, Mapping):
        return {str(name): part for name, part in value.items()}
    if not isinstance(value, pd.DataFrame):
        return {}
    keys = {
        name: pd.Series(value.index.get_level_values(at))
        for at, name in index_parts(value.index).items()
    }
    columns = (column.reset_index(drop=True) for _, column in value.items())
    return keys | dict(zip(part_names(value.columns), columns, strict=True))
