"""The ports as scikit-learn estimators, with R's option names and R's numbers."""

from pyimpl.estimators.components import PCRRegressor, PLSRegressor
from pyimpl.estimators.elnet import GlmnetClassifier, GlmnetRegressor
from pyimpl.estimators.elnet_cv import GlmnetClassifierCV, GlmnetRegressorCV
from pyimpl.estimators.subsets import SubsetRegressor

__all__ = [
    "GlmnetClassifier",
    "GlmnetClassifierCV",
    "GlmnetRegressor",
    "GlmnetRegressorCV",
    "PCRRegressor",
    "PLSRegressor",
    "SubsetRegressor",
]
