"""What all fitted results share: they cannot be changed, they pickle, and they print."""

import html
import inspect
from dataclasses import dataclass
from typing import Any, dataclass_transform

import numpy as np
import pandas as pd

from pyimpl._frames import any_frame
from pyimpl._types import Labels
from pyimpl._unported import Hinting

# In a notebook, a default glmnet path is shown whole. A longer text keeps its two ends.
_MOST_LINES, _END_LINES, _MOST_WIDTH = 120, 25, 400


@dataclass_transform(frozen_default=True, eq_default=False)
class Result(Hinting):
    """Subclasses are frozen dataclasses with read-only arrays, and define ``__repr__`` as R prints.

    They store arrays, and label them in properties with ``series`` and ``frame``. A fit then pays
    only for what is looked at, and changing what a property returned leaves the fit as it was.
    Their public methods take any library's data frames.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)
        for name, member in list(vars(cls).items()):
            if inspect.isfunction(member) and not name.startswith("_"):
                setattr(cls, name, any_frame(member))

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def _repr_html_(self) -> str:
        text = html.escape(_shortened(self._notebook_text()))
        return f'<pre style="max-height: 40em; overflow: auto; white-space: pre">{text}</pre>'

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """A notebook saves this plain text beside the HTML."""
        printer.text(_shortened(self._notebook_text()))

    def _notebook_text(self) -> str:
        return repr(self)


def _shortened(text: str) -> str:
    lines = text.split("\n")
    if len(lines) > _MOST_LINES:
        gap = f"... {len(lines) - 2 * _END_LINES} more lines, which print() shows ..."
        lines = [*lines[:_END_LINES], gap, *lines[-_END_LINES:]]
    return "\n".join(
        line if len(line) <= _MOST_WIDTH else f"{line[:_MOST_WIDTH]} ..." for line in lines
    )


def series(values: Any, labels: Labels | None = None) -> "pd.Series[Any]":
    """A labelled copy of a vector."""
    return pd.Series(values, index=None if labels is None else labels.view(), copy=True)


def frame(values: Any, rows: Labels, columns: Labels) -> pd.DataFrame:
    """A labelled copy of a matrix."""
    return pd.DataFrame(values, index=rows.view(), columns=columns.view(), copy=True)
