"""The cases that pyimpl must pass."""

import functools
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import (
    BothRefuse,
    Case,
    IllConditioned,
    RAcceptsNonsense,
    RIsWrong,
    r_script,
)
from parity.comparison.components import components
from parity.comparison.rules import coefficients, same_units
from parity.methods import problems
from parity.methods.data import MakeData, on, seeded_normal, simulated
from parity.methods.pls import around, ports
from pyimpl.pls.algorithms import PLS_METHODS

EVERYTHING = r_script(__file__, "../scales.R", "fit.R", "everything.R")
ESSENTIALS = r_script(__file__, "fit.R", "essentials.R")
RULES = [
    coefficients("coef"),
    components("loadings", "scores"),
    same_units("fitted", "predicted", "held_out", "slopes"),
    same_units("r2", scale=1),
    same_units("msep", scale=".y_var"),  # the training error of a saturated fit is rounding
]
IN_FULL = [
    same_units("slopes", "added", "predicted", "from_one", "residuals", "held_out", "intercepts"),
    components("loadings", "new_scores", "y_loadings", "y_scores"),
    same_units("jackknife_sd"),
    same_units("r2", "jackknife_p", scale=1),
    same_units("explvar", "msep"),
]
_CV, _LOO = {"validation": "CV"}, {"validation": "LOO"}


