import importlib.util
import json
import math
import random
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import parity
from parity.execution.documents import read_script
from parity.execution.inside.reporting import value_report
from parity.execution.isolation import Isolation
from parity.execution.limits import OUTPUT_BYTES, Limits
from parity.execution.reports import read_reports
from parity.execution.runs import Unreadable
from parity.execution.scripts import Job, run_script
from parity.grading.intake.answers import work_of
from parity.grading.task import dataset_files
from parity.values.decoding import decode
from parity.values.encoding import encode

PYTHON_VALUES = {
    "np.float32(0.5)": 0.5,
    "0.1 + 0.2": 0.1 + 0.2,
    "np.int64(3)": 3,
    "np.bool_(True)": True,
    "np.array([[2.5]])": 2.5,
    "np.arange(3)[:, None]": [0, 1, 2],
    "np.eye(2)": [[1, 0], [0, 1]],
    "range(2)": [0, 1],
    "np.where([False, True, True])": [1, 2],
    "{3}": 3,
    "pd.Series([5, 6], [7, 2])": [5, 6],
    "pd.DataFrame([[1, 2], [3, 4]], [7, 2])": {"7": [1, 2], "2": [3, 4]},
    "pd.Index(['u', 'v'])": ["u", "v"],
    "pd.Series([1.0, 2.0], ['u', 'v'])": {"u": 1, "v": 2},
    "pd.Series([1.0, 2.0], ['u', 'u'])": [1, 2],
    "pd.Series([True, False, False], [2, 0, 1])": [False, False, True],
    "pd.DataFrame({'s0': [1, 2]}, ['u', 'v'])": {"u": 1, "v": 2},
    "pd.DataFrame({'u': [1], 'v': [2]})": {"u": 1, "v": 2},
    "[1, pd.NA]": [1, None],
    "pd.Categorical(['u', 'v'])": ["u", "v"],
    "sparse.csc_array([[0.0], [2.0]])": [0, 2],
    "-math.inf": -math.inf,
    "10**30": 1e30,
    "object()": Unreadable("an object of class object"),
    "range(10**12)": Unreadable("too large, with 1000000000000 entries", is_too_large=True),
    "[[[[[[1, 2], 2], 2], 2], 2], 2]": Unreadable("nested too deeply"),
}
R_VALUES = {
    "0.1 + 0.2": 0.1 + 0.2,
    "3L": 3,
    "c(TRUE, NA)": [True, None],
    "c(-Inf, NA)": [-math.inf, None],
    "matrix(2.5, dimnames = list('u', 's0'))": 2.5,
    "array(2.5, c(1, 1, 1))": 2.5,
    "matrix(1:4, 2)": [[1, 3], [2, 4]],
    "c(u = 1, v = 2)": {"u": 1, "v": 2},
    "c(u = 1, u = 2)": [1, 2],
    "Matrix::Matrix(c(0, 2), dimnames = list(c('u', 'v'), 's0'), sparse = TRUE)": {"u": 0, "v": 2},
    "data.frame(u = 1, v = 2)": {"u": 1, "v": 2},
    "cars[c(3, 5), ]": {"3": [7, 4], "5": [8, 16]},
    "table(c('u', 'u', 'v'))": {"u": 2, "v": 1},
    "factor(c('v', 'u'))": ["v", "u"],
    "list(u = 1, v = c('x', NA))": {"u": 1, "v": ["x", None]},
    "integer(0)": [],
    "'\"\\\\\u00e9'": '"\\\u00e9',
    "lm(dist ~ speed, cars)": Unreadable("an object of class lm"),
    "mean": Unreadable("an object of class function"),
    "1:1e6": Unreadable("too large, with 1000000 entries", is_too_large=True),
}
PRELUDE = "import math, numpy as np, pandas as pd\nfrom scipy import sparse\n"
live = pytest.mark.live


def in_r(*values):
    return pytest.param("hw.R", *values, marks=live)


@pytest.mark.parametrize(
    ("script", "prelude", "table"), [("hw.py", PRELUDE, PYTHON_VALUES), in_r("", R_VALUES)]
)
def test_values_come_back_plain(run, script, prelude, table):
    names = {f"v{at}": code for at, code in enumerate(table)}
    code = prelude + "\n".join(f"{name} = {code}" for name, code in names.items())

    left = run(code, script, names=list(names))

    assert (left.ending, left.message) == ("finished", "")
    assert {names[name]: value for name, value in left.values.items()} == table


