"""Numbers, named vectors and tables, laid out as R prints them."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

LINE_WIDTH = 80


def format_numbers(values: ArrayLike, digits: int = 7, *, na: str = "NA") -> list[str]:
    """R's ``format(values, digits=, trim=TRUE)``: all entries share one notation and precision."""
    numbers = (np.asarray(values, dtype=np.float64).ravel() + 0.0).tolist()  # -0.0 becomes 0.0
    layout = _shared_layout([number for number in numbers if math.isfinite(number)], digits)
    special = {"nan": na, "inf": "Inf", "-inf": "-Inf"}
    return [special.get(str(number), format(number, layout)) for number in numbers]


def format_number(value: float, digits: int = 7) -> str:
    return format_numbers([value], digits)[0]


def format_vector(vector: "pd.Series[Any]", digits: int = 7, *, gap: int = 1) -> str:
    """R's ``print`` of a named vector: names above values, wrapped."""
    names, cells = [str(name) for name in vector.index], _cells(vector, digits, "NA")
    width = max(map(len, names + cells), default=0)
    per_line = max(LINE_WIDTH // (width + gap), 1)
    return "\n".join(
        (" " * gap).join(text.rjust(width) for text in texts[start : start + per_line])
        for start in range(0, len(names), per_line)
        for texts in (names, cells)
    )


def format_table(table: pd.DataFrame, digits: int = 7, *, na: str = "NA") -> str:
    """R's ``print`` of a matrix or data frame: numbers are formatted column by column."""
    columns = {name: _cells(column, digits, na) for name, column in table.items()}
    return format_cells(table.index, columns)


def format_cells(
    rows: Iterable[Any], columns: Mapping[Any, Sequence[str]], *, left: bool = False
) -> str:
    """A table of ready-made text. Columns that do not fit the line continue in a block below."""
    margin = _padded(["", *map(str, rows)], left=True)
    blocks = [margin]
    for name, cells in columns.items():
        column = _padded([str(name), *cells], left=left)
        if blocks[-1] is not margin and len(blocks[-1][0]) + 1 + len(column[0]) >= LINE_WIDTH:
            blocks.append(margin)
        blocks[-1] = [f"{line} {cell}" for line, cell in zip(blocks[-1], column, strict=True)]
    return "\n".join(line.rstrip() for block in blocks for line in block)


def _padded(texts: list[str], *, left: bool) -> list[str]:
    width = max(map(len, texts))
    return [text.ljust(width) if left else text.rjust(width) for text in texts]


def _cells(column: "pd.Series[Any]", digits: int, na: str) -> list[str]:
    if column.dtype.kind == "f":
        return format_numbers(column, digits, na=na)
    if column.dtype.kind == "b":
        return [str(value).upper() for value in column]
    return [str(value) for value in column]


def _shared_layout(numbers: list[float], digits: int) -> str:
    """The fewest places that show each number to ``digits``; fixed notation unless it is wider."""
    decimals = places = 0
    for number in numbers:
        mantissa, exponent = f"{abs(number):.{digits - 1}e}".split("e")
        needed = len(mantissa[2:].rstrip("0"))
        places, decimals = max(places, needed), max(decimals, needed - int(exponent))

    def width(layout: str) -> int:
        return max((len(format(number, layout)) for number in numbers), default=0)

    return min(f".{decimals}f", f".{places}e", key=width)
