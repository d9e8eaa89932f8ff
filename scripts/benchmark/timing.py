"""Warm times of both sides, each the best of several batches."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from parity.cases import named_inputs
from parity.comparison.judging import Comparison, compare_quantities
from parity.comparison.tolerances import OWN_PORTS
from parity.rside.session import Question, shared_session
from scripts.benchmark.workload import Workload

BATCH_SECONDS = 0.05  # R's clock ticks in milliseconds
BATCHES = 5
ENOUGH_SECONDS = 2.0


@dataclass(frozen=True)
class Timing:
    python_seconds: float
    r_seconds: float
    comparison: Comparison


def best_seconds(call: Callable[[], object]) -> float:
    """CPU seconds for one call. timing.R does the same in R."""
    times, began = [], time.process_time()
    while len(times) < BATCHES and (not times or time.process_time() - began < ENOUGH_SECONDS):
        start, calls = time.process_time(), 0
        while not calls or time.process_time() - start < BATCH_SECONDS:
            call()
            calls += 1
        times.append((time.process_time() - start) / calls)
    return min(times)


def measure(workload: Workload) -> Timing:
    inputs = workload.inputs()
    arguments = named_inputs(workload.python, inputs)
    quantities = workload.python_quantities(workload.python(**arguments))
    python_seconds = best_seconds(lambda: workload.python(**arguments))
    code = "\n".join(
        [
            Path(__file__).with_suffix(".R").read_text(),
            workload.r_setup,
            f".timed <- .best_seconds(function() {{{workload.r}}},",
            f"  {BATCHES}, {BATCH_SECONDS}, {ENOUGH_SECONDS})",
            "fit <- .timed$value",
            f"c({{{workload.r_quantities}}}, .seconds = .timed$seconds)",
        ]
    )
    reference = shared_session().ask(Question(code, inputs), timeout=1800).value
    comparison = compare_quantities(
        quantities,
        reference=reference,
        inputs=inputs,
        rules=workload.rules,
        digits=OWN_PORTS.digits,
    )
    return Timing(python_seconds, reference[".seconds"], comparison)
