"""The course of a probe: what it asks next, when it gives up, and what it makes of the trials."""

import time
from functools import partial
from itertools import repeat

import pytest
from attrs import evolve

from refboost import ALGORITHMS, InputError, probe
from refboost.conformance.probing import findings, prober, trials
from refboost.conformance.probing.asking import Function
from refboost.conformance.probing.problem import Problem
from refboost.conformance.probing.result import Finding
from refboost.conformance.probing.subjects import Subject
from tests.conformance.problems import everyday_problem
from tests.conformance.specimens import altered, times
from tests.conformance.test_findings import ADABOOST, NARROW, WIDE, trial
from tests.zoo.faults import FAULTS
from tests.zoo.textbook import Textbook

SMALL = trial().problem
LARGE = Problem.of("adaboost", [[0], [1]] * 100, [1, -1] * 100, 20)
CRASH = evolve(trial("crash"), trace=None)


def run_after(*done, budget=100):
    return prober._Run(Function(Textbook()), ADABOOST, 5, budget, list(done))


def judged(program, rounds=5, rows=20, change=dict):
    given = everyday_problem(1, rows, rounds)
    problem = ADABOOST.completed(Problem.of("adaboost", given["features"], given["labels"], rounds))
    return trials.judged(ADABOOST, problem, change(program(problem)), any_scale=True)


@pytest.fixture
def answers(monkeypatch):
    """The trials that the next problems come to. After them, nothing is wrong."""
    coming = []

    def attempt(_, problem):
        return evolve(coming.pop(0) if coming else trials.Trial(problem), problem=problem)

    monkeypatch.setattr(prober._Run, "attempt", attempt)
    return coming


def test_once_the_time_has_run_out_the_run_stays_cut_short():
    run = evolve(run_after(), began=time.monotonic() - 60)
    assert (run.is_in_time(), run.is_cut_short) == (True, False)
    assert (run.is_in_time(0.5), run.is_in_time(), run.is_cut_short) == (False, True, True)


@pytest.mark.parametrize(
    ("done", "is_worth"),
    [([evolve(CRASH, kind="hang")], False), ([CRASH] * 25, False), ([trial("round")] * 25, True)],
)
def test_asking_ends_with_a_hang_or_many_mishaps(done, is_worth):
    assert run_after(*done).is_worth_asking() is is_worth


def test_after_an_overdue_answer_only_small_problems_are_set(answers):
    run = run_after(evolve(trial(), is_overdue=True))
    run.set([LARGE, SMALL])
    assert [each.problem for each in run.trials[1:]] == [SMALL]


@pytest.mark.parametrize(("kind", "asked"), [("gives-up", [4]), (None, [])])
def test_a_longest_run_that_gave_up_is_asked_for_one_round_more(kind, asked, answers):
    run = run_after(trial(None, 3), trial(kind, 3), trial("gives-up", 2))
    run.look_for_a_ceiling([SMALL, LARGE])
    assert [each.problem.rounds for each in run.trials[3:]] == asked


@pytest.mark.parametrize(
    ("done", "coming", "cases", "count"),
    [
        ([], [], 160, 160),
        ([CRASH], [], 160, 150),
        ([CRASH], [], 9, 9),
        ([], [CRASH], 160, 150),
        ([], [trial("stuck", missed=NARROW)], 160, 160),
    ],
)
def test_a_search_is_shorter_once_the_verdict_is_known(done, coming, cases, count, answers):
    answers += coming
    run = run_after(*done)
    run.search(repeat(SMALL), cases)
    assert len(run.trials) == count


@pytest.mark.parametrize(("rounds", "multiple", "is_free"), [(5, 1, 0), (4, 1, 1), (5, 0.77, 1)])
def test_five_rounds_settle_a_usual_vote_scale(rounds, multiple, is_free):
    run = run_after(judged(Textbook(), rounds, change=partial(altered, alpha=times(multiple))))
    run.learn_habits()
    assert run.any_scale is bool(is_free)
    assert run.subject.decimals is None


