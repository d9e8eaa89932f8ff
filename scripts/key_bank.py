"""Mark a bank of model-written submissions against keys, and list each mark that is not as planned.

python -m scripts.key_bank [BANK[:SUBMISSION]]...

A bank is a TOML file in tests/parity/grading/keys/bank. ``assignment`` is a shipped one, or the
text of one whose key is ``r`` or ``python``. A submission's name starts with its language, and its
``edits`` change that language's solution. It should lose just the answers in ``loses``, with a
remark that matches ``says``. One that loses nothing must not be flagged.
"""

import re
import sys
import tempfile
import time
import tomllib
from dataclasses import replace
from pathlib import Path

from parity.execution.documents import read_script
from parity.execution.isolation import Isolation
from parity.execution.limits import Limits
from parity.execution.scripts import Job, run_script
from parity.grading.intake.answers import work_of
from parity.grading.marking import load_assignment
from parity.grading.outputs.feedback import remarks
from parity.grading.task import dataset_files

BANKS = Path(__file__).parents[1] / "tests" / "parity" / "grading" / "keys" / "bank"
SUFFIXES = {"r": ".R", "python": ".py"}


def work(assignment, code, language):
    script = read_script(f"hw{SUFFIXES[language]}", code, assignment.variables)
    files = {**dataset_files(assignment.datasets), **assignment.data_files}
    job = Job(script, assignment.variables, files, forgiving=True)
    left = work_of(run_script(job, Isolation(), Limits()), language)
    return replace(left, code=tuple(script.chunks))


class Bank:
    def __init__(self, name):
        self.file = tomllib.loads((BANKS / f"{name}.toml").read_text(encoding="utf-8"))
        self.submissions, named = self.file["submissions"], self.file["assignment"]
        with tempfile.TemporaryDirectory() as folder:
            if "\n" in named:
                for language, suffix in SUFFIXES.items():
                    Path(folder, f"key{suffix}").write_text(self.file.get(language, ""))
                (named := Path(folder, f"{name}.toml")).write_text(self.file["assignment"])
            self.assignment = load_assignment(named)

    def code(self, name):
        language = name.partition("_")[0]
        code = self.file.get(language) or self.assignment.solution(language)
        for old, new in self.submissions[name].get("edits", ()):
            assert old in code, f"{name}: the solution lacks {old!r}"
            code = code.replace(old, new)
        return code

    def work(self, name):
        return work(self.assignment, self.code(name), name.partition("_")[0])

    def marks(self, left):
        """Without those that only a person gives."""
        return [mark for mark in self.assignment.mark(left) if mark.id in self.assignment.variables]

    def faults(self, name, marks):
        planned = self.submissions[name]
        lost = [mark for mark in marks if mark.points < mark.max_points]
        said = " ".join(remark for mark in lost for remark in remarks(mark))
        checks = {
            f"loses {[m.id for m in lost]}": [m.id for m in lost] == planned.get("loses", []),
            "is flagged": lost or not any(mark.needs_review for mark in marks),
            "has another remark": re.search(planned.get("says", ""), said),
        }
        return [fault for fault, holds in checks.items() if not holds]


def main(chosen):
    count = wrong = 0
    for name, _, start in (each.partition(":") for each in chosen):
        bank = Bank(name)
        for submission in (each for each in bank.submissions if each.startswith(start)):
            left, started = bank.work(submission), time.perf_counter()
            faults = bank.faults(submission, marks := bank.marks(left))
            count, wrong = count + 1, wrong + bool(faults)
            seconds = time.perf_counter() - started
            print(f"{name}:{submission} {seconds:.1f} s", *faults, left.message, flush=True)
            for mark in marks:
                if remarks(mark) and [cause.id for cause in mark.causes] != ["follows_earlier"]:
                    print(f"    {mark.id}:", *remarks(mark))
    print(f"{count - wrong} of {count} were marked as planned")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or sorted(path.stem for path in BANKS.glob("*.toml"))))
