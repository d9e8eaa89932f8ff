"""Compiled loops: the decorator, and the vector operations that several ports share.

Importing this package imports numba, so ports import their kernels inside the function that runs
them. A port keeps its kernels in a ``kernels`` folder that imports only from itself and from here.
"""

from pyimpl._kernels.compiling import kernel

__all__ = ["kernel"]
