from typing import Any

import numpy as np

from pyimpl.estimators import GlmnetRegressorCV, PLSRegressor, SubsetRegressor
from scripts.benchmark.workload import Workload
from scripts.benchmark.workloads.elnet import Data, hitters, simulated

SETUP = "suppressMessages({library(glmnet); library(leaps); library(pls)}); x <- as.matrix(x)"


def fit(model: Any, name: str, data: Data, r: str, r_slopes: str) -> Workload:
    return Workload(
        f"{type(model).__name__}, {name}",
        inputs=data,
        python=lambda x, y: model.fit(x, y),
        r=r,
        python_quantities=lambda fit: {"size": np.abs(fit.coef_).sum()},
        r_quantities=f"list(size = sum(abs({r_slopes})))",
        r_setup=SETUP,
    )


def fits(name: str, data: Data) -> list[Workload]:
    lasso = GlmnetRegressorCV(random_state=1)
    return [
        fit(lasso, name, data, "set.seed(1); cv.glmnet(x, y)", "coef(fit)[-1]"),
        fit(PLSRegressor(5), name, data, "plsr(y ~ x, ncomp = 5)", "coef(fit)"),
        fit(SubsetRegressor(8), name, data, "coef(regsubsets(x, y), 8)", "fit[-1]"),
    ]


WORKLOADS = [*fits("Hitters", hitters), *fits("20000 x 30", simulated(20_000, 30))]
