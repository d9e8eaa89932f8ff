"""Each feature of the formula language, on bundled data sets and on small made-up frames."""

import functools
import itertools
import string
from collections.abc import Iterable

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import BothRefuse, RAcceptsNonsense
from parity.methods.data import x_and_y
from parity.methods.model_matrix.draws import mixed
from parity.methods.model_matrix.ports import Data, matrix_case, update_case


def small() -> pd.DataFrame:
    return mixed(np.random.RandomState(1), 12)


def unseen() -> pd.DataFrame:
    """Rows that lack some levels, with a missing number and a missing level."""
    rows = mixed(np.random.RandomState(2), 12).query("f != 'c' and g != 'V'")
    gaps = rows.assign(x=rows["x"].mask(rows.index == rows.index[0]), f=rows["f"].astype(str))
    return gaps.assign(g=gaps["g"].mask(rows.index == rows.index[1]))


def bundled(name: str) -> Data:
    return functools.partial(pyimpl.dataset, name)


def column(values: Iterable[object]) -> Data:
    return lambda: pd.DataFrame({"s": list(values)})


def _with_unused_level() -> pd.DataFrame:
    return small().assign(f=lambda data: data["f"].cat.add_categories("unused"))


def _with_odd_names() -> pd.DataFrame:
    names = ["2nd", "a-b", "_u", ".v", ".1", "if", "TRUE", "größe", "q`uote", "T"]
    return small().set_axis(names, axis=1)


_ON_BUNDLED = {
    "hitters": ("Salary ~ .", "Hitters", 20),
    "hitters-predictors": ("~ . - Salary + I(Hits/AtBat)", "Hitters", 40),
    "hitters-curves": ("log(Salary) ~ poly(Years, 4) * League + log(CHits)", "Hitters", 20),
    "college": ("Apps ~ . - F.Undergrad + Private:S.F.Ratio", "College", 100),
    "boston": ("crim ~ (lstat + rm + chas)^2 + factor(rad)", "Boston", 60),
    "carseats": ("Sales ~ . + Income:Advertising + ShelveLoc/Price", "Carseats", 50),
    "auto-degree-10": ("mpg ~ poly(horsepower, 10)", "Auto", 30),
    "airquality-missing": ("Ozone ~ scale(Solar.R) + ordered(Month)", "airquality", 10),
    "esoph-ordered": ("ncases ~ agegp + alcgp * tobgp", "esoph", 11),
}
_ON_SMALL = {
    "intercept-only": "y ~ 1",
    "dot": "y ~ .",
    "dot-leaves-out-the-response": "log(`a b`/k) ~ .",
    "minus-still-drops-rows": "y ~ x + gappy - gappy",
    "minus-an-interaction": "y ~ x * f * l - x:f:l - f",
    "crossing": "y ~ f * g",
    "power": "y ~ (x + f + l + k)^3",
    "nesting": "y ~ (f + l)/x",
    "in": "y ~ f + (x + k) %in% f",
    "no-intercept": "y ~ 0 + x + f + g",
    "cbind-of-factors": "y ~ cbind(x, l, f, rank = o)",
    "no-intercept-interaction": "y ~ x:f + l:g - 1",
    "no-intercept-ordered": "y ~ o + f - 1",
    "intercept-restored": "y ~ 0 + f - (x - 1)",
    "margin-within-an-earlier-term": "y ~ f:l + f:g",
    "response-on-the-right": "y ~ y + x + y:f",
    "arithmetic": "y ~ I(-x^2) + I(2^-x^2) + I(k%%3*2) + I(-k%/%2) + I(x**3/k - 1) + I(-k%%4)",
    "comparisons": "y ~ I(x > 0 & !l) + I(!x < 0 | k == 9) + I(g != 'u') + I(g < 'v') + (o > 'lo')",
    "unknown-truth": "y ~ I(gappy > 0 | TRUE) + I(gappy > 0 & FALSE) + is.na(gappy)",
    "membership": "y ~ I(k %in% 1:3) + I(f %in% c('a', 'c')) + I(gappy %in% NA)",
    "number-names": "y ~ I(x+1e8) + I(x*.00010) + I(x-123456.0) + I(k*100000L) + I(x/1E-15)",
    "mathematics": "y ~ log(k) + log(k, 2) + log(base=3, k) + exp(x) + sqrt(abs(x)) + sin(pi*x)",
    "rounding": "y ~ round(k/2) + round(k*0.05, 1) + floor(x) + ceiling(x) + as.integer(x*3)",
    "log-of-negatives-drops-rows": "y ~ log(x)",
    "summaries": "y ~ I((x - mean(x))/sd(x)) + I(k > median(k)) + I(k/max(gappy, na.rm=T))",
    "choices": "y ~ ifelse(l, x, 0) + ifelse(x > 0, 'Up', 'down') + pmax(x, 0) + as.numeric(o)",
    "factor-of-numbers": "y ~ factor(k) + as.factor(k/3) + as.character(k)",
    "factor-of-large-numbers": "y ~ factor(k * 100000L) + factor(k * 2e5)",
    "factor-options": "y ~ factor(k, levels=c(9, 1, 2)) + factor(l, labels=c('no', 'yes'))",
    "ordered": "y ~ ordered(k) + as.ordered(g) + factor(o, ordered=FALSE) + o:x",
    "relevel": "y ~ relevel(f, ref='b') + relevel(factor(k), 3)",
    "cut": "y ~ cut(x, 5) + cut(k, c(-Inf, 2, Inf)) + cut(k, 1:10, right=F, include.lowest=T)",
    "poly-raw": "y ~ poly(x, 3, raw=TRUE) + poly(k, 1) + poly(gappy, degree=2, raw=T)",
    "poly-interaction": "y ~ poly(x, 2):poly(k, 2) + f:poly(x, 2)",
    "scale": "y ~ scale(x) + scale(gappy, center=FALSE) + scale(k, 1, 2) + scale(poly(x, 2))",
    "edge-mm-logical-no-intercept": "~ l - 1",
    "edge-mm-ordered": "~ o",
    "edge-mm-interaction-only": "~ f:g",
    "edge-mm-term-order": "~ g:f + x + f",
    "edge-mm-poly": "~ poly(x, 3)",
}
_LEVELS: dict[str, Iterable[object]] = {
    "edge-factor-levels-c-collation": ["b", "A", "a", "B", "_z", "10", "9", "Z"],
    "levels-punctuation": string.punctuation + " 0aZ",
    "levels-case-and-spaces": [*map("".join, itertools.product("aB", " -Ab", "aA")), "", "a"],
    "levels-accents": [
        *("Zürich", "zebra", "Éclair", "eclair", "côte", "coté", "côté", "cote", "Ångström"),
        *("æon", "af", "Straße", "strasse", "Øre", "Łódź", "ñu", "nz", "Ωmega", "Москва", "東京"),
        *("O\N{RIGHT SINGLE QUOTATION MARK}Brien", "O'Neil", "€5", "$5", "≤3", "<4"),
    ],
    "logical-always-true": [True, True, True],
}
_ON_NEW_DATA = {
    "levels": "y ~ f * g + o + l",
    "poly-and-scale": "y ~ poly(x, 3) + scale(`a b`) + scale(k, center=FALSE) + poly(k, 2, raw=T)",
    "factor-of-numbers": "log(`a b`) ~ 0 + factor(k):x",
    "inner-calls-are-not-remembered": "y ~ I(scale(k)^2) + I(poly(x.2, 2)) + I(k - mean(k))",
}
_REFUSED = {
    "unknown-column": ("y ~ xx", "'xx' not found", "no column 'xx'"),
    "unknown-function": ("y ~ lg(x)", "could not find function", r"function lg\(\)"),
    "number-as-a-term": ("y ~ x + 2", "invalid model formula", "2 as a term"),
    "power-of-one": ("y ~ x^1", "invalid power", "the power 1"),
    "poly-degree": ("y ~ poly(k, 5)", "less than number of unique", "number of distinct"),
    "poly-missing": ("y ~ poly(gappy, 2)", "missing values are not", "missing and infinite"),
    "arithmetic-on-text": ("y ~ log(g)", "non-numeric argument", "numbers are needed"),
    "constant-term": ("y ~ I(2)", "variable lengths differ", "has 1 values"),
}
_UPDATES = {
    "add": ("y ~ f:x + x + l", "~ . + f"),
    "drop": ("y ~ x * f * l", "~ . - x:f:l - x"),
    "square": ("y ~ x + f + log(k)", ". ~ .^2"),
    "expanded-dot": ("y ~ . - gappy", "log(k) ~ . - k + I(x^2)"),
    "no-intercept": ("y ~ f - 1", "~ . + g"),
    "to-nothing": ("y ~ x", "~ . - x"),
}

