"""``pre_process``: steps that are learnt from the training rows alone, and replayed on others."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from pyimpl._errors import InputError, warn
from pyimpl._frames import any_frame
from pyimpl._inputs import as_matrix, as_new_matrix, number, numbered, one_of, whole_number
from pyimpl._moments import column_means, standard_deviations
from pyimpl._results import Result, frame, series
from pyimpl._types import Floats, Labels, Mask, MatrixLike
from pyimpl._unported import refusal

# In the order in which they apply, with caret's words for them.
STEPS = {
    "zv": "removed",
    "nzv": "removed",
    "BoxCox": "Box-Cox transformation",
    "center": "centered",
    "scale": "scaled",
    "range": "re-scaling to a range",
    "pca": "principal component signal extraction",
    "spatialSign": "spatial sign transformation",
}
_POWERS = -2 + 0.1 * np.arange(41)  # for Box-Cox; rounded as in R, which decides the limits below
_NEAR_POWER = 0.2  # within this of 0 it takes the log, and within this of 1 it does nothing

Change: TypeAlias = Callable[[Floats], Floats]  # it may overwrite its argument


@dataclass(frozen=True)
class Steps:
    """What to learn."""

    names: tuple[str, ...] = ()
    thresh: float = 0.95
    pca_comp: int | None = None
    freq_cut: float = 19.0
    unique_cut: float = 10.0
    range_bounds: tuple[float, float] = (0.0, 1.0)


class PreProcess(Result):
    """Steps with what they learnt. A part that no step needs is None."""

    method: tuple[str, ...]
    _columns: Labels  # before the steps
    _labelled: bool
    _kept: Labels  # after the filters
    _new_columns: Labels
    _changes: tuple[Change, ...]
    _learnt: Mapping[str, Floats]

    @property
    def mean(self) -> pd.Series[float] | None:
        return self._by_column("center")

    @property
    def std(self) -> pd.Series[float] | None:
        """As in caret, 1 for a constant column."""
        return self._by_column("scale")

    @property
    def bc(self) -> pd.Series[float] | None:
        """Each column's Box-Cox power; NaN unless it is positive, with three or more values."""
        return self._by_column("BoxCox")

    @property
    def rotation(self) -> pd.DataFrame | None:
        if "pca" not in self._learnt:
            return None
        return frame(self._learnt["pca"], self._kept, numbered("PC", self._learnt["pca"].shape[1]))

    def predict(self, newdata: MatrixLike) -> pd.DataFrame:
        """New rows after the steps."""
        new = as_new_matrix(newdata, self._columns, "newdata", by_name=self._labelled)
        return self._table(new.values, new.rows)

    def _table(self, x: Floats, rows: Labels) -> pd.DataFrame:
        values = self._apply(x.copy(order="K"))
        if "BoxCox" in self._learnt and np.isnan(values).any():
            negative = (x.min(axis=0) < 0)[self._columns.get_indexer(self._kept)]
            name = self._kept[negative & np.isfinite(self._learnt["BoxCox"])][0]
            raise InputError(f"'BoxCox' needs positive values in column {name!r}")
        return pd.DataFrame(values, rows, self._new_columns, copy=False)

    def _apply(self, x: Floats) -> Floats:
        """It may overwrite ``x``."""
        return functools.reduce(lambda values, change: change(values), self._changes, x)

    def _by_column(self, step: str) -> pd.Series[float] | None:
        return series(self._learnt[step], self._kept) if step in self._learnt else None

    def __repr__(self) -> str:
        removed = len(self._columns) - len(self._kept)
        counts = dict.fromkeys(self.method, len(self._kept)) | {"zv": removed, "nzv": removed}
        if "BoxCox" in self._learnt:
            counts["BoxCox"] = int(np.isfinite(self._learnt["BoxCox"]).sum())
        parts = dict.fromkeys(f"{STEPS[step]} ({counts[step]})" for step in self.method)
        return f"Pre-processing: {', '.join(parts)}" if parts else "No pre-processing"


