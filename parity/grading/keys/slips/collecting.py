"""All the slips of a key, and those that can reach one answer."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from parity.diagnosis.catalogue import KnownCause, rewrites
from parity.grading.keys.key import Key
from parity.grading.keys.places import readings
from parity.grading.keys.replaying import Replays
from parity.grading.keys.slips.calculations import calculation_slips
from parity.grading.keys.slips.choices import choice_slips
from parity.grading.keys.slips.data import data_slips
from parity.grading.keys.slips.formulas import formula_slips
from parity.grading.keys.slips.general import general_slip, other_methods
from parity.grading.keys.slips.names import name_slips
from parity.grading.keys.slips.omissions import omission_slips
from parity.grading.keys.slips.pairing import pairing_slips
from parity.grading.keys.slips.rows import row_slips
from parity.grading.keys.slips.slip import Rank, Slip
from parity.replay.edits import Change, Edit, apply


@functools.lru_cache(maxsize=1)
def general_edits(replays: Replays) -> list[Edit]:
    """Those that `parity.explain` would try on the instructor's own code, and other methods."""
    reading = {(node.start, node.end) for node in readings(replays.key)}
    return [
        edit
        for edit in replays.program.edits([*other_methods(), *rewrites()])
        if all(replays.key.script.holds(change.start, change.end) for change in edit.changes)
        # A reader has dozens of arguments, which students leave alone.
        if not (edit.id == "argument" and edit.shown in reading and edit.changes[0].is_argument)
    ]


@functools.lru_cache(maxsize=1)
def _all_slips(replays: Replays) -> list[Slip]:
    key = replays.key
    general = [general_slip(key, edit) for edit in general_edits(replays)]
    return [
        *(Slip(edit, KnownCause(edit.id, edit.note), Rank.LISTED) for edit in key.listed),
        *row_slips(key),
        *(slip for slip in general if slip.cause.id == "operator"),  # such as > for >=
        *choice_slips(key),
        *calculation_slips(key),
        *name_slips(key),
        *formula_slips(key),
        *general,
        *data_slips(replays),
        *omission_slips(key),
        *pairing_slips(key),
    ]


def steps_of(key: Key, edit: Edit) -> set[int]:
    return {key.script.step_at(change.start) for change in edit.changes}


@functools.lru_cache(maxsize=256)
def slips_for(replays: Replays, name: str) -> list[Slip]:
    """The likeliest lead."""
    key, needs = replays.key, set(replays.key.needs[name])
    reaching = [slip for slip in _all_slips(replays) if steps_of(key, slip.edit) & needs]
    found: dict[tuple[Change, ...], Slip] = {}
    for slip in sorted([*reaching, *_habits(key, reaching)], key=lambda slip: slip.rank):
        found.setdefault(slip.edit.changes, slip)
    return list(found.values())


def _habits(key: Key, slips: Iterable[Slip]) -> Iterator[Slip]:
    """One slip in all its places: in a statement, in two statements in a row, or in the key."""
    alike: dict[tuple[object, ...], dict[int, list[Slip]]] = {}
    for slip in slips:
        if slip.rank != Rank.LISTED and (at := min(steps_of(key, slip.edit))) >= 0:
            is_name = slip.edit.changes[0].text.isidentifier() and slip.edit.id.endswith("_rows")
            words = slip.edit.id, slip.cause.explanation
            kind = *words, slip.rank, slip.renaming(key.script.code), is_name
            in_step = alike.setdefault(kind, {}).setdefault(at, [])
            if all(slip.edit.place != other.edit.place for other in in_step):
                in_step.append(slip)
    for by_step in alike.values():
        groups = [by_step[at] for at in sorted(by_step)]
        neighbours = [groups[at] + groups[at + 1] for at in range(len(groups) - 1)]
        pairs = [[*two] for each in groups if len(each) in (3, 4) for two in combinations(each, 2)]
        for group in (*groups, *pairs, *neighbours, [slip for each in groups for slip in each]):
            edits = [slip.edit for slip in group]
            is_habit = group[0].rank == Rank.USUAL or group[0].renaming(key.script.code)
            if is_habit and len(group) > 1 and apply(key.script.code, edits) is not None:
                changes = tuple(change for edit in edits for change in edit.changes)
                yield replace(group[0], edit=replace(edits[0], changes=changes))
