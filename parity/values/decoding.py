"""R's values as Python users expect them."""

from typing import Any

import numpy as np
import pandas as pd

from parity.values.nodes import NA_INTEGER, NA_REAL, Node, is_na_real


def decode(node: Node) -> Any:
    """None, a number, an array, a Series, a data frame, a Categorical, a list or a dict."""
    if node["type"] == "NULL":
        return None
    if "data.frame" in node.get("class", ()):
        return _data_frame(node)
    if node["type"] == "list":
        return _list(node)
    values = _vector(node)
    if len(node.get("dim", ())) > 1:
        return _array(values, node["dim"], node.get("dimnames"))
    if "names" in node:
        return pd.Series(values, index=pd.Index(node["names"], dtype=object))
    if len(values) == 1 and "levels" not in node:
        return values[0].item() if isinstance(values[0], np.generic) else values[0]
    return values


def _list(node: Node) -> Any:
    items = [decode(child) for child in node["data"]]
    if "names" not in node:
        return items
    named: dict[str, Any] = {}
    for position, (name, item) in enumerate(zip(node["names"], items, strict=True), start=1):
        # An empty or repeated name would otherwise drop an entry.
        named[name if name and name not in named else f"{name or ''}[[{position}]]"] = item
    return named


def _vector(node: Node) -> Any:
    data = node["data"]
    if node["type"] == "character":
        return np.array([pd.NA if text is None else text for text in data], dtype=object)
    if "levels" in node:
        levels = ["<NA>" if level is None else level for level in node["levels"]]
        codes = np.where(data == NA_INTEGER, 0, data) - 1
        return pd.Categorical.from_codes(codes, pd.Index(levels), "ordered" in node["class"])
    missing = is_na_real(data) if node["type"] == "double" else data == NA_INTEGER
    for kind, seconds in ("Date", 86400), ("POSIXct", 1):
        if kind in node.get("class", ()):
            return pd.to_datetime(
                np.where(missing | np.isinf(data), np.nan, data) * seconds, unit="s"
            ).array
    if node["type"] == "double":
        return np.where(missing, NA_REAL, data)
    if node["type"] == "logical":
        return pd.arrays.BooleanArray(data != 0, missing) if missing.any() else data != 0
    integers = data.astype(np.int64)
    return pd.arrays.IntegerArray(integers, missing) if missing.any() else integers


def _array(values: Any, shape: list[int], dimnames: list[list[str] | None] | None) -> Any:
    if not isinstance(values, np.ndarray):
        values = np.asarray(values, dtype=object)
    array = values.reshape(shape, order="F")
    if not dimnames or not any(dimnames):
        return array
    axes = [
        pd.Index(labels, dtype=object) if labels else pd.RangeIndex(length)
        for labels, length in zip(dimnames, shape, strict=True)
    ]
    if len(axes) == 2:
        return pd.DataFrame(array, index=axes[0], columns=axes[1])
    return pd.Series(array.ravel(), index=pd.MultiIndex.from_product(axes))


def _data_frame(node: Node) -> pd.DataFrame:
    columns: list[tuple[str, Any]] = []
    for name, child in zip(node["names"], node["data"], strict=True):
        if "dim" in child or "data.frame" in child.get("class", ()):
            inner = pd.DataFrame(decode(child))
            labels = (
                inner.columns + 1 if isinstance(inner.columns, pd.RangeIndex) else inner.columns
            )
            for label, (_, column) in zip(labels, inner.items(), strict=True):
                columns.append((f"{name}.{label}", column.array))
        elif child["type"] == "list":
            columns.append((name, [decode(item) for item in child["data"]]))
        else:
            columns.append((name, _vector(child)))
    frame = pd.DataFrame(dict(enumerate(values for _, values in columns)), node.get("row.names"))
    frame.columns = pd.Index([name for name, _ in columns])
    return frame
