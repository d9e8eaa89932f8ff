import string

from hypothesis import given
from hypothesis import strategies as st

from pyimpl.formula.collation import collate


def test_order_is_that_of_an_ordinary_locale():
    expected = ["_z", "10", "9", "a", "A", "á", "b", "B", "Z"]

    assert collate(sorted(expected)) == expected


@given(st.lists(st.text("aAbB" + string.printable + "\x01\x7f", max_size=4)))
def test_the_shortcut_for_ascii_agrees_with_the_unicode_tables(strings):
    by_tables = collate([*strings, "é"])
    by_tables.remove("é")

    assert collate(strings) == by_tables
