"""The room that `check` leaves for rounding, worked out by hand."""

import math

import numpy as np
import pytest
from attrs import evolve

from refboost import check
from refboost.conformance import certificate, final_vote, gradient_fits
from refboost.conformance.checking import prepare
from refboost.conformance.compare import Difference, compare, moment_of
from refboost.conformance.grouping import group_numbers
from refboost.conformance.rounding import Rounding, apparent_rounding, last_place
from refboost.conformance.tolerance import worst_float32_error
from refboost.conformance.trace import Trace
from refboost.conformance.vote_scale import vote_scale
from tests.conformance.specimens import altered, ours, r2, run, times, to
from tests.zoo.dialects import bare

approx = pytest.approx
ONE_ROUND = {"algorithm": "adaboost", "labels": [1, -1, 1, 1]}


def one_round(**fields):
    return ONE_ROUND | {"rounds": [{"predictions": [1] * 4, "alpha": math.log(3) / 2} | fields]}


def test_float32_loses_a_step_for_every_two_rows_and_for_each_round():
    assert worst_float32_error(100, 7) == (64 + 50 + 7) * np.finfo(np.float32).eps


@pytest.mark.parametrize(
    ("size", "rounding", "misfit", "excess"),
    [(5, 1, 4, 2), (2.5, 2, 0.5, 0), (1, 2, 0, 0), (math.nan, 1, math.inf, math.inf)],
)
def test_rounding_and_then_the_allowance_come_off_a_difference(size, rounding, misfit, excess):
    difference = Difference(1, "alpha", 0, 0, size, rounding, allowance=2, float32=9)
    assert (difference.misfit, difference.excess) == (misfit, excess)


@pytest.mark.parametrize(("share", "verdict"), [(2.4e-4, "conforms"), (2.7e-4, "departs")])
def test_any_number_may_be_off_by_a_quarter_of_a_thousandth(share, verdict):
    error = 1 / 4 + share * (1 / 4 * 3 / 4)
    weights = [1 + share, 1 - share / 3, 1 - share / 3, 1 - share / 3]
    for fields in {"alpha": math.log(3) / 2 * (1 + share)}, {"error": error}, {"weights": weights}:
        assert check(one_round(**fields)).verdict == verdict


@pytest.mark.parametrize("decimals", [None, 2])
def test_starting_weights_of_0_are_not_put_down_to_rounding(decimals):
    result = check(one_round(weights=[0] * 4) | {"decimals": decimals})
    assert (result.verdict, result.quantity, result.row_count) == ("departs", "weights", 4)


def test_weights_of_0_pass_where_rounding_could_have_made_them():
    assert check(altered(run(), 3, weights=to([0] * 30)) | {"decimals": 4})
    assert not check(altered(run(), 3, weights=to([0] * 30)))
    rounds = [{"predictions": [1] * 400, "alpha": math.log(3) / 2, "weights": [0] * 400}]
    assert check(ONE_ROUND | {"labels": ONE_ROUND["labels"] * 100, "rounds": rounds})


@pytest.mark.parametrize(
    ("weights", "start"),
    [([0.25, 0, 0.5], 0.004), ([0.25, 0, 0.25], 0), ([1, 2, 3], 0), ([1, 2.5, 3], 0.001)],
)
def test_only_unequal_fractional_starting_weights_may_have_been_rounded(weights, start):
    assert Rounding.declared(3, np.array(weights)) == Rounding(*[0.0005] * 4, start)
    assert Rounding.declared(None, np.array(weights)) == Rounding()


def test_the_last_place_is_from_the_second_to_the_eighth():
    found = [last_place([None, np.array([0.5, it])]) for it in (1, 0.125, 1e-8, 1e-9)]
    assert (found, last_place([None])) == ([2, 3, 8, None], None)


@pytest.mark.parametrize(
    ("rounds", "outputs", "words"),
    [
        ([{"alpha": 0.25}] * 3, [], "its alphas to 2 decimals"),
        ([{"alpha": 0.25}] * 4, [], None),
        ([{"alpha": 0.25}, {"alpha": 0.125}] * 2, [], "its alphas to 3 decimals"),
        ([{"weights": [0.125] * 4}], [], "its weights to 3 decimals"),
        ([{"weights": [1 / 3] * 4}, {"weights": [0.125] * 4}], [], "its weights to 3 decimals"),
        ([{"weights": [it] * 4} for it in (0.5, 1 / 3, 0.5)], [], None),
        ([{}], [0.5, 0.1], None),
        ([{"error": 0.0625}], [0.25], "its errors to 4 decimals and its outputs to 2 decimals"),
    ],
)
def test_rounding_is_seen_in_each_kind_of_number(rounds, outputs, words):
    record = ONE_ROUND | {"rounds": [one_round(**each)["rounds"][0] for each in rounds]}
    found = apparent_rounding(Trace.from_dict(record), [np.array(outputs)])
    assert (found and found[1]) == (words and f"It seems to round {words}.")
    assert not apparent_rounding(Trace.from_dict(record | {"decimals": 9}), [np.array(outputs)])


@pytest.mark.parametrize("name", ["glmboost", "rankboost"])
def test_an_alpha_that_is_exactly_right_is_not_taken_for_a_rounded_one(name):
    trace = ours(name)
    trace["final_predictions"][0] += 1e-3
    assert check(trace).rows == (0,)


def test_rounded_outputs_add_up_over_the_rounds_like_a_random_walk():
    weights = [0.5, 1.5] * 15
    real = prepare(ours("adaboost.real") | {"decimals": 5, "initial_weights": weights})
    found = [it.rounding for it in compare(real).differences if it.quantity == "weights"]
    assert found == approx(2e-5 + 8 * 5e-6 * np.sqrt([1, 2, 3]))
    regression = prepare(r2())
    assert regression.output_sensitivity == 1 / np.ptp(regression.predictions[0])
    assert prepare(altered(r2(), 1, predictions=times(0))).output_sensitivity == 1
    assert prepare(run()).output_sensitivity == 0


