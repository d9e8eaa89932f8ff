"""R's values as Python users expect them."""

from typing import Any

import numpy as np
import pandas as pd

from parity.values import times
from parity.values.models.model import Model
from parity.values.native import Parts
from parity.values.nodes import NA_INTEGER, NA_REAL, Node, is_model, is_na_real
from parity.values.objects import Origin, RObject, ROpaque, is_unchanged, with_origin


def decode(node: Node, within: Origin | None = None) -> Any:
    """None, a number, an array, a Series, a data frame, a Categorical, a list or a dict."""
    origin = Origin(node, node["object"]) if "object" in node else within
    value = _value(node, origin)
    return with_origin(value, origin) if origin and "class" in node else value


def model_of(value: Any) -> Model | None:
    """The quantities that a value stands for. An R object that was changed is only its parts."""
    if not isinstance(value, RObject):
        return value if isinstance(value, Model) else None
    unchanged = value.model and value.origin and is_unchanged(value, decode(value.origin.node))
    return value.model if unchanged else None


def _value(node: Node, origin: Origin | None) -> Any:
    if node["type"] == "NULL":
        return None
    if node["type"] == "opaque":
        return ROpaque(node["class"][0], "\n".join(node["data"]))
    if node["type"] == "list":
        is_frame = "data.frame" in node.get("class", ())
        return _data_frame(node) if is_frame else _list(node, origin)
    values = _vector(node)
    if "tsp" in node and (dates := times.series_index(*node["tsp"])) is not None:
        return _series(values, node, dates)
    if len(node.get("dim", ())) > 1:
        return _array(values, node)
    if "names" in node:
        index = pd.Index(node["names"], dtype=object, name=node.get("axes", [None])[0])
        return pd.Series(values, index=index)
    if len(values) == 1 and "levels" not in node:
        return values[0].item() if isinstance(values[0], np.generic) else values[0]
    return values


def _list(node: Node, origin: Origin | None) -> Any:
    items = Parts(
        decode(child, origin and origin.part(position))
        for position, child in enumerate(node["data"], start=1)
    )
    if "names" not in node:
        return items
    named: dict[str, Any] = {}
    for position, (name, item) in enumerate(zip(node["names"], items, strict=True), start=1):
        # An empty or repeated name would otherwise drop an entry.
        named[name if name and name not in named else f"{name or ''}[[{position}]]"] = item
    if not is_model(node):
        return named
    model = Model.from_parts(named)
    if origin is None:
        return model
    whole = RObject(model.plain or {})
    whole.model = model
    return whole


def _vector(node: Node) -> Any:
    data = node["data"]
    if node["type"] == "character":
        return np.array([pd.NA if text is None else text for text in data], dtype=object)
    if "levels" in node:
        levels = ["<NA>" if level is None else level for level in node["levels"]]
        codes = np.where(data == NA_INTEGER, 0, data) - 1
        return pd.Categorical.from_codes(codes, pd.Index(levels), "ordered" in node["class"])
    missing = is_na_real(data) if node["type"] == "double" else data == NA_INTEGER
    if times.CLASSES & set(node.get("class", ())):
        return times.decode(np.where(missing, np.nan, data), node)
    if node["type"] == "double":
        return np.where(missing, NA_REAL, data)
    if node["type"] == "logical":
        return pd.arrays.BooleanArray(data != 0, missing) if missing.any() else data != 0
    integers = data.astype(np.int64)
    return pd.arrays.IntegerArray(integers, missing) if missing.any() else integers


def _series(values: Any, node: Node, dates: "pd.Index[Any]") -> Any:
    if "dim" not in node:
        return pd.Series(values, index=dates)
    return pd.DataFrame(_array(values, node)).set_axis(dates)


def _array(values: Any, node: Node) -> Any:
    shape, dimnames = node["dim"], node.get("dimnames")
    if not isinstance(values, np.ndarray):
        values = np.asarray(values, dtype=object)
    array = values.reshape(shape, order="F")
    if not dimnames or not any(dimnames):
        return array
    names = node.get("axes", [None] * len(shape))
    axes = [
        pd.Index(labels, dtype=object, name=name) if labels else pd.RangeIndex(length)
        for labels, length, name in zip(dimnames, shape, names, strict=True)
    ]
    if len(axes) == 2:
        return pd.DataFrame(array, index=axes[0], columns=axes[1])
    return pd.Series(array.ravel(), index=pd.MultiIndex.from_product(axes))


def _data_frame(node: Node) -> pd.DataFrame:
    names = node.get("names") or range(len(node["data"]))
    columns = [
        column
        for name, child in zip(names, node["data"], strict=True)
        for column in _columns(name, child)
    ]
    frame = pd.DataFrame(dict(enumerate(values for _, values in columns)), node.get("row.names"))
    frame.columns = pd.Index([name for name, _ in columns])
    frame.index.name, frame.columns.name = node.get("axes", (None, None))
    return frame


def _columns(name: str | int, node: Node) -> list[tuple[str | int, Any]]:
    """A matrix, an array or a data frame in one column is spread over several, as R prints it."""
    if len(shape := node.get("dim", ())) > 2:
        flat = [shape[0], int(np.prod(shape[1:]))]
        node = {"type": node["type"], "data": node["data"], "dim": flat}
    if len(shape) > 1 or "data.frame" in node.get("class", ()):
        inner = pd.DataFrame(decode(node))
        labels = inner.columns + 1 if isinstance(inner.columns, pd.RangeIndex) else inner.columns
        return [
            (f"{name}.{label}", column.array)
            for label, (_, column) in zip(labels, inner.items(), strict=True)
        ]
    if node["type"] == "list":
        return [(name, [decode(item) for item in node["data"]])]
    return [(name, decode(node) if node["type"] == "opaque" else _vector(node))]
