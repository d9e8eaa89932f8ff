import numpy as np
import pytest

import parity
from pyimpl import _tails

TAILS = {
    "2 * pnorm(-x)": (_tails.two_sided_z, 36, 39),
    "2 * pt(-x, 400)": (lambda x: _tails.two_sided_t(x, 400), 100, 130),
    "2 * pt(-x, 20000)": (lambda x: _tails.two_sided_t(x, 20000), 36, 40),
    # Without the logarithm, R's pf loses digits below 1e-308.
    "exp(pf(x, 7, 3000, lower.tail = FALSE, log.p = TRUE))": (
        lambda x: _tails.upper_f(x, 7, 3000),
        230,
        300,
    ),
    "pchisq(x, 1, lower.tail = FALSE)": (lambda x: _tails.upper_chi_squared(x, 1), 1300, 1500),
    "pchisq(x, 12, lower.tail = FALSE)": (lambda x: _tails.upper_chi_squared(x, 12), 1350, 1560),
}


@pytest.mark.live
@pytest.mark.parametrize("code", TAILS)
def test_p_values_follow_r_down_to_zero(code):
    function, start, stop = TAILS[code]
    x = np.append(np.linspace(start, stop, 60), np.inf)
    in_r = parity.r(code, x=x)
    assert in_r[0] > 1e-290 and in_r[-2] == 0
    np.testing.assert_allclose(function(x), in_r, rtol=1e-9, atol=1e-323)


@pytest.mark.live
def test_the_smallest_p_values_of_t_become_zero_where_they_do_in_r():
    t = np.linspace(195, 210, 200)
    in_r = parity.r("2 * pt(-t, 300)", t=t)
    assert in_r[0] > 0 == in_r[-1]
    np.testing.assert_array_equal(_tails.two_sided_t(t, 300) == 0, in_r == 0)
