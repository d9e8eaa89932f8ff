from ._errors import FitWarning as FitWarning
from ._errors import InputError as InputError
from .datasets import dataset as dataset
from .rng import RNG as RNG
from .formula import model_matrix as model_matrix
