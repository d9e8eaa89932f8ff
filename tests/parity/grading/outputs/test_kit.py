import subprocess
import sys
from pathlib import Path

import pytest

from parity.basics.errors import ParityError
from parity.execution.documents import read_script
from parity.grading.marking import load_assignment
from parity.grading.outputs.kit import write_kit
from parity.rside.choice import chosen_r


def check(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    return done.returncode, done.stdout


def test_a_kit_is_the_same_whatever_the_right_values_are(course):
    quiz = Path("quiz.toml").read_text()
    kits = []
    for folder, text in ("one", quiz), ("two", quiz.replace("2.71", "5").replace("31.4", "7")):
        course.write({"quiz.toml": text})
        course.grade(kit=folder)
        kits.append({path.name: path.read_bytes() for path in Path(folder).iterdir()})

    assert kits[0] == kits[1]
    assert b"`plot` (3 points, marked by a person): Draw it." in kits[0]["tasks.md"]


def test_each_starter_is_one_that_the_grader_reads(tmp_path):
    assignment = load_assignment("islr-6.9")

    assert "College.csv" in write_kit(assignment, tmp_path)
    for kind, language in ("R", "r"), ("Rmd", "r"), ("py", "python"), ("ipynb", "python"):
        script = read_script(f"starter.{kind}", (tmp_path / f"starter.{kind}").read_text())
        code = "\n".join(chunk.code for chunk in script.chunks)
        assert script.language == language
        assert all(f"\n{answer.id} " in code for answer in assignment.answers)


def test_the_check_in_python(tmp_path):
    write_kit(load_assignment("islr-6.9"), tmp_path)
    code = "ols_mse = 1\nridge_mse = [1, 2]\npcr_mse = 'a'\n1 / 0"
    (tmp_path / "hw.py").write_text(f"lassoMSE = 2; {code}")

    status, said = check(tmp_path, sys.executable, "-I", "-S", "check.py", "hw.py")

    assert status == 1
    for line in "ols_mse: ok", "ridge_mse: has 2 values", "pcr_mse: is not", "hw.py, line 4: Zero":
        assert line in said
    assert "lasso_mse: has no value, but you wrote lassoMSE" in said


@pytest.mark.live
def test_the_check_in_r(tmp_path):
    write_kit(load_assignment("islr-6.5"), tmp_path)
    code = "rm(list = ls())\nstop('no')\npenalty <- 1\nridge_coef <- 'a'\nlasso.coef <- 1"
    code += "\nlasso_other_coef <- data.frame(term = c('a', 'b'), value = 1:2)"
    (tmp_path / "hw.Rmd").write_text(f"Text\n```{{r}}\n{code}\n```\n")

    rscript = chosen_r().executable.with_name("Rscript")
    status, said = check(tmp_path, rscript, "check.R", "hw.Rmd")

    assert status == 1
    for line in "penalty: ok", "ridge_coef: is not", "lasso_coef: has no value", "line 4: no":
        assert line in said
    assert "but you wrote lasso.coef" in said
    assert "lasso_other_coef: ok" in said


@pytest.mark.parametrize(("folder", "said"), [(".", "not for students"), ("mine", "overwritten")])
def test_a_kit_is_not_written_among_the_instructors_files(course, folder, said):
    course.write({"mine/tasks.md": "Mine"})

    with pytest.raises(ParityError, match=said):
        course.grade(kit=folder)
