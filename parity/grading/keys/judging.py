"""Judging a student's answers against a key.

The key runs with the student's choices. An answer that it gives is right. Any other is held
against the student's own earlier work: the key with an earlier slip carried forward, or with an
earlier wrong value put in. If that gives the answer, it keeps its points. If not, it has a slip of
its own, and the key's edits are searched for one that gives it.

Say a student's intervals are at 95%, not 90%. The search finds that the first comes out with
``level`` left at its default, and that answer loses its points. The second comes out with the same
slip in another place, and the ratio of their widths with both intervals put in. They keep theirs.
"""

import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from parity.basics.errors import ParityError
from parity.comparison.tolerances import (
    COARSEST_ROUNDING,
    SOLVERS_AS_A_RULE,
    SOLVERS_AT_WORST,
    SOLVERS_SURELY,
)
from parity.diagnosis.catalogue import KnownCause
from parity.execution.runs import Unreadable
from parity.grading.keys import choices
from parity.grading.keys.agreement import (
    GridMatch,
    hides_in_its_level,
    in_another_order,
    is_mostly_rounding,
    is_partition,
    match,
    share_a_centre,
)
from parity.grading.keys.arranging import has_strange_labels, have_the_same_labels, turned
from parity.grading.keys.attempt import Attempt, Start
from parity.grading.keys.choosing import choose
from parity.grading.keys.findings import FoundSlips
from parity.grading.keys.grids import AnswerGrid, grid_of, plain_text
from parity.grading.keys.key import KeyAnswer
from parity.grading.keys.rounding import as_written
from parity.grading.keys.searching import Hunt
from parity.grading.keys.slips.collecting import steps_of
from parity.grading.keys.slips.slip import VAGUE, Rank, Slip
from parity.grading.keys.slips.suggested import StudentScript
from parity.grading.keys.tables import asked_part
from parity.grading.marking.answers import Judgement, not_expected, unexplained
from parity.grading.records import Work
from parity.values.decoding import decode

_SUSPECT = 2.0  # digits that a slip gains on the key, though they do not prove it
_FAR = 3  # times `within`. Other draws, which may be slow, would not bridge more
_OTHER_SEEDS = (2, 3, 4, 5)
_RANDOM_STARTS = {"kmeans", "KMeans", "knn"}  # another seed may find another valid result

_CLOSE = Judgement(("close",))
_NEARLY = "This is near the expected value, but too far off or too rounded to be sure of."
_LAID_OUT = "These are the expected entries, laid out in another shape."
_STRANGE_LABELS = "These are the expected numbers, but their labels are not those of the data."
_UNSORTED = "These are the expected entries, but they are not sorted by size."
_MISLABELLED = KnownCause(
    "labels_exchanged", "These are the expected numbers, but some stand under another's label."
)
_OTHER_WIDTH = (
    "The interval has the right centre and another width. Check its quantile and standard error."
)
_TOO_FAR = (
    "This comes out with other rounding or another solver, but is far from the expected value."
)
_OUT_OF_TIME = "This is not the expected value, and the search for a cause ran out of time."
_UNKNOWN = "This is not the expected value, and no known slip gives it."
_ONE_AT_A_TIME = threading.Lock()  # a process has one worker for replays


def judge_all(answers: Sequence[KeyAnswer], work: Work) -> dict[str, Judgement]:
    key = answers[0].key
    assert key
    judgements, values, script = {}, {}, StudentScript(work)
    for name in (answer.id for answer in answers):
        if name not in work.values:
            judgements[name] = Judgement(missing=True)
        elif isinstance(value := _value(work, name), Unreadable):
            judgements[name] = unexplained(f"It is {value.reason}.")
        else:
            values[name] = value
    grids = {name: as_written(grid_of(value), script, name) for name, value in values.items()}
    attempt = Attempt(key, {answer.id: answer for answer in answers}, grids, script)
    with _ONE_AT_A_TIME:
        judgements |= choose(attempt, work)
        for name in filter(attempt.expected.get, attempt.computed):
            part = asked_part(attempt.answers[name], values[name], attempt.expected[name])
            grids[name] = grids[name] if part is None else as_written(part, script, name)
        return judgements | _Marking(attempt).judged()


