"""Running a key as the instructor wrote it, to find its faults and what its answers are like."""

import contextlib
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from parity.basics.errors import ParityError
from parity.comparison.tolerances import SOLVERS_SURELY
from parity.grading.keys import choices
from parity.grading.keys.agreement import match
from parity.grading.keys.grids import AnswerGrid, grid_of
from parity.grading.keys.key import CHOSEN, Key, KeyAnswer, Variable
from parity.grading.keys.replaying import Replays, Request, grids_in, replays_of
from parity.grading.marking.splits import DataRows

_FEW_LEVELS = 8
_OTHER_SEEDS = (2, 3, 4)
_SORTING = {"sort", "sorted", "order", "rev", "arrange", "argsort", "sort_values", "nlargest"}
_RANKING = _SORTING | {"rank", "which.max", "which.min", "argmax", "argmin", "idxmax", "idxmin"}
_RANKING |= {"step", "nsmallest", "max", "min", "apply", "sapply", "value_counts"}
_FINDING = {"which", "where", "flatnonzero", "nonzero", "setdiff", "intersect"}


def learnt(key: Key, answers: Sequence[KeyAnswer]) -> list[KeyAnswer]:
    """The answers, each with the key and all that running it shows."""
    replays = replays_of(key)
    values = _checked_values(key, replays)
    answers = [_as_found(answer, key, values[answer.id]) for answer in answers]
    replays.key = key = _described(key, answers, values, dict(replays.first.value["about"] or {}))
    replays.key = key = replace(key, needs=_needs(answers, replays, values))
    random = _random(answers, replays, values)
    return [
        replace(
            answer,
            key=key,
            is_random=answer.id in random,
            by_row=_is_by_row(key, answer.id, values[answer.id]),
        )
        for answer in answers
    ]


def _checked_values(key: Key, replays: Replays) -> dict[str, AnswerGrid]:
    if replays.first.error:
        raise ParityError(f"it cannot be run: {replays.first.error}")
    values, steps = grids_in(replays.first), key.script.steps
    undefined = [name for name in key.names if name not in values]
    for at, why in dict(replays.first.value["failed"] or {}).items():
        if undefined or not (steps[int(at)].prepares or steps[int(at)].is_bare):
            lacks_file = re.search(
                "cannot open|FileNotFound|does not exist|not found\\.|No module", why
            )
            advice = (
                " List the files that it reads under `data`, or its own code under `helpers`."
                * bool(lacks_file)
            )
            raise ParityError(f"line {steps[int(at)].line} fails: {why.rstrip('.')}.{advice}")
    if undefined:
        raise ParityError(
            f"it does not define {', '.join(undefined)} as a number, a text, a table or a model. "
            'Each answer is one of the key\'s variables, unless it has kind = "manual".'
        )
    for name in key.names:
        if not any(name in step.puts for step in steps):
            raise ParityError(f"{name} must be assigned by a statement outside any function")
        if not match(KeyAnswer(name, "value"), values[name], values[name]):
            raise ParityError(f"{name} is not a value that can be compared, such as a number")
    return values


def _as_found(answer: KeyAnswer, key: Key, own: AnswerGrid) -> KeyAnswer:
    if answer.kind not in CHOSEN:
        return _with_order(replace(answer, form=_form(own)), key, own)
    if choices.are_folds(answer, own):
        return replace(answer, kind="folds")
    if answer.kind != "choice" and not (own.is_whole and own.cells.ndim == 1 < own.cells.size):
        wanted = "row numbers or a mask" if answer.kind == "split" else "each row's fold"
        raise ParityError(f"{answer.id} must be {wanted}")
    if own.other is not None:
        raise ParityError(f"{answer.id} is a choice, so it must be a number, a text or a vector")
    return replace(answer, form=_form(own) if answer.kind == "choice" else "")


def _form(own: AnswerGrid) -> str:
    """A count of texts or of whole numbers may be the very thing that is asked for."""
    if not own.is_numeric or own.is_whole:
        return ""
    return "number" if own.cells.size == 1 else "numbers"


