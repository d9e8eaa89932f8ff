"""Whether a student's script rounds an answer, and to which digit."""

import re
from dataclasses import replace

from parity.grading.keys.grids import AnswerGrid
from parity.grading.keys.slips.suggested import StudentScript

_ROUNDS = re.compile(
    r"(?<![A-Za-z])(a?round(?![a-z])|signif\b|format|sprintf|zapsmall|digits|importance)|\.\d+[fge]\b"
)
_ROUNDS_TO_TENS = re.compile(r"signif\b|round\(.*- *\d\)|\.\d+[ge]\b|digits|/ *10+\) *\*")


def as_written(grid: AnswerGrid, script: StudentScript, name: str) -> AnswerGrid:
    """A median of 20.3 is no rounded mean of 20.28, if the script neither rounds nor types it."""
    if not grid.written or grid.typed:
        return grid
    whole = "\n".join(chunk.code for chunk in script.work.code)
    code = script.behind(name).code or whole
    digits = (f"{abs(number):.9e}".partition("e")[0] for number in grid.numbers[:20])
    is_typed = all(text.replace(".", "").rstrip("0") in code.replace(".", "") for text in digits)
    if not code or is_typed or "source(" in whole or _ROUNDS_TO_TENS.search(code):
        return grid
    if not _ROUNDS.search(code):
        return replace(grid, is_exact=True)
    # The last zero of 106660 is a digit.
    return replace(grid, typed=tuple(f"{n:.0f}." for n in grid.numbers)) if grid.is_whole else grid
