"""The response of a Cox model: reading it, its risk sets, its deviance and its concordance."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pyimpl._errors import InputError
from pyimpl._inputs import Matrix, as_matrix, check_rows, one_of
from pyimpl._types import Floats, Ints

if TYPE_CHECKING:
    from pyimpl.elnet.kernels.state import Cox

_LAYOUTS = (["start", "stop", "status"], ["time", "status"])


@dataclass(frozen=True, eq=False)
class Survival:
    """A row is at risk after its start and up to its stop, within its stratum."""

    start: Floats
    stop: Floats
    status: Floats  # 1 for a death, 0 for censoring
    strata: Ints  # from 0

    def take(self, rows: Ints | slice) -> "Survival":
        return Survival(self.start[rows], self.stop[rows], self.status[rows], self.strata[rows])

    @functools.cached_property
    def _slots(self) -> tuple[Any, Any]:
        """As ``Cox.slots``, and which slots begin a stratum."""
        times, ranks = np.unique([self.start, self.stop], return_inverse=True)
        span = len(times) + 1
        keys = self.strata * span + np.vstack([1 + ranks.reshape(2, -1), 0 * self.strata])
        slots = np.union1d(keys[2], keys[1, self.status > 0])
        return (slots.searchsorted(keys, "right") - 1).astype(np.uint32), slots % span == 0

    def risk_sets(self, weights: Floats, held_out: Ints | None = None, *, efron: bool) -> "Cox":
        from pyimpl.elnet.kernels.state import Cox

        slots, begins = self._slots
        dying = weights * self.status
        deaths = np.bincount(slots[1], dying > 0, len(begins)).astype(float) - begins
        totals = np.bincount(slots[1], dying, len(begins)).astype(float)
        centring = np.ones(len(weights))
        centring[[] if held_out is None else held_out] = 0.0
        centring /= np.bincount(self.strata, centring).clip(1)[self.strata]
        sums = np.zeros((6, len(begins)))
        return Cox(slots, deaths, totals, sums, centring, np.empty(0), begins[1:].any(), efron)

    def evaluate(
        self, links: Floats, weights: Floats, held_out: Ints | None = None, *, efron: bool
    ) -> tuple[Floats, Floats]:
        """The deviance of each column of ``links``, and the solver's rows for the last."""
        from pyimpl.elnet.kernels import cox, state

        model = self.risk_sets(weights, held_out, efron=efron)
        rows, losses = np.zeros((state.ROW_FIELDS, len(weights))), np.empty(links.shape[1])
        rows[state.RESPONSE], rows[state.WEIGHT] = self.status, weights
        cox.losses_at(model, rows, np.array(links.T, order="C"), losses)
        return 2 * (losses - saturated_loss(model)), rows

    def deviances(
        self, links: Floats, weights: Floats, held_out: Ints | None = None, *, efron: bool = False
    ) -> Floats:
        return self.evaluate(links, weights, held_out, efron=efron)[0]

    def concordances(self, links: Floats, weights: Floats) -> Floats:
        """Harrell's C for each column of ``links``. Like R's, it takes no notice of strata."""
        from pyimpl.elnet.kernels.concordance import DIES, JOINS, LEAVES, concordant_share

        n, dead = len(weights), self.status.nonzero()[0]
        rows = np.concatenate([np.arange(n), dead, np.arange(n)])
        actions = np.repeat([LEAVES, DIES, JOINS], [n, len(dead), n])
        # Back in time. A death is held against those censored then, but not against other deaths.
        turns = np.concatenate([np.zeros(n), np.full(len(dead), 2), 1 + 2 * self.status])
        order = np.lexsort((turns, -np.concatenate([self.start, self.stop[dead], self.stop])))
        rows, actions, weights = rows[order], actions[order], weights.copy()
        ranks = (np.unique(link, return_inverse=True)[1] + 1 for link in links.T)
        return np.array(
            [concordant_share(rows, actions, r, weights, np.zeros(n + 1)) for r in ranks]
        )


def is_efron(cox_ties: str) -> bool:
    return one_of(cox_ties, "cox_ties", ("breslow", "efron")) == "efron"


def saturated_loss(model: "Cox") -> float:
    """The least that minus the log partial likelihood can be."""
    counts, totals = model.deaths[model.deaths > 0], model.death_weights[model.deaths > 0]
    logs = np.log(totals)
    if model.efron and len(counts):
        log_factorials = np.log(np.arange(1, counts.max() + 1)).cumsum()
        logs += log_factorials[counts.astype(np.intp) - 1] / counts - np.log(counts)
    return float(totals @ logs)


def as_survival(y: Any, *, like: Matrix | None = None) -> Survival:
    """From columns time and status, or start, stop and status; a data frame may add strata."""
    table = survival_table(y)
    if like is not None:
        check_rows(y, "y", like=like)
    values = as_matrix(table.iloc[:, :-1] if "strata" in table else table, "y").values
    start = values[:, 0].copy() if values.shape[1] == 3 else np.zeros(len(values))
    stop, status = values[:, -2].copy(), values[:, -1].copy()
    if status.max() == 2 and status.min() >= 1:  # as Surv reads it: 2 is the event
        status -= 1
    strata = pd.factorize(table["strata"])[0] if "strata" in table else np.zeros(len(stop), int)
    for wrong, cause in (
        ((status != 0) & (status != 1), "a status that is not 1 (an event) or 0 (censored)"),
        (stop <= 0, "a time that is not positive"),
        (start < 0, "a negative start"),
        (stop <= start, "a stop that is not after its start"),
        (strata < 0, "a missing stratum"),
    ):
        if wrong.any():
            raise InputError(f"y has {cause} in row {table.index[int(wrong.argmax())]}")
    return Survival(start, stop, status, strata.astype(np.int64))


def survival_table(y: Any) -> pd.DataFrame:
    """The columns of a Cox response, in their usual order and under their usual names."""
    if isinstance(y, pd.DataFrame):
        for names in _LAYOUTS:
            if set(y.columns) - {"strata"} == set(names):
                return y[names + ["strata"] * ("strata" in y)]
        found = f"has the columns {y.columns.tolist()[:5]}"
    else:
        for names in _LAYOUTS:
            if np.shape(y)[1:] == (len(names),):
                return pd.DataFrame(np.asarray(y), columns=names)
        found = f"has the shape {np.shape(y)}"
    raise InputError(
        "the cox family needs a y with the columns time and status, or start, stop and status "
        f"(and perhaps strata), but y {found}"
    )
