"""``resamples``: several tuned models, side by side on the same resamples."""

from __future__ import annotations

import itertools
from collections.abc import Mapping

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._frames import any_frame
from pyimpl._printing import format_table
from pyimpl._results import Result
from pyimpl.caret.results import Train
from pyimpl.plots.canvas import check_fit

_SUMMARY = {
    "min": "Min.",
    "25%": "1st Qu.",
    "50%": "Median",
    "mean": "Mean",
    "75%": "3rd Qu.",
    "max": "Max.",
}


class Resamples(Result):
    """The chosen candidates' scores in each resample."""

    _scores: Mapping[str, pd.DataFrame]  # by metric: resamples by models

    @property
    def values(self) -> pd.DataFrame:
        """A row for each resample, and a column for each "model~metric"."""
        tables = self._scores.items()
        return pd.concat([table.add_suffix(f"~{metric}") for metric, table in tables], axis=1)

    def summary(self) -> dict[str, pd.DataFrame]:
        """For each metric, each model's quartiles and mean."""
        return {
            metric: table.describe()
            .T[list(_SUMMARY)]
            .rename(columns=_SUMMARY)
            .assign(**{"NA's": table.isna().sum()})
            for metric, table in self._scores.items()
        }

    def diff(self) -> dict[str, pd.DataFrame]:
        """For each metric, paired t tests of each two models, with Bonferroni's p values."""
        return {metric: _paired_tests(table) for metric, table in self._scores.items()}

    def __repr__(self) -> str:
        return "\n\n".join(f"{name}\n{format_table(t)}" for name, t in self.summary().items())


@any_frame
def resamples(fits: Mapping[str, Train]) -> Resamples:
    """Compare tuned models on their resamples: ``resamples`` of caret 7.0-1.

    Parameters
    ----------
    fits : dict of results of train
        By name. Unlike caret, it refuses models whose resamples differ: give each the same ``rng``.

    Returns
    -------
    Resamples
        With ``values``, ``summary()`` and ``diff()``, for the metrics that all models have.

    Examples
    --------
    >>> from pyimpl import dataset, resamples, train
    >>> fits = {m: train("mpg ~ .", dataset("mtcars"), method=m, rng=1) for m in ("lm", "pls")}
    >>> resamples(fits).diff()["RMSE"].index.tolist()
    ['lm.diff.pls']
    """
    if not isinstance(fits, Mapping) or len(fits) < 2:
        raise InputError("fits must be a dict of two or more results of train")
    tables, first = {}, next(iter(fits.values()))
    for name, fit in fits.items():
        check_fit(fit, "Train", "train")
        if fit.resample is None:
            raise InputError(f"{name} has no scores by resample: {fit.control.method!r} gives none")
        rows, same = fit.index, first.index
        if list(rows) != list(same) or not all(map(np.array_equal, rows.values(), same.values())):
            raise InputError(f"{name} has other resamples than the first: train both with one rng")
        tables[name] = fit.resample.set_index("Resample")
    shared = [metric for metric in first._metrics if all(metric in t for t in tables.values())]
    if not shared:
        raise InputError("the models have no metric in common")
    return Resamples({m: pd.DataFrame({n: t[m] for n, t in tables.items()}) for m in shared})


def _paired_tests(scores: pd.DataFrame) -> pd.DataFrame:
    from scipy.special import stdtr

    pairs = itertools.combinations(scores.columns, 2)
    gaps = pd.DataFrame({f"{a}.diff.{b}": scores[a] - scores[b] for a, b in pairs})
    p = 2 * stdtr(gaps.count() - 1, -(gaps.mean() / gaps.sem()).abs())
    tested = np.isfinite(p).sum()  # two models that score alike throughout have no test
    return pd.DataFrame({"estimate": gaps.mean(), "p.value": np.minimum(p * tested, 1)})
