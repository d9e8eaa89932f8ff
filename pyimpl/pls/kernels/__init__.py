"""Compiled loops of partial least squares."""
