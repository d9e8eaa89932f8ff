"""How far one quantity is from R's, and how to say so."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from parity.comparison.pairs import Pair
from parity.comparison.tolerances import ALL_DIGITS


@dataclass(frozen=True)
class Gap:
    """The worst entry of one quantity."""

    quantity: str
    digits: float
    differing: int  # entries beyond the tolerance
    entries: int
    worst: int = 0  # flat position in the pair
    pair: Pair | None = field(default=None, repr=False)
    problem: str = ""  # why the two sides could not be lined up

    @property
    def matches(self) -> bool:
        return not self.differing and not self.problem

    @property
    def location(self) -> str:
        return self.quantity + (self.pair.locate(self.worst) if self.pair and self.entries else "")

    def worst_values(self) -> tuple[str, str]:
        """R's and the candidate's worst entry, with just the digits needed to tell them apart."""
        if self.pair is None or not self.entries:
            return "", ""
        reference, candidate = self.pair.reference, self.pair.candidate
        return distinguish(reference.flat[self.worst], candidate.flat[self.worst])

    def __str__(self) -> str:
        if self.problem:
            return f"{self.quantity} {self.problem}"
        if self.matches:
            return f"{self.quantity} agrees to {format_digits(self.digits)} digits"
        reference, candidate = self.worst_values()
        return (
            f"{self.quantity} differs in {self.differing} of {self.entries} entries\n"
            f"  worst  {self.location}  R {reference}  yours {candidate}"
        )


def measure(quantity: str, aligned: Pair | str, required_digits: float) -> Gap:
    if isinstance(aligned, str):
        return Gap(quantity, digits=0.0, differing=0, entries=0, problem=aligned)
    errors = aligned.errors()
    if not errors.size:
        return Gap(quantity, ALL_DIGITS, differing=0, entries=0, pair=aligned)
    worst = int(errors.argmax())
    error = float(errors.flat[worst])
    beyond = errors > 10.0**-required_digits
    if aligned.slack is not None and beyond.any():
        with np.errstate(invalid="ignore"):
            beyond &= ~(np.abs(aligned.candidate - aligned.reference) <= aligned.slack)
        worst = int(np.where(beyond, errors, 0).argmax()) if beyond.any() else worst
    return Gap(quantity, digits_of(error), int(beyond.sum()), errors.size, worst, aligned)


def digits_of(error: float) -> float:
    return min(max(0.0, -math.log10(error)), ALL_DIGITS) if error else ALL_DIGITS


def format_digits(digits: float | None) -> str:
    """Rounded down, so that a near miss never reads as the required number."""
    return "" if digits is None else f"{math.floor(digits * 10) / 10:.1f}"


def format_entry(value: Any, digits: int = 7) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return "NA"
    return f'"{value}"' if isinstance(value, str) else f"{value:.{digits}g}"


def distinguish(reference: Any, candidate: Any) -> tuple[str, str]:
    if reference == candidate:
        return format_entry(reference), format_entry(candidate)
    for digits in range(5, 18):
        if format_entry(reference, digits) != format_entry(candidate, digits):
            break
    digits = min(digits + 1, 17)
    return format_entry(reference, digits), format_entry(candidate, digits)
