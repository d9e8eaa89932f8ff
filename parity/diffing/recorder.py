"""The hook that stores each new version of a Python variable. It runs in the script's process.

A value is a pickle in the store, named by its checksum, and a data frame is one for each column.
``parity.diffing.records`` reads the events.
"""

import builtins
import hashlib
import json
import os
import pickle
import sys
import types
import warnings
from collections.abc import KeysView, Mapping
from pathlib import Path
from typing import Any

_CODE = types.ModuleType, types.FunctionType, types.BuiltinFunctionType, type
_SINGLE = bool, int, float, str, type(None)


class Recorder:
    def __init__(self, scope: dict[str, Any], plan: dict[str, Any]) -> None:
        self._scope, self._plan, self._store = scope, plan, Path(plan["store"])
        self._seen: dict[str, tuple[int, dict[str, Any]]] = {}
        self._files, self._reached = self._listing(), 0
        sys.path.insert(0, str(Path(plan["script"]).parent))
        sys.dont_write_bytecode = True
        scope["__file__"] = plan["script"]
        self._printed: dict[str, Any] = {}
        vars(builtins)["__parity_printed__"] = self._note_printed
        if plan["is_replay"]:
            from parity.replay.python_worker import block_effects

            # The driver's own reports lie beside the temporary folder.
            block_effects(plan["home"], plan["store"], str(Path(os.environ["TMPDIR"]).parent))

    def _note_printed(self, number: int, value: Any) -> Any:
        """See printing.py. Of what is printed again and again, only single numbers are kept."""
        if number and value is not None and not isinstance(value, (str, *_CODE)):
            self._printed[str(number)] = value
        elif not number and isinstance(value, float):
            numbers = self._printed.setdefault("0", [])
            numbers += [float(value)] * (len(numbers) < self._plan["repeats"])
        return value

    def after_statement(self, statement: dict[str, Any]) -> None:
        at = statement["where"]
        (self._store / "progress").write_text(at)
        substitutes = dict(self._plan["substitutes"].get(at, {}))
        for number, name in self._plan["printed"][at].items():
            if number in self._printed:
                key = substitutes.pop(name, None)
                value = self._loaded(key) if key else self._printed[number]
                self._event(statement=int(at), name=name, **self._stored(value))
        self._printed = {}
        for name, key in substitutes.items():
            value = self._loaded(key)
            if type(self._scope.get(name)).__module__.startswith("polars"):
                value = sys.modules["polars"].from_pandas(value)
            self._scope[name] = value
        assigned = () if statement["failed"] else self._plan["assigns"][at]
        self._look(int(at), self._plan["changes"][at], assigned)
        if int(at) in self._plan["writing"]:
            self._look_for_files(int(at))
        self._reached = int(at)

    def at_end(self) -> None:
        self._look(self._reached, list(self._scope), ())  # for changes that no statement showed
        self._look_for_files(self._reached)
        self._event(reached=self._reached)

    def _look(self, at: int, changed: list[str], assigned: Any) -> None:
        suspects = {id(self._scope[name]) for name in changed if name in self._scope}
        for name, value in list(self._scope.items()):
            identity, before = self._seen.get(name, (0, {}))
            if name[0] == "_" or isinstance(value, _CODE):
                continue
            if name in assigned or identity != id(value) or identity in suspects:
                is_new = name in assigned or identity != id(value)
                if (
                    not is_new
                    and not before.get("plain")
                    and name not in self._plan["changes"][str(at)]
                ):
                    continue
                about = self._stored(value)
                # What cannot be read may have changed unseen, as a model does when it is fitted.
                if name in assigned or "unreadable" in about or self._differ(about, before):
                    self._event(statement=at, name=name, **about)
                self._seen[name] = id(value), about

    def _differ(self, about: dict[str, Any], before: dict[str, Any]) -> bool:
        """pandas pickles its caches too, so that equal values may have other keys."""
        ours, theirs = ([it.get("key", ""), *it.get("columns", ())] for it in (about, before))
        if len(ours) != len(theirs) or "" in theirs:
            return True
        changed = (keys for keys in zip(ours, theirs, strict=True) if keys[0] != keys[1])
        return not all(_are_equal(*map(self._loaded, keys)) for keys in changed)

    def _loaded(self, key: str) -> Any:
        return pickle.loads((self._store / key).read_bytes())

    def _stored(self, value: Any) -> dict[str, Any]:
        if type(value) in _SINGLE:
            return {"key": self._put(value), "plain": True}
        import pandas as pd

        from parity.values.native import native

        try:
            with warnings.catch_warnings(action="ignore"):
                is_set = isinstance(value, set | frozenset | KeysView)
                plain = native(list(value) if is_set else value)
            if (size := _size(plain)) > self._plan["entries"]:
                return {"unreadable": f"too large, with {size:,} entries", "too_large": True}
            about: dict[str, Any] = {"plain": plain is value, "is_set": is_set}
            about["replaceable"] = plain is value or type(value).__module__.startswith("polars")
            if isinstance(plain, pd.DataFrame):
                keys = [self._put(column.array) for _, column in plain.items()]
                return about | {"columns": keys, "key": self._put((plain.index, plain.columns))}
            return about | {"key": self._put(plain)}
        except Exception:  # the value's own code may raise anything
            return {"unreadable": f"an object of class {type(value).__name__}"}

    def _put(self, value: Any) -> str:
        content = pickle.dumps(value, 5)
        key = hashlib.sha1(content, usedforsecurity=False).hexdigest()
        if not (path := self._store / key).exists():
            path.write_bytes(content)
        return key

    def _listing(self) -> dict[str, tuple[int, int]]:
        found = {}
        for folder, _, names in os.walk(root := self._plan["root"]):
            for path in (Path(folder, name) for name in names):
                if path.is_file():
                    about = path.stat()
                    found[path.relative_to(root).as_posix()] = about.st_size, about.st_mtime_ns
        return found

    def _look_for_files(self, at: int) -> None:
        before, self._files = self._files, self._listing()
        for name, about in self._files.items():
            if about != before.get(name):
                self._event(statement=at, file=name)

    def _event(self, **fields: Any) -> None:
        with Path(self._plan["events"]).open("a", encoding="utf-8") as events:
            print(json.dumps(fields), file=events)


def _are_equal(one: Any, other: Any) -> bool:
    if type(one) is type(other) is tuple and len(one) == len(other):
        return all(map(_are_equal, one, other))
    if type(one) is not type(other) or not type(one).__module__.startswith("pandas"):
        return False
    is_named_alike = repr(getattr(one, "names", None)) == repr(getattr(other, "names", None))
    is_typed_alike = repr(getattr(one, "dtype", None)) == repr(getattr(other, "dtype", None))
    return hasattr(one, "equals") and one.equals(other) and is_named_alike and is_typed_alike


def _size(value: Any) -> int:
    """A data frame is stored by column, so its rows count."""
    if hasattr(value, "columns") or isinstance(value, list | tuple | Mapping):
        return len(value)
    return int(getattr(value, "size", 1))
