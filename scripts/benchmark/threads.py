"""The gain from a second thread, in wall time."""

import functools
import hashlib
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from unittest import mock

import numpy as np
from threadpoolctl import threadpool_limits

import pyimpl
from pyimpl._threads import thread_map
from scripts.benchmark.clock import best_seconds
from scripts.benchmark.workloads.elnet import Data, simulated


@dataclass(frozen=True)
class Gain:
    name: str
    one: float  # seconds
    two: float
    identical: bool

    @property
    def times(self) -> float:
        return self.one / self.two


def _cv_glmnet(x, y, **options):
    return pyimpl.cv_glmnet(x, y, rng=1, **options).cvm


def _pcr(x, y):
    return pyimpl.pcr(x, y, scale=True, validation="CV", rng=1).rmsep()


def _train(x, y, method):
    return pyimpl.train(x, y, method=method, rng=1).results["RMSE"]


def _best_subsets(x, y):
    noise = np.random.default_rng(2).standard_normal(len(y))
    return pyimpl.regsubsets(x, noise, nvmax=None).summary().rss


def _cv_regsubsets(x, y):
    return pyimpl.cv_regsubsets(x, y, nvmax=None, method="forward", rng=1).scores


def _bootstrap(x, y):
    return pyimpl.bootstrap_stepwise(x, y, times=20, rng=1, direction="backward").which


def _control(x, y):
    return thread_map(lambda _: hashlib.md5(x.T).digest()[0], range(10))


CALLS: dict[str, tuple[Callable[..., object], Data]] = {
    "control: ten equal hashes": (_control, simulated(5000, 200)),
    "cv_glmnet, 200 x 10000": (_cv_glmnet, simulated(200, 10000)),
    "cv_glmnet, 5000 x 1000": (_cv_glmnet, simulated(5000, 1000)),
    "cv_glmnet, binomial, 5000 x 200": (
        functools.partial(_cv_glmnet, family="binomial"),
        simulated(5000, 200, "binomial"),
    ),
    "pcr, 10-fold, 20000 x 300": (_pcr, simulated(20000, 300)),
    "train, glmnet, boot, 200 x 2000": (
        functools.partial(_train, method="glmnet"),
        simulated(200, 2000),
    ),
    "train, lm, boot, 5000 x 100": (functools.partial(_train, method="lm"), simulated(5000, 100)),
    "regsubsets, exhaustive, 1000 x 48, noise": (_best_subsets, simulated(1000, 48)),
    "cv_regsubsets, forward, 20000 x 60": (_cv_regsubsets, simulated(20000, 60)),
    "bootstrap_stepwise, 20 resamples, 20000 x 50": (_bootstrap, simulated(20000, 50)),
    "control, again": (_control, simulated(5000, 200)),
}


def gains() -> Iterator[Gain]:
    for name, (function, data) in CALLS.items():
        yield gain(name, functools.partial(function, **data()))


def gain(name: str, call: Callable[[], object]) -> Gain:
    call()
    (one, first), (two, second) = (_on_threads(count, call) for count in (1, 2))
    return Gain(name, one, two, np.array_equal(first, second, equal_nan=True))


def _on_threads(count: int, call: Callable[[], object]) -> tuple[float, object]:
    """As on a machine with that many cores, so BLAS gets them too."""
    with mock.patch.dict(os.environ, PYIMPL_THREADS=str(count)), threadpool_limits(count):
        return best_seconds(call, time.perf_counter)