def case(
    method: str,
    name: str,
    problem: MakeData,
    options: dict[str, Any],
    *,
    seed: int | None = None,
    n_folds: int | None = None,
    brief: bool = False,
) -> Case:
    """``n_folds`` gives segments as lists, which stay with their rows if those are reordered.

    A ``brief`` case compares only the last slopes and the error curves, which keeps it small.
    """

    def inputs() -> dict[str, Any]:
        given = {"method": method, **problem(), "options": options}
        rows = given["x"].index
        if not brief:
            given["shown"] = list(rows[:: max(1, len(rows) // 4)][:4])
        if seed is not None:
            given["seed"] = seed
        if n_folds is not None:
            given["folds"] = pd.Series(np.arange(len(rows)) * n_folds // len(rows), rows)
        return given

    script, port = (ESSENTIALS, ports.essentials) if brief else (EVERYTHING, ports.everything)
    return Case(f"{method}/{name}", script, port, inputs, RULES)


def formula_case(method: str, name: str, formula: str, dataset: str) -> Case:
    def inputs() -> dict[str, Any]:
        data = pyimpl.dataset(dataset)
        train = pyimpl.RNG(1).sample(range(len(data)), len(data) / 2)
        return {"method": method, "formula": formula, "data": data, "train": train, "seed": 1}

    return Case(f"{method}/{name}", r_script(__file__, "formula.R"), ports.by_formula, inputs)


def matrix_case(
    method: str, name: str, formula: str, data: MakeData, options: dict[str, Any], seed: int = 1
) -> Case:
    """``data`` has a data frame for each matrix of the formula, and a Series for each vector."""

    def inputs() -> dict[str, Any]:
        given = {"formula": formula, "data": data(), "options": options, "seed": seed}
        return {"method": method, **given}

    return Case(f"{method}/{name}", r_script(__file__, "in_full.R"), ports.in_full, inputs, IN_FULL)


def oliveoil() -> dict[str, Any]:
    data = pyimpl.dataset("oliveoil")
    matrices = {name: data.filter(like=name) for name in ("chemical", "sensory")}
    return {
        name: m.set_axis(m.columns.str.removeprefix(name), axis=1) for name, m in matrices.items()
    }


def gasoline() -> dict[str, Any]:
    problem = problems.spectra(every=10)()
    return {"octane": problem["y"], "NIR": problem["x"]}


def cars() -> dict[str, Any]:
    return {str(name): column for name, column in pyimpl.dataset("mtcars").items()}


def beyond_rank(method: str, name: str, problem: MakeData, *, r_is_wrong: bool = True) -> Case:
    """Held to the least-squares fit. Rounding decides whether R's own fit reaches it too."""
    proof = r_script(__file__, "least_squares.R")
    by_proof = replace(
        case(method, name, problem, _CV, n_folds=5, brief=True),
        r=proof,
        port=ports.last_count,
        rules=[same_units("coef")],
    )
    if not r_is_wrong:
        return by_proof
    expect = RIsWrong("R divides by rounding noise for components beyond the rank.", proof)
    return replace(by_proof, r=r_script(__file__, "fit.R", "last_count.R"), expect=expect)


with_rare_dummy = problems.changed(seeded_normal, x=lambda x: x.assign(x7=[1.0] + [0.0] * 29))


def shared_cases(method: str) -> list[Case]:
    full, fit = functools.partial(case, method), functools.partial(case, method, brief=True)
    scaled_cv = _CV | {"scale": True}
    return [
        fit("hitters-loo", on("Hitters"), _LOO | {"scale": True}),
        fit("hitters-unscaled", on("Hitters"), _CV, n_folds=10),
        formula_case(method, "hitters-formula", "Salary ~ .", "Hitters"),
        formula_case(method, "carseats-formula", "log(Price) ~ ShelveLoc * Age + US", "Carseats"),
        matrix_case(method, "oliveoil", "sensory ~ chemical", oliveoil, _LOO | {"ncomp": 4}),
        matrix_case(method, "more-predictors", "chemical ~ sensory", oliveoil, scaled_cv),
        matrix_case(method, "cbind", "cbind(mpg, qsec) ~ wt + poly(hp, 2)", cars, scaled_cv),
        matrix_case(method, "spectra", "octane ~ NIR", gasoline, _CV | {"ncomp": 4}),
        matrix_case(method, "spectra-msc", "octane ~ msc(NIR)", gasoline, {"ncomp": 4}),
        matrix_case(method, "spectra-stdize", "octane ~ stdize(NIR)", gasoline, {"ncomp": 4}),
        full("college", on("College"), scaled_cv, seed=9),
        fit("boston", on("Boston"), scaled_cv, n_folds=10),
        full("longley", on("longley"), _LOO | {"scale": True}),
        full("no-validation", on("swiss"), {}),
        full("wide", on("wide"), {"scale": True}),
        fit("wide-cv", on("wide"), _CV, n_folds=5),
        fit("wide-uncentred", on("wide"), scaled_cv | {"center": False, "ncomp": 6}, n_folds=4),
        fit("gasoline", problems.spectra(every=5), _LOO | {"ncomp": 10}),
        fit("one-predictor", problems.changed(seeded_normal, x=lambda x: x[["x2"]]), _LOO),
        full("uncentred", on("mtcars"), scaled_cv | {"center": False, "ncomp": 4}, seed=3),
        fit("consecutive", on("mtcars"), scaled_cv | {"segment_type": "consecutive"}, seed=1),
        fit(
            "interleaved", on("swiss"), _CV | {"segment_type": "interleaved", "segments": 4}, seed=1
        ),
        fit("length-seg", on("swiss"), _CV | {"length_seg": 4}, seed=1),
        fit("large-means", problems.large_means, scaled_cv, n_folds=6),
        fit("uneven-scales", problems.uneven_scales, scaled_cv, n_folds=6),
        fit("outlier-in-one-fold", problems.outlier, scaled_cv, n_folds=6),
        replace(
            fit("polynomial", problems.polynomial, scaled_cv | {"ncomp": 8}, n_folds=20),
            expect=IllConditioned("The last component is 1e-5 of the first."),
        ),
        beyond_rank(method, "duplicated-column", problems.duplicated_column),
        beyond_rank(method, "rare-dummy-unscaled", with_rare_dummy, r_is_wrong=method == "pcr"),
        replace(
            fit("too-many-components", seeded_normal, {"ncomp": 7}),
            expect=BothRefuse("Invalid number of components", "allow at most 6"),
        ),
        replace(
            fit("more-segments-than-rows", problems.first_rows(seeded_normal, 8), _CV),
            expect=BothRefuse("More segments than observations", "only 8 rows"),
        ),
        replace(
            fit("loocv", seeded_normal, {"validation": "LOOCV"}),
            expect=BothRefuse("should be one", '"LOO"'),
        ),
    ]


def near_tie() -> dict[str, Any]:
    """Two directions that explain y almost equally well, so iterations cannot tell them apart."""
    x = np.random.RandomState(1).normal(size=(16, 5)).round(3)
    centred = x - x.mean(axis=0)
    y = np.linalg.pinv(centred).T[:, :3] @ [[9, 0.02, 0], [0.02, 9, 0], [0, 0, 4]]
    return {"X": pd.DataFrame(x).add_prefix("x"), "Y": pd.DataFrame(y.round(3)).add_prefix("y")}


def draw_matrices(method: str, random: np.random.Generator) -> Case:
    rows, columns = int(random.choice([15, 30, 80])), int(random.choice([2, 5, 12, 40]))
    x = simulated(random, rows=rows, columns=columns, spread=0.5)["x"]
    count = int(random.choice([1, 2, 3, 6]))
    y = (x / x.std()) @ random.normal(size=(columns, count)) + random.normal(2, 1, (rows, count))
    options: dict[str, Any] = {
        "method": str(random.choice(PLS_METHODS)) if method == "plsr" else "svdpc",
        "ncomp": int(random.integers(1, min(columns, 6) + 1)),
        "scale": random.random() < 0.6,
        "center": random.random() < 0.85,
        "validation": str(random.choice(["none", "CV", "LOO"])),
    }
    data = {"X": x, "Y": y.add_prefix("y") if count > 1 else y[0]}
    drawn = matrix_case(method, "draw", "Y ~ X", lambda: data, options, int(random.integers(10**6)))
    return replace(drawn, row_order_matters=True)


def draw(method: str, random: np.random.Generator) -> Case:
    if (share := random.random()) < 0.5:
        return draw_matrices(method, random)
    if share > 0.9 and method == "pcr":
        return around.draw(random)
    rows, columns = int(random.choice([12, 25, 60, 300])), int(random.choice([1, 3, 8, 15, 40]))
    correlation = random.uniform(0, 0.9)
    problem = simulated(random, rows=rows, columns=columns, correlation=correlation, spread=0.5)
    options: dict[str, Any] = {"scale": random.random() < 0.6, "center": random.random() < 0.85}
    if random.integers(2):
        options["ncomp"] = int(random.integers(1, min(rows - 1, columns) + 1))
    fit = functools.partial(case, method, "draw", lambda: problem)
    count = int(random.integers(2, 11))
    match random.choice(["none", "LOO", "lists", "count", "length"]):
        case "none":
            return fit(options)
        case "LOO" if rows < 100:
            return fit(options | _LOO)
        case "count":
            kind = str(random.choice(["random", "consecutive", "interleaved"]))
            options |= {"segments": count, "segment_type": kind}
        case "length":
            options["length_seg"] = rows // count
        case _:
            return fit(options | _CV, n_folds=count)
    return replace(fit(options | _CV, seed=int(random.integers(10**6))), row_order_matters=True)


_RARE_DUMMY = _LOO | {"ncomp": 2, "scale": True}
_FOUR, _SIMPLS = _LOO | {"ncomp": 4}, {"method": "simpls", "ncomp": 4}
_IN_A_FOLD = "column 'x7' is constant without segment 1"

PCR_CASES = [
    replace(
        case("pcr", "hitters", on("Hitters"), _CV | {"scale": True}, seed=2),
        headlines={"RMSEP from 0 components": "rmsep", "Best number of components": "best_ncomp"},
    ),
    *shared_cases("pcr"),
    *around.CASES,
    case("pcr", "edge-pcr-loo-select", seeded_normal, _LOO, seed=1),
    replace(
        case("pcr", "edge-pcr-rare-dummy-error", with_rare_dummy, _RARE_DUMMY, brief=True),
        expect=BothRefuse("infinite or missing values", _IN_A_FOLD),
    ),
]

PLSR_CASES = [
    case("plsr", "hitters", on("Hitters"), _CV | {"scale": True}, seed=1),
    *shared_cases("plsr"),
    *(
        matrix_case("plsr", f"{method}-{name}", formula, data, _FOUR | more | {"method": method})
        for method in PLS_METHODS[1:]
        for name, formula, data, more in [
            ("oliveoil", "sensory ~ chemical", oliveoil, {"scale": True}),
            ("spectra", "octane ~ NIR", gasoline, {}),
        ]
    ),
    *(
        matrix_case("plsr", f"{method}-unconverged", "Y ~ X", near_tie, _FOUR | {"method": method})
        for method in ("widekernelpls", "oscorespls")
    ),
    replace(
        matrix_case("plsr", "simpls-unscaled", "sensory ~ chemical", oliveoil, _SIMPLS),
        expect=RIsWrong(
            "R's SIMPLS lets its scores drift from orthogonal, unless it has orthScores = TRUE.",
            "options$orthScores <- TRUE\n" + r_script(__file__, "in_full.R"),
        ),
    ),
    case(
        "plsr",
        "edge-pls-cv-scaled",
        seeded_normal,
        _CV | {"scale": True, "segments": 4},
        seed=5,
    ),
    case(
        "plsr",
        "edge-pls-ncomp-reduced",
        problems.first_rows(seeded_normal, 7),
        _CV | {"ncomp": 6, "segments": 3},
        seed=1,
    ),
    replace(
        case("plsr", "edge-pls-rare-dummy-nan", with_rare_dummy, _RARE_DUMMY, brief=True),
        expect=RAcceptsNonsense("R divides by a zero deviation, and returns NaN.", _IN_A_FOLD),
    ),
]
