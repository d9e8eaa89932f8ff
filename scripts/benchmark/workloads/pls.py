import functools
from collections.abc import Callable
from typing import Any

import numpy as np

import pyimpl
from parity.methods.data import on
from scripts.benchmark.workload import Workload
from scripts.benchmark.workloads.elnet import Data, simulated

SETUP = "suppressMessages(library(pls)); x <- as.matrix(x)"


def fit(method: str, name: str, /, data: Data, validation: str = "CV", **options: Any) -> Workload:
    options |= {"scale": True, "validation": validation}
    return Workload(
        f"{method}, {name}",
        inputs=lambda: {**data(), "options": options},
        python=lambda x, y: getattr(pyimpl, method)(x, y, rng=1, **options),
        r=f"set.seed(1); do.call({method}, c(list(y ~ x), options))",
        python_quantities=lambda fit: {
            "rmsep": np.asarray(fit.rmsep()).reshape(fit.ncomp + 1, -1)[:, 0]
        },
        r_quantities="list(rmsep = unname(RMSEP(fit)$val[1, 1, ]))",
        r_setup=SETUP,
    )


def with_responses(count: int, data: Data) -> Data:
    def problem() -> dict[str, Any]:
        x, y = data()["x"], np.asarray(data()["y"])
        noise = np.random.default_rng(2).normal(size=(len(y), count - 1))
        others = np.asarray(x)[:, : count - 1] + noise
        return {"x": x, "y": np.column_stack([y, others])}

    return problem


def use(name: str, data: Data, python: Callable[[Any, Any], Any], r: str) -> Workload:
    """A call on a fit that is already made."""
    made = functools.cache(data)
    model = functools.cache(lambda: pyimpl.pcr(**made(), ncomp=10, validation="CV", rng=1))
    return Workload(
        f"pcr {name}",
        inputs=made,
        python=lambda x: python(model(), x),
        r=r,
        python_quantities=lambda values: {"size": np.abs(np.asarray(values)).sum()},
        r_quantities="list(size = sum(abs(fit)))",
        r_setup=f"{SETUP}; set.seed(1); model <- pcr(y ~ x, ncomp = 10, validation = 'CV')",
    )


def uses(name: str, data: Data) -> list[Workload]:
    return [
        use(f"predict, {name}", data, lambda fit, x: fit.predict(x, 5), "predict(model, x, 5)"),
        use(f"coef, {name}", data, lambda fit, x: fit.coef(5), "coef(model, 5)"),
        use(f"rmsep, {name}", data, lambda fit, x: fit.rmsep("CV"), "RMSEP(model, 'CV')$val"),
        use(
            f"select_ncomp, {name}",
            data,
            lambda fit, x: fit.select_ncomp(rng=1),
            "set.seed(1); selectNcomp(model)",
        ),
    ]


HITTERS, TALL, WIDE = on("Hitters"), simulated(5000, 100), simulated(200, 5000)
WORKLOADS = [
    fit("pcr", "Hitters", HITTERS, validation="none"),
    fit("plsr", "Hitters", HITTERS, validation="none"),
    fit("pcr", "10-fold, Hitters", HITTERS),
    fit("plsr", "10-fold, Hitters", HITTERS),
    fit("pcr", "leave-one-out, Hitters", HITTERS, "LOO"),
    fit("plsr", "leave-one-out, Hitters", HITTERS, "LOO"),
    fit("pcr", "10-fold, 5000 x 100", TALL),
    fit("plsr", "10-fold, 5000 x 100", TALL),
    fit("pcr", "10-fold, 200 x 5000", WIDE, ncomp=10),
    fit("plsr", "10-fold, 200 x 5000", WIDE, ncomp=10),
    fit("pcr", "5 components, 1500 x 1000", simulated(1500, 1000), "none", ncomp=5),
    fit("pcr", "10-fold, 5 responses, 5000 x 100", with_responses(5, TALL), ncomp=10),
    *(
        fit(
            "plsr",
            f"{name}, 10-fold, 5 responses, {shape}",
            with_responses(5, data),
            ncomp=10,
            method=name,
        )
        for name, shape, data in [
            ("kernelpls", "5000 x 100", TALL),
            ("simpls", "5000 x 100", TALL),
            ("oscorespls", "5000 x 100", TALL),
            ("widekernelpls", "200 x 5000", WIDE),
        ]
    ),
    *uses("Hitters", HITTERS),
    *uses("5000 x 100", TALL),
]
