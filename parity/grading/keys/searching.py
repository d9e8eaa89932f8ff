"""Finding the slip that gives a wrong answer.

Slips are tried in rounds, the likeliest first: the instructor's, the usual ones, any other edit, a
figure that is looked up, and then two edits at once. A round that proves a cause ends the search.
"""

import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from parity.basics.errors import ParityError
from parity.comparison.judging import Comparison
from parity.diagnosis.catalogue import catalogue
from parity.diagnosis.edit_search import Search
from parity.grading.keys.agreement import GridMatch, in_another_order, match
from parity.grading.keys.attempt import Attempt, Start
from parity.grading.keys.evidence import evidence
from parity.grading.keys.factors import rescaled
from parity.grading.keys.figures import Figures
from parity.grading.keys.findings import (
    BEYOND_CHANCE,
    PROOF,
    FoundSlip,
    FoundSlips,
    best_of,
)
from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.replaying import Replays, Request
from parity.grading.keys.slips.collecting import steps_of
from parity.grading.keys.slips.slip import Rank, Slip
from parity.grading.keys.solving import stand_ins
from parity.replay.program import Outcome, Variant

# Conversions are few and far apart. These are made of the student's very counts, or are no news.
_HEAD_START = {"table_turned": 3, "order_reversed": 3, "other_margin": 2.5}
_HEAD_START |= {"rate_of_other_class": 2.5, "odds_ratio_for_risk_ratio": 2.5}
_HEAD_START |= {"risk_ratio_for_odds_ratio": 2.5}
_HEAD_START |= {"counted_from_zero": 1.5, "counted_from_one": 1.5, "over_root_of_n": 1.2}
_HEAD_START |= {"share_for_odds": -2}  # any other divisor may give it
_TELLING_COUNT = 1.5  # digits, for a cause of one whole number to be mentioned
_WORTH_A_SEARCH = 2.0  # digits
_AT_ONCE = 100  # slips
_MOST_PAIRS = 400
_SECONDS = 25.0  # for one answer
_SECONDS_FOR_EDITS = 18.0  # of those


@dataclass
class _OneAnswer:
    """The key as `Search` sees a program: one answer, for one student."""

    replays: Replays
    name: str
    start: Start
    tries: float = math.inf

    def run(self, variants: Sequence[Variant], seconds: float) -> Iterator[Outcome]:
        allowed = variants[: int(min(self.tries, len(variants)))]
        self.tries -= len(allowed)
        whole = [(*self.start.edits, *variant) for variant in allowed]
        return self.replays.run(Request((self.name,), self.start.given), whole, seconds)


