"""p-values. Below about 1e-308 scipy gives 0, where R goes on to the smallest number there is."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from pyimpl._types import Floats

_FAR = 1e-290
_TERMS = 30  # of a continued fraction, which so far out needs a handful


def two_sided_z(z: Floats) -> Floats:
    return 2 * _or_from_log(special.ndtr(-np.abs(z)), lambda: special.log_ndtr(-np.abs(z)))


def two_sided_t(t: Floats, df: int) -> Floats:
    both = 2 * special.stdtr(df, -np.abs(t))
    # R halves and doubles, which rounds the smallest numbers.
    return 2 * (_or_from_log(both, lambda: _log_beta(df / 2, 0.5, t * t / df)) / 2)


def upper_f(f: Floats, df: Any, df_scale: Any) -> Floats:
    p_values = special.fdtrc(df, df_scale, f)
    return _or_from_log(p_values, lambda: _log_beta(df_scale / 2, df / 2, f * df / df_scale))


@np.errstate(all="ignore")
def log_upper_f(f: Floats, df: Floats, df_scale: Floats) -> Floats:
    p_values = special.fdtrc(df, df_scale, f)
    if not (p_values < _FAR).any():
        return np.log(p_values)
    far = _log_beta(df_scale / 2, df / 2, f * df / df_scale)
    return np.where(p_values < _FAR, far, np.log(p_values))


def upper_chi_squared(statistic: Floats, df: Any) -> Floats:
    def far() -> Floats:
        a, x = df / 2, statistic / 2
        return np.log(special.hyperu(1 - a, 1 - a, x)) - x - special.gammaln(a)

    return _or_from_log(special.chdtrc(df, statistic), far)


def _or_from_log(p_values: Floats, logarithms: Callable[[], Floats]) -> Floats:
    if not (p_values < _FAR).any():
        return p_values
    with np.errstate(all="ignore"):
        return np.where(p_values < _FAR, np.nan_to_num(np.exp(logarithms())), p_values)


def _log_beta(a: Any, b: Any, odds: Floats) -> Floats:
    """The log of the beta distribution function at 1 / (1 + odds) (DLMF 8.17.22)."""
    x, fraction = 1 / (1 + odds), 1.0
    for m in range(_TERMS // 2, -1, -1):
        fraction = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / fraction
        if m:
            fraction = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / fraction
    powers = -a * np.log1p(odds) - b * np.log1p(1 / odds)
    return powers - special.betaln(a, b) - np.log(a * fraction)