def _value(work: Work, name: str) -> Any:
    try:
        return decode(work.nodes[name]) if name in work.nodes else work.values[name]
    except (ParityError, ValueError, LookupError, TypeError):
        return Unreadable("not a plain value")


@dataclass
class _Marking:
    attempt: Attempt
    judgements: dict[str, Judgement] = field(default_factory=dict)
    accepted: dict[str, Any] = field(default_factory=dict)  # right, but not the key's very entries
    wrong: dict[str, Any] = field(default_factory=dict)  # paid for, so later answers may use them
    carried: list[Slip] = field(default_factory=list)
    habits: list[KnownCause] = field(default_factory=list)  # paid for, or allowed
    cleared: set[int] = field(default_factory=set)  # the steps behind the right answers

    def judged(self) -> dict[str, Judgement]:
        key, self.pending = self.attempt.key, list(self.attempt.computed)
        while self.pending:  # in the assignment's order, but after what each is computed from
            ready = (name for name in self.pending if key.builds_on(name).isdisjoint(self.pending))
            self.pending.remove(name := next(ready, self.pending[0]))
            try:
                judgement = self._judge(self.attempt.answers[name])
            except Exception as error:  # the other answers keep their marks
                judgement = unexplained(f"The checker failed on it ({type(error).__name__}).")
            expected = str(self.attempt.expected.get(name, ""))
            self.judgements[name] = replace(judgement, expected=expected)
        return self.judgements

    def _judge(self, answer: KeyAnswer) -> Judgement:
        name, attempt = answer.id, self.attempt
        if attempt.is_not_rounded_away(name):
            attempt.grids[name] = replace(attempt.grids[name], is_exact=True)
        if found := self._as_right(answer):
            self._keep(self.accepted, name, found)
            self.cleared.update(attempt.key.needs[name])
            if self._has_strange_labels(answer):
                return Judgement(hint=_STRANGE_LABELS, doubtful=True)
            is_blurred = not answer.has_within and (
                is_mostly_rounding(found) or self._suffers_from_rounding(name)
            )
            return Judgement(hint=_NEARLY, doubtful=True) if is_blurred else Judgement()
        found = self._as_following(name)
        judgement = self._following(answer) if found else self._diagnosis(answer)
        found = found or attempt.match(name, attempt.expected.get(name))
        if (
            judgement.explained
            and not judgement.known
            and "follows_earlier" not in judgement.causes
        ):
            self._keep(self.accepted, name, found)
            self.cleared.update(attempt.key.needs[name])
        elif answer.points:
            self._keep(self.wrong, name, found)
        return judgement

    def _suffers_from_rounding(self, name: str) -> bool:
        """The difference of two rounded means may be far off, though each of them is near."""
        sources, expected = self._upstream(self.accepted, name), self.attempt.expected.get(name)
        if not (sources and all(map(self._is_rounded, sources))):
            return False
        return not self.attempt.match(name, expected, slack=SOLVERS_AT_WORST, coarse=True)

    def _has_strange_labels(self, answer: KeyAnswer) -> bool:
        given, expected = self.attempt.grids[answer.id], self.attempt.expected.get(answer.id)
        if expected is None or answer.up_to == "labels":
            return False
        return has_strange_labels(given, expected, self.attempt.key)

    def _keep(self, kept: dict[str, Any], name: str, found: GridMatch | None) -> None:
        """The student's entries, as the key would hold them, if they are not the key's own."""
        attempt, own = self.attempt, self.attempt.expected.get(name)
        cells = attempt.grids[name].cells if found is None else found.cells
        if own is not None and own.is_numeric and cells.shape == own.cells.shape and cells.size:
            is_coded_alike = set(cells.flat) == set(own.cells.flat)
            if is_partition(attempt.answers[name], own.cells) and not is_coded_alike:
                cells = np.unique(cells.astype(str), return_inverse=True)[1] + own.cells.min()
            if cells.dtype != object and np.allclose(cells, own.cells, rtol=1e-9, atol=0):
                return
        # Any other text might name a function that the key would then call.
        words = attempt.key.vocabulary | set(map(str, own.cells.flat if own else ()))
        cells = choices.respelt(cells, words) if cells.dtype == object else cells
        is_same = own is not None and np.array_equal(cells, own.cells)
        if cells.size and not is_same and (cells.dtype != object or words >= set(cells.flat)):
            kept[name] = cells.ravel(order="F")

    def _upstream(self, values: dict[str, Any], name: str) -> dict[str, Any]:
        return {other: values[other] for other in values.keys() & self.attempt.key.builds_on(name)}

    def _right_work(self, name: str) -> dict[str, Any]:
        """Without the values that were only rounded to be handed in."""
        script = self.attempt.script
        return self.attempt.chosen | {
            other: cells
            for other, cells in self._upstream(self.accepted, name).items()
            if not self._is_rounded(other)
            or script.uses(name, other)
            or not script.behind(name).code
        }

    def _is_rounded(self, name: str) -> bool:
        """Whether that is all that sets an accepted value apart from the key's."""
        answer = self.attempt.answers[name]
        is_free = answer.has_within or answer.up_to or answer.is_random
        return bool(self.attempt.grids[name].written) and not is_free

    def _slack(self, name: str) -> float:
        is_ours_to_set = not self.attempt.answers[name].has_within
        return SOLVERS_SURELY if is_ours_to_set and self.attempt.is_iterative(name) else 0

    def _as_right(self, answer: KeyAnswer) -> GridMatch | None:
        """As the key has it, from the student's own accepted values, or with other draws."""
        name, attempt = answer.id, self.attempt
        expected = attempt.expected.get(name)
        given = attempt.chosen | self._upstream(self.accepted, name)
        if found := attempt.match(name, expected):
            return found
        if len(given) > len(attempt.chosen):
            expected = attempt.value(name, given)
        if found := attempt.match(name, expected):
            return found
        found = attempt.match(name, expected, slack=self._slack(name))
        if found and not attempt.has_a_fine_slip(name):
            return found
        others = attempt.as_the_other_language(name, given)
        if found := next(filter(None, (attempt.match(name, value) for value in others)), None):
            return found
        wide = replace(answer, absolute=_FAR * answer.absolute, relative=_FAR * answer.relative)
        if (
            answer.has_within
            and answer.is_random
            and not match(wide, attempt.grids[name], expected)
        ):
            return None
        if answer.is_random or attempt.key.script.calls(attempt.key.needs[name]) & _RANDOM_STARTS:
            # The key's own draw may be the unusual one. Then two of the others vouch.
            redrawn = (attempt.value(name, given, seed=seed) for seed in _OTHER_SEEDS)
            agreeing = filter(None, (attempt.match(name, value) for value in redrawn))
            return next(itertools.islice(agreeing, int(answer.has_within), None), None)
        return None

    def _earlier_work(self, name: str) -> list[Start]:
        """The earlier slips, together and alone, with and without the earlier wrong values."""
        key, right, wrong = (
            self.attempt.key,
            self._right_work(name),
            self._upstream(self.wrong, name),
        )
        own = [s.edit for s in self.carried if steps_of(key, s.edit) & set(key.needs[name])]
        starts = []
        for edits in dict.fromkeys([tuple(own), *((edit,) for edit in own), ()]):
            starts += [Start(right | wrong, edits)] * bool(wrong) + [Start(right, edits)] * bool(
                edits
            )
        return starts + [Start(right | {it: wrong[it]}) for it in sorted(wrong) if len(wrong) > 1]

    def _as_following(self, name: str) -> GridMatch | None:
        attempt, starts = self.attempt, self._earlier_work(name)
        habits = [cause for cause in self.habits if cause.id not in VAGUE]
        if not (starts or self.habits or self.wrong):
            return None
        bases, code = [*starts[:1], Start(self._right_work(name))], attempt.key.script.code
        renamed = {slip.renaming(code) for slip in self.carried} - {None}
        slips = attempt.slips(name) if habits or renamed else []
        again = [
            slip.edit for slip in slips if slip.cause in habits or slip.renaming(code) in renamed
        ]
        repeated = (value for base in bases for value in attempt.edited_values(name, base, again))
        converted = (
            value
            for base in bases
            for cause, value in attempt.conversions(name, attempt.value(name, *base))
            if cause in {habit.id for habit in habits}
        )
        replayed = (attempt.value(name, *start) for start in starts)
        slack = SOLVERS_AS_A_RULE if self._slack(name) else attempt.quantile_blur(name)
        values = itertools.chain(
            replayed, repeated, converted, attempt.by_own_formula(name, self.wrong)
        )
        return next(
            filter(None, (attempt.match(name, v, slack=slack, coarse=True) for v in values)), None
        )

    def _following(self, answer: KeyAnswer) -> Judgement:
        """After valid ways of working alone, there is no mistake to point to."""
        known = {cause.id: cause for cause in self.habits}
        earlier = self.judgements.values()
        if known and set(known) <= set(answer.accept) and all(one.explained for one in earlier):
            return Judgement(tuple(known), known=known)
        return Judgement(("follows_earlier",))

    def _diagnosis(self, answer: KeyAnswer) -> Judgement:
        name, attempt, key = answer.id, self.attempt, self.attempt.key
        if lacking := sorted(key.builds_on(name) & set(key.chosen) - attempt.chosen.keys()):
            return unexplained(f"It cannot be checked without a usable {' and '.join(lacking)}.")
        if (expected := attempt.expected.get(name)) is None:
            return unexplained("The solution could not be computed from your choices.")
        if self._is_only_laid_out_otherwise(name, expected):
            return Judgement(hint=_LAID_OUT, doubtful=True)
        slack, nearest = self._slack(name), attempt.match(name, expected)
        may_be_exact = self._may_be_exact(name, expected)
        is_as_good = attempt.match(name, expected, slack=slack, coarse=True) and not may_be_exact
        if is_as_good and not (slack and attempt.has_a_fine_slip(name)):
            return _CLOSE
        worst, as_a_rule = (
            (SOLVERS_AT_WORST, SOLVERS_AS_A_RULE) if slack else (SOLVERS_AS_A_RULE, SOLVERS_SURELY)
        )
        is_near = not answer.has_within and bool(
            attempt.match(name, expected, slack=worst, coarse=True)
        )
        # A slip must come far nearer than the key itself does.
        blur = SOLVERS_AS_A_RULE if slack else attempt.quantile_blur(name)
        allowed = blur if nearest is None else min(blur, nearest.gap / 20)
        hunt = Hunt(
            attempt, name, self.pending, self.wrong, allowed, is_near, frozenset(self.cleared)
        )
        try:
            findings = hunt.search([*self._earlier_work(name)[:1], Start(self._right_work(name))])
        except Exception as error:  # a value that is near keeps its points
            hint = f"The search for a cause failed ({type(error).__name__})."
            return Judgement(hint=hint, explained=is_near, doubtful=True)
        if self._may_only_mend_a_slip(name, findings):
            findings = FoundSlips()
        if findings.is_proven or (findings.found and not is_near):
            return self._stated(answer, findings)
        if not is_near:
            return self._unexplained(answer, expected, hunt.ran_out_of_time)
        is_close = attempt.match(name, expected, slack=as_a_rule, coarse=True)
        is_suspect = (
            may_be_exact
            or (not slack and hides_in_its_level(nearest))
            or hunt.ran_out_of_time
            or any(each.digits > _SUSPECT for each in findings.found)
        )
        return _CLOSE if is_close and not is_suspect else Judgement(hint=_NEARLY, doubtful=True)

    def _may_only_mend_a_slip(self, name: str, findings: FoundSlips) -> bool:
        """An earlier slip may work otherwise in the key, and an odd edit make up for that."""
        is_odd = any(each.rank >= Rank.ANY and not each.is_paid_for for each in findings.found)
        return is_odd and any(start.edits for start in self._earlier_work(name))

    def _is_only_laid_out_otherwise(self, name: str, expected: AnswerGrid) -> bool:
        given = self.attempt.grids[name]
        if expected.cells.ndim != 2 or given.cells.shape == expected.cells.shape:
            return False
        others = turned(expected), AnswerGrid(expected.flat), AnswerGrid(expected.cells.ravel())
        return any(self.attempt.match(name, other) for other in others)

    def _may_be_exact(self, name: str, expected: AnswerGrid) -> bool:
        """0.25 may be 0.245 rounded, or 50 rows of 200 where 49 are right."""
        both = np.concatenate([self.attempt.grids[name].numbers, expected.numbers])
        counts = (both * n for n in self.attempt.row_counts)
        return bool(both.size) and any(np.allclose(c, c.round(), rtol=0, atol=1e-9) for c in counts)

    def _stated(self, answer: KeyAnswer, findings: FoundSlips) -> Judgement:
        causes = [cause for finding in findings.found for cause in finding.causes]
        known: dict[str, KnownCause] = {}
        for cause in causes:  # two settings may both be wrong
            earlier = known.get(cause.id, replace(cause, explanation="")).explanation
            known[cause.id] = replace(cause, explanation=f"{earlier} {cause.explanation}".strip())
        if all(cause.harmless for cause in causes):  # such as a tighter solver
            if "close" in known and not self._is_within_rounding(answer.id):
                return unexplained(_TOO_FAR)
            return Judgement(tuple(known), doubtful=not findings.is_proven)
        if answer.points:
            self.carried += (slip for finding in findings.found for slip in finding.slips)
            self.habits += causes
        if findings.is_proven and findings.found[0].is_paid_for:
            return self._following(answer)
        return Judgement(
            tuple(known),
            proven=findings.is_proven,
            doubtful=not (findings.is_proven or self._is_surely_wrong(answer)),
            either=len(findings.found) > 1,
            known=known,
        )

    def _is_within_rounding(self, name: str) -> bool:
        """0.034 is, where the key has rounded to 0.03. A probability is not, beside its class."""
        expected = self.attempt.expected[name]
        found = self.attempt.match(name, expected, slack=COARSEST_ROUNDING)
        if (
            found is None
            or found
            or not found.cells.size
            or object in (found.cells.dtype, found.wanted.dtype)
        ):
            return bool(found)
        step = 10.0 ** -expected.written[0] if expected.written and not expected.is_whole else 0
        return np.allclose(found.cells, found.wanted, rtol=COARSEST_ROUNDING, atol=step / 2)

    def _unexplained(
        self, answer: KeyAnswer, expected: AnswerGrid, is_cut_short: bool
    ) -> Judgement:
        given = self.attempt.grids[answer.id]
        if in_another_order(answer, given, expected):
            return self._in_another_order(answer, given, expected)
        if given.cells.shape != expected.cells.shape or given.is_numeric != expected.is_numeric:
            return unexplained("It has another shape or type than the task asks for.")
        if share_a_centre(given, expected):
            return unexplained(_OTHER_WIDTH)
        if is_cut_short:
            return unexplained(_OUT_OF_TIME)
        return not_expected() if self._is_surely_wrong(answer) else unexplained(_UNKNOWN)

    def _in_another_order(
        self, answer: KeyAnswer, given: AnswerGrid, expected: AnswerGrid
    ) -> Judgement:
        if not (given.is_numeric and have_the_same_labels(given, expected, self.attempt.key)):
            return unexplained("These are the expected entries, in another order or shape.")
        if match(
            replace(answer, is_ranked=False), given, expected
        ):  # the task may ask for no order
            return Judgement(hint=_UNSORTED, doubtful=True)
        if _MISLABELLED in self.habits:
            return self._following(answer)
        self.habits += [_MISLABELLED] * bool(answer.points)
        return Judgement((_MISLABELLED.id,), doubtful=True, known={_MISLABELLED.id: _MISLABELLED})

    def _is_surely_wrong(self, answer: KeyAnswer) -> bool:
        """One count or name has no valid look-alike, unless it follows from an unknown slip."""
        given, expected = self.attempt.grids[answer.id], self.attempt.expected[answer.id]
        is_settled = not any(earlier.doubtful for earlier in self.judgements.values())
        if not (given.cells.size == expected.cells.size == 1 and is_settled) or answer.has_within:
            return False
        words = set(map(plain_text, self.attempt.key.vocabulary))
        return (given.is_whole and expected.is_whole) or plain_text(given.cells[0]) in words
