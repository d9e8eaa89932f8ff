"""R's random numbers, bit for bit."""

from typing import Any

import numpy as np

import pyimpl
from parity.cases import Case, Method, Quantities, r_script
from parity.comparison.rules import exact

SCRIPT = r_script(__file__, "draws.R")
DEFAULTS = {
    "seed": 1,
    "sample_kind": "Rejection",
    "count": 20,
    "population": 263,
    "size": 30,
    "replace": False,
    "prob": None,
}


def port(
    seed: int, sample_kind: Any, count: int, population: int, size: int, replace: bool, prob: Any
) -> Quantities:
    rng = pyimpl.RNG(seed, sample_kind=sample_kind)
    return {
        "runif": rng.runif(count),
        "rnorm": rng.rnorm(count),
        "sample": rng.sample(range(1, population + 1), size, replace=replace, prob=prob),
        "next_runif": rng.runif(1),
    }


def case(name: str, **inputs: Any) -> Case:
    return Case(f"rng/{name}", SCRIPT, port, lambda: DEFAULTS | inputs, rules=[exact("*")])


def draw(random: np.random.Generator) -> Case:
    population = int(random.choice([1, 7, 200, 201, 5000]))
    return case(
        "draw",
        seed=int(random.integers(-(2**31) + 1, 2**31)),
        sample_kind=str(random.choice(["Rejection", "Rounding"])),
        population=population,
        size=int(random.integers(1, population + 1)),
        replace=bool(random.integers(2)),
        prob=random.integers(1, 5, population) if random.integers(2) else None,
    )


CASES = [case("rejection"), case("rounding", sample_kind="Rounding")]
METHODS = [Method("rng", CASES, draw)]
