"""caret's measures of held-out error, and its rules for choosing a candidate by them."""

from collections.abc import Sequence

import numpy as np

from pyimpl._types import Floats

METRICS = ("RMSE", "Rsquared", "MAE")

# Scores this close, relatively, are a tie: the same model, which BLAS may round in two ways.
_TIE = 1e-13


def score(predictions: Sequence[Floats], responses: Sequence[Floats]) -> Floats:
    """Each resample's metrics, of shape (n_resamples, 3, n_candidates).

    ``predictions[i]`` is (n_held_out, n_candidates). Rsquared is the squared correlation, which is
    NaN if either side is constant.
    """
    predicted, observed = np.concatenate(predictions), np.concatenate(responses)[:, None]
    counts = np.array([len(rows) for rows in responses])
    starts = counts.cumsum() - counts

    def means(values: Floats) -> Floats:
        return np.add.reduceat(values, starts) / counts[:, None]

    def centred(values: Floats) -> Floats:
        # Shifting by the first value makes a constant run exactly zero.
        shifted = values - values[starts].repeat(counts, axis=0)
        return shifted - means(shifted).repeat(counts, axis=0)

    errors, fitted, actual = predicted - observed, centred(predicted), centred(observed)
    with np.errstate(invalid="ignore", divide="ignore"):
        correlation = means(fitted * actual) / np.sqrt(means(fitted**2)) / np.sqrt(means(actual**2))
    return np.stack([np.sqrt(means(errors**2)), correlation**2, means(np.abs(errors))], axis=1)


def mean_and_sd(scores: Floats) -> tuple[Floats, Floats]:
    """Over resamples, leaving out NaN."""
    known = ~np.isnan(scores)
    count = known.sum(axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = scores.sum(axis=0, where=known) / count
        squares = ((scores - mean) ** 2).sum(axis=0, where=known)
        return mean, np.where(count > 1, np.sqrt(squares / (count - 1)), np.nan)


def choose(loss: Floats, slack: Floats) -> int:
    """The first candidate whose loss is within the best one's ``slack`` of the best."""
    least = np.nanmin(loss)
    best = int(np.argmax(loss <= least + _TIE * abs(least)))
    return int(np.argmax(loss <= loss[best] + slack[best]))
