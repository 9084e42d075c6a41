"""Bagging and arc-x4, beside oracles that share no code with them."""

import multiprocessing
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction
from itertools import islice

import numpy as np
import pytest
from attrs import evolve, frozen
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from refboost import (
    Dataset,
    EstimatorLearner,
    InputError,
    RegressionTreeLearner,
    Resampled,
    StumpLearner,
    TreeLearner,
    arc_x4,
    bagging,
)
from refboost.data.quantities import are_quantities
from refboost.learners.bootstrap import Bootstrap, bootstrapped
from refboost.learners.sampling import draw
from refboost.values.distribution import proportional_to
from tests.laws.beyond_classes import line, scripted
from tests.peers import require

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.normal(size=(40, 3))
TARGETS = FEATURES.sum(axis=1) + RANDOM.normal(size=40)
WEIGHTS = np.arange(40) % 4
CLASSES = Dataset.from_arrays(
    FEATURES, np.array(list("abc"))[np.digitize(TARGETS, [-1, 1])], WEIGHTS
)
NUMBERS = Dataset.from_arrays(FEATURES, TARGETS, WEIGHTS)
both_kinds = pytest.mark.parametrize("data", [CLASSES, NUMBERS], ids=["classes", "numbers"])


def combined(said):
    if isinstance(said[0], str):
        return max(sorted(set(said)), key=Counter(said).get)
    return pytest.approx(sum(said) / len(said))


@both_kinds
def test_each_member_is_learned_from_its_own_draw(data):
    learner = TreeLearner() if data is CLASSES else RegressionTreeLearner(None)
    model = bagging.fit(data, 4, seed=7)
    for number, each in enumerate(model.rounds, start=1):
        counts = np.bincount(draw(proportional_to(WEIGHTS), (7, number)), minlength=40)
        assert (each.hypothesis.counts.tolist(), counts.sum()) == (counts.tolist(), 30)
        assert each.hypothesis.hypothesis == learner.prepare(data)(proportional_to(counts), (0, 0))
        assert str(each.hypothesis) == str(each.hypothesis.hypothesis)
        said = each.hypothesis.predict(FEATURES)
        losses = said != data.labels if data is CLASSES else (said - TARGETS) ** 2
        assert each.error == pytest.approx(np.average(losses, weights=WEIGHTS))
        assert (each.alpha, each.normaliser) == (1, None)
    said = np.transpose([each.hypothesis.predict(FEATURES) for each in model.rounds]).tolist()
    assert model.predict(FEATURES).tolist() == list(map(combined, said))
    assert model.bound is None
    assert model.rounds == tuple(each.round for each in islice(bagging.run(data, seed=7), 4))


@both_kinds
@pytest.mark.parametrize("rounds", [1, 4])
def test_out_of_bag_counts_only_rows_that_were_left_out(data, rounds):
    model = bagging.fit(data, 6).first(rounds)
    members = [each.hypothesis for each in model.rounds]
    said = {
        row: [it.predict(FEATURES).item(row) for it in members if not it.counts[row]]
        for row in range(40)
    }
    rows = [row for row in said if said[row] and WEIGHTS[row]]
    estimate = model.out_of_bag(data)
    assert (estimate.rows.tolist(), estimate.count, estimate.out_of) == (rows, len(rows), 30)
    assert 0 < len(rows) < 30
    assert estimate.predictions.tolist() == [combined(said[row]) for row in rows]
    found, truth = estimate.predictions, data.labels[rows]
    losses = found != truth if data is CLASSES else (found - truth) ** 2
    assert estimate.error == pytest.approx(np.average(losses, weights=WEIGHTS[rows]))


@pytest.mark.parametrize("numeric", [False, True])
def test_with_no_row_left_out_there_is_no_estimate(numeric):
    data = Dataset.from_arrays(line(2), [0, 1], [1, 0])
    estimate = bagging.fit(data, 3, numeric=numeric).out_of_bag(data)
    assert (estimate.error, estimate.count, estimate.out_of) == (None, 0, 1)


def test_out_of_bag_refuses_other_rows_and_members_without_a_sample():
    model = bagging.fit(NUMBERS, 2)
    others = Dataset.from_arrays(FEATURES + 1, TARGETS), Dataset.from_arrays(FEATURES, -TARGETS)
    for other in *others, FEATURES:
        with pytest.raises(InputError, match="fitted on"):
            model.out_of_bag(other)
    with pytest.raises(InputError, match="round 1's hypothesis has no record"):
        bagging.fit(NUMBERS, 1, learner=scripted(NUMBERS, [TARGETS])).out_of_bag(NUMBERS)


