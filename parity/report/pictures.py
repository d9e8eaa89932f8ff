"""Small SVG plots with both sides overlaid. The page's style sheet colours them."""

import re
from typing import Any

import numpy as np

from parity.comparison.gaps import Gap

WIDTH, HEIGHT = 320, 160
_MOST_POINTS, _MOST_LINES, _MOST_CELLS = 40, 12, 900
_CURVES = re.compile(r"cvm|rmsep|sdev|bic|dev_ratio|RMSE", re.IGNORECASE)


def picture(gap: Gap) -> dict[str, Any] | None:
    """SVG path data for R and for Python, where a picture says more than the table."""
    pair = gap.pair
    if pair is None or pair.reference.dtype == object or gap.entries < 3:
        return None
    reference, candidate = pair.reference, pair.candidate
    name = gap.quantity.rpartition("$")[2]
    if reference.ndim == 2 and name == "which" and gap.entries <= _MOST_CELLS:
        return _grid(reference, candidate) | {"caption": "which: models (down) by predictors"}
    if reference.ndim == 2 and name in ("coef", "beta") and reference.shape[1] >= 4:
        return _paths(reference, candidate, pair.axes[0])
    if reference.ndim == 1 and (_CURVES.fullmatch(name) or not gap.matches):
        return _lines(reference[None], candidate[None], f"{gap.quantity}, entry by entry")
    return None


def _paths(reference: Any, candidate: Any, terms: Any) -> dict[str, Any] | None:
    slopes = np.array([term != "(Intercept)" for term in terms or [""] * len(reference)])
    reference, candidate = reference[slopes], candidate[slopes]
    largest = np.argsort(-np.abs(reference).max(axis=1))[:_MOST_LINES]
    caption = f"paths of the {len(largest)} largest coefficients, model by model"
    return _lines(reference[largest], candidate[largest], caption)


def _lines(reference: Any, candidate: Any, caption: str) -> dict[str, Any] | None:
    both = np.stack([reference, candidate])
    finite = both[np.isfinite(both)]
    if not finite.size or not 0 < np.ptp(finite) < np.inf:
        return None
    low, high, count = finite.min(), finite.max(), both.shape[2]
    kept = np.unique(np.linspace(0, count - 1, _MOST_POINTS).round().astype(int))
    across = kept * WIDTH / (count - 1)

    def path(lines: Any) -> str:
        heights = (high - lines[:, kept]) / (high - low) * HEIGHT
        points = (zip(across[np.isfinite(h)], h[np.isfinite(h)], strict=True) for h in heights)
        texts = (" ".join(f"{x:.0f},{y:.0f}" for x, y in line) for line in points)
        return "".join(f"M{text}" for text in texts if text)

    caption += f"; from {low:.4g} (bottom) to {high:.4g} (top)"
    return {"kind": "lines", "r": path(reference), "python": path(candidate), "caption": caption}


def _grid(reference: Any, candidate: Any) -> dict[str, Any]:
    rows, columns = reference.shape
    step = max(4, min(WIDTH // columns, HEIGHT // rows, 16))

    def dots(mask: Any) -> str:
        return "".join(f"M{x * step},{y * step}h0" for y, x in np.argwhere(mask == 1))

    box = f"{-step} {-step} {(columns + 1) * step} {(rows + 1) * step}"
    return {
        "kind": "grid",
        "r": dots(reference),
        "python": dots(candidate),
        "box": box,
        "step": step,
    }
