"""R's names for functions and their arguments, as pyimpl spells them."""

import keyword
import re
from collections.abc import Mapping
from typing import Any


def snake_case(name: str) -> str:
    """pyimpl's name for one of R's, such as createFolds, penalty.factor or lambda."""
    spelt = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name).replace(".", "_")
    return f"{spelt}_" if keyword.iskeyword(spelt) else spelt


def keywords(options: Mapping[str, Any]) -> dict[str, Any]:
    return {snake_case(name): value for name, value in options.items()}
