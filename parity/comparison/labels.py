"""Matching the labels along one axis."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import pandas as pd

from parity.comparison.pairs import Axis

_INTERCEPTS = {"Intercept", "intercept", "const"}


class Unalignable(Exception):
    """The two sides cannot be lined up. The message says why."""


def axis_labels(index: "pd.Index[Any]") -> Axis:
    """pandas' default 0, 1, 2, ... are positions, not labels."""
    if index.dtype.kind in "iu" and index.equals(pd.RangeIndex(len(index))):
        return None
    return tuple(map(_text, index.tolist()))


def order_of(candidate: Sequence[str], *, reference: Sequence[str]) -> list[int]:
    """Where each of the reference's labels stands among the candidate's."""
    spellings: list[Callable[[str], str]] = [str, _as_r_spells_it]
    for spell in spellings:
        places = {key: at for at, key in enumerate(_numbered(candidate, spell))}
        wanted = _numbered(reference, spell)
        if places.keys() == set(wanted):
            return [places[key] for key in wanted]
    missing = [label for label, key in zip(reference, wanted, strict=True) if key not in places]
    extra = [
        candidate[places[key]] for key in sorted(places.keys() - wanted, key=places.__getitem__)
    ]
    complaints = [f"lacks {_listed(missing)}"] * bool(missing)
    complaints += [f"has {_listed(extra)}, which R does not"] * bool(extra)
    raise Unalignable(" and ".join(complaints))


def _numbered(labels: Sequence[str], spell: Callable[[str], str]) -> list[tuple[str, int]]:
    """Repeated labels are matched in their order of appearance."""
    seen: Counter[str] = Counter()
    keys = []
    for label in map(spell, labels):
        keys.append((label, seen[label]))
        seen[label] += 1
    return keys


def _as_r_spells_it(label: str) -> str:
    """Python's formula libraries write Intercept and C(f)[T.b] for R's (Intercept) and fb."""
    if label in _INTERCEPTS:
        return "(Intercept)"
    return re.sub(r"(?:C\((\w+)\)|factor\((\w+)\))?(?:\[T\.([^]]*)\])?", r"\1\2\3", label)


def _text(label: Hashable) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(_text, label))
    if isinstance(label, bool):
        return str(label).upper()
    return str(int(label) if isinstance(label, float) and label.is_integer() else label)


def _listed(labels: list[str], most: int = 4) -> str:
    shown = ", ".join(f'"{label}"' for label in labels[:most])
    return shown + (f" and {len(labels) - most} more" if len(labels) > most else "")
