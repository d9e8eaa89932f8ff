"""Reading the columns of a data frame as R would see them."""

import contextlib
import difflib
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._inputs import as_floats, positions
from pyimpl._types import Floats, Ints, Selection
from pyimpl.formula.expressions import Expression, Name, number_text
from pyimpl.formula.values import Basis, Factor, Value, logical, text

_COPY_ON_WRITE = int(pd.__version__.partition(".")[0]) >= 3
_MANY_COLUMNS, _FEW_ROWS = 10, 5_000


class Columns:
    """A data frame's columns by name. Values may be the caller's own: never write to them.

    R's matrix column is a group of columns under two levels of labels, a two-dimensional entry of
    a dict, a column of equally long arrays, or a prefix that ``data.attrs["matrices"]`` lists.
    """

    def __init__(self, data: Any, name: str) -> None:
        self.data, self.name = _as_frame(data, name), name
        labels = self.data.columns
        self._labels = (labels.unique(0) if labels.nlevels == 2 else labels).tolist()
        self.names = tuple(map(str, self._labels))
        self.places = {column: place for place, column in enumerate(self.names)}
        self._read: dict[str, Floats] = {}
        self.repeated = set()
        if len(self.places) < len(self.names):
            self.repeated = {column for column, count in Counter(self.names).items() if count > 1}

    def __contains__(self, column: str) -> bool:
        return column in self.places or column in self.data.attrs.get("matrices", ())

    def members(self, matrix: str) -> dict[str, int]:
        """The columns that make up a matrix of ``data.attrs``, with their places."""
        if matrix in self.places or matrix not in self:
            return {}
        return {name: place for name, place in self.places.items() if name.startswith(matrix)}

    def _entry(self, column: str) -> Any:
        """A Series, or a data frame for a matrix."""
        if column not in self:
            close = difflib.get_close_matches(column[:100], self.names, n=1)
            hint = f": did you mean {close[0]!r}?" if close else ""
            raise InputError(f"{self.name} has no column {column[:200]!r}{hint}")
        if column in self.repeated:
            raise InputError(f"{self.name} has more than one column called {column!r}")
        if column in self.places:
            return self.data[self._labels[self.places[column]]]
        members = self.members(column)
        suffixes = [name.removeprefix(column) for name in members]
        return self.data.iloc[:, list(members.values())].set_axis(suffixes, axis="columns")

    def array(self, column: str) -> Any:
        return self._entry(column).values

    def read_ahead(self, variables: Iterable[Expression]) -> None:
        """Read many short columns of numbers at once, since pandas is slow to hand over each."""
        names = [it.name for it in variables if isinstance(it, Name) and it.name in self.places]
        is_plain = len(self.places) == self.data.shape[1] and self.data.columns.nlevels == 1
        if len(names) < _MANY_COLUMNS or len(self.data) > _FEW_ROWS or not is_plain:
            return
        plain = [isinstance(it, np.dtype) and it.kind in "fiu" for it in self.data.dtypes.tolist()]
        names = [name for name in names if plain[self.places[name]]]
        table = self.data.take([self.places[name] for name in names], axis=1)
        self._read = dict(zip(names, table.to_numpy(np.float64).T, strict=True))

    def __getitem__(self, column: str) -> Value:
        if column in self._read:
            return self._read[column]
        entry = self._entry(column)
        if isinstance(entry, pd.DataFrame):
            return self._matrix(entry, column)
        array = entry.values
        if isinstance(array, np.ndarray) and array.dtype.kind in "fiu":
            return array.astype(np.float64, copy=False)
        if isinstance(array, pd.Categorical):
            return self._factor(array, column)
        if len(array) and isinstance(array[0], np.ndarray | list):
            rows = as_floats(list(array), f"column {column!r} of {self.name}")
            return self._matrix(pd.DataFrame(rows, copy=False), column)
        return self._inferred(array, column)

    def is_integer(self, column: str) -> bool:
        return column in self.places and self.array(column).dtype.kind in "iu"

    def _matrix(self, table: pd.DataFrame, column: str) -> Basis:
        """Columns that count from 0 have no names, and R then numbers them from 1."""
        names: list[Any] = table.columns.tolist()
        where = f"the matrix {column!r} of {self.name}"
        if not names or len(set(names)) < len(names):
            raise InputError(f"{where} must have columns, each with a name of its own")
        if names == list(range(len(names))):
            names = [place + 1 for place in names]
        return Basis(as_floats(table, where), tuple(map(str, names)))

    def _factor(self, array: pd.Categorical, column: str) -> Factor:
        levels = tuple(map(_level_text, array.categories.tolist()))
        if len(set(levels)) < len(levels):
            raise InputError(f"column {column!r} of {self.name} has categories that print alike")
        return Factor(array.codes, levels, "ordered" if array.ordered else "factor")

    def _inferred(self, array: Any, column: str) -> Value:
        content = pd.api.types.infer_dtype(array, skipna=True)
        if content == "string":
            return text(array)
        if content == "boolean":
            return logical(pd.Series(array).to_numpy(bool, na_value=False), pd.isna(array))
        if content in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
            with contextlib.suppress(OverflowError):  # of an integer beyond any double
                return pd.Series(array).to_numpy(np.float64, na_value=np.nan)
        raise InputError(
            f"column {column!r} of {self.name} holds {content} values: "
            "convert it to numbers, text, booleans or a categorical"
        )


def snapshot(data: Any, subset: "Selection | None") -> tuple[pd.DataFrame, Ints | None]:
    """The data and the positions of a subset, safe from the caller's later changes."""
    table = Columns(data, "data").data
    rows = None if subset is None else positions(subset, table.index, "subset")
    return table.copy(deep=not (_COPY_ON_WRITE and isinstance(data, pd.DataFrame))), rows


def _as_frame(data: Any, name: str) -> pd.DataFrame:
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, pd.Series):  # one row
        return data.to_frame().T
    if not isinstance(data, Mapping):
        raise InputError(f"{name} must be a data frame, not {type(data).__name__}")
    is_one_row = all(map(pd.api.types.is_scalar, data.values()))
    try:
        if any(getattr(value, "ndim", 1) == 2 for value in data.values()):
            return _with_matrices(data)
        return pd.DataFrame([data] if is_one_row else dict(data))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} cannot be made into a data frame: {error}") from error


def _with_matrices(data: Mapping[Any, Any]) -> pd.DataFrame:
    labelled = (v.index for v in data.values() if isinstance(v, pd.Series | pd.DataFrame))
    rows = next(labelled, pd.RangeIndex(len(next(iter(data.values())))))
    parts = {}
    for label, value in data.items():
        part = pd.DataFrame(value if np.ndim(value) == 2 else {"": value}, copy=False)
        has_labels = isinstance(value, pd.Series | pd.DataFrame)
        if len(part) != len(rows) or (has_labels and not part.index.equals(rows)):
            raise ValueError(f"{label!r} has other rows than the rest")
        parts[label] = part.set_axis(rows)
    return pd.concat(parts, axis="columns")


def _level_text(level: object) -> str:
    if isinstance(level, bool):
        return str(level).upper()
    return number_text(level) if isinstance(level, float) else str(level)
