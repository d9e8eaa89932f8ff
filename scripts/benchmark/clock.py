"""The warm time of one call. clock.R does the same in R, and the peers import this file."""

import sys
import time
from collections.abc import Callable
from typing import TypeVar

Value = TypeVar("Value")

BATCH_SECONDS = 0.04  # R's clock ticks in milliseconds
BATCHES = 5
ENOUGH_SECONDS = 1.0


def best_seconds(
    call: Callable[[], Value], now: Callable[[], float] = time.process_time
) -> tuple[float, Value]:
    """The best of several batches, and the call's value. A batch that imported does not count."""
    times, spent = [], 0.0
    while len(times) < BATCHES and spent < ENOUGH_SECONDS:
        modules, start, calls = len(sys.modules), now(), 0
        while not calls or now() - start < BATCH_SECONDS:
            value = call()
            calls += 1
        elapsed = now() - start
        if len(sys.modules) == modules:
            times.append(elapsed / calls)
            spent += elapsed
    return min(times), value
