"""How one answer is judged, and what a program could have gained where it stopped."""

import signal
import time
from functools import partial

import numpy as np
import pytest
from attrs import evolve

from refboost import ALGORITHMS, lpboost, probe
from refboost.conformance.probing.asking import Function, NoAnswer
from refboost.conformance.probing.opportunity import Opportunity, opportunity
from refboost.conformance.probing.prober import _doubts_of_check, _gaps, _remarks
from refboost.conformance.probing.problem import Problem
from refboost.conformance.probing.subjects import Subject
from refboost.conformance.probing.trials import Trial, attempt, judged
from tests.conformance.planted import ours
from tests.conformance.specimens import altered, times, to
from tests.zoo.textbook import Textbook

approx = pytest.approx


def posed(labels, values=None, name="adaboost", rounds=3, **fields):
    subject = Subject.of(ALGORITHMS[name], {})
    rows = ([value] for value in values or range(len(labels)))
    return subject, subject.completed(
        Problem.of(name, rows, map(int, labels), rounds).but(**fields)
    )


EASY, SEPARABLE, XOR = posed("0001011"), posed("0011"), posed("0101", [0, 0, 1, 1])
PLAIN = Textbook()


@pytest.mark.parametrize(
    ("asked", "done", "error", "edge", "rows", "has_excuse"),
    [
        (EASY, [], 1 / 7, 1 / 2 - 1 / 7, 7, True),
        (EASY, [[0, 0, 0, 1, 1, 1, 1]], 1 / 12, 5 / 12, 1 / (1 / 4 + 6 / 144), True),
        (EASY, [[0, 0, 0, 1, 1, 1, 1]] * 2, 1 / 12, 5 / 12, 1 / (1 / 4 + 6 / 144), True),
        (SEPARABLE, [], 0, 1 / 2, 4, False),
        (SEPARABLE, [[0, 1, 1, 1]], 0, 1 / 2, 3, True),
        (posed("000111", [0, 0, 0, 0, 1, 1]), [], 1 / 6, 1 / 3, 6, False),
        (posed("001122", name="samme"), [], 1 / 3, 1 / 3, 6, True),
        (posed("0011", name="adaboost.r2"), [], 0, 1 / 2, 4, False),
    ],
)
def test_an_opportunity_is_the_round_that_our_stump_would_add(
    asked, done, error, edge, rows, has_excuse
):
    found = opportunity(*asked, [np.array(each) for each in done])
    assert (found.error, found.edge, found.effective_rows) == approx((error, edge, rows))
    assert found.has_excuse is has_excuse


def test_a_learner_of_numbers_is_owed_no_edge_and_each_row_counts_once():
    found = opportunity(*posed("0000001999999", name="adaboost.r2"), [])
    assert (found.edge, 0 < found.error < 0.5) == (0, True)
    assert opportunity(*posed("001122", name="adaboost.mh"), []).effective_rows == approx(6)


def test_nothing_is_to_be_gained_without_an_edge_after_a_perfect_round_or_by_a_constant():
    assert opportunity(*XOR, []) is None
    assert opportunity(*SEPARABLE, [np.array([0, 0, 1, 1])]) is None
    assert opportunity(*posed("00100"), []) is None


def test_for_lpboost_the_edge_is_half_the_rise_in_the_objective():
    subject, problem = posed("0001011", name="lpboost")
    data = problem.dataset()
    model = lpboost.fit(data, 10)
    done = [each.hypothesis.outputs(data.features) for each in model.rounds]
    objectives = np.array([each.objective for each in model.solutions])
    number = np.flatnonzero(objectives > objectives[0] + 0.02)[0]
    found = opportunity(subject, problem, done[:1])
    assert found.edge == approx((objectives[number] - objectives[0]) / 2)
    assert (found.error, found.has_excuse) == (approx(model.rounds[number].error), False)
    assert found.outputs.tolist() == done[number].tolist()
    weights = list(lpboost.run(data))[number].weights.values
    assert found.effective_rows == approx(1 / (weights @ weights))
    assert opportunity(subject, problem, done) is None


