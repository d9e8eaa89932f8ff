import numpy as np
import pandas as pd
import pytest

from pyimpl._printing import format_numbers, format_table, format_vector


@pytest.mark.parametrize(
    ("values", "from_r"),
    [
        ([1.5, np.nan, 1e5], ["1.5e+00", "NA", "1.0e+05"]),
        ([100000], ["1e+05"]),
        ([123456], ["123456"]),
        ([0.0001], ["1e-04"]),
        ([0.00012], ["0.00012"]),
        ([-1 / 3, 1000], ["-0.3333333", "1000.0000000"]),
        ([-0.0, np.inf], ["0", "Inf"]),
        ([99999.999, 0.5], ["1e+05", "5e-01"]),
    ],
)
def test_numbers_share_the_layout_that_r_gives_them(values, from_r):
    assert format_numbers(values) == from_r


def test_a_vector_wraps_after_80_characters():
    lines = format_vector(pd.Series(range(1, 10), ["a" * 9] * 9)).splitlines()

    assert [line.split()[-1] for line in lines[1::2]] == ["8", "9"]


@pytest.mark.parametrize(("width", "lines"), [(38, 2), (39, 4)])
def test_a_table_wraps_where_rs_does(width, lines):
    table = pd.DataFrame([[1, 2]], ["r"], ["a" * 38, "b" * width])

    assert len(format_table(table).splitlines()) == lines
