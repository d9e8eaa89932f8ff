"""From scikit-learn's ``cv`` and ``random_state`` to glmnet's ``foldid``."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.model_selection import check_cv
from sklearn.utils import check_random_state

from pyimpl._errors import InputError
from pyimpl._inputs import whole_number
from pyimpl._types import Ints
from pyimpl.estimators.base import Training
from pyimpl.rng import RNG

LEAST_FOLDS = 3
_SEEDS = 2**31  # R's seeds are signed, and scikit-learn's run to twice as far


def candidate_folds(cv: Any, random_state: Any, data: Training) -> Iterator[Ints]:
    """A splitter's folds. For a count, R's folds, and then folds that spread each value of y."""
    if not isinstance(cv, Real):
        yield _of_splitter(cv, data)
        return
    count = whole_number(cv, "cv", least=LEAST_FOLDS)
    order = np.asarray(RNG(_seed(random_state)).sample(range(len(data.y))))
    yield order % count + 1
    yield np.lexsort((order, data.y, data.counted)).argsort() % count + 1


def _seed(random_state: Any) -> int:
    if isinstance(random_state, Integral):
        seed = int(random_state)
        return seed % _SEEDS if seed > 0 else seed
    return int(check_random_state(random_state).randint(_SEEDS - 1))


def _of_splitter(cv: Any, data: Training) -> Ints:
    rows = np.arange(len(data.y))
    foldid, n_held_out, complete = np.zeros(len(rows), dtype=np.int64), 0, True
    for fold, (train, test) in enumerate(check_cv(cv).split(data.x, data.y), 1):
        foldid[test] = fold
        n_held_out += len(rows[test])
        complete &= np.array_equal(np.sort(rows[train]), rows[foldid != fold])
    if not (complete and foldid.all() and n_held_out == len(rows) and foldid.max() >= LEAST_FOLDS):
        raise InputError(
            f"cv must hold out each row once, in at least {LEAST_FOLDS} folds, and train on the "
            "rest: for other splits, use GridSearchCV over lambda_"
        )
    return foldid
