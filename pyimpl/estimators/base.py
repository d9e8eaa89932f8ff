# mypy: allow-subclassing-any
"""What the estimators share: scikit-learn's input checks, and a linear predictor."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, is_regressor
from sklearn.utils.validation import check_is_fitted, validate_data

from pyimpl._inputs import Matrix, as_weights, numbered
from pyimpl._types import Floats, Labels, Mask


class Training(NamedTuple):
    """Checked rows. As everywhere in scikit-learn, they are matched by position."""

    x: Floats
    y: Any  # numbers, or a classifier's labels
    weights: Floats | None
    columns: Labels

    @property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(self.x, columns=self.columns, copy=False)

    @property
    def counted(self) -> Mask:
        return np.ones(len(self.y), dtype=bool) if self.weights is None else self.weights > 0

    @property
    def mean(self) -> float:
        return float(np.average(self.y, weights=self.weights))

    def is_flat(self, intercept: bool, among: Mask | bool = True) -> bool:
        """Whether y, or all of x, is constant. R refuses such rows, though every slope is 0."""
        rows = np.flatnonzero(self.counted & among)
        if len(rows) == 0:
            return True
        x_level, y_level = (self.x[rows[0]], self.y[rows[0]]) if intercept else (0, 0)
        if (self.y[rows] == y_level).all():
            return True
        # One row nearly always settles it, without a copy of x.
        return bool((self.x[rows[-1]] == x_level).all() and (self.x[rows] == x_level).all())


class LinearEstimator(BaseEstimator):
    """A fit sets ``coef_`` and ``intercept_`` in the units of X, and the port's own ``result_``.

    ``result_`` is None if there was nothing to fit.
    """

    coef_: Floats
    intercept_: Any
    result_: Any

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")  # the default would take the option lambda_ for a result

    def _set_options(self, arguments: dict[str, Any]) -> None:
        """Store the arguments of ``__init__`` unchanged, as ``clone`` requires."""
        for name, value in arguments.items():
            if name != "self":
                setattr(self, name, value)

    def _training(self, X: Any, y: Any, sample_weight: Any = None) -> Training:
        x, y = validate_data(self, X, y, dtype=np.float64)
        names = getattr(self, "feature_names_in_", None)
        columns = numbered("x", x.shape[1], start=0) if names is None else pd.Index(names)
        if is_regressor(self):
            y = y.astype(np.float64)
        if sample_weight is None:
            return Training(x, y, None, columns)
        given = np.asarray(sample_weight)
        rows = Matrix(x, pd.RangeIndex(len(x)), columns, labelled=False)
        weights = as_weights(given if given.ndim else np.full(len(x), given), like=rows)
        return Training(x, y, weights, columns)

    def _new_rows(self, X: Any) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, dtype=np.float64, reset=False)

    def _link(self, X: Any) -> Floats:
        return self._new_rows(X) @ self.coef_.ravel() + self.intercept_
