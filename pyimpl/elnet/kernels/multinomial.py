"""The multinomial family, for weights that sum to 1.

A class's MEAN is exp(LINK), and the first class's SPARE is the sum of those over the classes.
"""

from pyimpl._types import Floats
from pyimpl.elnet.kernels.columns import apply_changes, find_gradients
from pyimpl.elnet.kernels.dispatch import part, small_part, version
from pyimpl.elnet.kernels.elementary import exp, log
from pyimpl.elnet.kernels.likelihood import LEAST_PROBABILITY, clipped
from pyimpl.elnet.kernels.passes import descend, remember_slopes, slopes_moved, total_of, with_model
from pyimpl.elnet.kernels.state import (
    ACTIVE,
    BETA,
    BETA_BEFORE,
    CHANGE,
    GRADIENT,
    INTERCEPT,
    LINK,
    LOWER,
    MEAN,
    MEASURED_RESIDUAL,
    PENALTY,
    RESIDUAL,
    RESPONSE,
    RUNNING,
    SLOPE,
    SPARE,
    STRONG,
    TARGET,
    TOTAL_RESIDUAL,
    TOTAL_WEIGHT,
    UPPER,
    WEIGHT,
    WORKING_WEIGHT,
    Gaussian,
    Gram,
    GroupedMultinomial,
    MultiGaussian,
    Multinomial,
    State,
    Work,
)
from pyimpl.elnet.kernels.steps import deviance_ratio, linearise, take_step

LARGEST_LINK = 250.0  # R: glmnet.control()$exmx
_LEAST_ODDS = LEAST_PROBABILITY / (1 - LEAST_PROBABILITY)
_LEAST_BOUND = 1e-6  # on the variance of any class in any row


@version(linearise, Multinomial, GroupedMultinomial)
def _linearise(state: State, work: Work) -> None:
    for response in range(len(work.rows)):
        _exponentiate(work.rows[response], work.rows[0, SPARE])
    _set_residuals(work.rows)


@version(take_step, Multinomial)
def _step_each_class(state: State, work: Work, first: bool) -> bool:
    """A Newton step for each class in turn, with the others held."""
    sums, settled, state.saturated = work.rows[0, SPARE], True, True
    for response in range(len(work.rows)):
        terms, rows = work.terms[response], work.rows[response]
        weight = work.totals[TOTAL_WEIGHT, response] = _weigh(rows, sums)
        if weight <= LEAST_PROBABILITY or state.status != RUNNING:
            continue
        state.response, state.saturated, before = response, False, work.totals[INTERCEPT, response]
        remember_slopes(state, terms, work.sets)
        descend(state, with_model(work, Gaussian()), STRONG)
        change = work.totals[INTERCEPT, response] - before
        if weight * change * change > state.tolerance or slopes_moved(state, terms, work.sets):
            settled = False
        _exponentiate_within_odds(rows, sums)
    for position in range(state.n_active):
        _recentre(state, work.terms, work.totals[TARGET], work.sets[ACTIVE, position])
    _set_residuals(work.rows)
    return settled


@version(take_step, GroupedMultinomial)
def _step_all_classes(state: State, work: Work, first: bool) -> bool:
    """One bound on the curvature serves every row and class, so this is a multi-response
    least-squares step. Centred columns leave its intercepts a closed form.
    """
    rows, totals, n_classes = work.rows, work.totals, len(work.rows)
    bound, settled = 2.0 * _largest_variance(rows), True
    state.saturated = bound < 2.0 * _LEAST_BOUND
    if state.saturated:
        return True
    for response in range(n_classes):
        own, total = rows[response], 0.0
        remember_slopes(state, work.terms[response], work.sets)
        for i in range(own.shape[1]):
            own[RESIDUAL, i] = own[MEASURED_RESIDUAL, i] = own[RESIDUAL, i] * (1.0 / bound)
            total += own[RESIDUAL, i]
        totals[TOTAL_RESIDUAL, response] = total
        if state.moves_intercept:
            totals[INTERCEPT, response] += total
            settled = settled and total * total <= state.tolerance
    lasso, ridge = state.lasso, state.ridge
    state.lasso, state.ridge = lasso / bound, ridge / bound
    if work.model.gram.matrix.size:
        _descend_by_gram(state, with_model(work, MultiGaussian()), work.model.gram)
    else:
        descend(state, with_model(work, MultiGaussian()), STRONG)
    state.lasso, state.ridge = lasso, ridge
    for response in range(n_classes):
        own = rows[response]
        level = total_of(own, RESIDUAL) if state.moves_intercept else 0.0
        for i in range(own.shape[1]):
            if own[WEIGHT, i] > 0.0:
                fall = own[MEASURED_RESIDUAL, i] - own[RESIDUAL, i]
                own[LINK, i] += level + fall / own[WEIGHT, i]
        _exponentiate_within_odds(own, rows[0, SPARE])
        settled = settled and not slopes_moved(state, work.terms[response], work.sets)
    _set_residuals(rows)
    return settled


