"""R's ``step``."""

from collections.abc import Mapping

import numpy as np

from pyimpl import _inputs
from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._printing import format_table
from pyimpl.formula import ModelFrame, Terms
from pyimpl.linear.model import LinearModel
from pyimpl.linear.regression import Fit, check_regression, count_rows
from pyimpl.linear.rules import Criterion
from pyimpl.linear.scope import INCOMPLETE_ROWS, frame_for, read_scope
from pyimpl.linear.search import (
    DIRECTIONS,
    Direction,
    Search,
    Visit,
    anova_table,
    last_terms,
    moves_table,
)
from pyimpl.linear.source import Source
from pyimpl.linear.space import Fits

_RISE = 1e-7  # a move that turns out this much worse ends the search


@any_frame
def step(
    fit: Fit,
    scope: str | Mapping[str, str] | None = None,
    *,
    direction: Direction | None = None,
    k: float = 2.0,
    scale: float = 0.0,
    steps: int = 1000,
    trace: bool | int = False,
) -> Fit:
    """Choose a model by AIC, one term at a time, as ``stats::step`` (R 4.5.3) does.

    Parameters
    ----------
    fit : result of lm or glm
        The model to start from.
    scope : str or dict, optional
        The largest formula, or ``{"lower": ..., "upper": ...}``. In these, ``.`` means the terms
        of ``fit``.
    direction : {"both", "backward", "forward"}, optional
        The default is "both" with a scope, and "backward" without one.
    k : float
        The price of a coefficient. ``log(n)`` gives BIC.
    scale : float
        A known error variance, which gives Mallows' Cp. 0 means that it is estimated.
    steps : int
        The most moves.
    trace : bool
        Print each model and its moves.

    Returns
    -------
    The chosen fit. Its ``anova`` lists the moves.

    Notes
    -----
    Departures from R: nothing is printed unless ``trace`` is set, and a scope whose variables are
    missing in rows that ``fit`` uses is refused, where R compares models on different rows.

    Examples
    --------
    >>> from pyimpl import dataset, lm, step
    >>> step(lm("mpg ~ .", dataset("mtcars"))).formula
    'mpg ~ wt + qsec + am'
    """
    check_regression(fit)
    default: Direction = "backward" if scope is None else "both"
    direction = _inputs.one_of(default if direction is None else direction, "direction", DIRECTIONS)
    steps = _inputs.whole_number(steps, "steps", least=0)
    trace = _inputs.whole_number(int(trace) if isinstance(trace, bool) else trace, "trace", least=0)
    aic = fit.extract_aic(scale=scale, k=k).aic
    if not aic < np.inf:
        family = getattr(fit, "family", "")
        cause = f"the {family} family has no likelihood" if family.startswith("quasi") else None
        if family == "poisson":
            cause = "a Poisson likelihood needs a response of whole numbers"
        raise InputError(
            f"fit has no finite AIC, since {cause or 'its likelihood is undefined'}, so step "
            "cannot proceed: compare models with drop1(fit, test='F')"
        )
    if aic == -np.inf:
        raise InputError("fit has no residuals, so its AIC is -infinity and step cannot proceed")

    source, start = fit._source, fit._frame.terms
    bounds = read_scope(scope, start)
    frame = frame_for(bounds.upper, source, fit._frame)
    rule = fit._criterion(scale=scale, k=k)
    search = Search(frame, bounds, start, direction, models=fit._models(frame, scale))
    path = list(search.run(rule, steps))
    accepted = _until_rise(path, rule)
    path = path[: len(accepted) + 1]
    _check_same_rows(path, source, frame)
    if trace:
        is_glm = not isinstance(fit, LinearModel)
        print("\n\n".join(_describe(visit, search, rule, deviance=is_glm) for visit in accepted))
    if len(accepted) < len(path):
        message = f"as in R, the move {path[-1].change!r} was kept though it raised {rule.name}"
        warn(message)
    return fit._refit(source, frame, last_terms(path), anova_table(accepted, rule, fit.nobs))


def _check_same_rows(path: list[Visit], source: Source, frame: ModelFrame) -> None:
    """Without one of its variables, a model may gain the rows in which that was missing."""

    def gains_rows(terms: Terms) -> bool:
        return count_rows(source.frame(terms)) != count_rows(frame)

    if not frame.n_dropped or not gains_rows(frame.terms.with_terms([])):
        return
    for visit in path[1:]:
        if gains_rows(visit.terms):
            raise InputError(
                f"the number of rows in use has changed at the step {visit.change!r}: "
                + INCOMPLETE_ROWS
            )


def _until_rise(path: list[Visit], rule: Criterion) -> list[Visit]:
    """A move can disappoint if it changes how a factor is coded, or a glm's dispersion."""
    values = rule.value(Fits.join([visit.fit for visit in path]))
    rises = np.flatnonzero(values[1:] > values[:-1] + _RISE)
    return path[: rises[0] + 1] if len(rises) else path


def _describe(visit: Visit, search: Search, rule: Criterion, *, deviance: bool) -> str:
    """The model and its moves, best first, as R's trace shows them."""
    table = moves_table(visit, search, rule, deviance=deviance)
    heading = f"{'Step' if visit.change else 'Start'}:  AIC={rule.value(visit.fit)[0]:.2f}"
    ranked = format_table(table.sort_values(rule.name, kind="stable"), 5, na="")
    return f"{heading}\n{visit.terms}\n\n{ranked}"
