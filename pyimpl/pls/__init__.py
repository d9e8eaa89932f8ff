"""Regression on components: ``pcr`` and ``plsr`` of R's pls package."""

from pyimpl.pls.crossval import Validation
from pyimpl.pls.fit import pcr, plsr
from pyimpl.pls.results import Mvr, select_ncomp
from pyimpl.pls.summary import MvrSummary

__all__ = ["Mvr", "MvrSummary", "Validation", "pcr", "plsr", "select_ncomp"]
