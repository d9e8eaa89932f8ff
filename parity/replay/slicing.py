"""The statements that some variables come from, as far as the text shows."""

import re
from collections.abc import Collection, Iterable, Sequence, Set
from typing import Protocol

from parity.replay.dependencies import Usage


class Setting(Protocol):
    """A statement, and the variables that it may give another value."""

    @property
    def usage(self) -> Usage: ...

    @property
    def sets(self) -> Set[str]: ...


def slice_for(
    names: Iterable[str], statements: Sequence[Setting], always: Collection[int] = ()
) -> tuple[int, ...]:
    """The positions of those behind the last values of ``names``, and behind those in ``always``.

    A function reads its global variables where it is called.
    """
    functions = {name: it.usage for it in statements if it.usage.is_function for name in it.sets}
    wanted, kept = set(names), []
    for at, statement in reversed(list(enumerate(statements))):
        if at in always or statement.sets & wanted:
            kept.append(at)
            reads, seen = _reads(statement.usage), set[str]()
            while called := (reads & functions.keys()) - seen:
                seen |= called
                reads = reads.union(*(_reads(functions[name]) for name in called))
            wanted = (wanted - statement.usage.assigns) | reads
    return tuple(reversed(kept))


def _reads(usage: Usage) -> set[str]:
    """A formula in a string names variables too, and so does ``get("x")``."""
    by_name = bool(usage.calls & {"get", "mget", "do.call"})
    texts = (text for text in usage.texts if by_name or "~" in text)
    return {*usage.reads, *(word for text in texts for word in re.findall(r"\w+", text))}