def test_short_runs_are_judged_again_on_the_scale_of_the_long_ones():
    run = run_after(judged(Textbook()), judged(Textbook(), 1, change=scaled_down))
    assert run.trials[1].kind is None
    run.learn_habits()
    assert run.trials[1].kind == "round"


def scaled_down(answer):
    return altered(answer, alpha=times(0.77)) | {"final_predictions": None}


@pytest.mark.parametrize(("rounds", "decimals"), [(4, None), (5, 3)])
def test_five_rounds_show_a_habit_of_rounding(rounds, decimals):
    run = run_after(judged(Textbook(), rounds, change=lambda it: it | {"decimals": 3}))
    run.learn_habits()
    assert run.subject.decimals == decimals


def test_a_result_says_what_cut_it_short(says_as_recorded):
    overdue = evolve(trial(), is_overdue=True)
    stopped = trial("gives-up", missed=WIDE)
    run = evolve(run_after(overdue, overdue, stopped), is_cut_short=True)
    found = Finding(kind="crash", problem=SMALL, cause="It fails.")
    says_as_recorded(run.result(run.trials, [], 3), run.result(run.trials, [found], 3).notes)


def test_a_replay_keeps_to_the_saved_algorithm_and_number_of_classes():
    saved = Problem.of("samme", [[0], [1]], [0, 1], 2)
    subject = prober._subject_of([saved], ALGORITHMS["adaboost"])
    assert (subject.algorithm.name, subject.class_counts) == ("samme", (2,))
    own = evolve(ALGORITHMS["samme"], laws=())
    assert prober._subject_of([saved], own).algorithm is own


def test_a_learning_rate_is_refused_only_where_there_is_none():
    with pytest.raises(InputError, match="bagging has no learning rate"):
        probe(Textbook(), "bagging", learning_rate=True)
    saved = Problem.of("bagging", [[0], [1]], [0, 1], 2)
    result = probe(lambda problem: 1 / 0, "bagging", replay=saved, seed=4)
    assert (result.seed, result.findings[0].kind) == (4, "crash")


@pytest.mark.parametrize("cause_id", [None, "inverted-vote"])
def test_wrong_queries_are_numbered_among_the_queries(cause_id, says_as_recorded):
    problem = SMALL.but(queries=[[5], [1], [0]])
    given = {"kind": "queries", "problem": problem, "cause": "It is so.", "cause_id": cause_id}
    found = findings._among_queries(Finding(rows=(0, 2, 4), **given))
    assert (found.quantity, found.rows) == ("query_predictions", (2, 0))
    says_as_recorded(found.cause)


@pytest.mark.parametrize(
    ("rounds", "wrong", "telling"), [(5, 2, (3, True)), (30, 2, (10, True)), (31, 29, (2, False))]
)
def test_a_trace_tells_most_with_ten_rounds_after_its_departure(rounds, wrong, telling):
    found = judged(Textbook(), rounds, change=lambda it: altered(it, wrong, alpha=times(0.9)))
    assert findings._how_telling(found) == (*telling, 20)


def test_a_finding_shows_the_numbers_of_its_smallest_trial(says_as_recorded):
    smallest = judged(FAULTS["half step"].program, 3)
    found = findings.finding(smallest, findings.Fault(lambda it: True), [smallest], any_scale=True)
    assert (found.round, found.quantity, found.cause_id) == (2, "weights", "half-step")
    says_as_recorded(found.expected, found.actual, found.rows, found.law, found.cause)


def test_graphs_are_posed_as_plain_nodes_and_edges():
    problem = Subject.of(ALGORITHMS["gboost"], {}).completed(
        Problem.of("gboost", [[0], [1], [0], [1]], [1, -1, 1, -1], 2).but(queries=[[1]])
    )
    edge = {"nodes": [0, 1], "edges": [[0, 1, 0]]}
    assert (problem["graphs"][1], problem["query_graphs"][0]) == (edge, edge)


def test_a_subject_of_two_classes_is_set_no_more():
    assert ADABOOST.class_counts == (2,)
    assert Subject.of(ALGORITHMS["glmboost"], {"loss": "binomial"}).class_counts == (2,)
