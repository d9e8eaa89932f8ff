"""The case of glmnet's ``makeX`` and ``na.replace``."""

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import Case, Inputs, Quantities, r_script


def inputs() -> Inputs:
    columns = {
        "a": [1.5, np.nan, 3, 4, np.nan, 8],
        "leading": [True, False, True, True, False, True],
        "text": ["b", "B", None, "a", "c", "b"],
        "levels": pd.Categorical(["z", "y", "z", None, "y", None], ["z", "unused", "y"]),
        "later on": [False, False, True, False, True, True],
    }
    data = pd.DataFrame(columns)
    return {"train": data.head(4), "test": data.tail(2)}


def port(train: pd.DataFrame, test: pd.DataFrame) -> Quantities:
    alone = pyimpl.make_x(train)
    replaced = pyimpl.na_replace(alone, range(1, alone.shape[1] + 1))
    tables = {**pyimpl.make_x(train, test, na_impute=True), "replaced": replaced}
    names = alone.columns.str.replace("[ .]", "", regex=True).tolist()
    return {**{name: table.to_numpy() for name, table in tables.items()}, "names": names}


MAKE_X = Case(
    "model_matrix/make-x", r_script(__file__, "make_x.R"), port, inputs, row_order_matters=True
)