@pytest.mark.parametrize(("wrap", "size"), [(lambda it: it, 30), (lambda it: Resampled(it, 9), 9)])
def test_a_function_gets_repeated_rows(wrap, size):
    seen = []

    def learn(features, labels):
        seen.append(sorted(labels))
        return lambda rows: np.zeros(len(rows))

    members = [each.hypothesis for each in bagging.fit(NUMBERS, 3, learner=wrap(learn)).rounds]
    assert seen == [sorted(TARGETS.repeat(each.counts)) for each in members]
    assert set(map(len, seen)) == {size}


def test_an_estimator_gets_repeated_rows():
    for each in bagging.fit(NUMBERS, 2, learner=KNeighborsRegressor(3)).rounds:
        rows = np.arange(40).repeat(each.hypothesis.counts)
        expected = KNeighborsRegressor(3).fit(FEATURES[rows], TARGETS[rows]).predict(FEATURES)
        assert each.hypothesis.predict(FEATURES) == pytest.approx(expected)


def test_adopting_is_idempotent_and_leaves_a_replay_alone():
    once, replay = bootstrapped(StumpLearner()), scripted(NUMBERS, [TARGETS])
    assert once == bootstrapped(once) == Bootstrap(StumpLearner())
    assert bootstrapped(once, numeric=True).numeric
    assert bagging.AVERAGING.learner(replay) is replay


@pytest.fixture(scope="module", params=["threads", "processes", "dask"])
def executor(request):
    if request.param == "dask":
        require("distributed")
        from distributed import Client, LocalCluster

        local = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
        # Without an address, the scheduler serves its health pages on every interface.
        local["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
        with (
            LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
            Client(cluster) as client,
        ):
            yield client.get_executor()
    elif request.param == "processes":
        with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
            yield pool
    else:
        with ThreadPoolExecutor(2) as pool:
            yield pool


@pytest.mark.slow
@pytest.mark.parametrize(("data", "exact"), [(CLASSES, False), (CLASSES, True), (NUMBERS, False)])
def test_an_executor_gives_the_same_model(executor, data, exact):
    for seed in 3, 4:
        options = {"seed": seed, "exact": exact}
        parallel = bagging.fit(data, 7, executor=executor, members_per_task=3, **options)
        assert parallel == bagging.fit(data, 7, **options) != bagging.fit(data, 7, exact=exact)
    assert bagging.fit(data, 0, executor=executor) == bagging.fit(data, 0)


def test_the_learner_is_prepared_once_a_task():
    prepared = []

    @frozen
    class Counting(StumpLearner):
        def prepare(self, data):
            prepared.append(data)
            return super().prepare(data)

    bagging.fit(CLASSES, 17, learner=Counting())
    assert len(prepared) == 1
    with ThreadPoolExecutor(2) as pool:
        bagging.fit(CLASSES, 17, learner=Counting(), executor=pool)
    assert len(prepared) == 1 + 3


@pytest.mark.parametrize("value", [0.1, -sys.float_info.max, sys.float_info.max, 5e-324])
@pytest.mark.parametrize("rounds", [0, 7])
def test_the_mean_of_a_constant_is_that_constant(value, rounds):
    data = Dataset.from_arrays(line(11), [value] * 11)
    model = bagging.fit(data, rounds, numeric=True)
    assert (model.predict([[3]]).item(), model.error(data)) == (value, 0)


def test_the_mean_does_not_overflow():
    data, big = Dataset.from_arrays(line(1), [0.0]), sys.float_info.max
    model = bagging.fit(data, 3, learner=scripted(data, [[big], [-big], [big]]), numeric=True)
    assert [each.item() for each in model.staged_predict([[0]])] == [big, 0, big / 3]


def test_with_no_member_the_mean_is_the_targets_and_the_classes_are_even():
    expected = pytest.approx(np.average(TARGETS, weights=WEIGHTS))
    assert bagging.fit(NUMBERS, 0).predict(FEATURES[:1]).item() == expected
    assert bagging.fit(CLASSES, 0).probabilities(FEATURES[:1])[0] == pytest.approx([1 / 3] * 3)


def test_staged_errors_ask_each_member_once():
    asked = []

    def learn(features, labels):
        return lambda rows: asked.append(1) or np.full(len(rows), labels.mean())

    model = bagging.fit(NUMBERS, 9, learner=learn)
    asked.clear()
    errors = model.staged_errors(NUMBERS)
    assert len(asked) == len(errors) == 9
    assert model.errors_after(NUMBERS, [2, 9]) == [errors[1], model.error(NUMBERS)]


def test_a_vote_can_be_worse_than_every_member():
    data = Dataset.from_arrays(line(3), [1, 1, 1], classes=[0])
    model = bagging.fit(data, 3, learner=scripted(data, np.eye(3, dtype=int)), exact=True)
    assert [each.error for each in model.rounds] == [Fraction(2, 3)] * 3
    assert model.error(data) == 1
    assert model.probabilities(line(3)).tolist() == [[2 / 3, 1 / 3]] * 3
    assert model.first(2).predict(line(3)).tolist() == [0, 0, 0]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["1.5", "2.5", "3.5"], False),
        ([0.5, 1.5], False),
        ([0.5, 1, 2] * 9, True),
        ([1, 2, 99], False),
        ([1, 2, -100], True),
        ([100, 200, 404] * 2, False),
        ([100, 200, 404, 100, 200], True),
        ([*range(5, 25)] * 2, False),
        ([*range(5, 26)] * 2, True),
        ([*range(26)] * 2, False),
        ([*range(26)], True),
        ([*range(26), 27] * 2, True),
        ([*range(1, 101)] * 2, False),
        ([*range(101)] * 2, True),
    ],
)
def test_which_labels_are_quantities(labels, expected):
    assert are_quantities(np.array(labels)) == expected


