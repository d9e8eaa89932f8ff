"""Words for a student, for the edits that `parity.explain` tries on any code."""

import functools
import re
import tomllib
from dataclasses import replace
from pathlib import Path
from typing import Any

from parity.diagnosis.catalogue import KnownCause, catalogue
from parity.grading.keys.key import Key
from parity.grading.keys.slips.slip import Rank, Slip, comes_out
from parity.replay.edits import Change, Edit
from parity.replay.patterns import Rewrite, pair_of, rewrites_of

_METHOD = "method "
# Edits between R's function and Python's, where both are right.
DETAILS = {"discriminant_divisor", "naive_bayes_divisor", f"{_METHOD}pooled_as_in_r"}
_AS_IN_A_TABLE = {"rounded_normal_quantile", f"{_METHOD}rounded_quantile"}
_HOW = {
    "brackets": ("if a pair of brackets is left out", Rank.ANY),
    "intercept": ("with the intercept wrongly in or out of the model", Rank.USUAL),
    "term_order": ("with the model's terms in another order", Rank.ANY),
    "factor_or_number": ("if a number is taken for a factor", Rank.ANY),
    "swapped_arguments": ("if two arguments are swapped, such as two groups or axes", Rank.USUAL),
}
_QUOTES = ("'", '"')
_OF_STEPS = {"round": "close", "signif": "close", "scale": "not_standardised"}
_OF_STEPS |= {"zscore": "not_standardised"}
_OF_SOLVERS = {"solver", "svd_solver", "algorithm", "selection", "optimizer"}
OPTIMISERS = {"optim", "optimize", "optimise", "nlm", "nlminb", "uniroot", "fitdistr"}
OPTIMISERS |= {"minimize", "minimize_scalar", "fmin", "curve_fit", "least_squares", "root"}
# The settings that courses teach. Any other that the key leaves out is seldom touched.
_TAUGHT = re.compile(
    r"method|alternative|conf.*level|alpha|.*equal.*|paired|correct(ion)?|ties|type|ddof|scale\.?"
    r"|metric|linkage|exact|raw|axis|margin"
)


@functools.cache
def _methods() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("methods.toml").read_text(encoding="utf-8"))


def other_methods() -> list[Rewrite]:
    return [
        rewrite
        for name, method in _methods().items()
        for language in ("r", "python")
        for edit in method.get(language, ())
        for rewrite in rewrites_of(f"{_METHOD}{name}", *pair_of(edit), language)
    ]


def general_slip(key: Key, edit: Edit) -> Slip:
    if edit.id in DETAILS | _AS_IN_A_TABLE:
        return Slip(edit, catalogue()["close"])
    if (name := edit.id.removeprefix(_METHOD)) != edit.id:
        return Slip(edit, comes_out("other_method", _methods()[name]["how"]))
    first = edit.changes[0] if edit.changes else Change(0, 0, "")
    old = key.script.code[first.start : first.end]
    if _chooses_a_solver(key, edit):
        return Slip(edit, catalogue()["close"])
    if edit.id == "argument":
        return _of_argument(edit, first, old)
    if edit.id == "extra_step":
        if edit.omits == "factor" and "levels" in key.script.code[slice(*edit.shown)]:
            how = "if the groups or classes are not put in the order that the task gives"
            return Slip(edit, comes_out("level_order", how))
        return Slip(edit, without_step(key, edit.omits))
    if edit.id == "tolerance":
        return Slip(edit, catalogue()["close"], Rank.ANY)
    if edit.id == "number":
        is_plain = re.fullmatch(r"[\d.]{1,6}", first.text)
        how = f"with {first.text} where the task has another number" if is_plain else ""
        how = "if a number in the formula is left out" if edit.omits else how
        how = how or "if a number is squared, inverted or rooted"
        return Slip(edit, comes_out("other_number", how), Rank.ANY)
    if edit.id == "operator":
        how = f"with `{first.text}` where another sign or comparison belongs"
        how = how if first.text else "if a minus sign or a negation is left out"
        if {old, first.text} == {"==", "!="}:
            how = "if a condition is reversed, so that the other group or the other rows are used"
        compares = old[:1] in ("<", ">", "=")
        return Slip(edit, comes_out(edit.id, how), Rank.USUAL if compares else Rank.ANY)
    if edit.id == "model_terms":
        return Slip(edit, comes_out(edit.id, _of_terms(edit.omits, old, first.text)))
    if edit.id in _HOW:
        return Slip(edit, comes_out(edit.id, _HOW[edit.id][0]), _HOW[edit.id][1])
    if "[" in catalogue()[edit.id].r:  # its words blame the language, which digits cannot show
        return Slip(
            edit, comes_out("other_position", "with other entries than are meant"), Rank.ANY
        )
    found = Slip(edit, KnownCause("", "This is what another definition gives."), Rank.ANY)
    if _parameter_of(edit) not in ("", "call", edit.id) and len(edit.changes) == 1:
        found = _of_argument(edit, first, old)
    if found.cause.id == "not_standardised":
        return found
    # The later sentences give R's defaults, which may be the key's settings. So may quoted code.
    gist = re.split(r"(?<=\.) (?=[A-Z`])", catalogue()[edit.id].explanation)[0]
    explanation = found.cause.explanation + f" {gist}" * (not re.search(r"=|\w\(\w", gist))
    return replace(found, cause=KnownCause(edit.id, explanation))


