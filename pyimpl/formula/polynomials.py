"""Orthogonal polynomials, for R's ``poly`` and ``contr.poly``."""

from typing import NamedTuple

import numpy as np

from pyimpl._types import Floats


class Recurrence(NamedTuple):
    """steps[k+1] p[k+1] = (x - centres[k]) p[k] - steps[k] p[k-1], from p[0] = 1 / steps[0]."""

    centres: Floats  # (degree,)
    steps: Floats  # (degree + 1,)


def orthonormal(x: Floats, degree: int) -> tuple[Floats, Recurrence]:
    """The polynomials of degree 1 to ``degree`` that are orthonormal over ``x``, as columns."""
    mean = x.mean()
    centred = x - mean
    basis = np.empty((degree + 1, len(x)))
    centres, steps = np.empty(degree), np.empty(degree + 1)
    steps[0] = np.sqrt(len(x))
    basis[0] = 1 / steps[0]
    for k in range(degree):
        lower, raised = basis[: k + 1], centred * basis[k]
        centres[k] = mean + raised @ basis[k]
        for _ in range(2):  # the second pass removes what rounding left of the lower degrees
            raised -= (lower @ raised) @ lower
        steps[k + 1] = np.linalg.norm(raised)
        basis[k + 1] = raised / steps[k + 1]
    return basis[1:].T, Recurrence(centres, steps)


def at_new_points(x: Floats, recurrence: Recurrence) -> Floats:
    centres, steps = recurrence
    basis = np.zeros((len(centres) + 2, len(x)))
    basis[1] = 1 / steps[0]
    for k, centre in enumerate(centres):
        basis[k + 2] = ((x - centre) * basis[k + 1] - steps[k] * basis[k]) / steps[k + 1]
    return basis[2:].T