def _with_order(answer: KeyAnswer, key: Key, own: AnswerGrid) -> KeyAnswer:
    """Names or rows that the key picks out, and does not rank, are a set."""
    script, cells = key.script, own.cells
    if answer.up_to or cells.ndim > 1:
        return answer
    last = script.steps[script.last_to_set(answer.id)]
    steps = set(script.needed_for([answer.id])) - set(script.needed_for(key.chosen))
    is_text = all(isinstance(cell, str) for cell in cells)
    is_alphabetical = is_text and last.last_call in ("sort", "sorted")
    if is_text:
        is_picked = bool(last.usage.subscripts or last.usage.calls & {"names", "rownames"})
    else:
        is_picked = own.is_whole and bool(last.usage.calls & _FINDING) and _rises(cells)
    is_unranked = is_picked and last.last_call != "c" and not script.calls(steps) & _RANKING
    if len(set(cells)) == len(cells) and (is_alphabetical or is_unranked):
        return replace(answer, up_to="order", is_positions=not is_text and len(cells) > 1)
    falls_or_rises = own.is_numeric and any(map(_rises, (cells, -cells, abs(cells), -abs(cells))))
    return replace(answer, is_ranked=falls_or_rises and bool(last.usage.calls & _SORTING))


def _rises(numbers: Any) -> bool:
    return bool((np.diff(numbers) >= 0).all())


def _described(
    key: Key,
    answers: Sequence[KeyAnswer],
    values: Mapping[str, AnswerGrid],
    about: Mapping[str, Any],
) -> Key:
    variables, words, classes = {}, set[str](), set[str]()
    for name, one in about.items():
        levels = {column: tuple(texts) for column, texts in dict(one["levels"] or {}).items()}
        few = {column: texts for column, texts in levels.items() if len(texts) <= _FEW_LEVELS}
        columns = tuple(map(str, one["columns"]))
        variables[name] = Variable(one["kind"], one["rows"], one["is_table"], columns, few)
        classes.update(*levels.values())
        words.update(columns, (x for x in _labels(one) if not x.isdecimal()))
    own = {name: values[name] for name in key.chosen}
    splits = [answer.id for answer in answers if answer.kind == "split"]
    rows = {name: _data_rows(key, name, own[name], about) for name in splits}
    pickers = {}
    for split in splits:
        n, base = len(rows[split].positions), int(key.script.language == "r")
        picked = _picked(own[split].cells, n, base)
        for name, one in about.items():
            other = None if one["picks"] is None else _picked(grid_of(one["picks"]).cells, n, base)
            if other and picked and other in (picked, set(range(n)) - picked):
                pickers[name] = (other == picked) != choices.names_test_rows(split), n
    return replace(
        key,
        own=own,
        needs={name: key.script.needed_for([name]) for name in key.names},
        variables=variables,
        words=frozenset(words | classes),
        classes=frozenset(classes),
        rows=rows,
        pickers=pickers,
        folds=frozenset(answer.id for answer in answers if answer.kind == "folds"),
    )


def _labels(about: Mapping[str, Any]) -> list[str]:
    return [] if about["labels"] is None else list(map(str, np.atleast_1d(about["labels"])))


def _picked(cells: Any, n: int, base: int) -> set[int] | None:
    if cells.ndim > 1 or cells.size < 2 or not np.isfinite(cells).all():
        return None
    if cells.size == n and np.isin(cells, (0, 1)).all():
        return set(np.flatnonzero(cells).tolist())
    numbers = set((np.abs(cells) - base).astype(int).tolist())
    return set(range(n)) - numbers if (cells < 0).all() else numbers


