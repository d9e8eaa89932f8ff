"""The groups of similar responses within which caret draws its folds and partitions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._types import Floats, Ints
from pyimpl.formula.collation import collate
from pyimpl.formula.factors import intervals
from pyimpl.formula.values import logical


@dataclass(frozen=True)
class Strata:
    """Groups in numeric or level order. Some may be empty."""

    codes: Ints  # (n_rows,)
    labels: list[str]

    def in_order(self) -> list[Ints]:
        """The rows of each group that has any."""
        return self._rows(range(len(self.labels)))

    def in_text_order(self) -> list[Ints]:
        """The same, sorted by label: "(140,280]" comes before "(57.7,94.2]", and "[...]" last."""
        code = {label: code for code, label in enumerate(self.labels)}
        return self._rows([code[label] for label in collate(self.labels)])

    def _rows(self, order: range | list[int]) -> list[Ints]:
        # The narrowest type makes the stable sort a radix sort.
        rows = self.codes.astype(np.min_scalar_type(len(self.labels))).argsort(kind="stable")
        ends = [0, *np.bincount(self.codes, minlength=len(self.labels)).cumsum().tolist()]
        return [rows[ends[code] : ends[code + 1]] for code in order if ends[code] < ends[code + 1]]


def as_response(y: Any) -> "Floats | pd.Categorical[Any]":
    """Finite numbers, or classes with their levels in R's order."""
    if np.ndim(y) != 1 or len(y) == 0:
        raise InputError(
            f"y must be a vector with a value for each row, not of shape {np.shape(y)}"
        )
    values = np.asarray(y)
    categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
    if values.dtype == object and not categorical:
        values = pd.Series(values).infer_objects().to_numpy()
    numeric = values.dtype.kind in "fiu" and not categorical
    unusable = ~np.isfinite(values) if numeric else pd.isna(values)
    if unusable.any():
        raise InputError(f"y has a missing or infinite value at position {unusable.argmax()}")
    if numeric:
        return values.astype(np.float64)
    if categorical:
        return pd.Categorical(y)
    classes = pd.Categorical(values.astype(str))
    return classes.reorder_categories(collate(list(classes.categories)))


def stratify(y: "Floats | pd.Categorical[Any]", breaks: int) -> Strata:
    """Classes as they are, and numbers cut at ``breaks`` evenly spaced quantiles."""
    if isinstance(y, pd.Categorical):
        return Strata(y.codes.astype(np.int64), [str(level) for level in y.categories])
    points = _distinct_quantiles(y, breaks)
    if len(points) < 3:
        return Strata(np.zeros(len(y), np.int64), ["all"])
    return Strata(points[1:-1].searchsorted(y), _interval_labels(points))


def _distinct_quantiles(y: Floats, count: int) -> Floats:
    """R's default quantiles, to the last bit, since a row that equals one belongs below it."""
    ordered = np.sort(y)
    place = 1 + (len(y) - 1) * np.linspace(0, 1, count)
    low, high = ordered[place.astype(int) - 1], ordered[np.ceil(place).astype(int) - 1]
    share = place % 1
    return np.unique(np.where(low == high, low, (1 - share) * low + share * high))


def _interval_labels(points: Floats) -> list[str]:
    try:
        return list(intervals(points, points, include_lowest=logical(np.array([True]))).levels)
    except InputError:  # 12 digits do not tell the points apart
        return [f"Range_{number}" for number in range(1, len(points))]
