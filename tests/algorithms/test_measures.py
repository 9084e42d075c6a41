"""The numbers that a round reports, and the error with which a run stops, worked out by hand."""

import math

import numpy as np
import pytest

from refboost import (
    ALGORITHMS,
    Dataset,
    InputError,
    Reason,
    adaboost,
    adtree,
    arc_x4,
    bagging,
    glmboost,
    logitboost,
    lpboost,
    m1,
    robustboost,
    samme,
)

approx = pytest.approx
LINE = [[0], [1], [2], [3]]
TWO, THREE = Dataset.from_arrays(LINE, [0, 1, 1, 1]), Dataset.from_arrays(LINE, [0, 1, 2, 2])
UNLEARNABLE = Dataset.from_arrays([[0], [0], [1], [1]], [0, 1, 0, 1])


def first_round(algorithm, data, predictions, **settings):
    state = algorithm.start(data, algorithm.ALGORITHM.settings_from(**settings))
    return algorithm.step(state, np.array(predictions))


def test_z_is_the_sum_of_the_updated_weights():
    assert first_round(m1, THREE, [0, 0, 2, 2]).last.normaliser == approx(1 / 4 + 3 / 4 / 3)
    assert first_round(samme, THREE, [0, 0, 2, 2]).last.normaliser == approx(3 / 4 + 6 / 4)


@pytest.mark.parametrize("predictions", [[0, 1, 1, 2], [0, 1, 1, -1], [0.0, 1.0, 1.0, 1.0]])
def test_predictions_must_be_positions_in_the_classes(predictions):
    with pytest.raises(InputError) as caught:
        first_round(adaboost, TWO, predictions)
    words = "predictions must be positions in the classes, counting from 0, not "
    assert str(caught.value) == f"{words}{sorted({*predictions})}"


@pytest.mark.parametrize(
    ("name", "error"),
    [("logitboost", 0.5), ("samme.r", 0.5), ("robustboost", 0.5), ("glmboost", 1)],
)
def test_a_run_with_nothing_to_learn_stops_with_that_error(name, error):
    model = ALGORITHMS[name].fit(UNLEARNABLE)
    assert (model.rounds, model.stop.reason) == ((), Reason.NO_EDGE)
    assert model.stop.error == approx(error)


def test_lpboost_stops_for_no_edge_if_its_optimum_is_0():
    assert lpboost.fit(TWO).stop.reason == Reason.OPTIMAL
    stop = lpboost.fit(UNLEARNABLE).stop
    assert (stop.reason, stop.error) == (Reason.NO_EDGE, approx(0.5))
    assert first_round(lpboost, TWO, [1, 1, 1, 1]).last.alpha == 1


def test_robustboost_stops_with_the_error_of_the_hypothesis_that_came_too_late():
    stop = robustboost.fit(TWO).stop
    assert (stop.reason, stop.error) == (Reason.OUT_OF_TIME, 0)


@pytest.mark.parametrize("goal", [0, 0.7])
def test_robustboosts_potential_starts_at_the_target_error(goal):
    settings = robustboost.RobustSettings(target_error=0.2, goal_margin=goal)
    move = robustboost.Move(robustboost.start(TWO, settings), np.ones(4))
    assert move.potential(0, 0) == approx(0.2)


def test_a_fit_is_measured_by_its_largest_output_and_the_squares_that_it_leaves():
    data = Dataset.from_arrays(LINE, [1, 5, 3, 1e9], [1, 1, 1, 0])
    after = first_round(glmboost, data, [-1.0, 3.0, 0.0, 9.0])
    assert (after.last.error, after.last.largest_output) == approx((2 / 8, 3))
    assert after.targets == approx([-1.9, 1.7, 0, 0])
    assert glmboost.fit(data, 0, offset=7).predict([[0]]) == [7]
    overflow = first_round(glmboost, TWO, [1e5, 0.0, 0.0, 0.0], loss="poisson")
    assert (overflow.reason, overflow.error > 1) == (Reason.OVERFLOW, True)
    stop = glmboost.fit(Dataset.from_arrays(LINE, [2] * 4)).stop
    assert (stop.reason, stop.error) == (Reason.NO_EDGE, 1)
    assert first_round(logitboost, TWO, [-3.0, 2.0, 2.0, 2.0]).last.largest_output == 1.5


def test_a_fit_that_is_rounding_beside_the_scores_ends_the_run():
    data = Dataset.from_arrays(LINE, 1e6 + np.arange(4))
    assert first_round(glmboost, data, [1e-7] * 4).reason == Reason.NO_EDGE
    assert first_round(glmboost, data, [1e-5] * 4).last


def test_an_alternating_tree_measures_its_rounds_by_its_own_loss():
    gains = np.array([0.5, 1, 2, -3])
    root = math.log((3 + 0.5) / (1 + 0.5)) / 2
    before = np.array([-1, 1, 1, 1]) * root
    for loss, weight in {
        "exponential": lambda margins: np.exp(-margins).mean(),
        "logistic": lambda margins: (1 / (1 + np.exp(margins))).mean(),
    }.items():
        last = first_round(adtree, TWO, gains * [-1, 1, 1, 1], loss=loss).last
        z, is_bounded = weight(before + gains) / weight(before), loss == "exponential"
        assert (last.normaliser, last.largest_output) == approx((z, 3))
        assert last.bound_factor == (approx(z) if is_bounded else None)
        assert adtree.fit(TWO, 0, loss=loss).bound == (
            approx(weight(before)) if is_bounded else None
        )


def test_wekas_smoothing_is_one_unit_of_the_starting_weights():
    data = Dataset.from_arrays(LINE, [0, 1, 1, 1], [5, 5, 5, 5])
    assert adtree.fit(data, 0, like="weka").intercept == approx(math.log(16 / 6) / 2)


def test_equal_votes_are_1():
    assert {it.alpha for each in (bagging, arc_x4) for it in each.fit(TWO, 2).rounds} == {1}
    assert {it.alpha for it in bagging.fit(TWO, 2, numeric=True).rounds} == {1}


def test_arcings_emphasis_does_not_overflow():
    assert arc_x4.emphasis(np.array([2, 10**5])).tolist() == [17, 10**20 + 1]


def test_a_model_is_made_from_the_last_state_that_was_reached():
    assert adtree.fit(TWO, 0, like="weka").intercept == approx(math.log(4 / 2) / 2)
    assert len(lpboost.fit(UNLEARNABLE, 1).solutions) == 1
