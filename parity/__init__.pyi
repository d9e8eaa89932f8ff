from .checking.check import check as check
from .comparison.judging import compare as compare
from .errors import ParityError as ParityError
from .errors import RError as RError
from .errors import RStopped as RStopped
from .errors import RUnavailable as RUnavailable
from .errors import RWarning as RWarning
from .rside.session import r as r
