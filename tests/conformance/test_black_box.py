"""Verdicts on black boxes: faults depart, dialects conform, and nobody else is accused."""

import json

import numpy as np
import pytest
from attrs import evolve
from sklearn.ensemble import AdaBoostClassifier

from refboost import ALGORITHMS, InputError, probe_black_box
from refboost.conformance.black_box.generating import SEEDS, stored_problems
from refboost.conformance.black_box.grid import OPEN, differing
from refboost.conformance.black_box.simulating import right_fits
from tests.zoo.black_boxes import FAULTY, RIGHT, UNJUDGED, Boxed, at_rate, ours, resampling
from tests.zoo.textbook import Textbook, best_stump, predict

PLAIN = RIGHT["plain"]
NAMED_BY_LABELS = {
    *("half step", "double step", "hidden shrinkage", "log2", "ln(1/e)"),
    *("error + 0.01", "unweighted error", "never normalised", "reset every third round"),
    *("update on the ensemble", "no exponential", "weight floor", "ln(K)", "majority vote"),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_a_planted_fault_departs_and_is_never_misnamed(name, says_as_recorded):
    box, cause = FAULTY[name]
    result = probe_black_box(box, box.algorithm)
    says_as_recorded(result)
    if name == "last row never updated":  # It depends on the order of the rows, as chance does.
        assert result.verdict == "inconclusive"
        return
    (finding,) = result.findings
    assert finding.cause_id == cause or (finding.cause_id is None and name not in NAMED_BY_LABELS)
    assert json.loads(json.dumps(result.to_dict(), allow_nan=False))["verdict"] == "departs"


@pytest.mark.parametrize("name", ["reversed update", "never updated", "missing ln(K - 1)"])
def test_scores_name_what_labels_cannot(name):
    box, cause = FAULTY[name]
    (finding,) = probe_black_box(evolve(box, has_scores=True), box.algorithm).findings
    assert (finding.kind, finding.cause_id) == ("round", cause)


def test_scores_show_a_fault_that_changes_no_label():
    box = Boxed(at_rate(0.999).program)
    assert probe_black_box(box)
    (finding,) = probe_black_box(evolve(box, has_scores=True)).findings
    assert finding.cause_id == "undeclared-learning-rate"


@pytest.mark.parametrize("name", RIGHT)
def test_a_dialect_conforms(name):
    box = RIGHT[name]
    result = probe_black_box(evolve(box, has_scores=True) if isinstance(box, Boxed) else box)
    assert result, result
    assert result.notes == ()


@pytest.mark.parametrize("algorithm", ["adaboost.m1", "samme"])
def test_three_classes(algorithm):
    result = probe_black_box(Boxed(Textbook(), algorithm), algorithm)
    assert result
    assert "more than two classes" not in result.not_exercised


@pytest.mark.slow
def test_scikit_learn_is_samme_and_not_m1():
    assert probe_black_box(AdaBoostClassifier, "samme").notes == ()
    (finding,) = probe_black_box(AdaBoostClassifier, "adaboost.m1").findings
    assert finding.cause_id == "wrong-class-term"


@pytest.mark.parametrize("name", UNJUDGED)
def test_other_learners_are_inconclusive_with_the_reason(name, says_as_recorded):
    box, reason = UNJUDGED[name]
    result = probe_black_box(box)
    assert result.verdict == "inconclusive"
    assert reason in " ".join(result.doubts)
    says_as_recorded(result)


@pytest.mark.parametrize("seed", range(1, 9))
def test_a_resampler_is_never_accused(seed):
    box = evolve(resampling(seed), has_scores=seed % 2)
    assert probe_black_box(box, seed=seed).verdict == "inconclusive"


def test_a_random_learner_must_still_survive_error_0():
    program = evolve(resampling(0).program, perfect_vote=lambda it: 1 / float(it.error))
    assert [each.kind for each in probe_black_box(Boxed(program)).findings] == ["crash"]


def test_a_learner_with_one_polarity_departs():
    def learn(it):
        stumps = [(column, 0.5, -1, 1) for column in range(it.features.shape[1])]
        return min(stumps, key=lambda stump: it.weights @ (predict(it, stump) != it.labels))

    box = Boxed(Textbook(learn=learn, gives_up=lambda it: it.error >= 0.5))
    assert probe_black_box(box).verdict == "departs"


def test_a_long_run_that_goes_wrong_departs():
    def learn(it):
        return best_stump(it) if it.number < 50 else (0, 0.5, -1, 1)

    box = Boxed(
        Textbook(
            learn=learn, gives_up=lambda it: False, vote=lambda it: it.alpha + (it.number > 50)
        )
    )
    assert "majority of three" in probe_black_box(box).findings[0].cause


def test_labels_of_0_and_1_are_tried_too():
    def box(features, labels, rounds, queries):
        return np.greater(PLAIN(features, 2 * labels - 1, rounds, queries), 0)

    def strict(features, labels, rounds, queries):
        assert set(labels) == {0, 1}
        return box(features, labels, rounds, queries)

    for each in box, strict:
        result = probe_black_box(each)
        assert result
        assert "(0, 1)" in result.notes[0]


def test_a_program_for_two_classes_is_not_accused_of_three():
    assert "max_classes=2" in probe_black_box(PLAIN, "adaboost.m1").doubts[0]
    assert probe_black_box(PLAIN, "adaboost.m1", max_classes=2)


def test_other_algorithms_are_refused():
    with pytest.raises(InputError, match="use probe"):
        probe_black_box(PLAIN, "logitboost")


@pytest.mark.parametrize(("recipe", "seed"), SEEDS.items())
def test_each_stored_seed_meets_its_recipe(recipe, seed):
    problem = recipe.drawn(seed)
    assert recipe.is_met_by(problem)
    assert not np.ptp(np.bincount(problem.labels))
    assert seed > 100 or recipe.first_seed() == seed


@pytest.mark.parametrize("problem", stored_problems(ALGORITHMS["samme"], 3))
def test_the_right_fits_are_those_of_fit(problem):
    for rounds, right in enumerate(right_fits(problem), start=1):
        said = ours("samme")(problem.features, problem.labels, rounds, problem.corners)
        assert not differing(said, right).any()
        assert (right != OPEN).mean() > 0.9
