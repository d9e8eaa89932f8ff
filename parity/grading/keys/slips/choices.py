"""Slips in how a student's own choice is used."""

from collections.abc import Iterator

from parity.grading.keys.key import Key
from parity.grading.keys.slips.slip import Rank, Slip, comes_out, of_choice

_OF_A_LEVEL = {
    "2 * {} - 1": "with the quantile of a one-sided interval or test, where both tails count",
    "(1 + {}) / 2": "if the tail's probability is halved once too often, as for a two-sided test",
    "1 - {}": "with one minus the {} that you report",
}
_OF_ANY_NUMBER = {
    "{} / 2": "with half the {} that you report",
    "2 * {}": "with twice the {} that you report",
    "1 / {}": "with the reciprocal of the {} that you report",
    "{} / 100": "if the {} that you report is taken for a percentage",
}


def choice_slips(key: Key) -> Iterator[Slip]:
    for name, own in key.own.items():
        if own.cells.size > 1 or not own.is_numeric:
            continue
        for sign, word in [("+", "more"), ("-", "less")] * own.is_whole:
            cause = comes_out("choice_off_by_one", f"with one {word} than the {name} you report")
            yield of_choice(key, name, f"{{}} {sign} 1", cause)
        forms = _OF_ANY_NUMBER | (_OF_A_LEVEL if 0 < own.cells[0] < 1 else {})
        for form, how in forms.items():
            cause = comes_out("choice_not_used", how.format(name))
            yield of_choice(key, name, form, cause, Rank.ANY if own.is_whole else Rank.USUAL)
        for value in range(1, 11) if own.is_whole else (0.5, 0.95, 0.05):
            yield in_place_of_choice(key, name, value, Rank.ANY if own.is_whole else Rank.USUAL)


def in_place_of_choice(key: Key, name: str, number: float, rank: Rank) -> Slip:
    cause = comes_out("choice_not_used", f"with {number:.12g}, and not the {name} you report")
    return of_choice(key, name, f"{number:.12g}", cause, rank)
