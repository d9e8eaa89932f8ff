from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.comparison.rules import same_units
from parity.methods.data import x_and_y
from scripts.benchmark.workload import Workload


def _numbers(rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(np.random.default_rng(1).normal(size=(rows, columns))).add_prefix("x")


def _with_groups(rows: int, columns: int) -> pd.DataFrame:
    groups = np.random.default_rng(2).choice(list("abcdefghij"), rows)
    return _numbers(rows, columns).assign(group=groups)


def _last_rows(matrix: pd.DataFrame) -> dict[str, Any]:
    return {"rows": matrix.tail(20).to_numpy()}


_LAST_ROWS = "list(rows = unname(fit[nrow(fit) - 19:0, ]))"


def _model_matrix(name: str, formula: str, data: Callable[[], pd.DataFrame]) -> Workload:
    return Workload(
        f"model_matrix, {name}",
        inputs=lambda: {"formula": formula, "data": data()},
        python=lambda formula, data: pyimpl.model_matrix(formula, data),
        r="model.matrix(formula, data)",
        r_setup="library(splines); formula <- as.formula(formula)",
        python_quantities=_last_rows,
        r_quantities=_LAST_ROWS,
        rules=[same_units("rows", per_column=True)],
    )


def _scale(name: str, x: Callable[[], pd.DataFrame]) -> Workload:
    return Workload(
        f"scale, {name}",
        inputs=lambda: {"x": x()},
        python=lambda x: pyimpl.scale(x),
        r="scale(x)",
        r_setup="x <- as.matrix(x)",
        python_quantities=_last_rows,
        r_quantities=_LAST_ROWS,
        rules=[same_units("rows", per_column=True)],
    )


WORKLOADS = [
    _model_matrix("Hitters", "Salary ~ .", lambda: pyimpl.dataset("Hitters")),
    _model_matrix("Boston, all pairs", "crim ~ .^2", lambda: pyimpl.dataset("Boston")),
    _model_matrix("100000 x 50 and text", "x0 ~ .", lambda: _with_groups(100_000, 50)),
    _model_matrix(
        "100000 rows, poly by group",
        "x0 ~ poly(x1, 5) * group + log(abs(x2))",
        lambda: _with_groups(100_000, 3),
    ),
    _model_matrix(
        "100000 rows, splines and cut",
        "x0 ~ ns(x1, 5) + bs(x2, 7) + cut(x3, 6)",
        lambda: _numbers(100_000, 4),
    ),
    _model_matrix("200 x 3000", "x0 ~ .", lambda: _numbers(200, 3000)),
    _scale("Hitters", lambda: x_and_y("Hitters")["x"]),
    _scale("20000 x 200", lambda: _numbers(20_000, 200)),
]
