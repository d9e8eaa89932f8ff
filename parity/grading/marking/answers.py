"""One answer of an assignment, and what is found out about a student's value for it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from parity.grading.marking.causes import CAUSES, Known
from parity.grading.marking.problems import Problem

PENALISED = ("ridge", "lasso")
COMPONENTS = ("pcr", "pls")
SEARCHES = ("exhaustive", "forward", "backward")
CRITERIA = ("cp", "bic", "adjr2", "test_mse")


@dataclass(frozen=True, eq=False)
class Answer:
    """The keys of ``[answers.ID]``, which docs/assignments.md describes."""

    id: str
    kind: str
    ask: str = ""
    points: float = 1
    hidden: bool = False
    accept: tuple[str, ...] = ()
    reject: tuple[str, ...] = ()
    method: str = ""
    at: str | float | None = None
    rows: str = "all"
    criterion: str = ""
    scale: bool = True
    x: str = ""
    y: str = ""
    beta: str = ""
    powers: int = 0
    terms: tuple[int, ...] = ()
    seed: str = ""
    shape: tuple[int, ...] = ()
    between: tuple[float, ...] = ()
    zeros: int = 0
    instead: str = ""
    differs_from: str = ""
    among: tuple[str, ...] = ()
    expected: tuple[float, ...] = ()
    # The task's data, then its accepted alternatives, each under the variants that name it.
    problems: tuple[tuple[tuple[str, ...], Problem], ...] = ()
    variants: Mapping[str, str] = field(default_factory=dict)  # the alternatives' messages

    @property
    def is_curve(self) -> bool:
        """Whether it has a value for each size of model."""
        sized = self.method in COMPONENTS + SEARCHES
        return sized and self.at is None and self.kind != "tuning"

    @property
    def grid_names(self) -> tuple[str, ...]:
        """Where a student may leave the lambdas that they used. R's driver leaves the last."""
        names = (f"{self.method}_grid", "lambda_grid", "grid", f"fitted_{self.method}_grid")
        return names if self.method in PENALISED else ()

    @property
    def test_name(self) -> str:
        """Where a student may leave the test rows of this split."""
        return self.id.replace("train", "test") if "train" in self.id else f"{self.id}_test"

    def cause(self, name: str) -> Known:
        known = Known(self.variants[name]) if name in self.variants else CAUSES[name]
        if name in self.accept or name in self.reject:
            return replace(known, mistake=name in self.reject, leak=False, review=False)
        return known

    def mistakes(self, causes: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in causes if self.cause(name).mistake)


@dataclass(frozen=True)
class Finding:
    """Without causes, the answer is correct."""

    causes: tuple[str, ...] = ()
    hint: str = ""
    expected: str = ""
    explained: bool = True
    doubtful: bool = False  # a person must look
    missing: bool = False


def unexplained(hint: str, expected: str = "") -> Finding:
    return Finding(hint=hint, expected=expected, explained=False, doubtful=True)


def impossible(hint: str) -> Finding:
    return Finding(("impossible_value",), hint)
