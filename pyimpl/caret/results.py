"""What ``train`` returns."""

from typing import Any

import pandas as pd

from pyimpl._inputs import Matrix
from pyimpl._printing import format_number, format_table
from pyimpl._problem import Predictors
from pyimpl._results import Result
from pyimpl._types import Floats, Ints
from pyimpl.caret.control import Resample, TrainControl
from pyimpl.caret.learners import Grid, Tuning, learner_for
from pyimpl.caret.preprocessing import Scaling
from pyimpl.caret.scoring import METRICS, mean_and_sd
from pyimpl.plots import plot_train

_SIZES_SHOWN = 6


class Train(Result):
    """The resampled scores of each candidate, and the chosen one fitted to all rows."""

    method: str
    metric: str
    maximize: bool
    control: TrainControl
    pre_process: tuple[str, ...]
    final_model: Any  # the port's own result, on the pre-processed columns
    seeds: Ints  # R: unlist(fit$control$seeds)
    _x: Matrix
    _predictors: Predictors
    _grid: Grid
    _best: int
    _resamples: tuple[Resample, ...]
    _scores: Floats  # (n_resamples, 3, n_candidates); LOOCV pools its resamples into one
    _scaling: Scaling

    @property
    def results(self) -> pd.DataFrame:
        """A row for each candidate: its parameters, its mean scores and their deviations."""
        means, sds = mean_and_sd(self._scores)
        columns = {**self._grid, **dict(zip(METRICS, means, strict=True))}
        if self.control.method != "LOOCV":
            columns |= {f"{name}SD": sd for name, sd in zip(METRICS, sds, strict=True)}
        return pd.DataFrame(columns, copy=True)

    @property
    def best_tune(self) -> "pd.Series[Any]":
        """The chosen parameters. The Series is named after their row of ``results``."""
        return pd.Series(self._tuning, name=self._best)

    @property
    def resample(self) -> pd.DataFrame | None:
        """The chosen candidate's scores in each resample; None for LOOCV."""
        if self.control.method == "LOOCV":
            return None
        scores = pd.DataFrame(self._scores[:, :, self._best], columns=METRICS, copy=True)
        return scores.assign(Resample=[resample.name for resample in self._resamples])

    @property
    def index(self) -> dict[str, Ints]:
        """Each resample's training rows, as positions from 0 among the fitted rows."""
        n_rows = len(self._x.rows)
        return {resample.name: resample.training(n_rows).copy() for resample in self._resamples}

    @property
    def index_out(self) -> dict[str, Ints]:
        """Each resample's held-out rows."""
        return {resample.name: resample.held_out.copy() for resample in self._resamples}

    def coef(self) -> "pd.Series[float]":
        """The final model's coefficients at ``best_tune``, in its own units."""
        return learner_for(self.method).coef(self.final_model, self._tuning)

    def predict(self, newdata: Any = None) -> "pd.Series[float]":
        """Predictions at ``best_tune``, for new rows or those of the fit."""
        x = self._x if newdata is None else self._predictors.matrix(newdata)
        table = pd.DataFrame(self._scaling(x.values), x.rows, self._x.columns, copy=False)
        return learner_for(self.method).predict(self.final_model, table, self._tuning)

    plot = plot_train

    @property
    def _tuning(self) -> Tuning:
        return {name: values[self._best].item() for name, values in self._grid.items()}

    def __repr__(self) -> str:
        held = [name for name, values in self._grid.items() if values.min() == values.max()]
        tuned = len(held) < len(self._grid)
        table = self.results[[*self._grid, *METRICS]].drop(columns=held)
        lines = [
            learner_for(self.method).label,
            "",
            *self._describe_data(),
            f"Resampling results{' across tuning parameters' * tuned}:",
            "",
            format_table(table.set_axis([" "] * len(table)), na="NaN"),
            "",
            *(
                f"Tuning parameter '{name}' was held constant at a value of {self._shown(name)}"
                for name in held
            ),
            *(self._describe_choice() if tuned else []),
        ]
        return "\n".join(lines)

    def _describe_data(self) -> list[str]:
        n, p = self._x.values.shape
        steps = ", ".join(f"{step.removesuffix('e')}ed ({p})" for step in self.pre_process)
        sizes = [str(len(resample.training(n))) for resample in self._resamples[:_SIZES_SHOWN]]
        more = ["..."] * (len(self._resamples) > _SIZES_SHOWN)
        return [
            f"{n} samples",
            f"{p:>{len(str(n))}} predictor{'s' * (p > 1)}",
            "",
            f"Pre-processing: {steps}" if steps else "No pre-processing",
            f"Resampling: {self.control}",
            f"Summary of sample sizes: {', '.join(sizes + more)}",
        ]

    def _describe_choice(self) -> list[str]:
        rule = "largest value" if self.maximize else "smallest value"
        if self.control.selection_function == "oneSE":
            rule = "one SE rule"
        values = " and ".join(f"{name} = {self._shown(name)}" for name in self._grid)
        noun, verb = ("values", "were") if len(self._grid) > 1 else ("value", "was")
        return [
            f"{self.metric} was used to select the optimal model using the {rule}.",
            f"The final {noun} used for the model {verb} {values}.",
        ]

    def _shown(self, name: str) -> str:
        value = self._tuning[name]
        return str(value).upper() if isinstance(value, bool) else format_number(value)
