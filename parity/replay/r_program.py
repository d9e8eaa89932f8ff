"""R code, ready to be run again with edits."""

import json
import re
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from parity.basics.errors import ParityError, RStopped
from parity.replay import effects
from parity.replay.arguments import Parameter, Signature, argument_edits
from parity.replay.edits import Edit, apply, one_line, outermost
from parity.replay.parsing import parse
from parity.replay.patterns import Rewrite, edits_by_pattern
from parity.replay.program import CannotReplay, Outcome, Variant, distinct
from parity.replay.r_inputs import input_edits, option_edits
from parity.replay.shapes import shape_edits
from parity.replay.syntax import Language, Syntax
from parity.rside.session import Question, StoppedPartway, shared_session
from parity.values.decoding import decode

_BATCH_SECONDS = 0.5
_BATCH_BYTES = 2**24
_PATIENCE = 20  # an edited run may take this many times the original's time
_LEAST_PATIENCE = 1.0  # seconds
_GRACE_SECONDS = 0.5  # for R to stop a late run itself, and to send the results
_BLAMED = "stop('it crashes or hangs R')"
_MOST_SOURCED = 20
_NO_ARGUMENTS = {
    "c",
    "list",
    "library",
    "require",
    "source",
    "function",
    "return",
    "set.seed",
    "print",
    "cat",
}
_OPTIM = ("reltol", "maxit")


class RProgram:
    """The files that the code plainly sources are put in their place, and edited too."""

    language: Language = "r"
    series = ""  # runs under one such name share a copy of R; without one, only a batch does

    def __init__(
        self, code: str, inputs: Mapping[str, Any], *, suggested: Sequence[Edit] = ()
    ) -> None:
        """``suggested`` are further edits, at offsets in ``code``."""
        self.code, self._inputs = code.replace("\r\n", "\n"), inputs
        self._facts: Any = None
        self._suggested = {self.code: suggested}  # a sourced file would move them

    def start(self, seconds: float) -> Outcome:
        try:
            self.code = _with_sources(self.code)
            self._question = Question(self.code, self._inputs)
            self._root = parse(self.code, "r")
            self._harmless = effects.without_effects(self._root, self.code, "r")
            self._nodes = list(effects.computing(self._root, "r"))
            called = sorted({name for node in self._nodes if (name := self._function_of(node))})
            started = time.monotonic()
            facts = self._ask(
                "facts",
                {"code": self.edited([]), "called": np.array(called, dtype=str)},
                seconds,
                self._question,
            )
        except ParityError as reason:
            raise CannotReplay(str(reason)) from None
        self.patience = max(_LEAST_PATIENCE, _PATIENCE * (time.monotonic() - started) / 4)
        self._facts = _plain(facts["about"])
        self.seconds_unedited = float(self._facts["seconds"])
        return _outcome(facts["results"]["data"][0])

    def edits(self, rewrites: Iterable[Rewrite] = ()) -> list[Edit]:
        names = {node.text for node in self._nodes if node.kind == "name"}
        functions = dict(self._facts["functions"] or {})
        calls = {
            node: _signature(facts)
            for node in self._nodes
            if (facts := functions.get(self._function_of(node)))
        }
        found = list(edits_by_pattern(rewrites, self._nodes, calls, self.code, "r"))
        for call, signature in calls.items():
            found += argument_edits(call, signature, self.code, "r")
        found += self._suggested.get(self.code, ())
        found += option_edits(self.code)
        found += input_edits(dict(self._facts["inputs"] or {}), names, self.code)
        found += shape_edits(self._root, self.code, "r")
        acting = [node for node in self._root.walk() if effects.acts(node, "r")]
        return distinct((edit for edit in found if effects.spares(edit, acting)), {"": self.code})

    def edited(self, variant: Variant, *, harmless: bool = True) -> str:
        """The whole code. Edits that overlap give code that fails."""
        code = apply(self.code, [*variant, *[self._harmless] * harmless])
        return "stop('the edits overlap')" if code is None else code

    def quote(self, variant: Variant) -> str:
        lines = (edit.changes[0].text for edit in variant if edit.is_prelude)
        inside = [edit for edit in variant if not edit.is_prelude]
        pieces = (
            apply(self.code, inside, span) or "" for span in outermost([e.shown for e in inside])
        )
        return "; ".join(map(one_line, (*lines, *pieces)))

    def run(
        self, variants: Sequence[Variant], seconds: float, inputs: Mapping[str, Any] | None = None
    ) -> Iterator[Outcome]:
        """A variant that crashes or hangs R fails, and those before it in its batch run again."""
        question = self._question if inputs is None else Question(self.code, inputs)
        codes, deadline = [self.edited(variant) for variant in variants], time.monotonic() + seconds
        while codes and (left := deadline - time.monotonic()) > 0:
            arguments = {
                "codes": codes,
                "seconds_each": min(self.patience, left),
                "seconds": min(_BATCH_SECONDS, left),
                "most_bytes": _BATCH_BYTES,
            }
            try:
                limit = min(_BATCH_SECONDS + self.patience, left) + _GRACE_SECONDS
                results = self._ask("results_of", arguments, limit, question)["results"]["data"]
            except RStopped as stopped:
                at = stopped.reached - 1 if isinstance(stopped, StoppedPartway) else 0
                if at and codes[at] != _BLAMED:
                    codes[at] = _BLAMED
                    continue
                results = [{"outcome": ["error"], "data": [str(stopped)]}]
            outcomes: list[Outcome] = []
            for result in results:
                is_repeat = result.get("outcome") == ["as before"]
                outcomes.append(outcomes[result["data"][0] - 1] if is_repeat else _outcome(result))
                yield outcomes[-1]
            codes = codes[len(results) :]

    def _ask(self, task: str, arguments: dict[str, Any], seconds: float, question: Question) -> Any:
        folder = Path(__file__).parent
        driver = "\n".join((folder / name).read_text("utf-8") for name in ("facts.R", "running.R"))
        acting = f"^({effects.ACTING['r'].pattern})$"
        return shared_session().confined(
            driver, [task, acting, arguments], like=question, seconds=seconds, series=self.series
        )

    def _function_of(self, node: Syntax) -> str:
        if node.kind != "call" or node.called in _NO_ARGUMENTS:
            return ""
        function = node.children[0]
        return (
            function.source(self.code)
            if function.text == "::"
            else node.called * (function.kind == "name")
        )


