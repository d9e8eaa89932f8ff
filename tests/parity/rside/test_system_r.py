"""PARITY_R=system, with the R on PATH. In CI that is Debian's 4.2.2, with glmnet 4.1-6."""

import json
import os
import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def system_r(system_tool, tmp_path_factory):
    """The environment that selects the R on PATH, with the rpy2 that fits every R we claim."""
    system_tool("R")
    folder = tmp_path_factory.mktemp("rpy2")
    install = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--target",
        folder,
        "rpy2==3.5.17",
    ]
    subprocess.run(install, env=os.environ | {"RPY2_CFFI_MODE": "ABI"}, check=True)
    return {"PARITY_R": "system", "PYTHONPATH": str(folder)}


def test_the_ports_agree_with_another_r_or_it_says_why_not(parity_command, system_r, tmp_path):
    methods = (
        "rng",
        "lm/hitters",
        "prcomp/hitters",
        "pcr/hitters",
        "glmnet/hitters*",
        "dataset/*hit*",
    )
    parity_command("run", "--live", *methods, "--json", tmp_path / "r.json", **system_r)
    results = {r["id"]: r for r in json.loads((tmp_path / "r.json").read_text())["results"]}
    assert (
        results["glmnet/hitters-lasso"]["verdict"] == results["pcr/hitters"]["verdict"] == "agree"
    )
    for result in results.values():
        named = "no package called" in result["message"] or "`control`" in result["message"]
        assert result["verdict"] in ("agree", "r_defect") or named, result


def test_an_ignored_control_does_not_pass_for_convergence(system_r):
    code = """
import parity
fit = "glmnet::glmnet(as.matrix(mtcars[-1]), mtcars$mpg%s)$npasses"
try:
    assert parity.r(fit % ", control = list(thresh = 1e-20)") > parity.r(fit % "")
except parity.RError as error:
    assert "has no argument `control`" in str(error)
"""
    subprocess.run([sys.executable, "-c", code], env=os.environ | system_r, check=True)


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ("ModuleNotFoundError(\"No module named 'rpy2'\")", '"rpy2" extra'),
        ("OSError('undefined symbol: R_getVar')", "do not fit together"),
    ],
)
def test_an_rpy2_that_does_not_fit_says_what_to_do(parity_command, tmp_path, failure, advice):
    (tmp_path / "rpy2.py").write_text(f"raise {failure}")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "R").touch(0o755)
    done = parity_command("r", "info", PARITY_R="system", R_HOME=tmp_path, PYTHONPATH=tmp_path)
    assert done.returncode == 2
    assert advice in done.stderr
