"""Lets an edited run of a key begin at its first edit. resuming.R does the same in R.

Each statement of a rewritten key has a place, and a run is told the place of its first edit. Say
that is 900. The first such run keeps the variables and the random generators as they are there.
The next starts from a copy of them. One with an edit at 1200 does too, and keeps those at 1200.

Where no true copy can be made, none is kept, and runs start from an earlier one. A run without
edits, which gives the expected values, always starts at the top.
"""

import contextlib
import copyreg
import io
import itertools
import pickle
import random
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

_MOST_BYTES = 2**28
_OURS = {"_key", "_Key", "_resumed", "_Resumed", "_settings", "__builtins__"}

_states: dict[str, dict[int, bytes]] = {}  # of the latest request, by place
_shared: dict[int, Any] = {}  # by id: what those states hold without a copy
_scope: list[dict[str, Any]] = []  # of the latest run


class ResumedRun:
    def __init__(self, settings: Mapping[str, Any], scope: dict[str, Any], first_edit: int) -> None:
        if settings["request"] not in _states:
            _states.clear()
            _shared.clear()
        self._states = _states.setdefault(settings["request"], {})
        self._first_edit, self._from, _scope[:] = first_edit, 0, [scope]
        for place in sorted((at for at in self._states if at <= first_edit), reverse=True):
            with contextlib.suppress(Exception):  # none was kept, or it does not load
                variables, numpys, pythons = pickle.loads(self._states[place])
                scope |= variables
                np.random.set_state(numpys)
                random.setstate(pythons)
                self._from = place
                break

    def is_due(self, place: int) -> bool:
        if place == self._first_edit and place not in self._states:
            self._states[place] = b""
            with contextlib.suppress(Exception):  # pickling may raise anything
                self._keep_state(place)
        return place >= self._from

    def _keep_state(self, place: int) -> None:
        variables = {name: value for name, value in _scope[0].items() if name not in _OURS}
        if not _has_views(variables):
            state = variables, np.random.get_state(), random.getstate()
            _Copier(copy := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(state)
            if copy.tell() + sum(map(len, self._states.values())) <= _MOST_BYTES:
                self._states[place] = copy.getvalue()


def _has_views(variables: Mapping[str, Any]) -> bool:
    """A change to one array would show in another, but not in its copy."""
    arrays = {id(it): it for it in variables.values() if isinstance(it, np.ndarray)}.values()
    return any(itertools.starmap(np.may_share_memory, itertools.combinations(arrays, 2)))


class _Copier(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        home = type(value).__module__
        if isinstance(value, FunctionType) and value.__globals__ is _scope[0]:
            if value.__closure__:
                raise pickle.PicklingError("its variables cannot be copied")
            traits = {name: getattr(value, name) for name in ("__defaults__", "__kwdefaults__")}
            return _in_this_run, (_share(value.__code__),), (vars(value), traits)
        if isinstance(value, ModuleType) or home.startswith("patsy."):
            return _shared_by_id, (_share(value),)
        if home == "statsmodels.base.data":  # its own pickle would evaluate the formula again
            return copyreg.__newobj__, (type(value),), vars(value), None, None, _fill  # type: ignore[attr-defined]
        return NotImplemented


def _share(value: Any) -> int:
    _shared[id(value)] = value
    return id(value)


def _shared_by_id(number: int) -> Any:
    return _shared[number]


def _in_this_run(code: int) -> FunctionType:
    return FunctionType(_shared[code], _scope[0])


def _fill(value: Any, attributes: dict[str, Any]) -> None:
    vars(value).update(attributes)
