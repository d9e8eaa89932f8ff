"""An edited run of a key begins at its first edit, and gives what a whole run would."""

import pytest

from parity.grading.keys.key import Key
from parity.grading.keys.replaying import Replays, Request, replays_of
from parity.grading.keys.script import rewritten
from parity.replay.edits import Change, Edit

pytestmark = pytest.mark.live


def answers(language, code):
    """The values of `a`, with 101, 102 and 103 in the place of 100. The first is asked apart."""
    script = rewritten(code, language, ["a"], [])
    needs = {"a": tuple(range(len(script.steps)))}
    replays = Replays(Key(code, script, {"one.txt": b"1\n"}, ("a",), (), needs=needs))
    at, request = script.code.index("100"), Request(("a",), {})
    variants = [[Edit("", "", (Change(at, at + 3, f"10{n}"),), (0, 0))] for n in (1, 2, 3)]
    outcomes = [*replays.run(request, variants[:1]), *replays.run(request, variants[1:])]
    return [outcome.value["a"].cells.tolist() for outcome in outcomes]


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
        ("r", "x <- 0\na <- scan('one.txt') + 100"),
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


def test_an_edit_that_crashes_r_spoils_no_other_of_its_batch():
    script = rewritten("a <- 100", "r", ["a"], [])
    replays = Replays(Key("crash", script, {}, ("a",), (), needs={"a": (0,)}))
    at, texts = script.code.index("100"), ["1", "2", "tools::pskill(Sys.getpid(), 9)", "4"]
    variants = [[Edit("", "", (Change(at, at + 3, text),), (0, 0))] for text in texts]

    values = [outcome.value.get("a") for outcome in replays.run(Request(("a",), {}), variants)]

    assert [value and value.cells.item() for value in values] == [1, 2, None, 4]


def test_an_edit_reaches_neither_the_expected_values_nor_the_next_student():
    script = rewritten("a <- nchar(Sys.getenv('LEFT')) + 100", "r", ["a"], [])
    key, at = Key("left", script, {}, ("a",), (), needs={"a": (0,)}), script.code.index("100")

    def value(replays, *texts):
        edits = [Edit("", "", (Change(at, at + 3, text),), (0, 0)) for text in texts]
        return replays.values(Request(("a",), {}), edits).get("a")

    replays = replays_of(key)
    assert value(replays, "Sys.setenv(LEFT = 'abc')").cells == 1
    assert value(replays, "0").cells == 3
    assert value(replays).cells == 100
    assert value(replays_of(key), "1").cells == 1
    assert value(replays, "tools::pskill(Sys.getpid(), 9)") is None
    assert value(replays, "2").cells == 2
