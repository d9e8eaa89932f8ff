"""One search on arrays: from rows and a plan to the subsets found."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pyimpl._errors import InputError
from pyimpl._types import Floats, Ints, Labels, Mask
from pyimpl.subsets.plan import Plan
from pyimpl.subsets.reduction import Candidates, Reduced, independent_columns, reduce_rows

if TYPE_CHECKING:
    from pyimpl.subsets.kernels.records import Records

_CLEARLY_WORSE = 1e-9  # a relative gap in RSS that rounding does not explain


@dataclass(frozen=True)
class Found:
    """Subsets by size and then by RSS, from that of the forced columns alone: the null model.

    Columns are in the order of ``Plan.columns``.
    """

    which: Mask  # (n_subsets, p)
    sizes: Ints  # (n_subsets,)
    rss: Floats  # (n_subsets,)
    null_rss: float  # with no predictor, forced or not
    full_rss: float  # with every predictor, those forced out too
    reduced: Reduced
    notes: tuple[str, ...]  # worth a warning

    def coefficients(self, subset: int) -> tuple[Ints, float, Floats]:
        """The columns of a subset, its intercept (zero if there is none) and its slopes."""
        from pyimpl.subsets.kernels.triangle import slopes

        columns = self.which[subset].nonzero()[0].copy()
        scales, means = self.reduced.scales, self.reduced.means
        beta = slopes(self.reduced.factor, columns) * (scales[-1] / scales[columns])
        return columns, means[-1] - means[columns] @ beta, beta


def search(x: Floats, y: Floats, weights: Floats | None, plan: Plan) -> Found:
    reduced = reduce_rows(x, y, weights, plan.columns, plan.intercept)
    forced = plan.n_forced_in
    if forced and independent_columns(reduced, 0, forced).rank < forced:
        raise InputError("force_in has columns that are constant or depend on each other")
    candidates = independent_columns(reduced, forced, plan.n_allowed)
    if candidates.rank == 0:
        raise InputError("no predictor is left to choose: each is constant or depends on force_in")
    largest = min(plan.nvmax - forced, candidates.rank)
    records, notes = _run(candidates, largest, plan)
    which, sizes, rss = _listed(records, candidates, plan)
    unit = reduced.scales[-1] ** 2
    null_rss = unit * np.square(reduced.factor[:, -1]).sum()
    notes = _dependencies(candidates, plan) + notes
    return Found(
        which,
        sizes,
        unit * rss,
        null_rss,
        unit * _full_rss(reduced, candidates, plan),
        reduced,
        notes,
    )


def _run(candidates: Candidates, largest: int, plan: Plan) -> "tuple[Records, tuple[str, ...]]":
    from pyimpl.subsets import exhaustive, heuristics

    nbest = min(
        plan.nbest, math.comb(len(candidates.order), min(largest, len(candidates.order) // 2))
    )
    if plan.method == "exhaustive":
        return exhaustive.exhaustive(candidates, largest, nbest), ()
    if plan.method == "seqrep":
        records = heuristics.seqrep(candidates, largest, nbest)
        sizes = _worse_at(records, heuristics.forward(candidates, largest, 1, True), plan)
        note = f"seqrep follows R, and is worse than forward selection at size {sizes}"
        return records, (note,) if sizes else ()
    greedy = heuristics.forward if plan.method == "forward" else heuristics.backward
    records = greedy(candidates, largest, nbest, plan.nested)
    sizes = "" if plan.nested else _worse_at(greedy(candidates, largest, 1, True), records, plan)
    note = f"a subset seen in passing beats {plan.method} selection at size {sizes} and is reported"
    return records, (note,) if sizes else ()


def _worse_at(records: "Records", rival: "Records", plan: Plan) -> str:
    ours, theirs = np.sqrt(records[0].min(axis=1)), np.sqrt(rival[0].min(axis=1))
    sizes = np.flatnonzero(ours > theirs + _CLEARLY_WORSE) + plan.n_forced_in
    return ", ".join(map(str, sizes))


def _listed(records: "Records", candidates: Candidates, plan: Plan) -> tuple[Mask, Ints, Floats]:
    rss, members, _ = records
    rss[0, 0] = np.square(candidates.factor[:, -1]).sum()
    sizes, slots = np.isfinite(rss).nonzero()
    slots = slots[np.lexsort((rss[sizes, slots], sizes))]
    filled = np.arange(members.shape[2]) < sizes[:, None]
    which = np.zeros((len(sizes), len(plan.columns)), dtype=bool)
    which[:, : plan.n_forced_in] = True
    which[filled.nonzero()[0], members[sizes, slots][filled] + plan.n_forced_in] = True
    return which, sizes + plan.n_forced_in, rss[sizes, slots]


def _full_rss(reduced: Reduced, candidates: Candidates, plan: Plan) -> float:
    if plan.n_allowed < len(plan.columns):
        candidates = independent_columns(reduced, 0, len(plan.columns))
    return np.square(candidates.factor[candidates.rank :, -1]).sum()


def _dependencies(candidates: Candidates, plan: Plan) -> tuple[str, ...]:
    dependent = candidates.order[candidates.rank :] + plan.n_forced_in
    if len(dependent) == 0:
        return ()
    return (
        f"{len(dependent)} linear dependencies found ({_some(plan.names[dependent])}), "
        f"so no subset has more than {candidates.rank + plan.n_forced_in} predictors",
    )


def _some(names: Labels) -> str:
    return ", ".join([*map(str, names[:5]), *["..."] * (len(names) > 5)])
