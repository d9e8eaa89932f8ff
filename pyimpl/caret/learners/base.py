"""What ``train`` needs from a model."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyimpl._errors import InputError
from pyimpl._inputs import take_rows
from pyimpl._types import Floats, Ints, Labels
from pyimpl.caret.control import Resample
from pyimpl.caret.preprocessing import Steps, learn

Grid: TypeAlias = Mapping[
    str, NDArray[Any]
]  # a column for each parameter, a row for each candidate
Tuning: TypeAlias = Mapping[str, Any]  # one candidate
Options: TypeAlias = Mapping[str, Any]  # passed on to the model


@dataclass(frozen=True, eq=False)
class Rows:
    x: Floats
    y: Floats  # for classes, their positions
    weights: Floats | None
    columns: Labels
    classes: Labels | None

    def indicators(self) -> Floats:
        """A column of 0 and 1 for each class."""
        return (
            self.y[:, None] == np.arange(0 if self.classes is None else len(self.classes))
        ) * 1.0


class Undefined(Exception):
    """Pre-processing left a held-out entry without a value, and the split has none to fill in."""


@dataclass(frozen=True, eq=False)
class Split:
    """One resample of the rows."""

    rows: Rows
    resample: Resample
    steps: Steps
    fill: float | None = None

    @property
    def is_plain_fold(self) -> bool:
        """Whether the training rows are all the others, as they stand."""
        return self.resample.drawn is None and not self.steps.names

    def prepared(self) -> tuple[Rows, Floats]:
        """The training rows and the held-out x, both pre-processed as the former say."""
        rows, used = self.rows, self.resample.training(len(self.rows.y))
        x, weights = take_rows(rows.x, used), None if rows.weights is None else rows.weights[used]
        learnt, x = learn(x, rows.columns, self.steps)
        training = Rows(x, rows.y[used], weights, learnt._new_columns, rows.classes)
        newx = learnt._apply(take_rows(rows.x, self.resample.held_out))
        if "BoxCox" in self.steps.names and (undefined := np.isnan(newx)).any():
            if self.fill is None:
                raise Undefined
            newx[undefined] = self.fill
        return training, newx


# Gives predictions of shape (n_held_out, n_candidates), or with a further axis each class's
# probability.
Predictor: TypeAlias = Callable[[Split], Floats]


@dataclass(frozen=True)
class Learner(ABC):
    label: str  # caret's

    # Each tuning parameter, with the check of one of its values.
    parameters: ClassVar[Mapping[str, Callable[[Any, str], Any]]]
    classifies: ClassVar[bool] = False
    # Options that caret sets itself.
    reserved: ClassVar[tuple[str, ...]] = ()
    # Entries of x. A smaller resample spends its time in Python, under the GIL.
    threads_pay_from: ClassVar[int] = 200_000

    @abstractmethod
    def default_grid(self, rows: Rows, length: int) -> Mapping[str, Any]:
        """Values of each parameter, all combinations of which are tried."""

    @abstractmethod
    def predictor(self, rows: Rows, grid: Grid, options: Options) -> Predictor:
        """Checks the options once, for all resamples of ``rows``."""

    @abstractmethod
    def fit(self, x: pd.DataFrame, y: Any, tuning: Tuning, options: Options) -> Any:
        """The final model, as its port returns it. ``options`` has any weights."""

    @abstractmethod
    def coef(self, model: Any, tuning: Tuning) -> Any:
        """The final model's intercept and slopes."""

    @abstractmethod
    def predict(self, model: Any, x: pd.DataFrame, tuning: Tuning) -> Floats:
        """The final model's predictions of numbers."""

    def probabilities(self, model: Any, x: pd.DataFrame, tuning: Tuning) -> Floats:
        """The final model's, with a column for each class."""
        raise NotImplementedError

    def importance(self, model: Any, tuning: Tuning) -> Any:
        """A Series by predictor, or a data frame with a column for each of many classes."""
        raise InputError(
            "for this method caret ranks the predictors by a loess of each one alone, "
            "which is not ported: see coef()"
        )

    def simplest_first(self, grid: Grid) -> Ints:
        """The order in which a sorted grid's candidates are preferred."""
        return np.arange(len(next(iter(grid.values()))))

    def count_fits(self, grid: Grid) -> int:
        """How many models caret fits to each resample. It draws a seed for each."""
        return 1


def of_two_classes(second: Floats) -> Floats:
    """Both probabilities, along a new last axis."""
    return np.stack([1 - second, second], axis=-1)


def capped(sizes: Ints, most: int, name: str) -> Ints:
    """As in caret, the largest size of a grid may exceed the largest model, but no other."""
    if len(sizes) > 1 and sizes[-2] > most:
        raise InputError(
            f"{name} goes up to {sizes[-1]}, but the data allow at most {most}: "
            "use a smaller tune_grid or tune_length"
        )
    return np.minimum(sizes, most)