@pytest.mark.parametrize(
    ("labels", "options", "name"),
    [
        ([1, 2, 3], {}, "bagging"),
        ([1, 2, 3], {"numeric": True}, "bagging.mean"),
        ([1, 2, 3], {"learner": Resampled(RegressionTreeLearner())}, "bagging.mean"),
        ([1, 2, 3], {"learner": EstimatorLearner(KNeighborsRegressor(1))}, "bagging.mean"),
        ([1, 2, 300], {}, "bagging.mean"),
        ([1, 2, 300], {"learner": "stump"}, "bagging.mean"),
        ([1, 2, 300], {"numeric": False}, "bagging"),
        ([1, 2, 300], {"learner": "naive-bayes"}, "bagging"),
        ([1, 2, 300], {"learner": TreeLearner()}, "bagging"),
        ([1, 2, 300], {"learner": KNeighborsClassifier(1)}, "bagging"),
    ],
)
def test_the_caller_chooses_then_the_learner_then_the_labels(labels, options, name):
    data = Dataset.from_arrays(line(4), [*labels, 0.5], [1, 1, 1, 0])
    assert bagging.fit(data, 1, **options).algorithm == name


@pytest.mark.parametrize(
    ("fit", "data", "options", "message"),
    [
        (bagging.fit, CLASSES, {"learning_rate": 0.5}, "learning_rate must be 1, not 0.5"),
        (bagging.fit, NUMBERS, {"learning_rate": 2}, "learning_rate must be 1"),
        (bagging.run, CLASSES, {"learning_rate": 2}, "learning_rate must be 1"),
        (arc_x4.fit, CLASSES, {"learning_rate": 2}, "learning_rate must be 1"),
        (bagging.run, NUMBERS, {"exact": True}, "no exact mode for numbers"),
        (bagging.fit, NUMBERS, {"numeric": "yes"}, "numeric must be"),
        (bagging.fit, NUMBERS, {"executor": 4}, "executor must be"),
        (
            bagging.fit,
            NUMBERS,
            {"executor": ThreadPoolExecutor(), "members_per_task": 0},
            "members",
        ),
        (bagging.fit, FEATURES, {}, "data must be"),
    ],
)
def test_refusals(fit, data, options, message):
    with pytest.raises(InputError, match=message):
        fit(data, **options)


def test_arc_x4_by_hand_in_both_arithmetics():
    data = Dataset.from_arrays(line(3), [0, 0, 1], [1, 1, 2])
    learner = scripted(data, [[1, 0, 1], [1, 1, 1], [0, 0, 1], [1, 1, 0], [0, 0, 0]])
    stages = list(islice(arc_x4.run(data, learner=learner, exact=True), 5))
    due = [1, 1, 2], [2, 1, 2], [17, 2, 2], [17, 2, 2], [82, 17, 4]
    assert [list(it.weights) for it in stages] == [[Fraction(n, sum(w)) for n in w] for w in due]
    assert [str(it.round.error) for it in stages] == ["1/4", "3/5", "0", "1", "4/103"]
    assert [str(it.round.normaliser) for it in stages[:3]] == ["5/4", "21/5", "1"]
    model = arc_x4.fit(data, 5, learner=learner)
    for name in "error", "normaliser":
        expected = [float(getattr(it.round, name)) for it in stages]
        assert [getattr(it, name) for it in model.rounds] == pytest.approx(expected)
    assert model.scores(line(3)).tolist() == [[2, 3], [3, 2], [2, 3]]


def test_arc_x4_does_not_overflow_after_many_misses():
    state = arc_x4.start(Dataset.from_arrays(line(2), [0, 1]))
    after = arc_x4.step(evolve(state, misses=np.array([99_999, 0])), np.array([1, 1]))
    assert after.weights[0] / after.weights[1] == pytest.approx(1.00004, rel=1e-8)
