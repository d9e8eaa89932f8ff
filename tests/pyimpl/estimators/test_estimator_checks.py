import pytest
from sklearn.utils import estimator_checks

from pyimpl import estimators

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

DEFAULTS = [getattr(estimators, name)() for name in estimators.__all__]
VARIANTS = [
    estimators.SubsetRegressor(2, method="forward"),
    estimators.GlmnetRegressor(family="poisson"),
    estimators.GlmnetRegressorCV(family="poisson"),
    estimators.PLSRegressor(2, scale=True),
]


@pytest.mark.parametrize("estimator", DEFAULTS + VARIANTS, ids=repr)
def test_scikit_learns_checks_pass(estimator):
    outcomes = estimator_checks.check_estimator(estimator, on_skip=None)

    assert sum(outcome["status"] == "passed" for outcome in outcomes) >= 50


@pytest.mark.parametrize("estimator", DEFAULTS, ids=repr)
def test_feature_names_follow_scikit_learns_rules(estimator):
    checks = [estimator_checks.check_dataframe_column_names_consistency]
    if hasattr(estimator, "transform"):
        checks += [
            estimator_checks.check_get_feature_names_out_error,
            estimator_checks.check_transformer_get_feature_names_out_pandas,
            estimator_checks.check_set_output_transform_pandas,
        ]
    for check in checks:
        check(type(estimator).__name__, estimator)
