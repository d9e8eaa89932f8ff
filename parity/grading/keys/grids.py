"""Any value as a grid of entries with labels, whichever container it came in."""

import contextlib
import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from parity.comparison.spelling import term_spelling
from parity.grading.keys.dates import date_spelling
from parity.grading.records import Typed
from parity.values.decoding import model_of
from parity.values.encoding import spelt

AxisLabels = tuple[str, ...] | None
_UNROUNDED = 10  # significant digits
_JOINED = re.compile(r"[^(\[,]+(, [^,]+)+")  # how a script's index of several levels arrives
_TRUTHS = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True, eq=False)
class AnswerGrid:
    """Axes of length 1 are dropped, but one number is a vector of one."""

    cells: NDArray[Any]  # floats, or objects if there is text
    labels: tuple[AxisLabels, ...] = (None,)
    other: Any = None  # what is no grid, such as a model; then there are no cells
    typed: tuple[str, ...] = ()  # the digits as they were typed
    is_exact: bool = False  # a script computed it and rounded nothing, however short it is
    is_long: bool = False  # it came with a row for each cell, so either axis may be its rows
    axes: tuple[str, ...] = ()  # what a table's rows and its columns are, if both are named

    @property
    def is_numeric(self) -> bool:
        return self.cells.dtype != object and self.other is None

    @property
    def flat(self) -> NDArray[Any]:
        return self.cells.ravel(order="F")

    @cached_property
    def numbers(self) -> NDArray[Any]:
        """Those that are finite."""
        cells = self.flat if self.is_numeric else [c for c in self.flat if isinstance(c, float)]
        found = np.asarray(cells, dtype=float)
        return found[np.isfinite(found)]

    @cached_property
    def is_whole(self) -> bool:
        return self.is_numeric and not (self.numbers % 1).any()

    @cached_property
    def written(self) -> tuple[int, int] | None:
        """The most decimals and significant digits of any entry. None if it is not rounded."""
        decimals, digits = -_UNROUNDED, 0
        for text in self.typed or (f"{number:.15g}" for number in self.numbers.tolist()):
            exact = Decimal(text)  # 1530000 is how three digits print
            shortest = exact.normalize() if text.lstrip("+-").isdigit() and len(text) > 3 else exact
            _, figures, exponent = shortest.as_tuple()
            decimals, digits = max(decimals, -int(exponent)), max(digits, len(figures))
            if digits > _UNROUNDED:
                return None
        return (decimals, digits) if digits else None

    def __str__(self) -> str:
        first = (f"{c:.7g}" if isinstance(c, float) else str(c) for c in self.cells.flat[:8])
        return ", ".join(first) + f", ... ({self.cells.size} entries)" * (self.cells.size > 8)


def grid_of(value: Any) -> AnswerGrid:
    with contextlib.suppress(ValueError, TypeError, OverflowError):
        if model_of(value) is None:
            cells, labels = _laid_out(value)
            entries = cells.flat if cells.dtype == object else ()
            typed = tuple(c.text for c in entries if isinstance(c, Typed) and np.isfinite(float(c)))
            long = [axis for axis, length in enumerate(cells.shape) if length != 1]
            kept = tuple(labels[axis] for axis in long) or (None,)
            grid = AnswerGrid(np.atleast_1d(_entries(cells).squeeze()), kept, typed=typed)
            is_table = isinstance(value, pd.Series | pd.DataFrame) and len(long) == 2
            return _with_axes(grid, value) if is_table else grid
    return AnswerGrid(np.empty(0), other=value)


def _with_axes(grid: AnswerGrid, table: "pd.Series[Any] | pd.DataFrame") -> AnswerGrid:
    is_long = len(table) == grid.cells.size
    names = keyed(pd.DataFrame(table)).index.names if is_long else [it.name for it in table.axes]
    axes = tuple(map(str, names)) if len(names) == 2 and all(names) else ()
    return replace(grid, is_long=is_long, axes=axes)


