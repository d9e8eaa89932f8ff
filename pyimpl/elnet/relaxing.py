"""The relaxed lasso: each set of predictors that a path chooses, fitted again without a penalty."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Ints
from pyimpl.elnet.path import Path, UnfittedError


def relaxed_path(path: Path, refit: Callable[[Ints], Path], maxp: int) -> Path:
    """``path``, with refits of its sets of up to ``maxp`` predictors. Each set is fitted once."""
    chosen = path.chosen()
    points = (chosen.sum(axis=1) <= maxp).nonzero()[0]
    if not len(points):
        raise InputError(f"no model on the path has maxp={maxp} predictors or fewer to relax")
    kept = path.only(points)
    intercepts, slopes, ratios = kept.intercepts.copy(), kept.slopes.copy(), kept.dev_ratio.copy()
    places = np.zeros(path.n_columns, dtype=np.intp)
    places[path.active] = np.arange(len(path.active))
    rows_of: dict[bytes, list[int]] = defaultdict(list)
    for row in chosen[points].any(axis=1).nonzero()[0]:
        rows_of[chosen[points[row]].tobytes()].append(row)
    warnings = []
    for rows in rows_of.values():
        slopes[rows] = intercepts[rows] = ratios[rows] = 0.0
        try:
            fit = refit(path.active[chosen[points[rows[0]]]])
        except UnfittedError:
            warnings.append(
                f"the model at lambda number {points[rows[0]] + 1} has no unpenalised fit that "
                "converges, so as in R its relaxed coefficients are all 0: try path=True"
            )
            continue
        for row in rows:
            slopes[row][..., places[fit.active]] = fit.slopes[-1]
        intercepts[rows], ratios[rows] = fit.intercepts[-1], fit.dev_ratio[-1]
        if fit.warning:
            warnings.append(f"in a relaxed fit, {fit.warning}, so some penalty is left")
    warning = next(iter(warnings), None)
    relaxed = replace(kept, intercepts=intercepts, slopes=slopes, dev_ratio=ratios, warning=warning)
    return replace(path, relaxed=relaxed)
