"""Odd input, bad input, and the places where leaps is wrong."""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases import BothRefuse, Inputs, RAcceptsNonsense
from parity.methods.data import on
from parity.methods.regsubsets.ports import MODELS, SUMMARY, by_brute_force, search_case


def _labelled(x: Any, y: Any) -> dict[str, Any]:
    names = [f"x{column}" for column in range(1, x.shape[1] + 1)]
    return {"x": pd.DataFrame(x, columns=names), "y": pd.Series(y)}


def _normal(seed: int = 1, rows: int = 30, columns: int = 6, shared: float = 0) -> dict[str, Any]:
    rng = pyimpl.RNG(seed)
    x = rng.rnorm(rows * columns).reshape(columns, rows).T
    if shared:
        x = x + shared * rng.rnorm(rows)[:, None]
    return _labelled(x, x @ rng.rnorm(columns) + rng.rnorm(rows))


def _changed(change: Callable[[pd.DataFrame], pd.DataFrame]) -> Callable[[], Inputs]:
    return lambda: {**_normal(), "x": change(_normal()["x"])}


def _sum_in(column: str) -> Callable[[], Inputs]:
    return _changed(lambda x: x.assign(**{column: x.x1 + x.x2}))


def _weighted(*pattern: float) -> Callable[[], Inputs]:
    return lambda: {**_normal(), "options": {"weights": pd.Series(np.resize(pattern, 30))}}


def _as_data() -> Inputs:
    return {"data": _normal()["x"].assign(y=_normal()["y"])}


def _factorial() -> Inputs:
    x = np.array(list(itertools.product([-1.0, 1.0], repeat=4)))[:, ::-1]
    return _labelled(x, x.sum(axis=1) + x[:, 0] * x[:, 1])


def _polynomial() -> Inputs:
    t = np.arange(1, 61) / 60
    powers = np.cumprod(np.tile(t[:, None], 10), axis=1)
    return _labelled(powers, np.round(np.sin(6 * t) + pyimpl.RNG(1).rnorm(60) / 5, 4))


def _weights_and_missing_rows() -> Inputs:
    data = pyimpl.dataset("airquality")
    return {"data": data, "options": {"weights": data["Month"] / 5}}


_AGREEMENTS = [
    search_case("edge-leaps-criteria", _normal),
    search_case("edge-leaps-force-in-column-order", _normal, force_in=["x5"]),
    search_case("edge-leaps-force-out-cp", _normal, force_out=["x2"]),
    search_case("edge-leaps-zero-weights", _weighted(0, 1, 2), nvmax=3),
    search_case("edge-leaps-no-intercept", _normal, intercept=False, nvmax=3),
    search_case("edge-leaps-dependency-last-column", _sum_in("x6"), SUMMARY),
    search_case(
        "edge-leaps-bug-seqrep-first-columns", lambda: _normal(1, 25, 7, 1.5), method="seqrep"
    ),
    search_case(
        "edge-leaps-forward-not-nested",
        lambda: _normal(87, 25, 7, 1.5),
        method="forward",
        nested=False,
    ),
    search_case("edge-leaps-backward-nbest2", _normal, method="backward", nbest=2, nvmax=3),
    search_case(
        "edge-leaps-wide-backward",
        lambda: _normal(2, 6, 9),
        ["which", "rss", "cp"],
        method="backward",
    ),
    search_case("column-scales", _changed(lambda x: x * [1e-3, 1e3, 1, 1e-2, 1e4, 10])),
]

