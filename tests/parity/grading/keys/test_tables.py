"""Tables as students label and lay them out. Right numbers under the wrong labels are wrong."""

import calendar

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from parity.execution.chunks import Chunk
from parity.grading.keys.dates import date_spelling
from parity.grading.marking import load_assignment
from parity.grading.outputs.feedback import remarks
from parity.grading.records import Work
from parity.values.encoding import encode
from scripts.key_bank import work

KEY = """
import numpy as np, pandas as pd
d = pd.read_csv("d.csv", parse_dates=["day"])
by_region = d.groupby("region").y.mean()
by_arm = d.groupby("arm").y.mean()
by_month = d.groupby(d.day.dt.month).y.mean()
by_period = d.groupby(d.day.dt.strftime("%Y-%m")).y.mean()
by_year = d.groupby("year").y.mean()
cells = d.pivot_table("y", "arm", "post")
counts = pd.crosstab(d.region, d.group)
ends = pd.Series([d.y.min(), d.y.max()], ["lwr", "upr"])
best_day = d.day[d.y.idxmax()]
best_month = by_month.idxmax()
gap = by_arm[1] - by_arm[0]
total = d.y.sum() * 100
top = by_region.nlargest(3)
high = (d.score.dropna() > 4).groupby(d.region).mean()
"""
RNG, N = np.random.default_rng(1), 120
D = pd.DataFrame(
    {
        "y": RNG.normal(10, 2, N).round(3),
        "region": RNG.choice(["North", "South", "East", "West"], N),
        "arm": RNG.integers(0, 2, N),
        "post": RNG.integers(0, 2, N),
        "year": RNG.integers(2020, 2023, N),
        "day": pd.date_range("2023-01-13", periods=N),
        "score": RNG.choice([1, 2, 3, 4, 5, np.nan], N),
    }
)
D["group"] = np.where(D.region == "East", "a", RNG.choice(["a", "b"], N))
D.loc[9, "y"] = 99
REGION, ARM, YEAR = (D.groupby(name).y.mean() for name in ("region", "arm", "year"))
MONTH, CELLS = D.groupby(D.day.dt.month).y.mean(), D.pivot_table("y", "arm", "post")
NAMES, STARTS = calendar.month_abbr[1:6], pd.date_range("2023-01", periods=5, freq="MS")
LONG = D.groupby(["post", "arm"], as_index=False).y.agg(["size", "mean"])
COUNTS = D.groupby(["group", "region"], as_index=False).size()


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    D.to_csv(folder / "d.csv", index=False)
    (folder / "key.py").write_text(KEY)
    names = [line.partition(" ")[0] for line in KEY.splitlines()[3:]]
    answers = "".join(f"{name} = {{}}\n" for name in names)
    (folder / "a.toml").write_text(f'key = "key.py"\ndata = "d.csv"\n[answers]\n{answers}')
    assignment = load_assignment(folder / "a.toml")

    def mark(name, value, code="", **earlier):
        nodes = {it: encode(each, it) for it, each in {**earlier, name: value}.items()}
        left = Work("python", dict.fromkeys(nodes, 0), nodes=nodes, code=(Chunk(code, "hw.py"),))
        return next(mark for mark in assignment.mark(left) if mark.id == name)

    mark.assignment = assignment
    return mark


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("by_region", REGION.set_axis([*"ENSW"])[::-1], REGION.set_axis([*"NSEW"])),
        ("by_region", REGION.add_prefix("mean_")[::-1], REGION.set_axis(REGION.index[::-1] + " 1")),
        (
            "by_region",
            D.groupby("region", as_index=False).y.agg(["size", "mean"]),
            D.groupby("region", as_index=False).y.agg(["size", "median"]),
        ),
        ("by_arm", ARM[::-1], ARM.set_axis([1, 0])),
        ("by_arm", ARM.set_axis(["Control", "Drug"])[::-1], ARM.set_axis(["Drug", "Control"])),
        (
            "by_arm",
            ARM.set_axis(["Not treated", "Treated"])[::-1],
            ARM.set_axis(["insured", "uninsured"]),
        ),
        ("by_arm", {"Other": ARM[0], "Arm": ARM[1]}, {"Other": ARM[1], "Arm": ARM[0]}),
        ("by_month", MONTH.set_axis(NAMES).sort_index(), MONTH.set_axis(sorted(NAMES))),
        ("by_period", MONTH.set_axis(STARTS)[::-1], MONTH.set_axis(STARTS.shift(1))),
        (
            "by_period",
            pd.DataFrame({"month": STARTS.shift(1) - pd.Timedelta(days=1), "y": MONTH.to_numpy()}),
            MONTH.set_axis(STARTS.shift(1).strftime("%b %Y")),
        ),
        ("by_year", YEAR[::-1], YEAR.set_axis(YEAR.index + 1)),
        ("cells", LONG, LONG.assign(arm=1 - LONG.arm)),
        (
            "cells",
            LONG.drop(columns="size").astype({"post": bool}),
            LONG.drop(columns="size").assign(post=LONG.post == 0),
        ),
        (
            "cells",
            CELLS.set_axis(["Control", "Treated"]).set_axis(["Pre", "Post"], axis=1).iloc[:, ::-1],
            CELLS.set_axis(["Control", "Treated"]).set_axis(["Post", "Pre"], axis=1),
        ),
        ("counts", COUNTS, COUNTS[1:]),
        (
            "ends",
            {"upper": D.y.max(), "lower": D.y.min()},
            {"upper": D.y.min(), "lower": D.y.max()},
        ),
        ("best_day", "22/01/2023", "23/01/2023"),
        ("best_day", "January 22, 2023", "January 22, 2024"),
        ("best_month", "Jan", "Feb"),
    ],
)
def test_labels_bind_however_they_are_written(marked, name, right, wrong):
    mark = marked(name, right)

    assert (mark.points, mark.needs_review) == (1, False)
    assert marked(name, wrong).points == 0


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("by_arm", ARM.set_axis(["Men", "Women"])),
        ("by_arm", ARM.set_axis(["Men", "Women"])[::-1]),
        ("by_period", MONTH.set_axis(STARTS.shift(12))),
        ("top", REGION.nlargest(3).iloc[[1, 0, 2]]),
    ],
)
def test_a_person_looks_at_right_numbers_in_a_doubtful_place(marked, name, value):
    mark = marked(name, value)

    assert (mark.points, mark.needs_review) == (1, True), remarks(mark)


