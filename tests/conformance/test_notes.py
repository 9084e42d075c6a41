"""What a verdict other than a departure says, and when a pass is withheld."""

import math

import numpy as np
import pytest

from refboost import ALGORITHMS, Dataset, check, glmboost, trace_of
from tests.conformance.specimens import altered, everyday, opening, ours, run, separable, times, to
from tests.zoo.dialects import bare, rounded

BINARY = {"algorithm": "adaboost", "labels": [1, -1, 1, 1]}
FIRST = {"predictions": [1, 1, 1, 1], "alpha": math.log(3) / 2}
IDLE, PERFECT = FIRST | {"alpha": 0}, {"predictions": BINARY["labels"], "alpha": 9}


def of(*rounds, **fields):
    return BINARY | {"rounds": list(rounds)} | fields


def overflowing():
    data = Dataset.from_arrays([[0], [1], [2]], [0, 1e4, 9e4])
    rounds = [{"predictions": [-3e4, 0, 6e4], "alpha": 0.1}] * 3
    trace = trace_of(glmboost.fit(data, 0, loss="poisson"), data).to_dict()
    return trace | {"rounds": rounds, "features": None, "final_predictions": None}


def outgrown():
    trace = ours("adaboost", rounds=50, learning_rate=100)
    return trace | {"rounds": trace["rounds"] + trace["rounds"][-1:], "final_predictions": None}


def without(trace, *fields):
    return altered(trace, **dict.fromkeys(fields, to(None)))


TRACES = {
    "ignored fields": lambda: of(FIRST | {"cut": 1}, colour="red"),
    "an unusual scale": lambda: altered(run(), alpha=times(3)),
    "one idle round": lambda: of(FIRST, IDLE),
    "five idle rounds": lambda: of(FIRST, *[IDLE] * 5),
    "six idle rounds": lambda: of(FIRST, *[IDLE] * 6),
    "only idle rounds": lambda: of(IDLE, labels=[1, -1] * 2),
    "a stand-in vote": lambda: of(FIRST, PERFECT),
    "a round after the perfect one": lambda: of(PERFECT | {"alpha": math.inf}, FIRST),
    "an early stop": lambda: of(FIRST, requested_rounds=2),
    "a negative vote": lambda: of(
        {"predictions": [-1] * 4, "alpha": -FIRST["alpha"]}, features=[[0]] * 4
    ),
    "a better stump": lambda: of(FIRST, IDLE, features=[[1], [0], [1], [1]]),
    "categories": lambda: of(FIRST, features=[[0], [1], [2], [2]], categorical=[0]),
    "unreadable features": lambda: of(FIRST, features=[[0], ["?"], [2], [2]]),
    "a perfect stump": lambda: separable(None),
    "a weightless class": lambda: {
        "algorithm": "samme",
        "labels": [0, 1, 0, 0, 2],
        "initial_weights": [1, 1, 1, 1, 0],
        "rounds": [{"predictions": [0] * 5, "alpha": math.log(6), "weights": [1, 1, 1, 1, 0]}],
    },
    "a few rounded alphas in a dialect": lambda: of(
        {"predictions": [1, -1, -1, 1], "alpha": 0.8}, decimals=2
    ),
    "weights beyond float64": lambda: outgrown(),
    "a tiny rate": lambda: run(export=lambda it: bare(rounded(3)(it)), learning_rate=0.01),
    "a tiny rate, with weights": lambda: run(export=rounded(2), learning_rate=0.01),
    "plain votes alone": lambda: opening(without(ours("arc-x4"), "weights", "error")),
    "samples as weights": lambda: altered(ours("bagging"), weights=to([2, 0, 1] * 10)),
    "own confidences": lambda: ours("adaboost.real") | {"own_confidences": True},
    "rounded confidences": lambda: altered(
        ours("adaboost.mh", 3), predictions=lambda it: np.round(it, 4)
    ),
    "one gradient step": lambda: ours("glmboost", rounds=1),
    "two gradient steps": lambda: ours("glmboost", rounds=2) | {"features": None},
    "gradient steps alone": lambda: without(ours("glmboost"), "error") | {"features": None},
    "an overflow": overflowing,
    "one programme": lambda: ours("lpboost", rounds=1),
    "two programmes": lambda: without(ours("lpboost", rounds=2), "error"),
    "programmes without weights": lambda: without(ours("lpboost"), "weights"),
    "rounded programmes": lambda: altered(ours("lpboost"), weights=lambda it: np.round(it, 2)),
}


@pytest.mark.parametrize("name", TRACES)
def test_each_remark_is_made_where_it_is_due(name, says_as_recorded):
    result = check(TRACES[name]())
    assert result.verdict != "departs", str(result)
    says_as_recorded(result)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_a_pass_of_each_algorithm_says_what_it_left_open(name, says_as_recorded):
    data = everyday(ALGORITHMS[name])
    result = check(ALGORITHMS[name].fit(data, 3), data)
    assert result, str(result)
    says_as_recorded(result)
