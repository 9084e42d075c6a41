"""A refusal names the argument at fault, quotes its value and says what would do."""

from concurrent.futures import Executor

import numpy as np
import pytest

from refboost import (
    Dataset,
    Loss,
    adaboost,
    bagging,
    cascade,
    glmboost,
    lpboost,
    m2,
    mixture,
    outliers,
    r2,
    real,
    robustboost,
    stopping,
    tradaboost,
    voting,
)
from refboost.algorithms.cross_validation import cross_validate
from refboost.algorithms.registry import ALGORITHMS
from refboost.data.pairs import ListedPairs, Queries
from refboost.data.transfer import SourceRows
from refboost.learners.scripted import Recorded, Replay
from tests.values.test_messages import ROW_1, refusal

ROWS = [[1], [2], [3]]
DATA = Dataset.from_arrays(ROWS, [0, 1, 1])
TWO = ["stump"] * 2


class Fixed:
    """A fitted estimator that gives the same answers whatever it is asked."""

    def __init__(self, labels=(0, 1, 1), shares=None, classes=(0, 1)):
        self.classes_ = classes
        self.predict, self.predict_proba = lambda _: labels, lambda _: shares

    def __repr__(self):
        return "Fixed"


class Pipeline(list):
    fit = predict = None


@pytest.mark.parametrize(
    ("call", "name", "least"),
    [
        (lambda **it: bagging.fit(DATA, executor=Executor(), **it), "rounds", 0),
        (lambda **it: bagging.fit(DATA, executor=Executor(), **it), "seed", 0),
        (lambda **it: bagging.fit(DATA, executor=Executor(), **it), "members_per_task", 1),
        (lambda **it: cascade.fit(DATA, TWO, **it), "seed", 0),
        (lambda **it: voting.train("stump", DATA, **it), "seed", 0),
        (lambda **it: mixture.fit(DATA, **it), "experts", 1),
        (lambda **it: mixture.fit(DATA, **it), "rounds", 0),
        (lambda **it: mixture.fit(DATA, **it), "attempts", 1),
        (lambda **it: mixture.run(DATA, **it), "seed", 0),
        (lambda **it: mixture.run(DATA, **it), "attempt", 0),
        (lambda **it: outliers(DATA, **it), "rounds", 1),
        (lambda **it: tradaboost.fit(DATA, **it), "rounds", 0),
    ],
)
def test_counts(call, name, least):
    message = refusal(call, **{name: least - 1})
    assert message == f"{name} must be a whole number, {least} or more, not {least - 1}"


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: bagging.fit(DATA, numeric="no"), "numeric must be True, False or None, not 'no'"),
        (
            lambda: bagging.fit(DATA, numeric=True, exact=True),
            "bagging has no exact mode for numbers: its members predict floats",
        ),
        (lambda: cascade.fit(DATA, Pipeline(TWO)), f"learners must be a list, not {TWO}"),
        (lambda: cascade.fit(DATA, 3), "learners must be a list or an array, not 3"),
        (lambda: cascade.fit(DATA, []), "learners is empty"),
        (lambda: cascade.fit(DATA, TWO, "1"), "threshold must be a list or an array, not '1'"),
        (lambda: cascade.fit(DATA, TWO, 95), "threshold must be from 0 to 1, not 95"),
        (lambda: outliers(DATA, by="sum"), "by must be one of mean, final, not 'sum'"),
        (lambda: r2.fit(DATA, loss="l1"), "loss 'l1' is not one of linear, square, exponential"),
        (tradaboost.ALGORITHM.settings_from, "tradaboost needs requested_rounds"),
        (
            lambda: tradaboost.fit(DATA),
            "tradaboost needs is_source, true or false on each row; see with_source",
        ),
        (
            lambda: tradaboost.fit(DATA.with_target(SourceRows([True] * 3))),
            "tradaboost needs a target row of positive weight",
        ),
        (
            lambda: m2.fit(Dataset.from_arrays(ROWS, [0] * 3)),
            "adaboost.m2 weighs wrong labels, so labels needs two classes or more",
        ),
        (lambda: voting.member(Fixed(), "ab"), "columns must be a list or an array, not 'ab'"),
        (lambda: voting.member(Fixed(classes=2)), "classes must be a list or an array, not 2"),
        (lambda: voting.plurality(Pipeline([1])), "members must be a list, not [1]"),
        (lambda: voting.plurality(3), "members must be a list or an array, not 3"),
        (lambda: voting.plurality([]), "members is empty"),
        (lambda: voting.plurality([len]), "no member knows its classes, so list them in classes="),
        (lambda: voting.plurality([len], classes=2), "classes must be a list or an array, not 2"),
        (lambda: voting.plurality([len], classes=[voting.REJECTED]), "REJECTED cannot be a class"),
        (
            lambda: voting.plurality([len], classes=[0, None]),
            f"classes, {ROW_1}: None is a missing label",
        ),
        (
            lambda: voting.plurality([len], classes=[0, [1]]),
            f"classes, {ROW_1}: [1] is not a single value",
        ),
        (lambda: voting.weighted([Fixed()], 2), "weights must be a list or an array, not 2"),
        (
            lambda: voting.weighted([Fixed()] * 2, [1, np.inf]),
            f"the members' weights, {ROW_1}: inf is not finite",
        ),
    ],
)
def test_options(call, message):
    assert refusal(call) == message


