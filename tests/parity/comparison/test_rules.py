"""Each method's rule, with a correct variant that it accepts and a mistake that it rejects."""

import numpy as np
import pandas as pd
import pytest

from parity.comparison.components import components
from parity.comparison.judging import compare_quantities, visible
from parity.comparison.rules import coefficients, exact, same_units
from parity.comparison.subsets import tied_subsets


def mismatches(reference, rule, inputs=None, **changes):
    comparison = compare_quantities(
        visible(reference) | changes,
        reference=reference,
        inputs=inputs or {},
        rules=[rule],
        digits=9,
    )
    return sorted(gap.quantity for gap in comparison.mismatches)


def test_exact_sees_the_last_bit():
    assert mismatches({"u": 0.3}, exact("u"), u=0.3) == []
    assert mismatches({"u": 0.3}, exact("u"), u=0.1 + 0.2) == ["u"]


def test_same_units_forgives_the_noise_of_a_difference():
    reference = {"residuals": [100.0, 1e-9]}
    assert mismatches(reference, same_units("residuals"), residuals=[100, 1.001e-9]) == []
    assert mismatches(reference, same_units("residuals"), residuals=[100, 2e-9]) == ["residuals"]


def test_a_small_slope_cannot_hide_behind_a_large_one():
    coef = pd.Series({"(Intercept)": 5.0, "share": 1e6, "dollars": 1e-9, "noise": 0.0})
    reference = {
        "coef": coef,
        ".x_mean": pd.Series({"share": 0.0, "dollars": 1e9, "noise": 0.0}),
        ".x_sd": pd.Series({"share": 1e-6, "dollars": 1e9, "noise": 1.0}),
        ".y_sd": 2.0,
    }
    rule = coefficients("coef")
    assert mismatches(reference, rule, coef=coef + np.array([0, 0, 0, 1e-14])) == []
    assert mismatches(reference, rule, coef=coef * [1, 1, 1 + 1e-7, 1]) == ["coef"]


def pca(sdev, columns=None):
    random = np.random.default_rng(0)
    rotation = np.linalg.qr(random.normal(size=(columns or len(sdev), len(sdev))))[0]
    scores = np.linalg.qr(random.normal(size=(9, len(sdev))))[0] * sdev
    return {"sdev": np.array(sdev), "rotation": rotation, "x": scores}


PCA = components("rotation", "x", sdev="sdev")
TURN = np.array([[1, 0, 0], [0, 0.6, 0.8], [0, -0.8, 0.6]])


def turned(fit, matrix):
    return {"rotation": fit["rotation"] @ matrix, "x": fit["x"] @ matrix}


def test_a_component_flips_only_as_a_whole():
    fit = pca([3.0, 2.0, 1.0])
    flipped = turned(fit, np.diag([1, -1, -1]))
    assert mismatches(fit, PCA, **flipped) == []
    assert mismatches(fit, PCA, rotation=flipped["rotation"]) == ["x"]
    one_entry = fit["rotation"].copy()
    one_entry[np.abs(one_entry[:, 0]).argmin(), 0] *= -1
    assert mismatches(fit, PCA, rotation=one_entry) == ["rotation"]


def test_only_tied_components_compare_as_subspaces():
    tied, apart = pca([3.0, 2.0, 2.0]), pca([3.0, 2.0, 1.999])
    assert mismatches(tied, PCA, **turned(tied, TURN)) == []
    assert mismatches(apart, PCA, **turned(apart, TURN)) == ["rotation", "x"]
    sheared = np.array([[1, 0, 0], [0, 1, 0.1], [0, 0, 1]])
    assert mismatches(tied, PCA, **turned(tied, sheared)) == ["rotation", "x"]


def test_scores_are_judged_by_component():
    fit = pca([1e6, 1.0, 1e-4])
    assert mismatches(fit, PCA, x=fit["x"] * [1, 1, 1 + 1e-7]) == ["x"]


def test_a_null_component_is_any_unit_vector_orthogonal_to_the_rest():
    fit = pca([3.0, 2.0, 1e-16], columns=6)
    other = fit["rotation"].copy()
    other[:, 2] = np.linalg.svd(other[:, :2])[0][:, -1]
    assert mismatches(fit, PCA, rotation=other, sdev=[3, 2, 0]) == []
    other[:, 2] = other[:, 0]
    assert mismatches(fit, PCA, rotation=other, sdev=[3, 2, 1e-9]) == ["rotation", "sdev"]


@pytest.mark.parametrize(
    ("which", "found"), [([0, 1, 0], []), ([0, 0, 1], ["which"]), ([1, 1, 0], ["which"])]
)
def test_only_a_subset_that_fits_equally_well_is_a_tie(which, found):
    twin, other, noise = np.random.default_rng(0).normal(size=(3, 20))
    inputs = {"x": pd.DataFrame({"a": twin, "b": 2 * twin, "c": other}), "y": twin + noise}
    reference = {"which": pd.DataFrame([[True, False, False]], columns=list("abc"))}
    assert mismatches(reference, tied_subsets("which"), inputs, which=[which]) == found
