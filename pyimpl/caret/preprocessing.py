"""``pre_process``: centring and scaling, learnt from the training rows alone."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from pyimpl._errors import InputError
from pyimpl._moments import column_means, standard_deviations
from pyimpl._types import Floats

STEPS = ("center", "scale")


@dataclass(frozen=True, eq=False)
class Scaling:
    center: Floats | None
    scale: Floats | None

    def __call__(self, x: Floats, *, out: Floats | None = None) -> Floats:
        if self.center is not None:
            x = out = np.subtract(x, self.center, out=out)
        return x if self.scale is None else np.divide(x, self.scale, out=out)


def as_steps(pre_process: str | Iterable[str] | None) -> tuple[str, ...]:
    if pre_process is None:
        return ()
    several = isinstance(pre_process, Iterable) and not isinstance(pre_process, str)
    given = list(pre_process) if several else [pre_process]
    for step in given:
        if step not in STEPS:
            raise InputError(f"pre_process supports only 'center' and 'scale', not {step!r}")
    return tuple(step for step in STEPS if step in given)


def learn_scaling(x: Floats, steps: tuple[str, ...]) -> Scaling:
    """A constant column is centred to exactly zero and, as in caret, is not scaled."""
    sd = standard_deviations(x) if "scale" in steps else None
    return Scaling(
        column_means(x) if "center" in steps else None,
        None if sd is None else np.where(sd > 0, sd, 1.0),
    )
