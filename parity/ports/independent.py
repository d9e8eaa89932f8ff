"""The columns that R's ``lm`` keeps."""

from typing import Any

import numpy as np

_ALIASED = 1e-7  # lm's tolerance


def independent_columns(design: Any) -> list[int]:
    """From left to right, those that the earlier ones do not span."""
    kept: list[int] = []
    for at, column in enumerate(design.T):
        basis = np.linalg.qr(design[:, kept]).Q
        if np.linalg.norm(column - basis @ (basis.T @ column)) > _ALIASED * np.linalg.norm(column):
            kept.append(at)
    return kept
