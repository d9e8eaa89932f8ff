"""A fitted path as plain arrays, and R's interpolation along it."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import take_rows
from pyimpl._results import Result
from pyimpl._types import Floats, Ints, Mask

_LEAST_GAMMA = 1e-5  # R keeps this much of the penalised fit


class UnfittedError(InputError):
    """The solver stopped before it had fitted any lambda."""


class Path(Result):
    """Solutions at decreasing lambdas, in the units of the data.

    With several responses or classes, each shape in brackets has one more axis for them.
    """

    lambdas: Floats  # (n_lambdas,)
    intercepts: Floats  # (n_lambdas[, n_responses])
    active: Ints  # the columns that were ever non-zero
    slopes: Floats  # (n_lambdas[, n_responses], n_active)
    n_columns: int
    dev_ratio: Floats  # (n_lambdas,)
    nulldev: float
    npasses: int
    warning: str | None  # why the path was cut short, if it was
    doubt: str | None = None  # why R's path may be another, if rounding decides that
    relaxed: "Path | None" = None  # the unpenalised refits, over the same active columns

    def __repr__(self) -> str:
        return f"<Path of {len(self.lambdas)} lambdas over {self.n_columns} columns>"

    def remarks(self) -> list[str]:
        """What the user should be warned of."""
        cut_short = self.warning and f"{self.warning}, so the path ends before it"
        relaxed = self.relaxed and self.relaxed.warning
        return [text for text in (cut_short, relaxed, self.doubt) if text]

    def only(self, points: Ints) -> "Path":
        """A copy that has these points alone."""
        names = "lambdas", "intercepts", "slopes", "dev_ratio"
        return replace(self, **{name: getattr(self, name)[points] for name in names})

    def moved_by(self, origin: Floats, *, centred: bool) -> "Path":
        """The same fits for ``x + origin``. The intercepts of classes may be ``centred`` on 0."""
        shifts = self.slopes @ origin[self.active]
        shifts -= shifts.mean(axis=1, keepdims=True) if centred else 0.0
        relaxed = self.relaxed and self.relaxed.moved_by(origin, centred=centred)
        return replace(self, intercepts=self.intercepts - shifts, relaxed=relaxed)

    def chosen(self, s: Floats | None = None) -> Mask:
        """Which active columns have a slope for some response: (n_lambdas, n_active)."""
        nonzero = self.at(s)[1] != 0
        return nonzero if nonzero.ndim == 2 else nonzero.any(axis=1)

    def at(self, s: Floats | None) -> tuple[Floats, Floats]:
        """Intercepts and active slopes at ``s``: linear in lambda, and constant beyond the ends."""
        if s is None:
            return self.intercepts, self.slopes
        left, right, share = _neighbours(self.lambdas, s)
        intercepts, slopes = self.intercepts[right], self.slopes[right]
        # In this form the result is exact between two equal points.
        intercepts += ((self.intercepts[left] - intercepts).T * share).T
        slopes += ((self.slopes[left] - slopes).T * share).T
        return intercepts, slopes

    def blended(self, gamma: float) -> "Path":
        """``gamma`` of this path, and the rest of its relaxed one, whose last fit serves beyond
        its end. Like R, it pairs them by position, even if ``maxp`` left a gap in the relaxed one.
        """
        if gamma == 1 or self.relaxed is None:
            return self
        share = max(gamma, _LEAST_GAMMA)
        points = np.minimum(np.arange(len(self.lambdas)), len(self.relaxed.lambdas) - 1)
        mixed: dict[str, Any] = {
            name: share * getattr(self, name) + (1 - share) * getattr(self.relaxed, name)[points]
            for name in ("intercepts", "slopes", "dev_ratio")
        }
        return replace(self, relaxed=None, **mixed)

    def coefficients(self, s: Floats | None = None) -> Floats:
        """(1 + n_columns, n_lambdas[, n_responses]), with the intercept first."""
        intercepts, slopes = self.at(s)
        table = np.zeros((1 + self.n_columns, *intercepts.shape))
        table[0], table[1 + self.active] = intercepts, slopes.transpose(-1, *range(slopes.ndim - 1))
        return table

    def link(self, x: Any, s: Floats | None = None, *, rows: Ints | None = None) -> Floats:
        """The linear predictor for ``x[rows]``, without an offset.

        ``x`` is dense or sparse. The shape is (n_rows, n_lambdas[, n_responses]).
        """
        intercepts, slopes = self.at(s)
        slopes = slopes.reshape(intercepts.size, len(self.active))
        if not isinstance(x, np.ndarray):
            link = (x if rows is None else x[rows])[:, self.active] @ slopes.T
        elif 8 * len(self.active) < self.n_columns:
            link = x[slice(None) if rows is None else rows[:, None], self.active] @ slopes.T
        else:
            every_slope = np.zeros((self.n_columns, len(slopes)))
            every_slope[self.active] = slopes.T
            link = (x if rows is None else take_rows(x, rows)) @ every_slope
        link += intercepts.ravel()
        return link.reshape(len(link), *intercepts.shape)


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
