"""Independent pieces of one fit (folds, resamples, branches of a search) on all cores."""

import contextvars
import functools
import importlib
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from pyimpl._errors import InputError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Held while the cores are in use: a nested or concurrent map then runs on its own thread alone.
_cores = threading.Lock()
# Held while BLAS is limited. The limit is the whole process's, so only its first user sets it.
_limited = threading.Lock()


@contextmanager
def one_blas_thread(*, when: bool = True, scipy: bool = True) -> Iterator[None]:
    """Within this, no core is oversubscribed, and sums are the same for any number of cores.

    A caller that does without ``scipy``'s own BLAS is spared its import.
    """
    if not when or not _limited.acquire(blocking=False):
        yield
        return
    try:
        with _blas(scipy).limit(limits=1):
            yield
    finally:
        _limited.release()


def thread_count() -> int:
    """``PYIMPL_THREADS`` if it is set, otherwise the cores that this process may use."""
    chosen = os.environ.get("PYIMPL_THREADS")
    if not chosen:
        return (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
    if not chosen.isdecimal() or int(chosen) < 1:
        raise InputError(f"PYIMPL_THREADS must be a whole number from 1, not {chosen!r}")
    return int(chosen)


def thread_map(
    function: Callable[[Item], Outcome], items: Iterable[Item], *, worthwhile: bool = True
) -> list[Outcome]:
    """``[function(item) for item in items]``, on threads if the work is ``worthwhile``.

    Starting the threads costs about 0.2 ms, and only code that releases the GIL gains from them.
    """
    if not worthwhile or not _cores.acquire(blocking=False):
        return [function(item) for item in items]
    try:
        with one_blas_thread():
            return _run_on_pool(function, list(items))
    finally:
        _cores.release()


def _run_on_pool(function: Callable[[Item], Outcome], items: list[Item]) -> list[Outcome]:
    count = min(thread_count(), len(items))
    if count < 2:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(count)
    try:
        # The context carries numpy's error state.
        futures = [pool.submit(contextvars.copy_context().run, function, item) for item in items]
        return [future.result() for future in futures]
    finally:
        pool.shutdown(cancel_futures=True)


@functools.cache
def _blas(scipy: bool) -> ThreadpoolController:
    if scipy:
        importlib.import_module("scipy.linalg")  # loads its BLAS, so that it is controlled too
    return ThreadpoolController().select(user_api="blas")
