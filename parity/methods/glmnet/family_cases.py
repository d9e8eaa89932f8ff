"""glmnet's multinomial, multi-response and Cox families, sparse x, relaxed fits and assessment."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import BothRefuse, Case, Inputs, Quantities, r_script
from parity.comparison.rules import by_label, coefficients, same_units
from parity.methods.data import MakeData, complete
from parity.methods.glmnet.assessing_cases import cox_functions
from parity.methods.glmnet.family_problems import (
    COX,
    EFRON,
    GROUPED,
    MGAUSSIAN,
    MULTINOMIAL,
    arguments,
    by_row_and_class,
    classes,
    lifetimes,
    random_problem,
    tables,
    thinned,
    two_responses,
    wide_lifetimes,
)
from parity.methods.glmnet.problems import (
    BINOMIAL,
    FAMILY_DATA,
    OFFSET,
    PENALTIES,
    WEIGHTS,
    by_column,
    inputs,
    two_classes,
)
from parity.methods.problems import changed

PREPARE = r_script(__file__, "../scales.R", "prepare.R", "shapes.R")
SCRIPT = PREPARE + r_script(__file__, "families.R")
RULES = [
    coefficients("coef*"),
    same_units("dev_ratio*", scale=1.0),
    same_units("response"),
    by_label(),
]


def port(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    given = arguments(x, options)
    fit, x = pyimpl.glmnet(y=y, **given), given["x"]
    s = np.array([0.052, 0.37]) * fit.lambda_[min(1, len(fit.lambda_) - 1)]
    blends = fit.relaxed is not None and len(fit.relaxed.lambda_) > 1
    asked: dict[str, Any] = {"newoffset": given.get("offset"), "gamma": 0.25 if blends else 1}
    assessed = pyimpl.assess_glmnet(fit, x, y, weights=given.get("weights"), s=s, **asked)
    response = fit.predict(x, s[0], type="response", **asked)
    quantities = {
        "npasses": fit.npasses,
        "lambda": fit.lambda_,
        "df": fit.df,
        "dev_ratio": fit.dev_ratio,
        "nulldev": fit.nulldev,
        "coef": tables(fit.coef([*s, 0])),
        "response": tables(dict(response.items())) if response.ndim == 2 else response,
        "assessed": {name: values.to_numpy() for name, values in assessed.items()},
    }
    if fit.family == "multinomial":
        quantities["class"] = fit.predict(x, s[0], type="class", **asked)
    if fit.responses is not None:
        quantities["dfmat"] = fit.dfmat.to_numpy()
    if fit.relaxed is not None:
        quantities["dev_ratio_relaxed"] = fit.relaxed.dev_ratio
    if blends:
        quantities["coef_relaxed"] = tables(fit.coef([*s, 0], gamma=0))
    return quantities


def case(name: str, data: str | MakeData, options: Inputs, **more: Any) -> Case:
    made = inputs(data, {"nlambda": 20, **options})
    return Case(f"glmnet/{name}", SCRIPT, port, made, RULES, **more)


def draw(random: np.random.Generator, kind: str) -> Case:
    problem = random_problem(random, kind, least_rows=40)
    return Case(f"glmnet/draw-{kind}", SCRIPT, port, lambda: problem, RULES)


def _classifier(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    fit = pyimpl.glmnet(x, y, **options)
    confusion = pyimpl.confusion_glmnet(fit, x, y, s=0.1)
    found = {"confusion": confusion.rename_axis(index=None, columns=None)}
    if fit.family == "binomial":
        found["roc"] = pyimpl.roc_glmnet(fit, x, y, s=0.1).to_numpy()
    return found


_CLASSIFIER = """fit <- do.call(glmnet::glmnet, c(list(x, y), options))
counts <- glmnet::confusion.glmnet(fit, x, y, s = 0.1)
found <- list(confusion = matrix(counts, nrow(counts), dimnames = unname(dimnames(counts))))
if (inherits(fit, "lognet")) found$roc <- unname(as.matrix(glmnet::roc.glmnet(fit, x, y, s = 0.1)))
found
"""


def _cox_functions(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    return cox_functions(x.iloc[:, 1] // 5 / 4, y, options["weights"], options["cox.ties"])


_COX_FUNCTIONS = """link <- x[, 2] %/% 5 / 4
weights <- options$weights
gradient <- glmnet::coxgrad(link, y, weights, diag.hessian = TRUE, cox.ties = options$cox.ties)
list(
  deviance = glmnet::coxnet.deviance(link, y, weights = weights, cox.ties = options$cox.ties),
  concordance = glmnet::Cindex(link, y, weights),
  gradient = as.vector(gradient),
  curvature = as.vector(attr(gradient, "diag_hessian"))
)
"""


def _unpenalised(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    fit = pyimpl.big_glm(y=y, **arguments(x, options))
    return {"coef": fit.coef(s=0), "dev_ratio": fit.dev_ratio}


_UNPENALISED = """fit <- do.call(glmnet::bigGlm, c(list(x, y), options))
c(scales, list(coef = coef(fit)[, 1], dev_ratio = fit$dev.ratio))
"""


def _irises() -> dict[str, Any]:
    table = complete("iris")
    return {"x": table.drop(columns="Species"), "y": table["Species"].astype(str)}


_WIDE_LIFETIMES = changed(
    "wide", y=lambda y: pd.DataFrame({"time": y.rank(), "status": np.arange(len(y)) % 4 > 0}) + 0.0
)
# A name, its data, its options, and an offset that suits it.
FAMILIES: list[tuple[str, MakeData, Inputs, Any]] = [
    ("multinomial", classes("swiss"), MULTINOMIAL, by_row_and_class(3)),
    ("grouped", classes("swiss"), GROUPED, by_row_and_class(3)),
    ("mgaussian", two_responses("swiss"), MGAUSSIAN, by_row_and_class(2)),
    ("cox", lifetimes("swiss"), COX, OFFSET),
    ("efron", lifetimes("swiss"), EFRON, OFFSET),
]
EVERY_FAMILY: list[tuple[str, str | MakeData, Inputs]] = [
    *((name, data, {"family": name}) for name, data in FAMILY_DATA.items()),
    *(family[:3] for family in FAMILIES[:4]),
]
OPTIONS: dict[str, Inputs] = {
    "defaults": {"nlambda": 100},
    "penalty-factor": {"penalty.factor": PENALTIES, "standardize": False},
    "limits": {"lower.limits": by_column(-0.02, -1, -np.inf), "upper.limits": 0.05},
    "maxit": {"control": {"maxit": 150}},
}
CASES = [
    *(
        case(f"{name}-{variant}", data, {**family, **options})
        for name, data, family, offset in FAMILIES
        for variant, options in (
            OPTIONS | {"weights-and-offset": {"weights": WEIGHTS, "offset": offset, "alpha": 0.7}}
        ).items()
    ),
    case(
        "multinomial-four-classes",
        classes("swiss", 4),
        MULTINOMIAL | {"alpha": 0.5, "lambda.min.ratio": 0.01},
    ),
    case("multinomial-all-zero", classes("mtcars"), MULTINOMIAL | {"lambda": [3, 2]}),
    case("grouped-separated", _irises, GROUPED | {"lambda": [0.3, 0.1, 0.03, 0.01, 0.004]}),
    *(  # the passes run out just as a step has converged
        case(f"{name}-maxit-between-steps", data, {**family, "control": {"maxit": maxit}})
        for (name, data, family, _), maxit in zip(FAMILIES[:4], (75, 36, 35, 47), strict=True)
    ),
    case("mgaussian-wide-limits", two_responses("wide"), MGAUSSIAN | {"upper.limits": 0.2}),
    case("cox-nearly-perfect", _WIDE_LIFETIMES, COX | {"lambda.min.ratio": 0.003}),
    case("cox-runs-away-and-restarts", wide_lifetimes(54), COX | {"lambda.min.ratio": 0.0005}),
    case("efron-diverges", lifetimes("wide", strata=True), EFRON),
    case(  # a negative curvature throws coefficients against the limit opposite their pull
        "efron-diverges-within-limits",
        wide_lifetimes(54, tied=3),
        EFRON | {"lower.limits": -0.5, "upper.limits": 0.5, "standardize": False},
    ),
    case("multinomial-wide", classes("wide"), MULTINOMIAL),
    case("mgaussian-wide", two_responses("wide"), MGAUSSIAN),
    case("mgaussian-scaled", two_responses("swiss"), MGAUSSIAN | {"standardize.response": True}),
    case("cox-start-stop", lifetimes("swiss", late=True), EFRON),
    case("cox-strata", lifetimes("swiss", late=True, strata=True), COX),
    case(
        "cox-time-of-zero",
        changed(lifetimes("swiss"), y=lambda y: y.assign(time=y["time"] - 1)),
        COX,
        expect=BothRefuse("Non-positive", "not positive"),
    ),
    *(
        case(f"sparse-{name}", thinned(data), {**family, "sparse": True, "weights": WEIGHTS})
        for name, data, family in EVERY_FAMILY
    ),
    case(  # R's dense fit drops rows of next to no working weight, and its sparse fit does not
        "sparse-cox-nearly-perfect",
        thinned(wide_lifetimes(6)),
        COX | {"sparse": True, "lambda.min.ratio": 0.003},
    ),
    case("sparse-wide", thinned("wide"), {"sparse": True, "alpha": 0.5}),
    *(
        case(f"relax-{name}", data, {**family, "relax": True})
        for name, data, family in EVERY_FAMILY
    ),
    case("relax-wide", "wide", {"relax": True, "maxp": 8}),
    case("relax-one-point", "swiss", {"relax": True, "maxp": 0}),
    *(  # a limit keeps the gradient from 0, so the unpenalised fit never converges
        case(
            f"relax-cox-limits{'-by-path' * by_path}",
            lifetimes("swiss"),
            COX | {"relax": True, "path": by_path, "upper.limits": 0.05, "control": {"maxit": 900}},
        )
        for by_path in (False, True)
    ),
    case("relax-by-path", two_classes("swiss"), BINOMIAL | {"relax": True, "path": True}),
    case("exclude-by-function", "swiss", {"exclude": "unrelated"}),
    *(
        Case(f"glmnet/confusion-{name}", PREPARE + _CLASSIFIER, _classifier, inputs(data, family))
        for name, data, family in (EVERY_FAMILY[1], EVERY_FAMILY[3])
    ),
    *(
        Case(
            f"glmnet/cox-functions-{ties}",
            PREPARE + _COX_FUNCTIONS,
            _cox_functions,
            inputs(
                lifetimes("swiss", late=True, strata=True),
                COX | {"weights": WEIGHTS, "cox.ties": ties},
            ),
            [same_units("gradient", "curvature")],
        )
        for ties in ("breslow", "efron")
    ),
    *(
        Case(
            f"glmnet/big-glm{'-by-path' * by_path}",
            PREPARE + _UNPENALISED,
            _unpenalised,
            inputs(two_classes("swiss"), BINOMIAL | {"upper.limits": 0.1, "path": by_path}),
            RULES,
        )
        for by_path in (False, True)
    ),
]
