"""Compiled loops of the subset searches."""