@pytest.mark.parametrize(
    ("script", "code", "ending", "said"),
    [
        ("hw.py", "import sys; sys.exit(3)", "exited", ""),
        ("hw.py", "import os; os._exit(0)", "exited", ""),
        ("hw.py", "import os; os.abort()", "crashed", "signal 6"),
        ("hw.py", "x = []\nwhile True: x.append(bytearray(10**7))", "memory", ""),
        in_r("q()", "exited", ""),
        in_r("x <- numeric(1e9)", "memory", "cannot allocate"),
    ],
)
def test_answers_before_a_failure_stand(run, script, code, ending, said):
    left = run(f"a = 1\n{code}\nb = 2", script, megabytes=400)

    assert (left.values, left.ending) == ({"a": 1}, ending)
    assert said in left.message


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("hw.py", "if True:\n a = 1\n while True:\n  try: print('x' * 999)\n  except: pass"),
        ("hw.py", "a = 1\nsum(range(10**12))"),
        in_r("{ a <- 1; repeat try(Sys.sleep(1)) }"),
    ],
)
def test_an_endless_script_is_stopped_with_its_answers(run, script, code):
    left = run(code, script, seconds=2)

    assert (left.values, left.ending) == ({"a": 1}, "time")
    assert len(left.output) <= OUTPUT_BYTES


def test_python_written_for_a_desktop_runs(run):
    code = """
from __future__ import annotations
!pip install absent
%matplotlib inline
import absent, os
import os, threading, time, helper, matplotlib.pyplot as plt
os.chdir("C:/Users/me")
def f(x: Later): return x
plt.plot([1]); plt.show(); plt.savefig("plot.png"); display(1); input("Press Enter")
threading.Thread(target=time.sleep, args=[99]).start()
%time a = helper.one
b = (7
     % 4)
if __name__ == "__main__":
    c = open("data/c.txt").read()
"""
    left = run(code, files={"helper.py": b"one = 1", "data/c.txt": b"three"})

    assert (left.values, left.ending) == ({"a": 1, "b": 3, "c": "three"}, "finished")


@live
def test_r_written_for_a_desktop_runs(run):
    code = """
rm(list = ls(all.names = TRUE)); setwd("C:/Users/me"); closeAllConnections()
install.packages("leaps"); utils::install.packages("pls"); library(absent); library(knitr)
knitr::opts_chunk$set(echo = TRUE); knitr::kable(head(cars))
library(ISLR); for (name in "leaps") library(name, character.only = TRUE)
lapply("splines", library, character.only = TRUE)
View(cars); x11(); plot(cars); dev.off(); png("a.png"); plot(cars); dev.off(); readline("Go on?")
cat <- paste <- function(...) stop("masked")
set.seed(1); a <- sample(9, 2)
b <- all.equal(read.csv("College.csv", row.names = 1, stringsAsFactors = TRUE), College)
c <- is.function(regsubsets) && is.function(bs)
"""
    left = run(code, "hw.R", files=dataset_files(("ISLR2::College",)))

    assert (left.values, left.ending) == ({"a": [9, 4], "b": True, "c": True}, "finished")


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        (
            "hw.py",
            {
                "1 / 0": "ZeroDivisionError",
                "print((3)": "SyntaxError",
                "if 1 +:\n    a = 9\nelse:\n    a = 9": "SyntaxError",
                "x = 'open": "SyntaxError",
                "while True: input()": "EOFError",
                "return": "SyntaxError",
            },
        ),
        in_r(
            {
                "stop('no')": "no",
                "x <- )": "unexpected ')'",
                "for (i in 1:2) ) {\n  a <- 9\n}": "unexpected ')'",
                "setwd('C:\\Users')": "used without hex digits",
                "absent::f()": "no package called",
                "x <- 'open": "unexpected INCOMPLETE_STRING",
            }
        ),
    ],
)
def test_it_goes_on_after_each_failed_statement(script, steps):
    code, lines = "a = 0\n", []
    for step in steps:
        lines.append(code.count("\n") + 1)
        code += f"{step}\na = a + 1\n"

    ran = run_script(Job(read_script(script, code), ["a"], forgiving=True), Isolation(), Limits())

    assert (decode(ran.values["a"]), ran.ending) == (len(steps), "error")
    assert [error.line for error in ran.errors] == lines
    for error, said in zip(ran.errors, steps.values(), strict=True):
        assert said in error.message


def test_what_a_student_reads_of_errors(run, file_regression):
    left = run("import absent\nabsent.f()\n" + "x = 1 / 0\n" * 200 + "a = 1")

    assert not left.values
    file_regression.check(left.message + "\n")


