"""Time ``parity grade`` on two cores, beside running the same scripts alone.

python -m scripts.time_grading [N]                   islr-6.9
python -m scripts.time_grading --key [N] [NAME]...   from a key: by default one in R, one in Python

Both print rows for docs/grading.md. With a key, half the scripts are in each language, and each
has a seed or a choice of its own. One class is all right. In another, every fifth script has the
next mistake of the assignment's bank (see key_bank.py). The exit status is 1 if a class takes over
1.5 times as long as the right scripts do alone.
"""

import itertools
import json
import os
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


def graded(folder, name):
    """The seconds, and how many got full marks from the grader."""
    report = folder.with_suffix(".json")
    options = ["--jobs", str(JOBS), "--fresh", "--json", report]
    start = time.perf_counter()
    subprocess.check_output([sys.executable, "-m", "parity", "grade", name, folder, *options])
    seconds = time.perf_counter() - start
    sheets = (each["answers"] for each in json.loads(report.read_text())["submissions"])
    return seconds, sum(all(map(has_lost_nothing, marks)) for marks in sheets)


def has_lost_nothing(mark):
    return mark["points"] == mark["max_points"] or mark["verdict"] in ("pending", "manual")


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

    print_row("200 typed files", *graded(filled(top / "toml", map(typed, range(200))), "islr-6.9"))
    for language, suffix in SUFFIXES.items():
        files = ((suffix, of_student(assignment.solution(language), at)) for at in range(count))
        folder = filled(top / language, files)
        print_row(f"{count} {language.title()} scripts", *graded(folder, "islr-6.9"), alone(folder))


def classes(top, name, count):
    """The folders of a class that is all right, and of one with mistakes. The data lie above."""
    bank = Bank(name)
    for file, content in dataset_files(bank.assignment.datasets).items():
        (top / file).write_bytes(content)
    wrong = [each for each, planned in bank.submissions.items() if planned.get("loses")]
    mistakes = {it: itertools.cycle(n for n in wrong if n.startswith(f"{it}_")) for it in SUFFIXES}

    def script(number, has_mistake):
        language = ("python", "r")[number % 2]
        mistake = next(mistakes[language], None) if has_mistake else None
        code = bank.code(mistake) if mistake else bank.assignment.solution(language)
        return SUFFIXES[language], of_student(code, number)

    return (
        filled(top / f"{name}-right", (script(at, False) for at in range(count))),
        filled(top / f"{name}-mistakes", (script(at, at % 5 == 0) for at in range(count))),
    )


def with_a_key(top, name, count):
    """The greater ratio."""
    right, with_mistakes = classes(top, name, count)
    seconds_alone, times = alone(right), []
    for folder, kind in (right, "all right"), (with_mistakes, "a fifth with a mistake"):
        seconds, full = graded(folder, name)
        print_row(f"`{name}`: {count} scripts, {kind}", seconds, full, seconds_alone)
        times.append(seconds)
    return max(times) / seconds_alone


def main(words):
    counts = [int(word) for word in words if word.isdecimal()]
    names = [word for word in words if word.startswith("islr")] or ["islr-4", "islr-7"]
    with tempfile.TemporaryDirectory() as top:
        if "--key" not in words:
            return chapter_6(Path(top), *counts or [100])
        return int(max(with_a_key(Path(top), name, *counts or [120]) for name in names) > TARGET)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
