"""Time pyimpl's public calls beside R and other Python packages, and check that they agree."""

import os

from scripts.benchmark import THREAD_VARIABLES

os.environ.update(dict.fromkeys(THREAD_VARIABLES, "1"))  # before numpy loads; R and peers inherit

import argparse
import itertools
import sys
import time
import warnings
from collections.abc import Iterable, Iterator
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
from scripts.benchmark.attempts import Measuring, attempt
from scripts.benchmark.rows import Row, measure
from scripts.benchmark.workload import Workload, select

PAGE = Path(__file__).parents[2] / "docs" / "speed.md"
SECTIONS = ("threads", "starts", "commands", "harness", "files", "explain", "diff")


def main() -> int:
    options = _options()
    patterns = [pattern for pattern in options.patterns if pattern not in SECTIONS]
    sections = [name for name in SECTIONS if name in options.patterns or not options.patterns]
    workloads = select(patterns) if patterns or not options.patterns else []
    start, load = time.monotonic(), os.getloadavg()[0]

    warnings.simplefilter("ignore", FitWarning)  # they would break up the tables
    failures: list[str] = []

    def section(name: str, columns: tables.Columns, measuring: Measuring) -> list[Any]:
        return _show(columns, attempt(name, measuring, failures) if name in sections else ())

    def of_row(workload: Workload) -> Iterator[Row]:
        peers = not options.no_peers
        return attempt(workload.name, lambda: [measure(workload, with_peers=peers)], failures)

    with always_compiled():  # as in any process that has run for a second
        rows = _show(tables.ROWS, itertools.chain.from_iterable(map(of_row, workloads)))
        gains = section("threads", tables.GAINS, threads.gains)
    _show(tables.PEERS, [row for row in rows if row.peers])
    _show(tables.PROFILES, [row for row in rows if row.profile])
    fresh = section("starts", tables.STARTS, starts.starts)
    durations = section("commands", tables.DURATIONS, commands.commands)
    durations += section("harness", tables.DURATIONS, commands.harness)
    durations += section("harness", tables.DURATIONS, growth.growth)
    durations += section("explain", tables.DURATIONS, explaining.explanations)
    durations += section("diff", tables.DURATIONS, diffing.diffs)
    races = section("files", tables.RACES, files.races)

    if options.write:
        minutes = (time.monotonic() - start) / 60
        run = {"Run": f"{minutes:.1f} minutes, from a load average of {load:.1f}"}
        page.write(PAGE, rows, gains, durations, machine.describe() | run, races, fresh, failures)
    wrong = [f"{row.name}: {row.comparison}" for row in rows if not row.comparison]
    wrong += [f"{duration.name} failed" for duration in durations if not duration.succeeded]
    wrong += [f"{name} could not be measured" for name in failures]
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
    start, (probed, shown, kept) = time.monotonic(), itertools.tee(results, 3)
    if next(probed, None):
        for line in tables.lines(columns, shown, first_width=50):
            print(line, flush=True)
        print(f"({time.monotonic() - start:.0f} s)\n")
    return list(kept)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except ParityError as error:
        sys.exit(f"error: {error}")
