"""An assignment as the batch sees it."""

import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from parity.basics.errors import ParityError
from parity.grading.marking.answers import MANUAL, AnswerSpec, Judgement, unexplained
from parity.grading.marking.misspelling import with_misspelt_names
from parity.grading.marking.schema import Keys, Types
from parity.grading.marking.sheet import mark_all
from parity.grading.marking.sources import Sources
from parity.grading.records import Language, Mark, Work

_BLANKS = {"r": "{} <- NA", "python": "{} = None", "toml": '{} = ""'}
_ROWS = {
    "r": "Row numbers count from 1.",
    "python": "Row positions count from 0.",
    "toml": "Row numbers count from 1. Type each number to seven digits or more.",
}
_WIDTH = 96
_BY_A_PERSON = unexplained("A person marks this answer.")

Judge = Callable[[Sequence[Any], Work], Mapping[str, Judgement]]  # it must pickle


class Marker(NamedTuple):
    """One way to know what the answers should be."""

    file_keys: Types  # its own keys at the top of a file, which every answer inherits
    # From an answer's name, its own keys, the inherited ones, and the answers above it.
    read: Callable[[str, Keys, Keys, Mapping[str, Any], Sources], AnswerSpec]
    judge: Judge  # is given the answers that ``read`` made
    # Completes those answers, given the whole file.
    finish: Callable[[Sequence[Any], Keys, Sources], Sequence[AnswerSpec]] = lambda read, *_: read


@dataclass(frozen=True, eq=False)
class Assignment:
    """It pickles, and is small: each task carries it.

    Students may see its title, introduction, tasks, starters and data, and each answer's id, kind,
    ask, points, between and form. All else can hold a solution or an expected value.
    """

    name: str
    title: str
    introduction: str
    answers: tuple[AnswerSpec, ...]
    judge: Judge
    datasets: tuple[str, ...]  # "ISLR2::Boston" becomes Boston.csv beside each script
    data_files: Mapping[str, bytes]  # the instructor's own, to be put beside each script
    setup: Mapping[str, str]  # by language: the code that starts a starter
    solutions: Mapping[str, str]
    source: str  # one TOML file that loads as the same assignment
    private: tuple[Path, ...] = ()  # its own file, its key and its solutions, as they lie on disk

    @property
    def variables(self) -> Sequence[str]:
        """Every name to collect from a submission, the optional ones included."""
        names = [answer.id for answer in self.answers if answer.kind != MANUAL]
        names += [name for answer in self.answers for name in answer.optional_names]
        return tuple(name for name in dict.fromkeys(names) if name)

    @property
    def tasks(self) -> str:
        listed = (f"{answer.id}: {answer.ask}".removesuffix(": ") for answer in self.answers)
        lines = [textwrap.fill(line, _WIDTH, subsequent_indent="    ") for line in listed]
        return "\n\n".join(filter(None, [self.title, self.introduction, "\n".join(lines)]))

    def starter(self, language: Language) -> str:
        advice = "Leave each answer under its name."
        if any(answer.kind == "split" or answer.instead for answer in self.answers):
            advice += f" {_ROWS[language]}"
        blocks = [_comment("\n\n".join(filter(None, [self.title, self.introduction, advice])))]
        blocks.append(self.setup.get(language, "").strip())
        blocks += [
            _comment(f"{answer.id}: {answer.ask or _BY_A_PERSON.hint}")
            if answer.kind == MANUAL
            else f"{_comment(answer.ask)}\n{_BLANKS[language].format(answer.id)}".lstrip()
            for answer in self.answers
        ]
        return "\n\n".join(filter(None, blocks)) + "\n"

    def solution(self, language: Language) -> str:
        if language not in self.solutions:
            raise ParityError(f"{self.name} has no worked solution in {language}")
        return self.solutions[language]

    def mark(self, work: Work) -> Sequence[Mark]:
        """One mark for each answer, in order, whatever was or was not left."""
        # A starter leaves its blanks as NA or None.
        filled = {name: value for name, value in work.values.items() if value not in (None, "")}
        computed = [answer for answer in self.answers if answer.kind != MANUAL]
        judged = self.judge(computed, replace(work, values=filled)) if computed else {}
        judged = with_misspelt_names(judged, work.code, self.variables)
        return mark_all(self.answers, {a.id: judged.get(a.id, _BY_A_PERSON) for a in self.answers})


def _comment(text: str) -> str:
    lines = (piece for line in text.splitlines() for piece in textwrap.wrap(line, _WIDTH) or [""])
    return "\n".join(f"# {line}".rstrip() for line in lines)
