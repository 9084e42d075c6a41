import pytest

from refboost import check
from tests.conformance.recorded import EXPECTED, cut_to_predictions_and_alphas, recorded


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("form", [dict, cut_to_predictions_and_alphas])
def test_each_recorded_run_gets_its_verdict(name, form):
    result = check(form(recorded(name)))
    for key in EXPECTED[name].keys() & {"verdict", "round", "quantity"}:
        assert getattr(result, key) == EXPECTED[name][key]


CAUSES = {
    "adabag_breiman_binary.json": "half-step",
    "adabag_freund_3class_stumps_reset.json": "goes-on-past-chance",
    "rada_discrete_defaults.json": "undeclared-learning-rate",
    "sklearn12_sammeR_default.json": "constant-votes",
    "sklearn_binary_lr2_clip.json": "weight-floor",
    "sklearn_perfect_outvoted.json": "outvoted-perfect-hypothesis",
    "sklearn_r2_edge_bad_first_round.json": "goes-on-past-chance",
    "tutorial_a.json": "stored-hypothesis-differs",
    "tutorial_b.json": "unnormalised-error",
}


@pytest.mark.parametrize("name", [name for name in EXPECTED if name in CAUSES])
@pytest.mark.parametrize("form", [dict, cut_to_predictions_and_alphas])
def test_each_departing_run_gets_its_cause_and_its_rate(name, form):
    trace = form(recorded(name))
    result = check(trace)
    assert result.cause_id == CAUSES[name]
    assert result.learning_rate == EXPECTED[name].get(
        "learning_rate", trace.get("learning_rate", 1)
    )
