"""numba, with a disk cache that cannot serve stale code."""

import functools
import hashlib
import inspect
import logging
import os
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core import caching, event

# Lets sums vectorise. Unlike full fastmath, it keeps NaN, Inf and division exact.
_REORDERED_SUMS = {"reassoc", "contract"}
_decorating = threading.Lock()  # two threads may start two ports at once


def compiled(
    function: Callable[..., Any], *, reorder_sums: bool, inline: bool, allocates: bool
) -> Callable[..., Any]:
    folder = cache_folder(Path(inspect.getfile(function)).parent)
    compile_ = numba.njit(
        cache=folder is not None,
        nogil=True,
        error_model="numpy",
        fastmath=_REORDERED_SUMS if reorder_sums else False,
        # numba's own inlining would compile it with its caller's options, so LLVM does it.
        inline="always" if inline and allocates else "never",
        no_cfunc_wrapper=True,
        **({} if allocates else {"_nrt": False, "forceinline": inline}),
    )
    # numba reads the folder while it decorates, so other users of numba are unaffected.
    with _decorating:
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher = compile_(function)
            if folder is not None and not allocates:
                dispatcher._cache = _QuickCache(function)
            return dispatcher
        finally:
            numba.config.CACHE_DIR = previous


class _QuickCache(caching.FunctionCache):  # type: ignore[misc]
    """numba sets up all its compiler before it reads its cache, which takes longer than a small
    fit. Code that allocates nothing runs without that.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def cache_root() -> Path:
    """The folder that holds all compiled kernels."""
    chosen = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("rparity")
    return Path(chosen) / "kernels"


@functools.cache
def cache_folder(sources: Path) -> Path | None:
    """A folder named after every source that these kernels can call; None if none is writable.

    numba alone would miss an edit to a kernel in another file, and keep running the old code.
    """
    digest = hashlib.sha256()
    for path in sorted({*sources.glob("*.py"), *Path(__file__).parent.glob("*.py")}):
        digest.update(path.read_bytes())
    folder = cache_root() / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()  # os.access does not see a sandbox's rules
    except OSError:
        return None
    return folder


class _AnnounceCompiling(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        function = started.data["dispatcher"].py_func
        if function.__module__.startswith("pyimpl."):
            logging.getLogger("pyimpl.compiling").info("compiling %s", function.__name__)

    def on_end(self, ended: Any) -> None:
        """Only the start is of interest."""


event.register("numba:compile", _AnnounceCompiling())
