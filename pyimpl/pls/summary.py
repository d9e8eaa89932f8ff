"""R's summary of a ``pcr`` or ``plsr`` fit."""

import pandas as pd

from pyimpl._printing import format_table
from pyimpl._results import Result, frame
from pyimpl._types import Floats
from pyimpl.pls.crossval import Validation, counts


class MvrSummary(Result):
    _shape: tuple[int, int]
    _method: str
    _response: str
    _validation: Validation | None
    _rmsep: Floats | None  # (2, ncomp + 1)
    _explained: Floats  # (2, ncomp)

    @property
    def rmsep(self) -> pd.DataFrame | None:
        """CV and adjCV by number of components, from 0; None without validation."""
        if self._rmsep is None:
            return None
        return frame(self._rmsep, pd.Index(["CV", "adjCV"]), counts(0, self._explained.shape[1]))

    @property
    def variance_explained(self) -> pd.DataFrame:
        """The cumulative percentages of X and of the response, by number of components."""
        rows = pd.Index(["X", self._response])
        return frame(self._explained, rows, counts(1, self._explained.shape[1]))

    def __repr__(self) -> str:
        n_rows, n_columns = self._shape
        lines = [
            f"Data: \tX dimension: {n_rows} {n_columns}",
            f"\tY dimension: {n_rows} 1",
            f"Fit method: {self._method}",
            f"Number of components considered: {self._explained.shape[1]}",
        ]
        if (rmsep := self.rmsep) is not None:
            lines += ["", "VALIDATION: RMSEP", repr(self._validation), _format(rmsep)]
        lines += ["", "TRAINING: % variance explained", _format(self.variance_explained)]
        return "\n".join(lines)


def _format(table: pd.DataFrame) -> str:
    # The space in front makes R's gap of two between columns.
    names = [f" {count} comps" if count else " (Intercept)" for count in table.columns]
    return format_table(table.set_axis(names, axis="columns"), digits=4)
