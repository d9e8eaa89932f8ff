"""Cross-validation on arrays: each fold fits its own path, and is scored at shared lambdas."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._threads import thread_map
from pyimpl._types import Floats, Ints
from pyimpl.elnet.measures import auc, losses, weighted_mean
from pyimpl.elnet.path import Path

if TYPE_CHECKING:
    from pyimpl.elnet.solver import Solver

_THREADS_PAY_FROM = 20_000  # entries of x
_ROWS_AT_ONCE = 2048  # bounds the memory that a tall fold's predictions take


class Curve(NamedTuple):
    path: Path  # of all rows
    means: Floats  # (n_lambdas,); NaN where undefined
    errors: Floats
    held_out_link: Floats | None  # (n_rows, n_lambdas)
    warnings: list[str]


class _Scores(NamedTuple):
    """One entry for a fold, or one for each of its rows."""

    values: Floats  # (n_entries, n_lambdas)
    weights: Floats


@dataclass(frozen=True)
class Validation:
    solver: "Solver"
    foldid: Ints
    measure: str
    grouped: bool
    keep: bool
    by_fraction: bool  # R's alignment = "fraction": match lambdas by their place on the path

    def run(self) -> Curve:
        path, n = self.solver.fit(), len(self.foldid)
        kept = np.empty((n, len(path.lambdas))) if self.keep else None
        outcomes = thread_map(
            lambda fold: self._fold(fold, path.lambdas, kept),
            range(1, self.foldid.max() + 1),
            worthwhile=self.solver.x.size >= _THREADS_PAY_FROM,
        )
        values, weights = _joined([scores for scores, _ in outcomes])
        with np.errstate(all="ignore"):
            means = weighted_mean(values, weights)
            spread = weighted_mean((values - means) ** 2, weights)
            # R counts a fold even where its mean is undefined.
            count = len(values) if self.grouped else np.count_nonzero(~np.isnan(values), axis=0)
            errors = np.sqrt(spread / (count - 1))
        return Curve(path, means, errors, kept, [text for _, text in outcomes if text])

    def _fold(self, fold: int, lambdas: Floats, kept: Floats | None) -> tuple[_Scores, str | None]:
        rows = (self.foldid == fold).nonzero()[0]
        try:
            path = self.solver.fit(rows)
        except InputError as error:
            raise InputError(f"without fold {fold}, {error}") from None
        if self.by_fraction:
            lambdas = path.lambdas[np.minimum(np.arange(len(lambdas)), len(path.lambdas) - 1)]
        fits, repeats = _distinct_fits(path, lambdas)
        height = len(rows) if self.measure in ("auc", "class") else _ROWS_AT_ONCE
        pieces = []
        with np.errstate(all="ignore"):
            for start in range(0, len(rows), height):
                piece = rows[start : start + height]
                link = fits.link(self.solver.x, rows=piece)
                link += self.solver.observed.offset[piece, None]
                if kept is not None:
                    kept[piece] = link[:, repeats]
                pieces.append(self._score(link, piece))
            scores = pieces[0] if len(pieces) == 1 else self._pooled(*_joined(pieces))
        scores = _Scores(scores.values.take(repeats, axis=1), scores.weights)
        return scores, path.warning and f"without fold {fold}, {path.warning}"

    def _score(self, link: Floats, rows: Ints) -> _Scores:
        observed = self.solver.observed
        y, weights = observed.y[rows], observed.weights[rows]
        if self.measure != "auc":
            return self._pooled(losses(link, y, self.solver.settings.family, self.measure), weights)
        given = observed.weights_before_counts
        total = (weights if given is None else given[rows]).sum(keepdims=True)
        return _Scores(auc(link, y, weights)[None], total)

    def _pooled(self, values: Floats, weights: Floats) -> _Scores:
        if not self.grouped:
            return _Scores(values, weights)
        if self.solver.settings.family == "poisson":
            values[np.isinf(values)] = np.nan  # R leaves out a mean that overflowed
        means = weighted_mean(values, weights, like_r=self.measure == "class")
        return _Scores(means[None], weights.sum(keepdims=True, dtype=np.longdouble).astype(float))


def _distinct_fits(path: Path, lambdas: Floats) -> tuple[Path, Ints]:
    """The different fits at ``lambdas``, and which of them each lambda has.

    A path is flat beyond its ends and where limits hold it. Scored once, equal fits tie exactly.
    """
    intercepts, slopes = path.at(lambdas)
    new = np.ones(len(lambdas), dtype=bool)
    new[1:] = (intercepts[1:] != intercepts[:-1]) | (slopes[1:] != slopes[:-1]).any(axis=1)
    fits = replace(path, lambdas=lambdas[new], intercepts=intercepts[new], slopes=slopes[new])
    return fits, new.cumsum() - 1


def _joined(parts: list[_Scores]) -> _Scores:
    values, weights = zip(*parts, strict=True)
    return _Scores(np.concatenate(values), np.concatenate(weights))
