"""Seeded random problems with mixed options, pyimpl beside live R.

Usage: python scripts/sweep.py [METHOD...] [--kind KIND] [--count 500] [--first 0] [--jobs 1]

A method's ``draw_case`` may name each problem's kind in its id, as in "glmnet/draw-efron".
A problem that does not agree is put to R again with its inputs moved by one ulp, to see whether
rounding decides R's answer.
"""

import argparse
import functools
import itertools
import sys
from collections import Counter

import numpy as np
from one_ulp import moved

from parity import methods
from parity.comparison.gaps import format_digits
from parity.comparison.judging import visible
from parity.comparison.tolerances import SELF_DISAGREEMENT_MARGIN
from parity.comparison.verdicts import Verdict
from parity.execution.tasks import Workers
from parity.report.results import CaseResult, Run
from parity.rside.session import Question, shared_session
from parity.running.pipeline import attempt, compare_for
from parity.running.runs import drawn_case, run_drawn

_RAREST_KIND = 100  # one seed in so many
_NUDGES = 24


def seeds_of(name: str, kind: str | None, first: int, count: int) -> list[int]:
    """The first seeds that draw a problem of this kind."""
    draw = methods.method(name).draw_case
    if kind is None or draw is None:
        return list(range(first, first + count))
    kinds, tried = set(), range(first, first + _RAREST_KIND * count)

    def fits(seed: int) -> bool:
        kinds.add(found := draw(np.random.default_rng(seed)).id.partition("/draw-")[2])
        if seed - first > 5 * _RAREST_KIND and kind not in kinds:
            sys.exit(f"{name} draws no {kind!r}. Its kinds are: {', '.join(sorted(kinds))}")
        return found == kind

    return list(itertools.islice(filter(fits, tried), count))


def run_and_explain(name: str, seed: int) -> tuple[CaseResult, str | None]:
    result = run_drawn(name, seed)
    return result, None if result else _cause(name, seed)


def _cause(name: str, seed: int) -> str:
    case = drawn_case(name, seed)
    inputs, ask = case.inputs(), shared_session().ask
    port, answer = attempt(case.port, inputs), ask(Question(case.r, inputs))
    if port.error or answer.error:
        return "both refuse" if port.error and answer.error else "one side refuses"

    def digits(candidate: object, reference: object) -> dict[str, float]:
        found = compare_for(case, inputs, candidate, reference)
        return {gap.quantity: gap.digits or 0 for gap in found.mismatches}

    cause, ours = "not explained", digits(port.quantities, answer.value)
    for nudge in range(_NUDGES):
        if (other := ask(Question(case.r, moved(inputs, nudge)))).error:
            continue
        if not digits(port.quantities, other.value):
            return "one ulp away, R gives the port's answer"
        own = digits(visible(other.value), answer.value)
        if own and min(own.values()) <= min(ours.values(), default=0) + SELF_DISAGREEMENT_MARGIN:
            cause = "one ulp moves R's answer as far"
    return cause


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("methods", nargs="*")
    parser.add_argument("--kind", help="skip the seeds that draw another kind of problem")
    parser.add_argument("--count", type=int, default=500)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args()
    differs = False
    for name in options.methods or [m.name for m in methods.every_method() if m.draw_case]:
        seeds, results = seeds_of(name, options.kind, options.first, options.count), []
        causes, run_seed = Counter[str](), functools.partial(run_and_explain, name)
        for result, cause in Workers(options.jobs).map(run_seed, seeds):
            results.append(result)
            if result.message:
                print(result, flush=True)
            if cause:
                causes[cause] += 1
                print(f"  => {cause}", flush=True)
        run = Run(f"{name}, {options.kind}" if options.kind else name, tuple(results))
        print(f"{run.title}: {run.tally}; fewest digits {format_digits(run.digits)}", flush=True)
        for cause, count in causes.most_common():
            print(f"  {count}: {cause}", flush=True)
        differs |= run.verdict is Verdict.DIFFER
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
