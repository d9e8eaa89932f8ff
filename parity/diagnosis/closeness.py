"""How well a recomputed quantity accounts for a port's. No verdict rests on this."""

from typing import Any

import numpy as np

from parity.comparison.aligning import align
from parity.comparison.gaps import digits_of
from parity.comparison.pairs import Pair, largest
from parity.comparison.tolerances import CLOSING_FLOOR
from parity.diagnosis.recipes import Floats


def numbers_in(value: Any) -> Floats | None:
    try:
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError):
        return None


def in_r_order(returned: Any, reference: Any) -> Floats | None:
    """In R's order and shape if they can be lined up, and otherwise as they came."""
    aligned = next(iter(align(returned, reference).values()))
    if isinstance(aligned, Pair):
        return numbers_in(aligned.candidate.reshape(np.shape(reference)))
    values = numbers_in(returned)
    return values.squeeze() if values is not None and values.ndim > np.ndim(reference) else values


def digits_between(value: Any, recomputed: Any) -> float:
    """Of the worst entry. The floor is the recomputed quantity's own, since R's may be far off."""
    if np.shape(value) != np.shape(recomputed):
        return 0.0
    floor = CLOSING_FLOOR * largest(np.atleast_1d(recomputed))
    errors = np.abs(value - recomputed) / np.maximum(np.abs(recomputed), floor)
    worst = np.max(errors, initial=0.0)
    if not np.isfinite(worst):
        same = (value == recomputed) | (np.isnan(value) & np.isnan(recomputed))
        worst = np.max(np.where(same, 0.0, np.where(np.isnan(errors), np.inf, errors)))
    return digits_of(float(worst))


def facing(value: Any, recomputed: Any) -> Any:
    """The recomputed columns, each with the sign that is nearer to the port's."""
    if np.shape(value) != np.shape(recomputed) or np.ndim(value) != 2:
        return recomputed
    return recomputed * np.where((value * recomputed).sum(axis=0) < 0, -1.0, 1.0)
