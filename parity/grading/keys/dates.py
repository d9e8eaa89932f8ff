"""Days, months, quarters and weekdays, as people write them in labels and answers."""

import calendar
import datetime
import functools
import re

MONTHS = tuple(calendar.month_name)[1:]
_NAMES = {
    name[:length].lower(): name
    for name in (*MONTHS, *calendar.day_name)
    for length in (3, 4, len(name))
}
_MONTH_NUMBERS = {name: at for at, name in enumerate(MONTHS, 1)}
_FORMS = {
    "%Y-%m-%d": ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %B %Y", "%B %d %Y", "%Y %B %d"),
    "%Y-%m": ("%Y %m", "%m %Y", "%B %Y", "%Y %B"),
}
_MIDNIGHT = re.compile(r"[ T]00:00:00(\+00:00)?$")
_HAS_A_YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")
_QUARTER = re.compile(r"(\d{4})?[ -]?Q(?:tr|uarter)? ?([1-4])[ -]?(\d{4})?", re.IGNORECASE)
_ISO = re.compile(r"(\d{4})-(\d\d)(?:-(\d\d))?")


@functools.lru_cache(maxsize=4096)
def date_spelling(text: str) -> str:
    """``22/01/2023`` is ``2023-01-22``. ``02/01/2023`` may be either of two days, and stays."""
    if text.lower() in _NAMES:
        return _NAMES[text.lower()]
    if found := _QUARTER.fullmatch(text):
        return f"{found[1] or found[3] or ''}Q{found[2]}"
    if len(text) > 30 or not _HAS_A_YEAR.search(text) or text.count(".") == 1:
        return text
    parts = re.split(r"[-/., ]+", _MIDNIGHT.sub("", text))
    spaced = " ".join(_NAMES.get(part.lower(), part) for part in parts)
    read = {_read(spaced, form, iso) for iso, forms in _FORMS.items() for form in forms} - {""}
    return read.pop() if len(read) == 1 else text


def _read(text: str, form: str, iso: str) -> str:
    try:
        return datetime.datetime.strptime(text, form).strftime(iso)
    except ValueError:
        return ""


def is_date(label: str) -> bool:
    spelt = date_spelling(label)
    return bool(spelt.lower() in _NAMES or _ISO.fullmatch(spelt) or _QUARTER.fullmatch(spelt))


def month_number(text: str) -> int | None:
    return _MONTH_NUMBERS.get(date_spelling(text))


def are_one_period(one: str, other: str) -> bool:
    """``2023-03-31`` may label ``2023-03``, ``March``, ``3`` or ``2023Q1``, and not ``2024-03``."""
    own, others = _periods(one), _periods(other)
    return own[0] in others or others[0] in own


@functools.lru_cache(maxsize=4096)
def _periods(label: str) -> tuple[str, ...]:
    """What it names, and then the other names of periods that it may stand for."""
    spelt = date_spelling(label)
    if number := _MONTH_NUMBERS.get(spelt):
        return spelt, str(number)
    if found := _QUARTER.fullmatch(spelt):
        return spelt, f"Q{found[2]}", found[2]
    if not (found := _ISO.fullmatch(spelt)) or not 1 <= (month := int(found[2])) <= 12:
        return (spelt.lstrip("0") or spelt,)
    if found[3] and found[3] != "01" and not _ends_a_month(spelt):
        return (spelt,)
    year, quarter = found[1], f"Q{(month + 2) // 3}"
    return spelt[:7], MONTHS[month - 1], str(month), year + quarter, quarter, year


def _ends_a_month(day: str) -> bool:
    return not _read(f"{day[:8]}{int(day[8:]) + 1}", "%Y-%m-%d", "%d")
