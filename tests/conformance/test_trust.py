"""No false pass and no false accusation, whatever the size, precision and rounding of a run."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from refboost import check
from tests.zoo.any_size import DIALECTS, FAULTS, FIELDS, is_false_pass, run

circumstances = st.fixed_dictionaries(
    {
        "rows": st.sampled_from([10, 11, 25, 100, 1000, 10_000]),
        "rounds": st.sampled_from([8, 1, 2, 3, 30]),
        "dtype": st.sampled_from([np.float64, np.float32]),
        "signal": st.sampled_from([0.1, 0.0, 0.5, 1.0]),
        "seed": st.integers(0, 1000),
        "fields": st.sets(st.sampled_from(FIELDS)),
        "decimals": st.sampled_from([None, None, 2, 3, 4, 6]),
    }
)


def checked(changes, options, is_declared):
    trace, votes = run(changes, **options)
    assume(trace["rounds"])
    return check(trace | {"decimals": options["decimals"] if is_declared else None}), trace, votes


@given(st.sampled_from(list(FAULTS)), circumstances, st.booleans())
def test_a_fault_never_passes_beyond_the_stated_sensitivity(fault, options, is_declared):
    result, trace, votes = checked(FAULTS[fault], options, is_declared)
    assert not is_false_pass(result, trace, votes, FAULTS[fault]), str(result)


@given(st.sampled_from(list(DIALECTS)), circumstances, st.booleans())
def test_a_dialect_never_departs(dialect, options, is_declared):
    result, _, _ = checked(DIALECTS[dialect], options, is_declared)
    assert result.verdict != "departs", str(result)


@pytest.mark.slow
@pytest.mark.parametrize("fields", [FIELDS, ()])
@pytest.mark.parametrize(
    ("fault", "causes"),
    [
        ("weights never updated", ["weights-never-updated", "unweighted-error"]),
        ("constant votes", ["constant-votes"]),
        ("half step", ["half-step"]),
        ("undeclared rate of 0.5", ["half-step"]),
        ("update 3% too large", ["undeclared-learning-rate"]),
    ],
)
def test_many_noisy_rows_hide_no_fault(fault, causes, fields):
    result = check(run(FAULTS[fault], 100_000, fields=fields)[0])
    assert (result.verdict, result.cause_id in causes) == ("departs", True), str(result)


@pytest.mark.parametrize(
    ("fault", "rows", "rounds", "options"),
    [
        ("double step", 10, 2, {"signal": 0.5, "seed": 778}),
        ("undeclared rate of 0.5", 25, 1, {"signal": 1, "seed": 25, "decimals": 2}),
        ("undeclared rate of 0.99", 25, 2, {"signal": 0, "seed": 422, "decimals": 4}),
    ],
)
def test_a_tiny_trace_that_another_fault_fits_by_chance_names_no_cause(
    fault, rows, rounds, options
):
    result = check(run(FAULTS[fault], rows, rounds, fields=(), **options)[0])
    assert (result.verdict, result.cause_id) == ("departs", None)


def test_coarse_rounding_of_a_long_run_does_not_hide_inverted_predictions():
    trace, _ = run(FAULTS["inverted final predictions"], 200, 500, signal=0.5, decimals=2)
    result = check(trace | {"decimals": 2})
    assert (result.quantity, result.cause_id) == ("final_predictions", "wrong-final-vote")


def test_rounding_that_hides_the_update_is_inconclusive_and_says_what_to_record():
    trace, _ = run(DIALECTS["a balanced start"], 100_000, 3, signal=0.003, fields=(), decimals=2)
    result = check(trace | {"decimals": 2, "initial_weights": np.where(trace["labels"] > 0, 2, 3)})
    assert result.verdict == "inconclusive"
    assert "write every number with all its digits" in result.reason
    assert not result


def test_sensitivity_follows_the_rounding():
    full, rounded = (check(run({}, 500, signal=0.5, decimals=it)[0]) for it in (None, 2))
    assert full.sensitivity < 3e-4 < 0.01 < rounded.sensitivity < 0.03


def test_a_perfect_hypothesis_must_not_be_voted_against():
    rounds = [{"predictions": [1, -1], "alpha": -5}]
    result = check({"algorithm": "adaboost", "labels": [1, -1], "rounds": rounds})
    assert (result.round, result.quantity) == (1, "alpha")


def test_more_rounds_than_were_requested_depart():
    result = check(run({}, 100, 20)[0] | {"requested_rounds": 5})
    assert (result.round, result.cause_id) == (6, "extra-rounds")


@pytest.mark.parametrize("vote", [0.5, 1])
def test_faults_that_mirrored_rows_cannot_tell_apart_are_both_listed(vote):
    bits = np.random.default_rng(0).random((5, 20)) < np.linspace(0.2, 0.45, 5)[:, None]
    hypotheses, labels = np.c_[bits, ~bits], np.arange(40) >= 20
    weights, rounds = np.ones(40), []
    for _ in range(4):
        said = hypotheses[((hypotheses != labels) @ weights).argmin()]
        odds = weights[said == labels].sum() / weights[said != labels].sum()
        rounds.append({"predictions": said.tolist(), "alpha": vote * np.log(odds)})
        weights = weights * np.sqrt(odds) ** (said != labels)
    result = check({"algorithm": "adaboost", "labels": labels.tolist(), "rounds": rounds})
    assert result.cause_id is None
    assert "(half-step, zero-one-labels)" in result.cause
