"""A key's text, rewritten so that any of its statements can be skipped, fail, or be overruled.

``k <- 3`` becomes ``.step(4, {k <- 3}); .step(4, {k <- .put("k", k)})``. A step runs only if it is
asked for, and an error ends that step alone. ``.put`` gives the student's value if there is one.
Each of the two stands behind ``.is_due``, so that a run can begin at its first edit: resuming.py.
"""

import functools
import json
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath

from parity.replay.dependencies import Usage, usage_of
from parity.replay.edits import Change, Edit, changed
from parity.replay.parsing import parse
from parity.replay.slicing import slice_for
from parity.replay.syntax import Language, Syntax, line_of

Span = tuple[int, int]

SEEDING = {"set.seed", "seed", "default_rng", "RandomState", "RNG"}
RESULT = {"r": ".result()", "python": "_key.result(globals())"}
_OPENING = {
    # resuming.R, which runs in_r.R. They come as data, and are thus never edited.
    "r": 'if (!exists(".resume")) eval(str2expression(.settings$resuming), attach(NULL))\n'
    ".resume(0)\n",
    "python": "from parity.grading.keys.in_python import KeyRun as _Key\n"
    "from parity.grading.keys.resuming import ResumedRun as _Resumed\n"
    "_key, __name__ = _Key(_settings), '__main__'\n"
    "_resumed = _Resumed(_settings, globals(), 0)\n",
}
_STEP = {
    "r": ("if (.is_due({1})) .step({0}, {{\n", "\n})\n"),
    "python": ("if _resumed.is_due({1}) and _key.runs({0}):\n with _key.step({0}):\n  ", "\n"),
}
_PUT = {"r": ("{0} <- ", '.put("{0}", {0})'), "python": ("{0} = ", '_key.put("{0}", {0})')}
_LEFT_OUT = {"setwd", "chdir", "install.packages", "rm", "View"}
# Any other call whose value is not kept only shows something, unless it is the key's own function.
_PREPARING = {"options", "attach", "detach", "data", "load", "source", "assign", "list2env", "exec"}
_PREPARING |= {"RNGkind", "RNGversion", "Sys.setenv", "Sys.setlocale", "p_load", "eval", *SEEDING}
_PREPARING |= {"setDT", "setnames", "setorder", "setkey", "set"}
_SHOWING = re.compile(
    r"print|cat|message|summary|head|str|.*plot.*|hist|lines|points|abline|legend|text|par|pairs"
    r"|show|figure|scatter|[xy]label|title|stopifnot"
)


@dataclass(frozen=True)
class Step:
    span: Span  # of the statement, in the rewritten code
    line: int  # in the instructor's file
    usage: Usage
    sets: frozenset[str]
    puts: dict[str, Span]  # where each answer that it sets can be overruled
    prepares: bool  # it loads a package or the like, so everything may depend on it
    is_bare: bool  # a call whose value is not kept
    last_call: str  # sort, of x <- sort(names(y))


@dataclass(frozen=True)
class KeyScript:
    language: Language
    code: str
    steps: tuple[Step, ...]
    places: tuple[int, ...]  # the offsets at which a run can begin

    def resuming(self, edits: Iterable[Edit]) -> Edit:
        """The further edit that tells a run where the first of these is."""
        first = min((change.start for edit in edits for change in edit.changes), default=0)
        place = max((place for place in self.places if place < first), default=0)
        at = _OPENING[self.language].rindex("0")
        return Edit("", "resuming", (Change(at, at + 1, str(place)),), (0, 0))

    def needed_for(self, names: Iterable[str], before: int | None = None) -> tuple[int, ...]:
        """The steps on which these variables depend, at the end or ``before`` a step."""
        steps = self.steps[:before]
        return slice_for(names, steps, always=[at for at, it in enumerate(steps) if it.prepares])

    def calls(self, steps: Iterable[int]) -> set[str]:
        return {name for at in steps for name in self.steps[at].usage.calls}

    def last_to_set(self, answer: str) -> int:
        return max(at for at, step in enumerate(self.steps) if answer in step.puts)

    def step_at(self, offset: int) -> int:
        """-1 outside the instructor's own code and the places where it is overruled."""
        spans = ((n, span) for n, s in enumerate(self.steps) for span in (s.span, *s.puts.values()))
        return next((number for number, (start, end) in spans if start <= offset <= end), -1)

    def holds(self, start: int, end: int) -> bool:
        """Whether this piece is the instructor's own code."""
        return any(step.span[0] <= start <= end <= step.span[1] for step in self.steps)

    def nodes(self) -> dict[Syntax, Syntax]:
        """Each piece of the instructor's own code, with the piece that holds it."""
        return _nodes(self.code, self.language, tuple(step.span for step in self.steps))


