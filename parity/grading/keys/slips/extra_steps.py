"""Slips that add a step. Any value may get any of them, so the student's script must hint at it."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from parity.grading.keys.key import Key
from parity.grading.keys.places import ARITHMETIC, formulas, operands
from parity.grading.keys.slips.names import other_columns
from parity.grading.keys.slips.slip import Rank, Slip, slip
from parity.replay.syntax import Syntax


class _ExtraStep(NamedTuple):
    hint: str  # a pattern, in either language
    r: str  # {0} is the value, and {1} each number in the student's code
    python: str
    done: str  # completes "if a value ..."


_STEPS = (
    _ExtraStep(r"exp\b", "exp({0})", "np.exp({0})", "is exponentiated"),
    _ExtraStep(r"log\b", "log({0})", "np.log({0})", "is put on the log scale"),
    _ExtraStep(r"sqrt|(\^|\*\*) *0?\.5", "sqrt({0})", "np.sqrt({0})", "has its square root taken"),
    _ExtraStep(r"square\b|(\^|\*\*) *2", "I(({0})^2)", "np.square({0})", "is squared"),
    _ExtraStep(r"abs\b", "abs({0})", "np.abs({0})", "loses its sign"),
    _ExtraStep(r"round", "round({0})", "np.round({0})", "is rounded"),
    _ExtraStep(r"round", "round({0}, {1})", "np.round({0}, {1})", "is rounded"),
    _ExtraStep(r"floor|trunc|int(eger)?\b|//|%/%", "trunc({0})", "np.trunc({0})", "is cut off"),
    _ExtraStep(r"sort|order|arrange", "sort({0})", "np.sort({0})", "is sorted"),
    _ExtraStep(r"rev\b|::-1|flip|reversed", "rev({0})", "np.flip({0})", "is reversed"),
    _ExtraStep(r"uniq|distinct|duplicat|set\(", "unique({0})", "pd.unique({0})", "loses repeats"),
    _ExtraStep(r"cumsum", "cumsum({0})", "np.cumsum({0})", "is added up cumulatively"),
    _ExtraStep(r"diff\b", "diff({0})", "np.diff({0})", "is differenced"),
    _ExtraStep(r"rank", "rank({0})", "stats.rankdata({0})", "is replaced by its ranks"),
    _ExtraStep(r"[sS]cale|zscore", "scale({0})", "stats.zscore({0}, ddof=1)", "is standardised"),
    _ExtraStep(r"Scaler|zscore", ".zscore({0})", "stats.zscore({0})", "is standardised"),
    _ExtraStep(r"\b1 *-", "I(1 - ({0}))", "np.subtract(1, {0})", "is taken from 1"),
    _ExtraStep(r"[<>]", "I(0 + ({0} > {1}))", "(0 + np.greater({0}, {1}))", "is cut into classes"),
    _ExtraStep(r"\*", "I(({0}) * {1})", "np.multiply({0}, {1})", "is multiplied by {1}"),
    _ExtraStep(r"/", "I(({0}) / {1})", "np.divide({0}, {1})", "is divided by {1}"),
    _ExtraStep(r"[<>]", ".above({0}, {1})", "_key.methods.above({0}, {1})", "is cut at {1}"),
)  # fmt: skip
_MOST_VALUES = 30


def extra_step_slips(
    key: Key, name: str, students: str, keys: str, numbers: Sequence[float]
) -> Iterator[Slip]:
    """For each step that the student's code has more often than the key's."""
    script, values = key.script, _values(key, name)
    for step in _STEPS:
        if len(re.findall(step.hint, students)) <= len(re.findall(step.hint, keys)):
            continue
        form = step.r if script.language == "r" else step.python
        for number in _beside(step.hint, students, numbers) if "{1}" in form else [""]:
            for node in values:
                column = next((it.text for it in node.walk() if other_columns(key, it.text)), "")
                is_column = column and node.kind != "call" and node.text not in ARITHMETIC
                what = column if is_column else "a value"
                how = f"if {what} {step.done.format('', number)}, which the task does not ask for"
                text = form.format(node.source(script.code), number)
                yield slip(key, node, text, "extra_step", how, Rank.ANY)
                if node.kind == "operator" and node.text == "-" and len(node.children) == 2:
                    sides = (form.format(it.source(script.code), number) for it in node.children)
                    how = f"if each side of a difference {step.done.format('', number)} first"
                    yield slip(key, node, f"({' - '.join(sides)})", "extra_step", how, Rank.ANY)


def _beside(hint: str, code: str, numbers: Sequence[float]) -> list[str]:
    """The numbers that go with a step: those after its operator, or any small one for round()."""
    if hint == "round":
        return [f"{number:g}" for number in numbers if number in (1, 2, 3, 4)]
    after = re.findall(rf"(?<![*^]){hint}=? *(\d{{0,6}}\.?\d{{1,6}})(?![\w.])", code)
    cutoffs = [number for number in numbers if 0 < number < 1 and hint == "[<>]"]
    return [f"{number:.12g}" for number in dict.fromkeys([*map(float, after), *cutoffs])][-3:]


def _values(key: Key, name: str) -> list[Syntax]:
    """The pieces behind an answer that may hold numbers, the nearest to the answer first."""
    script = key.script
    terms = (part for formula in formulas(key) for part in formula.walk() if part.kind == "name")
    found = [
        node
        for node in (*operands(key), *(term for term in terms if other_columns(key, term.text)))
        if node.kind != "number" and script.step_at(node.start) in key.needs[name]
        if (known := key.variables.get(node.text)) is None or known.holds_numbers
    ]
    return sorted(found, key=lambda node: -script.step_at(node.start))[:_MOST_VALUES]
