"""A test of differences, made as if the two measurements were of separate groups.

The key may select rows between the subtraction and the test. So both measurements travel that way
as one complex number, and are parted at the test.
"""

from collections.abc import Iterator
from dataclasses import replace

from parity.grading.keys.key import Key
from parity.grading.keys.slips.slip import Slip, slip
from parity.replay.edits import Change, apply, as_operand
from parity.replay.syntax import Syntax

_HOW = "if paired measurements are tested as two independent samples"
_OF_ONE_SAMPLE = {
    "t.test": ["t.test(Re({0}), Im({0}){1})", "t.test(Re({0}), Im({0}), var.equal = TRUE{1})"],
    "ttest_1samp": [
        "stats.ttest_ind(np.real({0}), np.imag({0}){1})",
        "stats.ttest_ind(np.real({0}), np.imag({0}), equal_var=False{1})",
    ],
}


def pairing_slips(key: Key) -> Iterator[Slip]:
    script, code = key.script, key.script.code
    differences = [n for n in script.nodes() if n.text == "-" and len(n.children) == 2]
    for test in (node for node in script.nodes() if node.called in _OF_ONE_SAMPLE):
        plain = [argument for argument in test.arguments if not argument.keyword]
        if test.piped or len(plain) not in (1, 1 + (test.called == "ttest_1samp")):
            continue
        kept = (it for it in test.arguments if it.keyword not in ("", "popmean"))
        rest = "".join(f", {it.keyword}={it.source(code)}" for it in kept)
        for node in (node for node in differences if node.start < test.end):
            yield from _parted(key, test, plain[0], node, rest)


def _parted(key: Key, test: Syntax, sample: Syntax, minus: Syntax, rest: str) -> Iterator[Slip]:
    code, unit = key.script.code, "1i" if key.script.language == "r" else "1j"
    first, second = (as_operand(side, code) for side in minus.children)
    both = f"({first} + {unit} * {second})"
    is_inline = (minus.start, minus.end) == (sample.start, sample.end)
    for form in _OF_ONE_SAMPLE[test.called]:
        text = form.format(both if is_inline else sample.source(code), rest)
        found = slip(key, test, text, "pairing_ignored", _HOW)
        joining = [] if is_inline else [Change(minus.start, minus.end, both)]
        edit = replace(found.edit, changes=(*joining, *found.edit.changes))
        if (is_inline or minus.end < test.start) and apply(code, [edit]) is not None:
            yield replace(found, edit=edit)
