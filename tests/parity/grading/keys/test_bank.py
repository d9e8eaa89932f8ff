"""One submission for each way of finding a cause. scripts/key_bank.py marks them all."""

import pytest

from scripts.key_bank import Bank

pytestmark = pytest.mark.live


def test_each_way_of_searching_finds_its_slip_and_none_makes_one_up():
    bank = Bank("figures")
    names = "r_overall_sd", "r_mean_of_ratios", "r_one_group", "r_extra_step", "r_unknown"

    faults = {name: bank.faults(name, bank.marks(bank.work(name))) for name in names}

    assert faults == {name: [] for name in names}