@pytest.mark.parametrize(
    ("labels", "complaint"),
    [
        (7, " must be a list or an array, not 7"),
        ([0, 1], " has 2 values for 3 rows"),
        ([0, 5, 1], f", {ROW_1}: 5 is not one of the classes [0, 1]"),
    ],
)
def test_a_members_predictions(labels, complaint):
    vote = voting.plurality([Fixed(labels)])
    assert refusal(vote.predict, ROWS) == f"the predictions of Fixed{complaint}"


@pytest.mark.parametrize("faulty", [[-0.5, 1.5], [0.5, 0.6], [None, 1]])
def test_a_members_probabilities(faulty):
    vote = voting.soft([Fixed(shares=[[1, 0], faulty, [0, 1]])])
    message = f"the probabilities of Fixed, {ROW_1}: they are not a distribution"
    assert refusal(vote.predict, ROWS) == message


def test_the_culprit_is_quoted():
    assert refusal(bagging.fit, DATA, executor=4).endswith("not 4")
    assert "not 'stump';" in refusal(voting.member, "stump")
    assert refusal(voting.member, adaboost.fit(DATA), ["x"]).startswith("Classifier(")
    replay = Replay((Recorded(DATA.schema, np.zeros(2, int)),))
    assert refusal(adaboost.fit, DATA, learner=replay).startswith("the weak hypothesis's outputs ")


@pytest.mark.parametrize("module", [adaboost, real])
def test_a_binary_algorithm_names_one_for_more_classes(module):
    message = refusal(module.fit, Dataset.from_arrays(ROWS, [0, 1, 2]))
    assert message.split()[-1] in ALGORITHMS


def _gradient(**settings):
    data = Dataset.from_arrays([[0], [1], [2], [3]], [1.0, 3.0, 2.0, 5.0])
    return glmboost.fit(data, 2, **settings), data


def _ranking(**given):
    return Dataset.from_arrays([[0], [1], [2]], [0, 1, 2]).with_target(
        Queries(**given) if "queries" in given else ListedPairs(**given)
    )


_THREE = Dataset.from_arrays([[0], [1], [2]], [0, 1, 2])
_PAIR = Dataset.from_arrays([[0], [1]], [0, 1])
WORDED = {
    "lpboost, three classes": lambda: lpboost.fit(_THREE),
    "lpboost, a rate": lambda: lpboost.fit(_PAIR, learning_rate=0.5),
    "lpboost, exact": lambda: lpboost.fit(_PAIR, exact=True),
    "robustboost, three classes": lambda: robustboost.fit(_THREE),
    "robustboost, a rate": lambda: robustboost.fit(_PAIR, learning_rate=0.5),
    "an unknown setting": lambda: robustboost.fit(_PAIR, colour=1),
    "no executor": lambda: bagging.fit(_PAIR, executor=2),
    "no gradient": lambda: _gradient(loss=Loss("mine", np.subtract, lambda y, f: 0), offset=0),
    "a huge offset": lambda: glmboost.fit(
        Dataset.from_arrays([[0]], [1]), loss="poisson", offset=1e4
    ),
    "a seed for samples": lambda: stopping.by_resampling(*_gradient(), seed=-1),
    "no sample": lambda: stopping.by_resampling(*_gradient(), [[1] * 4]),
    "a seed for folds": lambda: cross_validate("adaboost", _PAIR, seed=-1),
    "no pair in a fold": lambda: cross_validate("rankboost", _THREE, folds=3),
    "queries as text": lambda: _ranking(queries="abc"),
    "a missing query": lambda: _ranking(queries=[0, None, 1]),
    "pairs as text": lambda: _ranking(pairs="abc"),
    "pairs of floats": lambda: _ranking(pairs=np.array([[0.0, 1.0]])),
    "triples": lambda: _ranking(pairs=np.array([[0, 1, 2], [2, 1, 0]])),
    "pair weights as text": lambda: _ranking(pairs=[(0, 1)], pair_weights="abc"),
    "a negative pair weight": lambda: _ranking(pairs=[(0, 1)], pair_weights=[-1]),
    "too many pair weights": lambda: _ranking(pairs=[(0, 1)], pair_weights=[1, 1]),
    "marks as text": lambda: SourceRows("abc"),
}


@pytest.mark.parametrize("name", WORDED)
def test_a_refusal_says_what_to_do_instead(name, refuses_as_recorded):
    refuses_as_recorded(WORDED[name])
