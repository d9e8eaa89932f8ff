"""Deciding which recipe gave a measured value, such as an error or a set of coefficients."""

from collections.abc import Iterable
from dataclasses import dataclass
from operator import attrgetter

from parity.grading.marking.answers import PENALISED, Answer, Finding, unexplained
from parity.grading.marking.recipes import USUAL, Candidate
from parity.grading.marking.tolerances import (
    COARSE,
    DISTINCT,
    EXACT,
    FARTHER,
    NEAR,
    NEAR_MISTAKE,
    SHARP,
)
from parity.grading.marking.trials import Trial, Trials

_TOO_FEW_DIGITS = (
    "At these digits, a valid fit cannot be told from one that saw the test rows. "
    "Give this answer and its tuning value to seven digits."
)
_AMBIGUOUS = "A mistake would give almost the same value, so a person will look."
_GUESS = "This is the likeliest cause, but not a certain one."
_NO_RECIPE = "No known way of working gives this from your own choices."
_COMMON = 2  # the most that a recipe may cost, to vouch for a value that it only comes near


@dataclass(frozen=True)
class Pool:
    """An answer's recipes, likeliest first. Those that need a person's review end ``honest``."""

    honest: list[Candidate]
    mistaken: list[Candidate]
    leaky: list[Candidate]  # the usual mistakes that involve the test rows

    @classmethod
    def of(cls, answer: Answer, candidates: list[Candidate]) -> "Pool":
        known = {name: answer.cause(name) for one in candidates for name in one.causes}
        wrong = {name for name in known if known[name].mistake}
        leaks = {name for name in known if known[name].leak}
        doubtful = {name for name in known if known[name].review}
        honest = [one for one in candidates if wrong.isdisjoint(one.causes)]
        honest.sort(key=lambda one: not doubtful.isdisjoint(one.causes))
        mistaken = [one for one in candidates if not wrong.isdisjoint(one.causes)]
        leaky = [
            one
            for one in mistaken
            if one.cost <= _COMMON and wrong.intersection(one.causes) <= leaks
        ]
        return cls(honest, mistaken, leaky)


Outcome = tuple[Finding, list[Candidate]]  # with the recipes that account for the value


def match(trials: Trials, pool: Pool) -> Outcome:
    sharp = trials.width <= SHARP
    honest, mistaken = (
        [one for one in group if sharp or one.cost <= USUAL]
        for group in (pool.honest, pool.mistaken)
    )
    # A lambda such as 10 may be exact. If so, a sharp value needs no allowance for its rounding.
    for rounded in (False, True) if sharp else (True,):
        trials.renew()
        if found := _first(trials.run(honest, rounded=rounded)):
            return _accepted(trials, pool, found, rounded)
        trials.renew()
        if found := _first(trials.run(mistaken, rounded=rounded)):
            nearest = _nearest(trials.run(_common(honest), rounded=rounded))
            if not nearest or nearest.gap > min(DISTINCT * found.width, NEAR):
                unsure = bool(nearest and nearest.gap <= NEAR and found.width > SHARP)
                finding = Finding(found.candidate.causes, _GUESS * unsure, doubtful=unsure)
                return finding, [found.candidate]
    return _approximately(trials, pool)


def _accepted(trials: Trials, pool: Pool, found: Trial, rounded: bool) -> Outcome:
    doubtful = False
    if pool.leaky:
        trials.renew()
        reach = min(FARTHER * found.width, NEAR) + EXACT
        leaks = trials.run(pool.leaky, rounded=rounded) if found.width > SHARP / 100 else ()
        doubtful = found.width > COARSE or any(leak.gap <= reach for leak in leaks)
    finding = Finding(found.candidate.causes, _TOO_FEW_DIGITS * doubtful, doubtful=doubtful)
    if found.width <= EXACT:
        return finding, [found.candidate]
    alike = (one.candidate for one in trials.run(_common(pool.honest)) if one.matches)
    return finding, [found.candidate, *alike]


def _approximately(trials: Trials, pool: Pool) -> Outcome:
    answer = trials.quantity.answer
    trials.renew()
    honest = list(trials.run(_common(pool.honest)))
    near = [one for one in honest if one.gap <= NEAR]
    sure = [one for one in near if not any(answer.cause(c).review for c in one.candidate.causes)]
    best = _nearest(sure or near or honest)
    leak, slip = _nearest(trials.run(pool.leaky)), _nearest(trials.run(_common(pool.mistaken)))
    gap = best.gap if best else float("inf")
    iterative = answer.method in PENALISED
    for rival, reach in ((leak, NEAR), (slip, NEAR_MISTAKE)):
        if iterative and rival and rival.gap <= reach and FARTHER * rival.gap < gap > NEAR:
            return Finding(rival.candidate.causes, _GUESS, doubtful=True), [rival.candidate]
    if not best or gap > NEAR:
        grid = f" If you used your own lambdas, leave them in `{answer.method}_grid`." * iterative
        return unexplained(_NO_RECIPE + grid), []
    # Only an iterative fit has a reason to be inexact, so only there may a slip lie as close.
    doubtful = bool(leak and leak.gap < FARTHER * gap) or best.width > COARSE
    doubtful |= bool(slip and slip.gap < (gap / FARTHER if iterative else gap * FARTHER))
    causes = (*(name for name in best.candidate.causes if name not in _SOLVER_CAUSES), "close")
    finding = Finding(causes, _AMBIGUOUS * doubtful, doubtful=doubtful)
    return finding, [one.candidate for one in (best, *near)]


# Being near one solver's value does not show that it was used.
_SOLVER_CAUSES = ("refit", "own_grid", "tight_thresh", "sklearn_solver", "sample_sd", "all_dummies")


def _common(candidates: list[Candidate]) -> list[Candidate]:
    return [one for one in candidates if one.cost <= _COMMON]


def _first(trials: Iterable[Trial]) -> Trial | None:
    return next((trial for trial in trials if trial.matches), None)


def _nearest(trials: Iterable[Trial]) -> Trial | None:
    return min(trials, key=attrgetter("gap"), default=None)
