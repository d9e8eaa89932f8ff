"""The order in which R sorts strings in an ordinary UTF-8 locale."""

from collections.abc import Sequence


def collate(strings: Sequence[str]) -> list[str]:
    return sorted(strings, key=lambda string: (string.lower(), string.swapcase()))
