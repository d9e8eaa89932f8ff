"""Time pyimpl's public calls beside R, on one thread, and check that they agree.

Usage: python -m scripts.benchmark [PATTERN...]

A pattern is a module of ``workloads``, or part of a row's name.
"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", PYIMPL_THREADS="1")

import importlib
import pkgutil
import sys

from parity.comparison.gaps import format_digits
from scripts.benchmark import workloads
from scripts.benchmark.timing import measure


def main(patterns: list[str]) -> int:
    modules = [module.name for module in pkgutil.iter_modules(workloads.__path__)]
    parts = [pattern for pattern in patterns if pattern not in modules]
    print(f"{'workload':<52}{'Python ms':>11}{'R ms':>11}{'times R':>9}{'target':>8}{'digits':>8}")
    all_agree = True
    for module in modules if parts or not patterns else patterns:
        for workload in importlib.import_module(f"{workloads.__name__}.{module}").WORKLOADS:
            if patterns and module not in patterns and not any(p in workload.name for p in parts):
                continue
            timing = measure(workload)
            print(
                f"{workload.name:<52}{timing.python_seconds * 1e3:>11.3f}"
                f"{timing.r_seconds * 1e3:>11.3f}{timing.r_seconds / timing.python_seconds:>9.1f}"
                f"{workload.target:>8g}{format_digits(timing.comparison.digits):>8}",
                flush=True,
            )
            if not timing.comparison:
                all_agree = False
                print(timing.comparison)
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
