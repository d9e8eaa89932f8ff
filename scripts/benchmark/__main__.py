"""Time pyimpl's public calls beside R and other Python packages, and check that they agree."""

import os

from scripts.benchmark import THREAD_VARIABLES

os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))  # before numpy loads; R and peers inherit

import argparse
import itertools
import sys
import time
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from parity.basics.errors import ParityError
from pyimpl import FitWarning
from pyimpl._kernels import always_compiled
from scripts.benchmark import (
    commands,
    diffing,
    explaining,
    files,
    growth,
    machine,
    page,
    starts,
    tables,
    threads,
)
from scripts.benchmark.rows import measure
from scripts.benchmark.workload import select

PAGE = Path(__file__).parents[2] / "docs" / "speed.md"
SECTIONS = ("threads", "starts", "commands", "harness", "files", "explain", "diff")


def main() -> int:
    options = _options()
    patterns = [pattern for pattern in options.patterns if pattern not in SECTIONS]
    sections = [name for name in SECTIONS if name in options.patterns or not options.patterns]
    workloads = select(patterns) if patterns or not options.patterns else []
    start, load = time.monotonic(), os.getloadavg()[0]

    warnings.simplefilter("ignore", FitWarning)  # they would break up the tables
    with always_compiled():  # as in any process that has run for a second
        rows = _show(
            tables.ROWS, (measure(it, with_peers=not options.no_peers) for it in workloads)
        )
        gains = _show(tables.GAINS, threads.gains() if "threads" in sections else ())
    _show(tables.PEERS, [row for row in rows if row.peers])
    _show(tables.PROFILES, [row for row in rows if row.profile])
    fresh = _show(tables.STARTS, starts.starts() if "starts" in sections else ())
    durations = _show(tables.DURATIONS, commands.commands() if "commands" in sections else ())
    durations += _show(tables.DURATIONS, commands.harness() if "harness" in sections else ())
    durations += _show(tables.DURATIONS, growth.growth() if "harness" in sections else ())
    durations += _show(tables.DURATIONS, explaining.explanations() if "explain" in sections else ())
    durations += _show(tables.DURATIONS, diffing.diffs() if "diff" in sections else ())
    races = _show(tables.RACES, files.races() if "files" in sections else ())

    if options.write:
        minutes = (time.monotonic() - start) / 60
        run = {"Run": f"{minutes:.1f} minutes, from a load average of {load:.1f}"}
        page.write(PAGE, rows, gains, durations, machine.describe() | run, races, fresh)
    wrong = [f"{row.name}: {row.comparison}" for row in rows if not row.comparison]
    wrong += [f"{duration.name} failed" for duration in durations if not duration.succeeded]
    print(*wrong, sep="\n", end="\n" * bool(wrong))
    return 1 if wrong else 0


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m scripts.benchmark", description=__doc__)
    parser.add_argument(
        "patterns",
        nargs="*",
        metavar="PATTERN",
        help=f"part of a row's name, a module of workloads, or one of {', '.join(SECTIONS)}",
    )
    parser.add_argument("--no-peers", action="store_true", help="time only pyimpl and R")
    parser.add_argument("--write", action="store_true", help="write docs/speed.md and its chart")
    options = parser.parse_args()
    if options.write and (options.patterns or options.no_peers):
        parser.error("--write needs a full run")
    return options


def _show(columns: tables.Columns, results: Iterable[Any]) -> list[Any]:
    """Print the results as they arrive, if there are any."""
    probed, shown, kept = itertools.tee(results, 3)
    if next(probed, None):
        for line in tables.lines(columns, shown, first_width=50):
            print(line, flush=True)
        print()
    return list(kept)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ParityError as error:
        sys.exit(f"error: {error}")
