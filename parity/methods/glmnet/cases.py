"""The cases that pyimpl must pass."""

from typing import Any

import numpy as np

from parity.cases.case import BothRefuse, Case, Inputs, RAcceptsNonsense, r_script
from parity.comparison.rules import coefficients, same_units
from parity.methods.data import LAB_GRID, MakeData, seeded_normal
from parity.methods.glmnet import assessing_cases, family_cases, ports
from parity.methods.glmnet.family_problems import KINDS
from parity.methods.glmnet.problems import (
    BINOMIAL,
    FAMILY_DATA,
    OFFSET,
    PENALTIES,
    POISSON,
    WEIGHTS,
    by_column,
    cases_and_controls,
    counts,
    inputs,
    random_problem,
    two_classes,
)
from parity.methods.problems import (
    by_row,
    changed,
    constant_column,
    first_rows,
    missing_value,
    one_column,
    spectra,
    with_entry,
)

PATH = r_script(__file__, "../scales.R", "prepare.R", "path.R")
PREDICT = r_script(__file__, "../scales.R", "prepare.R", "predict.R")
RULES = [coefficients("coef*"), same_units("dev_ratio", scale=1.0), same_units("link", "response")]


# Each is checked in every family.
OPTIONS: dict[str, Inputs] = {
    "weights-and-offset": {"weights": WEIGHTS, "offset": OFFSET, "alpha": 0.7},
    "penalty-factor": {"penalty.factor": PENALTIES, "exclude": [3]},
    "limits": {"lower.limits": by_column(-0.02, -1, -np.inf), "upper.limits": 0.05},
    "unstandardized": {"standardize": False, "lambda.min.ratio": 0.01},
    "no-intercept": {"intercept": False, "alpha": 0.3},
    "dfmax": {"dfmax": 2},
    "pmax": {"control": {"pmax": 3}},
    "maxit": {"control": {"maxit": 60}},
    "grid": {"lambda": [0.5, 0.1, 0.02, 0.001], "control": {"thresh": 1e-11}},
}


def path(name: str, data: str | MakeData, options: Inputs | None = None, **more: Any) -> Case:
    return Case(f"glmnet/{name}", PATH, ports.path, inputs(data, options or {}), RULES, **more)


def short(name: str, data: str | MakeData, options: Inputs | None = None, **more: Any) -> Case:
    """A path of 20 lambdas, which keeps its fixture small."""
    return path(name, data, {"nlambda": 20, **(options or {})}, **more)


def predict(
    name: str, data: str | MakeData, options: Inputs, s: Any, *, exact: bool = False
) -> Case:
    made = inputs(data, options, s=s, exact=exact)
    return Case(f"glmnet/{name}", PREDICT, ports.predictions, made, RULES)


def draw(random: np.random.Generator) -> Case:
    kind = str(random.choice(["plain", "plain", *KINDS, "assess"]))
    if kind == "assess":
        return assessing_cases.draw(random)
    if kind != "plain":
        return family_cases.draw(random, kind)
    problem = random_problem(random, least_rows=20)
    return Case("glmnet/draw-plain", PATH, ports.path, lambda: problem, RULES)


