"""Each training fold, centred and scaled by its own rows and shrunk to a small square problem."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._moments import column_means, column_norms, shifted_blocks, standard_deviations
from pyimpl._triangles import exceeds, triangle, triangle_by_qr
from pyimpl._types import Floats, Ints, Labels
from pyimpl.pca.svd import uneven_units
from pyimpl.pls.solvers import Problems, stacked

# A fold's Gram matrix is the total's less that of its held-out rows, if its least eigenvalue is at
# least this, in units of the total's diagonal. That rules out both ill-conditioning and loss in the
# subtraction, and leaves 12 digits. Only predictions come of it, which are steadier than loadings.
_LEAST_EIGENVALUE = 1e-4


@dataclass(frozen=True)
class Sample:
    """The rows of a fit, and how they are to be standardised."""

    table: Floats  # (n_rows, n_columns + n_responses + 1): x, y and a column of ones
    columns: Labels
    center: bool
    scale: bool

    @property
    def x(self) -> Floats:
        return self.table[:, : len(self.columns)]

    @property
    def y(self) -> Floats:
        return self.table[:, len(self.columns) : -1]


class Folds(NamedTuple):
    """Training problems, with their held-out rows in the same coordinates."""

    training: Problems
    held_x: Floats  # (n_folds, n_held, n_columns)
    y_shift: Floats  # (n_folds, n_responses): what was subtracted from the response


def shift_of(x: Floats, y: Floats, center: bool, rows: Ints | None = None) -> Floats:
    """What is subtracted from each predictor, and then from each response."""
    if not center:
        return np.zeros(x.shape[1] + y.shape[1])
    return np.concatenate([column_means(x, rows), column_means(y, rows)])


def recentred(shifted: Floats, center: bool) -> Floats:
    """Centre again, in place: in wide data a mean's rounding would pass for a component."""
    if center:
        shifted -= shifted.mean(axis=0)
    return shifted


def check_divisors(divisors: Floats, columns: Labels, where: str = "") -> None:
    if not divisors.all():
        raise InputError(
            f"column {columns[int(divisors.argmin())]!r} is constant{where}, so scale=True cannot "
            "divide by its standard deviation: drop the column, or use scale=False"
        )


def by_subtraction(sample: Sample, shift: Floats, total: Floats, held: Ints) -> Folds | None:
    """Several folds at once, from the ``total`` Gram matrix; None if that would lose digits."""
    rows = sample.table[held]
    rows -= shift
    gram = total - rows.mT @ rows
    if not exceeds(gram, _LEAST_EIGENVALUE * total.diagonal()):
        return None
    n_training, p = len(sample.table) - held.shape[1], len(sample.columns)
    means = gram[:, -1:, :-1] / n_training
    gram, rows = gram[:, :-1, :-1], rows[:, :, :-1]
    centred = gram - n_training * means.mT * means
    y_shift = np.tile(shift[p:-1], (len(held), 1))
    if sample.center:
        gram = centred
        rows -= means
        y_shift += means[:, 0, p:]
    factor: Floats = np.linalg.cholesky(gram).mT.astype(float, order="C")
    x, held_x = factor[:, :, :p], rows[:, :, :p]
    if sample.scale:
        divisors = np.sqrt(centred.diagonal(axis1=1, axis2=2)[:, None, :p] / (n_training - 1))
        x = x / divisors
        held_x /= divisors
    return Folds(stacked(x, factor[:, :, p:]), held_x, y_shift)


def from_rows(sample: Sample, held: Ints, where: str, *, shrink: bool = True) -> Folds:
    """One fold, from its own training rows: as stable as the data allows."""
    training = np.delete(np.arange(len(sample.table)), held)
    x, y, p = sample.x, sample.y, len(sample.columns)
    shift, deviations = shift_of(x, y, sample.center, training), standard_deviations(x, training)
    divisors = deviations if sample.scale else np.ones(len(deviations))
    check_divisors(divisors, sample.columns, where)
    wide = len(training) <= len(divisors)
    # Turning the rows would mix columns of very different sizes, and drown the small ones.
    if shrink and wide and not uneven_units(deviations / divisors, len(training)):
        return _in_row_space(sample, training, held, shift, divisors)
    if shrink and not wide:
        factor = triangle_by_qr(shifted_blocks(sample.table[:, :-1], shift, training))
        fold_x, fold_y = factor[:, :p].copy(), factor[:, p:]
    else:
        fold_x = x[training]
        fold_x -= shift[:p]
        fold_x, fold_y = (recentred(it, sample.center) for it in (fold_x, y[training] - shift[p:]))
    fold_x /= divisors
    held_x = (x[held] - shift[:p]) / divisors
    return Folds(stacked(fold_x[None], fold_y[None]), held_x[None], shift[None, p:])


def _in_row_space(
    sample: Sample, training: Ints, held: Ints, shift: Floats, divisors: Floats
) -> Folds:
    """A wide fold, turned so that it needs only as many columns as it has rows."""
    order, n_training, p = np.concatenate([training, held]), len(training), len(divisors)

    def turned(columns: slice) -> Floats:
        block = sample.x[order, columns]
        block -= shift[:p][columns]
        block /= divisors[columns]
        if sample.center:
            # Centred rows are dependent, which would always rule out the Gram matrix. So they
            # are moved a little off centre here, and back below.
            block += column_norms(block[:n_training]) / n_training
        return block.T

    x = triangle(turned, len(divisors), len(order)).T[None, :, :n_training]
    if sample.center:
        x = x - x[:, :n_training].mean(axis=1)
    y = recentred(sample.y[training] - shift[p:], sample.center)[None]
    sizes = np.full((1, n_training), column_norms(x[:, :n_training]).max())
    return Folds(Problems(x[:, :n_training], y, sizes), x[:, n_training:], shift[None, p:])
