"""Data that the cases of several methods share, so that the fixtures store each set once."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import pyimpl

RESPONSES = {
    "Hitters": "Salary",
    "College": "Apps",
    "Boston": "crim",
    "Credit": "Balance",
    "Carseats": "Sales",
    "mtcars": "mpg",
    "swiss": "Fertility",
    "longley": "Employed",
}


@functools.cache
def complete(name: str) -> pd.DataFrame:
    """A bundled data set without its incomplete rows, as after ``na.omit``."""
    return pyimpl.dataset(name).dropna()


@functools.cache
def x_and_y(name: str) -> dict[str, Any]:
    """``x`` (dummy-coded, no intercept) and ``y`` of a set in RESPONSES, or of "wide"."""
    if name == "wide":
        return simulated(np.random.RandomState(1), rows=20, columns=45)
    data, response = complete(name), RESPONSES[name]
    x = pyimpl.model_matrix(f"{response} ~ .", data).iloc[:, 1:]
    return {"x": x, "y": data[response].astype(float)}


def on(name: str, **more: Any) -> Callable[[], dict[str, Any]]:
    """For ``Case.inputs``: ``x`` and ``y`` of a data set, and any further inputs."""
    return lambda: {**x_and_y(name), **more}


def simulated(
    random: np.random.RandomState | np.random.Generator,
    *,
    rows: int,
    columns: int,
    correlation: float = 0.5,
    spread: float = 1.0,
) -> dict[str, Any]:
    """AR(1) predictors whose scales span 10 ** ±spread, and a response with up to five signals.

    Stored cases pass a RandomState, whose stream numpy never changes. Values have six significant
    digits, which keeps the fixtures small and the same on every CPU.
    """
    z = random.standard_normal((rows, columns))
    for column in range(1, columns):
        z[:, column] = correlation * z[:, column - 1] + np.sqrt(1 - correlation**2) * z[:, column]
    signals = random.permutation(columns)[:5]
    y = 3 + z[:, signals] @ random.uniform(-2, 2, len(signals)) + random.standard_normal(rows)
    x = (z + random.uniform(-2, 2, columns)) * 10 ** random.uniform(-spread, spread, columns)
    index = pd.Index([f"r{row}" for row in range(1, rows + 1)])
    names = [f"x{column}" for column in range(1, columns + 1)]
    return {"x": pd.DataFrame(_rounded(x), index, names), "y": pd.Series(_rounded(y), index)}


def _rounded(values: Any) -> Any:
    return np.char.mod("%.6g", values).astype(float)
