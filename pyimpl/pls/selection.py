"""Choosing a number of components from held-out residuals (rows by counts, from none)."""

import numpy as np

from pyimpl._types import Floats
from pyimpl.rng import RNG

_DRAWS_AT_ONCE = 2**16


def by_one_sigma(residuals: Floats) -> int:
    """The fewest components whose RMSEP is within one standard error of the least."""
    rmsep = np.sqrt((residuals**2).mean(axis=0))
    errors = residuals.std(axis=0, ddof=1) / np.sqrt(len(residuals))
    return int(np.argmax(rmsep - errors <= rmsep.min()))


def by_randomization(residuals: Floats, nperm: int, alpha: float, rng: RNG) -> int:
    """The fewest components that van der Voet's (1994) test does not find worse than the best."""
    squares = residuals**2
    best = int(squares.mean(axis=0).argmin())
    # Every count is tested, as in R, so that the random stream ends at the same place.
    p_values = [_p_value(squares[:, count] - squares[:, best], nperm, rng) for count in range(best)]
    return next((count for count, p in enumerate(p_values) if p > alpha), best)


def _p_value(excess: Floats, nperm: int, rng: RNG) -> float:
    """How often random signs give a mean at least as large as that of ``excess``."""
    as_large, step = 0, max(1, _DRAWS_AT_ONCE // len(excess))
    for done in range(0, nperm, step):
        n_draws = min(step, nperm - done)
        negated = rng.runif(n_draws * len(excess)).reshape(n_draws, -1) <= 0.5
        as_large += int(np.count_nonzero(negated @ excess <= 0))
    return (as_large + 0.5) / (nperm + 1)