def test_a_table_faces_the_way_that_its_axes_are_named(marked):
    assignment = marked.assignment
    code = "import pandas as pd\ncells = pd.read_csv('d.csv').pivot_table('y', 'post', 'arm')"
    misnamed = ".rename_axis(index='arm', columns='post')"

    for ending, points in ("", 1), (misnamed, 0):
        marks = assignment.mark(work(assignment, code + ending, "python"))
        assert next(mark.points for mark in marks if mark.id == "cells") == points


def test_exchanged_labels_are_named_and_charged_once(marked):
    mixed = REGION.set_axis(REGION.index[[1, 0, 2, 3]])

    assert "another's label" in remarks(marked("by_region", mixed))[0]
    assert marked("by_year", YEAR.set_axis(YEAR.index[[1, 0, 2]]), by_region=mixed).points == 1


def test_exchanged_labels_are_not_taken_for_a_transposed_table(marked):
    turned = pd.crosstab(D.group, D.region).set_axis(["b", "a"])

    assert "another's label" in remarks(marked("counts", turned))[0]


def test_a_difference_of_rounded_means_is_flagged_if_it_is_far_off(marked):
    def is_flagged(decimals):
        return marked("gap", ARM.round(decimals).diff()[1], by_arm=ARM.round(decimals)).needs_review

    assert is_flagged(0)
    assert not is_flagged(3)


def test_the_last_zero_of_a_computed_total_is_a_digit(marked):
    total = round(D.y.sum() * 100, -3)

    assert marked("total", total, "total = round(f(d), -3)").points == 1
    assert marked("total", total, "total = f(round(d))").needs_review


def test_gaps_in_a_denominator_are_not_said_to_be_filled(marked):
    said = " ".join(remarks(marked("high", (D.score > 4).groupby(D.region).mean())))

    assert "counted" in said
    assert "mean" not in said


@given(day=st.dates(pd.Timestamp("1900").date(), pd.Timestamp("2099").date()), data=st.data())
def test_a_date_is_read_as_itself_or_not_at_all(day, data):
    forms = "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"
    text = day.strftime(form := data.draw(st.sampled_from(forms)))
    is_ambiguous = form in forms[:3] and day.day <= 12 and day.day != day.month

    assert date_spelling(text) == (text if is_ambiguous else str(day))
