"""The F and chi-squared tests of a change in deviance."""

from typing import Any

import numpy as np

from pyimpl._types import Floats

SPELLINGS = {"F": "F", "Chisq": "Chisq", "LRT": "Chisq", "none": "none"}


@np.errstate(divide="ignore", invalid="ignore")
def f_test(change: Floats, df: Floats, scale: Any, df_scale: Any) -> tuple[Floats, Floats]:
    """F and its p-value. Both are NaN where the models are not nested."""
    from pyimpl._tails import upper_chi_squared, upper_f

    f = change / df / scale
    f = np.where((df == 0) | (f < 0), np.nan, f)
    p_values = upper_f(f, np.abs(df), df_scale)
    if (known := np.isinf(df_scale)).any():
        p_values = np.where(known, upper_chi_squared(f * np.abs(df), np.abs(df)), p_values)
    return f, p_values


def chi_squared_test(statistic: Floats, df: Floats) -> Floats:
    from pyimpl._tails import upper_chi_squared

    signed = statistic * np.sign(df)
    return np.where((df == 0) | (signed < 0), np.nan, upper_chi_squared(signed, np.abs(df)))