@pytest.mark.parametrize(("rounds", "errors"), [(4, 4), (16, 12)])
def test_a_total_vote_is_off_by_at_most_three_standard_deviations(rounds, errors):
    def uncertainty(trace):
        return final_vote._uncertainty(compare(prepare(trace | {"decimals": 3})))

    assert uncertainty(run(rounds=rounds, algorithm="samme")) == approx(0.001 * errors)
    real = ours("adaboost.real", rounds=rounds, learning_rate=0.5)
    largest = np.abs([each["predictions"] for each in real["rounds"]]).max()
    assert uncertainty(real) == approx(0.001 * errors * (largest + 0.5))


def test_the_leeway_of_a_gradient_is_how_far_a_shift_of_the_scores_moves_it():
    plain = compare(prepare(ours("glmboost", learning_rate=0.5) | {"decimals": 4}))
    state = moment_of(plain, 3).state
    shift = 67 * 2.0**-23 * np.abs(state.scores).max() + 5e-5 * (1 + 3 * 0.5)
    due = 2 * shift / np.sqrt(np.mean(state.targets**2))
    assert gradient_fits.leeway(moment_of(plain, 3)) == approx(due, rel=1e-8)


def test_a_certificate_leaves_room_for_each_rounded_share():
    rounded = evolve(prepare(ours("lpboost")), rounding=Rounding(start=0.01))
    rooms = [certificate._room(rounded, np.array(it), 0.001) for it in ([0.1, 0.3, 0.1], [0])]
    assert rooms == approx([0.01025 + 2 * 3 * 0.001 / 0.5, 0.01025])


@pytest.mark.parametrize(
    ("ratios", "any_scale", "scale"),
    [
        ([2], False, 2),
        ([1.3], False, 1),
        ([1.7, 1.7], False, 2),
        ([1.7], True, 1.7),
        ([0.7] * 3, False, 0.7),
        ([-0.7] * 3, False, 1),
        ([1 + 2e-4] * 3, False, 1),
        ([1 + 4e-4] * 3, False, 1 + 4e-4),
        ([0.7, 0.7, 0.7, 1, 1, 1, 1], False, 0.7),
        ([0.7, 0.7, 1, 1, 1], False, 1),
        ([1, 0.7, 0.7, 0.7, 1], False, 0.7),
        ([0.7, 0.7, 0.7, 0.9, 1, 1, 1], True, 0.7),
        ([0.9, 0.7, 0.7, 0.7, 1, 1, 1], False, 1),
        ([0.7, 2], True, 2),
        ([2, 1], False, 2),
        ([0.7, 0.9], True, 0.7),
        ([math.nan, 2, math.inf], False, 2),
        ([math.nan], False, 1),
    ],
)
def test_the_vote_scale_is_the_one_that_most_rounds_bear_out(ratios, any_scale, scale):
    due = np.linspace(0.3, 0.9, len(ratios))
    rounds = [{"predictions": [1] * 4, "alpha": it} for it in due * ratios]
    assert vote_scale(prepare(ONE_ROUND | {"rounds": rounds}), due, any_scale) == approx(scale)


@pytest.mark.parametrize(("alpha", "scale"), [(1.4e-4, 1), (1.6e-4, 2)])
def test_a_tiny_vote_shows_no_scale(alpha, scale):
    prepared = prepare(one_round(alpha=2 * alpha) | {"learning_rate": 3})
    assert vote_scale(prepared, np.array([alpha]), any_scale=False) == scale


def test_the_sensitivity_is_the_widest_room_over_the_largest_vote():
    assert check(one_round()).sensitivity == approx(2.5e-4 + 1e-6 / math.log(3))
    slow = one_round(alpha=math.log(3) / 4) | {"learning_rate": 0.5}
    assert check(slow | {"decimals": 4}).sensitivity == approx(2.5e-4 + 401e-6 / math.log(3))
    unnoticed = check(one_round(alpha=round(math.log(3), 5))).sensitivity
    assert unnoticed == approx(2.5e-4 + 11e-6 / math.log(3))
    assert check(ours("lpboost")).sensitivity is None


def test_merging_rows_that_are_alike_changes_no_round():
    trace = run(rounds=3, initial_weights=True)
    trace = trace | {key: trace[key] * 4 for key in ("labels", "initial_weights", "features")}
    trace = altered(trace, predictions=lambda it: it * 4, weights=lambda it: it * 4)
    whole = prepare(trace | {"final_predictions": None})
    merged = whole.merged(2)
    assert (len(merged.data) <= 8, merged.summed_rows) == (True, 120)
    found = compare(merged)
    assert [it.round for it in found.differences if it.quantity == "weights"] == [1, 2]
    assert [it.error for it in found.prepared.trace.rounds] == approx(
        [it.error for it in found.expected]
    )
    assert found.doubt is None
    assert evolve(whole, rounding=Rounding(weights=0.01)).merged(2).trace.rounds[0].weights is None
    assert prepare(run(export=bare, rounds=9)).merged(9) is prepare(r2()).merged(1) is None


@pytest.mark.parametrize("column", [[5, 0, 5, 1], [2**30, 0, 2**30, 1], [0.5, -2, 0.5, -1]])
def test_rows_are_grouped_however_many_keys_they_could_have(column):
    groups, first_rows = group_numbers([np.array(column)] * 70 + [np.array([0, -1, 0, 0])])
    assert (groups.tolist(), first_rows.tolist()) == ([2, 0, 2, 1], [1, 3, 0])
