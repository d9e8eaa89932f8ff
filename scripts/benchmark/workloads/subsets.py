import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

import pyimpl
from parity.methods.data import complete, on, simulated
from scripts.benchmark.workload import Workload

_SETUP = "library(leaps); x <- as.matrix(x)"
_FORMULA_SETUP = "library(leaps)"
_ERRORS = """
errors <- function(held) {
  fit <- regsubsets(x[!held, ], y[!held], nvmax = ncol(x), method = method)
  sapply(seq_len(ncol(x)), function(size) {
    b <- coef(fit, size)
    mean((y[held] - b[1] - x[held, names(b)[-1], drop = FALSE] %*% b[-1])^2)
  })
}
"""


def _simulated(rows: int, columns: int, *, signal: bool = True) -> dict[str, Any]:
    random = np.random.default_rng(1)
    problem = simulated(random, rows=rows, columns=columns)
    return problem if signal else {**problem, "y": problem["y"] * 0 + random.normal(size=rows)}


def _rss(fit: Any) -> dict[str, Any]:
    return {"rss": fit.summary().rss.to_numpy()}


def _search(name: str, problem: Callable[[], dict[str, Any]], method: str, nvmax: int) -> Workload:
    def python(x: Any, y: Any) -> Any:
        with warnings.catch_warnings(action="ignore", category=pyimpl.FitWarning):
            return pyimpl.regsubsets(x, y, nvmax=nvmax, method=method, really_big=True)

    return Workload(
        f"regsubsets, {method}, {name}",
        inputs=problem,
        python=python,
        r=f'regsubsets(x, y, nvmax = {nvmax}, method = "{method}", really.big = TRUE)',
        r_setup=_SETUP,
        python_quantities=_rss,
        r_quantities="list(rss = summary(fit)$rss)",
    )


def _hitters(name: str, python: Callable[[Any], Any], r: str) -> Workload:
    return Workload(
        f"regsubsets, Hitters, by formula, {name}",
        inputs=lambda: {"data": complete("Hitters")},
        python=lambda data: python(pyimpl.regsubsets("Salary ~ .", data, nvmax=19)),
        r=r.format("regsubsets(Salary ~ ., data, nvmax = 19)"),
        r_setup=_FORMULA_SETUP,
        python_quantities=lambda values: {"values": np.asarray(values)},
        r_quantities="list(values = unname(fit))",
    )


def _validated(
    name: str, problem: Callable[[], dict[str, Any]], method: str, *, by_folds: bool
) -> Workload:
    def inputs() -> dict[str, Any]:
        given = problem()
        return {**given, "method": method, "foldid": np.arange(len(given["y"])) % 10 + 1}

    def python(x: Any, y: Any, foldid: Any) -> Any:
        if by_folds:
            return pyimpl.cv_regsubsets(x, y, foldid=foldid, nvmax=None, method=method)
        return pyimpl.holdout_regsubsets(x, y, train=foldid > 5, nvmax=None, method=method)

    scores = "rowMeans(sapply(1:10, function(fold) errors(foldid == fold)))"
    return Workload(
        f"{'cv' if by_folds else 'holdout'}_regsubsets, {method}, {name}",
        inputs=inputs,
        python=python,
        r="{ regsubsets(x, y, nvmax = ncol(x), method = method); "
        + (scores if by_folds else "errors(foldid <= 5)")
        + " }",
        r_setup=f"{_SETUP}\n{_ERRORS}",
        python_quantities=lambda choice: {"scores": choice.scores.to_numpy()[1:]},
        r_quantities="list(scores = fit)",
    )


WORKLOADS = [
    Workload(
        "regsubsets, Hitters, by formula",
        inputs=lambda: {"data": complete("Hitters")},
        python=lambda data: pyimpl.regsubsets("Salary ~ .", data, nvmax=19),
        r="regsubsets(Salary ~ ., data, nvmax = 19)",
        r_setup=_FORMULA_SETUP,
        python_quantities=_rss,
        r_quantities="list(rss = summary(fit)$rss)",
    ),
    _hitters("with summary", lambda fit: fit.summary().cp, "summary({})$cp"),
    _hitters("with coef", lambda fit: fit.coef(6), "coef({}, 6)"),
    _search("1000 x 35, signal", lambda: _simulated(1000, 35), "exhaustive", 35),
    _search("1000 x 35, noise", lambda: _simulated(1000, 35, signal=False), "exhaustive", 35),
    _search("300 x 100, up to 4", lambda: _simulated(300, 100), "exhaustive", 4),
    _search("100000 x 20", lambda: _simulated(100_000, 20), "exhaustive", 20),
    *(_search("Hitters", on("Hitters"), m, 19) for m in ("forward", "backward", "seqrep")),
    *(
        _search("2000 x 200", lambda: _simulated(2000, 200), m, 200)
        for m in ("forward", "backward")
    ),
    _search("2000 x 200, up to 30", lambda: _simulated(2000, 200), "seqrep", 30),
    _validated("Hitters", on("Hitters"), "exhaustive", by_folds=True),
    _validated("Hitters", on("Hitters"), "exhaustive", by_folds=False),
    _validated("5000 x 60", lambda: _simulated(5000, 60), "forward", by_folds=True),
]
