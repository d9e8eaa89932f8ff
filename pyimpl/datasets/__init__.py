"""R's data sets, as scripts/export_data.R has R write them. docs/data.md has their credits."""

import functools
import json
from pathlib import Path
from typing import Any

import pandas as pd

from pyimpl._errors import InputError

_FOLDER = Path(__file__).parent / "data"


def dataset(name: str) -> pd.DataFrame:
    """A fresh copy of one of R's data sets, such as ``"Hitters"`` or ``"MASS::Boston"``.

    It has R's row names (as strings), integer columns and factor levels. NA is NaN, so an integer
    column with NAs holds floats. ``attrs["source"]`` names its R package and licence.
    """
    if not isinstance(name, str) or name not in _index():
        known = ", ".join(dataset_names())
        raise InputError(f"there is no data set called {name!r}: name must be one of {known}")
    data = _read(name).copy()
    # Labels can be overwritten through .values, so the cached ones are not shared.
    data.index, data.columns = data.index.copy(deep=True), data.columns.copy(deep=True)
    return data


def dataset_names() -> list[str]:
    """The shortest name of each data set."""
    return list({entry["file"]: name for name, entry in _index().items()}.values())


@functools.cache
def _index() -> dict[str, dict[str, Any]]:
    """Each data set under "package::name", and under its bare name if it is the first to ask."""
    index = {}
    for entry in json.loads((_FOLDER / "index.json").read_text(encoding="utf-8")):
        index[f"{entry['package']}::{entry['name']}"] = entry
        index.setdefault(entry["name"], entry)
    return index


@functools.cache
def _read(name: str) -> pd.DataFrame:
    entry = _index()[name]
    factors: dict[Any, Any] = {
        column: pd.CategoricalDtype(factor["levels"], factor["ordered"])
        for column, factor in entry["factors"].items()
    }
    data = pd.read_csv(
        _FOLDER / entry["file"],
        index_col=0,
        dtype={0: str, **factors},
        keep_default_na=False,
        na_values=["NA"],
        float_precision="round_trip",
    )
    doubles = data.select_dtypes("integer").columns.difference(entry["integers"])
    data = data.astype(dict.fromkeys(doubles, float)).copy()  # the copy joins like columns
    data.attrs["source"] = f"R package {entry['package']} {entry['version']} ({entry['licence']})"
    return data
