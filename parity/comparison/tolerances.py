"""Every tolerance and floor, each with its reason."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tolerance:
    """How many digits of agreement the worst entry must show."""

    digits: float
    reason: str


OWN_PORTS = Tolerance(9, "pyimpl does R's arithmetic in another order, so only rounding differs.")
USER_PORTS = Tolerance(6, "Beyond any convention's effect, and within a converged solver's reach.")

# Doubles carry just under 16 digits, so equal values are reported as 16.
ALL_DIGITS = 16.0

# An entry's error is |candidate - R| / max(|R|, floor). Floors are these fractions of a scale.

# For an unlabelled array. At 6 digits this forgives 1e-14 of the largest entry, which is noise.
UNKNOWN_UNITS_FLOOR = 1e-8
# Not a fraction: at 6 digits it forgives 1e-8, so that 0.9 cannot hide beside 3e14.
MOST_UNKNOWN_UNITS_FLOOR = 1e-2
# Rounding leaves about 1e-16 of the largest entry. What is far smaller still, such as a p-value
# beside its statistic, was computed as it is and gets no floor.
TOO_SMALL_FOR_NOISE = 1e-20
# Entries share a unit, so one that is near zero is a difference of large ones and has their noise.
SAME_UNITS_FLOOR = 1e-3
# A model whose slopes are all zero has no scale of its own: it gets this much of the response's.
EMPTY_MODEL_SCALE = 1e-4

# Below this, a double that is whole is a count or an id. Above it, one may be whole by chance.
LARGEST_COUNT = 1e12

# Rows in any order are paired at each of these in turn, the last being that of 6 written digits.
# They decide which rows are compared, and excuse no difference.
PAIRING_TOLERANCES = 1e-12, 1e-9, 1e-6, 1e-5

# A few nudges of the inputs are a small sample of R's rounding, and Python has its own.
NOISE_MARGIN = 16.0
# R's answer has jumped, as at a threshold, if it moves by more than both of these: so much, and
# this fraction of its largest entry.
MOST_NOISE, MOST_RELATIVE_NOISE = 1e-8, 1e-13
# An entry that a nudge moves by less than this much of itself is ill-conditioned at worst.
SMOOTH_MOVE = 1e-6
# Rounding about zero stays below this fraction of the data, or that of numbers near one.
NOISE_ABOUT_ZERO, NOISE_OF_ONE = 1e-11, 1e-14

# An iterative solver's error is even over the standardised slopes, whatever their sizes. So
# the floor of a penalised fit is at least this fraction of the response's sd.
ITERATIVE_FLOOR = 2e-2

# Rounding turns two eigenvectors by about 1e-16 over their relative gap, so this leaves 10 digits.
TIED_COMPONENTS = 1e-6
# A singular value (or an eigenvalue of a covariance matrix) this far below the largest is zero.
NULL_COMPONENT = 1e-13
# Two subsets tie if their RSS differ by this fraction, or by its square times the total.
TIED_RSS = 1e-12

# How far apart two iterative fits of one model may stop, as a fraction of a standard error.
# Newton's steps end once the deviance changes by under 1e-8, and a step of 1e-4 standard errors
# changes it by that. Descent on a sum of squares ends at a relative change of about 1e-7, which
# is ten times as far, and a general optimiser with numerical gradients ten times as far again.
STOPPING = {"direct": 0.0, "newton": 1e-4, "descent": 1e-3, "search": 1e-2}
# R integrates the studentised range by a fixed rule, so its far tail is noise.
TUKEY_P_VALUES = 1e-8
# R finds a conditional odds ratio to about 1e-4, so this near 1 its side says nothing.
NO_ASSOCIATION = 1e-3
# An estimate may also be off by this many times what R's own moves when R iterates further.
UNCONVERGED_MARGIN = 2.0
# In standard errors. A fit that R left further from its optimum than this excuses nothing.
MOST_UNCONVERGED = 1e-2

# What a script computes from two iterative fits may lose this many of the digits that they share.
# A gap in the first three digits is never taken for noise.
DERIVED_MARGIN, LEAST_DERIVED_DIGITS = 1.0, 3.0

# Marking from a key. How far apart, relatively, two solvers of one iterative fit may stop.
SOLVERS_SURELY, SOLVERS_AS_A_RULE, SOLVERS_AT_WORST = 1e-4, 1e-3, 1e-2
# A small entry has the solver's error of this fraction of the largest, or of so many times itself.
ANSWER_FLOOR, MOST_ANSWER_FLOOR = 0.01, 30
# Of an answer's largest entry, or of 1 where the signs show that all its entries are noise.
ANSWER_NOISE = 1e-12
# A rounded answer with this many digits vouches for itself.
LEAST_ROUNDED_DIGITS = 3
# With fewer, rounding may move the largest entry by at most this fraction of it.
COARSEST_ROUNDING = 0.05
# A p-value below this may be given as 0.
ROUNDED_AWAY = 5e-4

# Computed inputs vary in their last digits with the CPU. This fraction of their scale is no change.
INPUT_ROUNDING = 1e-13
# A small entry may be the difference of large ones, but must keep this much of its own size too.
INPUT_CANCELLATION = 1e-9

# Another CPU may cost a result this many of its recorded digits, counted from at most 15.
SLIDE_MARGIN = 2.5

# One reordering of the rows is a single draw of R's rounding error, good to about this many digits.
SELF_DISAGREEMENT_MARGIN = 1.5
# Where R reproduces fewer digits of its own answer than this, there is nothing to agree with.
LEAST_REPRODUCIBLE_DIGITS = 4.0

# Diagnosis. These decide which cause is named, and never a verdict.
CLOSING = Tolerance(7, "Normal equations keep this much, and no rival convention comes near it.")
CLOSING_ITERATIVE = Tolerance(5, "A quasi-Newton solver at its tightest gives little more.")
CLOSING_ONE_NUMBER = Tolerance(9, "Among a thousand hypotheses, one may hit fewer by chance.")
CLOSING_SINGLE_PRECISION = Tolerance(3, "float32 has 7 digits, and centring can cost half of them.")
# A recomputed entry is judged against at least this fraction of the largest.
CLOSING_FLOOR = 1e-2
# A solver that stopped early has made all but this fraction of the possible descent.
UNFINISHED_OBJECTIVE = 1e-4
UNFINISHED_CURVE = Tolerance(2.5, "Errors of prediction move less than the slopes behind them.")
