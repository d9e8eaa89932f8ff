"""Marking: each answer is recomputed from the student's own choices, by named recipes."""

from parity.grading.marking.loading import load_assignment, shipped_assignments

__all__ = ["load_assignment", "shipped_assignments"]
