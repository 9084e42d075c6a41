from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

from refboost import ALGORITHMS, check
from refboost.conformance.diagnosis import CAUSES
from tests.conformance.problems import everyday_problem, trace_on
from tests.conformance.recorded import cut_to_predictions_and_alphas
from tests.conformance.specimens import altered, ours, times, with_a_flipped_answer
from tests.profiles import by_profile
from tests.zoo.dialects import DIALECTS, resampled_stump
from tests.zoo.faults import FAULTS
from tests.zoo.rare_faults import RARE_FAULTS
from tests.zoo.textbook import Textbook

AT_ERROR_0 = "NaN at error 0", "no vote at error 0"
UNSEEN_WHEN_CUT = "majority vote", "last hypothesis alone", "weights written late"
UNEXPLAINED_WHEN_CUT = ("< stored for <=",)  # Nothing says which rows lie at the threshold.


def stale_error(it):
    return np.array(it.rounds[-1]["weights"] if it.rounds else it.weights)[it.wrong].sum()


def by_the_whole_score(it):
    losses = (each["alpha"] * (each["predictions"] != it.labels) for each in it.rounds)
    return it.weights * np.exp(sum(losses))


def with_the_last_weights(trace):
    last = {"weights": trace["rounds"][-1]["weights"]}
    return {"rounds": [each | last for each in trace["rounds"]]}


def faulty_trace(name, seed=0):
    fault = FAULTS[name]
    problem = everyday_problem(seed, **fault.needs)
    if name in AT_ERROR_0:
        problem["labels"] = [1 if row[0] > 0 else -1 for row in problem["features"]]
    if name == "never stops":
        problem["labels"] = np.random.default_rng(seed).integers(0, 4, 60).tolist()
    return trace_on(fault.program, problem)


@pytest.mark.parametrize("name", FAULTS)
def test_each_planted_fault_gets_its_cause_or_none(name, says_as_recorded):
    result = check(faulty_trace(name))
    assert (result.verdict, result.cause_id) == ("departs", FAULTS[name].cause)
    assert result.cause.startswith("unknown") == (FAULTS[name].cause is None)
    assert result.law
    says_as_recorded(result)


@pytest.mark.slow
@pytest.mark.parametrize("name", [n for n in FAULTS if n not in UNSEEN_WHEN_CUT])
def test_predictions_and_alphas_alone_give_the_same_cause(name):
    result = check(cut_to_predictions_and_alphas(faulty_trace(name, seed=1)))
    cause = None if name in UNEXPLAINED_WHEN_CUT else FAULTS[name].cause
    assert (result.verdict, result.cause_id) == ("departs", cause)


@pytest.mark.parametrize("name", DIALECTS)
@pytest.mark.parametrize(
    "fields",
    [
        {"rounds": 150},
        {"rows": 1500, "rounds": 3},
        {"algorithm": "samme", "learning_rate": 0.5, "initial_weights": True},
        {"algorithm": "adaboost.m1", "learning_rate": 1.5, "rows": 20, "labels": [0, 1] * 10},
    ],
    ids=["long", "large", "samme", "m1"],
)
def test_no_correct_dialect_is_accused(name, fields):
    result = check(trace_on(DIALECTS[name], everyday_problem(2, **fields)))
    assert result, str(result)


@pytest.mark.slow
@pytest.mark.parametrize("dialect", ["plain", "half log-odds", "float32", "error + 1e-9"])
@pytest.mark.parametrize("number", by_profile([1, 7], [1, 2, 7, 12]))
@pytest.mark.parametrize("factor", [1.001, 0.999, 2, -1])
def test_one_altered_alpha_departs_at_its_round_with_no_cause_invented(dialect, number, factor):
    trace = trace_on(DIALECTS[dialect], everyday_problem(3))
    trace["rounds"][number - 1]["alpha"] *= factor
    result = check(trace)
    assert (result.round, result.quantity) == (number, "alpha")
    assert result.expected == pytest.approx(result.actual / factor, rel=1e-5)
    assert result.cause_id is None


def test_the_rate_that_a_run_really_had_is_reported_with_how_to_declare_it():
    trace = faulty_trace("hidden shrinkage")
    result = check(trace)
    assert result.learning_rate == pytest.approx(0.9)
    assert '"learning_rate": 0.9' in result.cause
    assert check(trace | {"learning_rate": 0.9})


def test_a_departure_lists_the_rows_involved():
    trace = trace_on(Textbook(), everyday_problem(0))
    right = trace["rounds"][3]["weights"][17]
    trace["rounds"][3]["weights"][17] *= 1.005
    result = check(trace)
    assert (result.round, result.quantity, result.rows) == (4, "weights", (17,))
    assert result.expected == pytest.approx(right)
    assert "row 17 is" in str(result)


