"""Kernels for the innermost loops."""

from collections.abc import Callable
from typing import Any, TypeVar

from pyimpl._kernels import kernel

F = TypeVar("F", bound=Callable[..., Any])


def leaf(*, reorder_sums: bool = False, inline: bool = False) -> Callable[[F], F]:
    """A kernel that allocates nothing, compiled without counting references to its arrays.

    On small data that counting takes longer than the arithmetic.
    """

    def decorate(function: F) -> F:
        compiled: Any = kernel(reorder_sums=reorder_sums)(function)
        getattr(compiled, "targetoptions", {}).update(_nrt=False, forceinline=inline)
        return compiled

    return decorate
