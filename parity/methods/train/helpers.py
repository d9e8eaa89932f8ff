"""The cases of the functions around ``train``."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import Case, Inputs, Quantities, r_script
from parity.comparison.rules import same_units
from parity.methods.data import MakeData, complete, on
from parity.methods.options import keywords


def judging(data: pd.DataFrame, options: dict[str, Any]) -> Quantities:
    found = pyimpl.confusion_matrix(data["pred"], data["obs"], **options)
    quantities = {
        "table": found.table.to_numpy(),
        "overall": found.overall,
        "by_class": found.by_class,
        "classes": pyimpl.post_resample(data["pred"], data["obs"]),
        "numbers": pyimpl.post_resample(data["a"], data["b"] ** 2),
        "log_loss": pyimpl.mn_log_loss(data),
    }
    if len(found.table) == 2:
        quantities["roc"] = pyimpl.two_class_summary(data)
    return quantities


def judging_case(name: str, count: int, seed: int, rows: int = 40, **options: Any) -> Case:
    def inputs() -> Inputs:
        random, classes = np.random.RandomState(seed), list("bac")[:count]
        odds = random.randint(1, 6, (rows, count))
        data = pd.DataFrame(odds / odds.sum(axis=1, keepdims=True), columns=classes)
        observed = (odds + random.randint(0, 5, odds.shape)).argmax(axis=1)
        data["pred"] = pd.Categorical.from_codes(odds.argmax(axis=1), pd.Index(classes))
        data["obs"] = pd.Categorical.from_codes(observed, pd.Index(classes))
        return {"data": data, "options": options}

    return Case(f"train/{name}", r_script(__file__, "judging.R"), judging, inputs)


def preparing(x: pd.DataFrame, options: dict[str, Any]) -> Quantities:
    learnt = pyimpl.pre_process(x.iloc[5:], **keywords(options))
    return {"new": learnt.predict(x.head(5))}


def preparing_case(name: str, data: MakeData, **options: Any) -> Case:
    script = """learnt <- do.call(caret::preProcess, c(list(x[-(1:5), ]), options))
list(new = as.matrix(predict(learnt, x[1:5, ])))"""
    rules = [same_units("new", per_column=True)]
    return Case(
        f"train/{name}",
        script,
        preparing,
        lambda: {"x": data()["x"], "options": options},
        rules,
    )


def slicing(group: Any, options: dict[str, Any], k: int, seed: int) -> Quantities:
    stream = pyimpl.RNG(seed)
    splits = [
        *pyimpl.create_time_slices(group, **keywords(options)).values(),
        pyimpl.group_k_fold(group, rng=stream),
        pyimpl.group_k_fold(group, k, rng=stream),
    ]
    rows = [part for split in splits for part in split.values()]
    return {
        "names": [name for split in splits for name in split],
        "sizes": [len(part) for part in rows],
        "rows": np.concatenate(rows) + 1,
    }


def slicing_case(name: str, group: list[str], k: int, seed: int, **options: Any) -> Case:
    inputs = {"group": group, "options": options, "k": k, "seed": seed}
    return Case(f"train/{name}", r_script(__file__, "slicing.R"), slicing, lambda: inputs)


def comparing(formula: str, data: pd.DataFrame) -> Quantities:
    control = pyimpl.train_control("boot", 6)
    fits = {
        method: pyimpl.train(formula, data, method=method, tr_control=control, rng=1)
        for method in ("glm", "glmnet", "pls")
    }
    compared = pyimpl.resamples(fits)
    tables = [fits["pls"].confusion_matrix(norm) for norm in ("overall", "average", "none")]
    return {
        "summary": compared.summary()["Kappa"],
        "tests": compared.diff()["Kappa"],
        "confusion": np.vstack(tables),
    }


def comparing_case(name: str, formula: str, data: Callable[[], pd.DataFrame]) -> Case:
    script = r_script(__file__, "comparing.R")
    return Case(f"train/{name}", script, comparing, lambda: {"formula": formula, "data": data()})


HELPER_CASES = [
    comparing_case("comparing", "US ~ Advertising + Price + Age", lambda: complete("Carseats")),
    comparing_case("comparing-a-tie", "US ~ Advertising + Income", lambda: complete("Carseats")),
    judging_case("judging-two-classes", 2, seed=1),
    judging_case("judging-second-class", 2, seed=2, positive="a", prevalence=0.2),
    judging_case("judging-three-classes", 3, seed=3, rows=90),
    preparing_case("preparing-default", on("swiss")),
    preparing_case("preparing-box-cox", on("mtcars"), method="BoxCox"),
    preparing_case("preparing-pca", on("Boston"), method=["nzv", "pca"], thresh=0.8, freqCut=10),
    preparing_case("preparing-range", on("swiss"), method="range", rangeBounds=[-1.0, 2.0]),
    slicing_case("slicing", list("ddbbeaaccebdffa"), 3, 1, initialWindow=5, horizon=2),
    slicing_case(
        "slicing-growing", list("abcab" * 3), 2, 2, initialWindow=3, fixedWindow=False, skip=2
    ),
]
