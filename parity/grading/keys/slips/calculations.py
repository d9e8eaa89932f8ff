"""Slips in a calculation: a number, an axis or an operation."""

import re
from collections.abc import Iterator

from parity.grading.keys.key import Key
from parity.grading.keys.places import ARITHMETIC, COMPARING, in_formula, takes_df
from parity.grading.keys.slips.slip import Rank, Slip, slip
from parity.replay.edits import Change, as_operand, changed
from parity.replay.syntax import Syntax

_LEVELS = (0.5, 0.9, 0.95, 0.975, 0.99, 0.995, 0.1, 0.05, 0.025, 0.01, 0.005)
_BY_DISTANCE = {"dist", "kmeans", "knn", "prcomp", "princomp", "svd"}
_MISTAKEN_FOR = {"+": "*", "-": "/", "*": ("/", "+", "**"), "/": "*-", "^": "*", "**": "*"}
_CURVES = {"exp", "log", "sqrt", "abs", "mean", "sum", "plogis", "expit"}


def calculation_slips(key: Key) -> Iterator[Slip]:
    in_r = key.script.language == "r"
    yield from _of_thresholds(key)
    for node, parent in key.script.nodes().items():
        if node.kind == "number":
            yield from _of_number(key, node, parent)
        elif node.kind == "operator" and node.text == "[":
            yield from _of_axes(key, node)
        elif node.kind == "operator" and len(node.children) == 2 and not in_formula(key, node):
            yield from _of_operation(key, node)
            yield from _other_operations(key, node, parent)
        elif node.kind == "call":
            yield from _of_df(key, node) if takes_df(node) else ()
            yield from _of_r_call(key, node) if in_r else _of_python_call(key, node)
        if node.called == "mean" and re.search(
            r"(\^|\*\*) *2", source := node.source(key.script.code)
        ):
            yield slip(
                key, node, f"({source} ** 0.5)" if not in_r else f"sqrt({source})", "root_taken"
            )


def _of_thresholds(key: Key) -> Iterator[Slip]:
    """Where the key cuts scores into classes, the classes take the scores' place in other steps."""
    script = key.script
    for cut in script.nodes():
        if cut.kind == "operator" and cut.text in (">", ">=") and len(cut.children) == 2:
            scores, limit = cut.children
            if scores.kind != "name" or not (limit.kind == "number" or limit.text in key.chosen):
                continue
            after, how = script.step_at(cut.start), "if classes are used where their scores belong"
            for node in script.nodes():
                is_use = node.kind == "name" and node.text == scores.text
                if is_use and script.step_at(node.start) > after:
                    classes = f"(({cut.source(script.code)}) + 0)"
                    yield slip(key, node, classes, "classes_for_scores", how)


def _of_number(key: Key, node: Syntax, parent: Syntax) -> Iterator[Slip]:
    if node.text in ("0", "1") and parent.text == "==":
        how = "with the other class, as when the specificity is given for the sensitivity"
        yield slip(key, node, str(1 - int(node.text)), "other_class", how)
    elif node.text.isdecimal() and parent.text in ("[", "[[", "Tuple"):
        yield from _of_position(key, node, int(node.text))
    elif node.text.isdecimal() and parent.text == "-" and key.script.nodes()[parent].text == "[":
        yield from _of_position(key, parent, -int(node.text))
    elif re.fullmatch(r"0?\.\d+", node.text) and _may_be_a_level(node, parent):
        what = f"`{node.keyword}` set to {{}}" if node.keyword else "{} as a level or a cut-off"
        own = float(node.text)
        of_one_tail = [round(2 * own - 1, 6)] * ("level" in node.keyword and own > 0.5)
        for level in (level for level in dict.fromkeys([*_LEVELS, *of_one_tail]) if level != own):
            yield slip(key, node, str(level), "other_level", f"with {what.format(level)}")


def _may_be_a_level(node: Syntax, parent: Syntax) -> bool:
    """A plot of 0.04 hectares is none."""
    return parent.kind == "call" or parent.text in COMPARING or float(node.text) in _LEVELS


def _of_position(key: Key, node: Syntax, own: int) -> Iterator[Slip]:
    in_r = key.script.language == "r"
    if in_r and own < 0:
        yield slip(key, node, "TRUE", "other_position", "if an entry that should go is kept")
        return
    neighbours = {own + 1: "just after", own - 1: "just before"}
    for other in (*neighbours, own + 2, own - 2, own + 3, own - 3):
        if other >= in_r or own < 0:
            where = neighbours.get(other, "near")
            how = f"with an entry, row or column {where} the one that is asked for"
            rank = Rank.USUAL if other in neighbours else Rank.ANY
            yield slip(key, node, str(other), "other_position", how, rank)


