"""Unusual models and calls, against the values and labels that R froze."""

import numpy as np
import pandas as pd
import pytest

import pyimpl
from pyimpl import FitWarning, InputError, add1, drop1, glm, lm, step, update
from pyimpl.linear.abbreviations import abbreviate

CARS = pyimpl.dataset("mtcars")
# Row 2 has no weight, and row 3 has no trials.
COUNTS = pd.DataFrame(
    {"x": range(1, 7), "s": [1, 2, 0, 3, 5, 4], "f": [4, 3, 0, 3, 1, 1], "w": [1, 0, 1, 1, 1, 1]},
    index=list("abcdef"),
)


@pytest.fixture
def labels(r_parity):
    return lambda code, **inputs: list(r_parity.reference(code, **inputs))


@pytest.mark.filterwarnings("ignore:observations with zero weight")
@pytest.mark.parametrize("family", ["binomial", "quasibinomial"])
@pytest.mark.parametrize("weights", [None, "w"])
def test_influence_leaves_out_rows_with_no_trials(same, labels, family, weights):
    fit = glm("cbind(s, f) ~ x", COUNTS, family=family, weights=weights)
    made = f"fit <- glm(cbind(s, f) ~ x, {family}, d, weights = {weights or 'NULL'})"
    tables = [fit.dfbeta(), fit.dfbetas(), *fit.influence(), fit.influence_measures().infmat]
    same(
        tables,
        f"""{made}
        c(list(dfbeta(fit), dfbetas(fit)), influence(fit), influence.measures(fit)["infmat"])""",
        d=COUNTS,
    )
    rows = labels(f"{made}; rownames(dfbeta(fit))", d=COUNTS)
    assert all(list(table.index) == rows for table in tables)


@pytest.mark.parametrize("family", ["binomial", "quasibinomial"])
@pytest.mark.parametrize("response", ["cbind(s, f)", "I(s / 5)", "factor(s %% 2 == 0)"])
def test_binomial_residuals_at_a_weight_of_zero(same, family, response):
    fit = glm(f"{response} ~ x", COUNTS, family=family, weights="5 * w")
    same(
        [fit.resid(kind) for kind in ("response", "working", "pearson", "deviance")],
        f"""fit <- glm({response} ~ x, {family}, d, weights = 5 * w)
        lapply(c("response", "working", "pearson", "deviance"), residuals, object = fit)""",
        d=COUNTS,
    )


@pytest.mark.filterwarnings("ignore:observations with zero weight")
@pytest.mark.parametrize("model", ["lm", "glm"])
@pytest.mark.parametrize("formula", ["mpg ~ 0", "mpg ~ 0 + offset(qsec)", "mpg ~ 0 + I(0 * wt)"])
def test_influence_without_coefficients(same, model, formula):
    fit = getattr(pyimpl, model)(formula, CARS, weights="gear * am")
    same(
        [fit.rstudent(), fit.influence().sigma, fit.rstandard()],
        f"""fit <- {model}({formula}, data = d, weights = gear * am)
        list(rstudent(fit), influence(fit)$sigma, rstandard(fit))""",
        d=CARS,
    )
    with pytest.raises(InputError, match="no coefficients"):
        fit.influence_measures()


def test_a_model_without_coefficients_keeps_its_offset(same):
    """R's own add1 and drop1 forget it, so there the reference is each model's deviance."""
    empty = lm("mpg ~ 0 + offset(qsec)", CARS)
    same(
        [
            add1(lm("mpg ~ 0", CARS), "~ wt + factor(cyl)", test="F"),
            add1(empty, "~ . + wt")["RSS"],
            drop1(update(empty, ". ~ . + wt"))["RSS"],
        ],
        """empty <- lm(mpg ~ 0 + offset(qsec), d)
        rss <- c(deviance(empty), deviance(update(empty, . ~ . + wt)))
        list(add1(lm(mpg ~ 0, d), ~ wt + factor(cyl), test = "F"), rss, rev(rss))""",
        d=CARS,
    )


def test_a_measure_that_is_undefined_has_no_flag(same):
    found = lm("s ~ x + I(x == 6)", COUNTS).influence_measures()
    same(
        [found.is_inf.astype(float), found.infmat, found.summary()],
        """found <- influence.measures(lm(s ~ x + I(x == 6), d))
        list(found$is.inf, found$infmat, summary(found))""",
        d=COUNTS,
    )


@pytest.mark.parametrize(
    "formula",
    [
        "mpg ~ wt * factor(cyl) + log(disp) + I(hp^2) + poly(qsec, 2)",
        "mpg ~ 0 + wt + I(2 * wt) + I(gear > 3)",
    ],
)
def test_columns_of_influence_measures(labels, formula):
    found = lm(formula, CARS).influence_measures()
    reference = labels(f"colnames(influence.measures(lm({formula}, d))$infmat)", d=CARS)
    assert list(found.infmat) == list(found.is_inf) == reference


def test_abbreviate(labels):
    stream = pyimpl.RNG(1)
    names = ["".join(stream.sample(list("aeébcçAB.(1  "), 1 + n % 12, True)) for n in range(300)]
    names = sorted({name.strip() for name in names} - {""})
    assert abbreviate(names) == labels("unname(suppressWarnings(abbreviate(x)))", x=names)


