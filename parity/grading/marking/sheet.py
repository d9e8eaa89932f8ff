"""Marking a whole submission: choosing how to read its splits, and charging each slip once."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from parity.grading.marking import claims, simulation
from parity.grading.marking.answers import PENALISED, Answer, Finding, impossible, unexplained
from parity.grading.marking.attempt import COUNTS, Attempt
from parity.grading.marking.numbers import Unusable
from parity.grading.marking.quantities import REPLAYED
from parity.grading.marking.simulation import Needs
from parity.grading.marking.splits import Split, readings
from parity.grading.records import Cause, Left, Mark, Unreadable, Verdict

_SPLITS = ("split", "folds")
_PROBE = 2  # the most that a recipe may cost, to vouch for another reading of a split
_UNSOUND = {"overlapping_split", "no_test_rows", "lopsided_split"}


def mark_all(answers: Sequence[Answer], left: Left) -> list[Mark]:
    # A starter leaves its blanks as NA or None.
    filled = {name: value for name, value in left.values.items() if value not in (None, "")}
    left = replace(left, values=filled)
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")  # mistaken recipes make ill-posed fits
        findings = _findings(answers, left)
    charged: set[str] = set()
    return [_mark(answer, findings[answer.id], charged) for answer in answers]


def _findings(answers: Sequence[Answer], left: Left) -> dict[str, Finding]:
    findings, splits = {}, dict[str, Split]()
    for answer in answers:
        if answer.id not in left.values and answer.instead not in left.values:
            findings[answer.id] = Finding(missing=True, hint=f"`{answer.id}` has no value.")
        elif answer.kind in _SPLITS:
            findings[answer.id] = _read_split(answer, answers, left, splits)
    attempt = Attempt(answers, left, splits)
    for answer in sorted(answers, key=lambda one: one.kind in (*COUNTS, "tuning")):
        if answer.id not in findings:
            findings[answer.id] = _judged(answer, attempt)
    for name, slips in attempt.blamed.items():
        findings[name] = Finding(slips, expected=findings[name].expected)
    for answer in answers:
        unsound = answer.rows in splits and _UNSOUND.intersection(splits[answer.rows].causes)
        if unsound and answer.kind == "test_mse" and not findings[answer.id].missing:
            findings[answer.id] = replace(findings[answer.id], doubtful=True)
    return findings


def _judged(answer: Answer, attempt: Attempt) -> Finding:
    value = attempt.left.values[answer.id]
    try:
        if answer.kind in (*REPLAYED, "tuning"):
            return attempt.finding(answer)
        if answer.kind == "smallest":
            return claims.judge_smallest(answer, attempt.left, attempt.answers)
        return _JUDGES[answer.kind](answer, attempt.left)
    except Unusable as reason:
        return replace(impossible(f"It is {reason}."), doubtful=isinstance(value, Unreadable))
    except Needs as needed:
        return unexplained(f"It cannot be checked without a usable `{needed}`.")


_JUDGES = {
    "numbers": simulation.judge_numbers,
    "response": simulation.judge_response,
    "value": claims.judge_value,
    "minimiser": claims.judge_minimiser,
}


def _read_split(
    answer: Answer, answers: Sequence[Answer], left: Left, splits: dict[str, Split]
) -> Finding:
    """Add to ``splits`` the reading under which the most errors are reproduced."""
    try:
        ways = readings(answer, left, simulation.problems_of(answer, left)[0])
    except Unusable as reason:
        return replace(impossible(f"It is {reason}."), doubtful=True)
    except Needs as needed:
        return unexplained(f"It cannot be checked without a usable `{needed}`.")
    errors = [
        other
        for other in answers
        if (other.rows, other.kind) == (answer.id, "test_mse") and other.id in left.values
    ]
    quick = [other for other in errors if other.method not in PENALISED]
    errors = quick if len(quick) > 1 else errors
    best, most = ways[0], 0
    for way in ways if len(ways) > 1 else ():
        count = sum(_reproduced(errors, Attempt(answers, left, {answer.id: way}, _PROBE)))
        # One agreement may be chance, unless there is no other to be had.
        if count > most and (way is ways[0] or count >= min(2, len(errors))):
            best, most = way, count
        if 2 * most > len(errors):
            break
    splits[answer.id] = best
    overlaps = any(way.causes == ("overlapping_split",) for way in ways) and not best.causes
    return Finding(best.causes, f"`{answer.test_name}` overlaps it." * overlaps, doubtful=overlaps)


def _reproduced(errors: list[Answer], attempt: Attempt) -> Iterator[bool]:
    for answer in errors:
        finding = _judged(answer, attempt)
        yield finding.explained and not {"close", "impossible_value"} & {*finding.causes}


def _mark(answer: Answer, finding: Finding, charged: set[str]) -> Mark:
    names = tuple(dict.fromkeys(finding.causes))
    mistakes = answer.mistakes(names)
    earned = finding.explained and not finding.missing
    if mistakes:
        earned = all(name in charged for name in mistakes)
        charged.update(name for name in mistakes if answer.cause(name).once)
        names = mistakes + ("already_charged",) * earned
    if finding.missing or not finding.explained:
        verdict = Verdict.MISSING if finding.missing else Verdict.UNEXPLAINED
    else:
        verdict = Verdict.MISTAKE if mistakes else Verdict.VARIANT if names else Verdict.CORRECT
    return Mark(
        id=answer.id,
        verdict=verdict,
        points=answer.points * earned,
        max_points=answer.points,
        causes=tuple(Cause(name, answer.cause(name).message) for name in names),
        hint=finding.hint,
        expected=finding.expected,
        hidden=answer.hidden,
        needs_review=finding.doubtful or any(answer.cause(name).review for name in names),
    )
