"""How a trace's labels, classes and fields are read, and the small sums that a replay rests on."""

import math

import numpy as np
import pytest
from attrs import evolve

from refboost import InputError, Trace
from refboost.conformance import verdict
from refboost.conformance.checking import prepare
from refboost.conformance.compare import compare, moment_of
from refboost.conformance.diagnosis.clues import clues
from refboost.conformance.diagnosis.search import pairs_of_faults
from refboost.conformance.replay import Variant, log_odds
from refboost.conformance.rounding import Rounding
from tests.conformance.specimens import SPECIMENS, altered, compared, ours, run, times, to
from tests.conformance.test_final_answers import hand_made
from tests.zoo.dialects import bare

approx = pytest.approx


def test_a_hypothesis_may_name_the_class_that_the_rows_lack():
    assert hand_made([2, 2], [[1, 2]]).data.classes.tolist() == [1, 2]
    assert hand_made([2, 2], [[2, 2]]).data.classes.tolist() == [2]
    for said in ["a", 2], [1, 3]:
        with pytest.raises(InputError, match=r"is not one of the labels \[2\]"):
            hand_made([2, 2], [said])


def test_a_label_with_no_weight_may_be_predicted_and_need_not_be_declared():
    fields = {"initial_weights": [0, 1, 1], "algorithm": "samme"}
    prepared = hand_made([5, 6, 7], [[5, 5, 7]], **fields)
    assert (prepared.data.classes.tolist(), prepared.predictions[0][1:].tolist()) == (
        [6, 7],
        [1, 1],
    )
    assert hand_made([5, 6, 7], [[5, 8, 7]], classes=[8, 7, 6], **fields).data.classes.size == 3


def test_with_three_classes_a_missing_prediction_is_a_mistake():
    prepared = hand_made([1, 2, 3], [[1, None, 3]], algorithm="samme")
    assert (prepared.predictions[0] == [0, 1, 2]).tolist() == [True, False, True]


def test_final_scores_follow_the_declared_classes():
    two = hand_made(classes=[2, 1], final_scores=[1, 1, -1, -2], final_probabilities=[0.75] * 4)
    assert two.trace.final_scores.tolist() == [-1, -1, 1, 2]
    assert two.trace.final_probabilities.tolist() == [0.25] * 4
    fields = {"algorithm": "samme", "classes": [2, 3, 1]}
    for given, due in ([2, 3, 1], [1, 2, 3]), ([2, 3], [2, 3]):
        three = hand_made([1, 2, 3], [[1, 2, 2]], final_scores=[given] * 3, **fields)
        assert three.trace.final_scores.tolist() == [due] * 3


@pytest.mark.parametrize(("name", "classes"), [("adaboost.mh", 3), ("adaboost.real", 2)])
def test_outputs_and_weights_follow_the_declared_classes(name, classes):
    trace = ours(name, classes, rounds=2)
    due = prepare(trace)
    if classes == 2:
        trace = altered(trace, predictions=np.negative)
    else:
        trace = altered(trace, predictions=np.fliplr, weights=np.fliplr)
    found = prepare(trace | {"classes": due.data.classes[::-1]})
    assert found.predictions[1].tolist() == due.predictions[1].tolist()
    assert found.trace.rounds[1].weights.tolist() == due.trace.rounds[1].weights.tolist()
    assert found.trace.classes.tolist() == due.data.classes.tolist()


def test_a_field_that_means_nothing_to_the_algorithm_is_set_aside_by_name():
    trace = hand_made(nu=0.5, colour="red").trace
    assert (trace.options, sorted(trace.ignored_fields)) == ((), ["colour", "nu"])


@pytest.mark.parametrize(
    ("rows", "kind"), [([[1, 2], [3, 4]], "i"), ([[1, 2], ["a", "b"]], "O"), (np.eye(2), "f")]
)
def test_rows_of_one_type_make_a_table_of_that_type(rows, kind):
    table = hand_made([1, 2], [[1, 2]], features=rows).trace.features
    assert (table.dtype.kind, table.tolist()) == (kind, np.array(rows, object).tolist())


def test_arrays_are_kept_on_request():
    trace = Trace.from_dict(run(rounds=1))
    assert isinstance(trace.to_dict(keeps_arrays=True)["labels"], np.ndarray)


def test_a_declaration_changes_the_trace_and_its_data_but_not_its_rounding():
    rounded = evolve(hand_made(), rounding=Rounding(alpha=0.5))
    weighted = rounded.declaring(initial_weights=np.array([0, 1, 1, 2]))
    assert weighted.trace.initial_weights.tolist() == weighted.data.weights.tolist() == [0, 1, 1, 2]
    assert weighted.data.classes.tolist() == [1, 2]
    wider = evolve(hand_made(algorithm="samme"), rounding=rounded.rounding)
    wider = wider.declaring(classes=np.array([0, 1, 2]))
    assert (wider.predictions[0].tolist(), wider.rounding) == ([1, 1, 2, 2], rounded.rounding)


