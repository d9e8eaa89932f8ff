"""Partial least squares for one response, by NIPALS.

Deflating both x and y keeps it stable (Björck 2014, SIAM J. Matrix Anal. Appl. 35, 279-296).
"""

import math

import numpy as np

from pyimpl._kernels import kernel
from pyimpl._kernels.vectors import add_multiple, dot
from pyimpl._types import Floats


@kernel()
def extract_components(
    x: Floats,  # (n_fits, n_rows, n_columns); spoilt
    y: Floats,  # (n_fits, n_rows); becomes the residuals
    noise: Floats,  # (n_fits, n_columns): what rounding may leave of each column
    projection: Floats,  # (n_fits, ncomp, n_columns); this and the rest are filled from zero
    loadings: Floats,  # (n_fits, ncomp, n_columns)
    y_loadings: Floats,  # (n_fits, ncomp)
    score_ss: Floats,  # (n_fits, ncomp)
) -> None:
    """Components past the last that exists stay zero."""
    scores, weights = np.empty(x.shape[1]), np.empty(x.shape[2])
    for fit in range(len(x)):
        for j in range(len(weights)):
            weights[j] = 0.0
        for i in range(len(scores)):
            add_multiple(weights, y[fit, i], x[fit, i])
        for a in range(projection.shape[1]):
            noise_ss = _normalise(weights, noise[fit])
            for i in range(len(scores)):
                scores[i] = dot(x[fit, i], weights)
                add_multiple(loadings[fit, a], scores[i], x[fit, i])
            size = dot(scores, scores)
            exists = size > noise_ss
            for j in range(len(weights)):
                loadings[fit, a, j] = loadings[fit, a, j] / size if exists else 0.0
            if not exists:
                break
            score_ss[fit, a], y_loadings[fit, a] = size, dot(scores, y[fit]) / size
            _project(projection[fit], loadings[fit], weights, a)
            add_multiple(y[fit], -y_loadings[fit, a], scores)
            _deflate(x[fit], y[fit], scores, loadings[fit, a], weights)


@kernel()
def _normalise(weights: Floats, noise: Floats) -> float:
    """Give ``weights`` length one, and return the sum of squares that noise gives their scores."""
    length = math.sqrt(dot(weights, weights))
    noise_ss = 0.0
    for j in range(len(weights)):
        weights[j] = weights[j] / length if length > 0 else 0.0
        noise_ss += (weights[j] * noise[j]) * (weights[j] * noise[j])
    return noise_ss


@kernel()
def _project(projection: Floats, loadings: Floats, weights: Floats, a: int) -> None:
    """Component ``a``'s weights, as they apply to x before any deflation."""
    add_multiple(projection[a], 1.0, weights)
    for earlier in range(a):
        add_multiple(projection[a], -dot(loadings[earlier], weights), projection[earlier])


@kernel()
def _deflate(x: Floats, y: Floats, scores: Floats, loading: Floats, weights: Floats) -> None:
    """Take a component out of ``x``, and in the same pass set ``weights`` to x'y."""
    for j in range(len(weights)):
        weights[j] = 0.0
    for i in range(len(x)):
        add_multiple(x[i], -scores[i], loading)
        add_multiple(weights, y[i], x[i])