@live
def test_unless_forgiving_it_stops_where_knitr_does():
    text = """---
params:
  n: {value: 3, label: Size}
  word: 'a "b" \\ c'
  rows: !r 1:2
  run: no
---
```{r load, eval=FALSE}
a <- params$n
stop("quoted")
```
```{r, error=TRUE}
<<load>>
b <- params[c("word", "rows")]
```
```{r, eval=params$run}
a <- 0
```
```{r}
stop("no")
a <- 0
```"""

    ran = run_script(Job(read_script("a.qmd", text), ["a", "b"]), Isolation(), Limits())

    assert list(map(str, ran.errors)) == ["a.qmd, line 10: quoted", "a.qmd, line 20: no"]
    assert decode(ran.values["a"]) == 3
    assert decode(ran.values["b"])["word"] == 'a "b" \\ c'
    assert list(decode(ran.values["b"])["rows"]) == [1, 2]


def test_python_in_a_document_keeps_its_lines(run):
    text = "```{python}\ndef f():\n    return 1 / 0\n```\n\n```{python}\nf()\nx = (\n```"

    assert [line.split(":")[0] for line in run(text, "a.qmd").message.splitlines()] == [
        "a.qmd, line 3",
        "a.qmd, line 8",
    ]


def test_a_notebook_runs_as_in_jupyter():
    sources = ["pwd", "ls -l", "%%writefile helper.py\nN = 5", "%%writefile -a helper.py\nN += 1"]
    sources += ["from helper import N", "time a = N", "ls = 2", "%run helper.py", "b = ls", "oops"]
    cells = [{"cell_type": "code", "source": source} for source in sources]
    cells[-1]["metadata"] = {"tags": ["skip-execution"]}
    script = read_script("a.ipynb", json.dumps({"cells": cells}))

    ran = run_script(Job(script, ["a", "b"]), Isolation(), Limits())

    assert (ran.errors, [decode(ran.values[name]) for name in "ab"]) == ([], [6, 2])


@pytest.mark.parametrize(
    ("script", "code"),
    [
        (
            "hw.py",
            """
import os, numpy as np, pandas as pd
open("d.csv", "w").write("x\\n9")
a = [pd.read_csv(os.path.join("..", "data", "D.csv")).x[0], pd.read_csv("d.csv").x[0]]
b = [np.loadtxt("/Users/me/D.csv", skiprows=1).item(), int(open(r"C:\\me\\D.CSV").read()[2])]
c = open("gone/D.csv", "w")
""",
        ),
        in_r(
            """
writeLines("x\\n9", "d.csv")
a <- c(read.csv(file.path("..", "data", "D.csv"))$x, read.csv("d.csv")$x)
b <- c(read.table("~/D.csv", header = TRUE)$x, scan(file("C:\\\\me\\\\D.CSV"), skip = 1))
c <- writeLines("x", "gone/D.csv")
"""
        ),
    ],
)
def test_data_is_found_by_its_name_but_never_written_so(run, script, code):
    left = run(code, script, files={"D.csv": b"x\n4\n"})

    assert left.values == {"a": [4, 9], "b": [4, 4]}
    assert left.message.count("line") == 1


@pytest.mark.parametrize(
    ("script", "hook"),
    [
        (
            "a.py",
            "def after_statement(s):\n note(s['last_line'], scope['x']); scope['x'] = 10",
        ),
        pytest.param(
            "a.R",
            "after_statement <- function(s) { note(paste(s$last_line), scope$x); scope$x <- 10 }",
            marks=live,
        ),
    ],
)
def test_a_hook_sees_and_changes_variables_after_each_statement(script, hook, tmp_path):
    job = Job(read_script(script, "x = 1\nx = (x +\n 1)"), files={"f": b""}, hook=hook)

    ran = run_script(job, Isolation(folder=tmp_path), Limits())
    broken = run_script(replace(job, hook=hook.replace("note", "no")), Isolation(), Limits())

    assert [(label, decode(node)) for label, node in ran.notes] == [("1", 1), ("3", 11)]
    assert (tmp_path / "f").exists()
    assert (broken.ending, broken.message[:15]) == ("crashed", "The hook failed")


@live
def test_a_script_in_r_gives_the_nodes_that_the_worker_gives():
    code = """x <- list(
      iris[c(3, 60), ], factor(c("b", NA), c("b", "a"), ordered = TRUE), table(mtcars[8:9]),
      c("two\\nlines", "\\u00e9", NA, "NA"), list(list(NULL, NaN, NA_real_)), Sys.Date() - 0:1,
      ts(1:3, start = 2000), matrix(0, 0, 2), coef(summary(lm(dist ~ speed, cars)))
    )"""

    ran = run_script(Job(read_script("a.R", code), ["x"]), Isolation(), Limits())

    assert repr(decode(ran.values["x"])) == repr(parity.r(code))


