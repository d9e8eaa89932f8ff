import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import pyimpl
from parity.comparison.components import components
from parity.methods.data import on
from scripts.benchmark.workload import Workload
from scripts.benchmark.workloads.elnet import Data, simulated


def fit(name: str, data: Data, python: Callable[[Any], Any], r: str) -> Workload:
    return Workload(
        name,
        inputs=data,
        python=lambda x: python(x),
        r=r,
        python_quantities=lambda fit: {
            "sdev": fit.sdev.to_numpy()[:15],
            "scores": fit.scores.to_numpy()[:50, :3],
        },
        r_quantities="list(sdev = fit$sdev[1:15], scores = predict(fit)[1:50, 1:3])",
        r_setup="x <- as.matrix(x)",
        rules=[components("scores")],
    )


def prcomp(name: str, data: Data) -> Workload:
    python = functools.partial(pyimpl.prcomp, scale=True)
    return fit(f"prcomp, {name}", data, python, "prcomp(x, scale. = TRUE)")


def princomp(name: str, data: Data) -> Workload:
    python = functools.partial(pyimpl.princomp, cor=True)
    return fit(f"princomp, {name}", data, python, "princomp(x, cor = TRUE)")


def predict(name: str, data: Data) -> Workload:
    made = functools.cache(data)
    model = functools.cache(lambda: pyimpl.prcomp(made()["x"], scale=True, rank=5))
    return Workload(
        f"prcomp predict, {name}",
        inputs=made,
        python=lambda x: model().predict(x),
        r="predict(model, x)",
        python_quantities=lambda scores: {"size": np.abs(scores.to_numpy()).sum()},
        r_quantities="list(size = sum(abs(fit)))",
        r_setup="x <- as.matrix(x); model <- prcomp(x, scale. = TRUE, rank. = 5)",
    )


TALL = simulated(20000, 200)
WORKLOADS = [
    prcomp("Hitters", on("Hitters")),
    prcomp("20000 x 200", TALL),
    prcomp("20000 x 200 by rows", simulated(20000, 200, order="C")),
    prcomp("200 x 10000", simulated(200, 10000)),
    princomp("Hitters", on("Hitters")),
    princomp("20000 x 200", TALL),
    predict("Hitters", on("Hitters")),
    predict("20000 x 200", TALL),
]
