"""Ridge, lasso and elastic-net paths that follow R's glmnet iterate by iterate."""

from pyimpl.elnet.cv import CvGlmnet, cv_glmnet
from pyimpl.elnet.fit import Glmnet, glmnet
from pyimpl.elnet.fitting import fit_path
from pyimpl.elnet.observations import Observations, check_observations
from pyimpl.elnet.path import Path
from pyimpl.elnet.settings import Settings, check_settings

__all__ = [
    "CvGlmnet",
    "Glmnet",
    "Observations",
    "Path",
    "Settings",
    "check_observations",
    "check_settings",
    "cv_glmnet",
    "fit_path",
    "glmnet",
]
