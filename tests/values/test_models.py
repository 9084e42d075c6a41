"""What fitted models answer, stage by stage and on tables of any size."""

import numpy as np
import pytest
from attrs import evolve

from refboost import (
    Dataset,
    Reason,
    Settings,
    Stop,
    adaboost,
    arc_x4,
    bagging,
    lpboost,
    m1,
    m2,
    margin_distribution,
    mh,
    r2,
    real,
    robustboost,
    samme,
)
from refboost.models.bagged import digest_of
from refboost.models.classifier import Classifier
from refboost.models.ensemble import FinishedRun
from refboost.models.links import vote_shares
from refboost.values.distribution import float_distribution
from tests.values.test_messages import refusal

ROWS = [[x] for x in range(8)]
DATA = Dataset.from_arrays(ROWS, [0, 0, 1, 0, 1, 1, 0, 1])
PARTED = Dataset.from_arrays(ROWS, [0] * 4 + [1] * 4)


@pytest.mark.parametrize("data", [DATA, PARTED])
@pytest.mark.parametrize("verb", ["scores", "probabilities"])
def test_each_stage_answers_as_the_shorter_model(data, verb):
    model = adaboost.fit(data, 3)
    due = [getattr(model.first(count + 1), verb)(ROWS) for count in range(len(model.rounds))]
    assert np.array([*getattr(model, f"staged_{verb}")(ROWS)]) == pytest.approx(np.array(due))


def test_only_a_shortened_model_forgets_why_it_stopped():
    model = adaboost.fit(PARTED)
    assert model.first(1).stop.reason == Reason.PERFECT
    assert model.first(0).stop == Stop(Reason.ROUNDS_DONE)
    assert refusal(model.first, -1) == "count must be a whole number, 0 or more, not -1"


def test_a_model_is_made_from_a_vote_and_a_run():
    model = m1.fit(DATA, 2)
    make = Classifier.voting(m1.vote)
    assert (
        make(FinishedRun(m1.ALGORITHM, model.settings, DATA, model.rounds, model.stop, None))
        == model
    )


@pytest.mark.parametrize("algorithm", [adaboost, samme, m2, real, mh])
def test_a_long_table_is_scored_as_its_rows_are(algorithm):
    model, rows = algorithm.fit(DATA, 13), [*ROWS, [None]]
    assert len(model.rounds) == 13
    assert model.scores(rows * 30) == pytest.approx(np.concatenate([model.scores(rows)] * 30))


def test_a_class_is_certain_only_where_it_leads_by_more_than_the_doubt():
    model = adaboost.fit(DATA, 2)
    leads = 2 * abs(model.scores(ROWS))
    tolerance = (leads.min() + leads.max()) / 2
    low, high = model.answer_range(ROWS, tolerance)
    said, sure = np.eye(2)[model.predict(ROWS)], (leads > tolerance)[:, None]
    assert 0 < sure.sum() < len(ROWS)
    assert (low.tolist(), high.tolist()) == (
        (said * sure).tolist(),
        np.where(sure, said, 1).tolist(),
    )


def test_out_of_bag_votes_count_the_members_that_left_a_row_out():
    model = bagging.fit(DATA, 5)
    absences = sum(each.hypothesis.counts == 0 for each in model.rounds)
    assert model.out_of_bag_votes(DATA).sum(axis=0).tolist() == absences.tolist()


def test_out_of_bag_tells_other_text_from_the_training_text():
    own, other = (Dataset.from_arrays([["a"], [it]], [0, 1], text=[0]) for it in "bc")
    message = refusal(bagging.fit(own, 1).out_of_bag, other)
    assert message == "out_of_bag needs the Dataset that the model was fitted on"


def test_the_mean_over_a_row_too_light_for_a_float_keeps_its_digits():
    mean = float_distribution(np.array([1, 1e-290])).mean(np.array([0, 0.25]))
    assert mean == pytest.approx(0.25e-290, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    ("output", "text"),
    [
        (1 / 3, "0.3333"),
        ([0.5, 1 / 3, 1, 2], "[0.5 0.3333 1 2]"),
        ([0.5, 1 / 3, 1, 2, 3], "[0.5 0.3333 ... 2 3]"),
        ([0.5] * 8, "[0.5 0.5 ... 0.5 0.5]"),
    ],
)
def test_numeric_outputs_are_worded_briefly(output, text):
    assert real.fit(DATA, 1).rounds[0].hypothesis.worded(np.array(output)[()]) == text


