"""Data frames and random formulas for the cases of lm, step and stepwise."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

import pyimpl
from parity.methods.data import seeded_normal, simulated
from parity.methods.problems import by_row

Table: TypeAlias = str | Callable[[], pd.DataFrame]  # a bundled data set, or a function


def small() -> pd.DataFrame:
    return _as_table(seeded_normal()).set_axis(_numbered(30))


def crossed() -> pd.DataFrame:
    """60 rows whose response depends on ``a:b`` and the factor f, but not on a or b alone."""
    rng = pyimpl.RNG(3)
    table = pd.DataFrame({name: rng.rnorm(60) for name in "abc"}, _numbered(60))
    table["f"] = pd.Categorical(np.repeat(["1", "2", "3"], 20))
    table["y"] = 3 * table.a * table.b + (table.f == "2") + rng.rnorm(60)
    return table.assign(g=pd.Categorical(["u", "v"] * 30))


def wide() -> pd.DataFrame:
    return _as_table(simulated(np.random.RandomState(2), rows=12, columns=20))


def powers() -> pd.DataFrame:
    """x to the powers 1 to 10 on [0, 1]: the scaled columns have a condition number near 1e7."""
    x = np.arange(80) / 79
    table = pd.DataFrame({f"p{power}": x**power for power in range(1, 11)}, _numbered(80))
    return table.assign(y=(np.sin(14 * x) + pyimpl.RNG(1).rnorm(80, sd=0.01)).round(6))


def inputs(table: Table, weights: tuple[float, ...]) -> dict[str, Any]:
    """The inputs ``data`` and ``weights``, whose values are repeated down the rows."""
    data = pyimpl.dataset(table) if isinstance(table, str) else table()
    return {"data": data, "weights": by_row(*map(float, weights))(data) if weights else None}


def random_inputs(random: np.random.Generator) -> dict[str, Any]:
    """``data`` with the numbers x1, x2, ..., the factors f, g and h, and y; perhaps ``weights``."""
    rows = int(random.choice([40, 75, 200]))
    correlation = random.choice([0, 0.5, 0.9])
    made = simulated(random, rows=rows, columns=int(random.integers(3, 9)), correlation=correlation)
    data, y = made["x"], made["y"]
    for name, count in {"f": 3, "g": 2, "h": 4}.items():
        codes = random.permutation(rows) % count
        data[name] = pd.Categorical.from_codes(codes, pd.Index(list("abcd")[:count]), name == "h")
        effects = random.normal(size=(2, count)) * random.integers(2, size=(2, 1))
        y = y + effects[0, codes] + effects[1, codes] * data.x1 / data.x1.std()
    data["y"] = y.mask(random.random(rows) < random.choice([0, 0.05]))
    weights = random.choice([0.0, 0.5, 1, 2, 3.5], rows, p=[0.08, 0.23, 0.23, 0.23, 0.23])
    return {"data": data, "weights": pd.Series(weights, data.index) if chance(random) else None}


def random_terms(random: np.random.Generator, data: pd.DataFrame) -> list[str]:
    """Main effects, and some interactions with or without their margins."""
    mains = [name for name in data.columns.drop("y") if chance(random, 0.7)] or ["x1"]
    extras = ["x1*f", "f*g", "x1*x2*g", "x2:h", "f:g", "x3:x1", "poly(x3, 2)", "I(x1^2)", "f/x2"]
    terms = mains + [extra for extra in extras if chance(random, 0.13)]
    return [str(term) for term in random.permutation(terms)]


def chance(random: np.random.Generator, probability: float = 0.3) -> bool:
    return bool(random.random() < probability)


def _as_table(problem: dict[str, Any]) -> pd.DataFrame:
    return problem["x"].assign(y=problem["y"])


def _numbered(count: int) -> "pd.Index[str]":
    return pd.Index([str(row) for row in range(1, count + 1)])
