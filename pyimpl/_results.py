"""What all fitted results share: they cannot be changed, they pickle, and they print."""

import html
from dataclasses import dataclass
from typing import Any, dataclass_transform

import numpy as np
import pandas as pd

from pyimpl._types import Labels


@dataclass_transform(frozen_default=True, eq_default=False)
class Result:
    """Subclasses are frozen dataclasses with read-only arrays, and define ``__repr__`` as R prints.

    They store arrays, and label them in properties with ``series`` and ``frame``. A fit then pays
    only for what is looked at, and changing what a property returned leaves the fit as it was.
    """

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, eq=False, repr=False)(cls)

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"


def series(values: Any, labels: Labels | None = None) -> "pd.Series[Any]":
    """A labelled copy of a vector."""
    return pd.Series(values, index=None if labels is None else labels.view(), copy=True)


def frame(values: Any, rows: Labels, columns: Labels) -> pd.DataFrame:
    """A labelled copy of a matrix."""
    return pd.DataFrame(values, index=rows.view(), columns=columns.view(), copy=True)
