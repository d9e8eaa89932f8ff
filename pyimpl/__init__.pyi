from ._errors import FitWarning as FitWarning
from ._errors import InputError as InputError
