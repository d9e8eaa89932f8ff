import re
from dataclasses import replace

import pytest

from parity.execution.chunks import Chunk
from parity.execution.runs import Ending
from parity.grading.copies import copies
from parity.grading.marking import load_assignment
from parity.grading.outputs import pages, review

CODE = """\
d <- read.csv("d.csv")
hist(d$y)
fit <- lm(y ~ x,
          data = d)
other <- 2
mse <- mean(resid(fit)^2) # <b>
"""


def with_code(graded, code):
    return replace(graded, outcome=replace(graded.outcome, code=(Chunk(code, "hw.R"),)))


def test_a_flag_shows_the_lines_that_its_answer_comes_from(graded, batch):
    one = with_code(graded("a.R", review=True), CODE)

    (flag,) = review.flags(one)

    assert [line.number for line in flag.code] == ["", "1", "3", "4", "6"]
    assert [line.number for line in flag.code if line.stands_out] == ["6"]
    flagged = pages.overview_page(batch(one)).partition('id="scores"')[0]
    assert "mse &lt;- mean(resid(fit)^2) # &lt;b&gt;" in flagged
    assert "student,answer,points,comment\na,mse,,\n" in flagged


def test_a_run_that_was_cut_short_shows_the_line_that_failed(graded):
    one = graded("a.R", 0, ending=Ending.ERROR, text="hw.R, line 1: cannot open the connection")

    (flag,) = review.flags(with_code(one, CODE))

    assert [line.number for line in flag.code if line.stands_out] == ["1"]


@pytest.fixture(scope="module")
def assignment():
    return load_assignment("islr-6.9")


def test_code_that_uses_another_of_its_variables_is_no_copy(graded, assignment):
    start = "d <- f()\nclean <- na.omit(d)\nplot(d)\nsummary(d)\n"
    codes = {"ann.R": f"{start}mean(d$x)", "bo.R": f"{start}mean(clean$x)"}

    assert not copies([with_code(graded(name), code) for name, code in codes.items()], assignment)


def test_copies_are_found_through_new_names_seeds_and_comments(graded, assignment):
    solution = assignment.solution("r")
    disguised = re.sub(r"\bridge\b", "mine", solution).replace("seed(9)", "seed(1) # my own")
    codes = {
        "ann.R": CODE,
        "bo.R": CODE.replace("fit", "model").replace(" <- ", "="),
        "cy.R": CODE.replace("mean", "median"),
        "di.R": f"plot(1)\n{disguised}",
        "ed.R": assignment.starter("r"),
        "flo.R": assignment.starter("r"),
        "gus_11_501_a.R": "mse <- 1",
        "gus_11_502_b.R": "mse <- 1",
    }

    found = copies([with_code(graded(name), code) for name, code in codes.items()], assignment)

    assert [(one.of_solution, one.names) for one in found] == [
        (True, ("di",)),
        (False, ("ann", "bo")),
    ]
