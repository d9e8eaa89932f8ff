"""Settling a student's choices, before the answers that are computed from them."""

import math

from parity.comparison.tolerances import (
    SOLVERS_AS_A_RULE,
)
from parity.grading.keys import choices
from parity.grading.keys.attempt import Attempt
from parity.grading.keys.evidence import evidence
from parity.grading.marking.answers import Judgement, impossible
from parity.grading.marking.numbers import Unusable
from parity.grading.records import Work

_ENOUGH_SUPPORT = 5.0  # digits, for a reading of a choice


def choose(attempt: Attempt, work: Work) -> dict[str, Judgement]:
    """Of a choice's readings, such as rows numbered from 0 or 1, the one that fits the answers."""

    def support(name: str, choice: choices.Choice) -> float:
        """The digits of the answers that come out right with this reading."""
        values, digits = attempt.all_values(attempt.chosen | {name: choice.cells}), 0.0
        for other in (other for other in attempt.computed if name in key.builds_on(other)):
            if found := attempt.match(other, values.get(other), slack=SOLVERS_AS_A_RULE):
                digits += 0.1 + evidence(attempt.answers[other], attempt.grids[other], found, None)
        return digits

    def settles(name: str, choice: choices.Choice) -> bool:
        """Whether it leaves no answer wrong. One that leaves some may have fitted by luck."""
        values = attempt.all_values(attempt.chosen | {name: choice.cells})
        later = (other for other in attempt.computed if name in key.builds_on(other))
        return all(attempt.match(it, values.get(it), slack=SOLVERS_AS_A_RULE) for it in later)

    key, judgements, readings = attempt.key, {}, {}
    for name in (name for name in key.chosen if name in attempt.grids):
        try:
            readings[name] = choices.readings(attempt.answers[name], key, attempt.grids[name], work)
            attempt.chosen[name] = readings[name][0].cells
        except Unusable as reason:
            judgements[name] = impossible(f"It is {reason}.")
    for name, (choice, *others) in readings.items():
        gain = math.inf
        if others and attempt.computed and (own := support(name, choice)) < _ENOUGH_SUPPORT:
            rival = max(others, key=lambda other: support(name, other))
            gain = support(name, rival) - own
            is_charge = bool(attempt.answers[name].mistakes(rival.causes))
            if is_charge and 0 < gain < _ENOUGH_SUPPORT and not settles(name, rival):
                gain = 0
            choice = rival if gain > 0 else choice
        is_sure = gain <= 0 or gain >= _ENOUGH_SUPPORT  # a right count may be luck
        is_doubtful = not is_sure and bool(attempt.answers[name].mistakes(choice.causes))
        attempt.chosen[name] = choice.cells
        judgements[name] = Judgement(
            choice.causes, choice.hint, doubtful=is_doubtful, proven=is_sure
        )
    return judgements
