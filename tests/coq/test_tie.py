"""The proved program and exact mode give the same errors, weights, stops and predictions."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from refboost import adaboost, m1, samme
from refboost.conformance.vectors import vectors_of
from refboost.models import classifier
from refboost.values.rounds import Stop
from refboost.values.ties import first_leader
from tests.coq.runs import INFINITY, KINDS, Case, in_coq, in_python

pytestmark = pytest.mark.slow


@st.composite
def cases(draw, algorithm):
    """A few rows with small whole weights, so that errors at chance and tied votes are common."""
    count = draw(st.sampled_from([2, 2, 2, 2, 1] if algorithm == "adaboost" else [2, 3, 3, 4, 1]))
    some_class = st.integers(0, count - 1)
    labels = draw(st.permutations([*range(count), *draw(st.lists(some_class, max_size=4))]))
    size = len(labels)
    weights = draw(st.lists(st.sampled_from([1, 1, 2, 0, 3, 7]), min_size=size, max_size=size))
    for first in map(labels.index, range(count)):  # A label with no weight would not be a class.
        weights[first] = weights[first] or 1
    # A hypothesis is a set of rows to miss. It answers anything on two new rows.
    answers = max(count, 2)
    missed = st.sets(st.integers(0, size - 1), min_size=1, max_size=2) | st.sampled_from(
        [{0}, {size - 1}, {size // 2}, set(), set(range(size))]
    )
    script = []
    for _ in range(draw(st.sampled_from([3, 2, 4, 5, 1]))):
        wrong, shift = draw(missed), draw(st.integers(1, answers - 1))
        line = [(label + shift * (row in wrong)) % answers for row, label in enumerate(labels)]
        script.append(line + list(draw(st.tuples(some_class, some_class))))
    rate = draw(st.sampled_from([1, 1, 1, 2, 3] if len(script) <= 3 else [1]))
    return Case(algorithm, count, rate, labels, weights, script)


def drawn(algorithm):
    """Hypothesis only draws the runs, because starting Coq costs more than a hundred of them."""
    found = []

    @settings(max_examples=2 * settings().max_examples)
    @given(cases(algorithm))
    def collect(case):
        found.append(case)

    collect()
    return found


def written(algorithm):
    """Runs that are too rare to leave to the draw, which changes with Hypothesis's version."""
    scripts = [
        [[1, 0, 1, 1, 0, 1], [0, 1, 1, 1, 1, 0]],  # Equal odds, which disagree on both new rows.
        [[1, 0, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1]],  # Three ordinary rounds.
        [[1, 0, 1, 1], [1, 0, 1, 1]],  # The same hypothesis again is at chance.
        [[1, 0, 1, 1], [0, 0, 1, 1]],  # A late perfect round.
        [[1, 0, 1, 1], [1, 1, 0, 0]],  # An error of 1.
    ]
    three_classes = [
        Case(algorithm, 3, 1, [0, 1, 2], [2, 1, 1], [[1, 1, 2]]),  # An error of 1/2.
        Case(algorithm, 3, 2, [0, 1, 2, 0], [2, 1, 1, 0], [[0, 2, 2, 1]]),
    ]
    two_classes = [Case(algorithm, 2, 1, [0, 0, 1, 1], [2, 3, 2, 1], each) for each in scripts]
    two_classes.append(Case(algorithm, 2, 1, [0, 1, 1], [1, 1, 2], [[1, 0, 1]]))  # No round at all.
    return two_classes if algorithm == "adaboost" else two_classes + three_classes


@pytest.fixture(scope="session")
def proved(once, program):
    """Each algorithm's cases, with what the proved program makes of them."""

    def run(scratch):
        every = [case for name in KINDS for case in written(name) + drawn(name)]
        pairs = list(zip(every, in_coq(every, program, scratch), strict=True))
        return {name: [pair for pair in pairs if pair[0].algorithm == name] for name in KINDS}

    return once("runs", run)


@pytest.mark.parametrize("algorithm", KINDS)
def test_drawn_runs_agree(algorithm, proved):
    for case, outcome in proved[algorithm]:
        assert in_python(case) == outcome, case


def has_tied_vote(case, outcome):
    """Whether two classes that both have votes share the lead on some row."""
    if outcome.stop == "perfect":
        return False
    for answers in zip(*case.script, strict=True):
        backing = [
            math.prod(odds for odds, said in zip(outcome.odds, answers, strict=False) if said == k)
            for k in range(case.class_count)
        ]
        if max(backing) > 1 and backing.count(max(backing)) > 1:
            return True
    return False