CASES = [
    *(
        matrix_case(name, formula, bundled(data), every=every)
        for name, (formula, data, every) in _ON_BUNDLED.items()
    ),
    *(matrix_case(name, formula, small) for name, formula in _ON_SMALL.items()),
    *(matrix_case(name, "~ s - 1", column(values), every=7) for name, values in _LEVELS.items()),
    matrix_case("wide", "x1 ~ .", lambda: x_and_y("wide")["x"], every=7),
    matrix_case("odd-names", "`2nd` ~ . + log(`.v`) + `größe`:`if`", _with_odd_names),
    matrix_case("unused-level-is-kept", "y ~ f + as.factor(f) + factor(f)", _with_unused_level),
    matrix_case("subset", "y ~ poly(x, 2) + gappy + factor(k) + g", small, subset=[7, 0, 0, 3, 2]),
    *(
        matrix_case(f"new-data-{name}", formula, small, newdata=unseen)
        for name, formula in _ON_NEW_DATA.items()
    ),
    matrix_case(
        "new-level",
        "y ~ g",
        small,
        newdata=lambda: small().assign(g="new"),
        expect=BothRefuse("new level", "new level 'new'"),
    ),
    matrix_case(
        "edge-mm-one-level",
        "~ s",
        column("uuu"),
        expect=BothRefuse("2 or more levels", "two or more levels"),
    ),
    *(
        matrix_case(name, formula, small, expect=BothRefuse(r_says, port_says))
        for name, (formula, r_says, port_says) in _REFUSED.items()
    ),
    matrix_case(
        "recycling",
        "y ~ I(g == c('u', 'w'))",
        small,
        expect=RAcceptsNonsense(
            "R compares odd rows with 'u' and even rows with 'w', where %in% was meant.",
            "lengths 2 and 12",
        ),
    ),
    *(update_case(name, formula, change, small) for name, (formula, change) in _UPDATES.items()),
]
