"""Which of a student's labels is which of the key's."""

import functools
import re
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from parity.comparison.labels import label_order
from parity.grading.keys.dates import are_one_period, is_date
from parity.grading.keys.grids import plain_text

MOST_RESPELT = 200  # labels

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+(?:\.\d+)?|[^\W_]+")
_SAME_WORDS = {
    "0": "no false control ctrl placebo pre before",
    "1": "yes true treated treatment treat trt post after",
    "female": "f woman women girl girls females",
    "male": "m man men boy boys males",
    "lower": "lwr low lo lb ll lcl 2.5",
    "upper": "upr high hi ub ul ucl 97.5",
}
_MEANINGS = {word: one for one, words in _SAME_WORDS.items() for word in (one, *words.split())}
_DENIED = re.compile(r"\b(?:(?:no[tn]?|without)[ _.-]|non(?!e\b))[a-z]+|\bun[a-z]+ed\b", re.I)


def are_numbers(labels: tuple[str, ...]) -> bool:
    return all(label.isdecimal() for label in labels)


@functools.lru_cache(maxsize=256)
def paired(own: tuple[str, ...], wanted: tuple[str, ...], loosely: bool = True) -> NDArray[np.intp]:
    """Where each of the key's labels stands among the student's, or -1."""
    sides = (np.array([name.strip() for name in side], dtype=object) for side in (own, wanted))
    order = label_order(*sides, terms=True)
    is_short = len(own) < MOST_RESPELT
    for is_like in (_are_spelt_alike, _starts_alike) * is_short:
        order = _with_more(order, own, wanted, is_like)
    # Except among dates, a loose likeness must pair all that is left, or one of two classes.
    loose = are_one_period, _share_their_words, _mean_the_same, _abbreviates
    for is_like in loose * (is_short and loosely):
        more = _with_more(order, own, wanted, is_like)
        if is_like is _mean_the_same and len(own) == len(wanted) == 2 and more.max() >= 0:
            more[more < 0] = 1 - more.max()
        are_dates = is_like is are_one_period and all(map(is_date, (*own, *wanted)))
        order = more if are_dates or (more >= 0).all() else order
    order.flags.writeable = False
    return order


def _with_more(
    order: NDArray[np.intp],
    own: tuple[str, ...],
    wanted: tuple[str, ...],
    is_like: Callable[[str, str], bool],
) -> NDArray[np.intp]:
    order, spare = order.copy(), set(range(len(own))) - set(order.tolist())
    for place in np.flatnonzero(order < 0):
        if len(like := [at for at in spare if is_like(own[at], wanted[place])]) == 1:
            order[place] = like[0]
            spare.remove(like[0])
    return order


def _are_spelt_alike(one: str, other: str) -> bool:
    return bool(plain_text(one) == plain_text(other))


def _starts_alike(one: str, other: str) -> bool:
    """As ``sens`` and ``sensitivity`` do, and not ``PC1`` and ``PC10``."""
    short, long = sorted(map(plain_text, (one, other)), key=len)
    return len(short) > 2 and long.startswith(short) and long[len(short) :].isalpha()


def _abbreviates(one: str, other: str) -> bool:
    short, long = sorted((one.casefold(), other.casefold()), key=len)
    return short.isalpha() and long.startswith(short)


def _share_their_words(one: str, other: str) -> bool:
    """As ``mean_north`` and ``North`` do, or ``4 cyl`` and ``4``."""
    few, many = sorted((set(_words(one)), set(_words(other))), key=len)
    return bool(few) and few <= many and not (is_date(one) or is_date(other))


def _mean_the_same(one: str, other: str) -> bool:
    """As ``Control (pre)`` and ``0:FALSE`` do."""
    return bool(own := _meanings(one)) and own == _meanings(other)


def _meanings(label: str) -> list[str]:
    """``Not treated`` has one, and ``untreated:post`` has two."""
    words = _words(_DENIED.sub("no", label))
    return [_MEANINGS[word] for word in words if word in _MEANINGS]


def _words(label: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(label)]