@pytest.mark.parametrize("algorithm", KINDS)
def test_the_runs_reach_every_kind_of_round(algorithm, proved):
    seen = set()
    for case, outcome in proved[algorithm]:
        ordinary = len(outcome.weights) - 1
        features = {
            outcome.stop: True,
            "late perfect round": outcome.stop == "perfect" and ordinary,
            "no round": not outcome.errors and any(outcome.predictions),
            "three rounds": ordinary >= 3,
            "zero weight": ordinary and 0 in case.weights,
            "learning rate": ordinary and case.learning_rate > 1,
            "tied vote": has_tied_vote(case, outcome),
            "error of 1": 0 in outcome.odds,
            "negative alpha": any(0 < odds < 1 for odds in outcome.odds),
            "many classes": ordinary and case.class_count > 2,
            "error from 1/2 up": any(Fraction(1, 2) <= error < 1 for error in outcome.errors),
        }
        seen |= {name for name, present in features.items() if present}
    common = {"rounds_done", "perfect", "no_edge", "late perfect round", "three rounds"}
    common |= {"zero weight", "learning rate", "tied vote", "no round"}
    own = {
        "adaboost": {"error of 1", "negative alpha", "error from 1/2 up"},
        "adaboost.m1": {"worse_than_chance", "many classes"},
        "samme": {"worse_than_chance", "many classes", "error from 1/2 up"},
    }
    assert seen == common | own[algorithm]


def case_of(algorithm, vector):
    trace = vector["trace"]
    said = [*trace["rounds"], *([vector["refused"]] if "refused" in vector else [])]
    position = trace["classes"].index
    return Case(
        algorithm,
        len(trace["classes"]),
        int(trace["learning_rate"]),
        [position(label) for label in trace["labels"]],
        [Fraction(weight) for weight in trace.get("initial_weights", [1] * len(trace["labels"]))],
        [[position(label) for label in each["predictions"]] for each in said],
    )


def test_the_exact_vectors_agree(program, tmp_path):
    vectors = [
        (name, each.solved()) for name in KINDS for each in vectors_of(name) if each.is_exact
    ]
    assert {name for name, _ in vectors} == set(KINDS)
    outcomes = in_coq([case_of(*each) for each in vectors], program, tmp_path)
    for (name, vector), outcome in zip(vectors, outcomes, strict=True):
        where, classes = (name, vector["id"]), vector["trace"]["classes"]
        rounds = [
            {
                "weights": [str(weight) for weight in weights],
                "error": str(error),
                "odds": None if odds in (0, INFINITY) else str(odds),
            }
            for weights, error, odds in zip(*outcome[:3], strict=False)
        ]
        assert (rounds, outcome.stop) == (vector["exact"], vector["stop"]), where
        firsts = [answer["one_of"][0] for answer in vector["right_answers"]]
        assert [classes[k] for k in outcome.predictions] == firsts, where


def reversing(module):
    right = module.reweight
    return module, "reweight", lambda weights, wrong, factor: right(weights, ~wrong, factor)


def last_leader(scores, tolerance):
    return np.asarray(len(scores) - 1 - first_leader(scores[::-1], tolerance))


def stopping_without_an_edge(error, chance=Fraction(1, 2), right=m1.stop_at):
    return right(min(error, chance), chance)


ALWAYS_PLUS_INFINITY = staticmethod(lambda error, alpha=None, right=Stop.perfect: right(error))
FAULTS = {
    "adaboost-reversed-update": ("adaboost", reversing(adaboost), "weights"),
    "m1-reversed-update": ("adaboost.m1", reversing(m1), "weights"),
    "samme-reversed-update": ("samme", reversing(samme), "weights"),
    "goes-on-at-one-half": ("adaboost", (adaboost, "same", lambda *_: False), "stop"),
    "error-of-one-not-negated": ("adaboost", (Stop, "perfect", ALWAYS_PLUS_INFINITY), "odds"),
    "worse-called-no-edge": ("adaboost.m1", (m1, "stop_at", stopping_without_an_edge), "stop"),
    "samme-stops-at-one-half": ("samme", (samme, "chance", lambda _: Fraction(1, 2)), "stop"),
} | {
    f"{name}-ties-to-the-last": (name, (classifier, "first_leader", last_leader), "predictions")
    for name in KINDS
}


@pytest.mark.parametrize(("algorithm", "fault", "field"), FAULTS.values(), ids=FAULTS)
def test_a_planted_fault_breaks_the_tie(algorithm, fault, field, proved, monkeypatch):
    monkeypatch.setattr(*fault)
    assert any(
        getattr(in_python(case), field) != getattr(outcome, field)
        for case, outcome in proved[algorithm]
    )
