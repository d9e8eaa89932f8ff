"""One slip: an edit of the key, its cause, and how likely it is before its numbers are seen."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from parity.diagnosis.catalogue import KnownCause, catalogue
from parity.grading.keys.key import Key
from parity.replay.edits import Change, Edit, replacing
from parity.replay.syntax import Syntax

# The words of these fit many different mistakes.
VAGUE = {"other_position", "other_variable", "other_number", "operator", "swapped_arguments"}
# Each formula has several of these, and few students make one.
OF_ANY_FORMULA = {
    "other_divisor",
    "other_number",
    "operator",
    "ratio_inverted",
    "brackets_left_out",
}


class Rank(IntEnum):
    LISTED = 0  # by the instructor
    USUAL = 1
    ANY = 2
    SOUGHT = 3  # its number was looked up among thousands


@dataclass(frozen=True, eq=False)
class Slip:
    """Two slips with one cause are the same mistake, made in two places."""

    edit: Edit
    cause: KnownCause
    rank: Rank = Rank.USUAL
    # Of an argument: whether the slip gives it another value, or leaves it at its default.
    setting: Literal["value", "default"] | None = None
    is_hinted: bool = False  # it brings in a word that the student's code has and the key lacks

    @property
    def is_vague(self) -> bool:
        return self.cause.id in VAGUE

    @property
    def needs_a_hint(self) -> bool:
        """An odd value or operator often just switches its step off, and would take the blame."""
        is_odd_value = self.cause.id == "other_setting" and self.setting == "value"
        is_whole_division = any(it.text in ("%/%", "//", "%%", "%") for it in self.edit.changes)
        return self.rank == Rank.ANY and (is_odd_value or is_whole_division)

    def renaming(self, code: str) -> tuple[str, str] | None:
        """The old name and the new, if it takes one column or variable for another, or for none."""
        if self.edit.id == "model_terms" and self.edit.omits:
            return self.edit.omits, ""
        first = self.edit.changes[0]
        is_one = self.edit.id in ("other_column", "other_variable", "factor_or_number")
        return (code[first.start : first.end], first.text) if is_one else None


def comes_out(name: str, how: str) -> KnownCause:
    return KnownCause(name, f"This is what comes out {how}.")


def slip(
    key: Key, node: Syntax, text: str, name: str, how: str = "", rank: Rank = Rank.USUAL
) -> Slip:
    """``text`` in the node's place. Without ``how``, the catalogue has the words."""
    return with_cause(key, node, text, comes_out(name, how) if how else catalogue()[name], rank)


def with_cause(key: Key, node: Syntax, text: str, cause: KnownCause, rank: Rank) -> Slip:
    span, code = (node.start, node.end), key.script.code
    is_wrapped = node.kind == "call"
    changes = replacing(code, node, text) if is_wrapped else (Change(*span, text),)
    return Slip(Edit(cause.id, span, changes, span), cause, rank)


def helper(key: Key, function: str, *arguments: str) -> str:
    """A call of a function that both methods.R and methods.py have."""
    home = "." if key.script.language == "r" else "_key.methods."
    return f"{home}{function}({', '.join(arguments)})"


def of_choice(key: Key, name: str, form: str, cause: KnownCause, rank: Rank = Rank.USUAL) -> Slip:
    """An edit of a student's choice, once the key has taken it."""
    spans = [step.puts[name] for step in key.script.steps if name in step.puts]
    changes = tuple(Change(a, b, form.format(key.script.code[a:b])) for a, b in spans)
    return Slip(Edit(cause.id, spans[-1], changes, spans[-1]), cause, rank)
