"""When a replay counts as an explanation, which explanation wins, and what is said without one."""

import math

import numpy as np
import pytest
from attrs import evolve

from refboost import check
from refboost.conformance.compare import Difference, Expected
from refboost.conformance.diagnosis import naming, search
from refboost.conformance.diagnosis.cause import Cause
from refboost.conformance.diagnosis.search import Explanation, best_of
from refboost.conformance.replay import Variant
from refboost.conformance.rounding import Rounding
from tests.conformance.problems import everyday_problem, trace_on
from tests.conformance.specimens import altered, compared, run, times, to
from tests.zoo.dialects import bare
from tests.zoo.faults import FAULTS
from tests.zoo.textbook import Textbook

BASE = compared("late alpha")
EVERYDAY = everyday_problem(1, rows=30, rounds=4)


def replay(*sizes, errors=(), alphas=(), is_fitted=False, scale=2.0, rounding=0):
    """A comparison whose alphas are off by these sizes, round by round."""
    expected = [
        Expected(dict(errors).get(at, 0.3), dict(alphas).get(at, 0.4), None, 0, 0, None)
        for at in range(1, len(sizes) + 1)
    ]
    found = [Difference(at, "alpha", 0, 0, it, rounding, 1e-3, 0) for at, it in enumerate(sizes, 1)]
    return evolve(
        BASE,
        expected=tuple(expected),
        differences=tuple(found),
        departure=next((it.departure for it in found if it.excess), None),
        variant=Variant(is_fitted=is_fitted),
        scale=scale,
    )


PLAIN = replay(0, 0.01, 0.01, 0.01, 0.01)


@pytest.mark.parametrize(
    ("plain", "tried", "verdict"),
    [
        (PLAIN, replay(0, 9e-5, 9e-5, 0, 0), True),
        (PLAIN, replay(0, 0, 0, 0, 2e-4), False),
        (replay(0, 9, 9), replay(0, 0, 2e-3), False),
        (PLAIN, replay(0), False),
        (PLAIN, replay(0, 9e-6), True),
        (PLAIN, replay(0, 2e-5), False),
        (PLAIN, replay(2e-5, 0), True),
        (PLAIN, replay(0, 1e-3, rounding=1e-3), False),
        (PLAIN, replay(0, 0, is_fitted=True), False),
        (PLAIN, replay(0, 0, 0, is_fitted=True), True),
        (PLAIN, replay(0, 0, alphas={2: math.inf}), False),
        (PLAIN, replay(0, 0, 0, alphas={3: math.inf}), True),
        (replay(0, 1, alphas={2: math.inf}), replay(0, 0, alphas={2: math.inf}), True),
        (PLAIN, replay(0, 0, 1, errors={3: 9e-4}), True),
        (PLAIN, replay(0, 0, 1, errors={3: 1 - 9e-4}), True),
        (PLAIN, replay(0, 0, 1, errors={3: 1e-3}), False),
        (PLAIN, replay(0, 0, 1, alphas={2: -41}), True),
        (PLAIN, replay(0, 0, 1, alphas={2: 40, 3: 41}), False),
        (PLAIN, replay(0, 1, errors={2: 9e-4}), False),
        (replay(1, 1), replay(0, 1, errors={2: 9e-4}), False),
        (replay(0, 1, 1, errors={2: 9e-4}), replay(0, 0, 1, errors={3: 9e-4}), False),
    ],
)
def test_a_replay_must_give_the_whole_trace_up_to_where_guards_take_over(plain, tried, verdict):
    assert search._is_confirmed(plain, tried) == verdict


def test_only_a_whole_and_close_replay_can_convict():
    tried = replay(*[1e-4] * 5), replay(*[2e-4] * 5), replay(0, 0, 0, 0)
    assert [search._is_far_better(PLAIN, each) for each in tried] == [True, False, False]
    assert not search._is_far_better(replay(0, 1), replay(0, 3e-4))


def test_a_replay_on_merged_rows_rules_a_fault_out_unless_a_guard_may_explain_the_miss():
    tried = replay(0, 0), replay(0, 1), replay(0, 1, errors={2: 9e-4})
    assert [search._fails_early(PLAIN, each) for each in tried] == [False, True, False]


def found(tried, generality=0, name="a", detail="", is_far_better=True, **cause):
    fault = Cause(name, "It is {}.", generality=generality, **cause)
    return Explanation(fault, detail, tried, is_far_better)


EXACT = replay(0, 0, 0, 0, 0)


