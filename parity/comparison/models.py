"""Two fitted models, compared on the quantities that both have.

An iterative fit stops short of its optimum, in R and in Python, and each in another place. So
its *estimates* have an allowance: a small fraction of their standard errors, set by the looser of
the two solvers, and what R's own move when R iterates further. What the fit optimises (its
likelihood or deviance) hardly moves near the optimum, and what defines it (the link, the rule for
ties) does not move at all. Those have no allowance, and tell another model from an early stop.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from parity.basics.errors import ParityError
from parity.comparison.model_forms import ASSOCIATION, in_one_form
from parity.comparison.pairs import WHOLE, Coverage, Pair, largest
from parity.comparison.tolerances import (
    MOST_UNCONVERGED,
    MOST_UNKNOWN_UNITS_FLOOR,
    SAME_UNITS_FLOOR,
    STOPPING,
    TUKEY_P_VALUES,
    UNCONVERGED_MARGIN,
    UNKNOWN_UNITS_FLOOR,
)
from parity.values.decoding import model_of
from parity.values.models import Model
from parity.values.models.bare_results import anova_tables, as_kind
from parity.values.objects import r_class

Aligned: TypeAlias = dict[str, Pair | str]

# To agree on these, or on text, says nothing of a fit.
_TRIVIA = frozenset(
    {"nobs", "df", "Df", "Res.Df", "df_residual", "events", "at_risk", "times"}
    | {"differencing", "dispersion", "components", "lambda", "conf_level"}
)
# Estimates whose allowance is a fraction of their own size.
_SCALES = frozenset({"std_errors", "sigma", "dispersion", "theta", "deviance_explained"})
# Entries of one unit, any of which may be zero but for rounding.
_ONE_UNIT = frozenset({"loadings", "differences", "lower", "upper", "heights"})


def as_models(candidate: Any, reference: Any, name: str) -> tuple[Any, Any]:
    """Two models, or else two plain values."""
    ours, theirs = model_of(candidate), model_of(reference)
    if tables := anova_tables(candidate, reference if theirs is None else theirs):
        return tables
    if ours is None and theirs is not None:
        ours = as_kind(candidate, theirs.kind)
    if ours is not None and theirs is not None:
        return ours, theirs
    if isinstance(candidate, Model) and candidate.plain is None:
        advice = "Let the R code end in the model, or pass the part that it returns."
        if isinstance(reference, str):
            advice = "It is a text. If that is R code, run it: reference=parity.r(code)."
        elif classes := r_class(reference):
            advice = (
                f"No quantities came with R's {classes[0]}. If it was frozen, freeze it again; "
                "otherwise compare its parts, or add its class."
            )
        raise ParityError(f"{name} is a whole {candidate.kind}, but R's is not. {advice}")
    if isinstance(reference, Model) and reference.plain is None:
        raise ParityError(
            f"{name} is a whole {reference.kind} in R, but yours is not. Pass your fitted model, "
            "or let the R code end in the part that you have, such as coef(fit)."
        )
    return _plain(candidate, ours), _plain(reference, theirs)


def _plain(value: Any, model: Model | None) -> Any:
    if model is None:
        return value
    return value.plain if isinstance(value, Model) else dict(value)


def align_models(
    ours: Model,
    theirs: Model,
    path: str,
    align: Callable[[Any, Any, str], Aligned],
    *,
    allow: bool,
) -> Aligned:
    """``allow`` says whether an iterative fit has its allowance."""
    name = path or WHOLE
    if ours.kind != theirs.kind:
        raise ParityError(f"{name} cannot be compared: {ours.kind} here, but {theirs.kind} in R")
    own, wanted = in_one_form(ours, theirs)
    shared = [it for it in (*theirs, ASSOCIATION) if it in own and it in wanted]
    if all(it in _TRIVIA or isinstance(wanted[it], str) for it in shared):
        raise ParityError(
            f"{name} has no estimate in common with R's {theirs.kind}. "
            f"R's has {', '.join(theirs)}; yours has {', '.join(ours)}."
        )
    fraction = max(_stopping(ours), _stopping(theirs)) * allow
    unit = "a standard error" if "std_errors" in theirs else "an estimate"
    allowance = f"iterative fits may stop {fraction:g} of {unit} apart"
    if not fraction:
        allowance = f"R computes Tukey's p-values to within {TUKEY_P_VALUES:g}"
    coverage = Coverage(
        name,
        tuple(shared),
        tuple(it for it in wanted if it not in shared),
        tuple(it for it in own if it not in shared),
        allowance + ", and as far as R's is from converged" * bool(theirs.unconverged),
    )
    aligned: Aligned = {}
    theirs = Model(theirs.kind, wanted, unconverged=theirs.unconverged)
    for quantity in shared:
        place = f"{path}${quantity}" if path else quantity
        for part, pair in align(own[quantity], wanted[quantity], place).items():
            if isinstance(pair, Pair):
                pair = replace(_scaled(pair, quantity, theirs, fraction), coverage=coverage)
            aligned[part] = pair
    return aligned


def _stopping(model: Model) -> float:
    if model.solver not in STOPPING:
        raise ParityError(f"a model's solver is one of {', '.join(STOPPING)}, not {model.solver!r}")
    return STOPPING[model.solver]


def _scaled(pair: Pair, quantity: str, model: Model, fraction: float) -> Pair:
    """The pair with its floor, and the allowance for an early stop."""
    if pair.reference.dtype == object:
        return pair
    if quantity in _ONE_UNIT or quantity == "centers":
        scale = largest(pair.reference, per_column=quantity == "centers")
        return replace(pair, floor=SAME_UNITS_FLOOR * scale)
    if quantity == "p_values" and "conf_level" in model:  # Tukey's
        return replace(pair, floor=0.0).with_slack(TUKEY_P_VALUES)
    if quantity in ("log_likelihood", "aic") and fraction:
        return pair.with_slack(fraction**2)  # it is flat at the optimum, and may be near zero
    if (unit := _unit(quantity, model)) is None:
        return replace(pair, floor=0.0)

    def like_pair(values: Any) -> Any:
        values = np.nan_to_num(np.abs(np.asarray(values, dtype=float)), posinf=0.0)
        values = np.broadcast_to(values, np.shape(model[quantity]) or values.shape)
        values = values if pair.rows is None else values[pair.rows]
        return values.reshape(pair.reference.shape)

    unit = like_pair(unit)
    pair = replace(pair, floor=0.0 if quantity.endswith("p_values") else SAME_UNITS_FLOOR * unit)
    if quantity == "coefficients" and "std_errors" not in model:  # as the intercept of centred data
        noise = UNKNOWN_UNITS_FLOOR * largest(pair.reference, per_column=True)
        pair = replace(pair, floor=np.minimum(noise, MOST_UNKNOWN_UNITS_FLOOR))
    if not fraction:
        return pair
    moved = UNCONVERGED_MARGIN * like_pair(model.unconverged.get(quantity, 0.0))
    return pair.with_slack(fraction * unit + np.where(moved <= MOST_UNCONVERGED * unit, moved, 0.0))


def _unit(quantity: str, model: Model) -> Any:
    """About what a quantity moves by if the estimates move by a standard error. None: it stays."""
    value = model[quantity]
    if quantity == "coefficients":
        # A huge standard error, as under separation, must not excuse everything.
        errors = np.asarray(model.get("std_errors", np.abs(value)))
        return np.fmin(errors, largest(np.asarray(value, dtype=float)))
    if quantity in ("t_values", "z_values"):
        return 1 + np.abs(value)
    if quantity in ("t_p_values", "z_p_values"):
        return value * (1 + np.abs(model.get(f"{quantity[0]}_values", 0.0))) ** 2
    if quantity == "sigma" and "differencing" in model:  # there may be no likelihood to hold it
        return value / np.sqrt(model.get("nobs", 1))
    if quantity == "random_sds":  # one may be zero
        return np.fmax(value, model.get("sigma", 0.0))
    if quantity == "random_correlations":
        return 1.0
    return value if quantity in _SCALES else None