def _chooses_a_solver(key: Key, edit: Edit) -> bool:
    name = _parameter_of(edit)
    calls = (node for node in key.script.nodes() if (node.start, node.end) == edit.shown)
    is_solving = name == "method" and any(call.called in {*OPTIMISERS, "fit"} for call in calls)
    return is_solving or name in _OF_SOLVERS


def _parameter_of(edit: Edit) -> str:
    place: object = edit.place
    while isinstance(place, tuple):
        place = place[-1]
    return place if isinstance(place, str) else ""


def _of_argument(edit: Edit, change: Change, old: str) -> Slip:
    name = _parameter_of(edit)
    value = change.text.partition("=")[2].strip() if change.is_argument else change.text
    if name.rstrip(".") in ("scale", "standardize", "cor") and value in ("", "FALSE", "False"):
        return Slip(edit, catalogue()["not_standardised"])
    how = f"with `{name}` set to {value}" if value else f"if `{name}` is left at its default"
    is_level = name == "level" and value.startswith("0.")
    # For a number, the student's own are tried.
    is_alike = (
        not change.is_argument
        and not value.lstrip("-")[:1].isdigit()
        and (not value or old.startswith(_QUOTES) == value.startswith(_QUOTES))
    )
    rank = Rank.USUAL if is_level or is_alike or _TAUGHT.fullmatch(name) else Rank.ANY
    return Slip(edit, comes_out("other_setting", how), rank, "value" if value else "default")


def without_step(key: Key, step: str) -> KnownCause:
    if key.defines(step):
        return comes_out("step_left_out", "if a step of the calculation is left out")
    if step in _OF_STEPS:
        return catalogue()[_OF_STEPS[step]]
    if step in ("distinct", "drop_duplicates"):
        return comes_out("step_left_out", "if rows that repeat another are kept")
    if step in ("dropna", "drop_na", "na.omit"):
        return comes_out("step_left_out", "if rows with a missing value are kept")
    if step in ("factor", "as.factor", "C"):
        return comes_out("factor_or_number", "if a factor's groups are taken for numbers")
    return comes_out("step_left_out", f"if the step {step}() is left out")


def _of_terms(omitted: str, old: str, new: str) -> str:
    if omitted:
        # Only the name of a column is no code.
        names = dict.fromkeys(re.findall(r"[^\W\d][\w.]*(?![\w.]*\s*[(=])", omitted))
        if not names:
            return "if the model lacks a constant term"
        if len(names) == 1:
            kind = "a power of" if re.search(r"\^|\*\*", omitted) else "a term for"
        else:
            kind = "an interaction of" if re.search("[:*]", omitted) else "a term for"
        return f"if the model lacks {kind} {' and '.join(names)}"
    if new.count("*") > old.count("*"):
        return "if the model has an interaction or a main effect too many"
    lacking = "the main effects of an interaction" if "+" not in new else "an interaction"
    return f"if the model lacks {lacking}"
