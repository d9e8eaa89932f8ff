"""A submission's code as statements, and those that an answer comes from. Nothing is run."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass

from parity.execution.chunks import Chunk
from parity.replay.dependencies import Usage, usage_of
from parity.replay.parsing import parse
from parity.replay.slicing import slice_for
from parity.replay.syntax import Language, Unparsable

_UNPARSABLE = (Unparsable, SyntaxError, ValueError, RecursionError, MemoryError)
_ASSIGNED = re.compile(
    r"(?:^|;)[ \t]*\(?((?:[\w.]+, *){0,20}[\w.]+)[ \t]*(?:<<?-|=(?!=))"
    r"(?![ \t]*(?:NA|None|\"\")[ \t]*(?:#|$))|-> *([\w.]+)",
    re.MULTILINE,
)
_NEW_STATEMENT = re.compile(r"^(?![\s)\]}]|else\b|elif\b|except\b)", re.MULTILINE)


@dataclass(frozen=True)
class CodeLine:
    where: str  # the file, or the notebook's cell
    number: int
    text: str


@dataclass(frozen=True, eq=False)
class CodeStatement:
    lines: tuple[CodeLine, ...]
    usage: Usage

    @property
    def sets(self) -> set[str]:
        return self.usage.assigns | self.usage.changes


def assigned(code: str) -> set[str]:
    """The names that get a value other than a starter's blank, by a glance at any text."""
    found = (left or right for left, right in _ASSIGNED.findall(code))
    return {name.strip() for names in found for name in names.split(",")}


def lines_of(chunk: Chunk) -> list[CodeLine]:
    texts = chunk.code.split("\n")
    numbers = chunk.lines or range(1, len(texts) + 1)
    return [CodeLine(chunk.where, *pair) for pair in zip(numbers, texts, strict=False)]


def statements(code: Sequence[Chunk], language: str) -> list[CodeStatement]:
    """Typed answers read as Python does."""
    syntax: Language = "r" if language == "r" else "python"
    found = []
    for chunk in code:
        lines, line, seen = lines_of(chunk), 0, 0
        for start, end in _spans(chunk.code, syntax):
            line, seen = line + chunk.code.count("\n", seen, start), start
            text = chunk.code[start:end].rstrip()
            try:
                usage = usage_of(text, syntax)
            except _UNPARSABLE:
                usage = Usage(re.findall(r"[\w.]+", text), changes=assigned(text))
            found.append(CodeStatement(tuple(lines[line : line + text.count("\n") + 1]), usage))
    return found


def _spans(code: str, language: Language) -> Iterator[tuple[int, int]]:
    try:
        yield from [(node.start, node.end) for node in parse(code, language).children]
    except _UNPARSABLE:  # a notebook's magics, or a syntax error
        starts = [found.start() for found in _NEW_STATEMENT.finditer(code)]
        yield from zip(starts, [*starts[1:], len(code)], strict=False)


def behind(every: Sequence[CodeStatement], names: Collection[str]) -> list[CodeStatement]:
    """The statements that the last values of ``names`` come from, in their order."""
    return [every[at] for at in slice_for(names, every)]
