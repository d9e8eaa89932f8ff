"""Random problems with mixed options, clear of the defects that edges.py proves."""

from typing import Any

import numpy as np
import pandas as pd

from parity.cases.case import Case
from parity.methods.data import simulated
from parity.methods.regsubsets import compatible
from parity.methods.regsubsets.builders import criteria_case, search_case, validation_case
from parity.methods.regsubsets.cases import SEARCHES
from parity.methods.regsubsets.ports import SUMMARY


def draw(random: np.random.Generator) -> Case:
    kinds = {"leaps": 0.1, "search": 0.5, "singular": 0.15, "criteria": 0.1, "validation": 0.15}
    kind = random.choice(list(kinds), p=list(kinds.values()))
    if kind == "singular":
        return _singular(random)
    columns = int(random.integers(5, 15))
    rows = int(random.integers(3 * columns, 120))
    problem = simulated(random, rows=rows, columns=columns, correlation=random.uniform(0, 0.95))
    if kind == "leaps":
        return compatible.draw(random, problem)
    options = _options(random, problem["x"])
    if kind == "criteria":
        return criteria_case("drawn", lambda: problem, **options)
    if kind == "validation":
        folds = pd.Series(random.permutation(rows) % random.integers(3, 6) + 1, problem["y"].index)
        split = {"foldid": folds} if random.random() < 0.5 else {"train": folds > 1}
        return validation_case("drawn", lambda: {**problem, "split": split}, **options)
    options["nbest"] = int(random.choice([1, 1, 2, 5]))
    if random.random() < 0.3:
        options["nested"] = bool(random.integers(2))
    return search_case("drawn", lambda: problem, **options)


def _options(random: np.random.Generator, x: pd.DataFrame) -> dict[str, Any]:
    options = {"method": str(random.choice(SEARCHES)), "nvmax": int(random.integers(3, 16))}
    names = random.permutation(x.columns).tolist()
    if random.random() < 0.3:
        options["force_in"] = names[: random.integers(1, 3)]
    if random.random() < 0.3:
        options["force_out"] = names[-1:]
    if random.random() < 0.3:
        options["weights"] = pd.Series(random.uniform(0.1, 3, len(x)), x.index)
    elif random.random() < 0.25:
        options["intercept"] = False
    return options


def _singular(random: np.random.Generator) -> Case:
    """More columns than rows, or a dependent last column. leaps' seqrep can loop for ever here."""
    columns, wide = int(random.integers(9, 20)), random.random() < 0.5
    problem = simulated(
        random, rows=int(random.integers(7, columns)) if wide else 50, columns=columns
    )
    if not wide:
        problem["x"] = problem["x"].eval("last = x1 - 2 * x2")
    nvmax = int(random.integers(1, 5 if wide else columns))
    method = str(random.choice(SEARCHES[:3]))
    return search_case("drawn", lambda: problem, SUMMARY, method=method, nvmax=nvmax)