@part
def _descend_by_gram(state: State, work: Work, gram: Gram) -> None:
    """Read x only before and after the passes, however many they are."""
    terms, totals, sets = work.terms, work.totals, work.sets
    for position in range(state.n_strong):
        k = sets[STRONG, position]
        find_gradients(state, work, k)
        for response in range(len(terms)):
            terms[response, GRADIENT, k] = totals[SLOPE, response]
    descend(state, Work(work.model, gram, terms, work.rows, totals, sets, work.stop), STRONG)
    for position in range(state.n_active):
        k = sets[ACTIVE, position]
        for response in range(len(terms)):
            totals[CHANGE, response] = terms[response, BETA, k] - terms[response, BETA_BEFORE, k]
        apply_changes(state, work, k)


@version(deviance_ratio, Multinomial, GroupedMultinomial)
def _deviance_ratio(state: State, work: Work) -> float:
    rows, loss, at_the_floor = work.rows, 0.0, False
    for response in range(len(rows)):
        own, sums = rows[response], rows[0, SPARE]
        for i in range(len(sums)):
            share = own[MEAN, i] / sums[i]
            loss -= own[WEIGHT, i] * own[RESPONSE, i] * log(share)
            at_the_floor |= share < 1.01 * LEAST_PROBABILITY and own[WEIGHT, i] > 0.0
    state.separated = state.separated or at_the_floor
    return 1.0 - (loss - state.saturated_loss) / state.null_deviance


@part
def _exponentiate(rows: Floats, sums: Floats) -> None:
    for i in range(len(sums)):
        new = exp(clipped(rows[LINK, i], LARGEST_LINK))
        sums[i] += new - rows[MEAN, i]
        rows[MEAN, i] = new


@part
def _exponentiate_within_odds(rows: Floats, sums: Floats) -> None:
    """R keeps a class's odds against the others from passing those of the least probability."""
    for i in range(len(sums)):
        others = sums[i] - rows[MEAN, i]
        new = exp(clipped(rows[LINK, i], LARGEST_LINK))
        rows[MEAN, i] = min(max(new, others * _LEAST_ODDS), others / _LEAST_ODDS)
        sums[i] = others + rows[MEAN, i]


@part
def _set_residuals(rows: Floats) -> None:
    """From sums that are made afresh."""
    sums = rows[0, SPARE]
    for i in range(len(sums)):
        sums[i] = 0.0
    for response in range(len(rows)):
        means = rows[response, MEAN]
        for i in range(len(sums)):
            sums[i] += means[i]
    for response in range(len(rows)):
        own = rows[response]
        for i in range(len(sums)):
            own[RESIDUAL, i] = own[WEIGHT, i] * (own[RESPONSE, i] - own[MEAN, i] / sums[i])


@part
def _weigh(rows: Floats, sums: Floats) -> float:
    """Set one class's working weights and residuals, and return the total weight."""
    total = 0.0
    for i in range(len(sums)):
        share = rows[MEAN, i] / sums[i]
        share = 0.0 if share < LEAST_PROBABILITY else share
        share = 1.0 if share > 1.0 - LEAST_PROBABILITY else share
        rows[WORKING_WEIGHT, i] = rows[WEIGHT, i] * share * (1.0 - share)
        rows[RESIDUAL, i] = rows[WEIGHT, i] * (rows[RESPONSE, i] - share)
        total += rows[WORKING_WEIGHT, i]
    return total


@part
def _largest_variance(rows: Floats) -> float:
    sums, variances, largest = rows[0, SPARE], rows[1, SPARE], 0.0
    for response in range(len(rows)):
        means = rows[response, MEAN]
        for i in range(len(sums)):
            share = means[i] / sums[i]
            variances[i] = max(variances[i] * (response > 0), share * (1.0 - share))
    for i in range(len(sums)):
        largest = max(largest, variances[i] * (rows[0, WEIGHT, i] > 0.0))
    return largest


@part
def _recentre(state: State, terms: Floats, ordered: Floats, k: int) -> None:
    """Adding one number to all of a predictor's coefficients leaves the fit as it is. Add the one
    that makes the penalty least, within the limits.
    """
    n_classes, total = len(terms), 0.0
    for response in range(n_classes):
        value, place = terms[response, BETA, k], response
        while place > 0 and ordered[place - 1] > value:
            ordered[place] = ordered[place - 1]
            place -= 1
        ordered[place], total = value, total + value
    centre = total / n_classes
    if terms[0, PENALTY, k] > 0.0:
        centre = _penalty_centre(ordered, centre, state.alpha)
        centre = min(centre, ordered[0] - terms[0, LOWER, k])
        centre = max(centre, ordered[n_classes - 1] - terms[0, UPPER, k])
    for response in range(n_classes):
        terms[response, BETA, k] -= centre


@small_part
def _penalty_centre(ordered: Floats, mean: float, alpha: float) -> float:
    """The median for the lasso, the mean for ridge, and between them for the elastic net."""
    count = len(ordered)
    if alpha == 1.0:
        return 0.5 * (ordered[(count - 1) // 2] + ordered[count // 2])
    for below in range(count):
        # Where the penalty would be level, if so many values lay below it.
        level = mean + alpha / (1.0 - alpha) * (count - 2 * below) / count
        if level <= ordered[below]:
            return max(level, ordered[max(below - 1, 0)])
    return ordered[count - 1]