@functools.lru_cache(maxsize=1)
def _nodes(code: str, language: Language, spans: tuple[Span, ...]) -> dict[Syntax, Syntax]:
    return {
        node: parent
        for parent in parse(code, language).walk()
        for node in parent.children
        if any(start <= node.start and node.end <= end for start, end in spans)
    }


def rewritten(
    text: str, language: Language, answers: Collection[str], files: Collection[str]
) -> KeyScript:
    text = _with_plain_paths(text.replace("\r\n", "\n"), language, files)
    code, steps, places = _OPENING[language], list[Step](), list[int]()
    for node, start in _statements(text, language):
        source = text[start : node.end]
        # A Python statement may stand in brackets, which its node leaves out.
        is_call = language == "python" and node.kind == "call"
        usage = usage_of(f"({source})" if is_call else source, language)
        shows = bool(_SHOWING.fullmatch(node.called)) and not usage.assigns
        sets = frozenset(() if shows else usage.assigns | usage.changes | usage.looped)
        before, after = _STEP[language]
        source = _indented(text, node, start) if language == "python" else source
        places.append(len(code))
        code += before.format(len(steps), places[-1])
        span = len(code), len(code) + len(source)
        code += source + after
        puts = {}
        for name in sorted(sets & set(answers)):
            if not is_call or source.startswith(f"{name}."):
                target, value = (piece.format(name) for piece in _PUT[language])
                places.append(len(code))
                code += before.format(len(steps), places[-1]) + target
                puts[name] = len(code), len(code) + len(value)
                code += value + after
        acting = _PREPARING.union(*(step.sets for step in steps if step.usage.is_function))
        is_bare = node.kind == "call"
        prepares = usage.is_import or node.called in SEEDING
        prepares |= is_bare and not (sets or shows) and bool(usage.calls & acting)
        last_call = node.children[-1].called if node.children else ""
        line = line_of(text, start)
        steps.append(Step(span, line, usage, sets, puts, prepares, is_bare, last_call))
    return KeyScript(language, code, tuple(steps), tuple(places))


def _statements(text: str, language: Language) -> Iterator[tuple[Syntax, int]]:
    for node in parse(text, language).children:
        start = min(part.start for part in (node, *node.children))
        start = text.rfind("@", 0, start) if start < node.start else start  # a decorator
        is_idle = node.kind in ("string", "name") or text.startswith("from __future__", start)
        if node.called not in _LEFT_OUT and not is_idle:
            yield node, start


def _indented(text: str, node: Syntax, start: int) -> str:
    """The lines of a string stay as they are."""
    strings = [part for part in node.walk() if part.kind == "string"]
    breaks = (at + 1 for at in range(start, node.end) if text[at] == "\n")
    changes = (
        Change(at, at, "  ") for at in breaks if not any(s.start < at < s.end for s in strings)
    )
    source = changed(text, changes, (start, node.end)) or ""
    return f"({source})" if node.kind in ("call", "operator") and "\n" in source else source


def _with_plain_paths(text: str, language: Language, files: Collection[str]) -> str:
    """The data lie in the folder in which the key runs, wherever the instructor keeps them."""
    changes, done = [], 0
    for node in parse(text, language).walk():
        is_joined = node.called in ("file.path", "here", "join", "Path") or (
            node.text == "/" and node.kind == "operator"
        )
        last = node.children[-1] if is_joined else node
        name = PureWindowsPath(last.text).name if last.kind == "string" else ""
        if name in files and node.text != name and node.start >= done:
            plain = json.dumps(name, ensure_ascii=False)
            if is_joined and language == "python":
                plain = f'__import__("pathlib").Path({plain})'
            changes.append(Change(node.start, done := node.end, plain))
    return changed(text, changes) or text
