import pytest

from refboost import check
from tests.conformance.recorded import EXPECTED, cut_to_predictions_and_alphas, recorded


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("form", [dict, cut_to_predictions_and_alphas])
def test_each_recorded_run_gets_its_verdict(name, form):
    result = check(form(recorded(name)))
    for key in EXPECTED[name].keys() & {"verdict", "round", "quantity"}:
        assert getattr(result, key) == EXPECTED[name][key]
