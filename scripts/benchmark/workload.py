"""One row of the benchmark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from parity.comparison.rules import Rule


@dataclass(frozen=True)
class Workload:
    """A public call and its R original. Each module of ``workloads`` lists some in WORKLOADS."""

    name: str
    inputs: Callable[[], dict[str, Any]]
    python: Callable[..., Any]  # timed; called with the inputs that it names
    r: str  # timed inside R; its value becomes `fit`
    # The same quantities from both sides' results, to check agreement. These are not timed.
    python_quantities: Callable[[Any], Mapping[str, Any]]
    r_quantities: str
    r_setup: str = ""  # not timed: library(), as.matrix()
    rules: Sequence[Rule] = field(default=())
    target: float = 2  # times R's speed
