import itertools
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyimpl import InputError
from pyimpl.formula import parse_terms


def test_dot_means_the_columns_that_the_response_leaves():
    terms = parse_terms("log(y) ~ . - b - 1", ["a", "y", "b", "c d"])

    assert (terms.response, terms.labels, terms.intercept) == ("log(y)", ["a", "`c d`"], False)


def test_adding_and_dropping_rewrite_the_formula():
    terms = parse_terms("y ~ a * b")
    scope = parse_terms("~ log(c)")

    assert str(terms.drop(("b", "a"))) == "y ~ a + b"
    assert str(terms.add(("log(c)",), scope)) == "y ~ a + b + log(c) + a:b"
    assert str(terms.with_terms([])) == "y ~ 1"
    assert terms.labels == ["a", "b", "a:b"]


def test_terms_pickle():
    assert pickle.loads(pickle.dumps(parse_terms("y ~ a/I(-b^2)"))).labels == ["a", "a:I(-b^2)"]


@given(st.integers(1, 6), st.integers(2, 8))
def test_a_power_gives_every_combination_in_order(count, power):
    names = "abcdef"[:count]
    expected = [c for size in range(1, power + 1) for c in itertools.combinations(names, size)]

    assert list(parse_terms(f"~ ({'+'.join(names)})^{power}").terms) == expected


def test_a_long_sum_is_not_nested():
    names = [f"x{number}" for number in range(20_000)]

    assert parse_terms("y ~ " + " + ".join(names)).labels == names


@pytest.mark.parametrize(
    "formula", ["~ .^9", "~ .:.:.", "~ " + "*".join("abcdefghijklmnopqrstuvw")]
)
def test_the_number_of_terms_is_limited(formula):
    with pytest.raises(InputError, match="limit"):
        parse_terms(formula, range(2000))
