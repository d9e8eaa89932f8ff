import numpy as np
import pytest

from parity.methods.data import simulated, x_and_y


@pytest.fixture
def hitters():
    data = x_and_y("Hitters")
    return data["x"].copy(), data["y"].copy()


@pytest.fixture(scope="session")
def problem():
    """Makes x and y as arrays, for a family."""

    def make(seed, rows, columns, family="gaussian"):
        random = np.random.default_rng(seed)
        data = simulated(random, rows=rows, columns=columns)
        x, y = data["x"].to_numpy(copy=True), data["y"].to_numpy(copy=True)
        link = (y - y.mean()) / y.std()
        if family == "binomial":
            noisy = link + random.standard_normal(rows)
            y = (noisy > np.median(noisy)).astype(float)
        if family == "poisson":
            y = random.poisson(np.exp(1 + link / 2)).astype(float)
        return x, y

    return make
