"""caret's ``train``, and its ways of splitting rows, seeds included."""

from parity.methods.caret import folds, train

METHODS = [train.METHOD, folds.METHOD]
