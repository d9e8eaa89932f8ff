"""One submission for each way of finding a cause. scripts/key_bank.py marks them all."""

import pytest

from scripts.key_bank import Bank

pytestmark = pytest.mark.live


@pytest.mark.sampled(3)
@pytest.mark.parametrize(
    ("bank", "names"),
    [
        ("figures", ["r_overall_sd", "r_mean_of_ratios", "r_extra_step", "r_unknown"]),
        ("groups", ["r_dummies_first", "r_slopes_exchanged", "r_term_left_out", "r_gaps_in_n"]),
        ("rates", ["python_formula_order", "python_divisor_n", "python_no_offset"]),
        ("solvers", ["python_breslow", "r_bfgs", "r_other_start", "r_overall_sd"]),
        ("effects", ["python_code_kept", "python_other_divisor", "python_natural_log"]),
        ("paired", ["r_right", "r_reversed", "r_unpaired", "r_counts_missing"]),
    ],
)
def test_a_slip_is_found_and_costs_once_and_none_is_made_up(bank, names):
    bank = Bank(bank)

    faults = {name: bank.faults(name, bank.marks(bank.work(name))) for name in names}

    assert faults == {name: [] for name in names}
