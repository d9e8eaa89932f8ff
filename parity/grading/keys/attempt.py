"""One student's values beside the key: what the judging and the search both work on."""

import functools
import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from parity.comparison.tolerances import SOLVERS_SURELY
from parity.grading.keys import choices
from parity.grading.keys.agreement import GridMatch, match
from parity.grading.keys.evidence import share_step
from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.key import CHOSEN, Key, KeyAnswer
from parity.grading.keys.peeking import crossed, tables_behind
from parity.grading.keys.replaying import Overruling, Replays, Request, replays_of
from parity.grading.keys.slips.collecting import general_edits, slips_for, steps_of
from parity.grading.keys.slips.conversions import Converted, converted, of_draws, shifted
from parity.grading.keys.slips.general import DETAILS, OPTIMISERS
from parity.grading.keys.slips.slip import Slip
from parity.grading.keys.slips.suggested import StudentScript
from parity.replay.arguments import allows_more_iterations
from parity.replay.edits import Change, Edit
from parity.replay.program import Variant

_LOCATING = {"which", "which.min", "which.max", "order", "argmin", "argmax", "argsort", "where"}
_DIFFER_IN_DETAIL = {"lda", "qda", "naiveBayes", "GaussianNB"}
_DIFFER_IN_DETAIL |= {"LinearDiscriminantAnalysis", "QuadraticDiscriminantAnalysis"}
_FINE = {"cox_ties"}
_QUANTILES = {1.96, 1.645, 2.576}
_SECONDS = 60.0  # for all the searches of one student


class Start(NamedTuple):
    """The key with some of a student's values put in, and some of their slips carried forward."""

    given: Overruling
    edits: tuple[Edit, ...] = ()


