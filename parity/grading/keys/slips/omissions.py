"""Slips that leave something out: a statement, a step of a chain, or one of two conditions."""

import re
from collections.abc import Iterator
from dataclasses import replace

from parity.grading.keys.key import Key
from parity.grading.keys.places import is_reading
from parity.grading.keys.slips.general import without_step
from parity.grading.keys.slips.names import other_columns
from parity.grading.keys.slips.slip import Rank, Slip, slip, with_cause
from parity.replay.syntax import Syntax

_SELECTING = {"filter", "subset", "query"}
_CLEANING = {"dropna", "drop_duplicates", "distinct", "na.omit", "drop_na"}
_MAKING = {"fit", "c", "cbind", "list", "library"}
_MODULE = re.compile("np|numpy|pd|pandas|sm|smf|stats|math")
_MOST_STEPS = 4
_NO_SELECTION = "if a selection is left out, so that all the rows are used"


def omission_slips(key: Key) -> Iterator[Slip]:
    code, in_r = key.script.code, key.script.language == "r"
    for node in key.script.nodes():
        if _chained(node, in_r):
            yield from _of_chain(key, node)
        elif node.kind == "operator" and node.text in ("&", "|", "&&", "and", "or"):
            for kept in node.children:
                how = "if one of two conditions is left out"
                yield slip(key, node, f"({kept.source(code)})", "condition_left_out", how)
        elif node.called in ("c", "cbind") or node.text == "List":
            yield from _of_list(key, node)
    for node in key.script.nodes():
        if what := _revised(key, node):
            how = f"if a step that prepares {what}, such as a recoding or a selection, is left out"
            yield slip(key, node, "NULL" if in_r else "pass", "step_left_out", how)


def _of_chain(key: Key, node: Syntax) -> Iterator[Slip]:
    """Its last step, or its last few."""
    rest, steps = node, list[str]()
    while len(steps) < _MOST_STEPS and (chained := _chained(rest, key.script.language == "r")):
        rest, text = chained[0], chained[0].source(key.script.code)
        steps.insert(0, chained[1])
        if len(steps) > 1:
            named = f"the steps {'(), '.join(steps[:-1])}() and {steps[-1]}()"
            how = f"if {'some steps' if any(map(key.defines, steps)) else named} are left out"
            yield slip(key, node, text, "step_left_out", how, Rank.ANY)
        elif steps[0] in _SELECTING:
            yield slip(key, node, text, "selection_left_out", _NO_SELECTION)
        else:
            rank = Rank.USUAL if steps[0] in _CLEANING else Rank.ANY
            yield with_cause(key, node, text, without_step(key, steps[0]), rank)


def _chained(node: Syntax, in_r: bool) -> tuple[Syntax, str] | None:
    """Of ``d |> step()``, ``step(d, ...)`` and ``d.step()``: d, and the step."""
    if node.kind == "operator" and node.text in ("|>", "%>%"):
        return node.children[0], node.children[1].called
    if node.kind != "call" or node.piped or node.called in _MAKING or is_reading(node):
        return None
    function = node.children[0]
    if not in_r and function.text == "." and not _MODULE.fullmatch(function.children[0].text):
        return function.children[0], node.called
    return (node.arguments[0], node.called) if node.arguments else None


def _of_list(key: Key, node: Syntax) -> Iterator[Slip]:
    """Names in the other order, or a list of columns with one too few or too many."""
    code, entries = key.script.code, node.arguments if node.kind == "call" else node.children
    names = [entry.text for entry in entries if entry.kind == "string" and not entry.keyword]
    form = "c({})" if key.script.language == "r" else "[{}]"
    for entry in (it for it in entries if it.text in names and other_columns(key, it.text)):
        if rest := ", ".join(other.source(code) for other in entries if other is not entry):
            how = f"if the column {entry.text} is left out"
            found = slip(key, node, form.format(rest), "model_terms", how, Rank.ANY)
            yield replace(found, edit=replace(found.edit, omits=entry.text))
    if not names or len(names) < len(entries):
        return
    texts = {entry.text: entry.source(code) for entry in entries}
    for order in sorted({tuple(sorted(names)), tuple(names[::-1])} - {tuple(names)}):
        how = "if the groups or classes stand in another order, so that another one is the first"
        if len(texts) < len(names):  # a table to look groups up in
            how = "if the rows are put into other groups than the task gives"
        yield slip(
            key, node, form.format(", ".join(map(texts.__getitem__, order))), "level_order", how
        )
    if not (others := other_columns(key, names[0])):
        return
    for name in (name for name in others if name not in names):
        more = form.format(", ".join([*texts.values(), f'"{name}"']))
        yield slip(key, node, more, "model_terms", f"if the column {name} is used too", Rank.ANY)


def _revised(key: Key, node: Syntax) -> str:
    """What it changes, if it is a whole statement that changes what is there already."""
    step = key.script.steps[key.script.step_at(node.start)]
    revised = step.sets & {*step.usage.reads} - {*key.names}
    is_plain = node.kind != "other" or node.text in ("Assign", "AugAssign")
    if step.span != (node.start, node.end) or not is_plain or not revised & key.variables.keys():
        return ""
    target = (part.text for part in node.children[0].walk())
    column = next((text for text in target if other_columns(key, text)), "")
    return f"the column {column}" if column else "the data"
