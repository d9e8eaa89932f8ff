"""What a call costs besides time, and where its time goes."""

import cProfile
import ctypes
import gc
import math
import pstats
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
import pandas as pd

from scripts.benchmark.clock import best_seconds

_SMALLEST_INPUT = 10**6  # bytes; below this, whole pages of memory are too coarse a measure


def memory_over_input(call: Callable[[], object], inputs: Mapping[str, Any]) -> float | None:
    """How far resident memory rises during the call, result included. Measured on Linux only.

    A result that is a larger matrix than the input takes its place as the unit.
    """
    size = sum(map(_bytes, inputs.values()))
    if size < _SMALLEST_INPUT or sys.platform != "linux":
        return None
    gc.collect()
    ctypes.CDLL(None).malloc_trim(0)  # or the call would reuse freed pages unseen
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = _peak_bytes()
    result = call()
    return (_peak_bytes() - before) / max(size, _bytes(result))


def _bytes(value: Any) -> int:
    """As a matrix of doubles, which is what a method works on."""
    return 8 * value.size if isinstance(value, np.ndarray | pd.Series | pd.DataFrame) else 0


def _peak_bytes() -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def profile(call: Callable[[], object]) -> list[tuple[str, float]]:
    """The three largest shares of the time. BLAS counts towards its caller.

    pandas and scikit-learn each count as one, since their time is spread over many small functions.
    """
    profiler = cProfile.Profile()
    gc.freeze()  # or one collection of all earlier rows' objects is charged to some small function
    # A long glmnet fit would run on another thread, out of the profiler's sight.
    with mock.patch("pyimpl.elnet.fitting._QUICK_WORK", math.inf):
        best_seconds(lambda: profiler.runcall(call))
    stats: Any = pstats.Stats(profiler)
    shares: Counter[str] = Counter()
    for (file, _, name), (*_, callers) in stats.stats.items():
        for (calling_file, *_), (_, _, own, in_all) in callers.items():
            if library := _library(file):
                shares[library] += in_all * ("pyimpl" in Path(calling_file).parts[-4:])
            elif not _library(calling_file):
                shares[f"{Path(file).stem}.{name}".removeprefix("~.")] += own
    return [(name, seconds / stats.total_tt) for name, seconds in shares.most_common(3)]


def _library(file: str) -> str | None:
    return next((name for name in ("pandas", "sklearn") if name in Path(file).parts), None)
