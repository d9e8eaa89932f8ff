"""Random problems beside live R. A task carries the port with it, so it needs no shared disk."""

import functools
from dataclasses import replace
from pathlib import Path

import numpy as np

from parity.cases import Inputs
from parity.checking.examining import Examiner, on_the_spot
from parity.checking.judging import Trial, ask_r, compare
from parity.checking.process import PortProcess
from parity.checking.replaying import write_test
from parity.checking.shrinking import shrunk, with_rows
from parity.checking.sources import PortSource
from parity.checking.terms import Terms
from parity.comparison.tolerances import SELF_DISAGREEMENT_MARGIN
from parity.conformance.contract import Problem
from parity.pipeline import visible
from parity.references.sources import LiveR
from parity.reordering import reordered
from parity.tasks import Workers
from parity.verdicts import Verdict

MOST_DRAWS = 10_000
_GROUP = "fuzz"
_BY_ROW = ("fitted", "scores")
_DRAWS_PER_TASK = 100  # each task starts a worker for the port, which takes about a second


def fuzzed(
    examiner: Examiner, seeds: range, workers: Workers, folder: Path
) -> tuple[list[Trial], list[str]]:
    """The trials that count, and notes on those set aside and on the test that was written."""
    if examiner.gave_up:
        return [], ["No random problem was tried, since the port keeps hanging."]
    size = min(_DRAWS_PER_TASK, -(-len(seeds) // workers.jobs))
    batches = [seeds[at : at + size] for at in range(0, len(seeds), size)]
    task = functools.partial(_run_batch, examiner.process.portable(), examiner.terms)
    outcomes = [each for batch in workers.map(task, batches) for each in batch]
    trials = [trial for trial, reason in outcomes if not reason]
    unstable, refused = (
        [reason for _, reason in outcomes].count(r) for r in ("unstable", "refused")
    )
    notes = [
        f"Of {len(seeds)} random problems, {unstable} were set aside because R disagrees with "
        f"itself on reordered rows, and {refused} because R gave no answer."
    ]
    if not trials:  # then nothing was checked, which is no pass
        trial = outcomes[0][0]
        trial.result = replace(trial.result, verdict=Verdict.NOT_RUN, message=notes[0], gaps=())
        return [trial], notes
    if failure := next((t for t in trials if t.result.verdict is Verdict.DIFFER), None):
        small = _shrunk(failure, examiner)
        path = write_test(small, examiner, folder)
        rows, columns = small.inputs["x"].shape
        notes.append(
            f"{failure.id} was shrunk to {rows} rows and {columns} columns, and written as the test {path}"
        )
    return trials, notes


def drawn(terms: Terms, seed: int) -> Inputs:
    return terms.within_reach(terms.contract.draw(np.random.default_rng(seed)))


def _run_batch(source: PortSource, terms: Terms, seeds: range) -> list[tuple[Trial, str]]:
    with PortProcess() as process:
        process.load(source)
        examiner = Examiner(process, terms)
        problems = (
            Problem(f"seed-{seed}", functools.partial(drawn, terms, seed)) for seed in seeds
        )
        trials = [examiner.examine(problem, LiveR(), _GROUP) for problem in problems]
    return [(trial, _why_set_aside(trial, terms)) for trial in trials]


def _why_set_aside(trial: Trial, terms: Terms) -> str:
    if trial.result.verdict is Verdict.NOT_RUN and trial.unanswered:
        return "refused"
    numbers_alone = trial.reply and not trial.reply.finding and not trial.reply.changed
    return (
        "unstable" if numbers_alone and not trial.result and not _r_is_stable(trial, terms) else ""
    )


def _r_is_stable(trial: Trial, terms: Terms) -> bool:
    """Whether R's most exact answer holds, with digits to spare, when the rows are reordered."""
    order = reordered({"x": trial.inputs["x"]})["x"].index.to_numpy()
    again = Trial(trial.id, trial.problem, with_rows(trial.inputs, order))
    ask_r(again, terms, LiveR())
    if again.unanswered:
        return False
    own = {name: visible(again.reference)[name] for name in trial.quantities}
    own |= {name: np.asarray(own[name])[np.argsort(order)] for name in _BY_ROW if name in own}
    repeated = compare(own, trial, terms, trial.reference).digits or 0
    return repeated >= min(terms.digits, trial.result.digits or 0) + SELF_DISAGREEMENT_MARGIN


def _shrunk(failure: Trial, examiner: Examiner) -> Trial:
    def symptom(trial: Trial) -> tuple[object, ...]:
        assert trial.reply
        return trial.reply.finding[:25], trial.reply.changed, bool(trial.matches)

    def still_fails(inputs: Inputs) -> Trial | None:
        if not examiner.terms.concerns(inputs):
            return None
        trial = examiner.examine(on_the_spot(failure.problem.name, inputs), LiveR(), _GROUP)
        same = trial.result.verdict is Verdict.DIFFER and symptom(trial) == symptom(failure)
        return trial if same and not _why_set_aside(trial, examiner.terms) else None

    if failure.reply and failure.reply.hung:  # each attempt would wait out the time limit
        return failure
    return shrunk(failure, still_fails, examiner.terms.contract.options)
