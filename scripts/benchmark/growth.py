"""Whether the time of a comparison grows no faster than its values do."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd

import parity
from parity.comparison.rules import any_order
from scripts.benchmark.clock import best_seconds
from scripts.benchmark.commands import Duration

_FACTOR = 10
_MARGIN = 2.5  # for caches that the larger value outgrows; a quadratic cost would need 10


def _dates(size: int) -> tuple[Any, Any]:
    dates = pd.Series(pd.date_range("2000", periods=size, freq="h"))
    return dates.copy(), dates


def _labels(size: int) -> tuple[Any, Any]:
    labelled = pd.Series(np.arange(size) / 7, [f"gene {at}" for at in range(size)])
    return labelled.sample(frac=1, random_state=1), labelled


def _keys(size: int) -> tuple[Any, Any]:
    parts = {f"key {at}": at / 7 for at in range(size)}
    return dict(reversed(parts.items())), parts


def _timed(make: Callable[[int], tuple[Any, Any]], size: int) -> tuple[float, bool]:
    candidate, reference = make(size)
    rules = [any_order()] if make is _labels else []
    return best_seconds(lambda: bool(parity.compare(candidate, reference=reference, rules=rules)))


def growth() -> Iterator[Duration]:
    """The limit of each row comes from the time of a tenth as many entries, in the same run."""
    for what, make, size in (
        ("dates", _dates, 100_000),
        ("reordered labels", _labels, 1_000_000),
        ("keys of a dict", _keys, 160_000),
    ):
        (small, _), (seconds, agrees) = _timed(make, size // _FACTOR), _timed(make, size)
        name = f"comparing {size:,} {what}, in linear time"
        yield Duration(name, seconds, round(_MARGIN * _FACTOR * small, 2), agrees)
