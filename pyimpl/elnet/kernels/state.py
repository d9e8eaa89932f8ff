"""What the solver works on. Vectors are packed into a few tables, since numba pays for each array
that a call passes on.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyimpl._types import Floats

GAUSSIAN, BINOMIAL, POISSON = range(3)

# Rows of ``Work.terms``, which has a column for each predictor. z = (x - CENTRE) * UNIT.
(
    CENTRE,
    UNIT,  # 0 for a predictor that is left out
    PENALTY,
    LOWER,
    UPPER,
    CURVATURE,
    GRADIENT,  # by Gram matrix: always current. Otherwise: its size, or a bound, when last measured
    FIRST_GRADIENT,  # by Gram matrix only
    BETA,
    BETA_BEFORE,  # at the start of the Newton step
    COARSE_STEP,  # x is about COARSE_CENTRE + COARSE_STEP * Work.coarse
    COARSE_CENTRE,
) = range(12)
TERM_FIELDS = 12

# Rows of ``Work.rows``, which has a column for each observation.
RESPONSE, WEIGHT, LINK, MEAN, WORKING_WEIGHT, RESIDUAL, MEASURED_RESIDUAL = range(7)
ROW_FIELDS = 7

# Rows of ``Work.sets``: two lists of predictors, and a mark for each predictor that is on them.
ACTIVE, STRONG, IS_ACTIVE, IS_STRONG = range(4)

# Why the path ended before its time.
RUNNING, OUT_OF_PASSES, TOO_MANY_ACTIVE, DIVERGED, INTERRUPTED = range(5)

SETTINGS = [
    ("family", np.int64),
    ("by_gram", np.bool_),
    ("all_strong", np.bool_),  # R's covariance mode
    ("exact_curvature", np.bool_),  # follow the working weights, as Newton's method does
    ("moves_intercept", np.bool_),
    ("alpha", np.float64),
    ("lambda_step", np.float64),  # 0 if the lambdas are supplied
    ("least_lambda", np.float64),  # the caller has no use for the path below it
    ("tolerance", np.float64),
    ("maxit", np.int64),
    ("dfmax", np.int64),
    ("pmax", np.int64),
    ("fdev", np.float64),
    ("devmax", np.float64),
    ("mnlam", np.int64),
    ("null_deviance", np.float64),  # halved, for weights that sum to 1
    ("saturated_loss", np.float64),
]
PROGRESS = [
    ("lasso", np.float64),  # lambda * alpha
    ("ridge", np.float64),  # lambda * (1 - alpha)
    ("intercept", np.float64),  # its change since the start
    ("total_working_weight", np.float64),
    ("explained", np.float64),  # the running R squared of a gaussian fit
    ("largest_move", np.float64),  # in this pass: curvature times squared change
    ("passes", np.int64),
    ("n_active", np.int64),
    ("n_strong", np.int64),
    ("n_points", np.int64),
    ("n_stored", np.int64),  # n_active at the last point that was completed
    ("status", np.int64),
    ("cycled", np.bool_),  # an active pass has run
    ("screened", np.bool_),  # GRADIENT holds bounds
]
STATE = np.dtype(SETTINGS + PROGRESS, align=True)
State: TypeAlias = Any  # one record of STATE
Members: TypeAlias = NDArray[np.uint32]  # unsigned, so that indexing needs no test for a minus


class Work(NamedTuple):
    matrix: Floats  # read-only: the Gram matrix of z (p, >= p), or the columns of x (p, n)
    coarse: NDArray[np.int16]  # (p, >= n), or empty if gradients are not screened
    terms: Floats  # (TERM_FIELDS, >= p)
    rows: Floats  # (ROW_FIELDS, n); empty with a Gram matrix
    sets: Members  # (4, p)
    stop: NDArray[np.bool_]  # (1,): another thread sets it to end the fit
