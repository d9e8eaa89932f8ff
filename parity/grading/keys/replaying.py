"""Running a key, with a memory: a class shares many of its choices and most of its mistakes."""

import atexit
import hashlib
import itertools
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from parity.grading.keys.grids import AnswerGrid, grid_of
from parity.grading.keys.key import Key
from parity.grading.keys.script import RESULT, SEEDING
from parity.replay.edits import Change, Edit
from parity.replay.program import Outcome, Variant
from parity.replay.python_program import PythonProgram
from parity.replay.r_program import RProgram

Overruling: TypeAlias = Mapping[str, NDArray[Any]]  # flat entries, to be put into the key

SECONDS = 120.0  # for one run of the key
_LEAST_PATIENCE = 5.0  # seconds, for an edited run
_R_PATIENCE, _LEAST_R_PATIENCE = 8, 1.5  # times the whole key's time; seconds
_MOST_ENTRIES = 20_000_000  # remembered, each outcome counting as a hundred more
_R_CODE = {
    name: "".join((Path(__file__).parent / file).read_text(encoding="utf-8") for file in files)
    for name, files in {
        "helpers": ["in_r.R", "slips/methods.R"],
        "resuming": ["resuming.R"],
    }.items()
}


class Request(NamedTuple):
    """Some of the key's answers, computed from a student's values."""

    names: tuple[str, ...]
    given: Overruling
    seed: int = 1  # any other also replaces the seeds that stand in the key


class Replays:
    def __init__(self, key: Key) -> None:
        self.key = key
        self._folder = tempfile.mkdtemp(prefix="rparity-key-")
        atexit.register(shutil.rmtree, self._folder, ignore_errors=True)
        for name, content in key.files.items():
            Path(self._folder, name).write_bytes(content)
        script = key.script
        mentioned = {name for step in script.steps for name in (*step.usage.reads, *step.sets)}
        described = [] if key.needs else sorted(filter(None, mentioned))
        inputs = self._inputs(Request(key.names, {}), script.needed_for(key.names), described)
        self.program = (
            RProgram(script.code + RESULT["r"], inputs)
            if script.language == "r"
            else PythonProgram.of_statements(script.code, inputs, result=RESULT["python"], file="")
        )
        self.first = self.program.start(SECONDS)
        self._patience = max(self.program.patience, _LEAST_PATIENCE)
        if isinstance(self.program, RProgram):  # a Python that is stopped must import all again
            self._patience = max(_R_PATIENCE * self.program.seconds_unedited, _LEAST_R_PATIENCE)
        self.student = 0  # counts them
        self._known: dict[tuple[Any, ...], Outcome] = {}
        self._entries = 0

    def run(
        self, request: Request, variants: Sequence[Variant], seconds: float = SECONDS
    ) -> Iterator[Outcome]:
        """Each outcome's value has an `AnswerGrid` for each answer that could be computed."""
        steps = sorted({at for name in request.names for at in self.key.needs[name]})
        used = {name for at in steps for name in self.key.script.steps[at].puts}
        given = {name: request.given[name] for name in sorted(used & request.given.keys())}
        digest = hashlib.sha1(repr([(n, v.tolist()) for n, v in given.items()]).encode()).digest()
        if self._entries > _MOST_ENTRIES:
            self._known, self._entries = {}, 0
        asked = request.names, tuple(steps), digest, request.seed
        labels = [(asked, *(edit.changes for edit in variant)) for variant in variants]
        new = {at: v for at, v in zip(labels, variants, strict=True) if at not in self._known}
        reseeding = [self._reseeding(request.seed)] if request.seed != 1 else []
        # An edit may never end. The key itself may only be slow, with a student's larger choice.
        self.program.patience = self._patience if any(variants) else SECONDS
        # Edited runs share a copy of R, but only one student's. The expected values get a new one.
        if isinstance(self.program, RProgram):
            self.program.series = f"{self._folder} {self.student}" if all(new.values()) else ""
        inputs = self._inputs(request._replace(given=given), steps, label=repr(asked))
        read: dict[Outcome, Outcome] = {}
        edited = [(*variant, *reseeding) for variant in new.values()]
        resumed = [(*edits, self.key.script.resuming(edits)) for edits in edited]
        outcomes = self.program.run(resumed, seconds, inputs)
        for label, outcome in zip(new, outcomes, strict=False):
            if outcome not in read:
                read[outcome] = Outcome(grids := grids_in(outcome))
                self._entries += sum(grid.cells.size for grid in grids.values())
            self._known[label] = read[outcome]
            self._entries += 100
        return iter([self._known[at] for at in itertools.takewhile(self._known.get, labels)])

    def values(self, request: Request, edits: Variant = ()) -> dict[str, AnswerGrid]:
        return next(self.run(request, [edits]), Outcome({})).value

    def _reseeding(self, seed: int) -> Edit:
        seeds = [
            node
            for node, parent in self.key.script.nodes().items()
            if (parent.called in SEEDING and parent.arguments[:1] == [node])
            or (node.keyword in ("random_state", "seed") and node.kind in ("number", "name"))
            if not any(part.text in self.key.chosen for part in node.walk())
        ]
        changes = (Change(node.start, node.end, str(7919 * seed)) for node in seeds)
        return Edit("", "seed", tuple(changes), (0, 0))

    def _inputs(
        self, request: Request, steps: Sequence[int], described: Sequence[str] = (), label: str = ""
    ) -> dict[str, Any]:
        settings = {
            "folder": self._folder,
            "request": self._folder + label,
            "seed": request.seed,
            "steps": np.array(steps, dtype=int),
            "given": dict(request.given),
            "wanted": list(request.names),
            "described": list(described),
        }
        if self.key.script.language == "r":
            return {".settings": settings | _R_CODE}
        return {"_settings": settings}


def grids_in(outcome: Outcome) -> dict[str, AnswerGrid]:
    answers = {} if outcome.error else dict(outcome.value["answers"] or {})
    return {name: grid_of(value) for name, value in answers.items() if value is not None}


_latest: dict[str, Replays] = {}


def replays_of(key: Key) -> Replays:
    """This process's, for the next student. Every task brings its own copy of the key."""
    if key.digest not in _latest or not key.needs:
        _latest.clear()
        _latest[key.digest] = Replays(key)
    _latest[key.digest].student += 1
    return _latest[key.digest]
