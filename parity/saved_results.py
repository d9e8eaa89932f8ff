"""Comparing two files of results."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from parity.comparison.aligning import align
from parity.comparison.judging import compare
from parity.comparison.pairs import Pair
from parity.comparison.rules import Context, Pairs, Rule
from parity.results import CaseResult, Run
from parity.tables import Table, read_saved

_TIE_AT_HALF_A_UNIT = 1.001


@dataclass(frozen=True)
class _Side:
    value: Any
    highest: Any  # the same, with each number as high as it can have been before it was written
    notes: tuple[str, ...] = ()


def compare_files(reference: Path, candidate: Path, *, digits: float) -> Run:
    """Aligned by label, and judged at the digits that were written where a file is rounded."""
    theirs, ours = _read(reference), _read(candidate)
    rule = _as_written(align(*_comparable(ours.highest, theirs.highest)))
    our_value, their_value = _comparable(ours.value, theirs.value)
    comparison = compare(our_value, reference=their_value, digits=digits, rules=[rule])
    result = CaseResult.of(candidate.name, comparison)
    return Run(f"{candidate.name} beside {reference.name}", (result,), theirs.notes + ours.notes)


def _read(path: Path) -> _Side:
    saved = read_saved(path)
    if not isinstance(saved, Table):
        return _Side(saved, saved)
    errors, highest = saved.rounding_errors(), saved.frame.copy()
    for name, column in errors.items():
        highest[name] = highest[name] + column
    notes = [f"{path.name}: {note}" for note in saved.notes]
    if coarsest := max((column.max() for column in errors.values()), default=0):
        notes.append(f"{path.name} is rounded, so differences up to {coarsest:g} cannot be seen.")
    return _Side(saved.frame, highest, tuple(notes))


def _comparable(ours: Any, theirs: Any) -> tuple[Any, Any]:
    return _without_made_up_labels(ours, theirs), _without_made_up_labels(theirs, ours)


def _without_made_up_labels(value: Any, other: Any) -> Any:
    """R's 1, 2, ... and V1, V2, ..., and the name of a lone column, say nothing of the contents."""
    if not isinstance(value, pd.DataFrame):
        return value
    other_is_numbered = isinstance(other, pd.DataFrame) and other.index.dtype.kind == "i"
    if not other_is_numbered and value.index.equals(pd.RangeIndex(1, len(value) + 1)):
        value = value.reset_index(drop=True)
    numbered_columns = [f"V{at}" for at in range(1, value.shape[1] + 1)]
    if list(value.columns) == numbered_columns and "V1" not in getattr(other, "columns", ()):
        value = value.set_axis(range(value.shape[1]), axis=1)
    other_is_vector = getattr(other, "shape", ())[1:] in ((), (1,)) and not isinstance(other, dict)
    return value.iloc[:, 0] if value.shape[1] == 1 and other_is_vector else value


def _as_written(highest: dict[str, Pair | str]) -> Rule:
    def rule(pairs: Pairs, context: Context) -> Pairs:
        changed = {}
        for name, pair in pairs.items():
            high = highest[name]
            if isinstance(high, Pair) and pair.reference.dtype != object:
                with np.errstate(invalid="ignore"):
                    slack = np.fmax(
                        high.reference - pair.reference, high.candidate - pair.candidate
                    )
                    # A file does not tell a count from a double that happens to be whole.
                    counts = pair.exact and not np.any(pair.candidate % 1 > 0)
                slack = _TIE_AT_HALF_A_UNIT * np.nan_to_num(slack)
                changed[name] = replace(pair, exact=counts, slack=slack)
        return changed

    return rule
