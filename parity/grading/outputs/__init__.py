"""Feedback, the class overview, and files for other programs."""
