import multiprocessing
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_info, threadpool_limits

import pyimpl
from pyimpl._threads import one_blas_thread, thread_count, thread_map

RANDOM = np.random.default_rng(1)
X = RANDOM.standard_normal((12_000, 100))
Y = X[:, :5].sum(axis=1) + RANDOM.standard_normal(len(X))
FOLDS = pyimpl.train_control("cv", number=3)
CALLS = {
    "cv_glmnet": lambda: pyimpl.cv_glmnet(X, Y, nfolds=3, rng=1).cvm,
    "pcr": lambda: pyimpl.pcr(X, Y, validation="CV", segments=3, rng=1).rmsep(),
    "train lm": lambda: pyimpl.train(X, Y, method="lm", tr_control=FOLDS, rng=1).coef(),
    "train glmnet": lambda: pyimpl.train(X, Y, method="glmnet", tr_control=FOLDS, rng=1).results,
    "cv_regsubsets": lambda: pyimpl.cv_regsubsets(X, Y, method="forward", nfolds=3, rng=1).scores,
    "bootstrap_stepwise": lambda: pyimpl.bootstrap_stepwise(X[:, :20], Y, times=35, rng=1).which,
}


@pytest.fixture(autouse=True)
def two_threads(monkeypatch):
    monkeypatch.setenv("PYIMPL_THREADS", "2")
    with one_blas_thread():  # loads every BLAS, so that the next line reaches them all
        pass
    with threadpool_limits(2):
        yield


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def test_items_run_at_the_same_time_and_come_back_in_order():
    both = threading.Barrier(2, timeout=30)
    assert thread_map(lambda item: (both.wait(), item)[1], iter("abcd")) == list("abcd")


def test_the_first_error_is_raised_and_the_cores_are_free_again():
    with pytest.raises(ValueError, match="'b'"):
        thread_map(int, ["1", "b", "c"])
    assert threading.get_ident() not in thread_map(lambda _: threading.get_ident(), "ab")


def test_a_nested_map_starts_no_more_threads():
    def stays(_):
        return thread_map(lambda _: threading.get_ident(), "ab") == [threading.get_ident()] * 2

    assert thread_map(stays, "ab") == [True, True]


def test_blas_has_one_thread_until_its_first_user_leaves():
    with one_blas_thread():
        assert thread_map(lambda _: blas_threads(), "ab") == [{1}, {1}]
        assert blas_threads() == {1}
    assert blas_threads() == {2}


def test_numpy_error_state_reaches_the_threads():
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        thread_map(np.log, [1.0, 0.0])


@pytest.mark.parametrize("setting", ["0", "-1", "two", "1.5"])
def test_a_bad_thread_count_is_named(monkeypatch, setting):
    monkeypatch.setenv("PYIMPL_THREADS", setting)
    with pytest.raises(pyimpl.InputError, match="PYIMPL_THREADS"):
        thread_count()


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_the_number_of_cores_changes_no_bit(monkeypatch, call):
    on_two = call()
    monkeypatch.setenv("PYIMPL_THREADS", "1")
    with threadpool_limits(1):
        assert_array_equal(call(), on_two)


def test_callers_on_several_threads_get_their_own_answers():
    with threadpool_limits(1):
        expected = [call() for call in CALLS.values()]
        with ThreadPoolExecutor(len(CALLS)) as pool:
            answers = list(pool.map(lambda call: call(), CALLS.values()))

    for answer, alone in zip(answers, expected, strict=True):
        assert_array_equal(answer, alone)


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_threads_and_kernels_after_its_parent():
    call, context = CALLS["train glmnet"], multiprocessing.get_context("fork")
    expected = call()
    child = context.Process(target=lambda: assert_array_equal(call(), expected))
    child.start()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
