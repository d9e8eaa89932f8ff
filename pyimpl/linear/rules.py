"""The rules by which a search picks its next move."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from pyimpl._types import Floats
from pyimpl.linear.space import Fits

_SMALLEST_P = 1e-290  # below it, a p-value is about to underflow


class Rule(Protocol):
    @property
    def name(self) -> str:
        """The heading of its column in ``anova``."""

    def scores(self, options: Fits) -> Floats:
        """The lowest score wins. The first option is to stay."""

    def report(self, path: Fits) -> Floats:
        """A value for each model that the search went through."""


@dataclass(frozen=True)
class Criterion:
    """Move to the model of lowest ``value``, until that is the current one."""

    name: str
    value: Callable[[Fits], Floats]
    shown: Callable[[Fits], Floats] | None = None  # what to report, if not the value

    def scores(self, options: Fits) -> Floats:
        return self.value(options)

    def report(self, path: Fits) -> Floats:
        return (self.shown or self.value)(path)


@dataclass(frozen=True)
class Significance:
    """Drop the least significant term if it fails the F test, or else add the most significant."""

    n: int
    level: float
    name: str = "Pr(>F)"

    def scores(self, options: Fits) -> Floats:
        margins = self._log_p(options.take(slice(1)), options) - np.log(self.level)
        weak = (options.rank < options.rank[0]) & (margins > 0)
        strong = (options.rank > options.rank[0]) & (margins < 0)
        return np.where(weak if weak.any() else strong, -np.abs(margins), 0.0)

    def report(self, path: Fits) -> Floats:
        before, after = path.take(slice(-1)), path.take(slice(1, None))
        return np.append(np.nan, np.exp(self._log_p(before, after)))

    @np.errstate(divide="ignore", invalid="ignore")
    def _log_p(self, before: Fits, after: Fits) -> Floats:
        """The log p-value of the F test between nested models; NaN where there is no test."""
        from scipy.special import betainc, betaln

        a = (self.n - np.maximum(before.rank, after.rank)) / 2
        b = np.abs(after.rank - before.rank) / 2
        x = np.minimum(before.rss, after.rss) / np.maximum(before.rss, after.rss)
        p_values = np.where(a * b > 0, betainc(a, b, x), np.nan)
        # Far in the tail, the start of the continued fraction still ranks the terms.
        fraction = a - x * a * (a + b) / (a + 1)
        tail = a * np.log(x) + b * np.log1p(-x) - betaln(a, b) - np.log(fraction)
        return np.where(p_values < _SMALLEST_P, tail, np.log(p_values))
