"""RobustBoost: JBoost's run, the two equations, noisy labels, and check."""

import math
from itertools import islice

import numpy as np
import pytest
from attrs import evolve
from scipy.optimize import brentq
from scipy.special import erfc, erfcinv

from refboost import (
    Dataset,
    InputError,
    Reason,
    StumpLearner,
    adaboost,
    check,
    robustboost,
    trace_of,
)
from refboost.sklearn import AdaBoostClassifier
from refboost.values.distribution import float_distribution
from tests.algorithms.test_peer_runs import assert_agree
from tests.experiments.synthetic import long_servedio_problem
from tests.laws.cases.robustboost import DATA, FAULTS, PEER


def test_it_takes_jboosts_steps():
    """JBoost steps once for the root and once for each leaf, with its own rounding of rho."""
    first = robustboost.start(DATA, robustboost.RobustSettings(target_error=PEER["epsilon"]))
    assert first.rho == pytest.approx(PEER["rho"], abs=4e-4)
    first, signs = evolve(first, rho=PEER["rho"]), 2.0 * DATA.class_indices - 1

    def state_of(record):
        margins, time = np.array(record["margins"]), record["time"]
        weights = robustboost.weights_at(first, robustboost.leads(first, margins, time))
        return evolve(first, margins=margins, time=time, weights=weights)

    def advanced(state, gains):
        move = robustboost.Move(state, gains)
        return move.made(*robustboost.solve(move))

    def assert_reached(state, record):
        assert_agree([state.time, *state.margins], [record["time"], *record["margins"]], 1e-7)

    assert_reached(advanced(first, signs), PEER["after_root"])
    records = PEER["after_root"], *PEER["rounds"]
    for number, record in enumerate(PEER["rounds"], start=1):
        shares = np.array(record["weights"]) / sum(record["weights"])
        assert_agree(state_of(record).weights.values, shares, 1e-12)
        if number not in PEER["rounds_with_a_pure_leaf"]:
            state = state_of(records[number - 1])
            left = DATA.features.values[:, record["feature"]] <= record["threshold"]
            for leaf in left, ~left:
                state = advanced(state, signs * leaf)
            assert_reached(state, record)


def test_a_step_leaves_its_hypothesis_no_edge():
    for stage in islice(robustboost.run(DATA, target_error=0.06), 10):
        wrong = stage.predictions != DATA.class_indices
        assert stage.after.weights.mass(wrong) == pytest.approx(0.5, abs=1e-9)


@pytest.mark.slow
def test_it_withstands_long_and_servedios_noise():
    trains = [long_servedio_problem(seed, 0.1, 800) for seed in range(10)]
    test = long_servedio_problem(100, 0, 2000)
    models = [robustboost.fit(train, 300, target_error=0.22) for train in trains]
    assert {each.stop.reason for each in models} == {Reason.OUT_OF_TIME}
    assert np.mean([each.error(test) for each in models]) < 0.05
    assert adaboost.fit(trains[0], 300).error(test) > 0.2


def another_solver(data, target, rounds):
    """A trace from the equations alone. It brackets the time, and solves for the step inside."""
    signs, learn = 2 * data.class_indices - 1, StumpLearner().prepare(data)
    rho = erfcinv(target) * math.sqrt(1.01 * math.e**2 - 1) / (2 * (math.e - 1))
    margins, time, said = np.zeros(len(data)), 0.0, []

    def ahead(a, d):
        grown = math.exp(1 - time - d)
        mu, sigma = 2 * rho * (1 - grown), math.sqrt(1.01 * grown**2 - 1)
        return (margins * math.exp(-d) + a * gains - mu) / sigma

    def weights(a, d):
        return np.exp(-(ahead(a, d) ** 2)) * (ahead(a, d) > 0)

    def size(d):
        high = next(a for a in 0.01 * 1.5 ** np.arange(30) if weights(a, d) @ gains <= 0)
        return brentq(lambda a: weights(a, d) @ gains, 0, high) if weights(0, d) @ gains > 0 else 0

    def excess(d):
        return np.minimum(1, erfc(ahead(size(d), d))).mean() - target

    gains = 0 * signs
    while time <= 0.999 and len(said) < rounds:
        outputs = learn(float_distribution(weights(0, 0)), (0, 1)).outputs(data.features)
        gains = signs * (2 * outputs - 1)
        high = next((d for d in np.geomspace(1e-3, 1 - time, 12) if excess(d) > 0), None)
        d = 1 - time if high is None else brentq(excess, 0, high)
        margins, time, a = margins * math.exp(-d) + size(d) * gains, time + d, size(d)
        said.append({"predictions": data.classes[outputs], "alpha": a * math.exp(time - 1)})
    final = data.classes[(margins * signs > 0) * 1]
    fields = {"labels": data.labels, "rounds": said, "final_predictions": final}
    return {"algorithm": "robustboost", "target_error": target, **fields}


