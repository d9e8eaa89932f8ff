"""R's ``update``."""

from typing import Any

from pyimpl._errors import InputError
from pyimpl._frames import any_frame
from pyimpl._types import Selection
from pyimpl._unported import refusal
from pyimpl.formula import update_terms
from pyimpl.linear.regression import Regression
from pyimpl.linear.source import ByRow, read


class _AsBefore:
    def __repr__(self) -> str:
        return "<as before>"


_AS_BEFORE: Any = _AsBefore()


@any_frame
def update(
    fit: Any,
    formula: Any = None,
    *,
    data: Any = _AS_BEFORE,
    subset: "Selection | None" = _AS_BEFORE,
    weights: ByRow = _AS_BEFORE,
    offset: ByRow = _AS_BEFORE,
    family: str = _AS_BEFORE,
    link: str | None = None,
    **changes: Any,
) -> Any:
    """Fit a model again with something changed, as ``stats::update`` (R 4.5.3) does.

    Parameters
    ----------
    fit : result of lm, glm, plsr, pcr or train
        The model to start from. It stays as it is.
    formula : str, optional
        The new formula, in which ``.`` means what the old one has on that side. Without one, the
        old formula is read again, so that its ``.`` takes the columns of the new ``data``. After
        ``train``, give the tuning parameters of the final model instead, such as ``{"ncomp": 2}``.
    data, subset, weights, offset : optional
        As for ``lm``. None removes the old one.
    family, link : str, optional
        As for ``glm``.
    **changes
        After ``plsr`` or ``pcr``, any of their options. Random segments are drawn afresh, from
        ``rng``. After ``train``, ``param`` may name the tuning parameters.

    Returns
    -------
    The same kind of fit. As in R, rows that only a dropped variable lacked come back.

    Examples
    --------
    >>> from pyimpl import dataset, lm, update
    >>> update(lm("mpg ~ wt + hp", dataset("mtcars")), ". ~ . - hp + qsec").formula
    'mpg ~ wt + qsec'
    """
    if not isinstance(fit, Regression):
        named = {
            "data": data,
            "subset": subset,
            "weights": weights,
            "offset": offset,
            "family": family,
        }
        changes |= {name: value for name, value in named.items() if value is not _AS_BEFORE}
        return _update_other(fit, formula, changes | ({} if link is None else {"link": link}))
    for name in changes:
        raise refusal(
            "update", name, ("formula", "data", "subset", "weights", "offset", "family", "link")
        )
    old, terms = fit._source, fit._frame.terms
    if formula is not None:
        terms = update_terms(terms, formula)
    elif fit._moves is not None:  # a search fixes its terms, even if it made no move
        terms = terms.with_terms(terms.terms)
    given: dict[str, Any] = {"subset": subset, "weights": weights, "offset": offset}
    if data is _AS_BEFORE and all(value is _AS_BEFORE for value in given.values()):
        source, frame = old, old.frame(terms)
    else:
        if old.predictors is not None:
            raise InputError("other rows need a fit from a formula: call lm or glm with the new x")
        if data is not _AS_BEFORE and subset is _AS_BEFORE and old.subset is not None:
            raise InputError("the fit has a subset of its own data: give subset= again, or None")
        rest = [getattr(old, name) if new is _AS_BEFORE else new for name, new in given.items()]
        source, frame = read(str(terms), old.data if data is _AS_BEFORE else data, *rest)
    if family is not _AS_BEFORE or link is not None:
        if not hasattr(fit, "_in_family"):
            raise InputError("only a glm has a family and a link: fit the model with glm()")
        fit = fit._in_family(None if family is _AS_BEFORE else family, link)
    return fit._refit(source, frame, frame.terms)


def _update_other(fit: Any, formula: Any, changes: dict[str, Any]) -> Any:
    from pyimpl.pls.results import Mvr
    from pyimpl.pls.updating import update_mvr

    if isinstance(fit, Mvr):
        return update_mvr(fit, formula, changes)
    from pyimpl.caret.results import Train
    from pyimpl.caret.training import update_train

    if not isinstance(fit, Train):
        raise InputError(
            f"fit must be a result of lm, glm, plsr, pcr or train, not {type(fit).__name__}"
        )
    for name in changes.keys() - {"param"}:
        raise refusal("update", name, ["param"])
    param = changes.get("param", formula)
    if param is None or isinstance(param, str):
        raise InputError("after train, update takes tuning parameters, such as {'ncomp': 2}")
    return update_train(fit, param)
