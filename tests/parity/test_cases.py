"""Every case of every method, frozen and live, and a sample of random problems."""

import pytest

from parity import methods
from parity.cases.case import RAcceptsNonsense, RIsWrong
from parity.comparison.verdicts import Verdict
from parity.references.fixtures import Fixtures, bundled_folder
from parity.references.sources import source
from parity.running.pipeline import questions, run_case
from parity.running.runs import run_drawn

CASES = methods.select()
DRAWS = 5


@pytest.mark.sampled(7)  # scripts/test has `parity run` judge every frozen case
@pytest.mark.parametrize("live", [False, pytest.param(True, marks=pytest.mark.live)])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.id)
def test_case_passes(case, live):
    result = run_case(case, source(live=live))
    assert result, result
    if not live:  # another R may lack a defect, but the frozen one must show it
        declared = isinstance(case.expect, RIsWrong | RAcceptsNonsense)
        assert (result.verdict is Verdict.R_DEFECT) == declared
    assert set(case.headlines.values()) <= {gap.quantity for gap in result.gaps}


@pytest.mark.live
@pytest.mark.parametrize("name", [m.name for m in methods.every_method() if m.draw_case])
def test_random_problems_agree(name):
    results = [run_drawn(name, seed) for seed in range(DRAWS)]
    assert [result for result in results if result.verdict is Verdict.DIFFER] == []
    assert sum(map(bool, results)) >= DRAWS - 1, results


def test_each_case_has_its_own_id_under_its_method():
    for name in methods.names():
        cases = methods.method(name).cases
        assert {case.method for case in cases} == {name}
        assert len({case.id.lower() for case in cases}) == len(cases)


def test_no_fixture_is_left_over():
    asked = {name for case in CASES for name in questions(case, case.inputs())}
    frozen = Fixtures(bundled_folder()).names()
    assert {name for name in frozen if name.partition("/")[0] in {c.method for c in CASES}} == asked


def test_fixtures_stay_small():
    assert sum(path.stat().st_size for path in bundled_folder().rglob("*.json")) < 10_000_000
