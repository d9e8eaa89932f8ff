"""The cases that pyimpl must pass."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import BothRefuse, Case, Inputs, Quantities, r_script
from parity.comparison.rules import coefficients, same_units
from parity.methods.cv_glmnet import family_cases, rounding_cases
from parity.methods.data import LAB_GRID, MakeData, seeded_normal
from parity.methods.glmnet.family_problems import KINDS
from parity.methods.glmnet.ports import in_python
from parity.methods.glmnet.problems import (
    BINOMIAL,
    FAMILY_DATA,
    OFFSET,
    PENALTIES,
    WEIGHTS,
    cases_and_controls,
    inputs,
    random_problem,
    two_classes,
)
from parity.methods.problems import by_row, changed, spectra

SCRIPT = r_script(__file__, "../scales.R", "../glmnet/prepare.R", "cv.R")
RULES = [coefficients("coef*"), same_units("fit_preval", "cvlo", "cvsd")]
MEASURES = {
    "gaussian": ["mse", "deviance", "mae"],
    "binomial": ["deviance", "class", "auc", "mse", "mae"],
    "poisson": ["deviance", "mse", "mae"],
}
THREE_FOLDS = by_row(1, 2, 3)


def port(x: pd.DataFrame, y: Any, options: Inputs, seed: int | None = None) -> Quantities:
    cv = pyimpl.cv_glmnet(x, y, rng=seed, **in_python(options))
    quantities = {
        "lambda": cv.lambda_,
        "cvm": cv.cvm,
        "cvsd": cv.cvsd,
        "nzero": cv.nzero,
        "lambda_min": cv.lambda_min,
        "lambda_1se": cv.lambda_1se,
        "name": cv.name,
        "coef_min": cv.coef(s="lambda.min"),
        "coef_1se": cv.coef(),
    }
    if options.get("keep"):
        quantities |= {"foldid": cv.foldid, "cvup": cv.cvup, "cvlo": cv.cvlo}
        quantities["fit_preval"] = cv.fit_preval.iloc[:, [0, -1]]
    return quantities


def case(name: str, data: str | MakeData, options: Inputs | None = None, **more: Any) -> Case:
    made = inputs(data, options or {}, seed=1)
    return Case(f"cv.glmnet/{name}", SCRIPT, port, made, RULES, **more)


def short(name: str, data: str | MakeData, options: Inputs | None = None, **more: Any) -> Case:
    """A curve of 20 lambdas, which keeps its fixture small."""
    return case(name, data, {"nlambda": 20, **(options or {})}, **more)


def lecture(name: str, title: str, alpha: float) -> Case:
    headlines = {f"{title}: lambda.min": "lambda_min"}
    return case(f"hitters-{name}", "Hitters", {"alpha": alpha}, headlines=headlines)


def in_first_row_only(value: float, rest: float) -> MakeData:
    """A column whose variation lies all in one fold, which subtraction would leave as noise."""
    return changed(seeded_normal, x=lambda x: x.assign(x1=[value, *(rest * x["x1"].iloc[1:])]))


def draw(random: np.random.Generator) -> Case:
    kind = str(random.choice(["plain", "plain", *KINDS]))
    if kind != "plain":
        return family_cases.draw(random, kind)
    problem = random_problem(random, least_rows=35)
    options, rows = problem["options"], problem["x"].index
    options["type.measure"] = str(random.choice(MEASURES[options["family"]]))
    folds = int(random.choice([3, 4, 5, 10, 15]))
    if random.random() < 0.2:
        options["nfolds"], problem["seed"] = folds, int(random.integers(1000))
    else:
        options["foldid"] = pd.Series(random.permutation(len(rows)) % folds + 1, rows)
    seeded = "seed" in problem
    options["grouped"], options["keep"] = random.random() < 0.8, seeded
    return Case(
        "cv.glmnet/draw-plain", SCRIPT, port, lambda: problem, RULES, row_order_matters=seeded
    )


CASES = [
    lecture("lasso", "Lasso", 1),
    lecture("ridge", "Ridge", 0),
    lecture("elastic-net", "Elastic net", 0.5),
    case("hitters-lab-grid", "Hitters", {"lambda": LAB_GRID}),
    case("hitters-binomial", two_classes("Hitters"), BINOMIAL),
    case("hitters-auc", two_classes("Hitters"), BINOMIAL | {"type.measure": "auc"}),
    case("hitters-class", two_classes("Hitters"), BINOMIAL | {"type.measure": "class"}),
    *(short(name.lower(), name) for name in ("College", "Boston", "Credit", "mtcars")),
    short("wide", "wide", {"nfolds": 5}),
    short("spectra", spectra(every=3), {"nfolds": 4, "alpha": 0.5}),
    *(
        short(
            f"{family}-{measure}",
            FAMILY_DATA[family],
            {"family": family, "type.measure": measure, "foldid": THREE_FOLDS}
            | {"weights": WEIGHTS, "offset": OFFSET, "keep": True},
        )
        for family, measures in MEASURES.items()
        for measure in measures
    ),
    *(
        short(f"counts-{name}", cases_and_controls, BINOMIAL | {"type.measure": name, "nfolds": 4})
        for name in ("deviance", "auc")
    ),
    short("ungrouped", "swiss", {"grouped": False, "weights": WEIGHTS}),
    short("leave-one-out", "swiss", {"nfolds": 47}),
    short("by-fraction", "swiss", {"alignment": "fraction"}),
    short("path-options", "swiss", {"penalty.factor": PENALTIES, "intercept": False, "dfmax": 3}),
    short("auc-of-small-folds", two_classes("swiss"), BINOMIAL | {"type.measure": "auc"}),
    short("measure-of-another-family", "swiss", {"type.measure": "class"}),
    short("constant-without-one-fold", in_first_row_only(1, rest=0)),
    short("outlier-in-one-fold", in_first_row_only(1e7, rest=1)),
    # Every fold's path ends before the last lambdas, whose errors therefore tie.
    case("tied-beyond-the-folds", "longley", {"control": {"dfmax": 4}, "nfolds": 3}),
    # The default ratio of lambdas depends on n < p, which holds for the folds alone.
    short("folds-wider-than-long", changed("wide", x=lambda x: x.iloc[:, :19]), {"nfolds": 4}),
    case("edge-cv-glmnet-tiny-folds", seeded_normal, {"nfolds": 11, "keep": True}),
    case(
        "edge-cv-glmnet-zero-based-foldid",
        seeded_normal,
        {"foldid": by_row(0, 1, 2, 3, 4)},
        expect=BothRefuse("same length", "foldid counts from 1"),
    ),
    case(
        "two-folds",
        seeded_normal,
        {"nfolds": 2},
        expect=BothRefuse("nfolds", "nfolds must be at least 3"),
    ),
    case(
        "one-lambda",
        seeded_normal,
        {"lambda": 0.1},
        expect=BothRefuse("more than one", "at least 2"),
    ),
    case(
        "response-constant-without-one-fold",
        changed(seeded_normal, y=lambda y: (y == y.max()).astype(float)),
        expect=BothRefuse("y is constant", r"without fold \d+, the response y is constant"),
    ),
    *family_cases.CASES,
    *rounding_cases.CASES,
]
