"""Cross-validation on arrays: each fold fits its own path, and is scored at shared lambdas."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from pyimpl._errors import InputError
from pyimpl._threads import thread_map
from pyimpl._types import Floats, Ints
from pyimpl.elnet.measures import losses, score_together, weighted_mean
from pyimpl.elnet.path import Path
from pyimpl.elnet.settings import Settings

if TYPE_CHECKING:
    from pyimpl.elnet.solver import Solver

_THREADS_PAY_FROM = 20_000  # entries of x
_ROWS_AT_ONCE = 2048  # bounds the memory that a tall fold's predictions take


class Curves(NamedTuple):
    """Each array has an entry for each gamma."""

    path: Path  # of all rows
    means: Floats  # (n_gammas, n_lambdas); NaN where undefined
    errors: Floats
    held_out_link: Floats | None  # (n_gammas, n_rows, n_lambdas[, n_responses])
    remarks: list[str]


class _Scores(NamedTuple):
    """One entry for a fold, or one for each of its rows."""

    values: Floats  # (n_entries, n_lambdas)
    weights: Floats


@dataclass(frozen=True)
class Validation:
    solver: "Solver"
    foldid: Ints
    settings: Sequence[Settings]  # for each fold
    measure: str
    grouped: bool
    keep: bool
    by_fraction: bool  # R's alignment = "fraction": match lambdas by their place on the path
    gammas: Floats  # the blends with a relaxed fit that are scored

    def run(self) -> Curves:
        path, n = self.solver.fit(), len(self.foldid)
        kept = np.empty((len(self.gammas), n, *path.intercepts.shape)) if self.keep else None
        outcomes = thread_map(
            lambda fold: self._fold(fold, path.lambdas, kept),
            range(1, self.foldid.max() + 1),
            worthwhile=self.solver.x.size >= _THREADS_PAY_FROM,
        )
        by_gamma = zip(*(scores for scores, _ in outcomes), strict=True)
        means, errors = np.stack([self._summary(*_joined(each)) for each in by_gamma], axis=1)
        return Curves(path, means, errors, kept, [text for _, texts in outcomes for text in texts])

    @np.errstate(all="ignore")
    def _summary(self, values: Floats, weights: Floats) -> tuple[Floats, Floats]:
        means = weighted_mean(values, weights)
        spread = weighted_mean((values - means) ** 2, weights)
        # R counts a fold even where its mean is undefined.
        count = len(values) if self.grouped else np.count_nonzero(~np.isnan(values), axis=0)
        return means, np.sqrt(spread / (count - 1))

    def _fold(
        self, fold: int, lambdas: Floats, kept: Floats | None
    ) -> tuple[list[_Scores], list[str]]:
        rows = (self.foldid == fold).nonzero()[0]
        try:
            path = self.solver.fit(rows, self.settings[fold - 1])
        except InputError as error:
            raise InputError(f"without fold {fold}, {error}") from None
        if self.by_fraction:
            lambdas = path.lambdas[np.minimum(np.arange(len(lambdas)), len(path.lambdas) - 1)]
        scores = [
            self._held_out(path.blended(gamma), lambdas, rows, None if kept is None else kept[k])
            for k, gamma in enumerate(self.gammas)
        ]
        return scores, [f"without fold {fold}, {text}" for text in path.remarks()]

    @np.errstate(all="ignore")
    def _held_out(self, path: Path, lambdas: Floats, rows: Ints, kept: Floats | None) -> _Scores:
        fits, repeats = _distinct_fits(path, lambdas)
        together = self.measure in ("auc", "class") or self.solver.observed.survival is not None
        height, pieces = len(rows) if together else _ROWS_AT_ONCE, []
        for start in range(0, len(rows), height):
            piece = rows[start : start + height]
            link = fits.link(self.solver.x, rows=piece)
            if self.solver.observed.survival is None:  # R's C-index and fit.preval have no offset
                link += self.solver.observed.offset[piece, None]
            if kept is not None:
                kept[piece] = link[:, repeats]
            pieces.append(self._score(fits, link, piece))
        scores = pieces[0] if len(pieces) == 1 else self._pooled(*_joined(pieces))
        return _Scores(scores.values.take(repeats, axis=1), scores.weights)

    def _score(self, fits: Path, link: Floats, rows: Ints) -> _Scores:
        observed, family = self.solver.observed, self.solver.settings.family
        weights, partial = observed.weights[rows], (family, self.measure) == ("cox", "deviance")
        if observed.survival is not None and partial and self.grouped:
            # What the fold adds to the deviance of the other rows, which uses whole risk sets.
            link = fits.link(self.solver.x) + observed.offset[:, None]
            others = observed.weights.copy()
            others[rows] = 0.0
            deviances = observed.survival.deviances
            whole, rest = deviances(link, observed.weights), deviances(link, others, rows)
            values: Floats | None = whole - rest
        else:
            link = link + observed.offset[rows, None] if partial else link
            values = score_together(link, observed, rows, self.measure)
        if values is None:
            return self._pooled(losses(link, observed.y[rows], family, self.measure), weights)
        given = observed.weights_before_counts
        total = (weights if given is None else given[rows]).sum(keepdims=True)
        return _Scores(values[None] / (total if partial else 1), total)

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
    moved = (intercepts[1:] != intercepts[:-1]) | (slopes[1:] != slopes[:-1]).any(axis=-1)
    new[1:] = moved if moved.ndim == 1 else moved.any(axis=1)
    fits = replace(path, lambdas=lambdas[new], intercepts=intercepts[new], slopes=slopes[new])
    return fits, new.cumsum() - 1


def _joined(parts: Sequence[_Scores]) -> _Scores:
    values, weights = zip(*parts, strict=True)
    return _Scores(np.concatenate(values), np.concatenate(weights))
