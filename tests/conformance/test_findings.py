"""Which failing trials make a finding, and which are put down to bad luck."""

import numpy as np
import pytest

from refboost import ALGORITHMS, Trace
from refboost.conformance.probing.findings import Fault, faults, finding
from refboost.conformance.probing.opportunity import Opportunity
from refboost.conformance.probing.problem import Problem
from refboost.conformance.probing.subjects import Subject
from refboost.conformance.probing.trials import Trial, judged
from tests.conformance.problems import everyday_problem
from tests.zoo.faults import FAULTS, planted
from tests.zoo.textbook import Textbook, log_odds

ADABOOST = Subject.of(ALGORITHMS["adaboost"], {})
NARROW, WIDE, PLAIN = (
    Opportunity(np.zeros(2), 0.1, edge, rows, has_excuse=False)
    for edge, rows in [(0.1, 1000), (0.4, 10), (0.4, 1000)]
)


def trial(kind=None, rounds=3, asked=20, missed=None, site=""):
    """Its rounds all have one hypothesis if it is stuck, and otherwise they alternate."""
    said = [[1, 1 if kind == "stuck" else (-1) ** number] for number in range(rounds)]
    record = {"algorithm": "adaboost", "labels": [1, -1]}
    trace = Trace.from_dict(record | {"rounds": [{"predictions": it, "alpha": 1} for it in said]})
    problem = Problem.of("adaboost", [[0], [1]], [1, -1], asked)
    return Trial(problem, kind, "It fails.", site, trace, missed=missed)


def shown(trials, subject=ADABOOST):
    """For each fault, the places of the trials that show it."""
    return [
        [at for at, it in enumerate(trials) if each.shows(it)] for each in faults(subject, trials)
    ]


WHOLE = trial(rounds=15, asked=15)


@pytest.mark.parametrize(
    ("symptoms", "kept"),
    [
        ("queries crash queries", [[0, 2], [1]]),
        ("queries round", [[1]]),
        ("queries final-vote", [[1]]),
        ("perfect-round:final_predictions crash", [[0], [1]]),
        ("perfect-round:final_predictions round", [[1]]),
        ("perfect-round:final_predictions final-vote", [[1]]),
        ("perfect-round:final_predictions queries", [[1]]),
        ("perfect-round:alpha round final-vote", [[0], [1], [2]]),
        ("crash:a crash:b crash:a crash:c crash:d hang", [[0, 2], [1], [3], [5]]),
    ],
)
def test_a_symptom_that_another_may_have_caused_is_left_out(symptoms, kept):
    parts = (each.partition(":") for each in symptoms.split())
    assert shown([trial(kind, site=site) for kind, _, site in parts]) == kept


def stuck(count, missed, rounds=3):
    return [trial("stuck", rounds, rounds, missed)] * count


def giving_up(missed, *rounds):
    return [trial("gives-up", each, missed=missed) for each in rounds]


LAPSES = {
    "always stuck": (stuck(5, NARROW), [0, 1, 2, 3, 4]),
    "seldom stuck": (stuck(4, NARROW), None),
    "one round is no variety": ([*stuck(5, NARROW), trial(None, 1, 1)], [0, 1, 2, 3, 4]),
    "two rounds can be": ([*stuck(5, NARROW), trial(None, 2, 2)], None),
    "shown where it is wide": ([*stuck(4, NARROW), *stuck(1, WIDE)], [4]),
    "another lapse's width": ([*stuck(5, NARROW), *giving_up(WIDE, 1)], [0, 1, 2, 3, 4]),
    "long and plain, twice": ([*stuck(2, PLAIN, 12), WHOLE], [0, 1]),
    "long and plain, once": ([*stuck(1, PLAIN, 12), WHOLE], None),
    "not long": ([*stuck(2, PLAIN, 11), WHOLE], None),
    "not plain": ([*stuck(2, WIDE, 12), WHOLE], None),
    "never ends": (giving_up(NARROW, 1, 2, 3, 4, 5), [0, 1, 2, 3, 4]),
    "too few to tell": (giving_up(NARROW, 1, 2, 3, 4), None),
    "ends once": ([*giving_up(NARROW, 1, 2, 3, 4, 5), WHOLE], None),
    "gives up plainly, twice": ([*giving_up(PLAIN, 0, 2), WHOLE], [0, 1]),
    "two plain lapses of two kinds": ([*giving_up(PLAIN, 2), *stuck(1, PLAIN, 12), WHOLE], None),
    "empty, twice": ([WHOLE, *[trial("empty-model", 0, missed=PLAIN)] * 2], [1, 2]),
    "wrong rounds see other chances": ([*giving_up(PLAIN, 1, 2), trial("round")], [2]),
}


