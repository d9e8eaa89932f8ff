"""glmnet's tables and column names, as R writes them."""

import numpy as np
import pandas as pd

from pyimpl._printing import format_cells, format_numbers
from pyimpl._rounding import zapsmall
from pyimpl._types import Floats, Ints, Labels


def names_of(lambdas: Floats) -> Labels:
    texts = format_numbers(lambdas)
    width = max(map(len, texts))
    return pd.Index([f"s={text:>{width}}" for text in texts])


def path_table(df: Ints, dev_ratio: Floats, lambdas: Floats) -> str:
    shortened = np.array([float(f"{value:.4g}") for value in lambdas])
    columns = {
        "Df": [str(count) for count in df],
        "%Dev": rounded_together(np.round(100 * dev_ratio, 2), digits=5),
        "Lambda": rounded_together(shortened, digits=5),
    }
    return format_cells(range(1, len(lambdas) + 1), columns)


def rounded_together(values: Floats, *, digits: int) -> list[str]:
    """A column of R's ``printCoefmat``: all are rounded to the places that the largest needs."""
    return format_numbers(zapsmall(values, digits), digits)
