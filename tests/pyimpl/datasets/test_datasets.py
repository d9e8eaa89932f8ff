from pathlib import Path

import pytest

from pyimpl import InputError, dataset
from pyimpl.datasets import dataset_names

CREDITS = Path(__file__).parents[3] / "docs" / "data.md"


def test_hitters_has_rs_labels_types_and_missing_values():
    hitters = dataset("Hitters")

    assert hitters.index[0] == "-Andy Allanson"
    assert hitters["Salary"].isna().sum() == 59
    assert hitters["AtBat"].dtype == "int64"
    assert list(hitters["Division"].cat.categories) == ["E", "W"]


def test_changing_a_data_set_does_not_change_the_next():
    changed, before = dataset("iris"), dataset("iris").to_csv()

    changed.iloc[0, 0], changed.iloc[0, 4] = -1.0, "virginica"
    changed.index.name = "row"
    changed.attrs["source"] = "mine"

    assert dataset("iris").to_csv() == before
    assert dataset("iris").attrs["source"].startswith("R package datasets")


def test_the_two_bostons_are_told_apart():
    assert dataset("Boston").equals(dataset("ISLR2::Boston"))
    assert set(dataset("MASS::Boston")) - set(dataset("Boston")) == {"black"}


@pytest.mark.parametrize("name", ["hitters", "../index", None, ["Hitters"]])
def test_an_unknown_name_lists_the_known_ones(name):
    with pytest.raises(InputError, match=r"one of Hitters, .*MASS::Boston.*gasoline"):
        dataset(name)


@pytest.mark.parametrize("name", dataset_names())
def test_each_data_set_is_credited_with_its_shape(name):
    rows, columns = dataset(name).shape

    lines = [line for line in CREDITS.read_text("utf-8").splitlines() if f"| `{name}` |" in line]

    assert f"| {rows} x {columns} |" in lines[0]
