"""Least squares and stepwise selection: ``lm``, ``step`` and ``stepwise``."""
