"""A key and its answers, as each task carries them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.script import KeyScript
from parity.grading.marking.answers import AnswerSpec
from parity.grading.marking.splits import DataRows
from parity.replay.edits import Edit

CHOSEN = ("split", "folds", "choice")


@dataclass(frozen=True)
class Variable:
    """What one of the key's variables is like."""

    kind: str
    rows: int
    is_table: bool
    columns: tuple[str, ...]
    levels: Mapping[str, tuple[str, ...]]  # of each column of text that has few

    @property
    def holds_numbers(self) -> bool:
        return self.kind == "numeric" or (self.is_table and not self.levels)


@dataclass(frozen=True, eq=False)
class Key:
    digest: str
    script: KeyScript
    files: Mapping[str, bytes]
    names: tuple[str, ...]  # the answers that it defines
    chosen: tuple[str, ...]  # those among them that the student chooses
    listed: tuple[Edit, ...] = ()  # the instructor's mistakes
    # The rest is learnt by running it.
    own: Mapping[str, AnswerGrid] = field(default_factory=dict)  # the instructor's choices
    needs: Mapping[str, tuple[int, ...]] = field(default_factory=dict)  # each answer's steps
    variables: Mapping[str, Variable] = field(default_factory=dict)
    words: frozenset[str] = frozenset()  # the names of the data's columns, rows and levels
    classes: frozenset[str] = frozenset()  # the levels alone
    rows: Mapping[str, DataRows] = field(default_factory=dict)  # that each split divides
    # The variables that pick rows: whether they are the training rows, and out of how many.
    pickers: Mapping[str, tuple[bool, int]] = field(default_factory=dict)
    folds: frozenset[str] = frozenset()

    @property
    def vocabulary(self) -> frozenset[str]:
        """The data's words, and the texts in the key's code."""
        return self.words.union(*(step.usage.texts for step in self.script.steps))

    def defines(self, function: str) -> bool:
        """Whether it is the instructor's own, in the key or in a helper."""
        name = re.escape(function)
        definition = re.compile(rf"\bdef +{name}\b|\b{name} *(<-|=) *(function\b|lambda\b|\\)")
        helpers = (
            text for file, text in self.files.items() if file.lower().endswith((".r", ".py"))
        )
        sources = (self.script.code, *(text.decode(errors="replace") for text in helpers))
        return any(map(definition.search, sources))

    def builds_on(self, name: str) -> set[str]:
        """The other answers that this one is computed from."""
        steps = self.script.steps
        return {other for at in self.needs[name] for other in steps[at].puts} - {name}


@dataclass(frozen=True, eq=False)
class KeyAnswer(AnswerSpec):
    absolute: float = 0
    relative: float = 0
    has_within: bool = False  # then the instructor has said how near is near enough
    up_to: str = ""
    among: tuple[str | float, ...] = ()
    # The rest is learnt by running the key.
    is_random: bool = False
    is_ranked: bool = False  # the key sorts it, so its order counts whatever its labels say
    is_positions: bool = False  # several that the key finds, as which() does
    by_row: bool = False  # it may hold a value for each training or test row
    key: Key | None = None

    @property
    def optional_names(self) -> tuple[str, ...]:
        return ()
