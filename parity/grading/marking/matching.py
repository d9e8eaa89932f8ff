"""Deciding which recipe gave a measured value, such as an error or a set of coefficients."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from parity.grading.marking.answers import PENALISED, Answer, Finding, unexplained
from parity.grading.marking.recipes import MOST, USUAL, Candidate, changed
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
NO_RECIPE = "No known way of working gives this from your own choices."
# Being near one solver's value does not show that it was used.
_SOLVER_CAUSES = (
    *("refit", "own_grid", "tight_thresh", "sklearn_solver"),
    *("sample_sd", "all_dummies", "dummies_unscaled"),
)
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


@dataclass(frozen=True)
class Outcome:
    finding: Finding
    recipe: Candidate | None = None  # the likeliest that accounts for the value
    others: Callable[[], list[Candidate]] = list  # that do so too, found only when asked for


def match(trials: Trials, pool: Pool) -> Outcome:
    sharp = trials.width <= SHARP
    for costs in (range(_COMMON + 1), [USUAL], [MOST]) if sharp else (range(USUAL + 1),):
        honest, mistaken = (
            [one for one in group if one.cost in costs] for group in (pool.honest, pool.mistaken)
        )
        rounded = MOST not in costs
        found = _first(trials, honest, rounded)
        # A lambda such as 10 may be exact, and a sharp value that it gives exactly then decides.
        if found and sharp and found.width > FARTHER**2 * max(trials.width, EXACT / FARTHER**3):
            if exact := _first(trials, honest, False):
                return _accepted(trials, pool, exact, False)
            # Another lambda is no rival: clamped to the path's end, it gives the honest fit.
            own = [one for one in mistaken if one.recipe.at == trials.quantity.answer.at]
            certain = trials.width <= EXACT / FARTHER or found.width > NEAR
            if certain and (slip := _named(trials, pool, own, False)):
                return slip
        if found:
            return _accepted(trials, pool, found, rounded)
        if slip := _named(trials, pool, mistaken, rounded):
            return slip
    return _approximately(trials, pool)


def _named(trials: Trials, pool: Pool, mistaken: list[Candidate], rounded: bool) -> Outcome | None:
    found = _first(trials, mistaken, rounded)
    if not found:
        return None
    honest = list(trials.run(_common(pool.honest), rounded=rounded))
    # Being near a recipe that is itself in doubt is no reason to overlook a mistake's match.
    if any(one.gap <= min(DISTINCT * found.width, NEAR) for one in _beyond_doubt(trials, honest)):
        return None
    gap, slip = min((one.gap for one in honest), default=math.inf), found.candidate
    if gap <= NEAR and _may_be_solver(found, pool):
        return None
    crowded = gap <= (FARTHER * NEAR if _unusual(slip, pool) else NEAR)
    several = slip.cost > _COMMON and len(trials.quantity.answer.mistakes(slip.causes)) > 1
    unsure = found.width > SHARP and (crowded or several)
    return Outcome(Finding(slip.causes, _GUESS * unsure, doubtful=unsure), slip)


def _unusual(slip: Candidate, pool: Pool) -> bool:
    """Neither a plain leak nor seen before. Such slips crowd around the honest value."""
    return slip.cost >= _COMMON and slip not in pool.leaky


def _may_be_solver(found: Trial, pool: Pool) -> bool:
    """Whether a slip that is near the honest value may match an unknown solver's by chance."""
    slip, model = found.candidate, found.candidate.recipe.model
    if found.width > SHARP:
        return model.method in PENALISED and _unusual(slip, pool)
    # Losing a predictor that the lasso hardly uses only moves the point at which it stops.
    return model.method == "lasso" and bool(model.lost) and slip.cost > _COMMON


def _accepted(trials: Trials, pool: Pool, found: Trial, rounded: bool) -> Outcome:
    doubtful = bool(pool.leaky) and _could_be_leak(trials, pool, found, rounded)
    finding = Finding(found.candidate.causes, _TOO_FEW_DIGITS * doubtful, doubtful=doubtful)

    def others() -> list[Candidate]:
        trials.renew()
        alike = [one.candidate for one in trials.run(_common(pool.honest)) if one.matches]
        # A spare dummy changes the lasso's count and not its error. Sharp values show it elsewhere.
        return [one for one in alike if trials.width > SHARP or "all_dummies" not in one.causes]

    return Outcome(finding, found.candidate, others)


