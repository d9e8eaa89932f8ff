"""The components of PCR and of PLS, for a stack of centred and scaled problems."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

import numpy as np

from pyimpl._moments import column_norms
from pyimpl._types import Floats
from pyimpl.pca.svd import svd, uneven_units

# A combination of columns that cancels to this share of their size is rounding, not a component.
DEPENDENT = 1e-11
# eigh takes half the time of the SVD, and keeps 11 digits of an eigenvalue above this share.
_EIGENVALUE_SHARE = 1e-5
_MANY_COLUMNS = 200  # from which finding only the leading eigenvectors repays importing scipy


class Problems(NamedTuple):
    """Regressions without an intercept. Solving them spoils ``x`` and ``y``."""

    x: Floats  # (n_fits, n_rows, n_columns)
    y: Floats  # (n_fits, n_rows, n_responses)
    sizes: Floats  # (n_fits, n_columns): what each column's rounding is in proportion to


class Components(NamedTuple):
    """A component that does not exist, because x has too low a rank, is zero throughout."""

    weights: Floats  # (n_fits, ncomp, n_columns), orthonormal
    projection: Floats  # (n_fits, ncomp, n_columns): scores = x @ projection.T
    loadings: Floats  # (n_fits, ncomp, n_columns)
    y_loadings: Floats  # (n_fits, ncomp, n_responses): the slope of y on each score
    score_ss: Floats  # (n_fits, ncomp): each score's sum of squares
    last_rss: Floats  # (n_fits, n_responses)
    y_weights: Floats | None = None  # the mix of responses behind each weight, if not y_loadings
    # (n_fits, n_rows, ncomp), if the algorithm's own are only nearly x @ projection.T. Then the
    # fitted values and the RSS are theirs, and x is left as it was.
    scores: Floats | None = None

    def rss(self) -> Floats:
        """(n_fits, ncomp + 1, n_responses), from none. Summed from the end, so nothing cancels."""
        explained = self.y_loadings**2 * self.score_ss[:, :, None]
        steps = np.concatenate([explained, self.last_rss[:, None]], axis=1)
        return steps[:, ::-1].cumsum(axis=1)[:, ::-1]


Solver: TypeAlias = Callable[[Problems, int], Components]


def partial_least_squares(problems: Problems, ncomp: int) -> Components:
    """For one response."""
    from pyimpl.pls.kernels.nipals import extract_components

    x, y, sizes = map(np.ascontiguousarray, (problems.x, problems.y[:, :, 0], problems.sizes))
    n_fits, _, n_columns = x.shape
    weights, projection, loadings = np.zeros((3, n_fits, ncomp, n_columns))
    y_loadings, score_ss = np.zeros((2, n_fits, ncomp))
    extract_components(x, y, sizes, DEPENDENT, weights, projection, loadings, y_loadings, score_ss)
    rss = np.vecdot(y, y)[:, None]
    return Components(weights, projection, loadings, y_loadings[:, :, None], score_ss, rss)


def principal_components(problems: Problems, ncomp: int) -> Components:
    """By the SVD, so with R's signs."""
    fits = [_leading_singular(*problem, ncomp) for problem in zip(*problems, strict=True)]
    # A single fit may be large, and is not copied.
    parts = zip(*fits, strict=True)
    axes, *rest = (np.array(part) if len(part) > 1 else part[0][None] for part in parts)
    return Components(axes, axes, axes, *rest)


def unsigned_principal_components(problems: Problems, ncomp: int) -> Components:
    """By eigenvectors where they are accurate. Predictions do not depend on the signs."""
    x, y, _ = problems
    by_rows = x.shape[1] < x.shape[2] and are_few_of_many(ncomp, x.shape[1])
    gram = x @ x.mT if by_rows else x.mT @ x
    diagonal = np.sort(gram.diagonal(axis1=1, axis2=2))
    if _too_small(diagonal, ncomp):
        return principal_components(problems, ncomp)
    values, vectors = _largest_eigenpairs(gram, ncomp)
    if _too_small(values, ncomp):
        return principal_components(problems, ncomp)
    score_ss, axes = values[:, : -ncomp - 1 : -1], vectors[:, :, : -ncomp - 1 : -1].copy()
    if by_rows:
        axes = x.mT @ axes / np.sqrt(score_ss[:, None])
    scores = x @ axes
    y_loadings = scores.mT @ y / score_ss[:, :, None]
    rows, rss = axes.mT, column_norms(y - scores @ y_loadings) ** 2
    return Components(rows, rows, rows, y_loadings, score_ss, rss)


def are_few_of_many(ncomp: int, possible: int) -> bool:
    return possible >= max(_MANY_COLUMNS, 5 * ncomp)


def _largest_eigenpairs(gram: Floats, ncomp: int) -> tuple[Floats, Floats]:
    """At least ``ncomp`` of them, in ascending order."""
    width = gram.shape[1]
    if len(gram) > 1 or not are_few_of_many(ncomp, width):
        return np.linalg.eigh(gram)
    from scipy.linalg import eigh

    wanted = width - ncomp, width - 1
    values, vectors = eigh(gram[0].T, subset_by_index=wanted, overwrite_a=True, check_finite=False)
    return values[None], vectors[None]


def _too_small(ascending: Floats, ncomp: int) -> bool:
    return bool((ascending[:, -ncomp] <= _EIGENVALUE_SHARE * ascending[:, -1]).any())


def _leading_singular(
    x: Floats, y: Floats, sizes: Floats, ncomp: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """One problem's projection, y loadings, sums of squares of the scores, and last RSS."""
    left, values, right = svd(x)
    rank = ncomp
    if values[ncomp - 1] <= DEPENDENT * values[0]:
        rank = min(ncomp, _rank(x, values, sizes))
    right[rank:], values[rank:] = 0, 0
    effects, y_loadings = left[:, :rank].T @ y, np.zeros((ncomp, y.shape[1]))
    y_loadings[:rank] = effects / values[:rank, None]
    residuals = y - left[:, :rank] @ effects
    axes = right[:ncomp].copy() if 4 * ncomp < len(right) else right[:ncomp]  # frees the rest
    return axes, y_loadings, values[:ncomp] ** 2, column_norms(residuals) ** 2


def _rank(x: Floats, singular_values: Floats, sizes: Floats) -> int:
    """A column counts however small its units are."""
    if not uneven_units(sizes, len(x)):
        return int(np.count_nonzero(singular_values > DEPENDENT * singular_values[0]))
    return int(np.linalg.matrix_rank(x / np.where(sizes > 0, sizes, 1), tol=DEPENDENT))


def stacked(x: Floats, y: Floats) -> Problems:
    """Problems whose columns are the variables themselves."""
    return Problems(x, y, column_norms(x))
