from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.methods.data import complete, simulated
from parity.methods.folds.common import snake_case
from scripts.benchmark.workload import Workload

METHODS = ["glmnet", "lm", "pcr", "pls", "leapForward", "leapBackward"]


def hitters() -> dict[str, Any]:
    return {"formula": "Salary ~ .", "data": complete("Hitters")}


def made_up(rows: int, columns: int) -> Callable[[], dict[str, Any]]:
    return lambda: simulated(np.random.default_rng(1), rows=rows, columns=columns)


def train(method: str, plan: str, name: str, inputs: Callable[[], dict[str, Any]]) -> Workload:
    by_formula = inputs is hitters
    return Workload(
        f"train, {method}, {plan}, {name}",
        inputs=inputs,
        python=lambda **given: pyimpl.train(
            **given, method=method, tr_control=pyimpl.train_control(plan), rng=1
        ),
        r=f"set.seed(1); caret::train({'formula, data' if by_formula else 'x, y'}, "
        f'method = "{method}", trControl = caret::trainControl("{plan}"))',
        r_setup="formula <- as.formula(formula)" if by_formula else "x <- as.matrix(x)",
        python_quantities=lambda fit: {"RMSE": fit.results["RMSE"].to_numpy()},
        r_quantities="list(RMSE = fit$results$RMSE)",
    )


def classify(method: str, count: int, rows: int, columns: int) -> Workload:
    def inputs() -> dict[str, Any]:
        made = made_up(rows, columns)()
        return {"x": made["x"], "y": pd.qcut(made["y"], count, list("abc")[:count]).astype(str)}

    return replace(
        train(method, "cv", f"{count} classes, {rows} x {columns}", inputs),
        r_setup="x <- as.matrix(x); y <- factor(y)",
        python_quantities=lambda fit: {"Kappa": fit.results["Kappa"].to_numpy()},
        r_quantities="list(Kappa = fit$results$Kappa)",
    )


def pre_process(*steps: str) -> Workload:
    return Workload(
        f"pre_process, {' and '.join(steps)}, 5000 x 40",
        inputs=lambda: {"x": made_up(5000, 40)()["x"].abs() + 0.5, "steps": list(steps)},
        python=lambda x, steps: pyimpl.pre_process(x, steps).predict(x),
        r="predict(caret::preProcess(x, steps), x)",
        r_setup="x <- as.matrix(x); steps <- unlist(steps)",
        python_quantities=lambda table: {"size": np.abs(table.to_numpy()).sum()},
        r_quantities="list(size = sum(abs(fit)))",
    )


def confusion(rows: int) -> Workload:
    def inputs() -> dict[str, Any]:
        codes = np.random.default_rng(1).integers(3, size=(2, rows))
        pred, obs = (pd.Series(pd.Categorical.from_codes(it, pd.Index([*"abc"]))) for it in codes)
        return {"pred": pred, "obs": obs}

    return Workload(
        f"confusion_matrix, {rows} rows",
        inputs=inputs,
        python=lambda pred, obs: pyimpl.confusion_matrix(pred, obs).overall,
        r="caret::confusionMatrix(pred, obs)$overall",
        python_quantities=lambda overall: {"overall": overall},
        r_quantities="list(overall = fit)",
    )


def split(function: str, rows: int) -> Workload:
    port = getattr(pyimpl, snake_case(function))
    return Workload(
        f"{snake_case(function)}, {rows} rows",
        inputs=lambda: {"y": np.random.default_rng(1).lognormal(size=rows)},
        python=lambda y: port(y, rng=1),
        r=f"set.seed(1); caret::{function}(y)",
        python_quantities=lambda split: {"rows": split.popitem()[1] + 1},
        r_quantities="list(rows = fit[[length(fit)]])",
    )


WORKLOADS = [
    *(train(m, "cv", "Hitters", hitters) for m in METHODS),
    train("glmnet", "boot", "Hitters", hitters),
    train("lm", "LOOCV", "Hitters", hitters),
    *(train(method, "cv", "5000 x 100", made_up(5000, 100)) for method in METHODS),
    train("glmnet", "cv", "100 x 2000", made_up(100, 2000)),
    *(classify(method, 2, 2000, 30) for method in ("glm", "glmnet", "pls")),
    *(classify(method, 3, 500, 10) for method in ("glmnet", "pls")),
    pre_process("center", "scale"),
    pre_process("nzv", "BoxCox", "pca"),
    confusion(100_000),
    *(
        split(function, rows)
        for function in ("createFolds", "createMultiFolds", "createDataPartition", "createResample")
        for rows in (263, 100_000)
    ),
]
