"""Deciding which recipe gave a count. Counts agree by chance, so few recipes may claim one."""

from collections.abc import Iterable, Iterator

from parity.grading.marking.answers import Finding, unexplained
from parity.grading.marking.matching import NO_RECIPE, Outcome, Pool
from parity.grading.marking.recipes import Candidate, Model, changed
from parity.grading.marking.trials import Trials

_SEVERAL = "Each of these slips would give this number."
_ALSO_VALID = "Another valid fit than the one that gave your error has this count."


def match_count(trials: Trials, pool: Pool, anchor: Outcome | None) -> Finding:
    """``anchor`` tells which recipes gave the same model's error, if that is known."""
    answer, plain = trials.quantity.answer, pool.honest[0].recipe
    fits: list[Candidate] = []
    for one in _recipes(anchor):
        recipe = plain._replace(model=one.recipe.model, at=one.recipe.at)
        fits.append(one._replace(recipe=recipe, cost=0))
        if _matching(trials, fits[-1:]):
            return Finding(("follows_earlier",) * _changes_fit(answer.mistakes(one.causes), one))
    valid = _matching(trials, (one for one in pool.honest if one.cost <= 2))
    if valid and (not fits or answer.mistakes(fits[0].causes)):
        return Finding(valid[0].causes if not fits else ())
    slips = [one for one in pool.mistaken if len(answer.mistakes(one.causes)) == 1]
    if fits:  # the model is known, so only what was done with it is in question
        later = [one for one in slips if len(one.switches) == 1 and _is_later(one)]
        slips = [
            slip._replace(recipe=changed(fit.recipe, slip.switches[0].changes))
            for slip in later
            for fit in fits
        ]
    if found := _matching(trials, slips):
        likeliest = (one for one in found if one.cost == found[0].cost)
        names = tuple({name: 0 for one in likeliest for name in answer.mistakes(one.causes)})
        hint = _ALSO_VALID if valid else _SEVERAL * (len(names) > 1)
        return Finding(names, hint, doubtful=bool(valid))
    return Finding(("count_from_another_fit",)) if valid else unexplained(NO_RECIPE)


def _recipes(anchor: Outcome | None) -> Iterator[Candidate]:
    if anchor and anchor.recipe:
        yield anchor.recipe
        yield from anchor.others()


def _changes_fit(mistakes: tuple[str, ...], candidate: Candidate) -> bool:
    return any(
        name in Model._fields
        for thrown in candidate.switches
        if set(thrown.causes) & set(mistakes)
        for name, _ in thrown.changes
    )


def _is_later(slip: Candidate) -> bool:
    return all(
        name in ("report", "fit_on", "method", "score_on") for name, _ in slip.switches[0].changes
    )


def _matching(trials: Trials, candidates: Iterable[Candidate]) -> list[Candidate]:
    return [trial.candidate for trial in trials.run(candidates) if trial.gap == 0]
