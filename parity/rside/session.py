"""Asking R a question."""

import functools
import os
import threading
import time
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from parity.basics.errors import ParityError, RError, RStopped, RWarning
from parity.basics.settings import seconds_from
from parity.processes.worker import Stopped
from parity.rside.choice import chosen_r, with_install_advice
from parity.rside.process import WorkerProcess, last_words
from parity.rside.trace import (
    Trace,
    changes_loading,
    named_packages,
    possible_paths,
    with_sourced_files,
)
from parity.values.decoding import decode
from parity.values.encoding import encode
from parity.values.nodes import DTYPES, Node, map_numbers

DEFAULT_TIMEOUT = 120.0
_GRACE_SECONDS = 60  # the worker itself stops a late call
_MOST_WORKERS = 5  # each takes 100 to 300 MB


@dataclass(frozen=True)
class Question:
    """R code, and the variables that it finds defined."""

    code: str
    inputs: Mapping[str, Any] = field(default_factory=dict)

    @functools.cached_property
    def nodes(self) -> dict[str, Node]:
        return {name: encode(value, name) for name, value in self.inputs.items()}

    @classmethod
    def from_nodes(cls, code: str, nodes: dict[str, Node]) -> "Question":
        """With inputs that are already as R will see them."""
        question = cls(code)
        vars(question)["nodes"] = nodes
        return question


@dataclass(frozen=True)
class Answer:
    """The value of the code's last expression, or its error."""

    node: Node
    error: str | None
    warnings: tuple[str, ...]
    provenance: dict[str, Any]  # versions of R, its packages and BLAS; the sampler; the collation
    trace: Trace = field(default_factory=Trace)  # what else a live answer depended on
    # How far each part's entries move when the inputs change in their last bit, if that is known.
    noise: dict[str, Node] | None = None

    @functools.cached_property
    def value(self) -> Any:
        self.raise_if_failed()
        return decode(self.node)

    def raise_if_failed(self) -> None:
        if self.error is not None:
            warned = "".join(f"\nR also warned: {warning}" for warning in self.warnings)
            raise RError(f"R raised an error: {with_install_advice(self.error)}{warned}")

    def issue_warnings(self, *, stacklevel: int) -> None:
        """R's warnings as Python's. ``stacklevel`` counts from the caller."""
        for message in self.warnings:
            warnings.warn(message, RWarning, stacklevel=stacklevel + 1)


class StoppedPartway(RStopped):
    """``reached`` is the last number that the driver gave to ``note_reached``."""

    def __init__(self, message: str, reached: int) -> None:
        super().__init__(message)
        self.reached = reached