@pytest.mark.parametrize(
    ("edge", "rows", "has_excuse", "sizes"),
    [
        (0.149, 1e6, False, (False, False)),
        (0.15, 1, False, (True, False)),
        (0.25, 99, False, (True, False)),
        (0.25, 100, False, (True, True)),
        (0.25, 100, True, (False, False)),
    ],
)
def test_a_plain_opportunity_is_five_standard_deviations_wide(edge, rows, has_excuse, sizes):
    found = Opportunity(np.zeros(1), 0, edge, rows, has_excuse)
    assert (found.is_wide, found.is_plain) == sizes


def raising(error):
    def program(problem):
        raise error

    return program


def always_the_first(problem):
    stuck = Textbook(learn=lambda it: (0, 2, -1, 1), gives_up=lambda it: False)
    return stuck(problem)["rounds"]


def changed(*numbers, **changes):
    return lambda problem: altered(PLAIN(problem), *numbers, **changes)


def answering(**fields):
    return lambda problem: PLAIN(problem) | fields


TINY_ERROR = posed("0001011", initial_weights=[1, 1, 1, 1, 1e-7, 1, 1])
ANSWERS = {
    "right": (EASY, PLAIN, None),
    "a tuple": (EASY, lambda it: tuple(PLAIN(it)["rounds"]), None),
    "a generator": (EASY, lambda it: iter(PLAIN(it)["rounds"]), None),
    "a dialect": (EASY, changed(alpha=partial(np.round, decimals=3)), None),
    "a number": (EASY, lambda it: 3, "malformed"),
    "too many rounds": (EASY, lambda it: PLAIN(it.but(rounds=4)), "extra-rounds"),
    "a wrong error": (EASY, changed(2, error=times(2)), "round"),
    "a wrong error after a tiny one": (TINY_ERROR, changed(2, weights=to([1] * 7)), None),
    "wrong answers": (EASY, answering(final_predictions=[1] * 7), "final-vote"),
    "wrong queries": (EASY, answering(query_predictions=[1] * 13), "queries"),
    "a perfect round voted against": (SEPARABLE, changed(alpha=to(-1)), "perfect-round"),
    "a perfect round ignored": (SEPARABLE, answering(final_predictions=[1] * 4), "perfect-round"),
    "a perfect round's error": (SEPARABLE, changed(error=to(0.3)), "round"),
    "a perfect round's queries": (SEPARABLE, answering(query_predictions=[1] * 9), "queries"),
    "one round": (EASY, lambda it: PLAIN(it.but(rounds=1)), "gives-up"),
    "no round": (EASY, lambda it: [], "gives-up"),
    "no round, and no edge": (XOR, lambda it: [], None),
    "no round, on separable rows": (SEPARABLE, lambda it: [], "empty-model"),
    "no round, but the right order": (
        posed("0011", name="adaboost.r2"),
        lambda it: {"rounds": [], "final_predictions": [3, 3, 5, 5]},
        None,
    ),
    "one hypothesis": (posed("0001011", learning_rate=0.5), always_the_first, "stuck"),
    "a refusal": (XOR, raising(ValueError("no.")), None),
    "a refusal of a fair problem": (EASY, raising(ValueError("no.")), "crash"),
    "a refusal for no edge": (EASY, raising(ValueError("It is too weak")), "gives-up"),
    "an accident": (XOR, raising(KeyError("x" * 700)), "crash"),
}


@pytest.mark.parametrize("name", ANSWERS)
def test_each_answer_is_of_one_kind(name, says_as_recorded):
    (subject, problem), program, kind = ANSWERS[name]
    trial = attempt(Function(program), subject, problem, 60, any_scale=False)
    assert (trial.kind, trial.problem, trial.is_overdue) == (kind, problem, False)
    held = [it for it in ("trace", "comparison", "answer") if getattr(trial, it) is not None]
    edge = trial.missed and f"{trial.missed.edge:.4f}"
    says_as_recorded(repr(trial.words), repr(trial.site), trial.rounds, held, edge)


class Hanging(Function):
    def answer(self, problem, timeout):
        raise NoAnswer("hang", "It hangs.")


