"""Submissions that have the same code, or that of a solution. These are remarks, and cost nothing.

Code is compared without its comments, spacing and seeds, the names that its author chose, and the
lines of the starter.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from parity.grading.marking import Assignment
from parity.grading.results import Copies, Graded
from parity.grading.statements import assigned

LEAST_LINES = 5  # fewer can be the same by chance, unless they are the same to the letter
SHARE_OF_SOLUTION = 0.9

_TOKEN = re.compile(r""""[^"\n]*"|'[^'\n]*'|#.*|<-|[\w.]+|\S""")
_SEED = re.compile(r"((?:seed|RNG|rng|random_state|RandomState) ?[(=] ?)\d+")


def copies(graded: Sequence[Graded], assignment: Assignment) -> tuple[Copies, ...]:
    answers = set(assignment.variables)
    given = {line for it in ("r", "python") for line, _ in _lines(assignment.starter(it), answers)}

    def own_lines(code: str) -> tuple[str, ...]:
        return tuple(line for line, _ in _lines(code, answers) if line not in given)

    def uses(code: str) -> tuple[int, ...]:
        """Which variable stands where, whatever its name."""
        names = [n for line, names in _lines(code, answers) if line not in given for n in names]
        numbers = {name: at for at, name in enumerate(dict.fromkeys(names))}
        return tuple(map(numbers.__getitem__, names))

    solutions = [set(own_lines(code)) for code in assignment.solutions.values()]
    groups, copied = defaultdict[object, list[Graded]](list), []
    for each in graded:
        code = "\n".join(chunk.code for chunk in each.outcome.code)
        lines, is_typed = own_lines(code), each.outcome.language == "toml"
        is_short = is_typed or len(lines) < LEAST_LINES
        if is_short and not each.outcome.attempted:
            continue
        if not is_typed and any(_holds(set(lines), solution) for solution in solutions):
            copied.append(each.name)
        if lines:
            groups[code.strip() if is_short else (lines, uses(code))].append(each)
    found = [Copies(tuple(copied), of_solution=True)] if copied else []
    for group in groups.values():
        if len({each.owner or each.name for each in group}) > 1:
            found.append(Copies(tuple(each.name for each in group)))
    return tuple(found)


def _holds(lines: set[str], solution: set[str]) -> bool:
    if len(solution) < LEAST_LINES:
        return bool(solution) and lines == solution
    return len(lines & solution) >= SHARE_OF_SOLUTION * len(solution)


def _lines(code: str, answers: set[str]) -> Iterable[tuple[str, list[str]]]:
    """Each without the names that its author chose, and those names."""
    chosen = assigned(code) - answers

    def plain(token: str) -> str:
        first, dot, rest = token.partition(".")  # fit.predict
        if token in chosen or first in chosen:
            return "_" if token in chosen else f"_{dot}{rest}"
        return "=" if token == "<-" else token.replace("'", '"')

    for line in code.splitlines():
        tokens = _TOKEN.findall(_SEED.sub(r"\1", line))
        if text := " ".join(plain(token) for token in tokens if not token.startswith("#")):
            names = (token if token in chosen else token.partition(".")[0] for token in tokens)
            yield text, [name for name in names if name in chosen]