@dataclass
class Attempt:
    key: Key
    answers: dict[str, KeyAnswer]
    grids: dict[str, AnswerGrid]  # the student's values
    script: StudentScript
    chosen: dict[str, Any] = field(default_factory=dict)  # as the key takes them
    in_vain: set[tuple[Change, ...]] = field(default_factory=set)  # tried for an unexplained answer
    _slips: dict[str, list[Slip]] = field(default_factory=dict)

    @functools.cached_property
    def replays(self) -> Replays:
        return replays_of(self.key)

    @functools.cached_property
    def deadline(self) -> float:
        return time.monotonic() + _SECONDS

    @functools.cached_property
    def computed(self) -> list[str]:
        return [name for name in self.grids if self.answers[name].kind not in CHOSEN]

    @functools.cached_property
    def expected(self) -> dict[str, AnswerGrid]:
        """What the key gives for the student's choices."""
        return self.all_values(self.chosen)

    def all_values(self, given: Overruling, edits: Variant = ()) -> dict[str, AnswerGrid]:
        """Answers that need no choice run apart, so that a whole class shares that run."""
        names = [name for name in self.key.names if name not in self.key.chosen]
        values = {}
        if edits:
            names = [name for name in names if any(self._reaches(edit, name) for edit in edits)]
            values = {n: value for n, value in self.all_values(given).items() if n not in names}
        for is_shared in True, False:
            some = tuple(n for n in names if self.key.builds_on(n).isdisjoint(given) == is_shared)
            values |= self.replays.values(Request(some, given), edits) if some else {}
        return values

    def value(
        self, name: str, given: Overruling, edits: Variant = (), seed: int = 1
    ) -> AnswerGrid | None:
        return self.replays.values(Request((name,), given, seed), edits).get(name)

    def edited_values(
        self, name: str, start: Start, edits: Sequence[Edit]
    ) -> list[AnswerGrid | None]:
        """With each edit in turn. One batch is far quicker than a run for each."""
        variants = [(*start.edits, edit) for edit in edits]
        outcomes = self.replays.run(Request((name,), start.given), variants)
        values = [outcome.value.get(name) for outcome in outcomes]
        return values + [None] * (len(edits) - len(values))

    def match(self, name: str, value: AnswerGrid | None, **allowed: Any) -> GridMatch | None:
        return match(self.answers[name], self.grids[name], value, **allowed)

    def slips(self, name: str) -> list[Slip]:
        if name not in self._slips:
            self._slips[name] = self.script.behind(name).ordered(
                self.key, name, slips_for(self.replays, name)
            )
        return self._slips[name]

    def is_iterative(self, name: str) -> bool:
        """Whether a solver with a tolerance and a limit of iterations computes it."""
        tightening = filter(allows_more_iterations, general_edits(self.replays))
        is_optimised = not self.key.script.calls(self.key.needs[name]).isdisjoint(OPTIMISERS)
        return is_optimised or any(self._reaches(edit, name) for edit in tightening)

    def has_a_fine_slip(self, name: str) -> bool:
        """Whether it has the very digits of a slip that may move it less than a solver does."""
        edits = (*self.key.listed, *(e for e in general_edits(self.replays) if e.id in _FINE))
        reaching = [edit for edit in edits if self._reaches(edit, name)]
        values = self.edited_values(name, Start(self.chosen), reaching) if reaching else []
        return any(self.match(name, value) for value in values)

    def as_the_other_language(self, name: str, given: Overruling) -> list[AnswerGrid | None]:
        """Where R's function and Python's differ in a detail that no student chooses."""
        if self.answers[name].is_positions and (found := self.value(name, given)):
            shift = (self.script.work.language != "python") - (self.key.script.language == "r")
            names = [AnswerGrid(np.array(it, dtype=object)) for it in found.labels if it]
            return [AnswerGrid(found.cells + shift), *names]
        if self.key.script.calls(self.key.needs[name]).isdisjoint(_DIFFER_IN_DETAIL):
            return []
        edits = [edit for edit in general_edits(self.replays) if edit.id in DETAILS]
        return self.edited_values(name, Start(given), edits)

    def is_not_rounded_away(self, name: str) -> bool:
        """Whether it is 0, though the student's own decimals would show the right value."""
        given, right = self.grids[name], self.expected.get(name)
        decimals = self.script.behind(name).decimals()
        if not (decimals and right and given.is_numeric) or given.cells.any():
            return False
        return bool(np.round(right.numbers, min(decimals)).any())

    def quantile_blur(self, name: str) -> float:
        """How far a slip's value may be off, where the student also takes 1.96 for a quantile."""
        return SOLVERS_SURELY * (not _QUANTILES.isdisjoint(self.script.behind(name).numbers))

    def by_own_formula(self, name: str, wrong: Iterable[str]) -> Iterator[AnswerGrid]:
        """With a wrong number as a factor or divisor, where the student's code does use it."""
        right = self.expected.get(name)
        if right is None or not right.is_numeric or right.is_whole:
            return
        centres = [0, right.cells.mean()] if right.cells.size == 2 else [0]  # of an interval
        for other in (other for other in wrong if self.script.uses(name, other)):
            sides = self.grids[other], self.expected.get(other)
            numbers = [
                it.numbers[0] for it in sides if it and it.cells.size == it.numbers.size == 1
            ]
            if len(numbers) == 2 and min(numbers) > 0:
                for centre, power in itertools.product(centres, (0.5, -0.5, 1, -1)):
                    factor = (numbers[0] / numbers[1]) ** power
                    yield replace(right, cells=centre + factor * (right.cells - centre))

    def _reaches(self, edit: Edit, name: str) -> bool:
        return not steps_of(self.key, edit).isdisjoint(self.key.needs[name])

    @functools.cached_property
    def row_counts(self) -> set[int]:
        """What a mean or a share may be taken over."""
        splits = self.key.rows.keys() & self.chosen.keys()
        parts = {n for split in splits for n in choices.sizes(self.key, split, self.chosen[split])}
        whole = {len(rows.positions) for rows in self.key.rows.values()}
        tables = {one.rows for one in self.key.variables.values() if one.is_table and one.rows > 9}
        return (parts | whole or tables) - {0}

    def conversions(self, name: str, right: AnswerGrid | None) -> list[Converted]:
        if right is None:
            return []
        script = self.key.script
        is_position = bool(script.calls([script.last_to_set(name)]) & _LOCATING)
        may_be_z = right.cells.size == 1 and "sqrt" in script.calls(self.key.needs[name])
        tables = [*self.expected.values(), *self.grids.values()]
        if right.is_numeric and right.cells.size <= 2 and (share_step(right.cells) or may_be_z):
            behind = self.edited_values(name, Start(self.chosen), tables_behind(self.key, name))
            tables += (*filter(None, behind), *crossed(behind[::-1]))
        held = (
            self.key.variables.get(it)
            for at in self.key.needs[name]
            for it in script.steps[at].sets
        )
        roots = self.script.behind(name).rooted_counts(it.rows for it in held if it)
        found = converted(right, self.row_counts, roots, tables, is_position)
        if self.answers[name].is_ranked and (names := right.labels[0]):
            found.append(("order_reversed", AnswerGrid(right.cells[::-1], (names[::-1],))))
        if self.answers[name].is_random:
            return of_draws(right, found)
        return found + shifted(right, self.grids[name])
