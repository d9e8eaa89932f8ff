"""Measures the marking on trusted, model-written solutions: ``python -m scripts.marking``."""