def _of_df(key: Key, call: Syntax) -> Iterator[Slip]:
    for df in (it for it in call.arguments[1:3] if not it.keyword or it.keyword.startswith("df")):
        for sign, word in ("-", "few"), ("+", "many"):
            how = f"with one degree of freedom too {word}"
            yield slip(key, df, f"({df.source(key.script.code)}) {sign} 1", "other_df", how)


def _of_axes(key: Key, node: Syntax) -> Iterator[Slip]:
    code = key.script.code
    target, picks = as_operand(node.children[0], code), node.arguments
    picks = picks[0].children if len(picks) == 1 and picks[0].text == "Tuple" else picks
    texts = [pick.source(code) for pick in picks]
    if len(texts) == 2 and texts[0] != texts[1] and not any(pick.keyword for pick in picks):
        yield slip(key, node, f"{target}[{texts[1]}, {texts[0]}]", "wrong_axis")
        turned = f"t({target})" if key.script.language == "r" else f"{target}.T"
        yield slip(key, node.children[0], turned, "wrong_axis")
    elif len(texts) == 1 and key.script.language != "r" and not re.match("['\"[]", texts[0]):
        yield slip(key, node, f"{target}.T[{texts[0]}]", "wrong_axis")


def _of_operation(key: Key, node: Syntax) -> Iterator[Slip]:
    left, right = (as_operand(child, key.script.code) for child in node.children)
    if node.text in ("^", "**") and right == "2":
        yield slip(key, node, left, "not_squared")
        yield slip(key, node, f"abs({left})", "absolute_for_squared")
    elif node.text == "/":
        yield slip(key, node, left, "step_left_out", "if a division is left out")
        yield slip(key, node, f"({right} / {left})", "ratio_inverted")
        for factor in node.children[0].children if node.children[0].text == "*" else ():
            how = "if a step that rescales by the ratio of two numbers is left out"
            yield slip(key, node, as_operand(factor, key.script.code), "step_left_out", how)
        for sign, word in ("-", "less"), ("+", "more"):
            how = f"with a divisor that is one {word} than it should be"
            yield slip(key, node, f"{left} / ({right} {sign} 1)", "other_divisor", how)
    elif node.text in ARITHMETIC:
        what = "term" if node.text in "+-" else "factor"
        for kept, dropped in (left, node.children[1]), (right, node.children[0]):
            how = f"if a {'constant ' * (dropped.kind == 'number')}{what} is left out of a formula"
            if node.text == "-" and dropped is node.children[0] and dropped.kind == "number":
                how = "if a value is not taken from a constant, as in 1 - p or a reversed scale"
            yield slip(key, node, kept, "step_left_out", how)
        if node.text == "-":
            yield slip(
                key, node, f"(-{right})", "step_left_out", "if a term is left out of a formula"
            )
            how = "if a difference is taken the wrong way round"
            yield slip(key, node, f"({right} - {left})", "difference_reversed", how)


def _other_operations(key: Key, node: Syntax, parent: Syntax) -> Iterator[Slip]:
    """Another operator, another divisor, a missing bracket, or a function applied too soon."""
    code, in_r = key.script.code, key.script.language == "r"
    if node.text not in ARITHMETIC:
        return
    left, right = (as_operand(child, code) for child in node.children)
    for operator in _MISTAKEN_FOR.get(node.text, ()):
        how = f"with `{operator}` where another operation belongs"
        yield slip(key, node, f"({left} {operator} {right})", "operator", how, Rank.ANY)
    yield from _applied_too_soon(key, node, parent)
    for at, child in enumerate(node.children):
        inner = child.children[0] if child.kind == "group" else child
        if node.text != "+" and inner.kind == "operator" and inner.text in ("+", "-"):
            sides = (inner.source(code), right) if at == 0 else (left, inner.source(code))
            how = "if the brackets around a sum or a difference are left out"
            yield slip(key, node, f"({f' {node.text} '.join(sides)})", "brackets_left_out", how)
    if node.text != "/":
        return
    yield from _mean_of_ratios(key, node)
    for power, what in ("0.5", "square root"), ("2", "square"):
        how = f"if the divisor is the {what} of what it should be"
        yield slip(key, node, f"{left} / {right} ** {power}", "other_divisor", how)
    picked = (part.children[0] for part in node.walk() if part.text in ("[", "[["))
    for whole in dict.fromkeys(part.source(code) for part in picked):
        total = f"sum({whole}, na.rm = TRUE)" if in_r else f"np.nansum({whole})"
        how = "if the divisor is the total of all the entries, and not of those that belong"
        yield slip(key, node, f"{left} / {total}", "other_divisor", how)


