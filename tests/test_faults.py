"""Kills, and input past the stated limits."""

import gzip
import os
import resource
import shutil
import subprocess
import sys

import pytest

from parity.references.fixtures import bundled_folder

KILLED_WHILE_WRITING = """
import os, sys
from parity.cli import main
os.fsync = lambda descriptor: os.kill(os.getpid(), 9)
sys.argv = ["parity", "freeze", "rng/rejection"]
main()
"""


@pytest.mark.live
def test_a_kill_during_freeze_leaves_the_old_file_and_the_next_freeze_works(
    tmp_path, parity_command
):
    shutil.copytree(bundled_folder() / "rng", tmp_path / "rng")
    stale = tmp_path / "rng" / "rejection.json"
    stale.write_text(stale.read_text().replace("0.2655", "0.2656"))
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.json")}
    environ = os.environ | {"PARITY_FIXTURES": str(tmp_path)}
    assert (
        subprocess.run([sys.executable, "-c", KILLED_WHILE_WRITING], env=environ).returncode == -9
    )
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.json")} == before
    for command in "freeze", "run":
        assert parity_command(command, "rng/rejection", PARITY_FIXTURES=tmp_path).returncode == 0


@pytest.fixture(scope="module")
def oversized(tmp_path_factory):
    folder = tmp_path_factory.mktemp("oversized")
    with (folder / "huge.json").open("wb") as sparse:
        sparse.truncate(2**33)
    (folder / "bomb.rds").write_bytes(gzip.compress(bytes(2**24), 1) * 256)
    (folder / "deep.json").write_text("[" * 10**6)
    return folder


@pytest.mark.parametrize(
    ("call", "says"),
    [
        ("read_table(Path('huge.json'))", "the limit"),
        ("read_table(Path('bomb.rds'))", "the limit"),
        ("documents.read(Path('huge.json'))", "the limit"),
        ("documents.read(Path('deep.json'))", "damaged"),
        ("model_matrix('mpg ~ ' + '(' * 10**5 + 'wt' + ')' * 10**5, dataset('mtcars'))", "nest"),
        ("model_matrix('octane ~ .^5', dataset('gasoline'))", "formula"),
        ("model_matrix('mpg ~ poly(wt, 1e9, raw = TRUE)', dataset('mtcars'))", "degree"),
    ],
)
def test_input_past_a_limit_is_refused_within_a_cap_on_memory(oversized, call, says):
    code = f"""
from pathlib import Path
from parity import ParityError
from parity.references import documents
from parity.tables import read_table
from pyimpl import InputError, dataset, model_matrix
try:
    {call}
except (InputError, ParityError) as refusal:
    print(refusal)
"""
    done = subprocess.run(
        [sys.executable, "-c", code],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30)),
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        cwd=oversized,
        capture_output=True,
        text=True,
    )
    assert says in done.stdout, done.stderr