def test_the_margin_distribution_ends_at_1_and_quotes_what_it_refuses():
    model = adaboost.fit(DATA, 4)
    margins, shares = margin_distribution(model, DATA)
    own = model.margins(ROWS, DATA.labels)
    assert len(margins) > 2
    assert shares == pytest.approx([(own <= each).mean() for each in margins])
    assert refusal(margin_distribution, 3, DATA).endswith("not 3")
    assert refusal(margin_distribution, model, 4).endswith("not 4")


def test_a_label_is_in_doubt_up_to_and_at_the_size_of_its_score():
    model = mh.fit(Dataset.from_arrays([[0], [1]], [{"a"}, set()]), 1)
    size = abs(model.scores([[0], [1]])).max()

    def ends(tolerance):
        return [each.ravel().tolist() for each in model.answer_range([[0], [1]], tolerance)]

    assert ends(size / 2) == [[1, 0], [1, 0]]
    assert ends(size) == [[0, 0], [1, 1]]


def test_a_label_with_no_votes_is_left_out():
    model = mh.fit(Dataset.from_arrays([[0], [1]], [{"a"}, set()]), 0)
    assert model.predict([[0]]).tolist() == [frozenset()]


def test_a_plain_vote_has_no_odds_and_bounds_nothing():
    (first,) = arc_x4.fit(DATA, 1).rounds
    assert (first.alpha, first.odds, first.bound_factor) == (1, None, None)


@pytest.mark.parametrize(("members", "room"), [(0, 1), (4, 0.25)])
def test_doubt_about_a_mean_is_shared_among_its_members(members, room):
    model = bagging.fit(DATA, members, numeric=True)
    low, high = model.answer_range(ROWS, 1)
    assert model.predict(ROWS) - low == pytest.approx(room)
    assert high - model.predict(ROWS) == pytest.approx(room)


def test_a_late_infinite_vote_is_the_median_alone():
    model = r2.fit(Dataset.from_arrays(ROWS, [0, 0, 0, 1, 5, 5, 5, 9]), 2, learner="stump")
    first, second = model.rounds
    for earlier, last in (first, second), (second, first):
        decided = evolve(model, rounds=(earlier, evolve(last, alpha=np.inf)))
        due = last.hypothesis.predict(ROWS).tolist()
        assert [each.tolist() for each in decided.answer_range(ROWS, 1)] == [due, due]
        assert decided.predict(ROWS).tolist() == due != earlier.hypothesis.predict(ROWS).tolist()


def test_irrational_weights_have_no_exact_mode():
    assert refusal(Settings(exact=True).require_floats) == (
        "this algorithm has no exact mode: its weights are irrational"
    )


def test_with_three_classes_an_error_of_a_half_is_still_an_edge():
    data = Dataset.from_arrays([[0]] * 4, [0, 0, 1, 2])
    assert samme.fit(data, 1).rounds[0].alpha == pytest.approx(np.log(2))


def test_classes_share_equally_where_nothing_votes():
    assert vote_shares(np.array([[0.0, 1], [0, 0]])).tolist() == [[1, 1], [1, 0]]


def test_a_soft_margin_model_had_no_votes_before_its_first_round():
    assert lpboost.fit(PARTED).revised(0).rounds == ()


@pytest.mark.parametrize("algorithm", [arc_x4, lpboost, robustboost])
def test_a_state_with_no_use_for_a_learning_rate_is_still_one_of_adaboosts(algorithm):
    state = algorithm.start(DATA)
    assert (state.class_count, state.learning_rate) == (2, 1)


def test_a_bagged_model_tells_its_own_documents_from_others():
    one, other = (
        Dataset.from_arrays({"note": notes}, [0, 1], text=["note"])
        for notes in (["a b", "c d"], ["c d", "a b"])
    )
    assert digest_of(one) != digest_of(other)
