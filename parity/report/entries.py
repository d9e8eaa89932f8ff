"""A quantity's entries from both sides, as text for a table."""

from dataclasses import dataclass

import numpy as np

from parity.comparison.gaps import Gap, digits_of, format_digits, format_entry


@dataclass(frozen=True)
class Row:
    location: str
    reference: str
    candidate: str
    digits: str
    worst: bool


def side_by_side(gap: Gap, *, most: int | None = None, shown_digits: int = 17) -> list[Row]:
    """The first ``most`` entries, of which the worst is always one."""
    pair = gap.pair
    if pair is None:
        return []
    positions = list(range(min(gap.entries, most or gap.entries)))
    if positions and gap.worst > positions[-1]:
        positions[-1] = gap.worst
    errors = np.ravel(pair.errors())
    return [
        Row(
            pair.locate(at),
            format_entry(pair.reference.flat[at], shown_digits),
            format_entry(pair.candidate.flat[at], shown_digits),
            format_digits(digits_of(errors[at])),
            worst=at == gap.worst,
        )
        for at in positions
    ]
