import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse

import pyimpl
from parity.methods.data import x_and_y
from parity.methods.glmnet.ports import in_python
from scripts.benchmark.workload import Workload

SETUP = """suppressMessages(library(glmnet))
if (is.data.frame(x)) x <- as.matrix(x)
if (exists("options", mode = "list") && identical(options$family, "cox")) {
  y <- survival::Surv(y[, 1], y[, 2])
}"""
Data = Callable[[], dict[str, Any]]


def hitters() -> dict[str, Any]:
    return x_and_y("Hitters")


def simulated(rows: int, columns: int, family: str = "gaussian", order: str = "F") -> Data:
    """AR(1) predictors with correlation 0.5, of which up to 20 matter."""

    def make() -> dict[str, Any]:
        random = np.random.default_rng(1)
        x = random.standard_normal((columns, rows)).T
        for column in range(1, columns):
            x[:, column] = 0.5 * x[:, column - 1] + np.sqrt(0.75) * x[:, column]
        signals = random.permutation(columns)[:20]
        link = x[:, signals] @ random.standard_normal(len(signals))
        link /= link.std()
        responses = {
            "gaussian": link + 0.6 * random.standard_normal(rows),
            "binomial": random.binomial(1, 1 / (1 + np.exp(-1.5 * link))),
            "poisson": random.poisson(np.exp(0.6 * link)),
        }
        y = responses[family] if family in responses else _further(random, family, x[:, signals])
        return {"x": np.require(x, requirements=order), "y": y.astype(float)}

    return make


def _further(random: np.random.Generator, family: str, signals: Any) -> Any:
    """Four classes or responses, or times of which a third are censored."""
    links = signals @ random.standard_normal((signals.shape[1], 4))
    links /= links.std(axis=0)
    if family == "cox":
        times = random.exponential(np.exp(-links[:, 0]))
        return np.column_stack([times, random.random(len(times)) < 2 / 3])
    noisy = links + random.gumbel(size=links.shape)
    return noisy if family == "mgaussian" else noisy.argmax(axis=1)


def sparse(rows: int, columns: int, density: float, family: str = "gaussian") -> Data:
    def make() -> dict[str, Any]:
        random = np.random.default_rng(1)
        x = scipy.sparse.csc_array(scipy.sparse.random(rows, columns, density, random_state=random))
        link = x[:, :50] @ random.standard_normal(50)
        y = link / link.std() + 0.6 * random.standard_normal(rows)
        return {"x": x, "y": y if family == "gaussian" else (y > 0).astype(float)}

    return make


def path(name: str, data: Data, **options: Any) -> Workload:
    given, shown = in_python(options), "fit$relaxed" if "relax" in options else "fit"
    return Workload(
        f"glmnet, {name}",
        inputs=lambda: {**data(), "options": options},
        python=lambda x, y: pyimpl.glmnet(x, y, **given),
        r="do.call(glmnet, c(alist(x, y), options))",
        python_quantities=lambda fit: {
            "npasses": fit.npasses,
            "deviance": (fit.relaxed or fit).deviance(),
        },
        r_quantities=f"list(npasses = fit$npasses, deviance = deviance({shown}))",
        r_setup=SETUP,
    )


def cv(name: str, data: Data, **options: Any) -> Workload:
    given = in_python(options)
    return Workload(
        f"cv_glmnet, {name}",
        inputs=lambda: {**data(), "options": options},
        python=lambda x, y: pyimpl.cv_glmnet(x, y, rng=1, **given),
        r="set.seed(1); do.call(cv.glmnet, c(alist(x, y), options))",
        python_quantities=lambda fit: {"cvm": fit.cvm, "lambda_1se": fit.lambda_1se},
        r_quantities="list(cvm = unname(fit$cvm), lambda_1se = fit$lambda.1se)",
        r_setup=SETUP,
    )


def use(name: str, data: Data, python: Callable[[Any, Any], Any], r: str) -> Workload:
    """A call on a fit that is already made."""
    made = functools.cache(data)
    model = functools.cache(lambda: pyimpl.glmnet(**made()))
    return Workload(
        f"glmnet {name}",
        inputs=made,
        python=lambda x: python(model(), x),
        r=r,
        python_quantities=lambda values: {"size": np.abs(values.to_numpy()).sum()},
        r_quantities="list(size = sum(abs(fit)))",
        r_setup=f"{SETUP}; model <- glmnet(x, y)",
    )


TALL, LARGE, WIDE = simulated(10000, 200), simulated(5000, 1000), simulated(200, 10000)
WORKLOADS = [
    path("lasso, Hitters", hitters),
    path("ridge, Hitters", hitters, alpha=0),
    path("lasso, 10000 x 200", TALL),
    path("lasso, 10000 x 200 by rows", simulated(10000, 200, order="C")),
    path("lasso, 5000 x 1000", LARGE),
    path("lasso, 200 x 10000", WIDE),
    path("lasso, 200 x 10000 by rows", simulated(200, 10000, order="C")),
    path("ridge, 100 x 2000", simulated(100, 2000), alpha=0),
    path("ridge, 100 x 20000", simulated(100, 20000), alpha=0),
    path("dfmax 5, 5000 x 400", simulated(5000, 400), control={"dfmax": 5}),
    path("dfmax 5, 200 x 10000", WIDE, control={"dfmax": 5}),
    *(
        path(f"{name}, 3000 x 120", simulated(3000, 120, options["family"]), **options)
        for name, options in {
            "multinomial": {"family": "multinomial"},
            "grouped multinomial": {"family": "multinomial", "type.multinomial": "grouped"},
            "mgaussian": {"family": "mgaussian"},
            "cox": {"family": "cox", "cox.ties": "breslow"},
            "cox by Efron": {"family": "cox", "cox.ties": "efron"},
            "relaxed": {"family": "gaussian", "relax": True},
        }.items()
    ),
    path(
        "relaxed binomial, 2000 x 50",
        simulated(2000, 50, "binomial"),
        family="binomial",
        relax=True,
    ),
    path("sparse, 5000 x 2000", sparse(5000, 2000, 0.01)),
    path("sparse binomial, 8000 x 800", sparse(8000, 800, 0.02, "binomial"), family="binomial"),
    cv("multinomial, 1000 x 50", simulated(1000, 50, "multinomial"), family="multinomial"),
    cv("cox, 1000 x 50", simulated(1000, 50, "cox"), family="cox", **{"cox.ties": "breslow"}),
    path("one lambda, 10000 x 200", TALL, **{"lambda": 0.05}),
    path("binomial, 200 x 5000", simulated(200, 5000, "binomial"), family="binomial"),
    cv("Hitters", hitters),
    cv("10000 x 200", TALL),
    cv("200 x 10000", WIDE),
    cv(
        "AUC, 300 x 20",
        simulated(300, 20, "binomial"),
        family="binomial",
        **{"type.measure": "auc"},
    ),
    *(
        row(f"{family}, 5000 x 200", simulated(5000, 200, family), family=family)
        for family in ("binomial", "poisson")
        for row in (path, cv)
    ),
    use("coef, Hitters", hitters, lambda fit, x: fit.coef(s=50), "coef(model, s = 50)"),
    use("coef, 200 x 10000", WIDE, lambda fit, x: fit.coef(), "coef(model)"),
    use("predict, Hitters", hitters, lambda fit, x: fit.predict(x, 50), "predict(model, x, 50)"),
    use("predict, 10000 x 200", TALL, lambda fit, x: fit.predict(x), "predict(model, x)"),
]
