"""Refusing an argument or a name that a port lacks, with the nearest alternative."""

import difflib
import keyword
import re
from collections.abc import Collection
from typing import TYPE_CHECKING

from pyimpl._errors import InputError

_ALWAYS_KEPT = "the fit always keeps what it needs"
# By "call.argument", or by the argument alone, as pyimpl would spell R's name.
ALTERNATIVES = {
    "cv_glmnet.parallel": "folds always run on all cores, or on PYIMPL_THREADS of them",
    "cv_glmnet.type": "did you mean type_measure?",
    "trace_it": "there is no progress bar, so leave it out",
    "check_args": "the fit remembers its options, so leave it out",
    "na_action": "rows with missing values are always dropped, as by na.omit",
    "model": _ALWAYS_KEPT,
    "qr": _ALWAYS_KEPT,
    "lm.method": "least squares is always solved by a triangular factor",
    "glm.method": "the fit always follows R's glm.fit",
    "singular_ok": "an aliased column always gets NaN: see summary().aliased",
    "orth_scores": "the scores of simpls are always kept orthogonal, so leave it out",
    "stratify": "make the segments with cvsegments(stratify=), and pass them as segments",
    "scoreplot.estimate": "only training scores are drawn: predict(type='scores') gives new ones",
    "leaps.df": "it has no effect in R, so leave it out",
    "select_ncomp.plot": "draw the errors with validationplot()",
    "verbose_iter": "there is no progress report, so leave it out",
    "allow_parallel": "resamples always run on all cores, or on PYIMPL_THREADS of them",
    "train_control.seeds": "no method draws random numbers, so train(rng=) is enough",
    "save_predictions": "a summary_function of your own sees each resample's predictions",
    "train_control.search": "only grids are searched: pass your own draws as tune_grid",
    "train_control.index_out": "each resample holds out the rows that index leaves",
    "train_control.sampling": "give the resampled training rows as index",
    "step.keep": "the moves are in the result's anova",
    "predict.type": "this fit has one kind of prediction, so leave it out",
    "predict.terms": "centre the columns of model_matrix(), and multiply them by coef()",
}
# For a name that R has, and pyimpl or a fit lacks.
_OTHERWISE = {
    **{name: f"write pyimpl.{name}(fit, ...)" for name in ("update", "drop1", "add1", "step")},
    "coefficients": "write fit.coef(), or summary().coefficients for the table",
    "resid": "write fit.residuals",
    "fitted_values": "write fit.fitted",
    "aov": "write anova(lm(...))",
    "Surv": "pass a data frame with the columns time and status",
}
_GENERICS = {"coef", "confint", "predict", "summary", "vcov", "aic", "bic", "plot"}


class NotPorted(InputError, TypeError):
    """An argument that a call does not take, which Python itself would call a TypeError."""


def snake_case(name: str) -> str:
    """pyimpl's name for one of R's, such as createFolds, penalty.factor or lambda."""
    spelt = re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", name).replace(".", "_")
    return f"{spelt}_" if keyword.iskeyword(spelt) else spelt


def too_many(call: str, in_order: Collection[str], known: Collection[str]) -> NotPorted:
    most = len([name for name in in_order if name != "self"])
    options = ", ".join(f"{name}=" for name in known if name not in in_order)
    advice = f": pass the others by name, from {options}" if options else ""
    return NotPorted(
        f"{call}() takes at most {most} argument{'s' * (most != 1)} by position{advice}"
    )


def refusal(call: str, argument: str, known: Collection[str]) -> NotPorted:
    spelt = snake_case(argument)
    advice = ALTERNATIVES.get(f"{call}.{spelt}") or ALTERNATIVES.get(spelt)
    if not advice and (close := difflib.get_close_matches(argument.lower(), known, n=1)):
        advice = f"did you mean {close[0]}?"
    advice = advice or f"it takes {', '.join(known) or 'none'}"
    return NotPorted(f"{call}() has no argument {argument!r}: {advice}")


def lacking(owner: str, name: str, known: Collection[str]) -> AttributeError:
    """With what to write for one of R's names."""
    if name.startswith("_"):  # Python and its libraries ask for these all the time
        return AttributeError(f"{owner} has no attribute {name!r}")
    public, spelt = [each for each in known if not each.startswith("_")], name.lower()
    advice = _OTHERWISE.get(name)
    if owner == "pyimpl" and spelt in _GENERICS:
        advice = f"it belongs to the fit, so write fit.{spelt}()"
    if not advice and (close := difflib.get_close_matches(spelt, public, n=1, cutoff=0.75)):
        advice = f"did you mean {close[0]}?"
    return AttributeError(
        f"{owner} has no attribute {name!r}: {advice or 'it has ' + ', '.join(public)}"
    )


class Hinting:
    """A name that it lacks is refused with the nearest alternative."""

    if not TYPE_CHECKING:  # or a type checker would allow any name

        def __getattr__(self, name):
            if hasattr(type(self), name):  # a property that failed, whose own error is wanted
                return object.__getattribute__(self, name)
            raise lacking(type(self).__name__, name, () if name.startswith("_") else dir(self))
