"""The vote, on models whose rounds are written out."""

import math
from fractions import Fraction

import numpy as np
import pytest

from refboost import Classifier, Dataset, Reason, Round, Settings, Stop, Stump, adaboost, m1

ROW = [[0]]


def voting(algorithm, classes, *ballots):
    """A model of constant hypotheses, each given as (class position, odds)."""
    schema = Dataset.from_arrays(ROW * len(classes), list(classes)).schema
    scale = 2 if algorithm is adaboost else 1
    rounds = tuple(
        Round(0.25, math.log(odds) / scale, odds, 1.0, 0.5, Stump(schema, None, np.full(3, said)))
        for said, odds in ballots
    )
    return Classifier("test", Settings(), schema, rounds, Stop(Reason.ROUNDS_DONE), algorithm.vote)


def test_a_signed_vote():
    model = voting(adaboost, "ab", (0, 2.0), (1, 8.0))
    assert model.scores(ROW) == pytest.approx([math.log(2)])
    assert model.probabilities(ROW)[0] == pytest.approx([1 / 5, 4 / 5])
    assert model.margins(ROW * 3, list("abz")) == pytest.approx([-0.5, 0.5, -0.5])
    assert [each.tolist() for each in model.staged_predict(ROW)] == [["a"], ["b"]]
    assert model.bound == pytest.approx(0.25)


def test_a_negative_vote_counts_by_its_size():
    model = voting(adaboost, "ab", (0, 1 / 8), (0, 2.0))
    assert model.margins(ROW, ["b"]) == pytest.approx([0.5])


def test_a_vote_among_three():
    model = voting(m1, "abc", (0, 2.0), (1, 16.0), (2, 8.0))
    assert model.scores(ROW)[0] == pytest.approx(np.log([2, 16, 8]))
    assert model.probabilities(ROW)[0] == pytest.approx(np.array([2, 16, 8]) / 26)
    assert model.margins(ROW * 4, list("abcz")) == pytest.approx(np.array([-3, 1, -1, -4]) / 8)
    assert model.error(Dataset.from_arrays(ROW * 3, list("bcz"), [5, 2, 1])) == pytest.approx(3 / 8)


def test_one_class_has_no_rival():
    model = voting(m1, "a", (0, math.inf))
    assert (model.margins(ROW, ["a"]).tolist(), model.probabilities(ROW).tolist()) == ([1], [[1]])


@pytest.mark.parametrize("algorithm", [adaboost, m1])
@pytest.mark.parametrize("number", [float, Fraction])
@pytest.mark.parametrize("side", [0, 1])
def test_a_tie_goes_to_the_first_class(algorithm, number, side):
    assert math.log(2) + math.log(5) != math.log(10)
    model = voting(algorithm, "ab", (side, number(2)), (side, number(5)), (1 - side, number(10)))
    assert model.predict(ROW).tolist() == list(model.staged_predict(ROW))[-1].tolist() == ["a"]
    assert model.probabilities(ROW).tolist() == [[0.5, 0.5]]
    assert model.margins(ROW, ["b"]).tolist() == [0]


@pytest.mark.parametrize("algorithm", [adaboost, m1])
@pytest.mark.parametrize("odds", [3 + Fraction(1, 10**40), 3 + 1e-10])
def test_a_slight_lead_wins_and_shows(algorithm, odds):
    model = voting(algorithm, "ab", (0, type(odds)(3)), (1, odds))
    assert [each.tolist() for each in model.staged_predict(ROW)] == [["a"], ["b"]]
    assert model.probabilities(ROW).argmax() == 1
    assert model.margins(ROW, ["b"])[0] > 0


def test_an_infinite_vote_decides_alone():
    model = voting(m1, "abc", (0, 1e300), (2, math.inf))
    assert model.scores(ROW).tolist() == [[0, 0, math.inf]]
    assert model.probabilities(ROW).tolist() == [[0, 0, 1]]
    assert model.margins(ROW * 2, list("ac")).tolist() == [-1, 1]
    assert [each.tolist() for each in model.staged_predict(ROW)] == [["a"], ["c"]]
