"""Calls on fitted models, and the smaller entrances, against values that R froze."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import pyimpl
from pyimpl import InputError, add1, anova, drop1, glm, glmnet, survfit, update

CARS = pyimpl.dataset("mtcars")
X, Y = CARS[["wt", "hp", "drat", "qsec"]], CARS["mpg"]
W = 1 + np.arange(32) % 5 / 4


def cox_data(kind):
    random = np.random.default_rng(3)
    x = random.standard_normal((40, 3)).round(2)
    stop = np.ceil(4 * random.exponential(np.exp(-x[:, 0])))
    y = pd.DataFrame({"stop": stop, "status": 1.0 * (random.random(40) < 0.7)})
    if "near" in kind:
        y["stop"] += 1e-10 * (np.arange(40) % 2)
    y = y.assign(start=np.floor(stop * random.random(40))) if "start" in kind else y
    y = y if "start" in kind else y.rename(columns={"stop": "time"})
    y = y.assign(strata=["b", "a"] * 20) if "strata" in kind else y
    extras = {"weights": random.random(40) + 0.5, "offset": random.random(40)}
    return x, y, extras if "weights" in kind else {}


def fields(curves):
    parts = list(curves.values()) if isinstance(curves, dict) else [curves]
    names = ("time", "n_risk", "n_event", "n_censor", "surv", "cumhaz")
    return [np.concatenate([getattr(part, name) for part in parts]) for name in names]


@pytest.mark.parametrize(
    "kind",
    [
        "plain",
        "near",
        "efron",
        "weights",
        "start",
        "start-weights",
        "strata",
        "start-strata-weights",
    ],
)
def test_survfit(same, kind):
    x, y, extras = cox_data(kind)
    ties = "efron" if kind == "efron" else "breslow"
    fit = glmnet(x, y, family="cox", cox_ties=ties, **extras)
    new = {"newx": x[:2]} | ({"newoffset": [0.1, 0.9]} if extras else {})
    new |= {"newstrata": ["a", "b"]} if "strata" in y else {}
    same(
        [v for more in ({}, new) for v in fields(survfit(fit, 0.05, x=x, y=y, **extras, **more))],
        """library(glmnet); library(survival)
        s <- if (is.null(y$start)) Surv(y$time, y$status) else Surv(y$start, y$stop, y$status)
        if (!is.null(y$strata)) s <- stratifySurv(s, y$strata)
        rows <- c(list(x = x, y = s), extras)
        fit <- do.call(glmnet, c(rows, family = "cox", cox.ties = ties))
        curves <- function(more) unclass(do.call(survfit, c(list(fit, s = 0.05), rows, more)))[
          c("time", "n.risk", "n.event", "n.censor", "surv", "cumhaz")]
        c(curves(NULL), curves(new))""",
        x=x, y=y, extras=extras, new=new, ties=ties,
    )  # fmt: skip


def test_survfit_after_cross_validation():
    x, y, _ = cox_data("plain")
    cv = pyimpl.cv_glmnet(x, y, family="cox", nfolds=3, rng=1)
    both = survfit(cv.glmnet_fit, [cv.lambda_1se, cv.lambda_min], x=x, y=y)
    assert_allclose(survfit(cv, x=x, y=y).surv, both[0].surv)
    assert_allclose(survfit(cv, "lambda.min", x=x, y=y).surv, both[1].surv)
    assert_array_equal(
        both[1].plot(ax=Figure().subplots()).lines[0].get_ydata(), [1, *both[1].surv]
    )


@pytest.mark.parametrize(
    ("formula", "family", "weights"),
    [
        ("am ~ wt + factor(vs)", "binomial", None),
        ("carb ~ wt * factor(vs)", "poisson", "gear"),
        ("carb ~ wt + factor(vs)", "quasipoisson", None),
        ("mpg ~ wt + factor(vs)", "Gamma", "gear"),
        ("carb ~ wt + factor(vs) + offset(log(gear))", "poisson", None),
        ("carb ~ wt + drat - 1", "poisson", None),
    ],
)
def test_rao(same, formula, family, weights):
    fit = glm(formula, CARS, family=family, weights=weights)
    large = update(fit, ". ~ . + mpg:hp")
    tables = [
        anova(fit, test="Rao"),
        anova(fit, large, fit, test="Rao"),
        drop1(fit, test="Rao"),
        add1(fit, "~ . + hp + disp", test="Rao"),
    ]
    # With an offset or no intercept, R's drop1 and add1 contradict its own anova.
    is_plain = "offset" not in formula and "- 1" not in formula
    scores = [tables[2].iloc[-1, -2], tables[3].iloc[1, -2]]
    same(
        tables if is_plain else [*tables[:2], scores],
        f"""fit <- glm({formula}, {family}, d, weights = {weights or "NULL"})
        large <- update(fit, . ~ . + mpg:hp)
        by_term <- anova(fit, test = "Rao"); wider <- update(fit, . ~ . + hp)
        c(list(by_term, anova(fit, large, fit, test = "Rao")),
          if (plain) list(drop1(fit, test = "Rao"), add1(fit, ~ . + hp + disp, test = "Rao"))
          else list(c(tail(by_term$Rao, 1), anova(fit, wider, test = "Rao")$Rao[2])))""",
        d=CARS,
        plain=is_plain,
    )


def test_update_of_components(same):
    data = CARS.copy()
    fit = pyimpl.plsr("mpg ~ .", data, ncomp=3, scale=True, validation="CV", rng=1)
    data["wt"] = 0.0
    fewer = update(fit, subset=range(20), rng=2)
    matrix = pyimpl.pcr(X, CARS[["mpg", "disp"]], ncomp=1, subset=range(20))
    same(
        [
            fewer.coef(),
            fewer.validation.press,
            update(fit, ". ~ . - wt", ncomp=5, validation="LOO").validation.press,
            update(matrix, ncomp=2).coef(),
        ],
        """library(pls); set.seed(1)
        fit <- plsr(mpg ~ ., 3, data = d, scale = TRUE, validation = "CV")
        set.seed(2); fewer <- update(fit, subset = 1:20)
        two <- pcr(cbind(mpg, disp) ~ wt + hp + drat + qsec, ncomp = 1, data = d, subset = 1:20)
        list(coef(fewer), fewer$validation$PRESS,
             update(fit, . ~ . - wt, ncomp = 5, validation = "LOO")$validation$PRESS,
             coef(update(two, ncomp = 2))[, , 1])""",
        d=CARS,
    )


def test_update_of_train(same):
    options = {"pre_process": ["center", "scale"], "tr_control": pyimpl.train_control("cv", 2)}
    net = pyimpl.train(X, Y, method="glmnet", weights=W, rng=1, **options)
    pls = pyimpl.train(X, Y, method="pls", tune_length=1, rng=1, **options)
    by_hand = update(net, {"alpha": 0.3, "lambda": 0.7})
    assert by_hand.results.equals(net.results)
    assert by_hand.best_tune.to_dict() == {"alpha": 0.3, "lambda": 0.7}
    assert "set manually" in repr(by_hand)
    same(
        [by_hand.predict(X), update(pls, param={"ncomp": 3}).predict(X)],
        """library(caret); set.seed(1)
        fit <- function(...) train(x, y, ..., tuneLength = 1, preProcess = c("center", "scale"),
                                   trControl = trainControl("cv", 2))
        list(predict(update(fit("glmnet", weights = w), list(alpha = 0.3, lambda = 0.7)), x),
             predict(update(fit("pls"), list(ncomp = 3)), x))""",
        x=X, y=Y.to_numpy(), w=W,
    )  # fmt: skip


def test_components_of_a_formula(same):
    air = pyimpl.dataset("airquality").head(40)
    first = pyimpl.prcomp("~ log(Ozone) + Wind + Temp", air, scale=True, subset=range(30))
    second = pyimpl.princomp("~ . - Month", air, cor=True)
    assert_allclose(first.predict(air).loc[first.x.index], first.x)
    same(
        [first.sdev, first.rotation, first.x, second.scores, second.predict(air.head(6))],
        """a <- prcomp(~ log(Ozone) + Wind + Temp, d, scale. = TRUE, subset = 1:30)
        b <- princomp(~ ., d[-5], cor = TRUE)
        list(a$sdev, a$rotation, a$x, b$scores, predict(b, head(d)))""",
        d=air,
    )


def test_glmnet_control_lasts_until_factory(same):
    try:
        pyimpl.glmnet_control(fdev=0.1, mnlam=7)
        fits = [glmnet(X, Y), glmnet(X, Y, control={"fdev": 0})]
        pyimpl.glmnet_control(fdev=0, thresh=1e-3, dfmax=2)
        fits.append(glmnet(X, Y))
    finally:
        pyimpl.glmnet_control(factory=True)
    same(
        [fit.dev_ratio for fit in [*fits, glmnet(X, Y)]],
        """library(glmnet); x <- as.matrix(x); ratios <- function(...) glmnet(x, y, ...)$dev.ratio
        glmnet.control(fdev = 0.1, mnlam = 7); a <- ratios(); b <- ratios(control = list(fdev = 0))
        glmnet.control(fdev = 0, thresh = 1e-3, dfmax = 2); c <- ratios()
        glmnet.control(factory = TRUE); list(a, b, c, ratios())""",
        x=X, y=Y.to_numpy(),
    )  # fmt: skip


def test_leaps_and_vcov(same):
    plain, other = pyimpl.leaps(X, Y), pyimpl.leaps(X, Y, wt=W, nbest=2)
    assert plain.label == ["(Intercept)", "1", "2", "3", "4"]
    subsets = pyimpl.regsubsets(X, Y, weights=W, force_in=["drat"])
    same(
        [
            *(plain.which, plain.size, plain.cp, other.cp, other.adjr2, other.r2),
            pyimpl.leaps(X, Y, int=False).cp,
            subsets.vcov(3),
            pyimpl.regsubsets(X, Y, intercept=False).vcov(2),
        ],
        """library(leaps); x <- as.matrix(x); plain <- leaps(x, y)
        other <- function(m) leaps(x, y, wt = w, nbest = 2, method = m)[[m]]
        list(plain$which, plain$size, plain$Cp, other("Cp"), other("adjr2"), other("r2"),
             leaps(x, y, int = FALSE)$Cp, vcov(regsubsets(x, y, weights = w, force.in = 3), 2),
             vcov(regsubsets(x, y, intercept = FALSE), 2))""",
        x=X, y=Y.to_numpy(), w=W,
    )  # fmt: skip


def test_model_frame_and_influence(same):
    fit = pyimpl.lm("log(mpg) ~ poly(wt, 2) + offset(vs)", CARS, weights="am + vs", offset="drat")
    counts = glm("carb ~ wt", CARS, family="poisson")
    assert list(fit.model_frame())[-3:] == ["offset(vs)", "(weights)", "(offset)"]
    kinds = pyimpl.model_frame("mpg ~ factor(cyl) + I(wt > 3)", CARS).dtypes
    assert [kind.name for kind in kinds] == ["float64", "category", "bool"]
    same(
        [fit.model_frame(), *fit.influence()[:4], *counts.influence()],
        """fit <- lm(log(mpg) ~ poly(wt, 2) + offset(vs), d, weights = am + vs, offset = drat)
        c(list(model.frame(fit)), influence(fit), influence(glm(carb ~ wt, poisson, d)))""",
        d=CARS,
    )


@pytest.mark.parametrize("kind", ["random", "consecutive", "interleaved"])
def test_stratified_segments(same, kind):
    strata = [3, 1, 3, 4, 2, 2, 1, 3, 1, 1, 2, 3, 1, 5]
    listed = [[13, 2, 0], [1, 3, 4, 5, 6, 7], [8, 9, 10, 11, 12]]
    calls = [(14, 4, 1, strata), (28, 3, 2, strata), (14, 2, 1, listed), (14, 9, 1, strata)]
    same(
        [
            rows + 1
            for n, k, nrep, by in calls
            for rows in pyimpl.cvsegments(n, k, nrep=nrep, type=kind, stratify=by, rng=7)
        ],
        """dealt <- function(...) { set.seed(7); pls::cvsegments(..., type = kind) }
        c(dealt(14, 4, stratify = s), dealt(28, 3, nrep = 2, stratify = s),
          dealt(14, 2, stratify = list(c(14, 3, 1), c(2, 4:8), 9:13)),
          dealt(14, 9, stratify = s))""",
        s=strata, kind=kind,
    )  # fmt: skip


@pytest.mark.parametrize("last", [2.0, -1.0])
def test_roc_joins_predictions_that_share_15_digits_once_any_are_equal(same, last):
    links = [0.26826398659467926, 0.2682639865946794, 0.26826398659468, -1.0, last]
    same(
        [pyimpl.roc_glmnet(links, newy=[1, 0, 1, 0, 1])],
        f"""list(glmnet::roc.glmnet(cbind(c({str(links)[1:-1]})), newy = c(1, 0, 1, 0, 1)))""",
    )


def stratified(**new):
    x, y, _ = cox_data("strata")
    return survfit(glmnet(x, y, family="cox"), 0.1, x=x, y=y, newx=x[:1], **new)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: survfit(glmnet(X, Y), 1, x=X, y=Y), "family='cox'"),
        (stratified, "newstrata is needed"),
        (lambda: stratified(newstrata=["c"]), "not a stratum"),
        (lambda: drop1(pyimpl.lm(X, Y), test="Rao"), "test must be"),
        (lambda: update(pyimpl.lm(X, Y), ncomp=2), "no argument 'ncomp'"),
        (lambda: update(pyimpl.plsr(X, Y), weights=W), "no argument 'weights'"),
        (lambda: update(pyimpl.plsr(X, Y), subset=range(9)), "from a formula"),
        (lambda: pyimpl.prcomp("mpg ~ .", CARS), "no response"),
        (lambda: pyimpl.prcomp("~ .", pyimpl.dataset("iris")), "Species does not hold numbers"),
        (lambda: pyimpl.prcomp(X, True), "go with a formula"),
        (lambda: pyimpl.glmnet_control(fdev=2), "fdev"),
        (lambda: pyimpl.leaps(X, Y, names=["a"]), "each of the 4"),
        (lambda: pyimpl.cvsegments(6, 2, stratify=[1, 2]), "each of the 6"),
        (lambda: pyimpl.plots.scoreplot(pyimpl.plsr(X, Y), estimate="CV"), "only training scores"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
