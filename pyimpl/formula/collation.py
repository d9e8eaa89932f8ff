"""The order in which R sorts strings in an ordinary UTF-8 locale: that of ICU's root collator."""

import functools
import string
from collections.abc import Sequence
from typing import Any

# ASCII needs no Unicode tables, which take a tenth of a second to load.
_ASCII_ORDER = (
    "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" + string.digits + string.ascii_lowercase
)
_RANKS = bytes(_ASCII_ORDER.find(chr(code).lower()[0]) + 1 for code in range(256))
_IS_UPPER = bytes(chr(code).isupper() for code in range(256))
_IGNORED = bytes(code for code in range(128) if not _RANKS[code])  # control characters


def collate(strings: Sequence[str]) -> list[str]:
    """By letters, then by accents, then lower case before upper: ``_z 10 9 a A á b B Z``."""
    return sorted(strings, key=_ascii_key if "".join(strings).isascii() else _collator().sort_key)


def _ascii_key(text: str) -> bytes:
    encoded = text.encode()
    return encoded.translate(_RANKS, _IGNORED) + b"\0" + encoded.translate(_IS_UPPER, _IGNORED)


@functools.cache
def _collator() -> Any:
    from pyuca.collator import Collator_10_0_0

    collator = Collator_10_0_0()
    # Since pyuca's tables were made, Unicode has turned curly quotes into variants of plain ones.
    for plain, first_curly in (("'", 0x2018), ('"', 0x201C)):
        letter, accent, _ = collator.collation_elements(plain)[0]
        for offset in range(4):
            collator.table.add(
                [first_curly + offset], [[letter, accent, 4], [0, 0x110 + offset, 4]]
            )
    return collator
