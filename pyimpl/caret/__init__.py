"""caret's ``train`` for regression, and its ways of splitting rows."""
