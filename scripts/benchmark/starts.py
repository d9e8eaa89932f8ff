"""A fresh process that makes one fit to Hitters, beside `import pandas` or Rscript."""

import compileall
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import parity
import pyimpl

_REPEATS = 5
_HITTERS = 'import pyimpl; d = pyimpl.dataset("Hitters").dropna(); '
_FITS = {
    "step": 'pyimpl.step(pyimpl.lm("Salary ~ .", d))',
    "regsubsets": 'pyimpl.regsubsets("Salary ~ .", d, nvmax=19).summary()',
    "plsr": 'pyimpl.plsr("Salary ~ .", d, scale=True)',
}
_CV_GLMNET = 'pyimpl.cv_glmnet(pyimpl.model_matrix("Salary ~ . - 1", d), d["Salary"])'
_CV_GLMNET_IN_R = (
    "d <- na.omit(ISLR2::Hitters); "
    "fit <- glmnet::cv.glmnet(model.matrix(Salary ~ . - 1, d), d$Salary)"
)


@dataclass(frozen=True)
class Start:
    name: str
    seconds: float
    rival: str
    rival_seconds: float
    most: float | None  # times the rival's


def starts() -> Iterator[Start]:
    compileall.compile_dir(pyimpl.__path__[0], quiet=2)  # as pip does, also for pandas
    with tempfile.TemporaryDirectory() as warm:
        _seconds(_python(_HITTERS + "; ".join(_FITS.values())), warm)
        pandas = _best(_python("import pandas"), warm)
        for name, fit in _FITS.items():
            command = _python(_HITTERS + fit)
            yield Start(f"`{name}`", _best(command, warm), "`import pandas`", pandas, 1.5)
            first = min(_first_ever(command) for _ in range(_REPEATS))
            yield Start(f"`{name}`, the first ever", first, "`import pandas`", pandas, 2)

        rscript = [str(parity.r('file.path(R.home("bin"), "Rscript")')), "-e", _CV_GLMNET_IN_R]
        in_r, command = _best(rscript, warm), _python(_HITTERS + _CV_GLMNET)
        yield Start("`cv_glmnet`", _best(command, warm), "Rscript", in_r, 1 / 1.5)
        first = min(_first_ever(command) for _ in range(2))
        yield Start("`cv_glmnet`, the first ever", first, "Rscript", in_r, 4)


def _python(code: str) -> list[str]:
    return [sys.executable, "-c", code]


def _best(command: Sequence[str], cache: str) -> float:
    return min(_seconds(command, cache) for _ in range(_REPEATS))


def _first_ever(command: Sequence[str]) -> float:
    with tempfile.TemporaryDirectory() as empty:
        return _seconds(command, empty)


def _seconds(command: Sequence[str], cache: str) -> float:
    start, environ = time.perf_counter(), os.environ | {"NUMBA_CACHE_DIR": cache}
    subprocess.run(command, env=environ, capture_output=True, check=True)
    return time.perf_counter() - start
