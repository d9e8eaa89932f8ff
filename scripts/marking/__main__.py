"""``seeds N``: honest islr-6.9 solutions on N seeds. ``bank N``: the whole bank on N seeds."""

import argparse
import time
from collections import Counter, defaultdict

from parity.grading.marking import load_assignment
from scripts.marking.bank import Entry, bank
from scripts.marking.running import typed

HONEST = ("r_cv_object", "r_lab_style", "pyimpl_cv_object", "sklearn_pipelines")
DIGITS = {"seeds": (4,), "bank": (7, 4, 3)}


def tally(
    entry: Entry, seed: int, roundings: tuple[int, ...], totals: dict[str, Counter[str]]
) -> None:
    assignment, left = load_assignment(entry.assignment), entry.run(seed)
    forms = {"script": left}
    if entry.assignment == "islr-6.9":
        forms |= {f"{digits} digits": typed(left, digits) for digits in roundings}
    for form, answers in forms.items():
        start = time.process_time()
        marks = {mark.id: mark for mark in assignment.mark(answers)}
        count = totals[form]
        count["ms"] += round(1000 * (time.process_time() - start))
        full = all(mark.points == mark.max_points for mark in marks.values())
        flagged = any(mark.needs_review for mark in marks.values())
        named = [
            cause in {found.id for found in marks[answer].causes}
            for answer, cause in entry.planted.items()
        ]
        honest, slipped = not entry.planted, entry.leaks and full and not flagged
        count.update(
            submissions=1,
            honest=honest,
            honest_full_marks=honest and full,
            honest_flagged=honest and flagged,
            leaks=entry.leaks,
            leaks_unnoticed=slipped,
            planted=len(named),
            planted_named=sum(named),
        )
        if honest and flagged and form == "script":
            found = [(mark.id, mark.hint) for mark in marks.values() if mark.needs_review]
            print(f"{entry.name}, seed {seed}: flagged {found}", flush=True)
        if (honest and not full) or slipped or (form == "script" and not all(named)):
            lost = [mark for mark in marks.values() if mark.points < mark.max_points]
            found = [(mark.id, [cause.id for cause in mark.causes]) for mark in lost]
            print(f"{entry.name}, seed {seed}, {form}: lost {found}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["seeds", "bank"])
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in bank().values():
        if options.what == "bank" or entry.name in HONEST:
            for seed in range(1, options.count + 1 if entry.assignment == "islr-6.9" else 2):
                tally(entry, seed, DIGITS[options.what], totals)
    for form, count in totals.items():
        print(f"{form}:", ", ".join(f"{name} {int(number)}" for name, number in count.items()))
    scripts = totals["script"]
    return int(scripts["honest_full_marks"] < scripts["honest"] or scripts["leaks_unnoticed"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
