import itertools
import signal
import subprocess
import sys
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyimpl
from pyimpl.subsets import exhaustive

pytestmark = pytest.mark.filterwarnings("ignore::pyimpl.FitWarning")

METHODS = ["exhaustive", "forward", "backward", "seqrep"]


def problem(seed, rows, columns):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)) + random.normal(size=(rows, 1))
    return x, x[:, :2] @ [0.5, -0.5] + random.normal(size=rows)


def refitted_rss(x, y, columns):
    """Infinite for dependent columns."""
    design = np.column_stack([np.ones(len(y)), x[:, list(columns)]])
    slopes, _, rank, _ = np.linalg.lstsq(design, y, rcond=1e-10)
    return np.sum((y - design @ slopes) ** 2) if rank == design.shape[1] else np.inf


@st.composite
def awkward_problems(draw):
    x, y = problem(draw(st.integers(0, 10**6)), draw(st.integers(4, 25)), draw(st.integers(4, 9)))
    spoiled = draw(st.integers(0, x.shape[1] - 1))
    x[:, spoiled] = draw(
        st.sampled_from(
            [x[:, spoiled], 0.1, x[:, spoiled - 1], x[:, spoiled - 1] - x[:, spoiled - 2]]
        )
    )
    return x, y


@pytest.fixture
def tiny_tasks(monkeypatch):
    monkeypatch.setattr(exhaustive, "FIRST_BUDGET", 1)
    monkeypatch.setattr(exhaustive, "TASKS_PER_ROUND", 5)


@settings(max_examples=120)
@given(awkward_problems(), st.integers(1, 4), st.integers(1, 9), st.sampled_from([1, 10**6]))
def test_exhaustive_equals_brute_force(data, nbest, nvmax, budget):
    x, y = data
    expected = []
    for size in range(1, nvmax + 1):
        subsets = itertools.combinations(range(x.shape[1]), size)
        expected += sorted(refitted_rss(x, y, subset) for subset in subsets)[:nbest]

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(exhaustive, "FIRST_BUDGET", budget)
        summary = pyimpl.regsubsets(x, y, nbest=nbest, nvmax=nvmax).summary()

    assert summary.rss.tolist() == pytest.approx([e for e in expected if e < np.inf], abs=1e-10)
    assert not summary.which.duplicated().any()


@settings(max_examples=200)
@given(awkward_problems(), st.sampled_from(METHODS), st.integers(1, 3))
def test_rss_and_predictions_belong_to_the_subset_shown(data, method, nbest):
    x, y = data
    fit = pyimpl.regsubsets(x, y, method=method, nbest=nbest)
    rss, which = fit.summary().rss, fit.summary().which.to_numpy()[:, 1:]

    assert [refitted_rss(x, y, row.nonzero()[0]) for row in which] == pytest.approx(
        rss.tolist(), abs=1e-10
    )
    for size, best in rss.groupby(level=0).first().items():
        assert np.sum((y - fit.predict(x, size)) ** 2) == pytest.approx(best, abs=1e-10)


@pytest.mark.parametrize("method", METHODS)
def test_shifts_and_scales_change_no_subset(method):
    x, y = problem(1, 60, 10)
    x = np.round(x * 4096) / 4096
    plain = pyimpl.regsubsets(x, y, method=method).summary()

    moved = (x + 2.0**36) * 2.0 ** np.linspace(-600, 600, 10).round()
    summary = pyimpl.regsubsets(moved, y, method=method).summary()

    assert summary.which.equals(plain.which)
    assert summary.rss.tolist() == pytest.approx(plain.rss.tolist(), rel=1e-12)


def test_rows_in_several_blocks_give_the_refitted_answer():
    x, y = problem(2, 30_000, 5)

    summary = pyimpl.regsubsets(x, y, force_in=[3], force_out=[0]).summary()

    assert summary.rss[4] == pytest.approx(refitted_rss(x, y, [1, 2, 3, 4]), rel=1e-12)


@pytest.mark.parametrize("tied", [False, True])
def test_any_thread_count_gives_the_same_bits(monkeypatch, tiny_tasks, tied):
    x, y = problem(3, 64, 18)
    if tied:
        x[:, 9:] = x[:, :9]
    summaries = []
    for threads in ("1", "2", "7"):
        monkeypatch.setenv("PYIMPL_THREADS", threads)
        summaries.append(pyimpl.regsubsets(x, y, nbest=3, nvmax=None).summary())

    assert all(other.which.equals(summaries[0].which) for other in summaries)
    assert all(other.rss.equals(summaries[0].rss) for other in summaries)


def test_an_exact_fit_does_not_visit_every_superset():
    x, _ = problem(4, 200, 48)

    summary = pyimpl.regsubsets(x, x[:, 5] - x[:, 40], nvmax=None).summary()

    assert summary.which.loc[2:, ["V6", "V41"]].all(axis=None)
    assert (summary.rss.loc[2:] >= 0).all()


def test_progress_is_shown_only_after_a_while(monkeypatch, capsys, tiny_tasks):
    pyimpl.regsubsets(*problem(5, 40, 12))
    assert capsys.readouterr() == ("", "")

    monkeypatch.setattr(exhaustive, "QUIET_SECONDS", 0)
    pyimpl.regsubsets(*problem(5, 40, 12))

    out, err = capsys.readouterr()
    assert out == ""
    assert "of 3.80e+3 subsets fitted or ruled out" in err


ENDLESS_SEARCH = """
import signal, numpy, pyimpl.subsets.exhaustive
signal.signal(signal.SIGINT, signal.default_int_handler)
pyimpl.subsets.exhaustive.QUIET_SECONDS = 0
data = numpy.random.default_rng(1).normal(size=(300, 101))
pyimpl.regsubsets(data[:, 1:], data[:, 0], nvmax=None, really_big=True)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_ends_a_long_search():
    command = [sys.executable, "-c", ENDLESS_SEARCH]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as child:
        try:
            assert child.stderr.readline().startswith("regsubsets:")
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in child.communicate(timeout=30)[1]
        finally:
            child.kill()


def test_seqrep_warns_only_where_it_is_worse_than_forward():
    hitters = pyimpl.dataset("Hitters")

    with pytest.warns(pyimpl.FitWarning, match="worse than forward selection at size 5$") as caught:
        pyimpl.regsubsets("Salary ~ .", hitters, method="seqrep")
    with warnings.catch_warnings(action="error"):
        pyimpl.regsubsets("Salary ~ .", hitters, method="seqrep", nvmax=4)

    assert caught[0].filename == __file__


def test_dependent_columns_are_named():
    x, y = problem(6, 30, 5)
    x[:, 2] = x[:, 0] + x[:, 1]

    with pytest.warns(pyimpl.FitWarning, match=r"1 linear dependencies found \(V3\)"):
        assert pyimpl.regsubsets(x, y).nvmax == 4
