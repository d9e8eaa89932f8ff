"""What is arbitrary in a model's quantities, and is put into one form before they are compared."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from parity.basics.errors import ParityError
from parity.comparison.labels import label_order
from parity.comparison.spelling import INTERCEPT, label_spelling
from parity.comparison.tolerances import NO_ASSOCIATION, NULL_COMPONENT
from parity.values.models import Model

Quantities: TypeAlias = dict[str, Any]

# Their rows are terms or variables, which may come in any order.
_BY_TERM = (
    *("coefficients", "std_errors", "t_values", "z_values", "t_p_values", "z_p_values"),
    *("loadings", "Df", "Sum Sq", "Mean Sq", "F value", "Pr(>F)"),
)
_BY_COMPONENT = "sdev", "variance_shares"
ASSOCIATION = "association"  # no model has it, until it is paired


def in_one_form(ours: Model, theirs: Model) -> tuple[Quantities, Quantities]:
    own, wanted = dict(ours), dict(theirs)
    for name in own.keys() & wanted.keys() & set(_BY_TERM):
        if _is_labelled(own[name]) and _is_labelled(wanted[name]):
            own[name] = _named_like(own[name], wanted[name].index).rename_axis("term")
            wanted[name] = wanted[name].rename_axis("term")
    if theirs.kind == "principal components" and "loadings" in own and "loadings" in wanted:
        return _same_components(own, wanted)
    if theirs.kind == "hierarchical clustering" and "merges" in own and "merges" in wanted:
        return _by_leaf(own), _by_leaf(wanted)
    if theirs.kind == "test" and "statistic" in own.keys() - wanted and "estimate" in wanted:
        return _with_association(own, wanted)
    return own, wanted


def _with_association(ours: Quantities, theirs: Quantities) -> tuple[Quantities, Quantities]:
    """Fisher's test. The sample odds ratio and the conditional one lie on the same side of 1, and
    nothing else shows that two rows or columns were exchanged.
    """
    own, wanted = ours["statistic"], theirs["estimate"]
    if np.size(own) > 1 or np.size(wanted) > 1 or not abs(wanted - 1) > NO_ASSOCIATION:
        return ours, theirs

    def told(ratio: float) -> Quantities:
        return {ASSOCIATION: "positive" if ratio > 1 else "negative"}

    return ours | told(own), theirs | told(wanted)


def _is_labelled(value: Any) -> bool:
    return isinstance(value, pd.Series | pd.DataFrame) and value.index.dtype.kind == "O"


def _named_like(ours: Any, terms: "pd.Index[Any]") -> Any:
    """R names the columns of a matrix in a formula after it: ``age`` in ``X`` is ``Xage``."""
    slopes = {term for term in terms if term != INTERCEPT}
    own = [term for term in ours.index if label_spelling(term) != INTERCEPT]
    first = str(min(slopes, key=str, default=""))
    for prefix in (first[:end] for end in range(1, len(first)) if len(own) > 1):
        if {prefix + term for term in own} == slopes:
            return ours.rename(index={term: prefix + term for term in own})
    return ours


def _same_components(ours: Quantities, theirs: Quantities) -> tuple[Quantities, Quantities]:
    """The leading components that both kept and that have any variance, facing R's way."""
    own, wanted = (pd.DataFrame(np.atleast_2d(it["loadings"])) for it in (ours, theirs))
    shares = np.atleast_1d(theirs.get("variance_shares", np.ones(wanted.shape[1])))
    kept = min(own.shape[1], wanted.shape[1], int((shares > NULL_COMPONENT**2).sum()))
    if wanted.size and not own.size:
        raise ParityError("your principal components are empty, so nothing can be compared")
    signs = np.ones(kept)
    if len(own) == len(wanted):
        rows = np.arange(len(own))
        if _is_labelled(ours["loadings"]) and _is_labelled(theirs["loadings"]):
            labels = (it["loadings"].index.to_numpy(object) for it in (ours, theirs))
            rows = label_order(*labels, terms=True)
        overlap = (own.to_numpy()[rows, :kept] * wanted.to_numpy()[:, :kept]).sum(axis=0)
        signs[overlap < 0] = -1

    def leading(side: Quantities, loadings: pd.DataFrame) -> Quantities:
        labels = side["loadings"].index if _is_labelled(side["loadings"]) else None
        sizes = {name: np.atleast_1d(side[name])[:kept] for name in _BY_COMPONENT if name in side}
        if np.shape(side["loadings"])[1:] > (kept,):  # a name of its own, to be listed as left out
            sizes[f"components after the first {kept}"] = np.empty(0)
        return side | sizes | {"loadings": pd.DataFrame(loadings.to_numpy(), labels)}

    return leading(ours, own.iloc[:, :kept] * signs), leading(theirs, wanted.iloc[:, :kept])


def _by_leaf(tree: Quantities) -> Quantities:
    """A tree, whatever the order of its merges.

    Call a cluster by its first leaf. Each leaf but 0 then loses its cluster's name just once, so
    the tree is told by the leaf that each one joins, and at what height.
    """
    merges = np.reshape(tree["merges"], (-1, 2)).tolist()
    first = list(range(len(merges) + 1))
    joins, steps = np.zeros((2, len(first)), dtype=int)
    for step, (left, right) in enumerate(merges):
        kept, lost = sorted((first[left], first[right]))
        first.append(kept)
        joins[lost], steps[lost] = kept, step
    if "heights" not in tree:
        return {"merges": joins}
    heights = np.atleast_1d(tree["heights"])[steps]
    heights[0] = 0.0
    return {"merges": joins, "heights": heights}
