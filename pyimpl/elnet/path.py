"""A fitted path as plain arrays, and R's interpolation along it."""

import numpy as np

from pyimpl._inputs import take_rows
from pyimpl._results import Result
from pyimpl._types import Floats, Ints


class Path(Result):
    """Solutions at decreasing lambdas, in the units of the data."""

    lambdas: Floats  # (n_lambdas,)
    intercepts: Floats  # (n_lambdas,)
    active: Ints  # the columns that were ever non-zero
    slopes: Floats  # (n_lambdas, n_active)
    n_columns: int
    dev_ratio: Floats  # (n_lambdas,)
    nulldev: float
    npasses: int
    warning: str | None  # why the path was cut short, if it was

    def __repr__(self) -> str:
        return f"<Path of {len(self.lambdas)} lambdas over {self.n_columns} columns>"

    def at(self, s: Floats | None) -> tuple[Floats, Floats]:
        """Intercepts and active slopes at ``s``: linear in lambda, and constant beyond the ends."""
        if s is None:
            return self.intercepts, self.slopes
        left, right, share = _neighbours(self.lambdas, s)
        intercepts, slopes = self.intercepts[right], self.slopes[right]
        # In this form the result is exact between two equal points.
        intercepts += (self.intercepts[left] - intercepts) * share
        slopes += (self.slopes[left] - slopes) * share[:, None]
        return intercepts, slopes

    def coefficients(self, s: Floats | None = None) -> Floats:
        """(1 + n_columns, n_lambdas), with the intercept first."""
        intercepts, slopes = self.at(s)
        table = np.zeros((1 + self.n_columns, len(intercepts)))
        table[0], table[1 + self.active] = intercepts, slopes.T
        return table

    def link(self, x: Floats, s: Floats | None = None, *, rows: Ints | None = None) -> Floats:
        """The linear predictor for ``x[rows]``, without an offset: (n_rows, n_lambdas)."""
        intercepts, slopes = self.at(s)
        if 8 * len(self.active) < self.n_columns:
            link = x[slice(None) if rows is None else rows[:, None], self.active] @ slopes.T
        else:
            every_slope = np.zeros((self.n_columns, len(slopes)))
            every_slope[self.active] = slopes.T
            link = (x if rows is None else take_rows(x, rows)) @ every_slope
        link += intercepts
        return link


def _neighbours(lambdas: Floats, s: Floats) -> tuple[Ints, Ints, Floats]:
    """The points on each side of ``s``, and the share of the left one."""
    span = lambdas[0] - lambdas[-1]
    if span == 0:
        first = np.zeros(len(s), dtype=np.int64)
        return first, first, np.ones(len(s))
    # Like R, measure from the first lambda. On a grid from 1e10 that rounding shows in digit 8.
    knots = (lambdas[0] - lambdas) / span
    wanted = np.minimum(np.maximum((lambdas[0] - s) / span, 0.0), 1.0)
    # Equal lambdas count as one, midway between them.
    ranks = (knots.searchsorted(knots, "left") + knots.searchsorted(knots, "right") - 1) / 2
    place = np.interp(wanted, knots, ranks)
    left, right = place.astype(np.int64), np.ceil(place).astype(np.int64)
    gap = knots[left] - knots[right]
    apart = gap <= -np.finfo(float).eps
    return left, right, np.divide(wanted - knots[right], gap, out=np.ones(len(s)), where=apart)
