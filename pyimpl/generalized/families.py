"""The families: a variance function, a link, and where there is one, a likelihood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyimpl import _criteria
from pyimpl._errors import InputError
from pyimpl._inputs import one_of
from pyimpl._types import Floats, Mask
from pyimpl.generalized.links import LINKS, Link


class Observations(NamedTuple):
    y: Floats  # of a binomial, proportions
    weights: Floats  # of a binomial, times the number of trials
    trials: Floats  # of a binomial given as two columns; otherwise ones
    offset: Floats
    starts_by_trials: bool = True

    def refitted(self) -> "Observations":
        """For R's tests of terms, which start from the proportions and their weights alone."""
        return self._replace(starts_by_trials=False)


class Variance(NamedTuple):
    of: Callable[[Floats], Floats]
    deviances: Callable[[Floats, Floats], Floats]  # of y and the mean, at weight 1
    start: Callable[[Observations], Floats]  # the first means
    lowest: float = 0.0  # the mean lies strictly between these
    highest: float = np.inf


def _times_log(y: Floats, mu: Floats) -> Floats:
    """y * log(y / mu), which is 0 at y = 0."""
    return y * np.log((y + (y == 0)) / mu)


def _off_zero(rows: Observations) -> Floats:
    return rows.y + 0.1 * (rows.y == 0)


VARIANCES = {
    "constant": Variance(np.ones_like, lambda y, mu: (y - mu) ** 2, lambda rows: rows.y, -np.inf),
    "mu(1-mu)": Variance(
        lambda mu: mu * (1 - mu),
        lambda y, mu: 2 * (_times_log(y, mu) + _times_log(1 - y, 1 - mu)),
        lambda rows: rows.y.clip(0.001, 0.999),
        highest=1.0,
    ),
    "mu": Variance(np.positive, lambda y, mu: 2 * (_times_log(y, mu) - (y - mu)), _off_zero),
    "mu^2": Variance(
        np.square,
        lambda y, mu: np.maximum(-2 * (np.log((y + (y == 0)) / mu) - (y - mu) / mu), 0),
        _off_zero,
    ),
    "mu^3": Variance(lambda mu: mu**3, lambda y, mu: (y - mu) ** 2 / (y * mu**2), _off_zero),
}

# Each family's variance and default link.
_FAMILIES = {
    "gaussian": ("constant", "identity"),
    "binomial": ("mu(1-mu)", "logit"),
    "poisson": ("mu", "log"),
    "Gamma": ("mu^2", "inverse"),
    "inverse.gaussian": ("mu^3", "1/mu^2"),
    "quasibinomial": ("mu(1-mu)", "logit"),
    "quasipoisson": ("mu", "log"),
    "quasi": ("constant", "identity"),
}


@dataclass(frozen=True)
class Family:
    """Names alone, so that a fit can be pickled."""

    name: str
    link_name: str
    variance_name: str

    @classmethod
    def named(cls, name: str, link: str | None = None, variance: str | None = None) -> "Family":
        if "(" in str(name):
            raise InputError(
                f"family must be a name alone, not {name!r}: write family='binomial', link='probit'"
            )
        spelt = {"gamma": "Gamma", "inverse_gaussian": "inverse.gaussian"}.get(str(name), name)
        own_variance, own_link = _FAMILIES[one_of(spelt, "family", _FAMILIES)]
        if variance is not None and spelt != "quasi":
            raise InputError("only family='quasi' takes a variance")
        return cls(
            spelt,
            one_of(link or own_link, "link", LINKS),
            one_of(variance or own_variance, "variance", VARIANCES),
        )

    @property
    def link(self) -> Link:
        return LINKS[self.link_name]

    @property
    def variance(self) -> Variance:
        return VARIANCES[self.variance_name]

    @property
    def is_dispersion_known(self) -> bool:
        return self.name in ("binomial", "poisson")

    @property
    def is_binomial(self) -> bool:
        return self.name.endswith("binomial")

    def start(self, rows: Observations) -> Floats:
        if self.is_binomial:
            by_trials = rows.starts_by_trials and (rows.trials != 1).any()
            counts = rows.trials if by_trials else rows.weights
            return (counts * rows.y + 0.5) / (counts + 1)
        return rows.y + 0.1 if self.name.endswith("poisson") else self.variance.start(rows)

    def allows(self, eta: Floats, mu: Floats) -> bool:
        variance = self.variance
        return self.link.allows(eta) and bool(
            variance.lowest < mu.min() and mu.max() < variance.highest
        )

    def deviance(self, rows: Observations, mu: Floats) -> float:
        # numpy's sum keeps the last digits, on which a small difference of deviances depends.
        return float((rows.weights * self.variance.deviances(rows.y, mu)).sum())

    @np.errstate(divide="ignore", invalid="ignore")
    def misfit(self, rows: Observations, mu: Floats, deviance: float) -> float:
        """AIC less twice the rank: -2 log-likelihood, and 2 for a dispersion. NaN if quasi."""
        from scipy.special import gammaln, xlog1py, xlogy

        y, weights = rows.y, rows.weights
        total = weights.sum()
        match self.name:
            case "gaussian":
                count, logged = int(np.count_nonzero(weights)), _criteria.sum_log_weights(weights)
                return float(2 - 2 * _criteria.log_likelihood(deviance, count, log_weights=logged))
            case "binomial":
                trials = rows.trials if rows.trials.max() > 1 else weights
                n, k = trials.round(), (trials * y).round()
                logs = xlogy(k, mu) + xlog1py(n - k, -mu)
                if n.max() > 1:
                    logs += gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
                return float(-2 * np.sum(weights / trials * logs, where=trials > 0))
            case "poisson":
                logs = np.where(is_whole(y, 1e-7), xlogy(y, mu) - mu - gammaln(y + 1), -np.inf)
                return float(-2 * (weights * logs).sum())
            case "Gamma":
                shape = np.divide(total, deviance)
                logs = shape * (np.log(shape * y / mu) - y / mu) - np.log(y) - gammaln(shape)
                return float(-2 * (weights * logs).sum() + 2)
            case "inverse.gaussian":
                spread = total * (1 + np.log(2 * np.pi * deviance / total))
                return float(spread + 3 * (weights * np.log(y)).sum() + 2)
        return np.nan

    def __str__(self) -> str:
        variance = f', variance = "{self.variance_name}"' * (self.name == "quasi")
        is_plain = self.link_name == _FAMILIES[self.name][1] and not variance
        return self.name if is_plain else f'{self.name}(link = "{self.link_name}"{variance})'


def is_whole(values: Floats, within: float) -> Mask:
    return np.abs(values - values.round()) <= within
