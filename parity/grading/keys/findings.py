"""Which of the slips that give a student's value may be told, and whether as fact.

Say an error rate is 0.31 where 0.25 is right, and fitting on the test rows gives 0.31. That is one
digit, which any of thirty slips might hit, so it is only a possibility. If the same slip also gives
the student's wrong sensitivity and coefficients, and no other does, it is the cause.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from parity.diagnosis.catalogue import KnownCause
from parity.grading.keys.slips.slip import OF_ANY_FORMULA, Rank, Slip

# The digits that a match needs to be stated as fact, and to be mentioned.
PROOF = {Rank.LISTED: 1.5, Rank.USUAL: 2.8, Rank.ANY: 4.5, Rank.SOUGHT: 6.5}
MENTION = {Rank.LISTED: 0.0, Rank.USUAL: 0.25, Rank.ANY: 3.0, Rank.SOUGHT: 6.5}
BEYOND_CHANCE = 6.0  # digits at which two slips that both match are one in effect
_FOR_A_SECOND_SLIP = 2.0  # digits
_FOR_A_NEAR_MISS = 3.5  # digits. With fewer, one of a hundred slips comes that near by chance
_FOR_A_HINT = 1.0  # digits. It helps a slip to be mentioned, and never to be proven
_MOST_RIVALS = 3


@dataclass(frozen=True)
class FoundSlip:
    causes: tuple[KnownCause, ...]
    slips: tuple[Slip, ...]  # none, if the right value was only converted
    rank: Rank
    digits: float  # that vouch for it, in this answer and in the others that it explains
    explains: int = 0  # other wrong answers
    spoils: frozenset[str] = frozenset()  # answers that the student has right
    spoils_its_source: bool = False  # this answer is computed from one of those
    is_near_miss: bool = False  # it matches only as nearly as another solver might
    is_paid_for: bool = False  # it also gives an earlier wrong answer

    @property
    def is_hinted(self) -> bool:
        return bool(self.slips) and all(slip.is_hinted for slip in self.slips)

    @property
    def is_vague(self) -> bool:
        return any(slip.is_vague for slip in self.slips)

    @property
    def is_likely(self) -> bool:
        """Whatever its digits."""
        is_usual = self.rank == Rank.USUAL and (self.is_hinted or not self.slips)
        return is_usual or self.rank == Rank.LISTED

    @property
    def may_be_told(self) -> bool:
        # The key's data are edited where they are read, but a student may select for one answer.
        is_local = self.reaches(PROOF) and self.causes[0].id == "rows_lost"
        is_refuted = self.spoils_its_source or (
            self.spoils and self.rank == Rank.ANY and not is_local
        )
        if is_refuted and self.rank != Rank.LISTED and not self.is_hinted:
            return False  # it lies in a step that the student has shown to be right
        is_of_a_formula = any(slip.cause.id in OF_ANY_FORMULA for slip in self.slips)
        if (is_of_a_formula or (self.is_vague and self.rank == Rank.ANY)) and not self.is_hinted:
            return self.reaches(PROOF)
        return replace(self, digits=self.digits + _FOR_A_HINT * self.is_hinted).reaches(MENTION)

    def reaches(self, needed: dict[Rank, float]) -> bool:
        least = _FOR_A_NEAR_MISS * (self.is_near_miss and self.rank != Rank.LISTED)
        return self.digits >= max(least, needed[self.rank]) + _FOR_A_SECOND_SLIP * (
            len(self.slips) > 1
        )


class FoundSlips(NamedTuple):
    """One that is proven, or a few that are each possible."""

    found: tuple[FoundSlip, ...] = ()
    is_proven: bool = False


def _standing(finding: FoundSlip) -> tuple[object, ...]:
    is_proven = finding.reaches(PROOF)
    return (
        not is_proven,
        -finding.explains,
        finding.is_vague and not finding.is_hinted,
        bool(finding.spoils),
        len(finding.slips) > 1,
        finding.rank,
        not finding.is_hinted,
    )


def best_of(findings: Sequence[FoundSlip]) -> FoundSlips:
    """Where few digits fit several different slips, none of them is proven."""
    mentioned = sorted((f for f in findings if f.may_be_told), key=_standing)
    if not mentioned:
        return FoundSlips()
    # A slip that comes far nearer leaves a near miss behind.
    mentioned = [f for f in mentioned if f.digits + 3 > max(it.digits for it in mentioned) / 2]
    best = mentioned[0]
    rivals = [finding for finding in mentioned if _standing(finding) == _standing(best)]
    # An edit that has a conversion's effect is no rival of it, nor is another way to one setting.
    rivals = [finding for finding in rivals if not finding.slips] or rivals
    valued = {slip.edit.place for f in rivals for slip in f.slips[:1] if slip.setting == "value"}
    rivals = [
        f
        for f in rivals
        if not any(slip.setting == "default" and slip.edit.place in valued for slip in f.slips[:1])
    ]
    rivals = sorted({_words(f): f for f in rivals[::-1]}.values(), key=mentioned.index)
    best = rivals[0]
    # Two edits with one effect are one slip. Two conversions are not: 100 may be n, or percent.
    are_one = best.digits >= BEYOND_CHANCE and bool(best.slips)
    # Where many kinds of slip land on one value, the likeliest of them is still a guess.
    alike = {
        f.causes[0].id for f in mentioned if (f.rank, f.explains) == (best.rank, best.explains)
    }
    # If several things in one place will do, the edit only takes away what stood there.
    in_its_place = {_words(f) for f in mentioned if _places(f) == _places(best)}
    if best.rank == Rank.ANY and max(len(alike), len(in_its_place)) >= _MOST_RIVALS:
        return FoundSlips()
    if best.reaches(PROOF) and (are_one or len(rivals) == 1):
        return FoundSlips((_in_full(best, mentioned),), is_proven=True)
    return FoundSlips(tuple(rivals) if max(len(rivals), len(alike)) <= _MOST_RIVALS else ())


def _places(finding: FoundSlip) -> list[object]:
    return [slip.edit.place for slip in finding.slips]


def _words(finding: FoundSlip) -> str:
    return " ".join(cause.explanation for cause in finding.causes)


def _in_full(best: FoundSlip, findings: Sequence[FoundSlip]) -> FoundSlip:
    """A conversion says what the value is, and an edit how it came about. Both may be told."""
    sure = [finding for finding in findings if finding.digits >= BEYOND_CHANCE]
    edited = best if best.slips else next((f for f in sure if f.slips and not f.spoils), best)
    if edited.rank == Rank.LISTED or not edited.slips:
        return edited
    conversions = {_words(finding): finding.causes for finding in sure if not finding.slips}
    described = next(iter(conversions.values())) if len(conversions) == 1 else ()
    return replace(edited, causes=(*described, *edited.causes))
