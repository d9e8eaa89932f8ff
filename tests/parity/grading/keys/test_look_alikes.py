"""Wrong work that a generous reading must not pass, and what a key must keep to itself."""

import numpy as np
import pandas as pd
import pytest

from parity.execution.chunks import Chunk
from parity.grading.keys import searching
from parity.grading.marking import load_assignment
from parity.grading.outputs.feedback import remarks
from parity.grading.records import Work

KEY = """
import numpy as np, pandas as pd
d = pd.read_csv("d.csv")
coefs = pd.Series([3.1234567, 0.7654321, -0.2345678], ["Intercept", "x", "y"])
ranked = d.mean().sort_values()
classes = np.round(d.x)
centre = d.y.mean()
tight = d.x.std()
best = "mean" if len(d) else "median"
typical = getattr(d.y, best)()
large = np.flatnonzero(d.y > 17.6)
p_value = d.x.std() / 20000
def private_trick(x):
    return x**1.3 + 2
tricked = private_trick(d.y).mean()
"""
D = pd.DataFrame({"x": np.sqrt([0.1, 0.2, 0.5, 0.8]), "y": [17.1, 17.5, 18.0, 18.275]})
NAMES = "coefs", "ranked", "classes", "centre", "best", "typical", "tricked", "large", "p_value"


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    D.to_csv(folder / "d.csv", index=False)
    (folder / "key.py").write_text(KEY)
    answers = "".join(f"{name} = {{}}\n" for name in NAMES) + "tight = { within = 0 }"
    (folder / "a.toml").write_text(f'key = "key.py"\ndata = "d.csv"\n[answers]\n{answers}')
    assignment = load_assignment(folder / "a.toml")

    def last_mark(code="", language="python", **values):
        marks = assignment.mark(Work(language, values, code=(Chunk(code, "hw.py"),)))
        return next(mark for mark in marks if mark.id == [*values][-1])

    return last_mark


@pytest.mark.parametrize(
    "values",
    [
        {"coefs": {"Intercept": 3.1234567, "width": -0.2345678, "height": 0.7654321}},
        {"ranked": {"y": D.x.mean(), "x": D.y.mean()}},
        {"classes": D.x.tolist()},
        {"tight": D.x.std() * 1.00007},
        {"best": "max", "typical": D.y.max()},
    ],
)
def test_a_look_alike_gets_no_points(marked, values):
    mark = marked(**values)

    assert mark.points == 0
    assert "ignore_index" not in " ".join(remarks(mark))


def test_a_wrong_text_that_the_key_has_is_carried_forward(marked):
    assert marked(best="Median", typical=D.y.median()).points == 1


def test_only_rounding_on_the_way_to_an_answer_excuses_it(marked):
    elsewhere = "centre = f(d)  # some background\nprint(round(centre, 1))"

    assert marked("centre = round(f(d), 1)", centre=17.7).points == 1
    assert marked(elsewhere, centre=17.7).points == 0


def test_feedback_does_not_name_the_keys_own_functions(marked):
    said = " ".join(remarks(marked(tricked=D.y.mean())))

    assert "left out" in said
    assert "private_trick" not in said


def test_a_search_that_runs_out_of_time_is_flagged(marked, monkeypatch):
    assert not marked(centre=D.y.mean() * 1.00003).needs_review
    monkeypatch.setattr(searching, "_SECONDS_FOR_EDITS", -1)

    assert marked(centre=D.y.mean() * 1.00003).needs_review


def test_positions_count_from_where_the_students_language_does(marked):
    assert marked(language="r", large=[3, 4]).points == 1
    assert marked(language="python", large=[3, 4]).points == 0


def test_zero_is_no_rounding_of_what_its_decimals_would_show(marked):
    assert marked("p_value = round(f(d), 3)", p_value=0.0).points == 1
    assert marked("p_value = round(f(d), 5)", p_value=0.0).points == 0