def test_a_script_in_python_gives_frames_factors_and_nested_lists(sandbox):
    code = """import pandas as pd
x = {"frame": pd.DataFrame({"f": pd.Categorical(["b", None], ["b", "a"]), "t": ["a\\nb", "c"]}),
     "parts": [[1.5, 2], {"on": pd.to_datetime(["2020-01-02", None])}]}"""
    scope = {}
    exec(code, scope)

    ran = run_script(Job(read_script("a.py", code), ["x"]), sandbox, Limits())

    assert repr(decode(ran.values["x"])) == repr(decode(encode(scope["x"])))


def test_values_beyond_the_limit_are_no_clean_end(run):
    left = run("a = 1\nb = 'x' * 2**21", report_megabytes=1)

    assert (left.values, left.message) == ({"a": 1}, "Its values came to more than 1 MB.")


@pytest.mark.parametrize(
    ("script", "code"),
    [
        ("hw.py", "import os; a = os.getenv('SECRET', '')\nwhile True: pass"),
        in_r("a <- Sys.getenv('SECRET'); repeat {}"),
    ],
)
def test_without_the_sandbox_the_limits_still_hold(run, monkeypatch, script, code):
    monkeypatch.setenv("SECRET", "x")

    left = run(code, script, apart=Isolation(), seconds=2)

    assert (left.values, left.ending) == ({"a": ""}, "time")


def test_forged_reports_give_only_plain_values():
    text = {"type": "character", "data": ["\x1b[2J\ud800"]}
    lines = [
        {"name": "a", "value": text | {"object": "AAAA", "path": [1]}},
        {"name": "score", "value": text},
        {"name": ["a"], "value": text},
        {"ending": ["x"], "message": "x", "name": None},
        {"name": "b", "value": {"type": "double", "data": 0, "dim": [10**9, 0]}},
        {"name": "c", "value": {"type": "double", "data": 5}},
    ]
    lines = [json.dumps(line | {"bytes": 0}) for line in lines]
    content = "\n".join([*lines, '{"a":' * 10**5, '{"name": "c", "val']).encode()

    ran = read_reports(content, ["a", "b", "c"], 100)

    assert (ran.ending, ran.values["a"]) == ("not_run", text)
    assert work_of(ran, "r").values == {
        "a": "\ufffd[2J\ufffd",
        "b": Unreadable("too large, with over 100 entries", is_too_large=True),
        "c": Unreadable("not a plain value"),
    }


def test_no_damage_to_a_report_raises():
    frame = pd.DataFrame({"f": pd.Categorical(["u", "v"]), "x": [1.5, 2]})
    whole = value_report({"name": "a"}, [frame, np.eye(2), pd.Series([1], ["n"])], 100)
    pieces = re.split(rb'("\w[\w.]*"|\b\d\b|\[[^][]*\])', whole)
    others = [*pieces[1::2], b"null", b"-1", b"[]", b"{}", b"1e99", b"true", b'"opaque"']
    draw, read = random.Random(1), set()
    for _ in range(2000):
        damaged = list(pieces)
        damaged[draw.randrange(1, len(pieces), 2)] = draw.choice(others)
        values = work_of(read_reports(b"".join(damaged), ["a"], 100), "python").values
        read.add(type(values.get("a")))

    assert {list, Unreadable} <= read


@pytest.mark.skipif(bool(importlib.util.find_spec("ISLP")), reason="the book's package is here")
def test_the_books_data_loads_without_its_package(run):
    imports = "from ISLP import load_data, confusion_table\nfrom ISLP.models import ModelSpec\n"

    left = run(imports + "a = load_data('College').index[:2]\nb = load_data('Auto')")

    assert left.values == {"a": [0, 1]}
    assert "Not installed where this was graded: ISLP" in left.message


@live
def test_the_grid_of_a_glmnet_fit_is_reported_under_any_name(run):
    code = """
    x <- as.matrix(mtcars[-1])
    usual <- glmnet::glmnet(x, mtcars$mpg)
    one <- glmnet::glmnet(x, mtcars$mpg, alpha = 0, lambda = c(9, 3))
    other <- glmnet::cv.glmnet(x, mtcars$mpg, lambda = c(2, 1))
    stop("too soon")
    """

    left = run(code, "hw.R", names=["fitted_ridge_grid", "fitted_lasso_grid"])

    assert left.values["fitted_ridge_grid"] == pytest.approx([9, 3])
    assert left.values["fitted_lasso_grid"] == pytest.approx([2, 1])
