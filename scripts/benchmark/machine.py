"""What the figures were measured on."""

import os
import platform
import re
import subprocess
from importlib.metadata import version
from pathlib import Path

import psutil
from threadpoolctl import threadpool_info

from parity.rside.choice import chosen_r
from parity.rside.session import Question, shared_session


def describe() -> dict[str, str]:
    python = [f"{name} {version(name)}" for name in ("numpy", "scipy", "numba", "pandas")]
    blas = {
        f"{pool['internal_api']} {pool['version']}, {pool.get('architecture')} kernel"
        for pool in threadpool_info()
        if pool["user_api"] == "blas"
    }
    memory = psutil.virtual_memory().total / 2**30
    return {
        "Machine": f"{_processor()}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}",
        "Python": ", ".join([platform.python_version(), *python]),
        "Python's BLAS": "; ".join(sorted(blas)),
        "R": shared_session().ask(Question(_R_VERSIONS)).value,
        "R's BLAS": _r_blas(),
    }


_R_VERSIONS = """
packages <- c("glmnet", "leaps", "pls", "caret")
versions <- sapply(packages, packageDescription, fields = "Version")
toString(c(format(getRversion()), paste(packages, versions)))
"""


def _processor() -> str:
    facts = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", facts.read_text()) if facts.exists() else []
    return names[0] if names else platform.machine()


def _r_blas() -> str:
    """OpenBLAS names its kernel as it loads, if asked to."""
    r = chosen_r()
    done = subprocess.run(
        [r.executable.with_name("Rscript"), "-e", "cat(basename(extSoftVersion()[['BLAS']]))"],
        env=r.environ | {"OPENBLAS_VERBOSE": "2"},
        capture_output=True,
        text=True,
    )
    kernels = re.findall(r"Core: (\w+)", done.stderr)
    return ", ".join([done.stdout, *(f"{kernel} kernel" for kernel in kernels[-1:])])