class Session:
    """R, ready for calls. Each runs in a fresh copy of a worker that has its packages loaded.

    A loaded package changes R (it registers methods), so a call gets a worker with just the
    packages that its code names. Its answer then depends on no other call.
    """

    def __init__(self) -> None:
        self.worker: WorkerProcess | None = None  # the one used last
        self._workers: dict[tuple[str, ...], WorkerProcess] = {}
        self._installed: set[str] | None = None
        self._lock = threading.Lock()

    def ask(self, question: Question, *, timeout: float | None = None) -> Answer:
        """Run the code in a fresh R. An error in R is part of the answer."""
        if not isinstance(question.code, str):
            raise ParityError(f"R code must be a string, not {type(question.code).__name__}")
        if "\0" in question.code:
            raise ParityError("the R code has a NUL character (\\0), which R cannot hold")
        code, seconds = (
            question.code.replace("\r\n", "\n"),
            timeout or seconds_from("PARITY_R_TIMEOUT", DEFAULT_TIMEOUT),
        )
        whole, started = with_sourced_files(code), time.time()
        details = code, possible_paths(whole, question.nodes.values()), started
        nodes = self._in_a_copy("answer", details, whole, question, seconds)
        trace = Trace.from_notes(nodes["notes"], named=named_packages(whole), started=started)
        provenance = decode(nodes["provenance"])
        return Answer(
            node=nodes.get("value", {"type": "NULL"}),
            error=" ".join(nodes["error"]["data"]) if "error" in nodes else None,
            warnings=tuple(nodes["warnings"]["data"]),
            provenance={"R": provenance["R"], "packages": trace.direct_versions()} | provenance,
            trace=trace,
        )

    def confined(
        self, driver: str, arguments: Any, *, like: Question, seconds: float, series: str = ""
    ) -> dict[str, Node]:
        """Call R code that may not act on the world, in an R that is set up for a question.

        ``driver`` ends in a function, which gets the arguments and returns a named list of nodes.
        It sees the worker's own functions, and leaves nothing among the global variables.
        Calls that name one ``series``, and have one driver, share a copy of R while it lives.
        """
        details = driver, map_numbers(encode(arguments), _to_bytes)
        return self._in_a_copy("confined", details, like.code, like, seconds, series)

    def _in_a_copy(
        self,
        task: str,
        details: tuple[Any, ...],
        code: str,
        question: Question,
        seconds: float,
        series: str = "",
    ) -> dict[str, Node]:
        inputs = {name: map_numbers(node, _to_bytes) for name, node in question.nodes.items()}
        request = "call", task, (inputs, str(Path.cwd()), *details), seconds, series
        with self._lock:
            self.worker = self._worker_for(() if changes_loading(code) else named_packages(code))
            reply = self.worker.ask(request, seconds + _GRACE_SECONDS)
        if "answer" not in reply:
            reached = reply.pop("reached", 0)
            words = last_words(Stopped(seconds, **reply))
            raise StoppedPartway(words, reached) if reached else RStopped(words)
        return {key: map_numbers(node, _from_bytes) for key, node in reply["answer"].items()}

    def _worker_for(self, named: Sequence[str]) -> WorkerProcess:
        worker = None
        if self._installed is None:
            worker = WorkerProcess(chosen_r())
            self._installed = set(worker.ask(("installed",), DEFAULT_TIMEOUT))
        packages = tuple(name for name in named if name in self._installed)
        if (ready := self._workers.pop(packages, None)) and ready.running:
            worker = ready
        else:
            worker = worker or WorkerProcess(chosen_r())
            worker.ask(("preload", list(packages)), DEFAULT_TIMEOUT)
        self._workers[packages] = worker
        if len(self._workers) > _MOST_WORKERS:
            self._workers.pop(next(iter(self._workers))).kill()
        return worker

    def close(self) -> None:
        for worker in self._workers.values():
            worker.kill()


def shared_session() -> Session:
    """This process's one R."""
    return _session_for(os.getpid(), os.environ.get("PARITY_R"), os.environ.get("PARITY_HOME"))


@functools.lru_cache(maxsize=1)
def _session_for(*circumstances: object) -> Session:
    return Session()


def r(code: str, /, *, timeout: float | None = None, **inputs: Any) -> Any:
    """Run R code in a fresh R, and return its last value.

    Parameters
    ----------
    code : str
        Any R code. It runs in the current folder, and sees nothing of earlier calls.
    timeout : float, optional
        Seconds that the call may take. Default: ``PARITY_R_TIMEOUT``, or 120.
    **inputs
        The code's variables: numbers, text, arrays, data frames, dicts, lists, or objects that
        came from R.

    Returns
    -------
    object
        A number, an array, a Series, a data frame, a Categorical, a list or a dict. A fitted
        model is a dict of its parts, with ``r_class``. R's warnings are issued as ``RWarning``.

    Raises
    ------
    RError
        If the code raises an error.
    RStopped
        If R quits, crashes or runs out of time.

    Examples
    --------
    >>> fit = r("lm(y ~ x)", x=[1, 2, 3], y=[2.0, 4.5, 6.0])
    >>> fit.r_class
    ('lm',)
    >>> r("nobs(fit)", fit=fit)
    3
    """
    answer = shared_session().ask(Question(code, inputs), timeout=timeout)
    answer.issue_warnings(stacklevel=2)
    return answer.value


def _to_bytes(data: Any, kind: str) -> bytes:
    return data.astype(DTYPES[kind], copy=False).tobytes()


def _from_bytes(data: bytes, kind: str) -> Any:
    return np.frombuffer(data, DTYPES[kind])
