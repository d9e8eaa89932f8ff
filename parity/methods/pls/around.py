"""The cases of the functions around a fit."""

import math
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import AGREEMENT, Case, Expectation, Inputs, Quantities, RIsWrong, r_script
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


def case(name: str, problem: MakeData, expect: Expectation = AGREEMENT, **asked: Any) -> Case:
    def inputs() -> Inputs:
        return {**problem(), **asked}

    script, rules = r_script(__file__, "around.R"), [same_units("vcov", "msc", "stdize")]
    return Case(f"pcr/{name}", script, port, inputs, rules, expect, row_order_matters=True)


def _expectation(rows: int, folding: Inputs) -> Expectation:
    """R's consecutive segments go wrong if none of them has the length that was asked for."""
    length = folding.get("length.seg", 1)
    short, count = -rows % length, math.ceil(rows / length)
    if folding["segment.type"] != "consecutive" or short < count:
        return AGREEMENT
    return RIsWrong(
        "R adds a segment of made-up rows, which spoils adjCV or fails.",
        r_script(__file__, "by_count.R", "around.R"),
        r_says="negative subscripts" if short > count else None,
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
    ncomp, seed = int(random.integers(2, 6)), int(random.integers(10**6))
    folding = cut("segments") | {"segment.type": str(random.choice(_DEALS))}
    return case(
        "draw-around",
        lambda: problem,
        _expectation(rows, folding),
        ncomp=ncomp,
        seed=seed,
        folding=folding,
        scaling=some(random, center=False, scale=False),
        dealing=dealing,
    )


_ASKED: Inputs = {
    "ncomp": 3,
    "seed": 1,
    "scaling": {"center": False},
    "dealing": {"k": 7, "nrep": 2},
}
_ALL_SHORT = {"length.seg": 11, "segment.type": "consecutive"}
_SPECTRA = problems.spectra(every=40)
CASES = [
    case("around", _SPECTRA, folding={"length.seg": 6}, **_ASKED),
    case(
        "all-segments-short", _SPECTRA, _expectation(60, _ALL_SHORT), folding=_ALL_SHORT, **_ASKED
    ),
]
