"""Time ``parity grade`` on two cores, beside running the same scripts alone.

python -m scripts.time_grading [N]                              islr-6.9
python -m scripts.time_grading --key [N] [NAME[:LANGUAGE]]...   assignments with a key

Both print rows for docs/grading.md. With a key, half the scripts are in each language unless one
is named, and each has a seed or a choice of its own. One class is all right. In another, a fifth
have a mistake from the assignment's bank (see key_bank.py). The exit status is 1 if a class takes
over 1.5 times as long as the right scripts do alone.
"""

import itertools
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from parity.execution import interpreters
from parity.grading.marking import load_assignment
from parity.grading.task import dataset_files
from scripts.key_bank import SUFFIXES, Bank
from scripts.marking.running import run

JOBS, TARGET = 2, 1.5
CLASSES = "islr-4", "islr-7", "islr-4:r"  # the keys are in R, Python and R
ONE_THREAD = os.environ | {"OPENBLAS_NUM_THREADS": "1", "PYIMPL_THREADS": "1"}


def of_student(code, number):
    code = re.sub(r"(RNG\(|set\.seed\(|default_rng\(|random_state=)\d+", rf"\g<1>{number}", code)
    choices = r"^((?:new_price|knots) (?:=|<-) (?:c\(|\[)?)([\d.]+)"
    return re.sub(choices, lambda it: f"{it[1]}{float(it[2]) + number / 500}", code, flags=re.M)


def filled(folder, files):
    """``files`` are pairs of a suffix and a text."""
    folder.mkdir()
    for at, (suffix, text) in enumerate(files):
        (folder / f"student{at}{suffix}").write_text(text)
    return folder


def graded(folder, assignment):
    """The seconds, and how many got full marks from the grader."""
    report, name, variables = folder.with_suffix(".json"), assignment.name, assignment.variables
    options = ["--jobs", str(JOBS), "--fresh", "--json", report]
    start = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "parity", "grade", name, folder, *options])
    seconds = time.perf_counter() - start
    sheets = (each["answers"] for each in json.loads(report.read_text())["submissions"])
    lost = ({it["id"] for it in marks if it["points"] < it["max_points"]} for marks in sheets)
    return seconds, sum(names.isdisjoint(variables) for names in lost)


def alone(folder):
    commands = {".py": [sys.executable], ".R": interpreters.r().command}

    def run_alone(path):
        command = [*commands[path.suffix], path]
        subprocess.run(command, env=ONE_THREAD, cwd=folder.parent, capture_output=True, check=True)

    start = time.perf_counter()
    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(run_alone, folder.iterdir()))
    return time.perf_counter() - start


def print_row(batch, seconds, full, seconds_alone=None):
    ratio = f"{seconds / seconds_alone:.2f} times" if seconds_alone else ""
    print(f"| {batch} | {seconds:.1f} s | {ratio} |   ({full} with full marks)", flush=True)


def chapter_6(top, count):
    assignment = load_assignment("islr-6.9")

    def typed(seed):
        code = of_student(assignment.solution("python"), seed)
        values = dict(run(code, "python", assignment.variables).values)
        values["train_rows"] = [row + 1 for row in values["train_rows"]]
        return ".toml", "".join(
            f"{name} = {value:.7g}\n" if isinstance(value, float) else f"{name} = {value}\n"
            for name, value in values.items()
        )

    print_row("200 typed files", *graded(filled(top / "toml", map(typed, range(200))), assignment))
    for language, suffix in SUFFIXES.items():
        files = ((suffix, of_student(assignment.solution(language), at)) for at in range(count))
        folder = filled(top / language, files)
        print_row(f"{count} {language.title()} scripts", *graded(folder, assignment), alone(folder))


def classes(top, bank, count, languages):
    """The folders of a class that is all right, and of one with mistakes. The data lie above."""
    for file, content in dataset_files(bank.assignment.datasets).items():
        (top / file).write_bytes(content)
    wrong = [each for each, planned in bank.submissions.items() if planned.get("loses")]
    # A bank may have mistakes in one language only. That language then has them all.
    wrong = {it: [each for each in wrong if each.startswith(f"{it}_")] for it in languages}
    written_in = [languages[at % len(languages)] for at in range(count)]
    open_to_one = [at for at, language in enumerate(written_in) if wrong[language]]
    mistaken = random.Random(1).sample(open_to_one, min(count // 5, len(open_to_one)))
    right = [bank.assignment.solution(language) for language in written_in]
    with_mistakes, turns = list(right), {it: itertools.cycle(wrong[it]) for it in languages}
    for at in mistaken:
        with_mistakes[at] = bank.code(next(turns[written_in[at]]))
    return [
        filled(
            top / kind,
            ((SUFFIXES[written_in[at]], of_student(code, at)) for at, code in enumerate(codes)),
        )
        for kind, codes in (("right", right), ("mistakes", with_mistakes))
    ]


def with_a_key(top, name, count, languages):
    """The greater ratio."""
    bank = Bank(name)
    right, with_mistakes = classes(top, bank, count, languages)
    seconds_alone, times = alone(right), []
    scripts = f"{count} {' and '.join(map(str.title, languages))} scripts"
    for folder, kind in (right, "all right"), (with_mistakes, "a fifth with a mistake"):
        seconds, full = graded(folder, bank.assignment)
        print_row(f"`{name}`: {scripts}, {kind}", seconds, full, seconds_alone)
        times.append(seconds)
    return max(times) / seconds_alone


def main(words):
    counts, ratios = [int(word) for word in words if word.isdecimal()], []
    if "--key" not in words:
        with tempfile.TemporaryDirectory() as top:
            return chapter_6(Path(top), *counts or [100])
    for each in [word for word in words if word.startswith("islr")] or CLASSES:
        name, _, language = each.partition(":")
        languages = [language] if language else list(SUFFIXES)
        with tempfile.TemporaryDirectory() as top:
            ratios.append(with_a_key(Path(top), name, *counts or [120], languages))
    return int(max(ratios) > TARGET)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
