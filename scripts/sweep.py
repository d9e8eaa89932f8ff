"""Seeded random problems with mixed options, pyimpl beside live R.

Usage: python scripts/sweep.py [METHOD...] [--kind KIND] [--count 500] [--first 0] [--jobs 1]

A method's ``draw_case`` may name each problem's kind in its id, as in "glmnet/draw-cox".
"""

import argparse
import functools
import itertools
import sys

import numpy as np

from parity import methods
from parity.comparison.gaps import format_digits
from parity.comparison.verdicts import Verdict
from parity.execution.tasks import Workers
from parity.report.results import Run
from parity.running.runs import run_drawn

_RAREST_KIND = 100  # one seed in so many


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
        for result in Workers(options.jobs).map(functools.partial(run_drawn, name), seeds):
            results.append(result)
            if result.message:
                print(result, flush=True)
        run = Run(f"{name}, {options.kind}" if options.kind else name, tuple(results))
        print(f"{run.title}: {run.tally}; fewest digits {format_digits(run.digits)}", flush=True)
        differs |= run.verdict is Verdict.DIFFER
    return int(differs)


if __name__ == "__main__":
    sys.exit(main())
