"""Names for the types that the ports share."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Labels: TypeAlias = pd.Index

MatrixLike: TypeAlias = pd.DataFrame | ArrayLike
VectorLike: TypeAlias = pd.Series | ArrayLike
# Rows or columns: labels, a mask, or integer positions from 0.
Selection: TypeAlias = str | int | Sequence[Any] | NDArray[Any] | pd.Series | pd.Index
