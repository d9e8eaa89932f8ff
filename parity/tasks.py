"""Many independent tasks: in this process, or through an executor."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from parity.cluster import dask_executor, with_the_same_code
from parity.errors import ParityError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Workers:
    """Where tasks run. Functions, items and outcomes must pickle."""

    jobs: int = 1
    scheduler: str | None = None  # a Dask cluster's address; its workers share no disk with us

    def map(self, function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
        """The outcomes, in the order of the items."""
        if self.scheduler:
            function, pool = with_the_same_code(function), dask_executor(self.scheduler)
        elif self.jobs > 1 and len(items) > 1:
            pool = _processes(min(self.jobs, len(items)))
        else:
            yield from map(function, items)
            return
        with pool as executor:
            yield from executor.map(function, items)


@contextmanager
def _processes(count: int) -> Iterator[Executor]:
    # Spawned, since a fork would copy threads' locks and share the parent's R.
    context = multiprocessing.get_context("spawn")
    executor = ProcessPoolExecutor(count, context, initializer=_use_one_core)
    try:
        yield executor
    except BrokenExecutor as error:
        raise ParityError("a worker process was killed, perhaps for its memory") from error
    finally:
        executor.shutdown(cancel_futures=True)


def _use_one_core() -> None:
    import threadpoolctl

    os.environ.update(PYIMPL_THREADS="1", OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1")
    threadpoolctl.threadpool_limits(1)
