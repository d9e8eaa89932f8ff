"""The cases of ``train``."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import (
    AGREEMENT,
    BothRefuse,
    Case,
    Inputs,
    RAcceptsNonsense,
    RIsWrong,
    r_script,
)
from parity.methods.data import RESPONSES, complete, on, simulated, x_and_y
from parity.methods.declaration import Method
from parity.methods.designs import some
from parity.methods.folds.common import edge_data
from parity.methods.train import helpers
from parity.methods.train.tuning import DEFINITIONS, case

CV, CV5, BOOT5 = {"method": "cv"}, {"method": "cv", "number": 5}, {"number": 5}
REPEATED, LOOCV = {"method": "repeatedcv", "number": 4, "repeats": 3}, {"method": "LOOCV"}
ONE_SE = {"selectionFunction": "oneSE"}
ROC = {"classProbs": True, "summaryFunction": "twoClassSummary"}
LOG_LOSS = {"classProbs": True, "summaryFunction": "mnLogLoss"}
NONE = {"method": "none"}
RESHAPING = [
    *(["range"], ["pca"], ["BoxCox"], ["nzv", "spatialSign"]),
    *(["zv", "range", "pca"], ["pca", "spatialSign"]),
]
STANDARDISE = ["center", "scale"]
REFIT = DEFINITIONS + r_script(__file__, "refit.R")
LEAPS = ["leapForward", "leapBackward", "leapSeq"]


def by_formula(name: str, formula: str = "", **more: Any) -> Callable[[], Inputs]:
    return lambda: {"formula": formula or f"{RESPONSES[name]} ~ .", "data": complete(name), **more}


def with_missing() -> Inputs:
    return {"formula": "Ozone ~ .", "data": pyimpl.dataset("airquality")}


def with_constant_column() -> Inputs:
    mtcars = x_and_y("mtcars")
    return {**mtcars, "x": mtcars["x"].assign(disp=3.0)}


def with_rare_dummy() -> Inputs:
    return {"formula": "mpg ~ wt + hp + factor(carb)", "data": complete("mtcars")}


def with_one_negative() -> Inputs:
    """Box-Cox is learnt for disp only where its last row is held out."""
    data = complete("mtcars")[["mpg", "disp", "wt", "qsec"]]
    return {"formula": "mpg ~ .", "data": data.assign(disp=[*data["disp"][:-1], -1.0])}


def with_few_rows() -> Inputs:
    return {"formula": "mpg ~ .", "data": complete("mtcars").head(9)}


def draw_classes(random: np.random.Generator) -> Case:
    method = str(random.choice(["glmnet", "glmnet", "glm", "pls"]))
    count = 2 if method == "glm" else int(random.integers(2, 5))
    rows, columns = int(random.integers(90, 160)), int(random.integers(3, 8))
    inputs = simulated(random, rows=rows, columns=columns, spread=0.5)
    noisy = inputs["y"] + random.normal(0, inputs["y"].std(), rows)
    shares = np.linspace(0, 1, count + 1) ** random.uniform(0.8, 1.3)
    inputs["y"] = pd.qcut(noisy, shares, labels=list(random.permutation(list("aBcD"))[:count]))
    inputs["y"], inputs["seed"] = inputs["y"].cat.as_unordered(), int(random.integers(10**6))
    if method != "pls" and random.random() < 0.25:
        inputs["weights"] = random.integers(1, 5, rows).astype(float)
    plans = [CV, CV5, BOOT5, REPEATED, NONE, {"method": "LGOCV", "number": 4, "p": 0.7}]
    control: Any = plans[random.integers(len(plans))]
    metric = str(random.choice(["Accuracy", "Kappa", "logLoss", "ROC"][: 3 + (count == 2)]))
    control = control | {"ROC": ROC, "logLoss": LOG_LOSS}.get(metric, {})
    control["selectionFunction"] = str(random.choice(["best", "best", "oneSE", "tolerance"]))
    options: dict[str, Any] = {"metric": metric}
    if control.get("method") != "none":
        options["tuneLength"] = int(random.integers(1, 4))
    if random.random() < 0.5:
        options["preProcess"] = _draw_steps(random, inputs["x"])
    drawn = case("draw-classes", method, lambda: inputs, control, **options)
    # Without resampling, caret finds its own plsda only if it is attached.
    return replace(drawn, r=f"library(caret)\n{drawn.r}", row_order_matters=True)


def draw_around(random: np.random.Generator) -> Case:
    """A problem for the functions around ``train``."""
    rows, seed = int(random.integers(20, 150)), int(random.integers(10**6))
    problem = simulated(random, rows=rows + 40, columns=int(random.integers(3, 8)), spread=0.5)
    match random.choice(["judging", "preparing", "slicing", "comparing"], p=[0.3, 0.5, 0.15, 0.05]):
        case "judging":
            count = int(random.choice([2, 2, 3]))
            options = some(random, positive="a", prevalence=random.random()) if count == 2 else {}
            return helpers.judging_case("draw-around", count, seed, rows, **options)
        case "preparing":
            options = some(
                random,
                thresh=random.uniform(0.5, 0.99),
                pcaComp=int(random.integers(2, 4)),
                freqCut=random.uniform(5, 40),
                uniqueCut=random.uniform(1, 20),
                rangeBounds=np.sort(random.normal(size=2)).tolist(),
            )
            steps = _draw_steps(random, problem["x"])
            return helpers.preparing_case("draw-around", lambda: problem, method=steps, **options)
        case "slicing":
            group = [f"g{code}" for code in random.integers(random.integers(4, 15), size=rows)]
            options = {"initialWindow": int(random.integers(1, rows - 5))} | some(
                random,
                horizon=int(random.integers(1, 6)),
                fixedWindow=False,
                skip=int(random.integers(1, 9)),
            )
            k = int(random.integers(2, len(set(group)) + 1))
            return helpers.slicing_case("draw-around", group, k, seed, **options)
    noisy = problem["y"] + random.normal(0, problem["y"].std(), rows + 40)
    data = problem["x"].assign(y=pd.Categorical(np.where(noisy > noisy.median(), "a", "b")))
    drawn = helpers.comparing_case("draw-around", "y ~ .", lambda: data)
    return replace(drawn, row_order_matters=True)


def draw(random: np.random.Generator) -> Case:
    if (share := random.random()) < 0.4:
        return draw_classes(random)
    if share > 0.85:
        return draw_around(random)
    method = str(random.choice(["glmnet", "glmnet", "lm", "pcr", "pls", *LEAPS]))
    wide = method in ("glmnet", "pcr", "pls") and random.random() < 0.2
    rows, columns = int(random.integers(30, 70)), int(random.integers(4, 10)) * (10 if wide else 1)
    inputs = simulated(random, rows=rows, columns=columns)
    inputs["y"] *= 10 ** int(random.integers(-3, 4))
    inputs["seed"] = int(random.integers(10**6))
    inputs["sample_kind"] = "Rounding" if random.random() < 0.2 else "Rejection"
    if method not in ("pcr", "pls") and random.random() < 0.25:
        inputs["weights"] = random.integers(1, 5, rows).astype(float)
    plans = [CV, CV5, BOOT5, REPEATED, LOOCV, {"method": "LGOCV", "number": 4, "p": 0.7}]
    control: Any = plans[random.integers(len(plans))]
    options = _draw_grid(random, method, min(columns, 8), inputs["y"].std())
    options["metric"] = str(random.choice(["RMSE", "RMSE", "MAE", "Rsquared"]))
    # caret's oneSE fails if any candidate's Rsquared is undefined, as a large lambda makes it.
    may_be_undefined = method == "glmnet" and options["metric"] == "Rsquared"
    if control is not LOOCV and not may_be_undefined and random.random() < 0.4:
        control = control | ONE_SE
    if random.random() < 0.4:
        # Some steps leave fewer columns than a grid of sizes asks for.
        any_step = method in ("glmnet", "lm") and not wide
        plain = [["center"], ["scale"], STANDARDISE][random.integers(3)]
        options["preProcess"] = _draw_steps(random, inputs["x"]) if any_step else plain
    return replace(case("draw", method, lambda: inputs, control, **options), row_order_matters=True)


def _draw_steps(random: np.random.Generator, x: pd.DataFrame) -> list[str]:
    """Steps of pre-processing. ``x`` is given columns for them to act on."""
    scaling = [[], STANDARDISE, ["range"], ["BoxCox"], ["BoxCox", *STANDARDISE]][random.integers(5)]
    steps = [step for step in ("zv", "nzv", "pca", "spatialSign") if random.random() < 0.3]
    for name in x.columns[:2] if "BoxCox" in scaling else []:
        x[name] = np.exp(x[name] / x[name].std() / 2) ** random.uniform(0.2, 1) + random.random()
    if "nzv" in steps:
        x["rare"] = 1.0 * (random.permutation(len(x)) < random.integers(1, 8))
    if "zv" in steps:
        x["constant"] = 2.5
    return scaling + steps or STANDARDISE


def _draw_grid(random: np.random.Generator, method: str, most: int, sd: float) -> dict[str, Any]:
    if random.random() < 0.5:
        return {"tuneLength": int(random.integers(1, min(most, 5) + 1))}
    if method == "lm":
        return {"tuneGrid": {"intercept": [True, False]}}
    if method == "glmnet":
        alphas = random.choice([0, 0.25, 0.5, 1], random.integers(1, 3), replace=False)
        return {"tuneGrid": {"alpha": alphas, "lambda": sd * 10 ** random.uniform(-4, 0, 4)}}
    sizes = random.permutation(most)[: random.integers(1, 5)] + 1
    if method in LEAPS:  # caret fails if it chooses nvmax = 1: see the case "one-predictor"
        return {"tuneGrid": {"nvmax": np.maximum(sizes, 2)}}
    return {"tuneGrid": {"ncomp": sizes}}


HITTERS, MTCARS = by_formula("Hitters"), by_formula("mtcars")
CARSEATS, SHELVES = by_formula("Carseats", "US ~ ."), by_formula("Carseats", "ShelveLoc ~ .")
LASSO = {"alpha": [1.0], "lambda": [0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0]}
CASES = [
    case("hitters-glmnet-defaults", "glmnet", on("Hitters"), {}),
    case("hitters-glmnet", "glmnet", HITTERS, CV),
    case("hitters-lasso-one-se", "glmnet", HITTERS, CV | ONE_SE, tuneGrid=LASSO),
    case("hitters-ridge", "glmnet", HITTERS, CV5, tuneGrid=LASSO | {"alpha": [0.0]}),
    case("hitters-lm", "lm", HITTERS, CV),
    case("hitters-pcr", "pcr", HITTERS, CV, tuneLength=25, preProcess=STANDARDISE),
    case("hitters-pls", "pls", HITTERS, CV, tuneLength=10, scale=True),
    case("hitters-forward", "leapForward", HITTERS, CV, tuneGrid={"nvmax": range(1, 20)}),
    case("hitters-backward", "leapBackward", HITTERS, CV | ONE_SE, tuneLength=8),
    case("college-repeated", "glmnet", on("College"), REPEATED, metric="MAE"),
    case("boston-bootstrap", "pls", on("Boston"), BOOT5 | ONE_SE, tuneLength=6, metric="Rsquared"),
    case("credit-splits", "leapSeq", on("Credit"), {"method": "LGOCV", "number": 4, "p": 0.6}),
    case("swiss-loocv", "glmnet", on("swiss"), LOOCV, tuneLength=2),
    case("swiss-loocv-forward", "leapForward", on("swiss"), LOOCV),
    case("wide-glmnet", "glmnet", on("wide"), CV5),
    case("wide-pls", "pls", on("wide"), CV5, preProcess="scale"),
    case("wide-pcr", "pcr", on("wide"), LOOCV, tuneLength=5, preProcess="center"),
    case("terms", "lm", by_formula("mtcars", "log(mpg) ~ poly(hp, 2) + wt * factor(am)"), CV5),
    case("intercept-or-not", "lm", MTCARS, CV5, tuneGrid={"intercept": [True, False]}),
    case("rounding", "lm", by_formula("mtcars", sample_kind="Rounding"), BOOT5),
    case("given-rows", "pcr", MTCARS, {"index": {"a": [*range(20)], "b": [*range(9, 32), 9]}}),
    case("weights-glmnet", "glmnet", on("mtcars", weights=np.arange(1.0, 33)), CV5),
    case("weights-lm", "lm", on("mtcars", weights=np.arange(1.0, 33)), CV5),
    case("weights-forward", "leapForward", on("mtcars", weights=np.arange(1.0, 33)), CV5),
    case("glmnet-options", "glmnet", MTCARS, CV5, standardize=False, nlambda=30),
    case("maximize", "pcr", MTCARS, CV5, maximize=True),
    case("constant-predictions", "glmnet", MTCARS, CV5, tuneGrid=LASSO, metric="Rsquared"),
    case("one-row-in-each-fold", "lm", on("longley"), {"method": "cv", "number": 20}),
    case("long-default-grid", "glmnet", edge_data, BOOT5, tuneLength=12),
    case("nvmax-one-too-many", "leapForward", by_formula("mtcars", "mpg ~ wt + hp + qsec"), CV5),
    case("ncomp-one-too-many", "pls", on("swiss"), CV5, tuneGrid={"ncomp": [2, 6]}),
    case("one-resample-fails", "pls", with_few_rows, {"method": "cv", "number": 4}, tuneLength=6),
    case(
        "loocv-one-resample-fails",
        "pcr",
        with_rare_dummy,
        LOOCV,
        BothRefuse("non-numeric", "could not be fitted"),
        scale=True,
    ),
    case("rare-dummy-glmnet", "glmnet", with_rare_dummy, CV5),
    case("rare-dummy-lm", "lm", with_rare_dummy, BOOT5),
    case("constant-column-scaled", "lm", with_constant_column, CV5, preProcess=STANDARDISE),
    case("missing-omitted", "lm", with_missing, CV5, AGREEMENT, **{"na.action": "omit"}),
    case("missing", "lm", with_missing, CV5, BothRefuse("missing values", "na_action='omit'")),
    case(
        "nvmax-too-many",
        "leapForward",
        on("swiss"),
        CV5,
        BothRefuse("Stopping", "nvmax goes up to 10"),
        tuneLength=9,
    ),
    case(
        "grid-lacks-a-column",
        "glmnet",
        MTCARS,
        CV5,
        BothRefuse("should have columns alpha, lambda", "must have the columns alpha, lambda"),
        tuneGrid={"lambda": [1.0]},
    ),
    case(
        "loocv-one-se", "pcr", on("longley"), LOOCV | ONE_SE, BothRefuse("missing value", "oneSE")
    ),
    case(
        "weights-ignored",
        "pls",
        on("mtcars", weights=np.arange(1.0, 33)),
        CV5,
        RAcceptsNonsense("pls has no weights, and caret drops them silently.", "weights cannot"),
    ),
    case(
        "constant-column-forward",
        "leapForward",
        with_constant_column,
        CV5,
        RIsWrong(
            "After a dependent column, leaps' coef() fits other variables than it selected.",
            REFIT,
        ),
    ),
    case(
        "one-predictor",
        "leapForward",
        on("swiss"),
        CV5,
        RIsWrong(
            "caret cannot predict from a search that ends at one predictor.", REFIT, "Stopping"
        ),
        tuneGrid={"nvmax": [1]},
    ),
    case("classes-glmnet", "glmnet", CARSEATS, CV5),
    case("classes-glm", "glm", CARSEATS, BOOT5, metric="Kappa"),
    case("classes-glm-loocv", "glm", by_formula("mtcars", "factor(vs) ~ wt"), LOOCV),
    case("classes-pls", "pls", CARSEATS, REPEATED | ROC, metric="ROC", preProcess=STANDARDISE),
    case("classes-none", "glm", CARSEATS, NONE | {"classProbs": True}),
    case("three-classes-glmnet", "glmnet", SHELVES, CV5 | LOG_LOSS, metric="logLoss", tuneLength=2),
    case("three-classes-pls", "pls", SHELVES, CV5 | {"selectionFunction": "tolerance"}, scale=True),
    case("three-classes-glm", "glm", SHELVES, CV5, BothRefuse("Stopping", "needs 2 classes")),
    case("classes-lm", "lm", CARSEATS, CV5, BothRefuse("wrong model type", "needs numbers")),
    case("numbers-glm", "glm", MTCARS, CV5),
    case("poisson-glm", "glm", by_formula("mtcars", "carb ~ hp + wt"), CV5, family="poisson"),
    case("none-glmnet", "glmnet", on("mtcars", weights=np.arange(1.0, 33)), NONE),
    case(
        "none-of-many", "pls", MTCARS, NONE, BothRefuse("Only one", "one candidate"), tuneLength=2
    ),
    *(
        case("-".join(steps).lower(), "glmnet", on("Boston"), CV5, preProcess=steps, tuneLength=2)
        for steps in RESHAPING
    ),
    case(
        "pca-forward",
        "leapForward",
        MTCARS,
        CV5 | {"preProcOptions": {"pcaComp": 4}},
        preProcess="pca",
    ),
    case("boxcox-undefined", "glmnet", with_one_negative, CV5, preProcess="BoxCox", tuneGrid=LASSO),
    case("boxcox-undefined-forward", "leapForward", with_one_negative, CV5, preProcess="BoxCox"),
    case("boxcox-undefined-loocv", "lm", with_one_negative, LOOCV, preProcess="BoxCox"),
    case("constant-column-removed", "pls", with_constant_column, CV5, preProcess="zv"),
    case("edge-caret-glmnet-default-grid", "glmnet", lambda: edge_data() | {"seed": 9}, CV5),
    case(
        "edge-caret-tie-largest-lambda",
        "glmnet",
        edge_data,
        CV5,
        tuneGrid={"alpha": [1.0], "lambda": [1e-6, 1e-5, 1e-4]},
    ),
]
METHOD = Method("train", cases=[*CASES, *helpers.HELPER_CASES], draw_case=draw)