@pytest.mark.parametrize("target", [0.15, 0.2])
def test_check_passes_a_solver_that_finds_other_solutions(target):
    result = check(another_solver(DATA, target, 100))
    assert result, str(result)
    assert "solve the same equations" in result.notes[0]


def test_check_takes_the_votes_of_an_unfinished_model():
    *_, stage = islice(robustboost.run(DATA), 6)
    trace = trace_of(robustboost.fit(DATA, 6), DATA).to_dict()
    for each in trace["rounds"]:
        each["alpha"] *= math.exp(1 - stage.after.time)
    assert check(trace)
    assert check(trace | {"target_error": 0.12}).verdict == "departs"


@pytest.mark.parametrize("fault", sorted(FAULTS.keys() - {"time ends at once"}))
def test_check_catches(fault):
    assert check(FAULTS[fault].fit(DATA, 8, target_error=0.2), DATA).verdict == "departs"


def test_the_estimator_takes_it():
    estimator = AdaBoostClassifier(algorithm="robustboost", settings={"target_error": 0.2})
    fitted = estimator.fit(PEER["features"], PEER["labels"])
    assert fitted.model_.rounds == robustboost.fit(DATA, 50, target_error=0.2).rounds


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("target_error", 0),
        ("target_error", 1),
        ("target_error", "low"),
        ("goal_margin", -1),
        ("final_width", math.nan),
        ("learning_rate", 0.5),
    ],
)
def test_a_bad_setting_is_refused_by_name(name, value):
    with pytest.raises(InputError, match=name):
        robustboost.fit(DATA, **{name: value})


def move_of(stage, alpha):
    state = evolve(stage.before, proposed_alpha=alpha)
    return robustboost.Move(state, np.where(stage.predictions == DATA.class_indices, 1.0, -1.0))


@pytest.mark.parametrize(("factor", "is_taken"), [(1 + 1e-5, True), (1.002, False), (0.9, False)])
def test_a_proposed_step_may_leave_only_a_sliver_of_the_edge(factor, is_taken):
    for stage in islice(robustboost.run(DATA), 4):
        assert bool(robustboost.proposed(move_of(stage, stage.round.alpha * factor))) == is_taken


def test_a_proposed_last_step_need_only_come_close_to_the_goal():
    last = next(it for it in robustboost.run(DATA, target_error=0.3) if it.after.time == 1)
    move, time_left = move_of(last, None), 1 - last.before.time

    def taken(shortfall):
        goal = move.potential(0, 0) * (1 + shortfall)
        alpha = brentq(lambda a: move.potential(a, time_left) - goal, 0, 2 * last.round.alpha)
        return robustboost.proposed(move_of(last, alpha)) == (alpha, time_left)

    assert [taken(it) for it in (-1e-5, 2e-4, 3e-4)] == [True, True, False]


def test_the_solver_takes_the_first_root_that_doubling_passes_with_all_its_digits():
    root = robustboost._first_root
    assert root(lambda x: (x - 3.5) * (x - 5), 1, 100) == pytest.approx(3.5)
    assert root(lambda x: 2e-33 - x**3, 1e-11, 1) ** 3 == pytest.approx(2e-33, rel=1e-13, abs=0)
    assert root(lambda x: x * (1 - x), 0.3, 9) == 0
    assert root(lambda x: 1, 0.3, 9) == 9


def test_a_row_that_is_not_ahead_has_no_weight():
    state = robustboost.start(Dataset.from_arrays([[0], [1], [2]], [0, 1, 1]))
    assert robustboost.weights_at(state, np.array([-1.0, 0, 1])).values.tolist() == [0, 0, 1]
