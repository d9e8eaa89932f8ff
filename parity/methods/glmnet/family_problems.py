"""Data for glmnet's multinomial, multi-response and Cox families, sparse x and relaxed fits."""

from typing import Any

import numpy as np
import pandas as pd

from parity.cases.case import Inputs
from parity.methods.data import MakeData, simulated
from parity.methods.glmnet.ports import in_python
from parity.methods.glmnet.problems import random_options, random_response
from parity.methods.problems import changed, make

MULTINOMIAL, MGAUSSIAN, COX = ({"family": name} for name in ("multinomial", "mgaussian", "cox"))
GROUPED = MULTINOMIAL | {"type.multinomial": "grouped"}
EFRON = COX | {"cox.ties": "efron"}
_FAMILIES = {
    "multinomial": MULTINOMIAL,
    "grouped": GROUPED,
    "mgaussian": MGAUSSIAN,
    "breslow": COX | {"cox.ties": "breslow"},
    "efron": EFRON,
}
KINDS = (*_FAMILIES, "sparse", "relax")


def arguments(x: pd.DataFrame, options: Inputs) -> dict[str, Any]:
    """What pyimpl is called with. ``shapes.R`` does the same for R."""
    given = dict(options)
    screened = isinstance(given.get("exclude"), str) and given.pop("exclude")
    if given.pop("sparse", False):
        x = x.astype(pd.SparseDtype(float, 0.0))
    return {"x": x, **in_python(given), **({"exclude": _unrelated} if screened else {})}


def _unrelated(x: pd.DataFrame, y: Any) -> Any:
    return x.corrwith(y).abs() < 0.35


def tables(values: Any) -> Any:
    """A dict's keys as R spells them."""
    return {str(k): table for k, table in values.items()} if isinstance(values, dict) else values


def classes(name: str, count: int = 3) -> MakeData:
    """The response, cut at its quantiles. R sorts these labels in another order than Python."""
    labels = np.array(["low", "Middle", "high", "top"])
    return changed(name, y=lambda y: pd.Series(labels[pd.qcut(y, count, labels=False)], y.index))


def two_responses(name: str) -> MakeData:
    def problem() -> dict[str, Any]:
        x, y = (make(name)[part] for part in "xy")
        return {"x": x.iloc[:, :-1], "y": pd.DataFrame({"first": y, "second": x.iloc[:, -1]})}

    return problem


def lifetimes(name: str, *, late: bool = False, strata: bool = False) -> MakeData:
    """The response as times with ties, of which every fourth is censored."""

    def response(y: "pd.Series[float]") -> pd.DataFrame:
        rows, time = np.arange(len(y)), np.ceil(y.rank() / 3)
        table = pd.DataFrame({"time": time, "status": (rows % 4 > 0) + 0.0})
        if late:
            table = table.rename(columns={"time": "stop"})
            table.insert(0, "start", np.floor(time * (rows % 3) / 3))
        return table.assign(strata=rows % 2 + 1) if strata else table

    return changed(name, y=response)


def wide_lifetimes(seed: int, *, tied: int = 1) -> MakeData:
    """Times that x can fit all but perfectly, of which so many at once are ``tied``."""

    def problem() -> dict[str, Any]:
        data = simulated(np.random.RandomState(seed), rows=36, columns=45)
        time, status = np.ceil(data["y"].rank() / tied), np.arange(36) % 4 > 0
        return {"x": data["x"], "y": pd.DataFrame({"time": time, "status": status + 0.0})}

    return problem


def thinned(problem: str | MakeData) -> MakeData:
    """With most of x set to zero."""
    return changed(problem, x=lambda x: x.where(x > x.quantile(0.7), 0.0))


def by_row_and_class(count: int) -> Any:
    """An offset with a column for each class or response."""
    return lambda x: pd.DataFrame(np.resize([0.3, -0.2, 0, 0.5, 0.1], (len(x), count)), x.index)


def random_problem(random: np.random.Generator, kind: str, *, least_rows: int) -> dict[str, Any]:
    """x, y and mixed options, for one of ``KINDS``. Any other kind gets any family."""
    wide = random.random() < (0.2 if kind != "relax" else 0.1)
    rows = int(random.integers(least_rows, least_rows + (20 if wide else 90)))
    columns = int(random.integers(60, 120) if wide else random.integers(2, 14))
    data = simulated(random, rows=rows, columns=columns, correlation=random.uniform(0, 0.7))
    x, family = data["x"], kind
    if kind not in _FAMILIES:
        families = ["gaussian", "gaussian", "binomial", "poisson", *_FAMILIES]
        # Unpenalised, any other fit to wide data has no finite solution.
        family = str(
            random.choice(["gaussian", "mgaussian"] if wide and kind == "relax" else families)
        )
    options = random_options(random, x) | _FAMILIES.get(family, {"family": family})
    y = _random_response(random, x, data["y"], options)
    if kind == "sparse":
        x, options["sparse"] = x * (random.random(x.shape) < random.uniform(0.15, 0.6)), True
    if kind == "relax":
        options |= {"relax": True, "path": random.random() < 0.2, "nlambda": 15}
        if random.random() < 0.3 and "lambda" not in options:
            options["maxp"] = int(random.integers(2, 8))
    return {"x": x, "y": y, "options": options}


def _random_response(
    random: np.random.Generator, x: pd.DataFrame, y: "pd.Series[float]", options: dict[str, Any]
) -> Any:
    family, link, n = options["family"], (y - y.mean()) / y.std(), len(y)
    if family == "cox":
        options.pop("intercept", None)
        time = random.exponential(np.exp(-link))
        time = np.ceil(4 * time) if random.random() < 0.5 else time
        table = pd.DataFrame({"stop": time, "status": (random.random(n) < 0.75) + 0.0}, y.index)
        if random.random() < 0.25:
            table.insert(0, "start", np.floor(time * random.random(n)))
        else:
            table = table.rename(columns={"stop": "time"})
        return table.assign(strata=random.integers(1, 3, n)) if random.random() < 0.25 else table
    if family not in ("multinomial", "mgaussian"):
        return random_response(random, y, family)
    count = int(random.integers(2, 5))
    links = np.outer(link, random.normal(0, 0.7, count)) + random.standard_normal((n, count))
    names = list("abcd"[:count])
    if "offset" in options:
        options["offset"] = pd.DataFrame(random.normal(0, 0.4, links.shape), y.index, names)
    if family == "mgaussian":
        options["standardize.response"] = random.random() < 0.3
        return pd.DataFrame(links * random.uniform(0.5, 3, count) + 1, y.index, names)
    if random.random() < 0.2:
        return pd.DataFrame(random.poisson(np.exp(links / 2)) + 0.5, y.index, names)
    chosen = links.argmax(axis=1)
    chosen[: 6 * count] = np.arange(6 * count) % count  # no class is too small for a fold
    return pd.Series(np.array(names)[chosen], y.index)
