"""Model-selection criteria of a least-squares fit, on R's scales.

Each takes numbers or arrays: ``rss`` is the (weighted) residual sum of squares, ``n`` the number of
rows and ``n_coef`` the number of coefficients, the intercept included. A fit with no residual
gives an infinite value or NaN, as in R, and no warning.
"""

from typing import TypeAlias

import numpy as np

from pyimpl._types import Floats, Ints

Numbers: TypeAlias = float | Floats | Ints

_quiet = np.errstate(divide="ignore", invalid="ignore")


@_quiet
def adjusted_r_squared(
    rss: Numbers, n: int, n_coef: Numbers, *, null_rss: float, intercept: bool = True
) -> Floats:
    """``null_rss`` is that of the intercept alone, or the sum of squares of y without one."""
    return 1 - np.divide(rss, null_rss) * np.divide(n - intercept, n - n_coef)


@_quiet
def mallows_cp(rss: Numbers, n: int, n_coef: Numbers, *, sigma2: float) -> Floats:
    """``sigma2`` estimates the error variance, usually from the model with every predictor."""
    return np.divide(rss, sigma2) - n + 2 * n_coef


def weighted_rows(weights: Floats | None, n_rows: int) -> int:
    """The rows of positive weight, which are the ``n`` of a likelihood."""
    return n_rows if weights is None else int(np.count_nonzero(weights))


def sum_log_weights(weights: Floats | None) -> float:
    """The ``log_weights`` of a likelihood."""
    return 0.0 if weights is None else float(np.log(weights[weights > 0]).sum())


@_quiet
def log_likelihood(rss: Numbers, n: int, *, log_weights: float = 0.0) -> Floats:
    """R's ``logLik``. ``n`` counts the rows of positive weight; ``log_weights`` sums their logs."""
    return (log_weights - n * (np.log(2 * np.pi) + 1 + np.log(rss / n))) / 2


def aic(
    rss: Numbers, n: int, n_coef: Numbers, *, k: float = 2.0, log_weights: float = 0.0
) -> Floats:
    """R's ``AIC``, which counts the error variance as one more parameter."""
    return k * (n_coef + 1) - 2 * log_likelihood(rss, n, log_weights=log_weights)


def bic(rss: Numbers, n: int, n_coef: Numbers, *, log_weights: float = 0.0) -> Floats:
    """R's ``BIC``."""
    return aic(rss, n, n_coef, k=np.log(n), log_weights=log_weights)


def aicc(rss: Numbers, n: int, n_coef: Numbers, *, log_weights: float = 0.0) -> Floats:
    """R's ``AIC`` with the small-sample correction for the same count of parameters."""
    return aic(rss, n, n_coef, log_weights=log_weights) + small_sample_correction(n, n_coef + 1)


@_quiet
def small_sample_correction(n: int, n_parameters: Numbers) -> Floats:
    """What AICc adds to AIC. It is infinite with too few rows, so such a model never wins."""
    return 2 * n_parameters * (n_parameters + 1) / np.maximum(n - n_parameters - 1, 0)


@_quiet
def extract_aic(
    rss: Numbers, n: int, n_coef: Numbers, *, k: float = 2.0, scale: float = 0.0
) -> Floats:
    """R's ``extractAIC``: AIC without its constant, or Mallows' Cp if the variance is ``scale``."""
    misfit = np.divide(rss, scale) - n if scale > 0 else n * np.log(rss / n)
    return misfit + k * n_coef
