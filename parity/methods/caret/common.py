"""What the cases of ``train`` and of the folds share."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

import pyimpl

STREAM = {"seed": 1, "sample_kind": "Rejection"}


def snake_case(name: str) -> str:
    """pyimpl's name for one of R's, such as createFolds or penalty.factor."""
    return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name).replace(".", "_")


def keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    return {snake_case(name): value for name, value in options.items()}


def edge_data() -> dict[str, Any]:
    """63 rows of five normal predictors from ``set.seed(2)``, and a response around 50."""
    stream = pyimpl.RNG(2)
    x = stream.rnorm(315).reshape(5, 63).T
    y = 50 + 20 * (x @ stream.rnorm(5) + stream.rnorm(63))
    return {"x": pd.DataFrame(x, columns=[f"x{j}" for j in range(1, 6)]), "y": pd.Series(y)}
