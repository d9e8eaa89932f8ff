"""What a student's own script suggests. Its text is only searched, and proves nothing.

Of that text only numbers ever go into an edit of the key.
"""

import functools
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from parity.diagnosis.catalogue import KnownCause
from parity.grading.keys.key import Key
from parity.grading.keys.slips.choices import in_place_of_choice
from parity.grading.keys.slips.effects import by_its_effect
from parity.grading.keys.slips.extra_steps import extra_step_slips
from parity.grading.keys.slips.slip import Rank, Slip, slip
from parity.grading.records import Work
from parity.grading.statements import CodeStatement, behind, statements

_WORD = re.compile(r"[a-z][a-z0-9]{2,}|sd|[<>]=?|\d*\.\d+|\d\d+")
_NUMBER = re.compile(r"(?<![\w.])(?:[0-9]{1,6}(?:\.[0-9]{1,6})?|\.[0-9]{1,6})(?![\w.])")
_ROOT = re.compile(r"sqrt|(\^|\*\*) *0?\.5")
_DECIMALS = re.compile(r"round\((?:.*[,=])? *(\d\d?)\)")
_SEEDED = re.compile(r"#.*|(seed|rng|random_state|RandomState) *[(=] *\d+|<-|[|%]>%?")
_SET_TO_A_NUMBER = re.compile(r"(?<![\w.])\d+(?=\.?$)")
_MOST_NUMBERS = 8
_LEAST_COUNT = 30


@dataclass(frozen=True)
class AnswerCode:
    """The statements that one answer comes from, without comments and seeds."""

    code: str

    @functools.cached_property
    def numbers(self) -> list[float]:
        """The nearest to the answer lead."""
        return _numbers(self.code)[::-1]

    def ordered(self, key: Key, name: str, slips: Sequence[Slip]) -> list[Slip]:
        """With the slips that this code suggests. Those lead that make the key most like it."""
        own, code = _words(self.code), key.script.code

        def weighed(each: Slip) -> tuple[float, Slip]:
            new = _words(" ".join(change.text for change in each.edit.changes))
            old = _words(" ".join(code[change.start : change.end] for change in each.edit.changes))
            is_hinted, lost = bool((new - old) & (own - keys)), old - new
            likeness = is_hinted + 0.5 * (bool(lost - own) - bool(lost & own)) - 0.3 * each.is_vague
            return -likeness, by_its_effect(key, replace(each, is_hinted=is_hinted))

        spans = (key.script.steps[at].span for at in key.needs[name])
        keys = _words(text := "\n".join(code[slice(*span)] for span in spans))
        suggested = (
            *self._with_own_numbers(key, name, slips, _numbers(_SEEDED.sub("", text))),
            *extra_step_slips(key, name, self.code, text, self.numbers[:_MOST_NUMBERS]),
        )
        tried = {each.edit.changes for each in slips}
        new = (each for each in suggested if each.edit.changes not in tried)
        ranked = (each for _, each in sorted(map(weighed, (*slips, *new)), key=lambda it: it[0]))
        return [each for each in ranked if each.is_hinted or not each.needs_a_hint]

    def decimals(self) -> list[int]:
        return [int(digits) for digits in _DECIMALS.findall(self.code)]

    def rooted_counts(self, lengths: Iterable[int]) -> list[int]:
        """Its large whole numbers and the key's lengths, if its last line takes a root."""
        whole = (int(n) for n in self.numbers if n.is_integer())
        counts = [n for n in dict.fromkeys([*whole, *sorted(lengths)]) if n >= _LEAST_COUNT]
        return counts[:_MOST_NUMBERS] if _ROOT.search(self.code.rpartition("\n")[2]) else []

    def _with_own_numbers(
        self, key: Key, name: str, known: Sequence[Slip], keys: Sequence[float]
    ) -> Iterator[Slip]:
        """Each that only the student has: for a number of the key, a choice or a default."""
        script, new = key.script, [n for n in self.numbers if n not in keys][:_MOST_NUMBERS]
        literals = [node for node in script.nodes() if node.kind == "number"]
        chosen = [it for it in key.builds_on(name) & key.own.keys() if key.own[it].cells.size == 1]
        settings = {
            each.edit.place: each
            for each in known
            if each.setting == "value" and each.edit.changes[0].is_argument
            if _SET_TO_A_NUMBER.search(each.edit.changes[0].text)
        }
        for number in new:
            text = f"{number:.12g}"
            for node in (n for n in literals if script.step_at(n.start) in key.needs[name]):
                how = f"with {text} where the task has another number"
                yield slip(key, node, text, "other_number", how, Rank.ANY)
            yield from (in_place_of_choice(key, it, number, Rank.ANY) for it in sorted(chosen))
            yield from (_set_to(text, each) for each in settings.values())


@dataclass(frozen=True)
class StudentScript:
    work: Work

    def behind(self, name: str) -> AnswerCode:
        lines = (line.text for each in behind(self._statements, [name]) for line in each.lines)
        return AnswerCode(_SEEDED.sub(" ", "\n".join(lines)))

    def uses(self, name: str, other: str) -> bool:
        return any(other in each.sets for each in behind(self._statements, [name]))

    @functools.cached_property
    def _statements(self) -> list[CodeStatement]:
        return (
            [] if self.work.language == "toml" else statements(self.work.code, self.work.language)
        )


def _set_to(number: str, setting: Slip) -> Slip:
    change, cause = setting.edit.changes[0], setting.cause
    changes = (change._replace(text=_SET_TO_A_NUMBER.sub(number, change.text)),)
    words = KnownCause(cause.id, _SET_TO_A_NUMBER.sub(number, cause.explanation))
    return Slip(replace(setting.edit, changes=changes), words, Rank.ANY, "value")


def _words(code: str) -> set[str]:
    return set(_WORD.findall(re.sub(r"\bint\(|//|%/%", " floor ", code.lower()))) - {
        "true",
        "false",
    }


def _numbers(code: str) -> list[float]:
    return list(dict.fromkeys(map(float, _NUMBER.findall(code))))
