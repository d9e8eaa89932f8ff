# mypy: allow-subclassing-any
"""What glmnet's estimators share, and what differs between regression and classification."""

from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets

from pyimpl._errors import InputError
from pyimpl._inputs import number, one_of
from pyimpl._types import Floats
from pyimpl.elnet.families import mean_of
from pyimpl.estimators.base import LinearEstimator, Training

_BY_COLUMN = ("penalty_factor", "lower_limits", "upper_limits")
_SHARED = ("alpha", "standardize", "intercept", "thresh", "maxit", *_BY_COLUMN)


class Penalised(LinearEstimator, ABC):
    family: str

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        # glmnet would clip alpha, but in scikit-learn a large one means a large penalty.
        if not 0 <= number(self.alpha, "alpha") <= 1:
            raise InputError(
                f"alpha is {self.alpha}, but it mixes ridge (0) and lasso (1), as in R: "
                "the size of the penalty is lambda_"
            )
        data = self._coded(self._training(X, y, sample_weight))
        self.result_, coef = self._solve(data) or (None, self._null_coefficients(data))
        self._keep(coef[0], coef[1 : 1 + len(data.columns)])
        return self

    @abstractmethod
    def _solve(self, data: Training) -> tuple[Any, Floats] | None:
        """The port's result, and its intercept and slopes; None if there is nothing to fit."""

    @abstractmethod
    def _coded(self, data: Training) -> Training:
        """The same rows with a numeric y that suits the family."""

    def _keep(self, intercept: float, slopes: Floats) -> None:
        self.intercept_, self.coef_ = float(intercept), slopes.copy()

    def _is_flat(self, data: Training, among: Any = True) -> bool:
        return data.is_flat(self.intercept or self.family == "binomial", among)

    def _arguments(self, data: Training) -> dict[str, Any]:
        options = {name: getattr(self, name) for name in _SHARED}
        x, y = data.table, data.y
        if len(data.columns) == 1:  # glmnet wants two columns, and ignores a constant one
            x = pd.DataFrame(np.pad(data.x, [(0, 0), (0, 1)]), columns=[*x.columns, "(unused)"])
            options |= {
                name: np.repeat(np.asarray(options[name]), 2)
                for name in _BY_COLUMN
                if options[name] is not None
            }
        if self.family == "binomial":  # as counts, a class may have a single row
            y = np.column_stack([1 - y, y])
        return {"x": x, "y": y, "weights": data.weights, "family": self.family, **options}

    def _null_coefficients(self, data: Training) -> Floats:
        coef, mean = np.zeros(1 + len(data.columns)), data.mean
        if self.intercept and self.family == "gaussian":
            coef[0] = mean
        elif self.intercept:
            with np.errstate(divide="ignore"):  # counts that are all 0 predict 0
                coef[0] = np.log(mean if self.family == "poisson" else mean / (1 - mean))
        return coef


class Regression(RegressorMixin, Penalised):
    def predict(self, X: Any) -> Floats:
        """The mean of the response: R's ``type = "response"``."""
        return mean_of(self._link(X), self.family)

    def _coded(self, data: Training) -> Training:
        one_of(self.family, "family", ("gaussian", "poisson"))
        if self.family == "poisson" and data.y.min() < 0:
            raise InputError("y has a negative value, but the poisson family needs counts")
        return data

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = self.family == "poisson"
        return tags


class Classification(ClassifierMixin, Penalised):
    """The second of ``classes_``, in scikit-learn's order, is the class that is modelled."""

    family = "binomial"

    def decision_function(self, X: Any) -> Floats:
        return self._link(X)

    def predict(self, X: Any) -> Any:
        second = self._link(X) > 0
        return self.classes_[second.astype(np.intp)]

    def predict_proba(self, X: Any) -> Floats:
        return mean_of(np.outer(self._link(X), [-1, 1]), self.family)

    def _coded(self, data: Training) -> Training:
        check_classification_targets(data.y)
        classes, codes = np.unique(data.y, return_inverse=True)
        if len(classes) > 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(classes)} classes: "
                "wrap the estimator in OneVsRestClassifier"
            )
        if not np.ptp(codes[data.counted]):
            raise InputError("y has only one class among the rows that have weight")
        self.classes_ = classes
        return data._replace(y=codes.astype(np.float64))

    def _keep(self, intercept: float, slopes: Floats) -> None:
        self.intercept_, self.coef_ = np.array([intercept]), np.array([slopes])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
