"""Runs before a key in Python. ``settings`` is the only way in for a student's values."""

import contextlib
import copy
import os
import random
import sys
from collections.abc import Iterator, Mapping
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from parity.basics.errors import ParityError
from parity.grading.keys.slips import methods
from parity.values.native import native


class KeyRun:
    methods = methods

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self._settings = settings
        self._failed: dict[str, str] = {}
        os.chdir(settings["folder"])
        if settings["folder"] not in sys.path:  # for its helpers
            sys.path.insert(0, settings["folder"])
        os.environ["MPLBACKEND"] = "Agg"
        random.seed(settings["seed"])
        np.random.seed(settings["seed"])

    def runs(self, number: int) -> bool:
        return number in self._settings["steps"]

    @contextlib.contextmanager
    def step(self, number: int) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._failed[str(number)] = f"{type(error).__name__}: {error}"

    def put(self, name: str, own: Any) -> Any:
        """The student's entries, in the key's own container where they fit it."""
        if (cells := self._settings["given"].get(name)) is None:
            return own
        if isinstance(own, dict):
            return dict(zip(own, cells.tolist(), strict=True))
        kind = np.asarray(own).dtype.kind
        if kind in "biu" and cells.dtype.kind == "f" and not (cells % 1).any():
            cells = cells.astype(bool if kind == "b" else int)
        fits = cells.size == np.size(own)
        cells = cells.reshape(np.shape(own), order="F") if fits else cells
        if not fits and np.ndim(own) == 2:
            cells = cells.reshape(-1, np.shape(own)[1], order="F")
        if isinstance(own, pd.DataFrame):
            return pd.DataFrame(cells, own.index if fits else None, own.columns)
        if isinstance(own, pd.Series):
            return pd.Series(cells, own.index if fits else None, name=own.name)
        if isinstance(own, pd.Index):
            return pd.Index(cells)
        return cells if isinstance(own, np.ndarray) else cells.tolist()

    def note(self, value: Any) -> Any:
        self.noted = copy.copy(value)  # the key may go on to change it
        return value

    def term(self, values: Any) -> str:
        """What adds these values to a formula."""
        self.note(np.asarray(values))
        return " + _key.noted"

    def rows(self, rows: Any, n: int, which: str) -> Any:
        """The rows that ``rows`` leaves out, all of them, or none, in the form that it has."""
        is_mask = np.asarray(rows).dtype == bool
        mask = np.asarray(rows) if is_mask else np.isin(np.arange(n), rows)
        mask = ~mask if which == "other" else np.full(n, which == "all")
        return mask if is_mask else np.flatnonzero(mask)

    def result(self, scope: Mapping[str, Any]) -> dict[str, Any]:
        answers = {}
        for name in scope.keys() & self._settings["wanted"]:
            value = scope[name]
            with contextlib.suppress(ParityError):
                answers[name] = native(sorted(value) if isinstance(value, set) else value)
        described = ((name, scope[name]) for name in self._settings["described"] if name in scope)
        about = {
            name: _about(value)
            for name, value in described
            if not (callable(value) or isinstance(value, ModuleType))
        }
        return {"answers": answers, "failed": self._failed, "about": about}


def _about(value: Any) -> dict[str, Any]:
    frame = value if isinstance(value, pd.DataFrame) else pd.DataFrame()
    texts = frame.select_dtypes(exclude=["number", "bool"]).items()
    shape, picks = getattr(value, "shape", ()), None
    if isinstance(value, list | range | np.ndarray | pd.Series | pd.Index):
        with contextlib.suppress(ValueError):
            shape = np.shape(value)
            picks = np.asarray(value) if np.asarray(value).dtype.kind in "biu" else None
    is_numeric = isinstance(value, float | np.ndarray | pd.Series)
    return {
        "kind": "numeric" if is_numeric else type(value).__name__,
        "rows": shape[0] if isinstance(shape, tuple) and shape else 1,
        "is_table": isinstance(shape, tuple) and len(shape) == 2,
        "columns": list(map(str, frame.columns)),
        "levels": {str(n): sorted(set(map(str, column.dropna())))[:1000] for n, column in texts},
        "labels": list(map(str, frame.index)),
        "picks": picks,
    }
