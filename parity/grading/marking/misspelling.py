"""Telling a student that a missing answer stands under nearly the right name."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from parity.execution.chunks import Chunk
from parity.grading.marking.answers import Judgement
from parity.grading.statements import assigned


def with_misspelt_names(
    judged: Mapping[str, Judgement], code: Sequence[Chunk], variables: Collection[str]
) -> Mapping[str, Judgement]:
    """``test.mse``, ``Test_MSE`` and ``testMse`` are all taken for an attempt at ``test_mse``."""
    missing = [name for name, judgement in judged.items() if judgement.missing]
    own = assigned("\n".join(chunk.code for chunk in code)) if missing else set()
    others = {_letters(name): name for name in sorted(own.difference(variables))}
    return {**judged} | {
        name: replace(judged[name], hint=f"You wrote `{other}`. The answer's name is `{name}`.")
        for name in missing
        if name not in own and (other := others.get(_letters(name)))
    }


def _letters(name: str) -> str:
    return re.sub("[._]", "", name.lower())
