"""The models that are one term away from a glm, each fitted afresh as R's ``drop1`` fits them."""

import numpy as np

from pyimpl._types import Ints
from pyimpl.generalized.families import Family, Observations
from pyimpl.generalized.iterations import Control, Iterated, dispersion, iterate
from pyimpl.generalized.scores import rao_score
from pyimpl.linear.source import Design
from pyimpl.linear.space import NO_FITS, Fits


class Submodels:
    """R gives a neighbour's AIC by its change in deviance, over the current model's dispersion."""

    def __init__(
        self, design: Design, rows: Observations, family: Family, control: Control, scale: float
    ) -> None:
        self._intercept = design.coded.intercept
        self._x, self._assign = design[:], design.coded.assign[self._intercept :]
        self._rows, self._family, self._control, self._scale = rows, family, control, scale
        self._fitted: dict[bytes, tuple[int, float]] = {}

    def select(self, terms: Ints) -> Fits:
        fit = self._fit(terms, self._rows)
        self._terms, self._deviance = terms, fit.deviance
        self._dispersion = self._scale or dispersion(fit, self._rows, self._family)
        self._misfit = self._family.misfit(self._rows, fit.mu, fit.deviance)
        return Fits(
            np.array([len(fit.solution.kept)]), np.array([fit.deviance]), np.array([self._misfit])
        )

    def adding(self, terms: Ints) -> Fits:
        return self._neighbours([np.append(self._terms, term) for term in terms])

    def dropping(self, terms: Ints) -> Fits:
        return self._neighbours([self._terms[self._terms != term] for term in terms])

    def score(self, smaller: Ints, larger: Ints) -> float:
        """Rao's statistic for the terms that ``larger`` adds."""
        x = self._x[:, np.isin(self._assign, larger)]
        fit = self._fit(smaller, self._rows.refitted())
        return rao_score(fit, self._rows, self._family, x, intercept=self._intercept)

    @np.errstate(divide="ignore", invalid="ignore")
    def _neighbours(self, models: list[Ints]) -> Fits:
        if not models:
            return NO_FITS
        ranks, deviances = map(np.array, zip(*map(self._rank_and_deviance, models), strict=True))
        if self._family.name == "gaussian" and not self._scale:
            change = len(self._x) * np.log(deviances / self._deviance)
        else:
            change = (deviances - self._deviance) / self._dispersion
        return Fits(ranks, deviances, self._misfit + change)

    def _rank_and_deviance(self, terms: Ints) -> tuple[int, float]:
        if (key := np.sort(terms).tobytes()) not in self._fitted:
            fit = self._fit(terms, self._rows.refitted())
            self._fitted[key] = len(fit.solution.kept), fit.deviance
        return self._fitted[key]

    def _fit(self, terms: Ints, rows: Observations) -> Iterated:
        x = self._x[:, np.isin(self._assign, terms)]
        return iterate(x, rows, self._family, self._control, intercept=self._intercept)
