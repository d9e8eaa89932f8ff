"""Random problems for ``leaps``, the older entrance to the search."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import AGREEMENT, Case, Inputs, Quantities, RIsWrong, r_script
from parity.comparison.rules import same_units
from parity.methods.designs import some

SCRIPT = r_script(__file__, "compatible.R")
UNWEIGHTED_TOTAL = RIsWrong(
    "Without an intercept, leaps leaves the weights out of the total squares.",
    r_script(__file__, "compatible.R", "compatible_by_lm.R"),
)
RULES = [same_units("cp"), same_units("adjr2", "r2", scale=1.0)]


def port(x: pd.DataFrame, y: Any, options: Inputs) -> Quantities:
    found = pyimpl.leaps(x, y, **options)
    tables = ("which", "size", "cp", "adjr2", "r2")
    return {"label": found.label, **{name: getattr(found, name).to_numpy() for name in tables}}


def draw(random: np.random.Generator, problem: Inputs) -> Case:
    weights = pd.Series(random.uniform(0.1, 3, len(problem["y"])), problem["y"].index)
    options = some(random, wt=weights, int=False, nbest=int(random.integers(1, 6)))
    expect = UNWEIGHTED_TOTAL if {"wt", "int"} <= set(options) else AGREEMENT
    inputs = {**problem, "options": options}
    return Case("regsubsets/draw-leaps", SCRIPT, port, lambda: inputs, RULES, expect)
