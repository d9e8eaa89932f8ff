"""What the solver works on. Vectors are packed into a few tables, since numba pays for each array
that a call passes on. A fit with several responses or classes has a set of tables for each.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyimpl._types import Floats

# Rows of ``Work.terms[response]``, with a column for each predictor. z = (x - CENTRE) * UNIT.
(
    CENTRE,
    UNIT,  # 0 for a predictor that is left out
    PENALTY,
    LOWER,
    UPPER,
    CURVATURE,
    GRADIENT,  # by Gram matrix: always current. Otherwise: it, or a bound, when last measured
    BETA,
    BETA_BEFORE,  # at the start of the Newton step
    PULL,  # of the first response only: the size of all the gradients, when last outside the set
    NEIGHBOURS,  # dense x: three rows for each list, with a block's products among its columns
) = range(11)
TERM_FIELDS = NEIGHBOURS + 6
# Sparse x uses those rows for: the weights that ``Sparse.weighted`` was made with, the total of
# its entries, and the change that the link does not yet have.
WEIGHED_AT, WEIGHTED_TOTAL, UNLINKED = range(NEIGHBOURS, NEIGHBOURS + 3)

# Rows of ``Work.rows[response]``, with a column for each observation.
(
    WORKING_WEIGHT,
    RESIDUAL,
    MEASURED_RESIDUAL,
    RESPONSE,
    WEIGHT,
    LINK,
    MEAN,  # multinomial and Cox: exp(LINK), up to a factor
    SPARE,  # each family's own
) = range(8)
ROW_FIELDS, GAUSSIAN_ROW_FIELDS = 8, 3

# Rows of ``Work.totals``, with a column for each response.
(
    INTERCEPT,  # its change since the start
    TOTAL_WEIGHT,  # of WORKING_WEIGHT
    TOTAL_RESIDUAL,  # sparse x only
    SLOPE,  # the next three describe the one predictor that is being updated
    TARGET,
    CHANGE,
) = range(6)
TOTAL_FIELDS = 6

# Rows of ``Work.sets``: two lists of predictors, and a mark for each predictor that is on them.
ACTIVE, STRONG, IS_ACTIVE, IS_STRONG = range(4)

# Why the solver returned before the end of the path.
RUNNING, OUT_OF_PASSES, TOO_MANY_ACTIVE, DIVERGED, INTERRUPTED, NEEDS_ROOM = range(6)

# What a gain in the share of deviance explained is divided by, to see if the path has levelled.
BY_ONE, BY_EXPLAINED, BY_UNEXPLAINED = range(3)

SETTINGS = [
    ("all_strong", np.bool_),  # R's covariance mode
    ("exact_curvature", np.bool_),  # follow the working weights, as Newton's method does
    ("moves_intercept", np.bool_),
    ("keeps_link", np.bool_),
    ("grouped", np.bool_),  # the penalty is on the length of a predictor's coefficients
    ("alpha", np.float64),
    ("lambda_step", np.float64),  # 0 if the lambdas are supplied
    ("least_lambda", np.float64),  # the caller has no use for the path below it
    ("thresh", np.float64),
    ("tolerance", np.float64),  # thresh, in the units of largest_move
    ("maxit", np.int64),
    ("dfmax", np.int64),
    ("pmax", np.int64),
    ("least_gain", np.float64),
    ("gain_span", np.int64),  # the gain is since this many points ago
    ("gain_divisor", np.int64),
    ("devmax", np.float64),
    ("mnlam", np.int64),
    ("null_deviance", np.float64),  # halved, for weights that sum to 1
    ("saturated_loss", np.float64),
]
PROGRESS = [
    ("lasso", np.float64),  # lambda * alpha
    ("ridge", np.float64),  # lambda * (1 - alpha)
    ("explained", np.float64),  # the running sum of squares that a gaussian fit explains
    ("largest_move", np.float64),  # in this pass: curvature times squared change
    ("passes", np.int64),
    ("response", np.int64),  # the one that a pass updates, unless they are grouped
    ("n_active", np.int64),
    ("n_strong", np.int64),
    ("weighing", np.int64),  # counts the sets of working weights, from 0
    ("known_active", np.int64),  # NEIGHBOURS holds the products of so many members of each list
    ("known_strong", np.int64),
    ("n_points", np.int64),
    ("n_stored", np.int64),  # n_active at the last point that was completed
    ("status", np.int64),
    ("still_from", np.int64),  # the first point at which rounding decides whether R goes on
    ("separated", np.bool_),  # multinomial: some class has had the least probability in some row
    ("unrelated", np.int64),  # from 1: a predictor that only rounding lets in or keeps out
    ("cycled", np.bool_),  # an active pass has run
    ("screened", np.bool_),  # PULL holds bounds
    ("saturated", np.bool_),  # every probability is as good as 0 or 1
]
STATE = np.dtype(SETTINGS + PROGRESS, align=True)
State: TypeAlias = Any  # one record of STATE
Members: TypeAlias = NDArray[np.uint32]  # unsigned, so that indexing needs no test for a minus


class Gram(NamedTuple):
    matrix: Floats  # read-only (p, >= p): the weighted cross-products of z


class Dense(NamedTuple):
    x: Floats  # read-only (p, n)
    coarse: NDArray[np.int16]  # (p, >= n), or empty if gradients are not screened
    coarse_scale: Floats  # (2, p): x is about coarse_scale[1] + coarse_scale[0] * coarse
    shares: NDArray[np.int16]  # (>= n,): room for a coarse copy of the residuals


class Sparse(NamedTuple):
    """Compressed columns, read-only. They are centred only in the sums."""

    starts: NDArray[np.uint64]  # (p + 1,)
    rows: Members
    values: Floats
    weighted: Floats  # room for the values times their rows' working weights


class Gaussian(NamedTuple):
    pass


class MultiGaussian(NamedTuple):
    pass


class Binomial(NamedTuple):
    pass


class Poisson(NamedTuple):
    pass


class Multinomial(NamedTuple):
    pass


class GroupedMultinomial(NamedTuple):
    gram: Gram  # for the passes within a step; empty where it would not pay


class Cox(NamedTuple):
    """Each stratum has a slot without events, and then one for each of its times of death."""

    slots: Members  # (3, n): a row is at risk after one and up to the next; its stratum's first
    deaths: Floats  # (n_slots,): how many have weight; -1 at the start of a stratum
    death_weights: Floats  # (n_slots,): their total
    sums: Floats  # (6, n_slots): room to work in
    centring: Floats  # (n,): each row's share in its stratum's mean link
    offset: Floats  # (>= n,); the solver's only
    stratified: bool
    efron: bool


class Work(NamedTuple):
    model: Any  # one of the families above
    design: Any  # Gram, Dense or Sparse
    terms: Floats  # (n_responses, TERM_FIELDS, >= p)
    rows: Floats  # (n_responses, ROW_FIELDS, >= n); empty with a Gram matrix
    totals: Floats  # (TOTAL_FIELDS, n_responses)
    sets: Members  # (4, p)
    stop: NDArray[np.bool_]  # (1,): another thread sets it to end the fit
