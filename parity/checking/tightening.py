"""Running a port with its libraries' solvers told to converge, to see whether that was the cause."""

import contextlib
import functools
import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any
from unittest import mock

_TOL, _ITERATIONS = 1e-13, 30_000
_FUNCTIONS: dict[tuple[str, str], dict[str, Any]] = {
    ("sklearn.linear_model", "lasso_path"): {"tol": _TOL, "max_iter": _ITERATIONS},
    ("sklearn.linear_model", "enet_path"): {"tol": _TOL, "max_iter": _ITERATIONS},
    ("scipy.optimize", "minimize"): {"tol": 1e-16},
}
_STATSMODELS = {"cnvrg_tol": _TOL, "maxiter": 500}


@contextlib.contextmanager
def tightened() -> Iterator[list[str]]:
    """Gives a list that fills with the settings that were overridden, the outermost call first."""
    found: list[str] = []
    with contextlib.ExitStack() as patches:
        for owner, name, wrapped in _replacements(found):
            patches.enter_context(mock.patch.object(owner, name, wrapped))
        yield found


def _replacements(found: list[str]) -> Iterator[tuple[Any, str, Any]]:
    estimators = getattr(sys.modules.get("sklearn.linear_model"), "__dict__", {}).values()
    for kind in [item for item in estimators if inspect.isclass(item) and hasattr(item, "fit")]:
        if {"tol", "max_iter"} <= inspect.signature(kind).parameters.keys():
            yield kind, "fit", _fitting_tightly(kind.fit, found)
    if regression := sys.modules.get("statsmodels.regression.linear_model"):
        yield (
            regression.OLS,
            "fit_regularized",
            _overriding(regression.OLS.fit_regularized, _STATSMODELS, found),
        )
    for (home, name), settings in _FUNCTIONS.items():
        if original := getattr(sys.modules.get(home), name, None):
            wrapped = _overriding(original, settings, found)
            # Also wherever it was imported by name.
            for module in list(sys.modules.values()):
                if getattr(module, "__dict__", {}).get(name) is original:
                    yield module, name, wrapped


def _fitting_tightly(fit: Callable[..., Any], found: list[str]) -> Callable[..., Any]:
    @functools.wraps(fit)
    def tight_fit(self: Any, *arguments: Any, **options: Any) -> Any:
        own = {"tol": self.tol, "max_iter": self.max_iter}
        found.append(_spelt(type(self).__name__, own))
        self.tol, self.max_iter = min(self.tol or 0, _TOL), max(self.max_iter or 0, _ITERATIONS)
        try:
            return fit(self, *arguments, **options)
        finally:
            vars(self).update(own)  # the port may keep this estimator for its next call

    return tight_fit


def _overriding(function: Any, settings: dict[str, Any], found: list[str]) -> Callable[..., Any]:
    @functools.wraps(function)
    def tight(*arguments: Any, **options: Any) -> Any:
        found.append(
            _spelt(function.__name__, {key: options.get(key, "default") for key in settings})
        )
        if function.__name__ == "minimize":  # these outrank its tol
            loose = ("ftol", "gtol", "xtol", "maxiter")
            own = options.get("options") or {}
            options["options"] = {key: value for key, value in own.items() if key not in loose}
        return function(*arguments, **(options | settings))

    return tight


def _spelt(name: str, settings: dict[str, Any]) -> str:
    return f"`{name}({', '.join(f'{key}={value}' for key, value in settings.items())})`"
