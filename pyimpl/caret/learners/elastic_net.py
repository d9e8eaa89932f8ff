"""method="glmnet": each alpha's own default path, read at the grid's lambdas by interpolation."""

import copy
import dataclasses
import functools
import threading
import warnings
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from pyimpl._errors import FitWarning
from pyimpl._inputs import number
from pyimpl._types import Floats, Ints
from pyimpl.caret.learners.base import Grid, Learner, Options, Predictor, Rows, Split, Tuning
from pyimpl.elnet import Observations, Path, Settings, check_settings, fit_path, glmnet
from pyimpl.elnet.solver import Solver


class ElasticNet(Learner):
    parameters: ClassVar = {
        "alpha": functools.partial(number, least=0, most=1),
        "lambda": functools.partial(number, least=0),
    }
    reserved = ("lambda_", "offset")

    def default_grid(self, rows: Rows, length: int) -> Mapping[str, Any]:
        settings = check_settings(rows.columns, alpha=0.5, nlambda=length + 2)
        lambdas = fit_path(rows.x, Observations.plain(rows.y), settings).lambdas
        return {"alpha": np.linspace(0.1, 1, length), "lambda": lambdas[1:-1]}

    def predictor(self, rows: Rows, grid: Grid, options: Options) -> Predictor:
        settings = check_settings(rows.columns, **options)
        paths = [
            (dataclasses.replace(settings, alpha=alpha), grid["lambda"][grid["alpha"] == alpha])
            for alpha in np.unique(grid["alpha"]).tolist()
        ]
        of_all_rows = functools.cache(lambda: _solver(rows, settings))
        lock = threading.Lock()  # so that it is built once

        def predict(split: Split) -> Floats:
            if split.is_plain_fold:
                held_out = split.resample.held_out
                with lock:
                    solver, newx = of_all_rows(), rows.x[held_out]
            else:
                training, newx = split.prepared()
                solver, held_out = _solver(training, settings), None
            return np.hstack([_path(solver, each, held_out).link(newx, s) for each, s in paths])

        return predict

    def fit(self, x: pd.DataFrame, y: Any, tuning: Tuning, options: Options) -> Any:
        return glmnet(x, y, alpha=tuning["alpha"], **options)

    def coef(self, model: Any, tuning: Tuning) -> "pd.Series[float]":
        return model.coef(s=tuning["lambda"])

    def predict(self, model: Any, x: pd.DataFrame, tuning: Tuning) -> "pd.Series[float]":
        return model.predict(x, s=tuning["lambda"])

    def simplest_first(self, grid: Grid) -> Ints:
        return np.lexsort((grid["alpha"], -grid["lambda"]))

    def count_fits(self, grid: Grid) -> int:
        return len(np.unique(grid["alpha"]))


def _solver(rows: Rows, settings: Settings) -> Solver:
    return Solver(rows.x, Observations.plain(rows.y, rows.weights), settings)


def _path(shared: Solver, settings: Settings, held_out: Ints | None) -> Path:
    """What the solver prepared from x does not depend on alpha, so all alphas share it."""
    solver = copy.copy(shared)
    solver.settings = settings
    path = solver.fit(held_out)
    if path.warning:
        warnings.warn(f"in a resample, {path.warning}", FitWarning, stacklevel=1)
    return path


LEARNERS = {"glmnet": ElasticNet("glmnet")}
