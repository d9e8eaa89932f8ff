"""The benchmark runs, and reports what it should. Nothing here depends on how long a call takes."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import parity
from parity.basics.errors import ParityError
from pyimpl._threads import thread_count
from scripts.benchmark import clock, commands, files, machine, page, probes, starts, threads
from scripts.benchmark.attempts import attempt
from scripts.benchmark.peers import calls, jobs, running
from scripts.benchmark.peers.running import PeerTiming
from scripts.benchmark.rows import Row, measure
from scripts.benchmark.targets import HEADLINES
from scripts.benchmark.workload import select

AGREES = parity.compare(1.0, reference=1.0)
LASSO = Row("glmnet, lasso, Hitters", 1.0, 3.0, AGREES, peers=[PeerTiming("adelie", 5.0, 1e-3)])


@pytest.fixture(autouse=True)
def one_call(monkeypatch):
    monkeypatch.setattr(clock, "BATCHES", 1)
    monkeypatch.setattr(clock, "BATCH_SECONDS", 0.002)


def test_each_target_has_its_row_and_each_peer_its_call():
    assert set(HEADLINES) <= {workload.name for workload in select()}
    for job in filter(None, (target.job for target in HEADLINES.values())):
        assert all(hasattr(calls, f"{peer.prefix}_{job.name}") for peer in job.peers)


def test_an_unknown_pattern_is_refused():
    with pytest.raises(ParityError, match="no row matches 'lassoo'"):
        select(["lassoo"])


@pytest.mark.parametrize(
    ("changes", "misses"),
    [
        ({}, []),
        ({"r_seconds": 1.9}, ["R"]),
        ({"peers": [*LASSO.peers, PeerTiming("glmstar", 1.5, 0.0)]}, ["peer"]),
        ({"peers": [*LASSO.peers, PeerTiming("glmstar", failure="gone")]}, ["peers not all run"]),
        ({"peers": []}, ["peers not all run"]),
        ({"memory": 2.1}, ["memory"]),
        ({"comparison": parity.compare(1.1, reference=1.0)}, ["agreement"]),
    ],
)
def test_a_target_is_met_only_if_it_is_shown_to_be(changes, misses):
    assert replace(LASSO, **changes).misses == misses


@pytest.mark.slow
@pytest.mark.live
def test_the_small_rows_agree_with_r():
    small = [it for it in select(["Hitters", "ten"]) if not it.name.startswith(("train", "boot"))]
    rows = [measure(workload, with_peers=False) for workload in small]
    assert len(rows) > 30
    assert [row.name for row in rows if not row.comparison] == []


@pytest.mark.live
def test_a_wrong_answer_is_caught():
    (workload,) = select(["runif, ten"])
    assert not measure(replace(workload, r="set.seed(2); runif(10)")).comparison


@pytest.mark.live
@pytest.mark.parametrize("name", ["cv_glmnet, Hitters", "pcr, leave-one-out, Hitters"])
def test_a_peer_does_the_same_job_and_a_missing_one_is_reported(monkeypatch, name):
    monkeypatch.setattr(running, "_python", lambda _: Path(sys.executable))
    monkeypatch.setattr(running, "_install", lambda peer: None if peer is jobs.SKLEARN else "gone")

    sklearn, *others = measure(*select([name])).peers

    assert sklearn.distance < 0.02
    assert all(peer.failure == "gone" and peer.seconds is None for peer in others)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_memory_of_three_copies_is_seen():
    x = np.ones(5_000_000)
    assert probes.memory_over_input(lambda: np.tile(x, 3).sum(), {"x": x}) == approx(3, abs=0.3)


def test_a_measurement_that_fails_keeps_the_earlier_ones_and_is_named():
    failures = []
    assert list(attempt("halves", lambda: (1 / n for n in (2, 0, 4)), failures)) == [0.5]
    assert failures == ["halves"]


def test_an_answer_that_depends_on_the_threads_is_caught():
    assert not threads.gain("count", thread_count).identical


@pytest.mark.live
def test_the_page_shows_the_run_with_its_shortfalls(tmp_path):
    slow = replace(LASSO, r_seconds=1.5, profile=[("schedule.solve_path", 0.8)])
    durations = [*commands.harness(), commands.Duration("broken", 0.1, 1, succeeded=False)]
    gains = [threads.Gain("folds", 3.0, 2.0, identical=True)]

    race = files.Race("two files", files.Cost(2, 2, 9), files.Cost(3, 3, 9), files.Cost(1, 1, 9))
    start = starts.Start("`step`", 3.0, "Rscript", 2.0, most=None)
    rows = [slow, replace(LASSO, name="heavy", memory=2.5)]

    described = machine.describe()
    page.write(tmp_path / "speed.md", rows, gains, durations, described, [race], [start], ["diff"])

    text = (tmp_path / "speed.md").read_text()
    assert "| glmnet, lasso, Hitters | 1000 | 1500 | 1.5 (2) | 5 (2) | 16.0 |  | R |" in text
    assert "`schedule.solve_path` 80%" in text
    assert "These gain less than 1.6 times: folds (1.50)." in text
    assert "times the input for: heavy (2.5)." in text
    assert "On 0 of 1 pairs" in text and "| two files | 2 | 1.5 | 0.5 |" in text
    assert "| `step` | 3 | Rscript, 2 s | 1.5 |" in text
    assert "The machine was busy" in text
    assert "missing from the counts: diff." in text
    assert "| broken | 0.1 | 1 | no, it failed |" in text
    assert "glmnet, lasso, Hitters" in (tmp_path / "speed.svg").read_text()
