"""Compiled loops of least squares. A matrix is stored with one column in each row."""
