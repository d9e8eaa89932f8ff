"""Slips in a model's formula. Python's formulas are near enough to R's for the same edits."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from parity.grading.keys.key import Key
from parity.grading.keys.places import formulas
from parity.grading.keys.slips.general import general_slip, without_step
from parity.grading.keys.slips.names import other_bases, other_columns
from parity.grading.keys.slips.slip import Rank, Slip, slip, with_cause
from parity.replay.shapes import shape_edits
from parity.replay.syntax import Syntax

_POWERS = re.compile(r"(?<![\w.])([\w.]+)(?: *\+ *I\(\1 *(?:\^|\*\*) *(\d)\))+")


def formula_slips(key: Key) -> Iterator[Slip]:
    for formula in formulas(key):
        yield from _of_formula(key, formula)
        yield from _of_text(key, formula) if formula not in key.script.nodes() else ()


def _of_text(key: Key, formula: Syntax) -> Iterator[Slip]:
    """The edits that a formula in code gets as any other code does."""
    for edit in shape_edits(formula, key.script.code, "r"):
        changes = tuple(c._replace(text=_in_python(key, c.text)) for c in edit.changes)
        yield general_slip(key, replace(edit, changes=changes))
    for part in (part for part in formula.walk() if part.kind == "name"):
        yield from other_bases(key, part)
        for other in other_columns(key, part.text):
            how = f"with the column {other} where another is meant"
            yield slip(key, part, other, "other_column", how, Rank.ANY)


def _in_python(key: Key, text: str) -> str:
    return text if key.script.language == "r" else text.replace("factor(", "C(")


def _of_formula(key: Key, formula: Syntax) -> Iterator[Slip]:
    code, (left, right) = key.script.code, formula.children
    used = {part.text for part in formula.walk() if part.kind == "name"}
    end = replace(right, kind="other", start=right.end)
    response = next((part.text for part in left.walk() if other_columns(key, part.text)), "")
    for column in filter(str.isidentifier, other_columns(key, response)):
        if "." in used:
            how = f"if the model lacks the term {column}"
            yield slip(key, end, f" - {column}", "model_terms", how, Rank.ANY)
        elif column not in used:
            how = f"if the model also has the term {column}"
            yield slip(key, end, f" + {column}", "model_terms", how, Rank.ANY)
    if key.script.language == "r" and "." not in used and set(other_columns(key, response)) - used:
        yield slip(key, right, ".", "model_terms", "if the model has all the other columns")
    if right.text == "-" and len(right.children) == 2:
        how = "if the model keeps a column that should be left out"
        yield slip(key, right, right.children[0].source(code), "model_terms", how)
    yield from _of_terms(key, right)
    statement = code[slice(*key.script.steps[key.script.step_at(formula.start)].span)]
    if left.kind == "name" and re.search("(?i)binomial|logit|probit", statement):
        how = "if the model is for the other class of the response"
        yield slip(key, left, f"I(1 - {left.text})", "modelled_level", how)
    names = {part.text for part in right.walk() if other_columns(key, part.text)}
    for name in sorted(names) if len(names) > 1 else ():
        how = f"if {name} is the model's only predictor, so that nothing else is adjusted for"
        alone = [term for term in right.walk() if term.called and term.arguments[:1]]
        wrapped = (term.source(code) for term in alone if term.arguments[0].text == name)
        for text in dict.fromkeys([name, *wrapped]):
            yield slip(key, right, text, "model_terms", how, Rank.ANY)
    if right.kind in ("name", "call") or right.text in ("[", "$"):
        y, x = left.source(code), right.source(code)
        how = "if the response and the predictor change places"
        yield slip(key, formula, f"{x} ~ {y}", "response_swapped", how)
        how = "if the response is its own predictor, as when a lag does not shift it"
        yield slip(key, right, f"I({y})", "response_swapped", how)
    tables = sorted(key.variables.values(), key=lambda table: table.rows)  # the data themselves win
    levels = {name: texts for table in tables for name, texts in table.levels.items()}
    for part in (part for part in formula.walk() if part.kind == "name"):
        for level in levels.get(part.text, ())[1:]:
            how = f'with "{level}" as the first level of {part.text}, and so as its baseline'
            if key.script.language == "r":
                text = f"relevel(factor({part.text}), {json.dumps(level, ensure_ascii=False)})"
                yield slip(key, part, text, "level_order", how)
            elif re.fullmatch(r"[\w ]+", level):
                quote = "'" if code[: formula.start].rstrip()[-1] == '"' else '"'
                text = f"C({part.text}, Treatment({quote}{level}{quote}))"
                yield slip(key, part, text, "level_order", how)


def _of_terms(key: Key, right: Syntax) -> Iterator[Slip]:
    """How a predictor enters the model, in an interaction too."""
    code, in_r = key.script.code, key.script.language == "r"
    for node in right.walk():
        for part in node.children if node.text in ("*", ":") else ():
            if part.kind == "name":
                how = "if a number is taken for a factor"
                yield slip(
                    key,
                    part,
                    _in_python(key, f"factor({part.text})"),
                    "factor_or_number",
                    how,
                    Rank.ANY,
                )
            elif part.called and part.arguments:
                inner = part.arguments[0].source(code)
                yield with_cause(key, part, inner, without_step(key, part.called), Rank.USUAL)
    for found in _POWERS.finditer(code, right.start, right.end):
        powers = replace(right, kind="other", start=found.start(), end=found.end())
        text = f"{'poly' if in_r else '_key.methods.poly'}({found[1]}, {found[2]})"
        yield slip(key, powers, text, "orthogonal_powers")
