"""method="pcr" and "pls": one fit with the most components serves every smaller count."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from pyimpl._errors import InputError
from pyimpl._inputs import whole_number
from pyimpl._types import Floats
from pyimpl.caret.learners.base import (
    Grid,
    Learner,
    Options,
    Predictor,
    Rows,
    Split,
    Tuning,
    capped,
)
from pyimpl.pls import Mvr, pcr, plsr


@dataclass(frozen=True)
class Components(Learner):
    port: Callable[..., Mvr]

    parameters: ClassVar = {"ncomp": whole_number}
    reserved = ("validation", "segments", "segment_type", "length_seg")

    def default_grid(self, rows: Rows, length: int) -> Mapping[str, Any]:
        if len(rows.columns) < 2:
            raise InputError("the default grid needs 2 or more predictors: pass tune_grid")
        return {"ncomp": range(1, min(length, len(rows.columns) - 1) + 1)}

    def predictor(self, rows: Rows, grid: Grid, options: Options) -> Predictor:
        if rows.weights is not None:
            raise InputError("weights cannot be used with method='pcr' or 'pls'")
        counts = capped(grid["ncomp"], len(rows.columns), "ncomp").tolist()

        def predict(split: Split) -> Floats:
            training, newx = split.prepared()
            x = pd.DataFrame(training.x, columns=training.columns, copy=False)
            fit = self.port(x, training.y, ncomp=counts[-1], **options)
            return fit.predict(newx, counts).to_numpy()

        return predict

    def fit(self, x: pd.DataFrame, y: Any, tuning: Tuning, options: Options) -> Any:
        return self.port(x, y, ncomp=min(tuning["ncomp"], x.shape[1]), **options)

    def coef(self, model: Any, tuning: Tuning) -> "pd.Series[float]":
        return model.coef(intercept=True)

    def predict(self, model: Any, x: pd.DataFrame, tuning: Tuning) -> "pd.Series[float]":
        return model.predict(x, model.ncomp)


LEARNERS = {
    "pcr": Components("Principal Component Analysis", pcr),
    "pls": Components("Partial Least Squares", plsr),
}