def _could_be_leak(trials: Trials, pool: Pool, found: Trial, rounded: bool) -> bool:
    if found.width <= EXACT / FARTHER or found.width > COARSE:
        return found.width > COARSE
    trials.renew()
    # Most leaks are far off. The plainest ones show whether the rest are worth fitting.
    plainest = [one for one in pool.leaky if sum(bool(step.cost) for step in one.switches) <= 1]
    if all(leak.gap > FARTHER * NEAR + found.width for leak in trials.run(plainest, rounded=False)):
        return False
    # A leak by an unknown grid or solver is only near its recipe. A direct fit is on it.
    iterative = trials.quantity.answer.method in PENALISED
    reach = min(FARTHER * found.width, NEAR) * iterative + EXACT
    return any(
        leak.gap <= reach and _gains(trials, leak.candidate)
        for leak in trials.run(pool.leaky if found.width > SHARP else plainest, rounded=rounded)
    )


def _gains(trials: Trials, leak: Candidate) -> bool:
    """With every component in use, it does not matter which rows they were found on."""
    if not leak.recipe.model.chosen_on_all:
        return True
    sound = changed(leak.recipe, [("chosen_on_all", False)])
    leaky, honest = trials.value(leak), trials.value(leak._replace(recipe=sound))
    return leaky is None or honest is None or not np.allclose(leaky, honest, rtol=EXACT, atol=0)


def _approximately(trials: Trials, pool: Pool) -> Outcome:
    answer = trials.quantity.answer
    trials.renew()
    honest = list(trials.run(_common(pool.honest)))
    near = [one for one in honest if one.gap <= NEAR]
    best = _nearest(_beyond_doubt(trials, near) or near or honest)
    leak, slip = _nearest(trials.run(pool.leaky)), _nearest(trials.run(_common(pool.mistaken)))
    gap = best.gap if best else math.inf
    iterative = answer.method in PENALISED
    telling = slip and (gap > FARTHER * NEAR or not _unusual(slip.candidate, pool))
    for rival, reach in ((leak, NEAR), (slip if telling else None, NEAR_MISTAKE)):
        if iterative and rival and rival.gap <= reach and FARTHER * rival.gap < gap > NEAR:
            return Outcome(Finding(rival.candidate.causes, _GUESS, doubtful=True), rival.candidate)
    if not best or gap > NEAR:
        return Outcome(unexplained(" ".join(_advice(trials))))
    # Only an iterative fit has a reason to be inexact, so only there may a slip lie as close.
    doubtful = bool(leak and leak.gap < max(FARTHER * gap, NEAR)) or best.width > COARSE
    doubtful |= bool(slip and slip.gap < (gap / FARTHER if iterative else gap * FARTHER))
    causes = (*(name for name in best.candidate.causes if name not in _SOLVER_CAUSES), "close")
    finding = Finding(causes, _AMBIGUOUS * doubtful, doubtful=doubtful)
    return Outcome(finding, best.candidate, lambda: [one.candidate for one in near])


def _advice(trials: Trials) -> Iterator[str]:
    """What cannot be replayed, since it depends on choices that the student did not give."""
    answer = trials.quantity.answer
    yield NO_RECIPE
    if answer.kind == "test_mse" and len(trials.quantity.replay.split.parts) > 1:
        yield f"Give every method the folds in `{answer.rows}`; cv.glmnet takes them as foldid."
    elif answer.kind == "test_mse":
        yield "It must be the error on all the rows left out of training, not cross-validation's."
    if answer.method in PENALISED:
        yield f"If you used your own lambdas, leave them in `{answer.method}_grid`."


def _beyond_doubt(trials: Trials, honest: list[Trial]) -> list[Trial]:
    cause = trials.quantity.answer.cause
    return [one for one in honest if not any(cause(name).review for name in one.candidate.causes)]


def _common(candidates: list[Candidate]) -> list[Candidate]:
    return [one for one in candidates if one.cost <= _COMMON]


def _first(trials: Trials, candidates: list[Candidate], rounded: bool) -> Trial | None:
    trials.renew()
    return next((one for one in trials.run(candidates, rounded=rounded) if one.matches), None)


def _nearest(trials: Iterable[Trial]) -> Trial | None:
    return min(trials, key=attrgetter("gap"), default=None)
