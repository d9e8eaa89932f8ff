"""Every candidate's predictions for the rows that each resample holds out."""

import dataclasses
import warnings
from collections.abc import Sequence

import numpy as np

from pyimpl._errors import FitWarning, InputError
from pyimpl._threads import thread_map
from pyimpl._types import Floats
from pyimpl.caret.control import Resample
from pyimpl.caret.learners.base import Predictor, Rows
from pyimpl.caret.preprocessing import learn_scaling

_THREADS_PAY_FROM = 20_000  # entries of x


def predict_held_out(
    predictor: Predictor, rows: Rows, resamples: Sequence[Resample], steps: tuple[str, ...]
) -> list[Floats]:
    """As in caret, a resample that cannot be fitted predicts NaN, unless none can be."""

    def attempt(resample: Resample) -> Floats | InputError:
        training, newx = rows.take(resample.training(len(rows.y))), rows.x[resample.held_out]
        try:
            if not len(newx) or not len(training.y):
                raise InputError("it needs both training rows and held-out rows")
            scaling = learn_scaling(training.x, steps)
            return predictor(dataclasses.replace(training, x=scaling(training.x)), scaling(newx))
        except InputError as error:
            return InputError(f"{resample.name} could not be fitted: {error}")

    outcomes = thread_map(attempt, resamples, worthwhile=rows.x.size >= _THREADS_PAY_FROM)
    failures = [outcome for outcome in outcomes if isinstance(outcome, InputError)]
    if len(failures) == len(outcomes):
        raise failures[0]
    if failures:
        message = f"{len(failures)} of {len(outcomes)} resamples are left out. {failures[0]}"
        warnings.warn(message, FitWarning, stacklevel=3)
    width = next(outcome.shape[1] for outcome in outcomes if isinstance(outcome, np.ndarray))
    return [
        np.full((len(resample.held_out), width), np.nan)
        if isinstance(outcome, InputError)
        else outcome
        for outcome, resample in zip(outcomes, resamples, strict=True)
    ]
