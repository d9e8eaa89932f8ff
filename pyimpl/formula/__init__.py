"""R's formula language: text to terms, terms and data to a model frame, and that to a matrix.

frame = model_frame("y ~ .", data, drop_unused_levels=True)
coded = frame.matrix()                            # values, columns and R's ``assign``
smaller = frame.terms.drop(frame.terms.terms[0])  # frame.matrix(smaller) codes it afresh
frame.recipe(smaller).matrix(newdata)             # new rows, coded like the old
"""

from pyimpl.formula.coding import ModelMatrix
from pyimpl.formula.frames import ModelFrame, model_frame, model_matrix
from pyimpl.formula.recipes import Recipe
from pyimpl.formula.terms import Term, Terms, parse_terms, update_terms
from pyimpl.formula.values import Basis, Factor

__all__ = [
    "Basis",
    "Factor",
    "ModelFrame",
    "ModelMatrix",
    "Recipe",
    "Term",
    "Terms",
    "model_frame",
    "model_matrix",
    "parse_terms",
    "update_terms",
]
