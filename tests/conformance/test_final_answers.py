"""How close a finished model's answers must be to the vote of its rounds."""

import math

import numpy as np
import pytest
from attrs import evolve
from scipy.special import softmax

from refboost import InputError
from refboost.conformance import final_scores, final_vote
from refboost.conformance.checking import prepare
from refboost.conformance.compare import compare
from refboost.conformance.replay import Variant
from refboost.conformance.rounding import Rounding
from tests.conformance.specimens import altered, ours, to

TOTALS = np.array([[0, 0.4], [0.2, 0], [0, 0.3], [0.1, 0]])


def hand_made(labels=(1, 2, 2, 2), said=((1, 1, 2, 2),), alphas=(1.0,), **fields):
    rounds = [{"predictions": it, "alpha": a} for it, a in zip(said, alphas, strict=True)]
    return prepare({"algorithm": "adaboost", "labels": labels, "rounds": rounds, **fields})


def last_row_off(values, by):
    return np.vstack([values[:-1], values[-1] + [by, 0]])


def test_infinite_votes_drown_the_finite_ones():
    assert final_scores.countable(np.array([0.5, -math.inf, math.inf])).tolist() == [0, -1, 1]


@pytest.mark.parametrize("multiple", [1, 100])
@pytest.mark.parametrize(("by", "is_wrong"), [(1.005e-4, False), (1.02e-4, True)])
def test_a_score_may_be_off_by_a_share_of_the_largest_lead_and_a_tie(multiple, by, is_wrong):
    values = multiple * last_row_off(TOTALS, by)
    assert final_scores._off_proportion(values, TOTALS, 0).tolist() == [0, 0, 0, is_wrong]


def test_tiny_leads_do_not_set_the_multiple():
    totals = np.array([[0, 0.5], [0, 0.01], [0, 0.01]])
    values = totals * [[1], [2], [2]]
    assert final_scores._off_proportion(values, totals, 0).tolist() == [False, True, True]


def test_scores_must_have_a_lead_where_the_votes_have_one_and_only_there():
    none = np.zeros_like(TOTALS)
    assert final_scores._off_proportion(none, TOTALS, 0).all()
    assert final_scores._off_proportion(last_row_off(none, 1.5e-6), none, 0).sum() == 1
    assert not final_scores._off_proportion(none + math.nan, TOTALS, 0).any()


def test_near_ties_all_lead():
    rows = np.array([[1, 1 - 2e-4], [1, 1 - 3e-4], [0, -9e-7], [0, -2e-6]])
    assert final_scores._leader(rows)[:, 1].tolist() == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("way", "by", "room", "is_wrong"),
    [
        ("softmax", 3e-4, 0, True),
        ("softmax", 3e-4, 1e-9, False),
        ("softmax", 3e-3, 1e-9, True),
        ("ours", 1e-4, 0, False),
        ("ours", 3e-4, 0, True),
        ("ours", 3e-3, 4e-3, False),
    ],
)
def test_probabilities_are_judged_in_the_way_that_fits_best(way, by, room, is_wrong):
    own = np.array([[0.45, 0.55], [0.9, 0.1], [0.3, 0.7], [0.8, 0.2]])
    logits = last_row_off(5 * TOTALS, 3 * by)
    values = last_row_off(own, by) if way == "ours" else softmax(logits, axis=1)
    with np.errstate(all="ignore"):
        wrong = final_scores._wrong_probabilities(values, own, TOTALS, room)
    assert wrong.tolist() == [0, 0, 0, is_wrong]


def test_probabilities_must_name_each_rows_winner():
    own = softmax(-TOTALS * [[-1], [-1], [-1], [1]], axis=1)
    assert final_scores._wrong_probabilities(own, own, TOTALS, 0).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize(("last", "rows"), [(7, None), (-7, (3,))])
def test_after_an_infinite_vote_only_the_winner_of_the_scores_matters(last, rows):
    prepared = hand_made(said=[(1, 2, 2, 2)], alphas=[math.inf], final_scores=[-1, 2, 3, last])
    found = final_scores.scores_departure(prepared)
    assert (found and found.rows) == rows


@pytest.mark.parametrize(("by", "departs"), [(0.018, False), (0.023, True)])
def test_rounded_scores_get_four_half_units(by, departs):
    prepared = hand_made(final_scores=[-1, -1, 1, 1 + by])
    found = final_scores.scores_departure(evolve(prepared, rounding=Rounding(outputs=0.01)))
    assert bool(found) == departs


