"""Hypotheses that answer 0 on some rows, under each rule that programs use for them."""

import numpy as np
import pytest

from refboost import InputError, check

RULES = {
    "half a mistake": (lambda up, down, out: (up + out / 2) / (down + out / 2), 0, None),
    "left out": (lambda up, down, out: up / down, 0, "leave abstentions out"),
    "left out, 1/m": (
        lambda up, down, out: (up + 1 / 40) / (down + 1 / 40),
        0,
        "leave abstentions out",
    ),
    "left out, 1/2m": (
        lambda up, down, out: (up + 1 / 80) / (down + 1 / 80),
        0,
        "leave abstentions out",
    ),
    "a mistake": (lambda up, down, out: up / (down + out), -1, "counts an abstention as a mistake"),
}


def run(odds, abstention_margin=0, rate=1.0):
    random = np.random.default_rng(0)
    labels, weights, rounds = random.choice([-1, 1], 40), np.full(40, 1 / 40), []
    for _ in range(5):
        margins = random.choice([1, -1, 0], 40, p=[0.75, 0.15, 0.1])
        alpha = rate * np.log(odds(*(weights @ (margins == it) for it in (1, -1, 0)))) / 2
        rounds.append({"predictions": labels * margins, "alpha": alpha, "weights": weights})
        weights = weights * np.exp(-alpha * np.where(margins == 0, abstention_margin, margins))
        weights = weights / weights.sum()
    return {"algorithm": "adaboost", "labels": labels, "learning_rate": rate, "rounds": rounds}


@pytest.mark.slow
@pytest.mark.parametrize("rate", [1.0, 0.4])
@pytest.mark.parametrize("name", RULES)
def test_each_published_rule_conforms_and_is_noted(name, rate):
    odds, margin, note = RULES[name]
    result = check(run(odds, margin, rate))
    assert result, str(result)
    assert [note in it for it in result.notes if "abstention" in it] == [True] * bool(note)
    assert check(run(odds, margin + 2, rate)).verdict == "departs"


def test_counting_an_abstention_as_right_departs():
    assert (
        check(run(lambda up, down, out: (up + out) / down)).cause_id == "abstentions-count-as-right"
    )


def test_predictions_of_only_0_and_1_are_a_slip():
    trace = run(RULES["left out"][0])
    trace["rounds"] = [it | {"predictions": it["predictions"].clip(0)} for it in trace["rounds"]]
    with pytest.raises(InputError, match=r"round 1's predictions, row \d+ .* labels \[-1, 1\]"):
        check(trace)


def test_rows_of_one_class_let_a_hypothesis_name_the_other():
    rounds = [{"predictions": ["a", "a", "a", "b"], "alpha": np.log(3) / 2}]
    assert (
        check({"algorithm": "adaboost", "labels": ["a"] * 4, "rounds": rounds}).verdict != "departs"
    )
    rounds[0]["predictions"] = ["a", "a", "c", "b"]
    with pytest.raises(InputError, match="is not one of the labels"):
        check({"algorithm": "adaboost", "labels": ["a"] * 4, "rounds": rounds})


@pytest.mark.parametrize("nothing", [None, 9])
def test_past_two_classes_no_answer_is_a_mistake_with_no_vote(nothing):
    """9 is the label of a row that has no weight, and so is no class."""
    rounds = [{"predictions": [1, 1, 2, nothing, 9], "alpha": np.log(6), "error": 0.25}]
    trace = {"algorithm": "samme", "labels": [1, 1, 2, 3, 9], "initial_weights": [1, 1, 1, 1, 0]}
    assert check(trace | {"rounds": rounds, "final_predictions": [1, 1, 2, 2, 3]})


def test_with_two_classes_a_weightless_label_is_a_mistake_and_no_abstention():
    rounds = [{"predictions": [1, 1, 2, 9, 9], "alpha": np.log(3), "error": 0.25}]
    trace = {"algorithm": "samme", "labels": [1, 1, 2, 2, 9], "initial_weights": [1, 1, 1, 1, 0]}
    assert check(trace | {"rounds": rounds})
    assert check(trace | {"rounds": rounds, "final_predictions": [1, 1, 2, 2, 1]}).rows == (3,)
