"""R's ``round`` and ``zapsmall``, which can differ from numpy's rounding in the last place."""

import numpy as np

from pyimpl._types import Floats

MOST_PLACES = 300
_WHOLE_FROM = 1e15  # a double this large has no decimals left to round


def round_like_r(values: Floats, places: int) -> Floats:
    """The nearer of the two candidates as doubles, and the even one if they tie (R's ?Round)."""
    unit = 10.0**places
    below, above = np.floor(values * unit), np.ceil(values * unit)
    down, up = values - below / unit, above / unit - values
    nearer = np.where((down < up) | ((down == up) & (below % 2 == 0)), below, above)
    return np.where(abs(below) < _WHOLE_FROM, nearer / unit, values)


def zapsmall(values: Floats, digits: int) -> Floats:
    """All rounded to the places that give the largest about ``digits`` digits."""
    largest = np.abs(values).max()
    places = max(0, int(digits - np.log10(largest) + 0.5)) if largest > 0 else digits
    return round_like_r(values, min(places, MOST_PLACES))
