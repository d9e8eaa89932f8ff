"""`parity compare` on two large CSV files, beside datacompy: the whole command of each."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from parity.basics.errors import ParityError
from scripts.benchmark import THREAD_VARIABLES
from scripts.benchmark.peers.jobs import Peer
from scripts.benchmark.peers.running import python_of

DATACOMPY = Peer("datacompy", "1.1.0", "", "")
_MEGABYTES = (30, 250)
_BYTES_IN_A_ROW = 159
_REPEATS, _ENOUGH_SECONDS = 3, 3.0
_TIMES_PANDAS = 2

_DATACOMPY = """
import sys, datacompy, {library}
found = datacompy.{Library}Compare(*map({library}.read_csv, sys.argv[1:]), "id", rel_tol=1e-6)
print(found.report())
sys.exit(not found.matches())
"""
# A child's peak memory starts from its parent's, so a small process starts each command.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
print(status, time.perf_counter() - start, used.ru_utime + used.ru_stime, megabytes)
"""


@dataclass(frozen=True, order=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


@dataclass(frozen=True)
class Race:
    name: str
    ours: Cost
    pandas: Cost
    polars: Cost

    @property
    def met(self) -> bool:
        most = min(self.pandas.seconds / _TIMES_PANDAS, self.polars.seconds)
        leanest = min(self.pandas.megabytes, self.polars.megabytes)
        return self.ours.seconds <= most and self.ours.megabytes <= leanest


def races() -> Iterator[Race]:
    commands = [[Path(sys.executable).with_name("parity"), "compare"]] + [
        [python_of(DATACOMPY), "-c", _DATACOMPY.format(library=name, Library=name.title())]
        for name in ("pandas", "polars")
    ]
    for megabytes in _MEGABYTES:
        with tempfile.TemporaryDirectory() as folder:
            reference, *candidates = write_files(Path(folder), megabytes)
            for status, how in enumerate(("that agree", "with 100 wrong entries")):
                costs = (_cost([*it, reference, candidates[status]], status) for it in commands)
                yield Race(f"two {megabytes} MB files {how}", *costs)


def write_files(folder: Path, megabytes: float) -> list[Path]:
    """An id, a group, a count and 8 doubles: to R's 15 digits, in full, and with a few wrong."""
    rng, rows = np.random.default_rng(1), int(megabytes * 1e6 / _BYTES_IN_A_ROW)
    labels = {
        "id": np.arange(rows),
        "group": pd.Categorical.from_codes(rng.integers(0, 3, rows), ["north", "south", "west"]),
        "count": rng.poisson(20, rows),
    }
    numbers = rng.normal(5, 1, (8, rows))
    wrong = numbers.copy()
    wrong[2, rng.choice(rows, 100, replace=False)] *= 1.01
    paths = [folder / name for name in ("r.csv", "right.csv", "wrong.csv")]
    for path, columns in zip(paths, (numbers.round(14), numbers, wrong), strict=True):
        doubles = {f"x{at}": column for at, column in enumerate(columns)}
        pyarrow.csv.write_csv(pa.table(labels | doubles), path)
    return paths


def _cost(command: list, expected_status: int) -> Cost:
    environ = {k: v for k, v in os.environ.items() if k not in THREAD_VARIABLES}
    costs: list[Cost] = []
    while len(costs) < _REPEATS and sum(cost.seconds for cost in costs) < _ENOUGH_SECONDS:
        launch = [sys.executable, "-c", _LAUNCHER, *command]
        done = subprocess.run(launch, env=environ, capture_output=True, text=True, check=True)
        status, *figures = done.stdout.split()
        if int(status) != expected_status or "Traceback" in done.stderr:
            raise ParityError(f"{command[0]} gave the wrong verdict\n{done.stderr}")
        costs.append(Cost(*map(float, figures)))
    return min(costs)
