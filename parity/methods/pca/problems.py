"""Awkward regression problems, for principal components and for regression on them."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.methods.data import simulated


def seeded_normal() -> dict[str, Any]:
    """After ``set.seed(1)``: ``x <- matrix(rnorm(180), 30); y <- x %*% rnorm(6) + rnorm(30)``."""
    rng = pyimpl.RNG(1)
    rows, columns = [f"r{row}" for row in range(1, 31)], [f"x{column}" for column in range(1, 7)]
    x = pd.DataFrame(rng.rnorm(180).reshape(6, 30).T, rows, columns)
    return {"x": x, "y": x @ rng.rnorm(6) + rng.rnorm(30)}


def gasoline() -> dict[str, Any]:
    """Spectra of 60 fuels, at every fifth wavelength: wide and strongly collinear."""
    data = pyimpl.dataset("gasoline")
    return {"x": data.drop(columns="octane").iloc[:, ::5], "y": data["octane"]}


def polynomial() -> dict[str, Any]:
    """Powers 1 to 10 on [0, 1], whose Gram matrix would keep two digits."""
    problem = _plain()
    points = np.linspace(0, 1, len(problem["y"]))
    powers = np.vander(points, 11, increasing=True)[:, 1:]
    x = pd.DataFrame(powers, problem["y"].index, [f"power{degree}" for degree in range(1, 11)])
    return {"x": x, "y": problem["y"]}


def large_means() -> dict[str, Any]:
    """Means of 1e5 standard deviations. R's own centring loses too much beyond that."""
    problem = _plain()
    return {"x": problem["x"] + 1e5, "y": problem["y"]}


def uneven_scales() -> dict[str, Any]:
    problem = _plain()
    return {"x": problem["x"] * [1e8, 1e4, 1.0, 1e-4, 1e-8], "y": problem["y"]}


def outlier() -> dict[str, Any]:
    """One entry outweighs its column, so the fold without it is lost in the total's rounding."""
    problem = _plain()
    problem["x"].iloc[7, 2] = 1e7
    return problem


def duplicated_column() -> dict[str, Any]:
    problem = seeded_normal()
    return {"x": problem["x"].assign(x7=problem["x"]["x1"]), "y": problem["y"]}


def constant_column() -> dict[str, Any]:
    problem = seeded_normal()
    return {"x": problem["x"].assign(x1=3.0), "y": problem["y"]}


def _plain() -> dict[str, Any]:
    return simulated(np.random.RandomState(7), rows=60, columns=5, spread=0)
