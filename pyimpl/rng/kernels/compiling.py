"""The decorator for loops that allocate nothing."""

from typing import Any

from pyimpl._kernels.compiling import F, kernel


def stream_kernel(function: F) -> F:
    """A kernel without reference counting, which would cost ten times as much as each draw."""
    compiled: Any = kernel()(function)
    compiled.targetoptions["_nrt"] = False
    return compiled
