"""An edited run of a key begins at its first edit, and gives what a whole run would."""

import pytest

from parity.grading.keys.key import Key
from parity.grading.keys.replaying import Replays, Request
from parity.grading.keys.script import rewritten
from parity.replay.edits import Change, Edit

pytestmark = pytest.mark.live


def answers(language, code):
    """The values of `a`, with 101, 102 and 103 in the place of 100."""
    script = rewritten(code, language, ["a"], [])
    needs = {"a": tuple(range(len(script.steps)))}
    replays, at = Replays(Key(code, script, {}, ("a",), (), needs=needs)), script.code.index("100")
    variants = [[Edit("", "", (Change(at, at + 3, f"10{n}"),), (0, 0))] for n in (1, 2, 3)]
    return [it.value["a"].cells.tolist() for it in replays.run(Request(("a",), {}), variants)]


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("r", "now <- as.numeric(Sys.time())\nf <- function() now\na <- c(f(), 100)"),
        ("python", "import time\nnow = time.time()\ndef f(x=0): return now + x\na = [f(), 100]"),
    ],
)
def test_the_statements_above_an_edit_run_once(language, code):
    times, edited = zip(*answers(language, code), strict=True)

    assert len(set(times)) == 1
    assert edited == (101, 102, 103)


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("r", "x <- c(1, 0)\nx[1] <- x[1] + 100\na <- x[1]"),
        ("r", "e <- list(new.env())\ne[[1]]$x <- 1\ne[[1]]$x <- e[[1]]$x + 100\na <- e[[1]]$x"),
        ("r", "add <- local({n <- 1; function(k) n <<- n + k})\na <- add(100)"),
        ("r", "attach(list(x = 1))\na <- x + 100\ndetach()"),
        ("r", "options(x = 1)\na <- getOption('x') + 100"),
        ("r", "set.seed(1); u <- runif(2); set.seed(1); runif(1)\na <- 100 + (runif(1) == u[2])"),
        ("python", "x = [1]\ny = x\nx.append(100)\na = sum(y)"),
        ("python", "x = 1\nf = lambda: x\nx += 100\na = f()"),
        ("python", "x = 1\nclass C:\n  def f(self): return x\nx += 100\na = C().f()"),
        ("python", "import numpy as np\nx = np.ones((2, 2))\ny = x[0]\ny += 100\na = x[0, 0]"),
        (
            "python",
            "from numpy.random import rand, seed\nseed(1); u = rand(2); seed(1); rand()\n"
            "a = 100 + (rand() == u[1]); rand()",
        ),
    ],
)
def test_one_run_leaves_nothing_to_the_next(language, code):
    assert answers(language, code) == [[102], [103], [104]]
