import pyimpl
from parity.comparison.rules import exact
from scripts.benchmark.workload import Workload

WORKLOADS = [
    Workload(
        "rnorm, a million",
        inputs=lambda: {"count": 10**6},
        python=lambda count: pyimpl.RNG(1).rnorm(count),
        r="set.seed(1); rnorm(count)",
        python_quantities=lambda draws: {"draws": draws},
        r_quantities="list(draws = fit)",
        rules=[exact("draws")],
    ),
]
