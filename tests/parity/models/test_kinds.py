"""For each kind of model, the right Python agrees with R and a plausible mistake differs."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.cluster.hierarchy import linkage
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.oneway import anova_oneway

import parity
import pyimpl

pytestmark = [pytest.mark.live, pytest.mark.filterwarnings("ignore")]


def simulated(n=120):
    rng = np.random.default_rng(4)
    d = pd.DataFrame(rng.normal(size=(n, 3)) * [1, 2, 3], columns=["u", "v", "w"])
    d["g"], d["site"] = rng.choice(["a", "b", "c"], n), np.arange(n) % 12
    d["y"] = 3 + d.u - 0.5 * d.v + rng.normal(size=12)[d.site] + rng.normal(size=n)
    d["ill"] = rng.binomial(1, 1 / (1 + np.exp(-d.u)))
    d["visits"] = rng.negative_binomial(2, 2 / (2 + np.exp(1 + 0.4 * d.u)))
    d["time"] = np.ceil(rng.exponential(8 * np.exp(-0.5 * d.u)))
    d["dead"] = rng.binomial(1, 0.8, n)
    d["size"] = 2 * np.exp(0.5 * d.u) * rng.gamma(20, 1 / 20, n)
    d["level"] = 5 + sm.tsa.ArmaProcess([1, -0.6]).generate_sample(n, distrvs=rng.normal)
    return d


d = simulated()
X = d[["u", "v", "w"]]
GROUPS = [group for _, group in d.y.groupby(d.g)]
A, B = d.y[d.ill == 0], d.y[d.ill == 1]
BINOMIAL, LINKS = sm.families.Binomial, sm.families.links
SURVIVAL = "library(survival); "


def ols(formula="y ~ u * g", **options):
    return smf.ols(formula, d).fit(**options)


def glm(formula, family, **options):
    return smf.glm(formula, d, family=family).fit(**options)


def cox(**options):
    return smf.phreg("time ~ u + v", d, status=d.dead, **options).fit()


def lifelines():
    return pytest.importorskip("lifelines")


def lifelines_cox(**options):
    return lifelines().CoxPHFitter(**options).fit(d, "time", "dead", formula="u + v")


def curves(rows, fit):
    return {name: fit(group.time, group.dead) for name, group in rows.groupby("g")}


def growth(**options):
    return optimize.curve_fit(lambda u, a, b: a * np.exp(b * u), d.u, d["size"], **options)


# R code: a function of one argument, its right value, its wrong value, and what must differ then.
KINDS = {
    "lm(y ~ u * g, d)": (ols, "y ~ u * g", "y ~ u + g", "coefficients"),
    "summary(lm(y ~ u * g, d))": (lambda it: ols(cov_type=it), "nonrobust", "HC1", "std_errors"),
    "lm(y ~ u, d, weights = size)": (
        lambda it: smf.wls("y ~ u", d, weights=it).fit(), d["size"], 1 / d["size"], "coefficients"),
    "lm(d$y ~ X)": (lambda it: it.fit(X, d.y), LinearRegression(), Ridge(), "penalty"),
    "lm(y ~ u + v + w, d)": (
        lambda it: sm.OLS(d.y.to_numpy(), it(X.to_numpy())).fit(),
        sm.add_constant, np.array, "coefficients"),
    "lm(y ~ g + u, d)": (lambda it: pyimpl.lm(it, d), "y ~ u + g", "y ~ u + site", "sigma"),
    "aov(y ~ g, d)": (ols, "y ~ C(g)", "y ~ C(g, Sum)", "coefficients"),
    "aov(y ~ g + u, d)": (lambda it: sm.stats.anova_lm(ols("y ~ g + u"), typ=it), 1, 2, "Sum Sq"),
    "summary(aov(y ~ g * u, d))": (lambda it: sm.stats.anova_lm(ols(), typ=it), 1, 2, "Sum Sq"),
    "anova(lm(y ~ u, d), lm(y ~ u * g, d))": (
        lambda it: sm.stats.anova_lm(ols(it), ols()), "y ~ u", "y ~ g", "F"),
    "glm(ill ~ u + g, binomial, d)": (
        lambda it: glm("ill ~ u + g", BINOMIAL(it)), LINKS.Logit(), LINKS.Probit(), "link"),
    "glm(ill ~ u, binomial('cloglog'), d)": (
        lambda it: glm("ill ~ u", BINOMIAL(it)), LINKS.CLogLog(), LINKS.LogLog(), "deviance"),
    "glm(ill ~ u, binomial('probit'), d)": (
        lambda it: it("ill ~ u", d).fit(disp=0), smf.probit, smf.logit, "coefficients"),
    "glm(ill ~ u + v + w, binomial, d)": (
        lambda it: LogisticRegression(C=it).fit(X, d.ill), np.inf, 1.0, "coefficients"),
    "glm(visits ~ u, quasipoisson, d)": (
        lambda it: glm("visits ~ u", sm.families.Poisson(), scale=it), "X2", None, "dispersion"),
    "summary(glm(visits ~ u, poisson, d))": (
        lambda it: smf.poisson("visits ~ u", d).fit(disp=0, cov_type=it),
        "nonrobust", "HC0", "std_errors"),
    "glm(size ~ u, Gamma('log'), d)": (
        lambda it: glm("size ~ u", it(LINKS.Log())),
        sm.families.Gamma, sm.families.Gaussian, "family"),
    "glm(visits ~ u, poisson, d)": (
        lambda it: pyimpl.glm("visits ~ u", d, family=it), "poisson", "quasipoisson", "std_errors"),
    "MASS::glm.nb(visits ~ u, d)": (
        lambda it: it(), lambda: smf.negativebinomial("visits ~ u", d).fit(disp=0),
        lambda: glm("visits ~ u", sm.families.NegativeBinomial(alpha=1.0)), "theta"),
    "nls(size ~ a * exp(b * u), d, list(a = 1, b = 1))": (
        lambda it: growth(absolute_sigma=it), False, True, "std_errors"),
    "t.test(y ~ ill, d)": (lambda it: stats.ttest_ind(A, B, equal_var=it), False, True, "df"),
    "t.test(y ~ ill, d, var.equal = TRUE)": (
        lambda it: sm.stats.ttest_ind(A, B, usevar=it), "pooled", "unequal", "df"),
    "wilcox.test(y ~ ill, d, exact = FALSE)": (
        lambda it: stats.mannwhitneyu(A, B, use_continuity=it), True, False, "p_value"),
    "wilcox.test(d$u, d$v, paired = TRUE, exact = FALSE)": (
        lambda it: stats.wilcoxon(d.u, d.v, correction=it), True, False, "p_value"),
    "cor.test(d$u, d$y)": (lambda it: it(d.u, d.y), stats.pearsonr, stats.spearmanr, "correlation"),
    "chisq.test(d$ill, d$dead)": (
        lambda it: stats.chi2_contingency(pd.crosstab(d.ill, d.dead), it), True, False, "p_value"),
    "fisher.test(matrix(c(8, 1, 2, 5), 2))": (
        stats.fisher_exact, [[8, 2], [1, 5]], [[2, 8], [5, 1]], "association"),
    "binom.test(7, 20)": (
        lambda it: stats.binomtest(7, 20, alternative=it), "two-sided", "less", "conf_int_95"),
    "oneway.test(y ~ g, d)": (lambda it: it(GROUPS), anova_oneway,
        lambda groups: stats.f_oneway(*groups), "statistic"),
    "pairwise.t.test(d$y, d$g)": (
        lambda it: ols("y ~ g").t_test_pairwise("g", method=it), "holm", "hs", "p_values"),
    "TukeyHSD(aov(y ~ g, d))": (
        lambda it: stats.tukey_hsd(*it), GROUPS, GROUPS[::-1], "differences"),
    "TukeyHSD(aov(y ~ g, d), conf.level = 0.9)": (
        lambda it: sm.stats.multicomp.pairwise_tukeyhsd(it, d.g, 0.1), d.y, d.y[::-1], "lower"),
    SURVIVAL + "coxph(Surv(time, dead) ~ u + v, d)": (
        lambda it: cox(ties=it), "efron", "breslow", "log_likelihood"),
    SURVIVAL + "coxph(Surv(time, dead) ~ v + u, d)": (
        lambda it: lifelines_cox(penalizer=it), 0.0, 0.01, "coefficients"),
    SURVIVAL + "survfit(Surv(time, dead) ~ 1, d)": (
        lambda it: sm.SurvfuncRight(d.time, it), d.dead, 1 - d.dead, "survival"),
    SURVIVAL + "survfit(Surv(d$time, d$dead) ~ 1)": (
        lambda it: lifelines().KaplanMeierFitter().fit(d.time, it), d.dead, None, "survival"),
    SURVIVAL + "survdiff(Surv(time, dead) ~ g, d)": (
        lambda it: sm.duration.survdiff(d.time, d.dead, d.g, it), None, "gb", "statistic"),
    SURVIVAL + "survdiff(Surv(time, dead) ~ ill, d)": (
        lambda it: lifelines().statistics.multivariate_logrank_test(d.time, d.ill, it),
        d.dead, None, "statistic"),
    "nlme::lme(y ~ u + v, d, ~ 1 | site)": (
        lambda it: smf.mixedlm("y ~ u + v", d, groups="site").fit(reml=it),
        True, False, "log_likelihood"),
    "arima(d$level, c(1, 0, 0))": (
        lambda it: it(d.level, order=(1, 0, 0), trend="c").fit(),
        sm.tsa.ARIMA, sm.tsa.SARIMAX, "coefficients"),
    "arima(d$level, c(1, 1, 0))": (
        lambda it: sm.tsa.ARIMA(d.level, order=(1, it, 0), trend="n").fit(), 1, 2, "differencing"),
    "prcomp(X)": (lambda it: PCA(2).fit(it), X, X / X.std(), "loadings"),
    "princomp(X)": (lambda it: PCA().fit(it), X.to_numpy(), X.to_numpy()[:, ::-1], "loadings"),
    "prcomp(X, scale. = TRUE)": (lambda it: pyimpl.prcomp(X, scale=it), True, False, "sdev"),
    "hclust(dist(X))": (lambda it: linkage(X, it), "complete", "single", "heights"),
    "hclust(dist(X), 'ward.D2')": (
        lambda it: AgglomerativeClustering(linkage=it).fit(X), "ward", "average", "merges"),
    "kmeans(X, X[1:3, ], 100, algorithm = 'Lloyd')": (
        lambda it: KMeans(3, init=it, tol=0).fit(X), X.iloc[[2, 0, 1]], 9 * np.eye(3), "clusters"),
    "glmnet::glmnet(X, d$y, lambda = 0.1, standardize = FALSE)": (
        lambda it: Lasso(it).fit(X, d.y), 0.1, 0.2, "coefficients"),
    "glmnet::glmnet(X, d$y)": (
        lambda it: pyimpl.glmnet(X, d.y, standardize=it), True, False, "lambda"),
    "pls::plsr(d$y ~ X, 2, scale = TRUE)": (
        lambda it: PLSRegression(2, scale=it).fit(X, d.y), True, False, "coefficients"),
    "pls::pcr(y ~ u + v + w, 2, data = d)": (
        lambda it: it("y ~ u + v + w", d, ncomp=2), pyimpl.pcr, pyimpl.plsr, "coefficients"),
    "leaps::regsubsets(y ~ u + v + w, d)": (
        lambda it: pyimpl.regsubsets(f"{it} ~ u + v + w", d), "y", "size", "rss"),
    "lm(y ~ u, d)": (lambda it: stats.linregress(*it), (d.u, d.y), (d.y, d.u), "coefficients"),
    "lm(y ~ 0 + g + u, d)": (ols, "y ~ 0 + g + u", "y ~ g + u", "coefficients"),
    "nls(size ~ a * exp(b * u), d, list(a = 2, b = 1))": (
        lambda it: optimize.least_squares(
            lambda p: p[0] * np.exp(p[1] * d.u) - d["size"], [1, 1], loss=it),
        "linear", "huber", "deviance"),
    SURVIVAL + "coxph(Surv(size, dead) ~ v, d)": (  # no two times are tied
        lambda it: smf.phreg("size ~ v", d, status=it).fit(), d.dead, None, "events"),
    SURVIVAL + "survfit(Surv(time, dead) ~ g, d)": (
        lambda it: curves(it, sm.SurvfuncRight), d, d[d.g != "c"], "groups"),
    SURVIVAL + "survfit(Surv(time, dead) ~ g, d, conf.type = 'log-log')": (
        lambda it: curves(d, lambda *data: lifelines().KaplanMeierFitter(it).fit(*data)),
        0.05, 0.1, "a$lower_log-log"),
    "glmnet::glmnet(X, d$y, lambda = 0.1)": (
        lambda it: make_pipeline(StandardScaler(with_std=it), Lasso(0.1)).fit(X, d.y),
        True, False, "coefficients"),
    "glmnet::glmnet(scale(X), d$y - mean(d$y), lambda = 0.1, standardize = FALSE)": (
        lambda it: Lasso(0.1).fit((X - X.mean()) / X.std(), d.y - it),
        d.y.mean(), 0, "coefficients"),
    "glmnet::glmnet(X, d$y, lambda = 0.1, standardize = FALSE, intercept = FALSE)": (
        lambda it: Lasso(0.1, fit_intercept=it).fit(X, d.y), False, True, "coefficients"),
    "pls::pcr(y ~ u + v + w, 2, data = d, scale = TRUE)": (
        lambda it: make_pipeline(StandardScaler(), PCA(it, whiten=True), LinearRegression())
        .fit(X, d.y), 2, 3, "components"),
    "princomp(X, cor = TRUE)": (
        lambda it: make_pipeline(StandardScaler(with_std=it), PCA()).fit(X),
        True, False, "loadings"),
    # In each of these, the mistake shows in few quantities or in one.
    "lm(y ~ u * g, data = d)": (lambda it: ols(use_t=it), True, False, "p_values_from"),
    "TukeyHSD(aov(y + 3 * (g == 'a') ~ g, d))": (  # its p-values are below R's accuracy
        lambda it: sm.stats.multicomp.pairwise_tukeyhsd(d.y + 3 * (d.g == "a"), d.g, it),
        0.05, 0.1, "conf_level"),
    "arima(d$level, c(0, 1, 0))": (
        lambda it: sm.tsa.ARIMA(d.level, order=(0, 1, 0), trend=it).fit(),
        "n", "t", "coefficients"),
    "arima(d$level, c(0, 1, 1))": (
        lambda it: sm.tsa.ARIMA(it * d.level, order=(0, 1, 1)).fit(), 1, 1.005, "sigma"),
    "princomp(X, cor = FALSE)": (lambda it: PCA().fit(it * X), 1, 2, "sdev"),
    "summary(princomp(X))": (lambda it: it(X), pyimpl.princomp, pyimpl.prcomp, "divisor"),
    "summary(prcomp(X))": (lambda it: PCA(whiten=it).fit(X), False, True, "whitened"),
    "pls::plsr(y ~ u + v + w, 2, data = d, scale = TRUE)": (
        lambda it: pyimpl.plsr("y ~ u + v + w", d.assign(y=d.y + it), ncomp=2, scale=True),
        0, 1, "coefficients"),
}  # fmt: skip


@pytest.mark.parametrize("code", KINDS)
def test_the_right_python_agrees_and_a_wrong_one_differs(code):
    fit, right, wrong, quantity = KINDS[code]
    reference = parity.r(f"X <- as.matrix(X); {code}", d=d, X=X)

    agreeing = parity.compare(fit(right), reference=reference)
    differing = parity.compare(fit(wrong), reference=reference)

    assert agreeing and agreeing.models
    assert quantity in [gap.quantity for gap in differing.mismatches]
