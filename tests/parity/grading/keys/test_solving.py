import math

import numpy as np
import pytest
from scipy import stats

from parity.grading.keys.solving import secant

CURVES = {
    "a divisor": (lambda x: 3.2 / x, 2, 40),
    "a term": (lambda x: 5 - x, 1, 9),
    "degrees of freedom": (lambda x: stats.t.sf(2.1, x), 8, 60),
    "a level": (lambda x: stats.norm.ppf(x), 0.8, 0.995),
}


def solved(curve, start, target):
    search = secant(start, curve(start), target)
    try:
        x = next(search)
        while True:
            x = search.send(float(curve(x)))
    except StopIteration as end:
        return end.value


@pytest.mark.parametrize("name", CURVES)
def test_the_number_that_gives_an_answer_is_found(name):
    curve, least, most = CURVES[name]

    for start, used in np.random.default_rng(0).uniform(least, most, (20, 2)):
        assert solved(curve, start, curve(used)) == pytest.approx(used, rel=1e-6)


@pytest.mark.parametrize("curve", [lambda x: 1.0, lambda x: x * x])
def test_no_number_is_found_for_an_answer_that_none_gives(curve):
    assert math.isnan(solved(curve, 3.0, -2.0))
