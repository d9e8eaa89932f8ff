"""``RNG``: one stream of R's random numbers."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyimpl._errors import InputError
from pyimpl._inputs import flag, number, one_of, whole_number
from pyimpl._types import Floats, Ints, VectorLike
from pyimpl._unported import Hinting
from pyimpl.rng.sampling import (
    as_population,
    as_probabilities,
    draw_unweighted,
    draw_weighted,
    kernels,
)

SampleKind: TypeAlias = Literal["Rejection", "Rounding"]

LARGEST_SEED = 2**31 - 1
_STATE_WORDS = 625
_MOST_DRAWS = 2**31 - 1
_MOST_TRIALS = 5 * 10**7  # far beyond this, R keeps rare draws that its algorithm rejects
_LARGEST_MEAN = 10**15


class RNG(Hinting):
    """R's default generator after ``set.seed(seed)``. Checked against R 4.5.3, bit for bit.

    A copy or a pickle carries on from the same place, on its own.

    Parameters
    ----------
    seed : int
        As for ``set.seed``.
    sample_kind : {"Rejection", "Rounding"}
        "Rounding" gives ``sample`` as it was before R 3.6.

    Notes
    -----
    Departures from R: ``sample`` refuses a bare number as its population, and arguments for which R
    returns NaN, such as a negative ``sd``, are refused.

    Examples
    --------
    >>> from pyimpl import RNG
    >>> RNG(1).sample(range(1, 11), 3).tolist()
    [9, 4, 7]
    """

    def __init__(self, seed: int, sample_kind: SampleKind = "Rejection") -> None:
        self._rounding = one_of(sample_kind, "sample_kind", ("Rejection", "Rounding")) == "Rounding"
        self._state = np.empty(_STATE_WORDS, np.uint32)
        self.set_seed(seed)

    @property
    def sample_kind(self) -> SampleKind:
        return "Rounding" if self._rounding else "Rejection"

    def set_seed(self, seed: int) -> None:
        """R's ``set.seed``: start again from ``seed``, with the same ``sample_kind``.

        Parameters
        ----------
        seed : int
            Any of R's integers, from -(2^31 - 1) to 2^31 - 1.

        Examples
        --------
        >>> stream = RNG(7)
        >>> stream.set_seed(1)
        >>> stream.sample(range(1, 11), 3).tolist()
        [9, 4, 7]
        """
        if type(seed) is not int or abs(seed) > LARGEST_SEED:
            seed = whole_number(seed, "seed", least=-LARGEST_SEED, most=LARGEST_SEED)
        kernels().seed_state(self._state, seed)

    def runif(self, n: int, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Floats:
        """R's ``runif``: an array of uniform draws.

        Parameters
        ----------
        n : int
            How many numbers to draw.
        min, max : float or array
            The limits. Vectors are recycled.

        Examples
        --------
        >>> RNG(1).runif(2, 0, 10).round(4).tolist()
        [2.6551, 3.7212]
        """
        n = _count(n, "n")
        start, end = _parameter(min, "min", n), _parameter(max, "max", n)
        return self._draw(kernels().fill_uniform, n, start, end - start, "max - min")

    def rnorm(self, n: int, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Floats:
        """R's ``rnorm``: an array of normal draws.

        Parameters
        ----------
        n : int
            How many numbers to draw.
        mean, sd : float or array
            The mean and the standard deviation. Vectors are recycled.

        Examples
        --------
        >>> RNG(1).rnorm(2, sd=2).round(4).tolist()
        [-1.2529, 0.3673]
        """
        n = _count(n, "n")
        centre, spread = _parameter(mean, "mean", n), _parameter(sd, "sd", n)
        return self._draw(kernels().fill_normal, n, centre, spread, "sd")

    def rexp(self, n: int, rate: ArrayLike = 1.0) -> Floats:
        """R's ``rexp``: an array of exponential draws.

        Parameters
        ----------
        n : int
            How many numbers to draw.
        rate : float or array
            The mean is ``1 / rate``. A vector is recycled.

        Examples
        --------
        >>> RNG(1).rexp(2).round(4).tolist()
        [0.7552, 1.1816]
        """
        n = _count(n, "n")
        if np.any((rates := _parameter(rate, "rate", n)) <= 0):
            raise InputError("rate must be above 0")
        return self._draw(kernels().fill_exponential, n, 0.0, 1 / rates, "1 / rate")

    def rbinom(self, n: int, size: ArrayLike, prob: ArrayLike) -> Ints:
        """R's ``rbinom``: an array of counts of successes.

        Parameters
        ----------
        n : int
            How many numbers to draw.
        size : int or array
            The number of trials, at most 5e7. A vector is recycled.
        prob : float or array
            The chance of success in each trial. A vector is recycled.

        Examples
        --------
        >>> RNG(1).rbinom(3, 10, 0.5).tolist()
        [4, 4, 5]
        """
        draws = np.empty(_count(n, "n"), np.int64)
        sizes = _bounded(size, "size", len(draws), _MOST_TRIALS)
        if (sizes % 1).any():
            raise InputError("size must hold whole numbers")
        kernels().fill_binomial(self._state, draws, sizes, _bounded(prob, "prob", len(draws), 1))
        return draws

    def rpois(self, n: int, lambda_: ArrayLike) -> Ints:
        """R's ``rpois``: an array of Poisson counts.

        Parameters
        ----------
        n : int
            How many numbers to draw.
        lambda_ : float or array
            The mean, at most 1e15. A vector is recycled.

        Examples
        --------
        >>> RNG(1).rpois(3, 4).tolist()
        [3, 3, 4]
        """
        draws = np.empty(_count(n, "n"), np.int64)
        kernels().fill_poisson(
            self._state, draws, _bounded(lambda_, "lambda_", len(draws), _LARGEST_MEAN)
        )
        return draws

    def sample(
        self,
        population: Any,
        size: float | None = None,
        replace: bool = False,
        prob: VectorLike | None = None,
    ) -> NDArray[Any]:
        """R's ``sample``: ``size`` items of a sequence, or all of them shuffled, as an array.

        Parameters
        ----------
        population : sequence
            ``range(n)`` gives positions from 0, and ``range(1, n + 1)`` gives R's ``sample(n)``.
        size : float, optional
            How many items to draw. A fraction is rounded down, as in R. Default: all.
        replace : bool
            Whether an item can be drawn again.
        prob : array, optional
            A weight for each item. The weights need not sum to 1.

        Examples
        --------
        >>> RNG(1).sample(range(1, 11), 3).tolist()
        [9, 4, 7]
        """
        items = as_population(population)
        n = len(items)
        count = _count(n if size is None else size, "size")
        if not flag(replace, "replace") and count > n:
            raise InputError(f"size is {count}, but the population has {n} items and replace=False")
        if count and not n:
            raise InputError("population is empty")
        if prob is None:
            drawn = draw_unweighted(self._state, n, count, replace, self._rounding)
        else:
            chances = as_probabilities(prob, n, needed=1 if replace else count or 1)
            drawn = draw_weighted(self._state, chances, count, replace, self._rounding)
        if not isinstance(items, range):
            return items[drawn]
        if items.step != 1 and n > 1:
            drawn *= items.step
        if items.start:
            drawn += items.start
        return drawn

    def _draw(
        self, fill: Callable[..., None], n: int, shift: Any, spread: Any, name: str
    ) -> Floats:
        """``shift + spread * draw``. As in R, a spread of zero uses no random number."""
        if type(shift) is type(spread) is float and 0 < spread < math.inf:
            draws = np.empty(n)
            fill(self._state, draws, shift, spread)
            return draws
        if not np.all((spread >= 0) & np.isfinite(spread)):
            raise InputError(f"{name} must be finite and not negative")
        draws, spread = np.full(n, shift), np.full(n, spread)
        varying = spread > 0
        draws[varying] += spread[varying] * self._draw(fill, varying.sum(), 0.0, 1.0, name)
        return draws

    def __copy__(self) -> RNG:
        twin = RNG.__new__(RNG)
        twin.__setstate__(vars(self))
        return twin

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _state=state["_state"].copy())

    def __repr__(self) -> str:
        return f"<RNG: Mersenne-Twister, Inversion, {self.sample_kind}>"


Seed: TypeAlias = RNG | int | None


def as_rng(rng: Seed) -> RNG:
    """The stream itself, the stream after ``set.seed(rng)``, or for None an unpredictable one."""
    if isinstance(rng, RNG):
        return rng
    if rng is None:
        return RNG(secrets.randbits(31))
    try:
        return RNG(rng)
    except InputError as error:
        raise InputError(f"rng must be a pyimpl.RNG or a seed, and a {error}") from None


def _count(value: Any, name: str) -> int:
    if type(value) is int and 0 <= value <= _MOST_DRAWS:
        return value
    if isinstance(value, bool):
        raise InputError(f"{name} must be a number, not {value}")
    return int(number(value, name, least=0, most=_MOST_DRAWS))


def _bounded(given: Any, name: str, n: int, most: int) -> Floats:
    values = np.atleast_1d(_parameter(given, name, n))
    if ((values < 0) | (values > most)).any():
        raise InputError(f"{name} must be from 0 to {most}")
    return values


def _parameter(given: Any, name: str, n: int) -> Any:
    """A finite float, or a vector of them recycled to length ``n``."""
    if type(given) is float and math.isfinite(given):
        return given
    if type(given) is int or np.ndim(given) == 0:
        return number(given, name)
    values = np.asarray(given)
    if values.dtype.kind not in "fiub" or values.ndim > 1 or not values.size:
        raise InputError(f"{name} must be a number or a vector of numbers")
    if not np.isfinite(values).all():
        raise InputError(f"{name} has a missing or infinite value")
    return np.tile(values.astype(np.float64), math.ceil(n / values.size))[:n]