@any_frame
def pre_process(
    x: MatrixLike,
    method: str | Iterable[str] = ("center", "scale"),
    *,
    thresh: float = 0.95,
    pca_comp: int | None = None,
    freq_cut: float = 19,
    unique_cut: float = 10,
    range_bounds: tuple[float, float] = (0, 1),
) -> PreProcess:
    """Learn transformations of numeric predictors: ``preProcess`` of caret 7.0-1.

    Parameters
    ----------
    x : matrix or data frame
        The training rows, without missing values.
    method : str or list of str
        Any of "zv", "nzv", "BoxCox", "center", "scale", "range", "pca" and "spatialSign", which
        apply in that order. The last two imply "center" and "scale", unless there is "range".
        Together, as in caret, they give the signs of the columns and then the components.
    thresh : float
        The share of the variance that "pca" keeps, with at least two components.
    pca_comp : int, optional
        The number of components, in place of ``thresh``.
    freq_cut, unique_cut : float
        "nzv" removes a column whose commonest value is over ``freq_cut`` times as frequent as the
        next, if its distinct values are at most ``unique_cut`` percent of the rows.
    range_bounds : pair of floats
        The least and greatest value after "range".

    Returns
    -------
    PreProcess
        With ``predict(newdata)``, ``mean``, ``std``, ``bc`` and ``rotation``.

    Examples
    --------
    >>> from pyimpl import dataset, pre_process
    >>> cars = dataset("mtcars")
    >>> pre_process(cars, "pca").predict(cars).shape
    (32, 6)
    """
    options = {"thresh": thresh, "pca_comp": pca_comp, "range_bounds": range_bounds}
    steps = as_steps(method, options | {"freq_cut": freq_cut, "unique_cut": unique_cut})
    if isinstance(x, pd.DataFrame) and len(
        others := x.select_dtypes(exclude=["number", "bool"]).columns
    ):
        raise InputError(
            f"x has the column {others[0]!r}, which is not numeric. caret leaves such columns as "
            "they are: pass x.select_dtypes('number'), and join them afterwards"
        )
    matrix = as_matrix(x)
    own = matrix.values.copy(order="K")
    return learn(own, matrix.columns, steps, labelled=matrix.labelled)[0]


def as_steps(method: str | Iterable[str] | None, options: Mapping[str, Any]) -> Steps:
    several = isinstance(method, Iterable) and not isinstance(method, str)
    given: list[Any] = [] if method is None else list(method) if several else [method]
    if any(str(step).endswith("Impute") for step in given):
        raise InputError(
            "pre_process does not impute: fill the gaps first, as by x.fillna(x.median())"
        )
    names = {one_of(step, "each step of pre_process", STEPS) for step in given}
    if "range" in names and names & {"center", "scale", "BoxCox"}:
        raise InputError("pre_process cannot have 'range' beside 'center', 'scale' or 'BoxCox'")
    if names & {"pca", "spatialSign"} and "range" not in names:
        names |= {"center", "scale"}
    known = [field.name for field in fields(Steps)][1:]
    for name in options.keys() - known:
        raise refusal("pre_process", name, known)
    asked = Steps(**options)
    bounds = [number(bound, "range_bounds") for bound in np.ravel(asked.range_bounds).tolist()]
    if len(bounds) != 2 or bounds[0] >= bounds[1]:
        raise InputError("range_bounds must be a lower and a higher number")
    return Steps(
        tuple(step for step in STEPS if step in names),
        number(asked.thresh, "thresh", least=0, most=1),
        None if asked.pca_comp is None else whole_number(asked.pca_comp, "pca_comp"),
        number(asked.freq_cut, "freq_cut", least=0),
        number(asked.unique_cut, "unique_cut", least=0),
        (bounds[0], bounds[1]),
    )


def learn(
    x: Floats, columns: Labels, steps: Steps, *, labelled: bool = True
) -> tuple[PreProcess, Floats]:
    """The steps as learnt from ``x``, and ``x`` after them. It may be overwritten."""
    changes: list[Change] = []
    learnt: dict[str, Floats] = {}
    kept = new_columns = columns
    for step in steps.names:
        if step == "pca" and x.shape[1] < 2:
            warn("'pca' needs two or more columns, and is left out")
            continue
        value, change = _LEARNERS[step](x, kept, steps)
        if step in ("zv", "nzv"):
            kept = new_columns = kept[value]
        elif step == "pca":
            new_columns = numbered("PC", value.shape[1])
            if "spatialSign" in steps.names:  # as in caret, which gives the signs of the originals
                new_columns, change = kept.append(new_columns), functools.partial(_beside, change)
        learnt[step], x = value, change(x)
        changes.append(change)
    fitted = PreProcess(tuple(learnt), columns, labelled, kept, new_columns, tuple(changes), learnt)
    return fitted, x


def _filter(varied: Mask) -> tuple[Mask, Change]:
    if not varied.any():
        raise InputError("pre_process removes every column: none varies enough")
    return varied, functools.partial(np.compress, varied, axis=1)