def _with_sources(code: str) -> str:
    for _ in range(_MOST_SOURCED):
        sourcing = (node for node in parse(code, "r").children if node.called == "source")
        plain = (node for node in sourcing if node.arguments and node.arguments[0].kind == "string")
        if not (
            call := next((node for node in plain if Path(node.arguments[0].text).is_file()), None)
        ):
            break
        text = Path(call.arguments[0].text).read_text("utf-8-sig", "replace")
        code = f"{code[: call.start]}{text}\ninvisible(){code[call.end :]}"
    return code


def _outcome(result: dict[str, Any]) -> Outcome:
    if "outcome" in result:
        return Outcome(error=" ".join(result["data"]))
    try:
        return Outcome(decode(result))
    except (ParityError, ValueError) as reason:  # an edit may leave a data frame corrupt
        return Outcome(error=str(reason))


def _plain(node: dict[str, Any]) -> Any:
    """Lists, dicts and single values, without the cost of pandas."""
    if node["type"] != "list":
        return node["data"][0] if len(node.get("data", ())) else None
    items = [_plain(child) for child in node["data"]]
    return dict(zip(node["names"], items, strict=True)) if "names" in node else items


def _signature(facts: Mapping[str, Any]) -> Signature:
    """The dispatched methods lead, and the first of them says where arguments stand."""
    methods = [dict(method or {}) for method in facts["methods"]]
    parameters: dict[str, Parameter] = {}
    for method in reversed(methods):
        parameters |= {name: _parameter(about) for name, about in method.items() if name != "..."}
    first = [*methods[0], "..."]
    settings = list(facts["settings"])
    controls = {name: settings or _OPTIM for name in parameters if name.endswith("control")}
    return Signature(first[: first.index("...")], parameters, controls)


def _parameter(about: Mapping[str, Any]) -> Parameter:
    text, default = about["about"], about["default"]
    strings = [*about["strings"], *_quoted_in(text)]
    strings = strings if len(set(strings)) > 1 else [*strings, *_quoted_in(about["details"])]
    choices = [json.dumps(string) for string in strings]
    if bounds := re.search(r"(?:between|from) (\d) (?:and|to) (\d\d?)\b", text):
        choices += map(str, range(int(bounds[1]), int(bounds[2]) + 1)) if bounds[2] != "1" else ()
    elif re.fullmatch(r"\dL?", default):
        choices += re.findall(r"(?<![\w.])\d(?![\w.])", text)
    is_flag = bool(re.search(r"\b(logical|TRUE|FALSE)\b", text))
    return Parameter(default, choices, is_flag and default != "")


def _quoted_in(prose: str) -> list[str]:
    """Three words are no setting. As read.csv's `quote`, "comma separated value" crashes R."""
    return [text for text in re.findall(r'"([\w.+ -]{1,30})"', prose) if text.count(" ") < 2]