@dataclass
class Hunt:
    """The search for one wrong answer's cause."""

    attempt: Attempt
    name: str
    pending: Sequence[str]  # the answers that are yet to be judged
    paid: Collection[str]  # the earlier wrong ones
    slack: float
    is_near: bool  # then only a slip that gives all its digits tells
    cleared: frozenset[int]  # steps in which the student has shown no slip
    ran_out_of_time: bool = False

    def search(self, starts: Sequence[Start]) -> FoundSlips:
        findings = self._search(starts)
        if findings.is_proven:
            return findings
        if self.attempt.answers[self.name].is_random:  # many edits land within its tolerance
            return FoundSlips(tuple(each for each in findings.found if each.is_likely))
        if not self._is_small():
            return findings
        # For one wrong count or word, a guess at the cause helps nobody.
        kept = (
            each
            for each in findings.found
            if each.rank == Rank.LISTED
            or each.explains
            or each.digits >= _TELLING_COUNT
            or (each.is_hinted and not each.is_vague)
        )
        return FoundSlips(tuple(kept))

    def _is_blurred(self) -> bool:
        return self.is_near and self.attempt.is_iterative(self.name)

    def _is_small(self) -> bool:
        given, right = self.attempt.grids[self.name], self.attempt.expected[self.name]
        return given.cells.size == 1 and (
            not given.is_numeric or (given.is_whole and right.is_whole)
        )

    def _search(self, starts: Sequence[Start]) -> FoundSlips:
        attempt, name = self.attempt, self.name
        began = time.monotonic()
        self._deadline = min(attempt.deadline, began + _SECONDS_FOR_EDITS)
        found = [finding for start in starts for finding in self._converted(start)]
        wrong = (n for n in self.pending if not attempt.match(n, attempt.expected.get(n)))
        has_witness = any(name not in attempt.key.builds_on(other) for other in wrong)
        own = self._evidence(name, self._match(attempt.grids[name]), attempt.expected.get(name))
        attainable = math.inf if has_witness else own
        for slips in self._rounds(is_telling=own >= BEYOND_CHANCE):
            best, rank = best_of(found), slips[0].rank
            # A converted value may yet have an edit behind it, which explains other answers too.
            is_open = rank == Rank.LISTED or (rank == Rank.USUAL and bool(has_witness or self.paid))
            if best.is_proven and (best.found[0].slips or not is_open):
                return best
            if rank == Rank.USUAL and self._is_small() and attainable < _TELLING_COUNT:
                slips = [slip for slip in slips if slip.is_hinted]
            if rank == Rank.ANY and attainable < (PROOF[rank] if best.found else _WORTH_A_SEARCH):
                return best
            found += (finding for start in starts for finding in self._edited(start, slips))
        self.ran_out_of_time = time.monotonic() > self._deadline
        is_hopeless = self._is_blurred() or attempt.grids[name].is_whole or own < PROOF[Rank.ANY]
        self._deadline = min(attempt.deadline, began + _SECONDS)
        ways = [self._looked_up] + [self._in_pairs] * (
            not (attempt.answers[name].is_random or self.is_near)
        )
        for way in () if is_hopeless else ways:
            if not best_of(found).is_proven and time.monotonic() < self._deadline:
                found += way(starts)
        if own >= BEYOND_CHANCE and not (
            self.is_near or self.ran_out_of_time or best_of(found).found
        ):
            attempt.in_vain.update(slip.edit.changes for slip in attempt.slips(name))
        return best_of(found)

    def _untried(self) -> list[Slip]:
        """A slip that did not give an earlier wrong answer, which it reaches, was not made."""
        slips = self.attempt.slips(self.name)
        if self._is_blurred():  # then another number may be no more than another start
            slips = [slip for slip in slips if not slip.is_vague]
        return [slip for slip in slips if slip.edit.changes not in self.attempt.in_vain]

    def _in_pairs(self, starts: Sequence[Start]) -> list[FoundSlip]:
        """Two vague edits may make up any formula, so they are left out."""
        plain = (slip for slip in self._untried() if not slip.is_vague)
        likely = [slip for slip in plain if slip.rank != Rank.ANY or slip.is_hinted]
        return self._edited(starts[0], likely, in_pairs=True)

    def _rounds(self, is_telling: bool) -> Iterator[list[Slip]]:
        """Few digits need every rival of their rank to be tried, so their rounds are whole."""
        key = self.attempt.key
        for rank in Rank:
            ranked = [slip for slip in self._untried() if slip.rank == rank]
            fresh = [slip for slip in ranked if not steps_of(key, slip.edit) <= self.cleared]
            others = [slip for slip in ranked if slip not in fresh and not self.is_near]
            for slips in (fresh, others) if is_telling else (fresh + others,):
                size = _AT_ONCE if is_telling else len(slips) + 1
                yield from (slips[at : at + size] for at in range(0, len(slips), size))

    def _match(self, value: AnswerGrid | None) -> GridMatch | None:
        answer, given = self.attempt.answers[self.name], self.attempt.grids[self.name]
        allowed = {"slack": self.slack, "coarse": not self.is_near}
        if not answer.is_random:  # its tolerance is for other solvers, and would let any slip in
            answer = replace(answer, absolute=0, relative=0)
        found = match(answer, given, value, **allowed)  # type: ignore[arg-type]
        if found or not (value and value.is_numeric and given.is_numeric):
            return found
        if answer.up_to == "sign":  # along the wrong axis, each entry has a sign of its own
            given, value = (replace(grid, cells=np.abs(grid.cells)) for grid in (given, value))
        elif (right := self.attempt.expected.get(self.name)) and right.numbers.size:
            given, value = (_without_noise(grid, right) for grid in (given, value))
        return match(answer, given, value, **allowed) or found  # type: ignore[arg-type]

    def _converted(self, start: Start) -> Iterator[FoundSlip]:
        right = self.attempt.value(self.name, *start)
        for cause, value in (
            [] if self._match(right) else self.attempt.conversions(self.name, right)
        ):
            solved_to = catalogue()[cause].digits  # where R's own figure is a rough root
            slack = max(self.slack, 10**-solved_to * bool(solved_to))
            if found := replace(self, slack=slack)._match(value):
                digits = self._evidence(self.name, found, right) + _HEAD_START.get(cause, 0.7)
                is_near_miss = self._only_nears(value) and not solved_to
                yield FoundSlip(
                    (catalogue()[cause],), (), Rank.USUAL, digits, is_near_miss=is_near_miss
                )

    def _looked_up(self, starts: Sequence[Start]) -> list[FoundSlip]:
        """A figure at hand: as the answer, inside its calculation, or as a factor on it."""
        attempt, name, start = self.attempt, self.name, starts[-1]
        given, right = attempt.grids[name], attempt.value(name, *start)
        if right is None or in_another_order(attempt.answers[name], given, right):
            return []
        figures, exact = Figures(attempt, name, start, self.is_near), replace(self, slack=0)
        for cause, value in figures.runs_like(given):
            if found := exact._match(value):
                return [FoundSlip((cause,), (), Rank.ANY, self._evidence(name, found, right))]
        if attempt.answers[name].is_random:
            return []
        slips = stand_ins(attempt, name, start, figures, self._match, self._deadline, self.is_near)
        if best_of(edited := self._edited(start, slips)).is_proven or self.is_near:
            return edited
        return [
            FoundSlip((cause,), (), Rank.SOUGHT, self._evidence(name, found, right) - chance)
            for cause, value, chance in rescaled(given, right, figures)
            if (found := exact._match(value))
        ]

    def _edited(self, start: Start, slips: list[Slip], in_pairs: bool = False) -> list[FoundSlip]:
        def judge(values: dict[str, AnswerGrid]) -> Comparison:
            value = values.get(self.name)
            found = None if _only_loses_names(value, unedited) else self._match(value)
            if found is None or (found and in_pairs and trial.tries == math.inf):
                raise ParityError("it has another shape, or was found before")
            return found.comparison

        trial = _OneAnswer(self.attempt.replays, self.name, start)
        by_edit = {replace(s.edit, id="argument"): s for s in slips}  # the catalogue lacks some ids
        unedited = self.attempt.value(self.name, *start)
        if self._match(unedited) or time.monotonic() > self._deadline:
            return []
        search = Search(trial, judge, self._deadline)  # type: ignore[arg-type]
        search.singly(list(by_edit), Outcome({self.name: unedited}))
        if in_pairs:
            trial.tries = _MOST_PAIRS
            search.together()
        return [
            self._weighed(tuple(map(by_edit.__getitem__, each.edits)), each.value, start, unedited)
            for each in search.matches
        ]

    def _weighed(
        self,
        slips: tuple[Slip, ...],
        values: dict[str, AnswerGrid],
        start: Start,
        unedited: AnswerGrid | None,
    ) -> FoundSlip:
        attempt, builds_on = self.attempt, self.attempt.key.builds_on
        edits = (*start.edits, *(slip.edit for slip in slips))
        before, after = (attempt.all_values(attempt.chosen, it) for it in (start.edits, edits))

        def given_by(replayed: Mapping[str, AnswerGrid]) -> dict[str, GridMatch]:
            others = (other for other in attempt.computed if other != self.name)
            slacks = {other: max(self.slack, attempt.quantile_blur(other)) for other in others}
            found = {
                n: attempt.match(n, replayed.get(n), slack=slacks[n], coarse=True) for n in slacks
            }
            return {other: each for other, each in found.items() if each}

        right, edited = given_by(attempt.expected), given_by(after)
        gains = {n: self._evidence(n, edited[n], before.get(n)) for n in edited.keys() - right}
        explained, spoilt = gains.keys() & self.pending, frozenset(right.keys() - edited)
        digits = self._evidence(self.name, self._match(values[self.name]), unedited)
        # What is merely computed from this answer is no further evidence.
        digits += sum(gains[other] for other in explained if self.name not in builds_on(other))
        return FoundSlip(
            tuple({slip.cause.explanation: slip.cause for slip in slips}.values()),
            slips,
            max(slip.rank for slip in slips),
            digits,
            explains=len(explained),
            spoils=spoilt,
            spoils_its_source=not spoilt.isdisjoint(builds_on(self.name)),
            is_near_miss=self._only_nears(values[self.name]),
            is_paid_for=any(gains.get(other, 0) >= PROOF[Rank.USUAL] for other in self.paid),
        )

    def _only_nears(self, value: AnswerGrid) -> bool:
        return not (value.is_whole or replace(self, slack=0)._match(value))

    def _evidence(self, name: str, found: GridMatch | None, right: AnswerGrid | None) -> float:
        answer, given = self.attempt.answers[name], self.attempt.grids[name]
        return evidence(answer, given, found, right) if found else 0


def _only_loses_names(value: AnswerGrid | None, unedited: AnswerGrid | None) -> bool:
    """Then it would fit the right numbers under any names."""
    if value is None or unedited is None or any(value.labels) or not any(unedited.labels):
        return False
    return np.array_equal(value.cells, unedited.cells)


def _without_noise(grid: AnswerGrid, right: AnswerGrid) -> AnswerGrid:
    """A standard error from samples that are all alike is zero, give or take the last bit."""
    is_noise = np.abs(grid.cells) < 1e-12 * np.abs(right.numbers).max()
    return replace(grid, cells=np.where(is_noise, 0, grid.cells)) if is_noise.all() else grid
