import pytest

from pyimpl import InputError
from pyimpl.formula.expressions import number_text
from pyimpl.formula.parser import MAX_LENGTH, MAX_NESTING, parse_formula


@pytest.mark.parametrize(
    ("typed", "deparsed"),
    [
        ("I( x**2 )", "I(x^2)"),
        ("poly(x,3,raw=TRUE)", "poly(x, 3, raw = TRUE)"),
        ("I(a%in%b|a %% b<=-1)", "I(a %in% b | a%%b <= -1)"),
        ("`a`+`a b`+`if`", "a + `a b` + `if`"),
        ("I(s=='a\"b')", 'I(s == "a\\"b")'),
        ("a +  # why\n  b", "a + b"),
    ],
)
def test_text_is_spelt_as_r_deparses_it(typed, deparsed):
    assert parse_formula(f"y ~ {typed}").right.text == deparsed


@pytest.mark.parametrize(
    ("value", "text"),
    [(1e5, "1e+05"), (110000.0, "110000"), (1e-4, "1e-04"), (0.00012, "0.00012"), (-0.0, "0")],
)
def test_numbers_take_the_shorter_notation(value, text):
    assert number_text(value) == text


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("", "ends too early"),
        ("y", "expected '~'"),
        ("y = x", "expected '~'"),
        ("y ~ x +", "ends too early"),
        ("y ~ log(x", r"expected '\)'"),
        ("y ~ x ~ z", "unexpected '~'"),
        ("y ~ home runs", "backticks"),
        ("y ~ `home runs", "never closed"),
        ("d$y ~ d$x", "name the column alone"),
        ("y ~ I(x<-1)", "negative number"),
        ("y ~ I(0 < x < 1)", "join two comparisons"),
        (None, "must be text"),
        (["y ~ x"], "must be text"),
    ],
)
def test_bad_syntax_names_its_cause(formula, message):
    with pytest.raises(InputError, match=message):
        parse_formula(formula)


@pytest.mark.parametrize("opening", ["(", "-", "log(", "x^"])
def test_nesting_is_limited(opening):
    with pytest.raises(InputError, match=f"limit of {MAX_NESTING}"):
        parse_formula("y ~ " + opening * 5000 + "x")


def test_length_is_limited():
    with pytest.raises(InputError, match="longer than the limit"):
        parse_formula("y ~ " + "x" * MAX_LENGTH)