@pytest.mark.parametrize("name", LAPSES)
def test_a_lapse_counts_only_if_bad_luck_cannot_explain_it(name):
    trials, places = LAPSES[name]
    assert shown(trials) == ([places] if places else [])


def test_bagging_may_repeat_a_hypothesis():
    assert not shown([*stuck(2, PLAIN, 12), WHOLE], Subject.of(ALGORITHMS["bagging"], {}))


@pytest.mark.parametrize(
    ("most", "count", "others", "words"),
    [  # A stop's chance is (stops + 1) / (stops + rounds + 2), and its power must be under 1e-5.
        (0, 17, [], "It never returns a round. Look at its rule for stopping."),
        (0, 16, [], "tries both polarities"),
        (1, 6, [], "It never runs more than 1 round. Look at its rule for stopping, and at"),
        (1, 5, [], "tries both polarities"),
        (3, 5, [(1, 20), (2, 2)], "It never runs more than 3 rounds. Look at its rule for stop"),
        (3, 5, [(1, 20), (1, 1)], None),  # (2 / 20) ** 5 is not under it.
        (3, 2, [(3, 3)] * 103, "more than 3 rounds"),
        (3, 2, [(3, 3)] * 102, None),
        (3, 1, [(3, 3)] * 40_000, None),
    ],
)
def test_a_ceiling_needs_more_stops_at_one_length_than_chance_gives(most, count, others, words):
    kinds = {pair: trial(None, *pair) for pair in set(others)}
    trials = giving_up(NARROW, *[most] * count) + [kinds[pair] for pair in others]
    found = faults(ADABOOST, trials)
    assert [words in each.words for each in found] == [True] * bool(words)
    assert shown(trials) == [[*range(count)]] * bool(words)


@pytest.mark.parametrize(
    ("kind", "place"),
    [("gives-up", (4, "stop")), ("empty-model", (4, "stop")), ("stuck", (None, None))],
)
def test_a_lapse_is_placed_at_the_round_that_is_lacking(kind, place):
    found = finding(smallest := trial(kind), Fault(bool, "Look."), [], any_scale=False)
    assert (found.kind, found.round, found.quantity) == (kind, *place)
    assert (found.cause, found.trace) == ("It fails. Look.", smallest.trace)
    assert finding(smallest, Fault(bool), [], any_scale=False).cause == "It fails."


def tried(program, rows=20, rounds=4, any_scale=False):
    problem = Problem(format="refboost-problem/1", **everyday_problem(1, rows, rounds))
    return judged(ADABOOST, problem, program(problem), any_scale)


HALF, DOUBLE, REVERSED = (
    FAULTS[it].program for it in ("half step", "double step", "reversed update")
)


@pytest.mark.parametrize(
    ("evidence", "cause"),
    [
        ([(HALF, 20, 3), (DOUBLE, 20, 4)], "double-step"),
        ([(HALF, 20, 4), (DOUBLE, 21, 4)], "double-step"),
        ([(HALF, 21, 12), (DOUBLE, 20, 14)], "half-step"),
        ([(HALF, 20, 30), (HALF, 20, 31), (DOUBLE, 20, 3), (DOUBLE, 20, 4)], "half-step"),
        ([(REVERSED, 20, 5), (HALF, 20, 4), (HALF, 20, 3)], "half-step"),
    ],
)
def test_the_cause_is_the_one_that_two_traces_name_or_else_the_most_telling_ones(evidence, cause):
    trials = [tried(*each) for each in evidence]
    found = finding(trials[-1], Fault(bool), trials, any_scale=False)
    assert (found.kind, found.cause_id, found.round) == ("round", cause, 2)
    assert found.law


def test_a_finding_is_shown_on_the_scale_that_its_cause_has():
    program = planted(None, alpha=lambda it: log_odds(it) * 0.9).program
    trials = [tried(program, any_scale=True)]
    found = finding(trials[0], Fault(bool), trials, any_scale=True)
    assert (found.cause_id, found.round) == ("undeclared-learning-rate", 1)
    assert (found.quantity, found.actual) == ("alpha", pytest.approx(0.9 * found.expected))


def test_a_finding_is_plain_json_and_prints_its_problem_if_that_is_short(says_as_recorded):
    def wrong_answers(problem):
        return Textbook()(problem) | {"final_predictions": [1] * len(problem.labels)}

    short, long = (tried(wrong_answers, rows) for rows in (30, 31))
    found, other = (finding(it, Fault(bool), [it], any_scale=False) for it in (short, long))
    record = found.to_dict()
    assert (record["rows"], record["trace"]) == ([*found.rows], short.trace.to_dict())
    assert '\n  problem: {"format": "refboost-problem/1", ' in str(found)
    assert str(other).endswith("\n  problem: 31 rows; save the result to see them")
    says_as_recorded(found, repr(found))
