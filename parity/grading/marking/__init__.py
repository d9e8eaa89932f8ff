"""Marking: each answer is recomputed from the student's own choices, by named recipes."""

from parity.grading.marking.assignment import Assignment
from parity.grading.marking.loading import load_assignment, shipped_assignments

__all__ = ["Assignment", "load_assignment", "shipped_assignments"]
