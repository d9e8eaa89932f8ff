"""Cross-validation of every component count at once."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np

from pyimpl._results import Result
from pyimpl._threads import thread_map
from pyimpl._types import Floats, Ints, Labels
from pyimpl.pls.folds import Folds, Sample, by_subtraction, from_rows
from pyimpl.pls.labels import Responses, counts
from pyimpl.pls.solvers import Components, Solver

_BATCH_ENTRIES = 2**15  # small folds are solved together, which saves Python's overhead
_THREADED_WORK = 1_500_000  # folds x rows x columns x the smaller of the two: about 3 ms

Outcome = TypeVar("Outcome")


class HeldOut(NamedTuple):
    """What the fits to several training folds of one size gave."""

    rows: Ints  # (n_folds, n_held)
    predictions: Floats  # (n_folds, n_held, ncomp, n_responses)
    training_rss: Floats  # (n_folds, ncomp, n_responses)
    n_existing: int  # the fewest components that any of the folds had


@dataclass(frozen=True)
class CrossValidation:
    """Everything that fitting the folds needs."""

    sample: Sample
    shift: Floats  # for each column of the table, from all rows
    total: Floats | None  # the Gram matrix of the shifted table; None for wide data
    segments: Sequence[Ints]
    solver: Solver
    ncomp: int
    shrink: bool  # the solver needs only the cross-products of the rows
    # For a formula that learns from the rows: all of them, coded as learnt without those held out.
    recoded: Callable[[Ints], Sample] | None = None

    def sample_without(self, held: Ints) -> Sample:
        return self.sample if self.recoded is None else self.recoded(held)

    def run(self, use: Callable[[HeldOut], Outcome]) -> list[Outcome]:
        """Fit every fold. Batches and their order do not depend on the number of threads."""
        side, other = sorted(self.sample.table.shape)
        work = side**2 * (len(self.segments) * (other if self.total is None else side) + other)

        def run_batch(batch: list[int]) -> list[Outcome]:
            return [use(self._fit(held, folds)) for held, folds in self._folds(batch)]

        batches = thread_map(run_batch, self._batches(), worthwhile=work > _THREADED_WORK)
        return [outcome for batch in batches for outcome in batch]

    def _batches(self) -> Iterator[list[int]]:
        """The numbers of the segments, in groups of one length."""
        width = self.sample.table.shape[1]
        by_length: dict[int, list[int]] = {}
        for number, segment in enumerate(self.segments):
            by_length.setdefault(len(segment), []).append(number)
        for length, numbers in by_length.items():
            step = max(1, _BATCH_ENTRIES // (width * (width + length)))
            yield from (numbers[start : start + step] for start in range(0, len(numbers), step))

    def _folds(self, batch: list[int]) -> Iterator[tuple[Ints, Folds]]:
        held = np.array([self.segments[number] for number in batch])
        if self.total is not None and self.shrink:
            folds = by_subtraction(self.sample, self.shift, self.total, held)
            if folds is not None:
                yield held, folds
                return
        if len(batch) == 1:
            where = f" without segment {batch[0] + 1}"
            yield held, from_rows(self.sample_without(held[0]), held[0], where, shrink=self.shrink)
        else:
            yield from self._folds(batch[: len(batch) // 2])
            yield from self._folds(batch[len(batch) // 2 :])

    def _fit(self, held: Ints, folds: Folds) -> HeldOut:
        y = folds.training.y.copy()
        components = self.solver(folds.training, self.ncomp)
        scores = folds.held_x @ components.projection.mT
        predictions = scores[..., None] * components.y_loadings[:, None]
        predictions.cumsum(axis=2, out=predictions)
        predictions += folds.y_shift[:, None, None]
        n_existing = int(np.count_nonzero(components.score_ss.min(axis=0)))
        return HeldOut(
            held, predictions, _training_rss(folds.training.x, y, components), n_existing
        )


def _training_rss(x: Floats, y: Floats, components: Components) -> Floats:
    """(n_folds, ncomp, n_responses), of predictions from the slopes."""
    if components.scores is None:
        return components.rss()[:, 1:]
    steps = (x @ components.projection.mT)[..., None] * components.y_loadings[:, None]
    return np.square(y[:, :, None] - steps.cumsum(axis=2)).sum(axis=1)


class Validation(Result):
    """R's ``fit$validation``. Several responses add a column, or a dict entry, for each."""

    _plan: CrossValidation
    _rows: Labels
    _responses: Responses
    _press: Floats  # (ncomp + 1, n_responses), from no components
    _adj: Floats  # (ncomp, n_responses)
    _n_existing: int
    segment_type: str

    @property
    def segments(self) -> list[Ints]:
        """The held-out positions, from 0, among the rows that were fitted."""
        return [segment.copy() for segment in self._plan.segments]

    @property
    def ncomp(self) -> int:
        return self._plan.ncomp

    @property
    def press0(self) -> Any:
        """The leave-one-out PRESS of the mean, whatever the segments."""
        return self._responses.numbers(self._press[0])

    @property
    def press(self) -> Any:
        """The held-out sum of squared errors, by number of components."""
        return self._responses.vectors(self._press[1:].copy(), counts(1, self.ncomp))

    @property
    def adj(self) -> Any:
        """The MSE over all rows of each fold's fit, averaged by the size of its segment."""
        return self._responses.vectors(self._adj.copy(), counts(1, self.ncomp))

    @property
    def pred(self) -> Any:
        """Held-out predictions: rows by number of components."""
        return self._responses.tables(self._predictions.copy(), self._rows, counts(1, self.ncomp))

    @functools.cached_property
    def _predictions(self) -> Floats:
        """(n_rows, ncomp, n_responses). Large and seldom wanted, so made again on demand."""
        predictions = np.empty((len(self._rows), *self._adj.shape))

        def keep(held: HeldOut) -> None:
            predictions[held.rows] = held.predictions

        self._plan.run(keep)
        return predictions

    def _residuals(self) -> Floats:
        """(n_rows, ncomp + 1), from no components, for the first response."""
        y = self._plan.sample.y[:, :1]
        return np.hstack([_residuals_of_mean(y), y - self._predictions[:, :, 0]])

    def __repr__(self) -> str:
        return f"Cross-validated using {len(self._plan.segments)} {self.segment_type} segments."


def cross_validate(
    plan: CrossValidation, rows: Labels, responses: Responses, segment_type: str
) -> Validation:
    y = plan.sample.y

    def add_up(held: HeldOut) -> tuple[Floats, Floats, int]:
        errors = held.predictions - y[held.rows][:, :, None]
        press = np.einsum("fiar,fiar->ar", errors, errors)
        all_rows_sse = press + held.training_rss.sum(axis=0)
        return press, all_rows_sse * held.rows.shape[1] / len(rows) ** 2, held.n_existing

    presses, adjustments, n_existing = zip(*plan.run(add_up), strict=True)
    press = np.vstack([(_residuals_of_mean(y) ** 2).sum(axis=0), sum(presses)])
    adj = np.sum(adjustments, axis=0)
    return Validation(plan, rows, responses, press, adj, min(n_existing), segment_type)


def _residuals_of_mean(y: Floats) -> Floats:
    """Each value less the mean of the others."""
    return (y - y.mean(axis=0)) * (len(y) / (len(y) - 1))
