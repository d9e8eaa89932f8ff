"""R's ``glm``: each family and link, with its tests, intervals and ``step``."""

from typing import Any

import numpy as np
import pandas as pd

import pyimpl
from parity.cases.case import (
    AGREEMENT,
    BothRefuse,
    Case,
    Expectation,
    Quantities,
    RIsWrong,
    r_script,
)
from parity.comparison.rules import coefficients, same_units
from parity.methods.anova import inference
from parity.methods.anova.inference import inference_of, labelled_rows
from parity.methods.data import some_rows
from parity.methods.lm import tables

SCRIPT = f"{inference.SCRIPT}\n{r_script(__file__, '../scales.R', 'glm.R')}"
RULES = [
    *inference.RULES,
    coefficients("coef"),
    same_units("table$? value", "criteria", scale=1.0),
    same_units("link", "residuals"),
]


def port(
    formula: str, data: pd.DataFrame, weights: Any, family: str, options: Any, smaller: Any
) -> Quantities:
    fit, new = (
        pyimpl.glm(formula, data, family=family, weights=weights, **options),
        some_rows(data, 3),
    )
    report, mean = fit.summary(), fit.predict(new, type="response", se_fit=True)
    result = {
        "coef": fit.coef(),
        "table": dict(report.coefficients.iloc[:, 1:]),
        "iter": fit.iter,
        "df": [fit.df_null, fit.df_residual],
        "deviances": [fit.null_deviance, fit.deviance],
        "dispersion": report.dispersion,
        "criteria": [fit.log_lik(), fit.aic(), fit.bic(), fit.extract_aic(k=3).aic],
        "link": fit.predict(new),
        "mean": mean.fit,
        "se_mean": mean.se_fit,
        "residuals": {
            t: some_rows(fit.resid(t)) for t in ("deviance", "pearson", "working", "response")
        },
    }
    return result if smaller is None else result | _inference(fit, smaller)


def _inference(fit: Any, smaller: str) -> dict[str, Any]:
    def in_errors(bounds: pd.DataFrame) -> pd.DataFrame:
        return bounds.sub(fit.coef(), axis=0).div(np.sqrt(np.diag(fit.vcov())), axis=0)

    result = {
        **inference_of(fit, smaller),
        "profile": in_errors(fit.confint()),
        "wald": in_errors(fit.confint_default(level=0.9)),
    }
    if np.isfinite(fit.aic()):
        result["step"] = pyimpl.step(pyimpl.update(fit, smaller), fit.formula).anova.to_dict("list")
        result["backward"] = np.array(pyimpl.step(fit, k=4).terms, dtype=str)
    return result


def case(
    name: str,
    formula: str,
    table: tables.Table,
    family: str,
    smaller: str | None = ". ~ 1",
    *,
    weights: tuple[float, ...] = (),
    expect: Expectation = AGREEMENT,
    **options: str,
) -> Case:
    def inputs() -> dict[str, Any]:
        data = labelled_rows(pyimpl.dataset(table) if isinstance(table, str) else table())
        asked = {"formula": formula, "family": family, "options": options, "smaller": smaller}
        return asked | tables.inputs(lambda: data, weights)

    return Case(
        f"glm/{name}",
        SCRIPT,
        port,
        inputs,
        RULES if smaller else RULES[len(inference.RULES) :],
        expect,
    )


_OF_SHARES, _OF_COUNTS = ("logit", "probit", "cloglog", "cauchit"), ("log", "sqrt", "identity")
_LINKS = {
    "binomial": (*_OF_SHARES, "log"),
    "quasibinomial": (*_OF_SHARES, "log"),
    "poisson": _OF_COUNTS,
    "quasipoisson": _OF_COUNTS,
    "Gamma": ("inverse", "log", "identity"),
    "inverse.gaussian": ("1/mu^2", "log", "inverse", "identity"),
    "gaussian": ("identity", "log", "inverse"),
    "quasi": ("identity", "log", "inverse", "sqrt", "1/mu^2"),  # or _OF_SHARES, by its variance
}


def draw(random: np.random.Generator) -> Case:
    family = str(random.choice(list(_LINKS)))
    options: dict[str, Any] = {}
    if family == "quasi":
        options["variance"] = str(random.choice(["constant", "mu(1-mu)", "mu", "mu^2", "mu^3"]))
    of_shares = options.get("variance") == "mu(1-mu)"
    link = str(random.choice(_OF_SHARES if of_shares else _LINKS[family]))
    rows = int(random.choice([60, 120, 200, 400]))
    data = pd.DataFrame(random.uniform(-1, 1, (rows, 4)), columns=["x1", "x2", "x3", "z"])
    data["f"] = pd.Categorical(random.permutation(np.resize(list("abc"), rows)))
    signal = (data[["x1", "x2"]] @ random.uniform(-0.4, 0.4, 2) + 0.2 * (data.f == "b")).to_numpy()
    response, mean = "y", 12 * np.exp(signal)
    if family.endswith("binomial"):
        trials = random.integers(1, 9, rows) if tables.chance(random) else np.ones(rows, int)
        share = np.exp(signal / 2) / 4 if link == "log" else 1 / (1 + np.exp(-2 * signal))
        data["y"] = random.binomial(trials, share)
        data["lost"] = trials - data.y
        response = "cbind(y, lost)" if trials.max() > 1 else "y"
    elif of_shares:
        data["y"] = random.beta(mean, 12)
    elif family.endswith("poisson"):
        data["y"] = random.poisson(mean / random.choice([1, 4]))
    else:
        data["y"] = random.gamma(20, mean / 20)
    data["x3"] = data.x3 * 10 ** random.uniform(-3, 3) + random.choice([0, 5])
    data["y"] = data.y.mask(random.random(rows) < random.choice([0, 0, 0.05]))
    offset = {"inverse": "offset(z/1000)", "1/mu^2": "offset(z/1e4)"}.get(link, "offset(z/10)")
    extras = ["x3", "x1:f", "I(x2^2)", "ns(z, 2)", offset]
    terms = ["x1", "x2", "f", *(extra for extra in extras if tables.chance(random))]
    weights = (1.0, 2.0, 3.0) if tables.chance(random) else ()
    formula, smaller = f"{response} ~ {' + '.join(terms)}", ". ~ . - x2 - f - x1:f"
    return case(
        "draw", formula, lambda: data, family, smaller, weights=weights, link=link, **options
    )


