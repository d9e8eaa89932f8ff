import functools

import numpy as np

import pyimpl
from parity.comparison.rules import same_units
from parity.methods.data import simulated
from scripts.benchmark.workload import Workload
from scripts.benchmark.workloads.linear import SIZES, of_fit


def responses(family, rows, columns):
    random = np.random.RandomState(1)
    made = simulated(random, rows=rows, columns=columns)
    signal = (made["y"] - made["y"].mean()) / made["y"].std()
    y = (
        random.rand(rows) < 1 / (1 + np.exp(-signal))
        if family == "binomial"
        else random.poisson(np.exp(signal / 2))
    )
    return {"x": made["x"], "y": made["y"] * 0 + y}


def as_table(*shape):
    made = responses(*shape)
    return {"data": made["x"].assign(y=made["y"])}


def values(name, inputs, python, r, r_setup=""):
    return Workload(
        name,
        inputs,
        python,
        r,
        python_quantities=lambda found: {"values": np.asarray(found)},
        r_quantities="list(values = unname(as.matrix(fit)))",
        r_setup=r_setup,
        rules=[same_units("values", per_column=True)],
    )


def fitted(family, rows, columns):
    return values(
        f"glm, {family}, {rows} x {columns}",
        functools.partial(responses, family, rows, columns),
        lambda x, y: pyimpl.glm(x, y, family=family).summary().coefficients.iloc[:, :2],
        f"coef(summary(glm(y ~ x, {family})))[, 1:2]",
        "x <- as.matrix(x)",
    )


def after_glm(call, python, r):
    return values(
        f"glm and {call}, 2000 x 10",
        functools.partial(as_table, "binomial", 2000, 10),
        lambda data: python(pyimpl.glm("y ~ .", data, family="binomial")),
        r.format("glm(y ~ ., binomial, data)"),
    )


QUESTIONS = {
    "anova": (lambda fit, data: pyimpl.anova(fit)["Sum Sq"].to_numpy(), "anova(model)$`Sum Sq`"),
    "drop1": (lambda fit, data: pyimpl.drop1(fit)["RSS"].to_numpy(), "drop1(model)$RSS"),
    "vcov": (lambda fit, data: fit.vcov(), "vcov(model)"),
    "dfbetas": (lambda fit, data: fit.dfbetas(), "dfbetas(model)"),
    "update and add1": (
        lambda fit, data: pyimpl.add1(pyimpl.update(fit, ". ~ 1"), fit.formula)["RSS"].to_numpy(),
        "add1(update(model, . ~ 1), formula(terms(model)))$RSS",
    ),
    "confint": (lambda fit, data: fit.confint(), "confint(model)"),
    "cooks_distance": (lambda fit, data: fit.cooks_distance(), "cooks.distance(model)"),
    "prediction intervals": (
        lambda fit, data: fit.predict(data, interval="prediction"),
        'predict(model, data, interval = "prediction")',
    ),
}
WORKLOADS = [
    fitted("binomial", 200, 5),
    fitted("binomial", 100000, 30),
    fitted("poisson", 100000, 30),
    after_glm("confint", lambda fit: fit.confint(), "suppressMessages(confint({}))"),
    after_glm("anova", lambda fit: pyimpl.anova(fit)["Resid. Dev"], "anova({})$`Resid. Dev`"),
    after_glm("step", lambda fit: pyimpl.step(fit).coef(), "coef(step({}, trace = 0))"),
    *(
        of_fit(call, name, SIZES[name], *question)
        for call, question in QUESTIONS.items()
        for name in ("Hitters", "100000 x 10, factors")
    ),
]
