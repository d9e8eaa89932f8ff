"""Edits of a call's arguments, from what its function says of itself."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from parity.replay.edits import Change, Edit, adding, removing, spelt
from parity.replay.syntax import Language, Syntax

_TOLERANCE = re.compile(
    r"(?i)(.*[._])?([a-z]{0,4}tol(erance)?|eps(ilon)?|thresh|precision)([._].*)?"
)
_ITERATIONS = re.compile(r"(?i)(.*[._])?(max[._]?n?(it|iter|iterations|fun|eval|fev)|iter[._]?max)")
# These change how a result is shown or where it goes, and never its numbers.
_NO_NUMBERS = re.compile(
    r"(?i)(.*[._])?(verbose|trace|quiet|silent|disp|plot|print|progress|debug|copy|inplace|out|file"
    r"|path|jobs|workers|cores|parallel|overwrite|warn|warnings|env|envir|engine)([._].*)?"
)
_TIGHT = ("1e-10", "1e-14")
_MANY_ITERATIONS = "10000"
_BOOLEANS = {"r": ("TRUE", "FALSE"), "python": ("True", "False")}
_OTHER_LEVELS = {"0.95": ("0.9", "0.975", "0.99"), "0.05": ("0.1", "0.025", "0.01")}
_MOST_VALUES = 24


@dataclass(frozen=True)
class Parameter:
    default: str = ""  # as code
    choices: Sequence[str] = ()  # as code: the values that the function or its help names
    is_flag: bool = False


@dataclass(frozen=True)
class Signature:
    positional: Sequence[str] = ()  # the parameters that can be given by position
    parameters: Mapping[str, Parameter] = field(default_factory=dict)
    # Parameters that take a list of settings, such as R's control, and the settings' names.
    controls: Mapping[str, Sequence[str]] = field(default_factory=dict)
    origin: Sequence[str] = ()  # such as scipy, stats, gamma, ppf


def argument_edits(
    call: Syntax, signature: Signature, code: str, language: Language
) -> Iterator[Edit]:
    """Each other value of each argument. Tolerances are tightened together, as one edit."""
    given = matched(call, signature, language)
    span, side = (call.start, call.end), "R" if language == "r" else "Python"

    def setting(name: str, value: str) -> Change:
        if argument := given.get(name):
            return Change(argument.start, argument.end, value)
        return adding(call, code, name, value, language)

    for name, parameter in signature.parameters.items():
        if _NO_NUMBERS.fullmatch(name) or _TOLERANCE.fullmatch(name) or _ITERATIONS.fullmatch(name):
            continue
        argument = given.get(name)
        now = argument.source(code) if argument else parameter.default
        is_plain = (
            not argument and re.fullmatch(r"[\w.\"' -]{1,30}", now) and now not in ("NULL", "None")
        )
        note = f"{side}'s default is {spelt(name, now, language)}." if is_plain else ""
        if argument and argument.keyword and parameter.default:
            yield Edit(
                "argument",
                (span, name),
                (removing(call, argument),),
                span,
                _without(argument, code),
            )
        for value in _values(parameter, now, language):
            change, group = setting(name, value), f"{call.called} {name} {value}"
            yield Edit("argument", (span, name), (change,), span, note, group=group)

    for tight in _TIGHT:
        changes = [
            setting(name, value) for name, value in _tightened(signature.parameters, tight).items()
        ]
        for name, settings in signature.controls.items():
            if (values := _tightened(settings, tight)) and not changes:
                listed = ", ".join(spelt(*pair, language) for pair in values.items())
                changes.append(setting(name, f"list({listed})"))
        if changes:
            yield Edit("tolerance", (span, "tolerance"), tuple(changes), span)


def allows_more_iterations(edit: Edit) -> bool:
    """Whether it tightens a solver that has a limit of iterations as well as a tolerance."""
    return edit.id == "tolerance" and any(_MANY_ITERATIONS in it.text for it in edit.changes)


def _without(argument: Syntax, code: str) -> str:
    return f"The difference is {code[argument.keyword_start : argument.end]}."


def _tightened(names: Sequence[str] | Mapping[str, Parameter], tight: str) -> dict[str, str]:
    tolerances = {name: tight for name in names if _TOLERANCE.fullmatch(name)}
    return tolerances and tolerances | {
        name: _MANY_ITERATIONS for name in names if _ITERATIONS.fullmatch(name)
    }


def _values(parameter: Parameter, now: str, language: Language) -> list[str]:
    booleans = _BOOLEANS[language]
    now = {"T": "TRUE", "F": "FALSE"}.get(now, now)
    values = [*parameter.choices]
    if parameter.is_flag or now in booleans or parameter.default in booleans:
        values += booleans
    if re.fullmatch(r"-?\d{1,6}L?", parameter.default):
        default = int(parameter.default.rstrip("L"))
        values += map(str, (default, default + 1, max(default - 1, 0), 0, 1))
    elif re.fullmatch(r"-?[\d.]+(e-?\d+)?", parameter.default):
        values += [parameter.default, "0", "1", "0.5", *_OTHER_LEVELS.get(parameter.default, ())]
    others = (value for value in values if value.strip("\"'") != now.strip("\"'"))
    return list(dict.fromkeys(others))[:_MOST_VALUES]


def matched(call: Syntax, signature: Signature, language: Language) -> dict[str, Syntax]:
    """The argument of each parameter that has one. R also takes the start of a name."""
    given = {}
    for argument in call.arguments:
        if name := argument.keyword:
            longer = [known for known in signature.parameters if known.startswith(name)]
            is_short = language == "r" and name not in longer and len(longer) == 1
            given[longer[0] if is_short else name] = argument
    free = [name for name in signature.positional if name not in given][call.piped :]
    return given | dict(zip(free, (a for a in call.arguments if not a.keyword), strict=False))