def test_smoothing_conforms_where_it_moves_a_vote_a_long_way():
    problem = everyday_problem(0, rows=8, rounds=3) | {"initial_weights": [1] * 7 + [1e-9]}
    problem |= {"features": [[x] for x in range(8)], "labels": [1, 1, 1, 1, -1, -1, -1, 1]}
    result = check(trace_on(DIALECTS["error + 1e-9"], problem))
    assert result
    assert "adds 1e-09" in result.notes[0]


def test_an_unusual_vote_scale_needs_a_run_long_enough_to_tell():
    short, long = (
        trace_on(DIALECTS["votes in bits"], everyday_problem(0, rounds=n)) for n in (1, 3)
    )
    assert check(long).vote_scale == pytest.approx(1 / np.log(2))
    assert check(long)
    assert not check(short)
    assert check(short, any_vote_scale=True)


def test_a_pass_says_what_it_did_not_exercise():
    program = evolve(Textbook(), export=DIALECTS["predictions and alphas alone"].export)
    short, long = (check(trace_on(program, everyday_problem(0, rounds=n))) for n in (1, 2))
    assert {"the weight update", "recorded weights", "a perfect hypothesis"} < {
        *short.not_exercised
    }
    assert "the weight update" not in long.not_exercised


def test_a_weaker_stump_and_an_early_stop_are_notes():
    trace = trace_on(DIALECTS["resampling"], everyday_problem(0)) | {"requested_rounds": 50}
    result = check(trace)
    assert result
    assert any("A stump with less error" in note for note in result.notes)
    assert any("stops early" in note for note in result.notes)


@pytest.mark.parametrize(
    ("cause", "steps"),
    [
        ("stale-error", {"error": stale_error}),
        ("rounded-weights", {"normalise": lambda it: (it.updated / it.updated.sum()).round(3)}),
        ("undeclared-starting-weights", {"start": lambda it: np.arange(1, 61) / 1830}),
        ("update-by-the-whole-score", {"update": by_the_whole_score}),
        ("mistake-is-not-one", {"error": lambda it: it.weights[it.wrong].sum() / 2}),
        ("finished-model-differs", {"final": lambda it: np.roll(it.labels, 1)}),
        ("weights-not-copied", {"export": with_the_last_weights}),
    ],
)
def test_rarer_faults_are_named(cause, steps):
    assert check(trace_on(Textbook(**steps), everyday_problem(0, rounds=5))).cause_id == cause


@pytest.mark.slow
@pytest.mark.parametrize(("words", "fault"), RARE_FAULTS, ids=[it[0] for it in RARE_FAULTS])
def test_each_form_of_a_fault_is_put_in_its_own_words(words, fault):
    result = check(trace_on(fault.program, everyday_problem(0, **fault.needs)))
    assert (result.cause_id, words in (result.cause or "")) == (fault.cause, True), str(result)


def test_two_faults_at_once_are_both_named():
    both = evolve(FAULTS["unweighted error"].program, update=lambda it: np.exp(it.alpha * it.wrong))
    result = check(trace_on(evolve(both, learn=resampled_stump), everyday_problem(0)))
    assert result.cause_id == "unweighted-error"
    assert "There is a second fault. The weights are reset" in result.notes[0]


def test_cause_ids_are_distinct():
    assert len({cause.id for cause in CAUSES}) == len(CAUSES)


def test_the_manual_lists_every_cause():
    manual = (Path(__file__).parents[2] / "docs" / "validating.md").read_text()
    assert [cause.id for cause in CAUSES if cause.id and f"`{cause.id}`" not in manual] == []


def test_a_lone_refused_round_shows_neither_a_reset_nor_a_scale():
    rounds = [{"predictions": [0, 0, 0], "alpha": 0}]
    result = check({"algorithm": "adaboost.m1", "labels": [0, 1, 2], "rounds": rounds})
    assert result.cause.endswith("with a stand-in vote.")
    assert result.vote_scale is None


@pytest.mark.slow
@pytest.mark.parametrize(
    "name",
    by_profile(
        ["adaboost", "adaboost.r2", "tradaboost"],
        [name for name, it in ALGORITHMS.items() if not it.family.has_certificate],
    ),
)
def test_a_slip_in_the_errors_or_the_answers_alone_has_no_cause_invented(name):
    trace = ours(name)
    for numbers in [2], []:
        result = check(altered(trace, *numbers, error=times(0.83)))
        assert (result.quantity, result.cause_id) == ("error", None)
    assert check(with_a_flipped_answer(trace)).cause_id == "finished-model-differs"


def test_a_model_with_no_vote_is_blamed_only_for_giving_one_answer():
    for rounds, cause in (3, "wrong-voting-rounds"), (6, "finished-model-differs"):
        trace = ours("tradaboost", rounds=rounds) | {"final_predictions": [1] * 30}
        assert check(trace).cause_id == cause
