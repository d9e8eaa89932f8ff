"""The Python side of each R script, and the cases that pair them."""

from collections.abc import Callable, Sequence
from typing import Any, Final

import numpy as np
import pandas as pd

import pyimpl
from parity.cases import AGREEMENT, Case, Expectation, Inputs, RIsWrong, r_script
from parity.comparison.rules import coefficients, same_units
from parity.comparison.subsets import tied_subsets

SUMMARY = ["which", "rss", "rsq", "adjr2", "cp", "bic"]
MODELS = [*SUMMARY, "coef", "predicted"]
EVERYTHING = [*MODELS, "terms"]
CRITERIA: Final = ("adjr2", "cp", "aic", "aicc", "bic")

RULES = [
    tied_subsets("which"),
    coefficients("coef"),
    same_units("predicted", scale=".y_sd"),
    same_units("rsq", "adjr2", scale=1.0),
    same_units("cp", "aic", "aicc", "bic", scale=".n"),
    same_units("rss"),
]


def by_matrix(x: pd.DataFrame, y: Any, options: Inputs, wanted: Sequence[str]) -> dict[str, Any]:
    return quantities(pyimpl.regsubsets(x, y, **options), x.head(2), wanted)


def by_formula(
    formula: str, data: pd.DataFrame, options: Inputs, wanted: Sequence[str]
) -> dict[str, Any]:
    used = pyimpl.model_matrix(formula, data, subset=options.get("subset")).index
    return quantities(pyimpl.regsubsets(formula, data, **options), data.loc[used[:2]], wanted)


def quantities(fit: Any, newdata: pd.DataFrame, wanted: Sequence[str]) -> dict[str, Any]:
    summary = fit.summary()
    sizes = summary.rss.index.to_series()
    subsets = list(zip(sizes, sizes.groupby(level=0).cumcount() + 1, strict=True))
    found = {name: getattr(summary, name).to_numpy() for name in SUMMARY[1:]}
    found |= {name: getattr(summary, name).reset_index(drop=True) for name in ("which", "outmat")}
    found["terms"] = fit.xnames
    if "coef" in wanted:
        models = [fit.coef(size, rank=rank) for size, rank in subsets]
        found["coef"] = pd.concat(models, axis=1).reindex(fit.xnames).fillna(0.0)
        found["predicted"] = np.transpose([fit.predict(newdata, s, rank=r) for s, r in subsets])
    return {name: found[name] for name in wanted}


def lecture(data: pd.DataFrame) -> dict[str, Any]:
    fits = {
        method: pyimpl.regsubsets("Salary ~ .", data, nvmax=19, method=method)
        for method in ("exhaustive", "forward", "backward")
    }
    full = fits["exhaustive"].summary()
    sizes = {"adjr2": full.adjr2.idxmax(), "cp": full.cp.idxmin(), "bic": full.bic.idxmin()}
    return {
        "sizes": pd.Series(sizes),
        "bic_model": fits["exhaustive"].coef(full.bic.index[int(full.bic.argmin())]),
        **{method: fit.coef(7) for method, fit in fits.items()},
    }


def by_criteria(x: pd.DataFrame, y: Any, options: Inputs) -> dict[str, Any]:
    fit = pyimpl.regsubsets(x, y, **options)
    table = fit.criteria()
    sizes = pd.Series({criterion: fit.choose(criterion).size for criterion in CRITERIA})
    return {**{name: table[name].to_numpy() for name in CRITERIA}, "sizes": sizes}


def by_validation(x: pd.DataFrame, y: Any, options: Inputs, split: Inputs) -> dict[str, Any]:
    validate = pyimpl.holdout_regsubsets if "train" in split else pyimpl.cv_regsubsets
    choice = validate(x, y, **split, **options)
    return {
        "scores": choice.scores.to_numpy(),
        "size": choice.size,
        "predicted": choice.predict(x.head(3)),
    }


def search_case(
    name: str,
    problem: Callable[[], Inputs],
    wanted: Sequence[str] = EVERYTHING,
    expect: Expectation = AGREEMENT,
    *,
    formula: str | None = None,
    **options: Any,
) -> Case:
    """``problem`` gives x and y, or the data of ``formula``; and any options that are data."""
    given = {"wanted": list(wanted), **({"formula": formula} if formula else {})}
    script = _script("leaps.R", "quantities.R", formula=bool(formula))
    port = by_formula if formula else by_matrix
    return Case(f"regsubsets/{name}", script, port, _inputs(problem, options, given), RULES, expect)


def by_brute_force(reason: str, *, r_says: str | None = None, formula: bool = False) -> RIsWrong:
    return RIsWrong(reason, _script("brute_force.R", "quantities.R", formula=formula), r_says)


def criteria_case(name: str, problem: Callable[[], Inputs], **options: Any) -> Case:
    script = _script("models.R", "criteria.R")
    return Case(f"regsubsets/{name}", script, by_criteria, _inputs(problem, options, {}), RULES)


def validation_case(name: str, problem: Callable[[], Inputs], **options: Any) -> Case:
    """``problem`` also gives ``split``: either ``train``, ``foldid``, or ``rng`` and ``nfolds``."""
    script = _script("models.R", "validation.R")
    return Case(f"regsubsets/{name}", script, by_validation, _inputs(problem, options, {}), RULES)


def _script(*names: str, formula: bool = False) -> str:
    """The R files ``names``, after one that reads the inputs."""
    return r_script(__file__, "../scales.R", "formula.R" if formula else "matrix.R", *names)


def _inputs(problem: Callable[[], Inputs], options: Inputs, more: Inputs) -> Callable[[], Inputs]:
    def inputs() -> Inputs:
        given = problem()
        return {**given, **more, "options": {**given.get("options", {}), **options}}

    return inputs
