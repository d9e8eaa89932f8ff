"""Whole commands and the harness itself, in wall time."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import parity
from scripts.benchmark import THREAD_VARIABLES
from scripts.benchmark.clock import best_seconds

_PARITY = Path(sys.executable).with_name("parity")
_LARGE_METHODS = ("glmnet", "regsubsets", "lecture")


@dataclass(frozen=True)
class Duration:
    name: str
    seconds: float
    limit: float
    succeeded: bool = True

    @property
    def met(self) -> bool:
        return self.succeeded and self.seconds < self.limit


def commands() -> Iterator[Duration]:
    with tempfile.TemporaryDirectory() as cache:  # empty for the first run, then warm
        environ = {k: v for k, v in os.environ.items() if k not in THREAD_VARIABLES}
        environ["NUMBA_CACHE_DIR"] = cache

        def run(name: str, limit: float, *command: object, repeats: int = 1) -> Duration:
            runs = [_run(name, limit, command, environ) for _ in range(repeats)]
            return max(runs, key=lambda duration: (not duration.succeeded, -duration.seconds))

        yield run("`import pyimpl`", 0.3, sys.executable, "-c", "import pyimpl", repeats=5)
        yield run("`parity --help`", 0.3, _PARITY, "--help", repeats=5)
        yield run("`parity run`, the first ever, with compilation", 45, _PARITY, "run")
        yield run("`parity run`", 10, _PARITY, "run")
        for method in _LARGE_METHODS:
            yield run(f"`parity run {method}`", 2, _PARITY, "run", method)


def _run(name: str, limit: float, command: tuple, environ: dict[str, str]) -> Duration:
    start = time.perf_counter()
    status = subprocess.run(command, env=environ, capture_output=True).returncode
    return Duration(name, time.perf_counter() - start, limit, status == 0)


def harness() -> Iterator[Duration]:
    numbers = np.random.default_rng(1).standard_normal(10**6)
    close = numbers * (1 + 1e-12)
    seconds, verdict = best_seconds(
        lambda: parity.compare(close, reference=numbers), time.perf_counter
    )
    yield Duration("comparing a million numbers", seconds, 0.05, bool(verdict))
    parity.r("NULL")  # starts R
    seconds, returned = best_seconds(lambda: parity.r("x", x=numbers), time.perf_counter)
    yield Duration("a million doubles to R and back", seconds, 0.2, (returned == numbers).all())
