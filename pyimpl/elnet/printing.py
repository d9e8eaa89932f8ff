"""glmnet's tables and column names, as R writes them."""

import numpy as np
import pandas as pd

from pyimpl._printing import format_cells, format_numbers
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
    largest = np.abs(values).max()
    places = max(0, int(digits - np.log10(largest) + 0.5)) if largest > 0 else digits
    return format_numbers(_round(values, places), digits)


def _round(values: Floats, places: int) -> Floats:
    """R's ``round``: the nearer of the two neighbours as doubles, and the even one in a tie."""
    scale = 10.0 ** min(places, 300)
    steps = np.floor(values * scale)
    down, up = steps / scale, (steps + 1) / scale
    tie = up - values == values - down
    return np.where(np.where(tie, steps % 2 == 0, values - down < up - values), down, up)
