"""cv.glmnet for the multinomial, multi-response and Cox families, sparse x and relaxed fits."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import Case, Inputs, Quantities, r_script
from parity.comparison.rules import coefficients, same_units
from parity.methods.data import MakeData
from parity.methods.glmnet.family_cases import EVERY_FAMILY, FAMILIES, PREPARE
from parity.methods.glmnet.family_problems import (
    COX,
    MULTINOMIAL,
    arguments,
    classes,
    lifetimes,
    random_problem,
    tables,
    thinned,
)
from parity.methods.glmnet.problems import WEIGHTS, inputs
from parity.methods.problems import by_row

SCRIPT = PREPARE + r_script(__file__, "families.R")
RULES = [coefficients("coef*"), same_units("cvsd")]


def port(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    cv = pyimpl.cv_glmnet(y=y, **arguments(x, options))

    def coefficients_at(s: str) -> Any:
        found = cv.coef(s)
        if found.ndim == 1:
            return found.to_numpy()[:, None]
        return tables({name: column.to_numpy()[:, None] for name, column in found.items()})

    fields = ("cvm", "cvsd", "nzero", "lambda_min", "lambda_1se", "name")
    quantities = {"lambda": cv.lambda_, **{name: getattr(cv, name) for name in fields}}
    quantities |= {f"coef_{rule}": coefficients_at(f"lambda.{rule}") for rule in ("min", "1se")}
    if cv.relaxed is not None:
        choices = ("lambda_min", "lambda_1se", "gamma_min", "gamma_1se")
        quantities["cvm_relaxed"] = cv.relaxed.cvm
        quantities["choices"] = [getattr(cv.relaxed, name) for name in choices]
    return quantities


def case(name: str, data: str | MakeData, options: Inputs) -> Case:
    made = inputs(
        data, {"nlambda": 15, "lambda.min.ratio": 0.03, "foldid": by_row(1, 2, 3), **options}
    )
    return Case(f"cv.glmnet/{name}", SCRIPT, port, made, RULES)


def draw(random: np.random.Generator, kind: str) -> Case:
    problem = random_problem(random, kind, least_rows=60)
    options, rows = problem["options"], problem["x"].index
    options["type.measure"] = str(random.choice(pyimpl.glmnet_measures(options["family"])))
    options["foldid"] = pd.Series(random.permutation(len(rows)) % random.integers(3, 6) + 1, rows)
    options["grouped"] = random.random() < 0.8
    options.setdefault("nlambda", 30)
    return Case("cv.glmnet/draw-families", SCRIPT, port, lambda: problem, RULES)


CASES = [
    *(
        case(
            f"{name}-{measure}",
            data,
            {**family, "type.measure": measure, "weights": WEIGHTS, "offset": offset},
        )
        for name, data, family, offset in FAMILIES
        for measure in pyimpl.glmnet_measures(family["family"])
    ),
    case(  # at the first lambda the links differ, but the probabilities are equal
        "multinomial-class-tied",
        classes("mtcars"),
        MULTINOMIAL | {"type.measure": "class", "alpha": 0, "intercept": False},
    ),
    case("cox-ungrouped", lifetimes("swiss"), COX | {"grouped": False}),
    case("cox-strata", lifetimes("swiss", late=True, strata=True), COX),
    case("sparse", thinned("swiss"), {"sparse": True}),
    case("sparse-cox", thinned(lifetimes("swiss")), COX | {"sparse": True}),
    *(
        case(f"relax-{name}", data, {**family, "relax": True})
        for name, data, family in EVERY_FAMILY
        if name in ("gaussian", "poisson", "mgaussian", "cox")
    ),
    case("relax-without-gamma-one", "wide", {"relax": True, "gamma": [0.5, 0]}),
    case("exclude-by-function", "swiss", {"exclude": "unrelated"}),
]