def _laid_out(value: Any) -> tuple[NDArray[Any], list[AxisLabels]]:
    if model_of(value) is not None:
        raise TypeError
    if isinstance(value, pd.DataFrame):
        value = keyed(value)
        if value.shape[1] == 1:
            return _laid_out(value.iloc[:, 0])
        return value.to_numpy(), [_labels(value.index), _labels(value.columns)]
    if isinstance(value, pd.Series):
        if len(value) > 1 and all(_JOINED.fullmatch(str(label)) for label in value.index):
            value = value.set_axis(value.index.str.split(", ", expand=True))
        is_crossed = value.index.nlevels == 2 and value.index.is_unique
        if is_crossed and (wide := value.unstack(sort=False)).size == len(value):
            return wide.to_numpy(), [_labels(wide.index), _labels(wide.columns)]
        return value.to_numpy(), [_labels(value.index)]
    if isinstance(value, Mapping):
        return _of_parts(list(value.values()), tuple(map(spelt, value)))
    if isinstance(value, list | tuple):
        return _of_parts(list(value), None)
    cells = np.asarray(value)
    return cells, [None] * cells.ndim


def keyed(table: pd.DataFrame) -> pd.DataFrame:
    """With the columns that say what each row is as its index."""
    if table.columns.has_duplicates:
        return table
    keys = list(table.select_dtypes(exclude=["number", "bool"]).columns)
    if table.shape[1] > 2 and _are_crossed(first := table.iloc[:, :2]):
        keys = list(first.columns)
    are_keys = table.shape[1] > len(keys) > 0 and all(is_key(table[name]) for name in keys)
    return table.set_index(keys) if are_keys and not table.duplicated(keys).any() else table


def is_key(column: "pd.Series[Any]") -> bool:
    """Whether it may name rows: by texts, dates, truths or whole numbers."""
    if pd.api.types.is_numeric_dtype(column):
        return bool(column.notna().all() and (column.astype(float) % 1 == 0).all())
    are_names = (isinstance(cell, str | datetime.date | pd.Period) for cell in column)
    return bool(column.notna().all()) and all(are_names)


def _are_crossed(columns: pd.DataFrame) -> bool:
    """Whether each value of one stands once with each value of the other."""
    if not all(is_key(column) for _, column in columns.items()):
        return False
    counts = columns.nunique()
    return bool(
        counts.min() > 1 and counts.prod() == len(columns.drop_duplicates()) == len(columns)
    )


def _of_parts(items: list[Any], names: AxisLabels) -> tuple[NDArray[Any], list[AxisLabels]]:
    """Parts of one shape are stacked. Others stand end to end, as R's unlist() puts them."""
    if all(np.isscalar(item) or item is None or isinstance(item, Typed) for item in items):
        return np.fromiter(items, object, len(items)), [names]
    parts = [_laid_out(item) for item in items]
    if len({cells.shape for cells, _ in parts}) == 1:
        return np.stack([cells.astype(object) for cells, _ in parts]), [names, *parts[0][1]]
    entries = [cells.astype(object).ravel() for cells, _ in parts]
    named = zip(names or (), entries, strict=False)
    labels = tuple(f"{name} {at}" for name, cells in named for at in range(cells.size))
    return np.concatenate(entries), [labels or None]


def _labels(index: "pd.Index[Any]") -> AxisLabels:
    # R repeats a slope's name for each group that it was computed in.
    if isinstance(index, pd.RangeIndex) or index.unique().size == 1 < index.size:
        return None
    return tuple(":".join(map(_label, it)) if isinstance(it, tuple) else _label(it) for it in index)


def _label(label: Any) -> str:
    return spelt(label).removesuffix("+00:00").removesuffix(" 00:00:00")


def _entries(cells: NDArray[Any]) -> NDArray[Any]:
    if cells.dtype.kind in "biuf":
        return cells.astype(float)
    listed = pd.DatetimeIndex(cells.ravel()) if cells.dtype.kind == "M" else cells.ravel().tolist()
    entries = [_entry(cell) for cell in listed]
    has_text = any(isinstance(entry, str) for entry in entries)
    return np.array(entries, dtype=object if has_text else float).reshape(cells.shape)


def _entry(cell: Any) -> float | str:
    if isinstance(cell, datetime.date | pd.Period):
        return _label(cell)
    if isinstance(cell, str):
        with contextlib.suppress(ValueError):
            return (
                _TRUTHS[cell.lower()] if cell.lower() in _TRUTHS else float(cell.replace("_", "?"))
            )
        return str(cell)
    return np.nan if cell is None or cell is pd.NA else float(cell)


def plain_text(cell: Any) -> Any:
    """``Sepal.Length`` is ``sepal length``, ``C(f)[T.b]`` is ``fb``, and ``Jan`` is ``january``."""
    return _plain_text(cell) if isinstance(cell, str) else cell


@lru_cache(maxsize=4096)
def _plain_text(text: str) -> str:
    return re.sub(r"\s|\.(?!\d)", "", term_spelling(date_spelling(text.strip())).casefold())