@pytest.mark.parametrize(
    ("candidates", "winners"),
    [
        ([found(EXACT), found(replay(0, 0, 0, 9e-6, 0))], [0, 1]),
        ([found(EXACT), found(replay(0, 0, 0, 2e-5, 0))], [0]),
        ([found(EXACT), found(replay(0, 0, 0, 0, 2e-5))], [0, 1]),
        ([found(replay(0, 3e-6, 0)), found(replay(0, 2e-5, 0))], [0, 1]),
        ([found(replay(0, 2e-5, 0)), found(replay(0, 0, 1))], [0]),
        ([found(replay(0, 0, 0, 1)), found(replay(0, 0, 1)), found(replay(0, 2e-5, 1))], [0, 1]),
        ([found(EXACT, 1), found(EXACT, 0)], [1]),
        ([found(EXACT, 2), found(replay(0, 0, 0, is_fitted=True), 1)], [1]),
        ([found(EXACT, 2), found(EXACT, 3)], [0]),
        ([found(replay(0, 0, 0, is_fitted=True)), found(EXACT, 1)], [1]),
        ([found(replay(0, 0, 0, scale=3)), found(EXACT, 1)], [1]),
        ([], []),
    ],
)
def test_the_closest_explanation_wins_and_then_the_one_with_least_freedom(candidates, winners):
    assert best_of(candidates, PLAIN) == [candidates[at] for at in winners]


def test_under_rounding_a_general_fault_gives_way_only_to_a_far_better_one():
    rounded = evolve(PLAIN, prepared=evolve(BASE.prepared, rounding=Rounding(alpha=0.01)))
    blurred = [found(EXACT, each, is_far_better=False) for each in (0, 1)]
    assert (best_of(blurred, rounded), best_of(blurred, PLAIN)) == (blurred, blurred[:1])


def test_several_faults_name_no_cause_and_several_forms_of_one_name_no_detail():
    def said(*candidates):
        result = naming.diagnose(BASE, found=candidates)
        return f"{result.cause} {result.advice}".rstrip()

    whole = replay(*[0] * 6)
    assert said(found(whole), found(whole, name="b")) == (
        "unknown: several faults give this trace (a, b). "
        "A run with more rows and rounds, or with its weights, should tell them apart."
    )
    forms = [found(whole, detail=it, if_several="It is one of them.") for it in "xy"]
    assert (said(*forms), said(forms[1])) == ("It is one of them.", "It is y.")
    shorter = evolve(whole, departure=PLAIN.departure)
    assert said(evolve(forms[0], replay=shorter), forms[1]) == "It is y."


def test_a_second_fault_of_the_finished_model_is_noted():
    trace = run("half step")
    result = check(trace | {"final_predictions": [-it for it in trace["final_predictions"]]})
    assert result.notes[0] == "The finished model is not the vote of its own rounds either."


def balanced_and_inverted():
    labels = np.array(run()["labels"])
    weights = [1 / np.mean(labels == it) for it in labels]
    trace = run()
    trace = trace | FAULTS["inverted odds"].program(
        trace | {"rounds": 4, "initial_weights": weights}
    )
    return trace | bare(trace) | {"initial_weights": None}


@pytest.mark.slow
@pytest.mark.parametrize(
    "trace",
    [
        lambda: trace_on(Textbook(error=lambda it: it.weights @ it.wrong * 0.93), EVERYDAY),
        lambda: trace_on(Textbook(alpha=lambda it: 0.5 + it.error, export=bare), EVERYDAY),
        lambda: altered(run(export=bare), 2, 3, 4, alpha=times(0.93)),
        lambda: altered(run(), 2, weights=to([1] * 29 + [2]), alpha=to(math.nan)),
        lambda: altered(run(), 2, alpha=to(math.inf)),
        lambda: run(rounds=3) | {"requested_rounds": 2},
        balanced_and_inverted,
    ],
    ids=["own errors", "own alphas", "later alphas", "NaN", "infinite", "extra", "balanced"],
)
def test_the_clues_say_where_to_look(trace, says_as_recorded):
    says_as_recorded(check(trace()))


def test_a_second_fault_is_not_named_if_another_fits_as_well():
    """Its wrong rows gain weight, yet against its negated alphas the update looks reversed."""
    result = check(altered(run("half step", rounds=5), alpha=np.negative))
    assert result.notes[0].startswith("There is a second fault, which is unknown: ")
    assert "half-step" in result.notes[0]