FITS = [
    path("hitters-lasso", "Hitters", headlines={"Passes along the lasso path": "npasses"}),
    path("hitters-ridge", "Hitters", {"alpha": 0}),
    path("hitters-elastic-net", "Hitters", {"alpha": 0.5}),
    path("hitters-naive", "Hitters", {"alpha": 0.5, "type.gaussian": "naive"}),
    path("hitters-lab-grid", "Hitters", {"alpha": 0, "lambda": LAB_GRID}),
    path("hitters-no-penalty", "Hitters", {"lambda": 0}),
    path("hitters-binomial", two_classes("Hitters"), BINOMIAL),
    path("hitters-poisson", "Hitters", POISSON),
    *(path(name.lower(), name) for name in ("College", "Boston", "Credit", "longley", "wide")),
    short("wide-ridge", "wide", {"alpha": 0}),
    short("wide-binomial", two_classes("wide"), BINOMIAL),
    short("wide-poisson", counts("wide"), POISSON),
    short("spectra", spectra(every=3), {"alpha": 0.5}),
    short("two-columns-of-counts", cases_and_controls, BINOMIAL),
    short("modified-newton", two_classes("swiss"), BINOMIAL | {"type.logistic": "modified.Newton"}),
    path("separable", two_classes("mtcars"), BINOMIAL | {"lambda": [0.1, 1e-3, 1e-6, 0]}),
    short("non-negative", "swiss", {"lower.limits": 0}),
    short("non-positive-poisson", counts("swiss"), POISSON | {"upper.limits": 0}),
    short("large-means", changed("swiss", x=lambda x: x + 1e4)),
    short(
        "naive-ridge-unpenalised",
        "swiss",
        {"alpha": 0, "type.gaussian": "naive", "penalty.factor": PENALTIES},
    ),
    # In covariance mode the second lambda is chosen after the unpenalised columns are fitted.
    short("wide-unpenalised", first_rows("wide", 10), {"penalty.factor": PENALTIES}),
    path("path-control", "swiss", {"control": {"fdev": 0.01, "mnlam": 8, "eps": 0.001}}),
    path("devmax", "mtcars", {"control": {"devmax": 0.7}}),
    path("two-lambdas", "swiss", {"nlambda": 2}),
    short("alpha-above-one", "swiss", {"alpha": 2}),
    *(
        short(f"{family}-{name}", data, {"family": family, **options})
        for family, data in FAMILY_DATA.items()
        for name, options in OPTIONS.items()
    ),
]
PREDICTIONS = [
    predict("predict-hitters", "Hitters", {}, [50, 1e4, 0, 4.5]),
    predict("predict-lab-grid", "Hitters", {"alpha": 0, "lambda": LAB_GRID}, [50, 4]),
    predict("predict-exact", "Hitters", {"alpha": 0, "lambda": LAB_GRID}, [0, 50], exact=True),
    predict("predict-repeated-lambda", "swiss", {"lambda": [2, 1, 1, 0.1]}, [1.5, 1, 0.4]),
    predict("predict-classes", two_classes("swiss"), BINOMIAL | {"offset": OFFSET}, [0.2, 0.01]),
    predict(
        "predict-poisson-exact",
        counts("swiss"),
        POISSON
        | {"weights": WEIGHTS, "offset": OFFSET, "penalty.factor": by_column(1, 2)}
        # Refitted at its own first lambda, a path has a tie that rounding breaks.
        | {"lambda": [5, 2, 1, 0.5, 0.1]},
        [3, 0.2],
        exact=True,
    ),
    Case(
        "glmnet/edge-glmnet-coef-column-names",
        "list(columns = colnames(coef(glmnet::glmnet(as.matrix(x), y), s = c(0.1, 1, 50))))",
        ports.column_names,
        inputs(seeded_normal, {}),
    ),
]
EDGES = [
    path("edge-glmnet-constant-column", constant_column),
    path("edge-glmnet-zero-weights", seeded_normal, {"weights": by_row(0.0, 1, 2)}),
    path("edge-glmnet-unsorted-lambda", seeded_normal, {"lambda": [0.1, 1, 0.5, 0.5]}),
    path("edge-glmnet-thresh-argument", seeded_normal, {"thresh": 1e-14}),
    path("edge-glmnet-control-argument", seeded_normal, {"control": {"thresh": 1e-14}}),
]
REFUSALS = [
    path(
        "edge-glmnet-inf-silent",
        with_entry(seeded_normal, np.inf),
        expect=RAcceptsNonsense("R drops a column that holds Inf, without a word.", "infinite"),
    ),
    path("edge-glmnet-na", missing_value, expect=BothRefuse("missing values", "missing")),
    path(
        "edge-glmnet-constant-y",
        changed(seeded_normal, y=lambda y: 0 * y + 2),
        expect=BothRefuse("y is constant", "y is constant"),
    ),
    path(
        "edge-glmnet-one-column",
        one_column,
        expect=BothRefuse("2 or more columns", "2 or more columns"),
    ),
    path(
        "negative-lambda",
        seeded_normal,
        {"lambda": [1, -1]},
        expect=BothRefuse("non-neg", "negative"),
    ),
    short(
        "negative-penalty-factor",
        seeded_normal,
        {"penalty.factor": by_column(1, -1)},
        expect=RAcceptsNonsense("R reads a negative factor as 0.", "penalty_factor is negative"),
    ),
    short(
        "misspelt-option",
        seeded_normal,
        {"standardise": False},
        expect=RAcceptsNonsense("R ignores an argument that it does not know.", "standardise"),
    ),
]
CASES = [*FITS, *PREDICTIONS, *EDGES, *REFUSALS, *family_cases.CASES]
