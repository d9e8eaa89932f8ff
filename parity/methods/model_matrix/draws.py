"""Random formulas over a random frame that has a column of every kind."""

from dataclasses import replace

import numpy as np
import pandas as pd

from parity.cases.case import Case
from parity.methods.model_matrix.dummies import MAKE_X
from parity.methods.model_matrix.ports import matrix_case

_COLUMNS = ["x", "x.2", "`a b`", "k", "gappy", "f", "g", "l", "o"]
_CALLS = [
    *("log(`a b`)", "sqrt(abs(x))", "exp(-x.2)", "I(x^2)", "I(k%%3 - x/2)", "I(x > 0 & !l)"),
    *("factor(k)", "as.factor(g)", "ordered(k%/%2)", "relevel(f, 'b')", "I(o >= 'mid')"),
    *("poly(x, 3)", "poly(x.2, degree=2, raw=TRUE)", "scale(gappy)", "scale(x, center=FALSE)"),
    *("cut(x, c(-Inf, 0, Inf))", "ifelse(l, x, 1e-4)", "I(g %in% c('V', 'w'))", "round(x, 1)"),
    *("ns(x, 3)", "ns(gappy, df=2)", "ns(k, knots=c(2.5, 4), intercept=TRUE)", "ns(k, 4)"),
    *("ns(x.2, 3, Boundary.knots=c(-1, 1))", "bs(x.2, 5)", "bs(gappy, degree=2)", "bs(k, 5)"),
    *("bs(`a b`, knots=c(4, 6), degree=1, intercept=TRUE)", "bs(x, 4, Boundary.knots=c(-1, 1))"),
    *("cut(k, c(1, 3, 10), include.lowest=TRUE)", "cut(gappy, c(-1, 0, 1, 9), right=FALSE)"),
    *("cut(x.2, 3)", "cut(`a b`, c(0, 5, 10), labels=c('low', 'high'))", "relevel(factor(g), 3)"),
    *("cbind(x, x.2)", "cbind(k, sq=k^2, log(k))", "cbind(gappy, l, f)", "offset(gappy)"),
    *("offset(log(k))", "relevel(factor(k), ref='9')"),
]
_RESPONSES = ["y", "y", "", "log(abs(y) + 1)", "I(y - x)", "cbind(y, k)"]
_SHAPES = [
    *("{} + {}", "{} + {}", "{}:{}", "{} * {}", "{}/{}", "{} %in% {}"),
    *("({} + {})^2", "({}) * {}", "{} + x - {}"),
]
_ENDINGS = ["", "", "", " - 1", " + 0", " + .", " + . - f"]


def mixed(random: np.random.RandomState | np.random.Generator, rows: int) -> pd.DataFrame:
    """Numbers, text, a logical and factors, each level on at least one row in five."""

    def spread(*values: object) -> np.ndarray:
        return random.permutation(np.resize(np.array(values), rows))

    def normal() -> np.ndarray:
        return random.standard_normal(rows).round(4)

    return pd.DataFrame(
        {
            "y": normal(),
            "x": np.abs(normal()) * spread(-1, 1),
            "x.2": normal(),
            "a b": random.uniform(1, 9, rows).round(2),
            "k": spread(1, 2, 3, 9, 10),
            "gappy": normal() * spread(*[1] * 11, np.nan),
            "f": pd.Categorical(spread("a", "b", "c"), ["c", "a", "b"]),
            "g": spread("u", "V", "w"),
            "l": spread(True, False),
            "o": pd.Categorical(spread("lo", "mid", "hi"), ["lo", "mid", "hi"], ordered=True),
        },
        index=[f"r{row}" for row in range(1, rows + 1)],
    )


def draw(random: np.random.Generator) -> Case:
    rows = int(random.integers(40, 80))
    data, newdata = mixed(random, rows), mixed(random, 12)
    if random.random() < 0.05:
        return _for_make_x(data, newdata, random)
    formula = f"{random.choice(_RESPONSES)} ~ {_right_side(random, 2)}{random.choice(_ENDINGS)}"
    if "cut(x.2, 3)" in formula:  # another range would give other levels
        newdata = data[::-1]
    return matrix_case(
        "random",
        formula,
        lambda: data,
        subset=random.integers(rows, size=2 * rows).tolist() if random.random() < 0.3 else None,
        newdata=(lambda: newdata) if random.random() < 0.3 else None,
    )


def _for_make_x(train: pd.DataFrame, test: pd.DataFrame, random: np.random.Generator) -> Case:
    names = random.permutation(["x", "x.2", "a b", "k", "gappy", "f", "g", "l", "o"])
    used = names[: random.integers(2, len(names) + 1)]
    train, test = train[used].copy(), test[used].copy()
    for table in train, test:
        for name in used[used != "l"]:
            table[name] = table[name].mask(random.random(len(table)) < random.choice([0, 0.1]))
    return replace(
        MAKE_X, id="model_matrix/draw-make-x", inputs=lambda: {"train": train, "test": test}
    )


def _right_side(random: np.random.Generator, depth: int) -> str:
    if depth == 0 or random.random() < 0.15:
        return str(random.choice(_COLUMNS if random.random() < 0.5 else _CALLS))
    sides = (_right_side(random, depth - 1) for _ in range(2))
    return str(random.choice(_SHAPES)).format(*sides)
