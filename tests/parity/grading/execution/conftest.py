import os

import pytest

from parity.grading.execution import isolation
from parity.grading.execution.limits import Limits
from parity.grading.execution.running import run_program
from parity.grading.intake.documents import read_program


@pytest.fixture(scope="session")
def sandbox():
    try:
        return isolation.sandbox()
    except isolation.NoSandbox as reason:
        (pytest.fail if os.environ.get("PARITY_REQUIRE_R") else pytest.skip)(str(reason))


@pytest.fixture
def run(request):
    """What ``code`` leaves, in the sandbox unless ``apart`` says otherwise."""

    def run(code, script="hw.py", *, names="abc", files=None, apart=None, **limits):
        program = read_program(script, code, names)
        apart = apart or request.getfixturevalue("sandbox")
        return run_program(program, files or {}, list(names), apart, Limits(**limits))

    return run