def test_the_first_rounds_have_no_finished_model():
    first = prepare(run()).first_rounds(2)
    assert (len(first.trace.rounds), first.trace.final_predictions, first.ballots) == (2, None, ())


@pytest.mark.parametrize(("copies", "is_merged"), [(3, False), (4, True)])
def test_rows_are_merged_if_that_leaves_a_quarter(copies, is_merged):
    merged = hand_made([1, 2, 2] * copies, [[1, 1, 2] * copies]).merged(1)
    assert (merged is not None) == is_merged
    if is_merged:
        assert merged.trace.labels.tolist() == [1, 2, 2]
        assert merged.trace.initial_weights == approx([1 / 3] * 3)
        assert merged.trace.rounds[0].predictions.tolist() == [1, 1, 2]
        assert merged.model(np.ones(1)).predict(merged.data.features).tolist() == [1, 1, 2]


@pytest.mark.parametrize(("weights", "ways"), [([2] * 30, 1), ([1, 2] * 15, 2)])
def test_unequal_weights_may_or_may_not_count_in_a_columns_centre(weights, ways):
    searches = prepare(ours("glmboost", rounds=1) | {"initial_weights": weights}).searches
    assert len(searches) == len({search.bases[1].centre for _, search in searches}) == ways


@pytest.mark.parametrize(("name", "labels"), [("adaboost", [1, 2, 2, 2]), ("samme", [1, 2, 3, 2])])
def test_an_alpha_gives_back_the_error_that_earns_it(name, labels):
    said = [[1, 2, labels[2], 1]]
    alpha = moment_of(compare(hand_made(labels, said, algorithm=name)), 1).alpha_at(0.15)
    moment = moment_of(compare(hand_made(labels, said, [3 * alpha], algorithm=name)), 1)
    assert moment.believed_error(3) == approx(0.15)


def test_log_odds_are_infinite_at_the_ends_and_nan_beyond():
    assert [log_odds(0), log_odds(1)] == [math.inf, -math.inf]
    assert math.isnan(log_odds(1.1))


def test_a_variant_on_top_of_another_keeps_what_it_leaves_out():
    both = Variant(alpha=abs).on_top_of(Variant(error=max, detail="below", is_fitted=True))
    assert (both.alpha, both.error, both.detail, both.is_fitted) == (abs, max, "", False)


@pytest.mark.parametrize(("off", "count"), [(1e-4, 4), (1e-3, 3)])
def test_a_vote_bears_out_the_scale_within_the_tolerance(off, count):
    assert compare(prepare(altered(run(), 4, alpha=times(1 + off)))).rounds_on_scale == count


def test_a_replay_asks_whether_it_has_failed_ever_more_seldom():
    asked = []
    compare(prepare(run(rounds=17)), has_failed=lambda so_far: asked.append(len(so_far.expected)))
    assert asked == [1, 2, 3, 4, 6, 8, 12, 16]


def test_the_finished_model_counts_as_one_round_after_the_last():
    assert compared("final vote").reach == 6


@pytest.mark.parametrize("name", SPECIMENS)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_clues(name, says_as_recorded):
    says_as_recorded(*clues(compared(name)))


@pytest.mark.parametrize(
    "changes",
    [{"alpha": times(0.9)}, {"error": times(0.9)}, {"weights": to([1] * 29 + [1.0011])}],
    ids=["alpha", "error", "weights"],
)
@pytest.mark.parametrize("export", [dict, bare], ids=["full", "bare"])
def test_clues_to_a_wrong_last_round(export, changes, says_as_recorded):
    trace = altered(run(), 4, **changes)
    says_as_recorded(*clues(compare(prepare(trace | export(trace)))))


def test_two_faults_are_found_together():
    plain = compare(prepare(altered(run("half step", rounds=5), alpha=np.negative)))
    found = pairs_of_faults(plain, any_scale=False)
    assert {(it.cause.id, it.second.cause.id) for it in found} == {
        ("inverted-odds", "half-step"),
        ("inverted-odds", "reversed-update"),
    }
    assert pairs_of_faults(compare(prepare(run())), any_scale=False) == []


@pytest.mark.parametrize(
    ("trace", "rounding"),
    [
        (lambda: run(export=bare, rounds=1), Rounding(alpha=2)),
        (lambda: run(rounds=2), Rounding(alpha=2, weights=1, error=1)),
        (lambda: altered(run(rounds=2), 2, alpha=times(1 + 3e-3)), Rounding()),
        (lambda: altered(ours("glmboost"), 2, error=times(1.001)), Rounding()),
    ],
    ids=["bare", "coarse", "noisy", "gradient"],
)
def test_a_doubt_says_what_to_record(trace, rounding, says_as_recorded):
    comparison = compare(evolve(prepare(trace()), rounding=rounding))
    says_as_recorded(*verdict._doubts(comparison, False), verdict._advice(comparison))
