"""What leaving out one row would do, without refitting. For a glm, after one more iteration."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pyimpl._types import Floats
from pyimpl.formula.coding import ModelMatrix
from pyimpl.linear.least_squares import Solution, weighted

_FULL_LEVERAGE = 1 - 10 * np.finfo(np.float64).eps  # R takes more than this for 1
_quietly = np.errstate(divide="ignore", invalid="ignore")


@dataclass(frozen=True)
class Influence:
    """The residuals and the results have an entry for each row with positive weight."""

    solution: Solution
    x: ModelMatrix  # of all rows
    weights: Floats | None  # of all rows
    residuals: Floats  # weighted; of a glm, deviance residuals
    pearson: Floats
    dispersion: float
    is_dispersion_known: bool = False

    @cached_property
    def leverages(self) -> Floats:
        leverages = self.x.by_blocks(self.solution.variances)
        if self.weights is not None:
            leverages = (self.weights * leverages)[self.weights > 0]
        leverages[leverages >= _FULL_LEVERAGE] = 1
        return leverages

    @_quietly
    def standardised(self, *, pearson: bool = False) -> Floats:
        residuals = self.pearson if pearson else self.residuals
        return residuals / np.sqrt(self.dispersion * self._slack)

    def predictive(self) -> Floats:
        return self.residuals / self._slack

    @_quietly
    def studentised(self) -> Floats:
        squares = self.residuals**2 + self.leverages * self.pearson**2 / self._slack
        scale = 1.0 if self.is_dispersion_known else self.sigma_without_each
        return np.sign(self.residuals) * np.sqrt(squares) / scale

    @_quietly
    def cooks_distance(self) -> Floats:
        return (self.pearson / self._slack) ** 2 * self.leverages / (self.dispersion * self._rank)

    @_quietly
    def dffits(self) -> Floats:
        return self.residuals * np.sqrt(self.leverages) / (self.sigma_without_each * self._slack)

    @_quietly
    def covratio(self) -> Floats:
        df = len(self.residuals) - self._rank
        studentised = self.residuals / (self.sigma_without_each * np.sqrt(self._slack))
        return 1 / (self._slack * ((df - 1 + studentised**2) / df) ** self._rank)

    def dfbeta(self) -> Floats:
        return self._changes(self._left_out, 1.0)

    @_quietly
    def dfbetas(self) -> Floats:
        errors = self.solution.standard_errors(1.0)
        return self._changes(self._left_out / self.sigma_without_each, errors)

    def _changes(self, by_row: Floats, units: Floats | float) -> Floats:
        x, inverse = weighted(self.x.values, self.weights), self.solution.inverse
        kept = x if self._rank == x.shape[1] else x[:, self.solution.kept]
        changes = kept @ (inverse @ inverse.T / units)
        changes *= by_row[:, None]
        return changes

    @property
    def _rank(self) -> int:
        return len(self.solution.kept)

    @property
    def _slack(self) -> Floats:
        """1 less the leverage. A row that the fit must pass through has no residual to judge."""
        return np.where(self.leverages < 1, 1 - self.leverages, np.nan)

    @property
    def _left_out(self) -> Floats:
        return np.nan_to_num(self.residuals / self._slack)

    @property
    def sigma_without_each(self) -> Floats:
        if not self._rank:  # with no coefficient to move, R leaves no row out
            return np.full(len(self.residuals), np.sqrt(np.mean(self.residuals**2)))
        rest = self.residuals @ self.residuals - self.residuals * self._left_out
        return np.sqrt(rest / (len(self.residuals) - self._rank - 1))
