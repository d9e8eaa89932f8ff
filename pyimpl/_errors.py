"""The error and the warning that every port uses."""


class InputError(ValueError):
    """An argument cannot be used. The message names the argument and the cause."""


class FitWarning(UserWarning):
    """The fit went ahead, but not quite as asked."""
