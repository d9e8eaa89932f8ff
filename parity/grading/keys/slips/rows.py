"""Slips in which rows are used: the training rows, the test rows, a fold, or all of them."""

from collections.abc import Iterator

from parity.diagnosis.catalogue import catalogue
from parity.grading.keys.choices import sizes
from parity.grading.keys.key import Key
from parity.grading.keys.slips.slip import Slip, of_choice, slip
from parity.replay.edits import Change, as_operand, changed
from parity.replay.syntax import Syntax

_NEGATIONS = {"-", "!", "~"}
_COMPLEMENTS = {*_NEGATIONS, "setdiff", "setdiff1d", "drop", "delete", "difference"}
_COMPARISONS = {"==", "!=", "<", "<=", ">", ">=", "%in%", "&"}


def row_slips(key: Key) -> Iterator[Slip]:
    helper = ".rows" if key.script.language == "r" else "_key.rows"
    for node, parent in key.script.nodes().items():
        if node.kind == "name" and node.text in key.pickers:
            yield from _of_picker(key, node, helper)
        elif _picks(key, node, parent) or node.keyword == "subset":
            yield from _of_selection(key, node)
        elif node.called in ("scale", "fit_transform") and len(node.arguments) == 1:
            yield from _of_scaling(key, node)
    for name, rows in key.rows.items():
        other = f'{helper}({{}}, {len(rows.positions)}, "other")'
        yield of_choice(key, name, other, catalogue()["training_and_test_swapped"])


def _of_picker(key: Key, node: Syntax, helper: str) -> Iterator[Slip]:
    script = key.script
    if script.steps[script.step_at(node.start)].sets & key.pickers.keys():
        return
    (is_training, n), flipped = key.pickers[node.text], is_complemented(key, node)
    causes = (
        ("test_for_training_rows", "all_for_training_rows")
        if is_training != flipped
        else ("training_for_test_rows", "all_for_test_rows")
    )
    for cause, which in zip(causes, ("other", "none" if flipped else "all"), strict=True):
        yield slip(key, node, f'{helper}({node.text}, {n}, "{which}")', cause)


def is_complemented(key: Key, node: Syntax) -> bool:
    """Whether it names the rows to leave out, as in ``d[-train, ]`` and ``d.drop(train.index)``."""
    flipped = False
    while (above := key.script.nodes().get(node)) is not None:
        is_unary = above.kind == "operator" and len(above.children) == 1
        is_argument = above.kind == "call" and node is not above.children[0]
        flipped ^= (above.text if is_unary else above.called * is_argument) in _COMPLEMENTS
        node = above
    return flipped


def _picks(key: Key, node: Syntax, parent: Syntax) -> bool:
    if parent.text == "Tuple" and node is parent.children[0]:  # as in d.loc[rows, "x"]
        node, parent = parent, key.script.nodes()[parent]
    is_subscript = parent.kind == "operator" and parent.text == "["
    return is_subscript and parent.children[1:2] == [node]


def _of_selection(key: Key, node: Syntax) -> Iterator[Slip]:
    """A condition in square brackets, which in cross-validation picks a fold or the rest."""
    script, in_r = key.script, key.script.language == "r"
    names = {part.text for part in node.walk() if part.kind == "name"}
    if not names or names & key.pickers.keys():
        return
    step = script.steps[at := script.step_at(node.start)]
    reached = script.needed_for(step.usage.reads, before=at + 1)
    of_folds = any(key.folds & script.steps[each].sets for each in reached)
    is_negated = node.kind == "operator" and node.text in _NEGATIONS and len(node.children) == 1
    is_condition = node.kind == "operator" and node.text in _COMPARISONS
    everything = "TRUE" if in_r else "slice(None)"
    if (of_folds and node.text == "!=") or (is_negated and (of_folds or step.usage.counters)):
        yield slip(key, node, everything, "all_for_training_rows")
        rest = node.children[0].source(script.code) if is_negated else _negated(key, node)
        yield slip(key, node, rest, "test_for_training_rows")
    elif of_folds and (node.text == "==" or node.kind == "name"):
        yield slip(key, node, _negated(key, node), "training_for_test_rows")
        yield slip(key, node, everything, "all_for_test_rows")
    elif is_condition or is_negated:
        how = "if a selection is left out, so that all the rows are used"
        yield slip(key, node, everything, "selection_left_out", how)


def _of_scaling(key: Key, call: Syntax) -> Iterator[Slip]:
    """The training rows, standardised by the means and deviations of all the rows."""
    code, own = key.script.code, call.arguments[0]
    wholes = [
        Change(part.start, part.end, name)
        for part in own.walk()
        if part.kind == "name" and part.text in key.variables
        for name in key.variables
        if other_rows(key, part.text, name) == "all_for_training_rows"
    ]
    wholes += (
        Change(part.start, part.end, "TRUE" if key.script.language == "r" else "slice(None)")
        for part in own.walk()
        if part.kind == "name" and part.text in key.pickers
    )
    for change in wholes:
        training, whole = own.source(code), changed(code, [change], (own.start, own.end))
        scaler = call.children[0].source(code).removesuffix(".fit_transform")
        texts = [f".scaled_like({training}, {whole}, {ddof})" for ddof in (1, 0)]
        for text in (
            texts if call.called == "scale" else [f"{scaler}.fit({whole}).transform({training})"]
        ):
            yield slip(key, call, text, "standardised_before_the_split")


def _negated(key: Key, node: Syntax) -> str:
    return ("!" if key.script.language == "r" else "~") + as_operand(node, key.script.code)


def other_rows(key: Key, own: str, other: str) -> str:
    """The cause, if both variables have a row for each of the training, the test or all rows."""
    for split, rows in key.rows.items():
        training, test = sizes(key, split, key.own[split].cells)
        parts = {training: "training", test: "test", len(rows.positions): "all"}
        used, meant = (parts.get(key.variables[name].rows) for name in (other, own))
        if training == test and used == meant == "test":  # then only their names tell them apart
            used, meant = ("training" if "train" in name else "test" for name in (other, own))
        elif training == test and "train" in own:
            meant = "training"
        if used and meant in ("training", "test") and used != meant:
            return f"{used}_for_{meant}_rows"
    return ""
