import pyimpl
from scripts.benchmark.workload import Workload

WORKLOADS = [
    Workload(
        "dataset, Hitters",
        inputs=dict,
        python=lambda: pyimpl.dataset("Hitters"),
        r='get(data(Hitters, package = "ISLR2", envir = environment()))',
        python_quantities=lambda data: {"hits": data["Hits"].to_numpy()},
        r_quantities="list(hits = fit$Hits)",
    ),
]
