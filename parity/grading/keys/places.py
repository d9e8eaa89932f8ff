"""Where in a key its data, its formulas and its values stand."""

import re
from collections.abc import Iterator

from parity.grading.keys.key import Key
from parity.replay.parsing import parse
from parity.replay.syntax import Syntax, Unparsable

_OF_SCIPY = {"ppf", "isf", "cdf", "sf", "interval"}
ARITHMETIC = {"+", "-", "*", "/", "^", "**"}
_ASSIGNING = {"<-", "=", "Assign", "AugAssign"}
COMPARING = {"<", "<=", ">", ">=", "==", "!="}
_LISTING = {"List", "Tuple", "Return", "{"}
_PICKING = {"$", ".", "[", "[["}
_NO_VALUES = {"library", "require", "set.seed", "seed", "print", "cat", "select", "group_by"}


def is_reading(node: Syntax) -> bool:
    return node.called.startswith(("read.", "read_")) or node.called == "fread"


def readings(key: Key) -> list[Syntax]:
    return list(filter(is_reading, key.script.nodes()))


def formulas(key: Key) -> Iterator[Syntax]:
    """Those with a response. One in a text is read as R, with each part at its place in the key."""
    for node in key.script.nodes():
        found = [node]
        if node.kind == "string" and "~" in node.text:
            at = key.script.code.find(node.text, node.start, node.end)
            try:
                found = parse(" " * at + node.text, "r").children if at >= 0 else []
            except Unparsable:
                continue
        yield from (each for each in found if _is_formula(each) and len(each.children) == 2)


def in_formula(key: Key, node: Syntax | None) -> bool:
    """Whether it is a model's term, and no calculation, as all is within a call such as I()."""
    while node is not None and node.text != "~" and node.kind != "call":
        node = key.script.nodes().get(node)
    return node is not None and node.text == "~"


def is_assigned(key: Key, node: Syntax) -> bool:
    """Whether it is the ``x`` of ``d$x <- ...`` or of ``d$x[rows] <- ...``."""
    above = key.script.nodes()
    if (part := above[node]).text != "$" or node is not part.children[-1]:
        return False
    while (parent := above.get(part)) and part is parent.children[0]:
        if parent.text in _ASSIGNING:
            return True
        part = parent
    return False


def operands(key: Key) -> Iterator[Syntax]:
    """The pieces whose value is calculated with, passed on or assigned."""
    for node, parent in key.script.nodes().items():
        is_value = node.kind in ("name", "number", "call") or (
            node.kind == "operator" and node.text in ARITHMETIC | _PICKING
        )
        if is_value and not node.piped and _takes(parent, node) and not in_formula(key, parent):
            yield node


def takes_df(call: Syntax) -> bool:
    """Whether it is a function of a distribution that has degrees of freedom."""
    names = (part.text for part in call.children[0].walk()) if call.kind == "call" else ()
    is_scipys = call.called in _OF_SCIPY and not {"t", "f", "chi2"}.isdisjoint(names)
    return is_scipys or bool(re.fullmatch("[pq](t|f|chisq|tukey)", call.called))


def _is_formula(node: Syntax) -> bool:
    return node.kind == "operator" and node.text == "~"


def _takes(parent: Syntax, node: Syntax) -> bool:
    if parent.kind == "call":
        return node is not parent.children[0] and parent.called not in _NO_VALUES
    if parent.text == ".":  # as in x.diff().std()
        return node is parent.children[0] and node.kind != "name"
    if parent.text in _ASSIGNING or parent.kind == "function":
        return node is parent.children[-1]
    return parent.kind == "group" or parent.text in ARITHMETIC | COMPARING | _LISTING