def _applied_too_soon(key: Key, node: Syntax, parent: Syntax) -> Iterator[Slip]:
    """``f(a + b)`` as ``f(a) + b``, ``a + f(b)`` or ``f(a) + f(b)``, and so for ``(a + b).f()``."""
    code = key.script.code
    call = key.script.nodes().get(parent) if parent.text == "." else parent
    if not (call and call.called in _CURVES and node in (parent.children[0], *call.arguments[:1])):
        return
    before, after = code[call.start : node.start], code[node.end : call.end]
    left, right = (as_operand(child, code) for child in node.children)
    first, second = (f"{before}{side}{after}" for side in (left, right))
    how = f"if {call.called}() is applied to one part of an expression, and not to the whole"
    for a, b in (first, right), (left, second):
        yield slip(key, call, f"({a} {node.text} {b})", "applied_to_a_part", how)
    how = f"if {call.called}() is applied to each part of an expression, and not to the whole"
    how = (
        "as a ratio of means, and not a mean of ratios"
        if node.text + call.called == "/mean"
        else how
    )
    yield slip(key, call, f"({first} {node.text} {second})", "applied_to_a_part", how)


def _mean_of_ratios(key: Key, node: Syntax) -> Iterator[Slip]:
    code, bare = key.script.code, []
    for side in node.children:
        totals = [part for part in side.walk() if part.called in ("sum", "mean")]
        if len(totals) != 1:
            return
        total = totals[0]
        plain = [argument for argument in total.arguments if not argument.keyword]
        entries = (plain or total.children[0].children or [total])[0]
        bare.append(Change(total.start, total.end, f"({entries.source(code)})"))
    ratios = changed(code, bare, (node.start, node.end))
    form = "mean({}, na.rm = TRUE)" if key.script.language == "r" else "np.nanmean({})"
    how = "as the mean of each row's ratio, and not the ratio of the totals"
    yield slip(key, node, form.format(ratios), "mean_of_ratios", how)


def _of_r_call(key: Key, node: Syntax) -> Iterator[Slip]:
    """Python's defaults, the normal curve for Student's t, and standardising unasked."""
    code, called = key.script.code, node.called
    source, plain = node.source(code), [a for a in node.arguments if not a.keyword]
    if not plain or node.piped:
        return
    first = plain[0].source(code)
    if called in ("qt", "pt"):
        tails = (a.source(code) for a in node.arguments if a.keyword.startswith("lower"))
        text = f"{called[0]}norm({first}{''.join(f', lower.tail = {tail}' for tail in tails)})"
        yield slip(key, node, text, "normal_for_t")
    if called == "qt":
        yield slip(key, node, f"round(qnorm({first}), 2)", "normal_for_t")
    if power := {"scale": -0.5, "sd": 0.5, "var": 1, "cov": 1}.get(called):
        yield slip(key, node, f"({source} * (1 - 1 / NROW({first}))^{power})", "divisor_n")
    if called == "prcomp" and re.search(r"scale\.? *= *T", source):
        yield slip(key, node, f"prcomp(scale({first}) / sqrt(1 - 1 / NROW({first})))", "divisor_n")
    if called == "scale" and len(node.arguments) > 2:
        yield slip(key, node, f"scale({first})", "test_scaled_separately")
    if called == "glm" and "binomial" in source:
        yield slip(key, node, f".penalised({source})", "penalty_left_on")
        yield slip(key, node, f".linear({source})", "family_left_out")
    if any(argument.keyword == "na.rm" for argument in node.arguments):
        how = "if missing values are counted as 0, or their rows are counted in n"
        yield slip(key, plain[0], f"replace({first}, is.na({first}), 0)", "missing_as_zero", how)
    if called == "p.adjust":
        how = "with the Holm-Sidak method, which is statsmodels' default"
        yield slip(key, node, f".holm_sidak({first})", "other_setting", how)
    if called in _BY_DISTANCE:
        yield slip(key, plain[0], f"scale({first})", "scaled_predictors")
    if called in ("dist", "cor", "prcomp"):
        yield slip(key, plain[0], f"t({first})", "wrong_axis", rank=Rank.ANY)


def _of_python_call(key: Key, node: Syntax) -> Iterator[Slip]:
    code, function = key.script.code, node.children[0]
    if node.called == "StandardScaler":
        yield slip(key, node, f"{function.source(code)}(with_std=False)", "not_standardised")
    if function.text != ".":
        return
    is_fit = node.called in ("fit", "fit_transform", "fit_predict") and len(node.arguments) == 1
    if is_fit and "scaler" not in function.source(code).lower():
        x = as_operand(node.arguments[0], code)
        yield slip(key, node.arguments[0], f"stats.zscore({x}, ddof=1)", "scaled_predictors")
        yield slip(key, node.arguments[0], f"stats.zscore({x})", "scaled_predictors")
    owner, first = function.children[0], [a.source(code) for a in node.arguments[:1]]
    if owner.source(code).split(".")[-1] == "t" and first:
        yield slip(key, node, f"stats.norm.{node.called}({first[0]})", "normal_for_t")
    elif node.called in ("transform", "fit_transform") and first:
        yield slip(key, node, f"np.asarray({first[0]})", "not_standardised")
        if node.called == "transform":
            yield slip(key, function.children[1], "fit_transform", "test_scaled_separately")
