"""One measurement that fails should not cost a long run all its others."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeAlias

from parity.basics.errors import RUnavailable

Measuring: TypeAlias = Callable[[], Iterable[Any]]


def attempt(name: str, measuring: Measuring, failures: list[str]) -> Iterator[Any]:
    """The results up to any error, which is printed and adds ``name`` to ``failures``."""
    try:
        yield from measuring()
    except RUnavailable:
        raise
    except Exception:
        traceback.print_exc()
        failures.append(name)