def _varies_enough(column: Floats, steps: Steps) -> bool:
    counts = np.sort(np.unique(column, return_counts=True)[1])
    if len(counts) == 1:
        return False
    lopsided = counts[-1] / counts[-2] > steps.freq_cut
    return not (lopsided and 100 * len(counts) / len(column) <= steps.unique_cut)


def _box_cox(x: Floats, columns: Labels, steps: Steps) -> tuple[Floats, Change]:
    powers = np.array([_likeliest_power(column) for column in x.T])
    return powers, functools.partial(_to_powers, powers, columns)


def _likeliest_power(column: Floats) -> float:
    if column.min() <= 0 or len(np.unique(column)) < 3:
        return np.nan
    logs = np.log(column)
    logs -= logs.mean()  # at a geometric mean of 1, the likelihood depends on the variance alone
    spreads = [np.var(np.expm1(power * logs) / power if power else logs) for power in _POWERS]
    return float(_POWERS[np.argmin(spreads)])


def _to_powers(powers: Floats, columns: Labels, x: Floats) -> Floats:
    for place in np.flatnonzero(np.isfinite(powers)).tolist():
        power = powers[place]
        if 1 - _NEAR_POWER < power < 1 + _NEAR_POWER:
            continue
        column = x[:, place]
        with np.errstate(all="ignore"):  # a new row's negative value may give NaN
            column[:] = np.log(column) if abs(power) < _NEAR_POWER else (column**power - 1) / power
        if np.isinf(column).any():
            raise InputError(f"'BoxCox' needs positive values in column {columns[place]!r}")
    return x


def _center(x: Floats, columns: Labels, steps: Steps) -> tuple[Floats, Change]:
    means = column_means(x)
    return means, functools.partial(_in_place, np.subtract, means)


def _scale(x: Floats, columns: Labels, steps: Steps) -> tuple[Floats, Change]:
    sd = standard_deviations(x)
    sd[sd == 0] = 1
    return sd, functools.partial(_in_place, np.divide, sd)


def _in_place(operation: np.ufunc, by_column: Floats, x: Floats) -> Floats:
    return operation(x, by_column, out=x)


def _range(x: Floats, columns: Labels, steps: Steps) -> tuple[Floats, Change]:
    ends = np.array([x.min(axis=0), x.max(axis=0)])
    bounds = np.array(steps.range_bounds)
    ends[:, ends[0] == ends[1]] = bounds[:, None]  # which leaves a constant column as it is
    return ends, functools.partial(_stretched, ends, bounds)


def _stretched(ends: Floats, bounds: Floats, x: Floats) -> Floats:
    return (x - ends[0]) / (ends[1] - ends[0]) * (bounds[1] - bounds[0]) + bounds[0]


def _pca(x: Floats, columns: Labels, steps: Steps) -> tuple[Floats, Change]:
    from pyimpl.pca import prcomp

    if constant := columns[x.min(axis=0) == x.max(axis=0)].tolist():
        raise InputError(f"column {constant[0]!r} is constant: add 'zv' to 'pca'")
    fit = prcomp(x, scale=True, retx=False)
    enough = max(2, int(np.argmax(fit.cumulative_proportion.to_numpy() > steps.thresh)) + 1)
    rotation = fit.rotation.to_numpy()[:, : steps.pca_comp or enough]
    return rotation, functools.partial(_rotated, rotation)


def _rotated(rotation: Floats, x: Floats) -> Floats:
    return x @ rotation


def _beside(change: Change, x: Floats) -> Floats:
    return np.hstack([x, change(x)])


def _onto_sphere(x: Floats, width: int | None = None) -> Floats:
    """The first ``width`` columns."""
    lengths = np.sqrt(np.nansum(x[:, :width] ** 2, axis=1, keepdims=True))
    x[:, :width] /= np.where(lengths > 0, lengths, 1)
    return x


# Each gives what it learnt, and the change that it makes to rows.
_LEARNERS: dict[str, Callable[[Floats, Labels, Steps], tuple[Any, Change]]] = {
    "zv": lambda x, _, steps: _filter(x.min(axis=0) < x.max(axis=0)),
    "nzv": lambda x, _, steps: _filter(np.array([_varies_enough(c, steps) for c in x.T])),
    "BoxCox": _box_cox,
    "center": _center,
    "scale": _scale,
    "range": _range,
    "pca": _pca,
    "spatialSign": lambda x, kept, _: (None, functools.partial(_onto_sphere, width=len(kept))),
}
