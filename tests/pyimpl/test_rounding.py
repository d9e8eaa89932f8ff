import numpy as np
import pytest

import parity
from pyimpl._rounding import round_like_r, zapsmall

# Every tenth is a tie as written, of which few are ties as doubles.
VALUES = np.arange(-2000, 2000) / 1000


@pytest.mark.live
@pytest.mark.parametrize("places", [-1, 0, 1, 2])
def test_round_is_rs_to_the_last_bit(places):
    reference = parity.r("round(x, places)", x=VALUES, places=places)
    np.testing.assert_array_equal(round_like_r(VALUES, places), reference)


@pytest.mark.live
@pytest.mark.parametrize("size", [0, 1e-4, 1, 2.5, 1e6])
def test_zapsmall_is_rs_to_the_last_bit(size):
    reference = parity.r("zapsmall(x, 3)", x=size * VALUES)
    np.testing.assert_array_equal(zapsmall(size * VALUES, 3), reference)
