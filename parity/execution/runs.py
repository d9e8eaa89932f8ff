"""What comes of running a script."""

from dataclasses import dataclass, field
from enum import StrEnum

from parity.values.nodes import Node


class Ending(StrEnum):
    FINISHED = "finished"
    ERROR = "error"  # some code failed
    EXITED = "exited"  # q() or sys.exit
    TIME = "time"
    MEMORY = "memory"
    CRASHED = "crashed"
    NOT_RUN = "not_run"  # an unreadable file, or no R


@dataclass(frozen=True)
class Unreadable:
    """A variable that exists but is no plain value: a function, say, or a huge array."""

    reason: str  # completes "it is ...": "an object of class cv.glmnet"
    is_too_large: bool = False  # so a higher limit would let it be read


@dataclass(frozen=True)
class FailedStatement:
    where: str  # "hw.Rmd", or "hw.ipynb, code cell 3"
    line: int  # in the user's own file, or in that cell
    message: str

    def __str__(self) -> str:
        return f"{self.where}, line {self.line}: {self.message}"


@dataclass
class ScriptRun:
    """It is the script's own word: plain data, and none of it trusted."""

    values: dict[str, Node | Unreadable] = field(default_factory=dict)  # those that exist
    notes: list[tuple[str, Node | Unreadable]] = field(default_factory=list)  # from the hook
    errors: list[FailedStatement] = field(default_factory=list)
    ending: Ending = Ending.NOT_RUN
    message: str = ""  # why it was cut short, if no statement's error says so
    absent: list[str] = field(default_factory=list)  # libraries that it asked for in vain
    output: str = ""  # the end of what it printed