@pytest.mark.parametrize(
    ("model", "options"), [("lm", {}), ("glm", {}), ("plsr", {"ncomp": 1}), ("pcr", {"ncomp": 1})]
)
def test_update_reads_a_dot_again_unless_it_is_given_a_formula(same, model, options):
    fit = getattr(pyimpl, model)("mpg ~ . - cyl", CARS.iloc[:, :4], **options)
    fits = [
        update(fit, data=CARS),
        update(fit, data=CARS.iloc[:, :3]),
        update(update(fit, subset=range(20)), data=CARS, subset=None),
        update(fit, ". ~ .", data=CARS),
        update(fit, "log(.) ~ ."),
    ]
    same(
        [each.coef() for each in fits],
        f"""library(pls)
        fit <- {model}(mpg ~ . - cyl, data = d[1:4]{", ncomp = 1" if options else ""})
        lapply(list(update(fit, data = d), update(fit, data = d[1:3]),
                    update(update(fit, subset = 1:20), data = d, subset = NULL),
                    update(fit, . ~ ., data = d), update(fit, log(.) ~ .)), coef)""",
        d=CARS,
    )


def test_update_keeps_the_terms_of_a_search_that_made_no_move(labels):
    chosen = step(lm("mpg ~ .", CARS.iloc[:, :3]))
    assert list(update(chosen, data=CARS).coef().index) == labels(
        "names(coef(update(step(lm(mpg ~ ., d[1:3]), trace = 0), data = d)))", d=CARS
    )


@pytest.mark.parametrize(
    ("old", "change"),
    [
        ("mpg ~ wt", "log(.) ~ ."),
        ("mpg + qsec ~ wt", "I(.^2) ~ ."),
        ("mpg + qsec ~ wt", "1 / . ~ ."),
        ("mpg + qsec ~ wt", ". - drat ~ ."),
        ("mpg * qsec ~ wt", ". / drat ~ ."),
        ("mpg^2 ~ wt", ".^0.25 ~ ."),
        ("mpg ~ wt", ". ~ poly(., 2)"),
        ("mpg ~ wt + drat", ". ~ . + I(.^2)"),
    ],
)
def test_update_replaces_a_dot_inside_an_expression(r_parity, old, change):
    fit = update(lm(old, CARS), change)
    r_parity.check(
        {"formula": fit.formula, "coef": fit.coef()},
        f"""fit <- update(lm({old}, d), {change})
        list(formula = deparse(formula(fit)), coef = coef(fit))""",
        d=CARS,
    )


@pytest.mark.parametrize(
    "term", ["cut(wt, 3, labels = FALSE)", "cut(wt, c(2, 3, 4, 9), F)", "droplevels(kind)"]
)
def test_functions_of_factors(r_parity, term):
    data = CARS.assign(kind=pd.Categorical(CARS["cyl"].astype(int).astype(str), list("8564")))
    r_parity.check(pyimpl.model_matrix(f"~ {term}", data), f"model.matrix(~ {term}, d)[, ]", d=data)


@pytest.mark.parametrize(
    "term",
    [
        "scale(poly(wt, 2))",
        "scale(2 * poly(wt, 2, raw = TRUE))",
        "scale(ns(wt, 2))",
        "scale(as.numeric(poly(wt, 1)))",
        "cut(wt, 3, labels = FALSE)",
    ],
)
def test_terms_that_are_computed_afresh_from_new_rows(same, term):
    with pytest.warns(FitWarning, match="computed afresh"):
        predicted = lm(f"mpg ~ {term}", CARS).predict(CARS.head(6))
    same([predicted], f"library(splines); list(predict(lm(mpg ~ {term}, d), head(d)))", d=CARS)


@pytest.mark.parametrize("method", ["kernelpls", "simpls"])
@pytest.mark.parametrize(
    "formula",
    [
        "cbind(mpg, qsec) ~ wt + hp + disp",
        "cbind(qsec, mpg) ~ wt + hp + disp",
        "cbind(mpg, qsec) ~ wt + drat",
        "cbind(mpg, qsec, hp) ~ drat + wt",
        "cbind(mpg, qsec, hp) ~ wt",
    ],
)
def test_signs_with_two_responses_or_two_predictors(same, method, formula):
    fit = pyimpl.plsr(formula, CARS, method=method)
    orthogonal = ", orthScores = TRUE" * (method == "simpls")  # or R's scores drift
    same(
        [fit.scores, fit.loadings, fit.y_loadings],
        f"""fit <- pls::plsr({formula}, data = d, method = "{method}"{orthogonal})
        lapply(fit[c("scores", "loadings", "Yloadings")], unclass)""",
        d=CARS,
    )


def test_probabilities_keep_the_labels_of_their_rows(same):
    """With glmnet, caret numbers the rows afresh, which would misalign them in pandas."""
    data = CARS.assign(kind=pd.Categorical(np.where(CARS["am"], "yes", "no")))
    options = {"tune_grid": {"alpha": 1, "lambda": 0.1}, "tr_control": pyimpl.train_control("none")}
    fit = pyimpl.train("kind ~ wt + hp", data, method="glmnet", **options)
    shares = fit.predict(data.tail(3), type="prob")
    assert shares.index.equals(data.index[-3:])
    same(
        [shares],
        """library(caret); set.seed(1)
        fit <- train(kind ~ wt + hp, d, method = "glmnet", trControl = trainControl("none"),
                     tuneGrid = data.frame(alpha = 1, lambda = 0.1))
        list(predict(fit, tail(d, 3), type = "prob"))""",
        d=data,
    )
