"""Words for what an edit does, where many others would do the same.

The digits prove that a divisor was 4 and not 2. They do not prove that the student wrote 3 + 1 for
3 - 1. Nor does it matter which edit makes a condition true in every row.
"""

import functools
import re
from dataclasses import replace

from parity.grading.keys.key import Key
from parity.grading.keys.slips.slip import OF_ANY_FORMULA, Rank, Slip, comes_out

_ORDERING = ("<", "<=", ">", ">=")
_SETTING = re.compile(r"[(,] *([\w.]+) *= *\Z")
_ARBITRARY = {"operator", "other_number"}


def by_its_effect(key: Key, found: Slip) -> Slip:
    name, is_rare = found.cause.id, found.rank == Rank.ANY
    if name in OF_ANY_FORMULA | {"step_left_out"} and _is_in(key, found, _ORDERING, 1):
        cause = comes_out("other_cutoff", "with another cut-off")
    elif is_rare and name in _ARBITRARY | {"extra_step"} and _is_in(key, found, ("==", "!="), 0):
        cause = comes_out("other_condition", "if a condition holds in other rows than are meant")
    elif is_rare and name in _ARBITRARY and not found.is_hinted and not _only_omits(found):
        what = "a divisor" if _is_in(key, found, ("/",), 1) else "the calculation"
        setting = _SETTING.search(key.script.code, 0, found.edit.changes[0].start)
        how = f"value for `{setting[1]}`" if setting else f"number or operation in {what}"
        cause = comes_out(name, f"with another {how}")
    else:
        return found
    return replace(found, cause=cause)


def _only_omits(found: Slip) -> bool:
    return bool(found.edit.omits) or not any(change.text for change in found.edit.changes)


def _is_in(key: Key, found: Slip, operators: tuple[str, ...], first: int) -> bool:
    """Whether it edits such an operator's operands, from the one numbered ``first``."""
    return any(
        start <= change.start <= change.end <= end
        for change in found.edit.changes[:1]
        for start, end in _operands(key, operators, first)
    )


@functools.lru_cache(maxsize=3)
def _operands(key: Key, operators: tuple[str, ...], first: int) -> list[tuple[int, int]]:
    nodes = (it for it in key.script.nodes() if it.text in operators and len(it.children) == 2)
    return [(side.start, side.end) for node in nodes for side in node.children[first:]]
