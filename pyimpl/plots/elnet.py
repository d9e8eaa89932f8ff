"""glmnet's coefficient paths and cross-validation curve."""

from typing import TYPE_CHECKING

import numpy as np

from pyimpl._errors import InputError
from pyimpl._inputs import flag, one_of
from pyimpl._types import Floats, Ints
from pyimpl.plots.canvas import ACCENT, axes_for, check_fit, literal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from pyimpl.elnet import CvGlmnet, Glmnet


def plot_glmnet(
    fit: "Glmnet",
    xvar: str = "lambda",
    *,
    label: bool = False,
    sign_lambda: int = -1,
    ax: "Axes | None" = None,
) -> "Axes":
    """R's ``plot(glmnet)``: each slope that is ever non-zero, with their count along the top.

    ``xvar`` is "lambda", "norm" or "dev". ``label`` names the curves, where R numbers them.
    """
    check_fit(fit, "Glmnet", "glmnet")
    one_of(xvar, "xvar", ("lambda", "norm", "dev"))
    label, path = flag(label, "label"), fit.path
    if xvar == "lambda":
        places, title = _log_lambda(fit.lambda_, sign_lambda)
    elif xvar == "norm":
        places, title = np.abs(path.slopes).sum(axis=1), "L1 Norm"
    else:
        places, title = fit.dev_ratio, "Fraction Deviance Explained"
    shown = np.isfinite(places)
    places, slopes = places[shown], path.slopes[shown]
    curves = [curve for curve in np.argsort(path.active) if slopes[:, curve].any()]
    names = [literal(name) for name in fit.settings.columns[path.active[curves]]]

    ax = axes_for(ax)
    lines = ax.plot(places, slopes[:, curves], linewidth=1, marker="o" if len(places) == 1 else "")
    for line, name, end in zip(lines, names, slopes[-1, curves], strict=True):
        line.set_label(name)
        if label:
            side = "left" if places[-1] >= places[0] else "right"
            ax.text(places[-1], end, f" {name} ", ha=side, va="center", size=7, c=line.get_color())
    if label:
        ax.margins(x=0.15)
    ax.set(xlabel=title, ylabel="Coefficients")
    _counts_on_top(ax, places, fit.df[shown])
    return ax


def plot_cv_glmnet(fit: "CvGlmnet", *, sign_lambda: int = -1, ax: "Axes | None" = None) -> "Axes":
    """R's ``plot(cv.glmnet)``: ``cvm`` and ``cvsd``, with lines at lambda.min and lambda.1se."""
    check_fit(fit, "CvGlmnet", "cv_glmnet")
    places, title = _log_lambda(fit.lambda_, sign_lambda)
    shown = np.isfinite(places)

    ax = axes_for(ax)
    ax.errorbar(
        places[shown], fit.cvm[shown], fit.cvsd[shown], fmt=".", c=ACCENT, ecolor="0.7", capsize=2
    )
    for place in places[fit.index.to_numpy()]:
        if np.isfinite(place):
            ax.axvline(place, color="0.3", linestyle=":")
    ax.set(xlabel=title, ylabel=fit.name)
    _counts_on_top(ax, places[shown], fit.nzero[shown])
    return ax


def _log_lambda(lambdas: Floats, sign: int) -> tuple[Floats, str]:
    one_of(sign, "sign_lambda", (-1, 1))
    if not lambdas.any():
        raise InputError("every lambda of the fit is 0, which has no place on a log scale")
    with np.errstate(divide="ignore"):
        return sign * np.log(lambdas), "Log(λ)" if sign > 0 else "-Log(λ)"


def _counts_on_top(ax: "Axes", places: Floats, counts: Ints) -> None:
    """Above each tick, the count at the first point of the path that has reached it."""
    direction = 1 if places[-1] >= places[0] else -1
    reached = np.maximum.accumulate(direction * places)

    def count_at(place: float, _: float) -> str:
        return str(counts[min(int(reached.searchsorted(direction * place)), len(counts) - 1)])

    ax.secondary_xaxis("top").xaxis.set_major_formatter(count_at)
