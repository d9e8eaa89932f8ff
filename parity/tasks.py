"""Many independent tasks: in this process, or through an executor."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from parity.errors import ParityError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Workers:
    """Where tasks run. Functions, items and outcomes must pickle."""

    jobs: int = 1

    def map(self, function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """The outcomes, in the order of the items."""
        if self.jobs == 1 or len(items) < 2:
            yield from map(function, items)
            return
        with _processes(min(self.jobs, len(items))) as executor:
            try:
                yield from executor.map(function, items)
            except BrokenExecutor as error:
                raise ParityError("a worker process was killed, perhaps for its memory") from error


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    # Spawned, since a fork would copy threads' locks and share the parent's R.
    context = multiprocessing.get_context("spawn")
    executor = ProcessPoolExecutor(count, context, initializer=_use_one_core)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def _use_one_core() -> None:
    import threadpoolctl

    os.environ.update(PYIMPL_THREADS="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    threadpoolctl.threadpool_limits(1)
