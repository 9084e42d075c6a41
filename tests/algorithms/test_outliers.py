"""Outliers and margin distributions."""

from itertools import islice

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_wine

from refboost import (
    Dataset,
    InputError,
    Reason,
    Resampled,
    StumpLearner,
    adaboost,
    bagging,
    m2,
    margin_distribution,
    outliers,
    r2,
)
from tests.laws.beyond_classes import line, scripted


def share_found(load, seeds, **options):
    features, labels = load(return_X_y=True)
    count, classes, shares = round(0.05 * len(labels)), labels.max() + 1, []
    for random in map(np.random.default_rng, range(seeds)):
        flipped, noisy = random.choice(len(labels), count, replace=False), labels.copy()
        noisy[flipped] = (noisy[flipped] + random.integers(1, classes, count)) % classes
        found = outliers(Dataset.from_arrays(features, noisy), **options)
        shares.append(np.isin(found.rows[:count], flipped).mean())
    return np.mean(shares)


@pytest.mark.parametrize(("by", "least"), [("mean", 0.75), ("final", 0.7)])
def test_the_top_suspects_are_flipped_rows(by, least):
    share = share_found(load_breast_cancer, 10, by=by)
    print(f"\nby {by} weight: {share:.1%}")
    assert share >= least


def test_wrong_labels_are_found_among_three_classes():
    assert share_found(load_wine, 4) >= 0.9


DATA = Dataset.from_arrays(line(6), [0, 0, 0, 1, 1, 1], [1, 0, 3, 2, 1, 1])
SCRIPT = scripted(DATA, [[0, 0, 0, 0, 1, 1], [1, 1, 0, 1, 1, 1], [0, 0, 0, 1, 1, 1]])


@pytest.mark.parametrize(
    ("by", "rows", "scores"),
    [
        ("mean", [0, 3, 2, 4, 5], [7 / 3, 17 / 11, 17 / 33, 17 / 33, 17 / 33]),
        ("final", [0, 3, 2, 4, 5], [4, 12 / 11, 4 / 11, 4 / 11, 4 / 11]),
    ],
)
def test_scores_by_hand_with_ties_in_row_order(by, rows, scores):
    found = outliers(DATA, learner=SCRIPT, by=by)
    assert found.rows.tolist() == rows
    assert found.scores == pytest.approx(scores)
    assert (found.algorithm, found.rounds, found.stop.reason) == ("adaboost", 2, Reason.PERFECT)


def test_ties_do_not_fall_to_rounding():
    data = Dataset.from_arrays([[0]] * 40, [0] * 39 + [1], np.random.default_rng(0).random(40))
    assert outliers(data).rows.tolist() == [39, *range(39)]


@pytest.mark.parametrize(
    ("labels", "module", "name"),
    [([0, 1, 2, 1, 2, 0, 0], m2, "adaboost.m2"), ([0.5, 1, 2, 0, 9, 9, 9], r2, "adaboost.r2")],
)
def test_other_labels_get_their_own_algorithm(labels, module, name):
    data, options = Dataset.from_arrays(line(7), labels), {"learner": "stump", "learning_rate": 0.5}
    found = outliers(data, 1, **options)
    after = next(module.run(data, **options)).after.weights.values.reshape(7, -1).sum(axis=1)
    assert (found.algorithm, found.stop.reason) == (name, Reason.ROUNDS_DONE)
    assert found.scores == pytest.approx(7 * after[found.rows])
    assert found == outliers(data, 1, algorithm=module, **options)


def test_the_seed_reaches_the_learner():
    data, learner = Dataset.from_arrays(line(9), [0, 1, 1] * 3), Resampled(StumpLearner())
    *_, last = islice(adaboost.run(data, learner=learner, seed=5), 2)
    found = outliers(data, 2, by="final", learner=learner, seed=5)
    assert found.scores == pytest.approx(9 * last.after.weights[found.rows])


@pytest.mark.parametrize(
    ("features", "options", "reason"),
    [
        (line(2), {}, Reason.PERFECT),
        ([[0], [0]], {}, Reason.NO_EDGE),
        (line(2), {"algorithm": "arc-x4"}, Reason.ROUNDS_DONE),
    ],
)
def test_no_row_is_suspect_if_the_weights_never_move(features, options, reason):
    found = outliers(Dataset.from_arrays(features, [0, 1]), **options)
    assert (found.rows.tolist(), found.scores.tolist(), found.stop.reason) == ([], [], reason)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"by": "max"}, "by must be"),
        ({"rounds": 0}, "rounds"),
        ({"algorithm": bagging}, "never moves"),
        ({"algorithm": "oracle"}, "'oracle' is not one of"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(InputError, match=message):
        outliers(DATA, **options)


def test_the_heaviest_row_need_not_have_the_least_margin_if_it_started_heavy():
    data = Dataset.from_arrays([[0], [0]], [0, 1], [9, 1])
    assert list(next(adaboost.run(data, learning_rate=0.5)).after.weights) == pytest.approx(
        [0.75, 0.25]
    )


def test_the_margin_distribution_is_weighted_and_skips_weightless_rows():
    margins, shares = margin_distribution(bagging.fit(DATA, 3, learner=SCRIPT), DATA)
    assert (margins.tolist(), shares.tolist()) == ([1 / 3, 1], [pytest.approx(3 / 8), 1])
    weightless = Dataset.from_arrays(line(6), [0, 1, 0, 1, 1, 1], DATA.weights)
    assert margin_distribution(bagging.fit(DATA, 3, learner=SCRIPT), weightless)[0][0] == 1 / 3
    with pytest.raises(InputError, match="predicts one class"):
        margin_distribution(r2.fit(DATA, 1), DATA)
    with pytest.raises(InputError, match="data must be"):
        margin_distribution(adaboost.fit(DATA, 1), line(6))


@pytest.mark.parametrize(("gap", "order"), [(1e-13, [0, 1, 2]), (1e-11, [1, 0, 2])])
def test_only_rounding_ties_two_suspects(gap, order):
    data = Dataset.from_arrays(line(3), [0, 0, 1])
    learner = scripted(data, [[1, 1 + gap, 1.0]])
    assert outliers(data, 1, algorithm="adaboost.real", learner=learner).rows.tolist() == order


def test_rounding_grows_with_the_logs_of_the_weights():
    data = Dataset.from_arrays(line(3), [0, 0, 1])
    learner = scripted(data, [[-500, -500 + 1e-10, 0.0]])
    assert outliers(data, 1, algorithm="adaboost.real", learner=learner).rows.tolist() == [2, 0, 1]


def test_a_growth_past_the_last_float_is_infinite():
    data = Dataset.from_arrays(line(2), [0, 1], [1e300, 1e-300])
    found = outliers(data, 1, learner=scripted(data, [[0, 0]]))
    assert found.scores.tolist() == [np.inf, pytest.approx(0.5)]


def test_a_long_run_makes_every_round_that_it_is_asked_for():
    def counting(features, labels, weights):
        calls.append(1)
        return lambda table: np.arange(9) % 2 ^ (np.arange(9) == weights.argmin())

    calls = []
    outliers(Dataset.from_arrays(np.eye(9), np.arange(9) % 2), rounds=130, learner=counting)
    assert len(calls) == 130
