"""The functions that assess a fit, on random problems of every family."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import Case, Inputs, Quantities, r_script
from parity.comparison.rules import same_units
from parity.methods.glmnet.family_problems import arguments, random_problem

SCRIPT = r_script(__file__, "../scales.R", "prepare.R", "shapes.R", "assessing.R")
RULES = [same_units("gradient", "curvature")]


def port(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    given = arguments(x, options)
    fit, weights = pyimpl.glmnet(y=y, **given), given.get("weights")
    newx = (x + np.roll(x, -1, axis=0) / 2) * 0.75
    s, offset = np.array([0.052, 0.37, 0.9]) * fit.lambda_[1], given.get("offset")
    assessed = pyimpl.assess_glmnet(fit, newx, y, weights=weights, s=s, newoffset=offset)
    found: dict[str, Any] = {"assessed": {k: each.to_numpy() for k, each in assessed.items()}}
    asked = {"s": s[1], "newoffset": offset}
    if fit.family in ("binomial", "multinomial") and y.ndim == 1:
        found["confusion"] = pyimpl.confusion_glmnet(fit, newx, y, **asked).to_numpy()
        if fit.family == "binomial":
            found["roc"] = pyimpl.roc_glmnet(fit, newx, y, **asked).to_numpy()
    if fit.family == "cox":
        found |= cox_functions(fit.predict(newx, **asked), y, weights, options["cox.ties"])
    return found


def cox_functions(link: Any, y: Any, weights: Any, ties: str) -> Quantities:
    gradient, curvature = pyimpl.coxgrad(link, y, weights, diag_hessian=True, cox_ties=ties)
    return {
        "deviance": pyimpl.coxnet_deviance(link, y, weights=weights, cox_ties=ties),
        "concordance": pyimpl.cindex(link, y, weights),
        "gradient": gradient,
        "curvature": curvature,
    }


def draw(random: np.random.Generator) -> Case:
    problem = random_problem(random, "assess", least_rows=40)
    problem["options"].setdefault("nlambda", 20)
    return Case("glmnet/draw-assess", SCRIPT, port, lambda: problem, RULES)
