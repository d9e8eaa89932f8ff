"""What is plotted is compared with what R put on its display list."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pyimpl
from parity.comparison.tolerances import OWN_PORTS

CARS = pyimpl.dataset("mtcars")
X, Y = CARS.drop(columns="mpg"), CARS["mpg"]
ARRESTS = pyimpl.dataset("USArrests").head(12)

PRELUDE = """
suppressMessages({library(leaps); library(glmnet); library(pls)})
x <- as.matrix(x)
record <- function(plotting) {
  pdf(NULL); on.exit(dev.off()); dev.control("enable"); force(plotting)
  lapply(recordPlot()[[1]], function(entry) as.list(entry[[2]]))
}
drawn <- function(calls, what)
  lapply(Filter(function(c) identical(c[[1]]$name, what), calls), `[`, -1)
points_of <- function(call) unname(cbind(call[[1]]$x, call[[1]]$y))
curves <- function(calls)
  lapply(Filter(function(c) c[[2]] != "n", drawn(calls, "C_plotXY")), points_of)
top_axis <- function(calls) {
  axis <- Filter(function(c) c[[1]] == 3, drawn(calls, "C_axis"))[[1]]
  list(at = unname(axis[[2]]), counts = as.numeric(axis[[3]]))
}
"""


@pytest.fixture
def in_r(r_parity):
    def ask(plotting, answer, **inputs):
        code = f"{PRELUDE}calls <- record({{{plotting}}})\n{answer}"
        return r_parity.reference(code, **{"x": X, "y": Y.to_numpy()} | inputs)

    return ask


def assert_same(candidate, reference):
    reference = np.asarray(reference)
    allowed = 10.0**-OWN_PORTS.digits * np.abs(reference).max()
    assert_allclose(candidate, reference, rtol=0, atol=allowed)


def curves(ax):
    return [line.get_xydata() for line in ax.lines]


def assert_counts(ax, reference):
    label = ax.child_axes[0].xaxis.get_major_formatter()
    assert [int(label(place)) for place in reference["at"]] == list(reference["counts"])


@pytest.mark.parametrize("scale", ["r2", "adjr2", "Cp", "bic"])
def test_grid(in_r, ax, scale):
    pyimpl.regsubsets(X, Y, nvmax=5, nbest=2).plot(scale, ax=ax)

    reference = in_r(
        f"plot(regsubsets(x, y, nvmax = 5, nbest = 2), scale = '{scale}')",
        """list(shades = t(drawn(calls, "C_image")[[1]][[3]]) + 0,
                terms = drawn(calls, "C_axis")[[3]][[3]],
                scores = unname(drawn(calls, "C_axis")[[4]][[3]]))""",
    )
    cells, shades = ax.images[0].get_array()[::-1], np.asarray(reference["shades"])
    assert_array_equal(cells.mask, np.isnan(shades))
    assert_allclose(cells[:, 0], shades[:, 0] / 10, atol=0.1)  # R has ten greys
    assert [tick.get_text() for tick in ax.get_xticklabels()] == list(reference["terms"])
    scores = [float(tick.get_text()) for tick in ax.get_yticklabels()]
    assert_allclose(scores[::-1], reference["scores"], rtol=0.05)  # R shows two digits


@pytest.mark.parametrize(
    ("xvar", "sign"), [("lambda", -1), ("lambda", 1), ("norm", -1), ("dev", -1)]
)
def test_paths(in_r, ax, xvar, sign):
    pyimpl.glmnet(X, Y, nlambda=12, lambda_min_ratio=0.02).plot(xvar, sign_lambda=sign, ax=ax)

    reference = in_r(
        "fit <- glmnet(x, y, nlambda = 12, lambda.min.ratio = 0.02); "
        f"plot(fit, '{xvar}', sign.lambda = {sign})",
        "c(list(curves = curves(calls)), top_axis(calls))",
    )
    assert_same(curves(ax), reference["curves"])
    assert_counts(ax, reference)


def test_cv_curve(in_r, ax):
    pyimpl.cv_glmnet(X, Y, nlambda=15, rng=1).plot(ax=ax)

    reference = in_r(
        "set.seed(1); plot(cv.glmnet(x, y, nlambda = 15))",
        """c(top_axis(calls), list(means = curves(calls)[[1]],
             upper = unname(drawn(calls, "C_segments")[[1]][[2]]),
             chosen = sapply(drawn(calls, "C_abline"), `[[`, 4)))""",
    )
    means, (_, upper), _ = ax.containers[0]
    assert_same(means.get_xydata().astype(float), reference["means"])
    assert_same(upper.get_ydata().astype(float), reference["upper"])
    assert_same([line.get_xdata()[0] for line in ax.lines[-2:]], reference["chosen"])
    assert_counts(ax, {"at": means.get_xdata(), "counts": reference["counts"]})


@pytest.mark.parametrize(
    ("val_type", "validation"), [("RMSEP", "CV"), ("MSEP", "CV"), ("R2", "CV"), ("RMSEP", "none")]
)
def test_validationplot(in_r, ax, val_type, validation):
    pyimpl.plsr(X, Y, ncomp=4, validation=validation, rng=1).validationplot(val_type, ax=ax)

    fit = f"plsr(y ~ x, ncomp = 4, validation = '{validation}')"
    # validationplot evaluates its argument more than once, which would draw other segments.
    plotting = f"set.seed(1); fit <- {fit}; validationplot(fit, '{val_type}')"
    assert_same(curves(ax), in_r(plotting, "curves(calls)"))


@pytest.mark.parametrize("validation", ["LOO", "none"])
def test_prediction_plot(in_r, ax, validation):
    pyimpl.pcr(X, Y, validation=validation).plot(ncomp=3, ax=ax)

    plotting = f"plot(pcr(y ~ x, validation = '{validation}'), ncomp = 3)"
    assert_same(curves(ax), in_r(plotting, "curves(calls)"))


def test_scree_bars_stop_at_ten(in_r, ax):
    pyimpl.prcomp(CARS, scale=True).plot(ax=ax)

    reference = in_r("plot(prcomp(x, scale = TRUE))", 'drawn(calls, "C_rect")[[1]][[4]]', x=CARS)
    assert_same([bar.get_height() for bar in ax.patches], reference)


def test_scree_lines(in_r, ax):
    pyimpl.princomp(X, cor=True).screeplot(4, type="lines", ax=ax)

    plotting = "screeplot(princomp(x, cor = TRUE), npcs = 4, type = 'lines')"
    assert_same(curves(ax), in_r(plotting, "curves(calls)"))


@pytest.mark.parametrize(
    ("fit", "options", "plotting"),
    [
        (pyimpl.prcomp, {}, "biplot(prcomp(x))"),
        (pyimpl.prcomp, {"scale": 0, "choices": (3, 2)}, "biplot(prcomp(x), 3:2, scale = 0)"),
        (pyimpl.princomp, {"scale": 0.5}, "biplot(princomp(x), scale = 0.5)"),
        (pyimpl.princomp, {"pc_biplot": True}, "biplot(princomp(x), pc.biplot = TRUE)"),
    ],
    ids=["default", "unscaled", "half", "gabriel"],
)
def test_biplot(in_r, ax, fit, options, plotting):
    fit(ARRESTS).biplot(ax=ax, **options)

    reference = in_r(
        plotting,
        """texts <- drawn(calls, "C_text"); arrows <- drawn(calls, "C_arrows")[[1]]
           list(rows = points_of(texts[[1]]), variables = points_of(texts[[2]]),
                names = c(texts[[1]][[2]], texts[[2]][[2]]),
                tips = unname(cbind(arrows[[3]], arrows[[4]])))""",
        x=ARRESTS,
    )
    ax.figure.draw_without_rendering()
    ratio = ax.child_axes[0].get_xlim()[1] / ax.get_xlim()[1]
    places, arrows = np.array([text.get_position() for text in ax.texts]), ax.collections[0]
    assert [text.get_text() for text in ax.texts] == list(reference["names"])
    assert_same(places[:12], reference["rows"])
    assert_same(places[12:] * ratio, reference["variables"])
    assert_same(np.column_stack([arrows.U, arrows.V]) * ratio, reference["tips"])
    assert ax.child_axes[1].get_ylim()[1] == pytest.approx(ratio * ax.get_ylim()[1])