@pytest.mark.parametrize(("rounds", "kind"), [(3, "hang"), (3000, None)])
def test_no_answer_to_a_large_problem_is_only_overdue(rounds, kind):
    trial = attempt(Hanging(print), *posed("0001011", rounds=rounds), 1, any_scale=False)
    assert (trial.kind, trial.is_overdue) == (kind, True)


def test_after_a_hang_nothing_more_is_asked():
    result = probe(Hanging(print))
    assert (result.cases, [each.kind for each in result.findings]) == (1, ["hang"])


def test_a_first_answer_may_take_six_times_as_long_and_the_callers_alarm_goes_on():
    function = Function(lambda problem: signal.getitimer(signal.ITIMER_REAL))
    before = signal.setitimer(signal.ITIMER_REAL, 500, 70)
    try:
        limits = [function.answer(EASY[1], 100) for _ in range(2)]
        left = signal.getitimer(signal.ITIMER_REAL)
    finally:
        signal.setitimer(signal.ITIMER_REAL, *before)
    assert np.ravel([*limits, left]) == approx([600, 0.1, 100, 0.1, 500, 70], rel=0.1)
    assert left[0] < 500
    with pytest.raises(NoAnswer, match=r"^It hangs: no answer came within 0.01 s\.$"):
        Function(lambda problem: time.sleep(60), has_started=True).answer(EASY[1], 0.01)


def tried(asked, program=PLAIN):
    return judged(*asked, program(asked[1]), any_scale=False)


@pytest.mark.parametrize(
    ("doubted", "sure", "short", "share"),
    [
        (1, 3, 0, None),
        (1, 2, 9, "1 of its 3 longer runs"),
        (0, 1, 9, None),
        (0, 0, 2, "2 of its 2"),
    ],
)
def test_doubts_count_once_they_fall_on_over_a_quarter_of_the_longer_runs(
    doubted, sure, short, share
):
    long, brief = tried(EASY), tried(posed("0001011", rounds=2))
    long_doubted, brief_doubted = (evolve(it, doubts=("Why.", "More.")) for it in (long, brief))
    said = list(
        _doubts_of_check([long_doubted] * doubted + [long] * sure + [brief_doubted] * short)
    )
    assert [it.startswith(f"The verdict on {share} ") for it in said] == [True] * bool(share)
    assert all(each.endswith(" is inconclusive. Why. More.") for each in said)


def test_a_pass_says_what_was_excused_and_what_was_not_exercised(says_as_recorded):
    early = tried(posed("000111", [0, 0, 0, 0, 1, 1]), lambda it: [])
    rounding = [tried(EASY, answering(decimals=it)) for it in (9, 8)]
    excused = Trial(EASY[1], None, "It is excused.")
    assert not list(_remarks([tried(EASY), evolve(early, kind="stuck"), tried(EASY, lambda _: [])]))
    asking = partial(ours, ALGORITHMS["adaboost"])
    says_as_recorded(
        *_remarks([early, excused, excused, *rounding]),
        _gaps([early]),
        _gaps([tried(EASY), tried(SEPARABLE)]),
        _gaps([tried(EASY, lambda it: asking(it) | {"final_predictions": None})]),
        _gaps([tried(EASY, lambda it: altered(asking(it), 1, query_predictions=to(None)))]),
    )


def test_a_result_is_plain_json_and_prints_all_that_it_holds(says_as_recorded):
    passed = probe(PLAIN, seed=4, replay=EASY[1])
    crash = probe(lambda problem: 1 / 0, replay=EASY[1]).findings
    result = evolve(passed, findings=crash * 2, doubts=("A doubt.",), notes=("A note.",))
    assert result.to_dict() == {
        "verdict": "departs",
        "algorithm": "adaboost",
        "seed": 4,
        "cases": 1,
        "findings": [crash[0].to_dict()] * 2,
        "doubts": ["A doubt."],
        "notes": ["A note."],
        "not_exercised": [*passed.not_exercised],
    }
    says_as_recorded(repr(passed), result)