def _data_rows(key: Key, name: str, own: AnswerGrid, about: Mapping[str, Any]) -> DataRows:
    """The rows of what the split picks from, or else of the nearest table that is long enough."""
    steps, at = key.script.steps, key.script.last_to_set(name)
    least = max(own.cells.size, np.abs(own.cells).max() + (key.script.language != "r"))
    picking = [step for step in steps[at + 1 :] if name in step.usage.reads]
    near = (n for step in (*picking, *steps[at::-1]) for n in (*step.usage.reads, *step.sets))
    found = [about[n] for n in near if n != name and n in about and about[n]["rows"] >= least]
    if not found:
        raise ParityError(f"{name} is a split, but the key has no data with those rows")
    n = int(found[0]["rows"])
    labels = next(filter(None, (_labels(one) for one in found if one["rows"] == n)), [])
    if labels and not all(label.isdecimal() for label in labels):
        return DataRows(tuple(labels), *_among_all_rows(key, n))
    positions, n_full = _among_all_rows(key, n)
    numbers = np.array(list(map(int, labels)), dtype=int) - (key.script.language == "r")
    if n_full == n and labels and (np.diff(numbers) > 0).all() and numbers[0] >= 0:
        positions, n_full = numbers, int(numbers[-1]) + 1
    return DataRows(tuple(map(str, positions + 1)), positions, n_full)


def _among_all_rows(key: Key, n: int) -> tuple[Any, int]:
    """Where n rows stand in a data file, if they are its complete ones, and how many it has."""
    for content in key.files.values():
        with contextlib.suppress(ValueError):
            known = pd.read_csv(io.BytesIO(content), na_values="?").notna()
            for kept in (known.all(axis=1), *(column for _, column in known.items())):
                if kept.sum() == n < len(known):
                    return np.flatnonzero(kept), len(known)
    return np.arange(n), n


def _is_by_row(key: Key, name: str, own: AnswerGrid) -> bool:
    splits = key.rows.keys() & key.builds_on(name)
    sizes = (choices.sizes(key, split, key.own[split].cells) for split in splits)
    return any(len(own.cells) in parts for parts in sizes)


def _needs(
    answers: Sequence[KeyAnswer], replays: Replays, values: Mapping[str, AnswerGrid]
) -> dict[str, tuple[int, ...]]:
    """Each answer runs only the steps that it needs, unless that is seen to change it."""
    key = replays.key
    needs, given = dict(key.needs), {name: grid.flat for name, grid in key.own.items()}
    everything = key.script.needed_for(key.names)
    for answer in (answer for answer in answers if answer.kind == "value"):
        alone = replays.values(Request((answer.id,), given)).get(answer.id)
        is_loose = answer.absolute or answer.relative
        if alone is None or not (is_loose or match(answer, alone, values[answer.id])):
            needs[answer.id] = tuple(at for at in everything if at <= max(needs[answer.id]))
    return needs


def _random(
    answers: Sequence[KeyAnswer], replays: Replays, values: Mapping[str, AnswerGrid]
) -> set[str]:
    """The answers that other seeds change, with the choices held. Each must have `within`."""
    chosen = {name: grid.flat for name, grid in replays.key.own.items()}
    held = chosen | {
        answer.id: values[answer.id].flat
        for answer in answers
        if (answer.has_within or answer.up_to in ("sign", "labels"))
        and choices.is_plain(values[answer.id].cells)
    }

    def changes(answer: KeyAnswer, seed: int, given: Mapping[str, Any]) -> bool:
        exact = replace(answer, absolute=0, relative=0)
        is_free = given is chosen
        asked = replays.key.names if is_free else (answer.id,)
        others = {name: cells for name, cells in given.items() if is_free or name != answer.id}
        redrawn = replays.values(Request(asked, others, seed)).get(answer.id)
        return not match(exact, values[answer.id], redrawn, slack=SOLVERS_SURELY)

    computed = [answer for answer in answers if answer.kind == "value"]
    random = [a for a in computed if any(changes(a, seed, chosen) for seed in _OTHER_SEEDS[:2])]
    for answer in (answer for answer in random if not answer.has_within):
        # One unlucky start of k-means is no dependence.
        if sum(changes(answer, seed, held) for seed in _OTHER_SEEDS) > 1:
            raise ParityError(
                f"{answer.id} depends on random draws, which no student will repeat. Give it "
                'a tolerance such as within = "10%", or make the draws an answer of kind '
                "split, folds or choice."
            )
    return {answer.id for answer in random}
