"""`probe` on every algorithm. tests/benchmarks/probe.py repeats this with every fault."""

import json
from functools import partial
from itertools import product

import pytest
from attrs import evolve

from refboost import InputError, adaboost, assert_conforms, probe, samme
from refboost.algorithms.registry import ALGORITHMS
from refboost.conformance.probing.problem import Problem
from tests.conformance.planted import faults_for, ours
from tests.profiles import by_profile

quick = partial(probe, cases=1, timeout=60)
ADABOOST = partial(ours, adaboost.ALGORITHM)
KINDS = {
    "votes that fade": "round",
    "no rounds": "gives-up",
    "wrong outside the training range": "queries",
}


@pytest.mark.slow
@pytest.mark.parametrize("name", ALGORITHMS)
def test_ours_passes(name):
    result = quick(partial(ours, ALGORITHMS[name]), name)
    assert result, str(result)
    assert "rows outside the training set" not in result.not_exercised


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "fault"),
    by_profile(
        [
            *product(ALGORITHMS, ["no rounds"]),
            *product(
                ["adaboost.mh", "adaboost.r2", "rankboost"], ["wrong outside the training range"]
            ),
            ("adaboost.real", "votes that fade"),
        ],
        list(product(ALGORITHMS, KINDS)),
    ),
)
def test_a_fault_is_caught(name, fault):
    program = faults_for(ALGORITHMS[name])[fault]
    found = quick(program, name, budget=1e-6).findings  # That leaves no time for shrinking.
    assert KINDS[fault] in [each.kind for each in found]


@pytest.mark.slow
def test_answers_that_show_nothing_are_inconclusive():
    def bare(problem):
        rounds = ours(ALGORITHMS["arc-x4"], problem)["rounds"]
        return [{"predictions": each["predictions"], "alpha": 1} for each in rounds]

    result = quick(bare, "arc-x4")
    assert result.verdict == "inconclusive"
    assert "Record each round's weights" in result.doubts[0]


def problems_of(algorithm, **options):
    seen = []
    quick(lambda problem: seen.append(problem) or [], algorithm, budget=1e-6, **options)
    return seen


def test_problems_follow_from_what_an_algorithm_declares():
    def labels(*arguments, **options):
        return {y for each in problems_of(*arguments, **options) for y in each.labels}

    assert labels("adaboost.real") == {-1, 1}
    assert labels("logitboost") == {0, 1, 2, 3, 4}
    assert labels("logitboost", max_classes=2) == {0, 1}
    assert {each.loss for each in problems_of("adaboost.r2")} == {"linear"}
    assert {each.loss for each in problems_of("adaboost.r2", loss="square")} == {"square"}
    assert all({*each.is_source} == {False, True} for each in problems_of("tradaboost"))
    for each in problems_of("rankboost"):
        assert len(each.query_ids) == len(each.labels)
        assert all(row in each.queries for row in each.features)
        assert not all(row in each.features for row in each.queries)


@pytest.mark.slow
@pytest.mark.parametrize("name", by_profile(["adaboost"], ["adaboost", "mine"]))
def test_your_own_algorithm_is_held_to_its_own_rules(name):
    def half_step(state, predictions):
        return samme.step(evolve(state, learning_rate=0.5), predictions)

    mine = evolve(samme.ALGORITHM, name=name, step=half_step, log_odds_share=None)
    assert quick(partial(ours, mine), mine)
    small = Problem.of(name, [[0], [1], [2], [3]], [0, 1, 0, 1], 2)
    result = quick(partial(ours, samme.ALGORITHM), mine, replay=small)
    saved = json.loads(json.dumps(result.to_dict()))
    assert probe(partial(ours, mine), mine, replay=saved)
    with pytest.raises(AssertionError, match="YOUR_ALGORITHM, replay="):
        assert_conforms(partial(ours, samme.ALGORITHM), algorithm=mine, replay=saved)


def test_an_algorithm_that_takes_none_of_the_problems_says_why():
    def start(data, settings):
        raise InputError("it needs graphs")

    with pytest.raises(InputError, match="it needs graphs"):
        probe(ADABOOST, evolve(adaboost.ALGORITHM, start=start))


def test_a_wrong_predict_shows_without_the_rounds_outputs_on_the_queries():
    def program(problem, order):
        answer = ADABOOST(problem)
        rounds = [{key: each[key] for key in ("predictions", "alpha")} for each in answer["rounds"]]
        return {"rounds": rounds, "query_predictions": answer["query_predictions"][::order]}

    assert "rows outside the training set" in quick(partial(program, order=1)).not_exercised
    (found,) = quick(partial(program, order=-1)).findings
    assert (found.kind, found.quantity) == ("queries", "query_predictions")
    assert program(found.problem, -1)["query_predictions"][found.rows[0]] == found.actual
    assert program(found.problem, 1)["query_predictions"][found.rows[0]] == found.expected


@pytest.mark.parametrize(
    ("said", "words"),
    [
        (lambda queries: [1, 1], "query_predictions has 2 values, but queries has 5"),
        (lambda queries: [None] * len(queries), "holds None, which is not a label"),
        (lambda queries: "yes", "must be"),
    ],
)
def test_unreadable_query_predictions_are_a_finding(said, words):
    (found,) = quick(lambda it: ADABOOST(it) | {"query_predictions": said(it.queries)}).findings
    assert found.kind == "malformed"
    assert words in found.cause


def test_a_replay_keeps_to_the_saved_settings_and_classes():
    seen = []
    saved = Problem.of("logitboost", [[0], [1], [2]], [1, 0, 1], 3).but(like="weka")
    logitboost = partial(ours, ALGORITHMS["logitboost"])
    assert quick(lambda it: seen.append(it) or logitboost(it), replay=saved)
    assert {(each.like, max(each.labels)) for each in seen} == {("weka", 1)}


def test_a_problem_that_was_saved_without_queries_gets_them():
    saved = Problem.of("adaboost", [[0], [1], [2]], [1, -1, 1], 3)
    assert probe(ADABOOST, replay={"findings": [{"problem": saved}]})
    assert not probe(faults_for(adaboost.ALGORITHM)["predicts with the first round"], replay=saved)