def _grouped() -> pd.DataFrame:
    data = pyimpl.dataset("esoph")
    return data.assign(share=data.ncases / (data.ncases + data.ncontrols))


_SHOP = "US ~ Sales + Price + ShelveLoc"
_CASES = "cbind(ncases, ncontrols) ~ agegp + alcgp + as.numeric(tobgp)"
CASES = [
    *(case(f"binomial-{link}", _SHOP, "Carseats", "binomial", link=link) for link in _OF_SHARES),
    case("binomial-two-columns", _CASES, "esoph", "binomial", ". ~ agegp"),
    case(
        "binomial-two-columns-weights",
        _CASES,
        "esoph",
        "binomial",
        ". ~ agegp",
        weights=(1, 7, 2),
        link="cloglog",
    ),
    case("binomial-weights", "am ~ wt + drat", "mtcars", "binomial", weights=(1, 3, 2)),
    case("binomial-zero-weights", "vs ~ mpg + drat", "mtcars", "binomial", None, weights=(1, 2, 0)),
    case("binomial-logical", "I(mpg > 20) ~ qsec + drat", "mtcars", "binomial"),
    case("binomial-three-levels", "tension ~ breaks + I(breaks^2)", "warpbreaks", "binomial"),
    case(
        "binomial-proportions", "share ~ alcgp + tobgp", _grouped, "binomial", None, weights=(5, 8)
    ),
    case("quasibinomial", _CASES, "esoph", "quasibinomial"),
    *(
        case(f"poisson-{link}", "breaks ~ wool * tension", "warpbreaks", "poisson", link=link)
        for link in _LINKS["poisson"]
    ),
    case("poisson-offset", "carb ~ hp + am + offset(log(wt))", "mtcars", "poisson", ". ~ . - am"),
    case(
        "poisson-no-intercept",
        "carb ~ 0 + hp + wt + offset(-am/2)",
        "mtcars",
        "poisson",
        ". ~ . - wt",
    ),
    case("poisson-aliased", "carb ~ hp + wt + I(hp - wt) + am", "mtcars", "poisson", None),
    case("poisson-intercept-only", "carb ~ 1", "mtcars", "poisson", None),
    case("quasipoisson-missing-values", "Ozone ~ Wind * Temp", "airquality", "quasipoisson"),
    *(
        case(f"gamma-{link}", "mpg ~ wt + hp + drat", "mtcars", "Gamma", link=link)
        for link in _LINKS["Gamma"]
    ),
    case(
        "gamma-weights",
        "dist ~ log(speed) + speed",
        "cars",
        "Gamma",
        weights=(1, 0.5, 2),
        link="log",
    ),
    case("inverse-gaussian", "qsec ~ wt + hp + drat", "mtcars", "inverse.gaussian"),
    *(
        case(f"gaussian-{link}", "mpg ~ wt + hp + drat", "mtcars", "gaussian", link=link)
        for link in _LINKS["gaussian"]
    ),
    Case(
        "glm/gaussian-zero-weights",
        "list(aic = AIC(glm(mpg ~ wt, gaussian, data, weights = unname(weights))))",
        lambda data, weights: {"aic": pyimpl.glm("mpg ~ wt", data, weights=weights).aic()},
        lambda: tables.inputs("mtcars", (1, 2, 0)),
        expect=RIsWrong(
            "R takes the log of each weight, so one of zero makes AIC infinite.",
            "list(aic = AIC(glm(mpg ~ wt, gaussian, data, unname(weights), weights > 0)))",
        ),
    ),
    case("quasi-mu", "carb ~ wt + hp", "mtcars", "quasi", link="log", variance="mu"),
    case("quasi-mu2", "dist ~ speed + I(speed^2)", "cars", "quasi", link="log", variance="mu^2"),
    case(
        "negative-count",
        "I(carb - 2) ~ wt",
        "mtcars",
        "poisson",
        expect=BothRefuse("negative", "negative"),
    ),
    case(
        "beyond-one", "carb ~ wt", "mtcars", "binomial", expect=BothRefuse("0 <= y <= 1", "0 to 1")
    ),
    case(
        "no-valid-start",
        "am ~ wt",
        "mtcars",
        "gaussian",
        link="log",
        expect=BothRefuse("starting values", "starting values"),
    ),
    case(
        "no-valid-step",
        "am ~ wt",
        "mtcars",
        "binomial",
        link="log",
        expect=BothRefuse("no valid set", "no valid coef"),
    ),
]
