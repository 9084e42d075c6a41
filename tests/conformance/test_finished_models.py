"""How `check` judges a finished model's scores, probabilities and labels."""

import numpy as np
import pytest
from scipy.special import softmax

from refboost import InputError, check
from tests.conformance.problems import everyday_problem, trace_on
from tests.zoo.textbook import Textbook

RUN = trace_on(Textbook(), everyday_problem(0, rounds=5, algorithm="samme"))
PAIR = trace_on(Textbook(), everyday_problem(0, rounds=5))
PERFECT = {
    "algorithm": "samme",
    "labels": [0, 1, 2],
    "rounds": [
        {"predictions": [0, 1, 1], "alpha": np.log(4)},
        {"predictions": [0, 1, 2], "alpha": np.inf},
    ],
}
TOTALS = sum(it["alpha"] * np.eye(3)[it["predictions"]] for it in RUN["rounds"])
SIGNED = sum(it["alpha"] * np.array(it["predictions"]) for it in PAIR["rounds"])
SHARES = TOTALS / TOTALS.sum(axis=1, keepdims=True)


def nudged(values, by):
    """Row 7's winner gains a little, which changes no label."""
    values = values.copy()
    values[7, values[7].argmax()] *= 1 + by
    return values


@pytest.mark.parametrize(
    ("field", "values"),
    [
        ("final_scores", TOTALS),
        ("final_scores", 1000 * (TOTALS - TOTALS.mean(axis=1, keepdims=True))),
        ("final_scores", TOTALS / 1000),
        ("final_probabilities", SHARES),
        ("final_probabilities", softmax(TOTALS, axis=1)),
        ("final_probabilities", softmax(TOTALS / 2, axis=1)),
        ("final_probabilities", softmax(3 * TOTALS, axis=1)),
    ],
)
def test_any_usual_form_passes_and_one_wrong_row_is_found(field, values):
    assert check(RUN | {field: values})
    assert check(RUN | {field: values.astype(np.float32)})
    assert check(RUN | {field: values[:, [2, 0, 1]], "classes": [2, 0, 1]})
    result = check(RUN | {field: nudged(values, 0.01)})
    assert (result.quantity, result.rows, result.cause_id) == (field, (7,), "wrong-final-scores")
    assert check(RUN | {field: values[:, [1, 0, 2]]}).quantity == field
    assert check(RUN | {field: 1 - values}).quantity == field
    with pytest.raises(InputError, match=rf"{field} has shape \(60, 2\), but must have \(60, 3\)"):
        check(RUN | {field: values[:, :2]})


@pytest.mark.parametrize(
    ("field", "second", "first"),
    [
        ("final_scores", SIGNED, -SIGNED),
        ("final_probabilities", 1 / (1 + np.exp(-SIGNED)), 1 / (1 + np.exp(SIGNED))),
    ],
)
def test_one_number_a_row_is_for_the_second_declared_class(field, second, first):
    for classes, right, wrong in ([-1, 1], second, first), ([1, -1], first, second):
        assert check(PAIR | {field: right, "classes": classes})
        assert check(PAIR | {field: wrong, "classes": classes}).quantity == field


def test_declared_rounding_covers_the_scores_and_no_more():
    for field, values in ("final_scores", TOTALS), ("final_probabilities", softmax(TOTALS, axis=1)):
        assert check(RUN | {field: values.round(4), "decimals": 4})
        assert check(RUN | {field: nudged(values, 0.05).round(4), "decimals": 4}).rows == (7,)


@pytest.mark.parametrize("field", ["final_scores", "final_probabilities"])
def test_after_a_perfect_round_only_the_winner_matters(field):
    values = np.array([[0.8, 0.1, 0.1], [0.3, 0.5, 0.2], [0, 0.4, 0.6]])
    assert check(PERFECT | {field: values}).verdict == check(PERFECT).verdict != "departs"
    assert check(PERFECT | {field: values[[0, 1, 1]]}).rows == (2,)


def test_a_number_that_is_no_label_is_wrong_and_not_unreadable():
    rounds = [{"predictions": [1, 1, 1, 1], "alpha": np.log(2)}]
    trace = {"algorithm": "samme", "labels": [1, 1, 2, 0], "initial_weights": [1, 1, 1, 0]}
    assert check(trace | {"rounds": rounds, "final_predictions": [1, 2, 1, 1]}).rows == (1,)
    assert check(trace | {"rounds": rounds, "final_predictions": [1, 1, 7, 1]}).rows == (2,)


@pytest.mark.parametrize("said", ["NaN", "NA", None, 5])
def test_a_final_answer_that_is_no_class_is_wrong_but_0_may_stand_for_a_tie(said):
    rounds = [{"predictions": [1, -1], "alpha": 0}]
    trace = {"algorithm": "adaboost", "labels": [1, 1], "classes": [-1, 1], "rounds": rounds}
    assert check(trace | {"final_predictions": [0, -1]})
    assert check(trace | {"final_predictions": [0, said]}).rows == (1,)