_DEFECTS = [
    search_case(
        "edge-leaps-bug-weighted-no-intercept-rsq",
        _weighted(1, 50),
        MODELS,
        by_brute_force("Without an intercept, leaps leaves the weights out of the total squares."),
        intercept=False,
        nvmax=2,
    ),
    search_case(
        "edge-leaps-bug-dependency-coef",
        _sum_in("x3"),
        MODELS,
        by_brute_force(
            "After a dependent column, leaps' coef() fits another subset than it found."
        ),
        nvmax=2,
    ),
    search_case(
        "edge-leaps-bug-dependency-nvmax",
        _sum_in("x3"),
        SUMMARY,
        by_brute_force("After a dependent column, leaps returns one size more than nvmax."),
        nvmax=2,
    ),
    search_case(
        "edge-leaps-bug-dependency-no-intercept",
        _sum_in("x3"),
        SUMMARY,
        by_brute_force(
            "leaps fails on a dependent column without an intercept.", r_says="missing value"
        ),
        intercept=False,
    ),
    search_case(
        "edge-leaps-bug-tie-duplicate",
        _factorial,
        ["which", "rss"],
        by_brute_force("Among subsets that tie, leaps lists one twice and omits another."),
        nbest=4,
        nvmax=1,
    ),
    search_case(
        "edge-leaps-bug-formula-minus-one",
        _as_data,
        MODELS,
        by_brute_force(
            "For '- 1', leaps drops the first predictor and keeps the intercept.", formula=True
        ),
        formula="y ~ x1 + x2 + x3 - 1",
    ),
    search_case(
        "edge-leaps-one-column",
        _changed(lambda x: x[["x1"]]),
        MODELS,
        by_brute_force("leaps fails on a single predictor.", r_says="dimnames"),
    ),
    search_case(
        "dependent-on-forced-out",
        _sum_in("x3"),
        SUMMARY,
        by_brute_force("If a column forced out is dependent, leaps gives up with error code -999."),
        force_out=["x1"],
    ),
    search_case(
        "dependent-runners-up",
        _sum_in("x6"),
        ["rss"],
        by_brute_force("leaps lists a subset with dependent columns as a model of full size."),
        nbest=4,
    ),
    search_case(
        "degree-10-polynomial",
        _polynomial,
        ["which", "rss"],
        by_brute_force("On ill-conditioned columns leaps gives up with error code -999."),
        nvmax=10,
    ),
    search_case(
        "wild-column-scales",
        _changed(lambda x: x * [1e-60, 1e60, 1, 1e-9, 1e12, 1e3]),
        MODELS,
        by_brute_force("On columns of very different scales, leaps misses the best subsets."),
    ),
    search_case(
        "huge-means",
        _changed(lambda x: (x * 1024).round() / 1024 + 2.0**30),
        [*SUMMARY, "coef"],
        by_brute_force("leaps does not centre, and loses digits to large means."),
    ),
    search_case(
        "weights-and-missing-rows",
        _weights_and_missing_rows,
        MODELS,
        by_brute_force(
            "leaps fails on weights when the formula drops rows.", r_says="length", formula=True
        ),
        formula="Ozone ~ Solar.R + Wind + Temp",
    ),
]

_REFUSALS = [
    search_case(
        "edge-leaps-na",
        _changed(lambda x: x.assign(x1=x.x1.where(x.index > 0))),
        expect=BothRefuse("NA/NaN/Inf", "x has a missing value"),
    ),
    search_case(
        "negative-weight", _weighted(1, -1), expect=BothRefuse("NA/NaN/Inf|negative", "negative")
    ),
    search_case(
        "fifty-predictors", lambda: _normal(1, 4, 50), expect=BothRefuse("really.big", "really_big")
    ),
    search_case(
        "forced-in-and-out",
        _normal,
        expect=BothRefuse("in and out", "both have 'x1'"),
        force_in=["x1"],
        force_out=["x1"],
    ),
    search_case(
        "dependent-force-in",
        _sum_in("x3"),
        expect=BothRefuse("forced in", "force_in .* depend"),
        force_in=["x1", "x2", "x3"],
    ),
    search_case(
        "constant-response",
        lambda: {**on("swiss")(), "y": on("swiss")()["y"] * 0 + 1},
        SUMMARY,
        RAcceptsNonsense("A constant response leaves nothing to explain.", "constant"),
    ),
]

CASES = [*_AGREEMENTS, *_DEFECTS, *_REFUSALS]
