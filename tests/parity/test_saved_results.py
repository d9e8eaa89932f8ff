import json

import numpy as np
import pandas as pd
import pytest

import parity
from parity.saved_results import compare_files

RESULTS = pd.DataFrame(
    {"estimate": [91.511798117, -1.8685892313556, 0.0026430760546], "df": [1, 1000000, 3]},
    index=["(Intercept)", "AtBat", "PutOuts"],
)


@pytest.fixture
def compared(tmp_path):
    def compare(reference, candidate):
        for name, content in ("r.csv", reference), ("python.csv", candidate):
            (tmp_path / name).write_text(content if isinstance(content, str) else content.to_csv())
        return compare_files(tmp_path / "r.csv", tmp_path / "python.csv", digits=6)

    return compare


def changed(column, row, value):
    frame = RESULTS.copy()
    frame.loc[row, column] = value
    return frame


def test_rows_and_columns_are_matched_by_label(compared):
    assert compared(RESULTS, RESULTS.iloc[::-1, ::-1])
    assert compared(
        RESULTS, RESULTS.rename_axis("term").reset_index().iloc[::-1].to_csv(index=False)
    )
    assert not compared(RESULTS, RESULTS.set_axis(RESULTS.index[::-1]))


@pytest.mark.parametrize("form", ["%.2f", "%.3g", "%.3e"])
def test_a_rounded_file_is_judged_at_its_digits(compared, form):
    rounded = RESULTS.to_csv(float_format=form)
    run = compared(rounded, RESULTS)
    assert run
    assert "r.csv is rounded" in run.notes[0]
    assert compared(RESULTS, rounded)
    off = changed("estimate", "AtBat", -1.8786)
    assert not compared(rounded, off)
    assert not compared(rounded, off.to_csv(float_format=form))


def test_short_numbers_in_a_full_precision_file_are_exact(compared):
    assert not compared(changed("estimate", "PutOuts", 0.5), changed("estimate", "PutOuts", 0.52))


def test_round_numbers_are_not_taken_for_rounded_ones(compared):
    assert not compared("lambda\n100\n10\n0.001\n", "lambda\n140\n10\n0.001\n")
    assert not compared("x\n1\n2\n", "x\n1.4\n2.2\n")


def test_counts_match_exactly_but_whole_doubles_need_not(compared):
    assert not compared(RESULTS, changed("df", "AtBat", 1000001))
    assert compared("x\n1\n2\n", "x\n1.0000000000000002\n2\n")


def test_made_up_labels_do_not_count(compared):
    assert compared('"","x"\n"1",1.25\n"2",2.5\n', ",0\n0,1.25\n1,2.5\n")
    assert compared('"","V1","V2"\n"1",1.25,2.5\n', "a,b\n1.25,2.5\n")


def test_a_missing_column_or_row_differs(compared):
    assert not compared(RESULTS, RESULTS[["estimate"]])
    assert not compared(RESULTS, RESULTS.iloc[:2])


@pytest.mark.live
def test_the_command_compares_an_rds_file_with_a_csv(tmp_path, parity_command):
    slopes = parity.r("b <- coef(lm(mpg ~ wt, mtcars)); saveRDS(b, p); b", p=f"{tmp_path}/r.rds")
    (slopes * np.array([1, 1.001])).to_csv(tmp_path / "mine.csv")
    done = parity_command("compare", "r.rds", "mine.csv", "--json", "out.json", cwd=tmp_path)
    assert done.returncode == 1
    assert 'value["wt"]' in done.stdout
    assert json.loads((tmp_path / "out.json").read_text())["results"][0]["verdict"] == "differ"
    assert (
        parity_command("compare", "r.rds", "mine.csv", "--digits", 2, cwd=tmp_path).returncode == 0
    )
    assert parity_command("compare", "r.rds", "absent.csv", cwd=tmp_path).returncode == 2
