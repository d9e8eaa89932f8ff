"""The exhaustive search, in rounds of short tasks.

A task explores one branch for a fixed amount of work, with the records as they stood when its round
began, and hands back the branches that it did not reach. Nothing in this schedule depends on the
threads or the clock, so neither does the result. Ctrl-C waits only for the tasks that are running.
"""

import functools
import math
import sys
import time
from decimal import Decimal  # a count of subsets can be too large for a float
from typing import NamedTuple

import numpy as np

from pyimpl._threads import thread_map
from pyimpl._types import Floats, Ints
from pyimpl.subsets.heuristics import add_greedily
from pyimpl.subsets.kernels.records import Records, merge, new_records
from pyimpl.subsets.kernels.tree import explore
from pyimpl.subsets.reduction import Candidates

# Work is counted in matrix entries, about a nanosecond each. It doubles from round to round.
FIRST_BUDGET = 8_000_000
LAST_BUDGET = 64_000_000
TASKS_PER_ROUND = 128
QUIET_SECONDS = 3.0


class Branch(NamedTuple):
    """The subsets of ``columns`` that include the first ``held``."""

    columns: Ints
    held: int


def exhaustive(candidates: Candidates, largest: int, nbest: int) -> Records:
    records = new_records(largest, nbest)
    # Forward selection settles size 1, and gives the first bars and a good order to start from.
    factor, order = add_greedily(candidates, largest, records)
    if largest == 1:
        return records
    budget = FIRST_BUDGET
    branches = _explore(factor, Branch(order, 0), candidates.floors, records, budget)
    root = candidates.factor[:, np.append(np.argsort(candidates.order), -1)] if branches else factor
    with _Progress(len(order), largest) as progress:
        while branches:
            budget = min(2 * budget, LAST_BUDGET)
            task = functools.partial(_task, root, candidates.floors, records, budget)
            branches, taken = branches[:-TASKS_PER_ROUND], branches[-TASKS_PER_ROUND:]
            for found, unreached in thread_map(task, taken):
                merge(records, found)
                branches += unreached
            progress.show(branches)
    return records


def _task(
    root: Floats, floors: Floats, records: Records, budget: int, branch: Branch
) -> tuple[Records, list[Branch]]:
    rss, _, bar = records
    found = (*new_records(len(bar) - 1, rss.shape[1])[:2], bar.copy())
    factor = np.asarray(np.linalg.qr(root[:, np.append(branch.columns, -1)], mode="r"))
    # With very many columns, a smaller budget would be spent mostly on that decomposition.
    return found, _explore(factor, branch, floors, found, max(budget, factor.size * len(factor)))


def _explore(
    factor: Floats, branch: Branch, floors: Floats, records: Records, budget: int
) -> list[Branch]:
    """Improve the records from one branch, and return what is left of it, the largest first."""
    depth, end = len(records[2]) - 2, len(branch.columns)
    factors = np.zeros((depth, *factor.shape))
    orders, ends = np.zeros((depth, end), np.int64), np.zeros(depth, np.int64)
    factors[branch.held], orders[branch.held], ends[branch.held] = factor, branch.columns, end
    explore(factors, orders, ends, floors, records, budget)
    return [
        Branch(orders[held, :end].copy(), held) for held, end in enumerate(ends.tolist()) if end
    ]


class _Progress:
    """A line on stderr, once the search has run for a while. A log gets one now and then."""

    def __init__(self, n_columns: int, largest: int) -> None:
        self._n_columns, self._largest = n_columns, largest
        self._start = time.monotonic()
        self._due = QUIET_SECONDS
        self._line_is_open = False

    def __enter__(self) -> "_Progress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._line_is_open:
            print(file=sys.stderr)

    def show(self, branches: list[Branch]) -> None:
        elapsed = time.monotonic() - self._start
        if elapsed < self._due and (branches or not self._line_is_open):
            return
        total = self._count(self._n_columns, 0)
        settled = total - sum(self._count(len(columns), held) for columns, held in branches)
        counts = f"{Decimal(settled):.3g} of {Decimal(total):.3g}"
        line = f"regsubsets: {counts} subsets fitted or ruled out in {elapsed:.0f} s"
        self._line_is_open = sys.stderr.isatty()
        self._due = elapsed + (1 if self._line_is_open else 10)
        print(
            f"\r{line:<79}" if self._line_is_open else f"{line}\n",
            end="",
            file=sys.stderr,
            flush=True,
        )

    def _count(self, n_columns: int, held: int) -> int:
        sizes = range(1, self._largest - held + 1)
        return sum(math.comb(n_columns - held, size) for size in sizes)
