"""Small traces of every shape that the diagnosis treats in a way of its own."""

from functools import cache, partial

import numpy as np
from attrs import evolve

from refboost import ALGORITHMS, Dataset, trace_of
from refboost.conformance.abilities import with_example_target
from refboost.conformance.checking import prepare
from refboost.conformance.compare import compare
from refboost.conformance.final_vote import final_departure
from tests.conformance import test_abstentions, test_beyond_classes
from tests.conformance.problems import everyday_problem, trace_on
from tests.zoo.dialects import bare, rounded
from tests.zoo.faults import FAULTS
from tests.zoo.textbook import Textbook


def run(fault=None, export=dict, rounds=4, **fields):
    program = FAULTS[fault].program if fault else Textbook()
    trace = trace_on(program, everyday_problem(1, rows=30, rounds=rounds, **fields))
    return trace | export({key: trace[key] for key in trace.keys() & {"rounds"}})


def everyday(algorithm, classes=2):
    problem = everyday_problem(1, rows=30, algorithm="adaboost" if classes == 2 else "samme")
    features = np.array(problem["features"])
    labels = problem["labels"] if algorithm.task.has_classes else features**2 @ [2, 1, 1]
    return with_example_target(Dataset.from_arrays(features, labels), algorithm)


def ours(name, classes=2, rounds=3, **settings):
    data = everyday(ALGORITHMS[name], classes)
    return trace_of(ALGORITHMS[name].fit(data, rounds, **settings), data).to_dict()


def altered(trace, *numbers, **changes):
    """The trace with these fields of these rounds, or of all, passed through functions."""
    rounds = [
        each | {key: change(each.get(key)) for key, change in changes.items()}
        if number in numbers or not numbers
        else each
        for number, each in enumerate(trace["rounds"], start=1)
    ]
    return trace | {"rounds": rounds}


def times(factor):
    return partial(np.multiply, factor)


def to(value):
    return lambda _: value


def uneven(values):
    return np.multiply(np.transpose(values), 1 + np.arange(len(values)) % 7 / 10).T


def opening(trace, count=4):
    return trace | {"rounds": trace["rounds"][:count], "final_predictions": None}


def separable(fault):
    rows = everyday_problem(1, rows=30)["features"]
    return run(fault, labels=[1 if row[0] > 0 else -1 for row in rows])


def with_a_flipped_answer(trace):
    first, *rest = trace["final_predictions"]
    return trace | {"final_predictions": [max(rest, key=lambda it: abs(it - first)), *rest]}


r2, tradaboost = partial(test_beyond_classes.r2, 0), partial(test_beyond_classes.tradaboost, 0)
resampling = partial(test_beyond_classes.resampling, 0)
SAMME = {"algorithm": "samme", "learning_rate": 0.7, "initial_weights": True}

SPECIMENS = {
    "one round": lambda: run("no logarithm", rounds=1),
    "two rounds": lambda: run("half step, whole vote", rounds=2),
    "three rounds": lambda: run("error + 0.01", rounds=3),
    "alphas alone": lambda: run("half step", bare),
    "alphas alone, with a rate": lambda: run("half step, whole vote", bare, learning_rate=0.7),
    "late alpha": lambda: altered(run(rounds=6), 4, alpha=times(0.9)),
    "late weights": lambda: altered(run(rounds=6), 3, weights=uneven),
    "first weights": lambda: altered(run(), 1, weights=uneven),
    "a weight of 0": lambda: altered(run(), 2, weights=lambda it: [0, *it[1:]]),
    "weights of sum 2": lambda: altered(altered(run(), weights=times(2)), 2, error=times(0.5)),
    "rounded": lambda: run("no exponential", rounded(3)),
    "three classes": lambda: altered(run(**SAMME), 2, alpha=times(1.1)),
    "three classes, weights": lambda: altered(run(**SAMME), 2, weights=uneven),
    "past chance": lambda: run("never stops", algorithm="adaboost.m1", labels=[0, 1, 2, 3, 4] * 6),
    "round cap": lambda: run("capped alpha"),
    "long cap": lambda: altered(run(), 1, 3, alpha=to(0.7123)),
    "votes of 1": lambda: altered(run(rounds=2), alpha=to(1)),
    "equal votes": lambda: altered(run(rounds=3), alpha=to(0.4)),
    "a vote of 0": lambda: altered(run(), 2, alpha=to(0)),
    "NaN vote": lambda: altered(run(), 2, alpha=to(np.nan)),
    "infinite vote": lambda: altered(run(), 2, alpha=to(np.inf), error=to(0)),
    "NaN error": lambda: altered(run(), 2, alpha=to(np.nan), error=to(np.nan)),
    "NaN when perfect": lambda: separable("NaN at error 0"),
    "outvoted": lambda: separable("no vote at error 0"),
    "final vote": lambda: with_a_flipped_answer(run(rounds=5)),
    "too many rounds": lambda: run() | {"requested_rounds": 2},
    "one array of weights": lambda: altered(run(), weights=to(uneven(np.ones(30)))),
    "one hypothesis": lambda: altered(run(export=bare), predictions=to([1, -1, -1] * 10)),
    "another threshold": lambda: run("< stored for <="),
    "samples": lambda: opening(resampling(fault="matches by position")),
    "nested samples": lambda: opening(resampling(fault="resamples the sample"), 3),
    "errors as counts": lambda: resampling(fault="error on the sample", records_samples=False),
    "abstentions": lambda: test_abstentions.run(lambda up, down, out: (up + out) / down),
    "r2": lambda: opening(r2(fault="divides by the range", rate=0.5)),
    "r2, no loss": lambda: opening(r2(fault="backwards")) | {"loss": None},
    "r2, final": lambda: r2(fault="mean"),
    "transfer": lambda: opening(tradaboost(fault="fades by 0.77")),
    "transfer past chance": lambda: altered(
        opening(test_beyond_classes.tradaboost(1), 6) | {"learning_rate": 0.8}, weights=to(None)
    ),
    "transfer, final": lambda: with_a_flipped_answer(tradaboost()),
    "real": lambda: altered(ours("adaboost.real"), 2, weights=uneven),
    "gentle": lambda: altered(ours("adaboost.gentle"), 2, weights=uneven),
    "mh": lambda: altered(ours("adaboost.mh", 3), 2, weights=uneven),
    "samme.r": lambda: altered(ours("samme.r", 3), 2, weights=uneven),
    "logitboost": lambda: altered(ours("logitboost", 3), 2, error=times(0.9)),
    "robustboost": lambda: altered(ours("robustboost"), 1, alpha=times(0.9)),
    "bagging": lambda: altered(ours("bagging"), weights=to([2, 0, 1] * 10)),
    "glmboost": lambda: altered(ours("glmboost"), 2, predictions=times(0.9)),
}


@cache
def compared(name):
    """The specimen against the specification, with no dialect allowed for."""
    plain = compare(prepare(SPECIMENS[name]()))
    return evolve(plain, departure=plain.departure or final_departure(plain))
