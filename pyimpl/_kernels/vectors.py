"""Vector operations for use inside kernels."""

from pyimpl._kernels.compiling import kernel
from pyimpl._types import Floats


@kernel(reorder_sums=True)
def dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for i in range(left.size):
        total += left[i] * right[i]
    return total


@kernel(reorder_sums=True)
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    """``target += factor * source``, without a temporary."""
    for i in range(target.size):
        target[i] += factor * source[i]
