"""The cases of ``influence.measures``, predictive residuals and the restricted likelihood."""

import pandas as pd

import pyimpl
from parity.cases.case import Case, Quantities
from parity.comparison.rules import same_units

SCRIPT = """fit <- lm(mpg ~ wt + hp, data, weights = gear)
linear <- influence.measures(fit)
counts <- influence.measures(glm(carb ~ wt + hp, poisson, data))
list(
  linear = unname(linear$infmat), linear_flags = unname(linear$is.inf),
  counts = unname(counts$infmat), counts_flags = unname(counts$is.inf),
  predictive = rstandard(fit, type = "predictive"), reml = c(logLik(fit, REML = TRUE))
)"""


def port(data: pd.DataFrame) -> Quantities:
    fit = pyimpl.lm("mpg ~ wt + hp", data, weights="gear")
    found = {"predictive": fit.rstandard(type="predictive"), "reml": fit.log_lik(reml=True)}
    models = {"linear": fit, "counts": pyimpl.glm("carb ~ wt + hp", data, family="poisson")}
    tables = {name: model.influence_measures() for name, model in models.items()}
    flags = {f"{name}_flags": table.is_inf.to_numpy(bool) for name, table in tables.items()}
    return {**found, **flags, **{name: table.infmat.to_numpy() for name, table in tables.items()}}


INFLUENTIAL = Case(
    "lm/influence-measures",
    SCRIPT,
    port,
    lambda: {"data": pyimpl.dataset("mtcars")},
    [same_units("linear", "counts", per_column=True)],
)
