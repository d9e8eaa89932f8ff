"""The examples run, and print the published numbers."""

import runpy
from pathlib import Path

import pytest

PUBLISHED = {
    "lab": [
        "adjr2: 11 Size by cp: 10 Size by bic: 6",
        "validation set: 7 Size by ten folds: 10",
        "Ridge: lambda 326.0828, test MSE 139856.6",
        "Lasso: lambda 9.286955, test MSE 143673.6",
        "The lasso keeps 11:",
        "PCR: M = 5, test MSE 142811.8",
        "PLS: M = 1, test MSE 151995.3",
    ],
    "lecture": [
        "Missing salaries: 59",
        "91.51 AtBat -1.87 Hits 7.60 Walks 3.70 CRBI 0.64 DivisionW -122.95 PutOuts 0.26",
        "(Intercept) 79.451 109.787 105.649",
        "Eigenvalues: 5.83 2.0 0.17",
        "explains 0.992 cor=True: the first explains 0.700",
        "52.497396 8.906177",
        "0.9720241 0.02797591",
        "85% of the variance: 4",
    ],
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_example_prints_the_published_numbers(name, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(Path(__file__).parents[1] / "examples" / f"{name}.py"), run_name="__main__")
    printed = " ".join(capsys.readouterr().out.split())
    assert [text for text in PUBLISHED[name] if text not in printed] == []
