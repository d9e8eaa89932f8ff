import functools

import numpy as np
import pandas as pd

import pyimpl
from parity.comparison.rules import same_units
from parity.methods.data import complete, simulated
from parity.methods.stepwise.method import SEARCH
from scripts.benchmark.workload import Workload


def hitters():
    return {"data": complete("Hitters").rename(columns={"Salary": "y"})}


@functools.cache
def table(rows, columns, factors=0):
    """The last ``factors`` columns are cut into factors of four levels."""
    made = simulated(np.random.RandomState(1), rows=rows, columns=columns)
    data = made["x"].assign(y=made["y"])
    for name in made["x"].columns[columns - factors :]:
        data[name] = pd.qcut(data[name], 4, labels=list("abcd"))
    return {"data": data.copy()}


def selection(name, inputs, python, r, *, r_setup=""):
    """A call that ends in a model."""
    return Workload(
        name,
        inputs,
        python,
        r,
        python_quantities=lambda fit: {"coef": fit.coef(), "rss": fit.deviance},
        r_quantities="list(coef = coef(fit), rss = deviance(fit))",
        r_setup=r_setup,
        rules=[same_units("coef")],
    )


def step(name, inputs):
    return selection(
        f"step, {name}",
        inputs,
        lambda data: pyimpl.step(pyimpl.lm("y ~ .", data), direction="both"),
        'step(lm(y ~ ., data), direction = "both", trace = 0)',
    )


def stepwise(name, inputs, direction, criterion):
    return selection(
        f"stepwise, {direction} by {criterion}, {name}",
        inputs,
        lambda data: pyimpl.stepwise("y ~ .", data, direction=direction, criterion=criterion),
        f'tail(stepwise("y ~ .", data, NULL, "{direction}", "{criterion}", 0.05)$fits, 1)[[1]]',
        r_setup=SEARCH,
    )


def of_fit(call, name, inputs, python, r):
    """Something asked of a fit, which is made only once."""
    fits = []

    def ask(data):
        if not fits:
            fits.append(pyimpl.lm("y ~ .", data))
        vars(fits[0]._solution).pop("inverse", None)  # so that each call is the fit's first
        return python(fits[0], data)

    return Workload(
        f"lm {call}, {name}",
        inputs,
        ask,
        r,
        python_quantities=lambda values: {"values": values},
        r_quantities="list(values = fit)",
        r_setup="model <- lm(y ~ ., data)",
        rules=[same_units("values")],
    )


SIZES = {
    "Hitters": hitters,
    "10000 x 200": functools.partial(table, 10000, 200),
    "100000 x 10, factors": functools.partial(table, 100000, 10, 3),
}
QUESTIONS = {
    "predict": (lambda fit, data: fit.predict(data), "predict(model, data)"),
    "summary": (lambda fit, data: fit.summary().coefficients, "summary(model)$coefficients"),
    "hatvalues": (lambda fit, data: fit.hatvalues, "hatvalues(model)"),
}
WORKLOADS = [
    *(
        selection(f"lm, {name}", inputs, lambda data: pyimpl.lm("y ~ .", data), "lm(y ~ ., data)")
        for name, inputs in SIZES.items()
    ),
    *(
        of_fit(call, name, inputs, *question)
        for call, question in QUESTIONS.items()
        for name, inputs in SIZES.items()
    ),
    step("Hitters", hitters),
    step("2000 x 50", functools.partial(table, 2000, 50)),
    step("2000 x 50, 10 of them factors", functools.partial(table, 2000, 50, 10)),
    stepwise("Hitters", hitters, "both", "p"),
    stepwise("Hitters", hitters, "backward", "press"),
    stepwise("2000 x 50", functools.partial(table, 2000, 50), "backward", "p"),
    Workload(
        "bootstrap_stepwise, Hitters, 20 resamples",
        hitters,
        lambda data: pyimpl.bootstrap_stepwise(
            "y ~ .", data, times=20, rng=1, direction="backward"
        ),
        "set.seed(1); replicate(20, simplify = FALSE, {"
        "resample <- data[sample(nrow(data), replace = TRUE), ];"
        "labels(step(do.call(lm, list(y ~ ., resample)), trace = 0))})",
        python_quantities=lambda stability: {"sizes": stability.which.sum(axis=1).to_numpy()},
        r_quantities="list(sizes = lengths(fit))",
    ),
]
