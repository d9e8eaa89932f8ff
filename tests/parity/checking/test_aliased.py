import numpy as np
import pytest

import parity
import pyimpl


def minimum_norm(x, y):
    return {"coef": np.linalg.lstsq(np.c_[np.ones(len(x)), x], y)[0]}


def test_another_least_squares_solution_passes_and_is_told():
    run = parity.check(minimum_norm, "lm")
    assert run
    assert "lm/aliased" not in [result.id for result in run.results]
    assert any("aliased_NA_vs_pinv" in note for note in run.notes)


@pytest.mark.live
def test_on_the_users_own_dependent_columns_it_differs():
    data = pyimpl.dataset("swiss").eval("Both = Education + Examination")
    run = parity.check(minimum_norm, "lm", data=data, response="Fertility")
    assert run.verdict == "differ"
    assert {cause.id for result in run.results for cause in result.causes} == {"aliased_NA_vs_pinv"}
