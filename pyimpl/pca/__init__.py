"""Principal component analysis: R's ``prcomp`` and ``princomp``."""

from pyimpl.pca.fit import prcomp, princomp
from pyimpl.pca.results import Importance, Prcomp, PrincipalComponents, Princomp

__all__ = ["Importance", "Prcomp", "PrincipalComponents", "Princomp", "prcomp", "princomp"]
