"""The cases of the functions around a fit."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import Case, Inputs, Quantities, r_script
from parity.comparison.rules import same_units
from parity.methods import problems
from parity.methods.data import MakeData, simulated
from parity.methods.designs import some
from parity.methods.options import keywords

_DEALS = ["random", "consecutive", "interleaved"]


def port(
    x: pd.DataFrame,
    y: Any,
    ncomp: int,
    seed: int,
    folding: Inputs,
    scaling: Inputs,
    dealing: Inputs,
) -> Quantities:
    data, stream = {"y": y, "X": x}, pyimpl.RNG(seed)
    fit = pyimpl.crossval(pyimpl.pcr("y ~ msc(X)", data, ncomp=ncomp), 5, data=data, rng=stream)
    plain = pyimpl.plsr(x, y, ncomp=ncomp, scale=True)
    plain = pyimpl.crossval(plain, **keywords(folding), rng=stream)
    segments = pyimpl.cvsegments(2 * len(x), **keywords(dealing), rng=stream)
    return {
        "relearnt": fit.msep(["CV", "adjCV"]).to_numpy(),
        "plain": plain.msep(["CV", "adjCV"]).to_numpy(),
        "vcov": pyimpl.pcr(x, y, ncomp=ncomp).vcov(2).to_numpy(),
        "msc": pyimpl.msc(x.iloc[3:]).predict(x.head(3)).to_numpy(),
        "stdize": pyimpl.stdize(x.iloc[3:], **scaling).predict(x.head(3)).to_numpy(),
        "sizes": [len(segment) for segment in segments],
        "segments": np.concatenate(segments) + 1,
    }


def case(name: str, problem: MakeData, **asked: Any) -> Case:
    script, rules = r_script(__file__, "around.R"), [same_units("vcov", "msc", "stdize")]
    return Case(
        f"pcr/{name}", script, port, lambda: {**problem(), **asked}, rules, row_order_matters=True
    )


def draw(random: np.random.Generator) -> Case:
    rows, columns = int(random.integers(20, 60)), int(random.integers(8, 40))
    problem = simulated(random, rows=rows, columns=columns, spread=0)

    def cut(count: str) -> dict[str, Any]:
        size = int(random.integers(2, 9))
        return {count: size} if random.integers(2) else {"length.seg": size // 2 * 2}

    dealing = cut("k") | some(random, nrep=2, type=str(random.choice(_DEALS)))
    if random.random() < 0.3:
        objects = 2 * rows // dealing.get("nrep", 1)
        dealing["stratify"] = random.permutation(objects) % random.integers(2, 4) + 1
    return case(
        "draw-around",
        lambda: problem,
        ncomp=int(random.integers(2, 6)),
        seed=int(random.integers(10**6)),
        folding=cut("segments") | {"segment.type": str(random.choice(_DEALS))},
        scaling=some(random, center=False, scale=False),
        dealing=dealing,
    )


AROUND = case(
    "around",
    problems.spectra(every=40),
    ncomp=3,
    seed=1,
    folding={"length.seg": 6},
    scaling={"center": False},
    dealing={"k": 7, "nrep": 2},
)
