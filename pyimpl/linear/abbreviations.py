"""R's ``abbreviate``, with which ``influence.measures`` names its columns.

As R's help page describes it: characters go from the end, first lower-case vowels, then other
lower-case letters, then anything. A word keeps its first character. So ``Sepal.Width`` loses its
vowels to become ``Spl.Wdth``, and then four consonants to become ``Sp.W``. Names that end up alike
are given one more character, until they differ.
"""

from collections import Counter
from collections.abc import Sequence
from string import ascii_lowercase

_LENGTH = 4
_VOWELS = "aeiouàáãäåèéêëìíîïòóôõöøùúûüāăąēĕėĘěĩīĭįıōŏőũūŭůűų"  # noqa: RUF001 (found by trying R)


def abbreviate(names: Sequence[str]) -> list[str]:
    short = {name: _shortened(name, _LENGTH) for name in names}
    for length in range(_LENGTH + 1, max(map(len, names), default=0) + 1):
        counts = Counter(short.values())
        short |= {name: _shortened(name, length) for name in short if counts[short[name]] > 1}
    return [short[name] for name in names]


def _shortened(name: str, length: int) -> str:
    if len(name := name.strip(" ")) <= length:
        return name
    words = [list(word) for word in name.split(" ")]
    excess = sum(map(len, words)) - length
    vowels = _VOWELS if name.isascii() else _VOWELS + "."  # as R treats such names
    # Of vowels, and of lower-case letters, those that end a word go first.
    for can_go, only_last in [
        (vowels, True),
        (vowels, False),
        (ascii_lowercase, True),
        (ascii_lowercase, False),
        (name, False),
    ]:
        for word in reversed(words):
            for place in range(len(word) - 1, 0, -1):
                if excess > 0 and word[place] in can_go:
                    del word[place]
                    excess -= 1
                elif only_last:
                    break
    return "".join(map("".join, words))
