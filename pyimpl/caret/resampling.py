"""Every candidate's scores on the rows that each resample holds out."""

import itertools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyimpl._errors import InputError, warn
from pyimpl._threads import thread_map
from pyimpl._types import Floats, Ints
from pyimpl._unported import NotPorted
from pyimpl.caret.control import Resample
from pyimpl.caret.learners.base import Predictor, Rows, Split, Undefined
from pyimpl.caret.preprocessing import Steps
from pyimpl.caret.scoring import cross_tables
from pyimpl.caret.summaries import Summary


def score_resamples(
    predictor: Predictor,
    rows: Rows,
    resamples: Sequence[Resample],
    steps: Steps,
    summary: Summary,
    *,
    pooled: bool,
    threaded: bool,
) -> tuple[Floats, Ints | None]:
    """Scores (n_resamples, n_metrics, n_candidates), and each candidate's table of classes.

    ``pooled`` scores all held-out rows as one resample, as caret does for LOOCV. None may fail.
    Otherwise a resample that fails scores NaN.
    """

    def attempt(resample: Resample) -> Floats | InputError:
        try:
            if not 0 < len(resample.held_out) < len(rows.y):
                raise InputError("it needs both training rows and held-out rows")
            return _predictions(predictor, Split(rows, resample, steps))
        except NotPorted:
            raise
        except InputError as error:
            return InputError(f"{resample.name} could not be fitted: {error}")

    outcomes = thread_map(attempt, resamples, worthwhile=threaded)
    failures = [outcome for outcome in outcomes if isinstance(outcome, InputError)]
    if failures and (pooled or len(failures) == len(outcomes)):
        raise failures[0]
    if failures:
        message = f"{len(failures)} of {len(outcomes)} resamples are left out. {failures[0]}"
        warn(message)
    predicted = [outcome for outcome in outcomes if not isinstance(outcome, InputError)]
    fitted = np.array([not isinstance(outcome, InputError) for outcome in outcomes])
    observed = [rows.y[resample.held_out] for resample in itertools.compress(resamples, fitted)]
    together, tables = (np.concatenate(predicted), np.concatenate(observed)), None
    if rows.classes is not None:
        tables = np.concatenate([_table(*part) for part in _known_parts(*together)])
    if pooled:
        return _scores(summary, [together[0]], [together[1]]), tables
    scores = np.full((len(resamples), len(summary.metrics), predicted[0].shape[1]), np.nan)
    scores[fitted] = _scores(summary, predicted, observed)
    return scores, tables


def _predictions(predictor: Predictor, split: Split) -> Floats:
    """NaN where a candidate uses an entry that pre-processing left undefined."""
    try:
        return predictor(split)
    except Undefined:
        warn("'BoxCox' is undefined for a negative held-out value: models that use it skip its row")
        one, other = (predictor(replace(split, fill=fill)) for fill in (0.0, 1.0))
        return np.where(one == other, one, np.nan)


def _known_parts(predicted: Floats, observed: Floats) -> list[tuple[Floats, Floats]]:
    """All candidates together, or if some prediction is NaN, each with the rows that it has."""
    if not (missing := np.isnan(predicted)).any():
        return [(predicted, observed)]
    known = [~rows.reshape(len(rows), -1).any(axis=1) for rows in missing.swapaxes(0, 1)]
    return [(predicted[rows, at : at + 1], observed[rows]) for at, rows in enumerate(known)]


def _scores(summary: Summary, predicted: list[Floats], observed: list[Floats]) -> Floats:
    if not any(np.isnan(part).any() for part in predicted):
        return summary.score(predicted, observed)

    def of_part(made: Floats, seen: Floats) -> Floats:
        unscored = np.full((len(summary.metrics), 1), np.nan)
        return summary.score([made], [seen])[0] if len(seen) else unscored

    resamples = map(_known_parts, predicted, observed)
    return np.array([np.hstack([of_part(*part) for part in parts]) for parts in resamples])


def _table(shares: Floats, observed: Floats) -> Ints:
    return cross_tables(shares.argmax(axis=2), observed.astype(int), shares.shape[2])