@pytest.mark.parametrize(("final", "rows"), [([2, 2, 2, 2], None), ([2, 1, 2, 2], (1,))])
def test_a_model_that_counts_no_vote_gives_every_row_one_answer(final, rows):
    silent = Variant(final_alphas=lambda alphas, errors: 0 * alphas)
    prepared = hand_made(final_predictions=final, final_scores=[9, 0, 1, -3])
    found = final_vote.final_departure(evolve(compare(prepared), variant=silent))
    assert (found and found.rows) == rows


@pytest.mark.parametrize(
    ("said", "fields", "rounding", "shows"),
    [
        ((1, 1, 2, 2), {}, 0.01, True),
        ((1, 1, 1, 1), {}, 0.1, True),
        ((2, 1, 1, 1), {}, 0.1, False),
        ((2, 1, 1, 1), {}, 0.01, True),
        ((2, 1, 1, 1), {"final_predictions": None}, 0.1, True),
    ],
)
def test_an_inversion_shows_if_half_the_rows_are_settled(said, fields, rounding, shows):
    fields = {"final_predictions": [1, 1, 2, 2], **fields}
    prepared = hand_made(said=[(1, 1, 2, 2), said], alphas=[0.5, 0.4], **fields)
    comparison = compare(evolve(prepared, rounding=Rounding(alpha=rounding)))
    assert final_vote.inversion_would_show(comparison) is shows


@pytest.mark.parametrize(("count", "errors"), [(4, 8), (16, 24)])
def test_the_rounding_of_many_votes_partly_cancels(count, errors):
    prepared = hand_made(said=[(1, 1, 2, 2)] * count, alphas=[1] * count)
    comparison = compare(evolve(prepared, rounding=Rounding(alpha=0.5, outputs=9)))
    assert final_vote._uncertainty(comparison) == errors / 2


@pytest.mark.parametrize(("gap", "is_tied"), [(1e-7, True), (5e-6, False)])
@pytest.mark.parametrize("size", [1e-3, 1e3])
@pytest.mark.parametrize("name", ["adaboost", "adaboost.real"])
def test_a_tie_is_a_millionth_of_the_votes(name, size, gap, is_tied):
    said, alphas = np.array([[-1, 1], [1, -1]]), size * np.array([1, 1 + gap])
    if name == "adaboost.real":
        said, alphas = said * alphas[:, None], np.ones(2)
    prepared = hand_made([-1, 1], said, alphas, algorithm=name)
    low, high = final_vote._answer_range(prepared, alphas, 0)
    assert (low != high).all() == is_tied


def test_no_answer_is_right_after_a_vote_of_nan():
    assert np.isnan(final_vote._answer_range(hand_made(), np.array([math.nan]), 0)).all()


@pytest.mark.parametrize(("gap", "is_apart"), [(0.0209, False), (0.0211, True), (-0.0211, True)])
def test_a_predicted_number_may_be_off_by_its_rounding_and_a_millionth(gap, is_apart):
    prepared = evolve(prepare(ours("adaboost.r2", rounds=1)), rounding=Rounding(outputs=0.01))
    edge, answer = np.array([[1000], [1000 + gap]])
    assert final_vote._apart(prepared, (edge, edge), (answer, answer)).item() == is_apart
    assert not final_vote._apart(prepared, (edge, 5 * edge), (answer + 1, answer + 1)).item()


def test_a_final_prediction_is_a_class_an_abstention_or_wrong():
    prepared = hand_made([1, 2, 2, 3, 1, 1], [[1] * 6], initial_weights=[1, 1, 1, 0, 1, 1])
    said = np.array([1, 2, 3, 0, 7, "NaN"], object)
    due = [[1, 0], [0, 1], [0, 0], [0, 0], [math.nan] * 2, [math.nan] * 2]
    np.testing.assert_equal(final_vote._as_numbers(prepared, said), due)
    with pytest.raises(InputError, match="is not one of the labels"):
        final_vote._as_numbers(prepared, np.array([1, "two"], object))


def test_votes_of_zero_after_a_perfect_round_leave_every_row_undecided():
    trace = altered(hand_made(said=[(1, 2, 2, 2)]).trace.to_dict(), alpha=to(0.0))
    assert final_vote._mistakes_left(prepare(trace), np.array([math.inf])).all()
