"""Trees on examples whose answers are known, at the ends of the floats, and as values."""

import itertools
import pickle
import sys
from statistics import NormalDist

import numpy as np
import pytest

from refboost import Dataset, InputError, RegressionTreeLearner, StumpLearner, TreeLearner
from refboost.learners.splits import loops
from refboost.learners.trees.pruning import pessimistic_errors
from refboost.learners.trees.routing import routes_of
from refboost.learners.trees.weighing import stable_sum
from tests.learners.test_tree_search import FULL, learn

LARGEST = sys.float_info.max


def line(labels, weights=None):
    return Dataset.from_arrays(np.arange(len(labels))[:, None], labels, weights)


@pytest.mark.parametrize("learner", [FULL, TreeLearner(confidence=None), RegressionTreeLearner()])
def test_an_unpruned_tree_gets_past_tests_with_no_gain(learner):
    x = np.array(list(itertools.product([0, 1], repeat=3)))
    parity = x.sum(axis=1) % 2
    assert learn(learner, Dataset.from_arrays(x, parity)).predict(x).tolist() == parity.tolist()


def test_a_large_sample_of_few_distinct_rows_is_not_pruned_away():
    tree = learn(TreeLearner(), Dataset.from_arrays([[0], [1]] * 500, ["a", "b"] * 500))
    assert tree.predict([[0], [1]]).tolist() == ["a", "b"]


@pytest.mark.parametrize(("draws", "column"), [(1, 1), (2, 0)])
def test_a_draw_of_a_bootstrap_sample_is_one_case(draws, column):
    """The first column picks out row 0, and may do so once that row is two cases."""
    x = [["rare" if row == 0 else "common", f"id{row}"] for row in range(300)]
    counts = np.zeros(300, dtype=int)
    counts[: 301 - draws], counts[0] = 1, draws
    counts[1:200:2], counts[2:201:2] = 0, 2
    data = Dataset.from_arrays(x, np.arange(300) == 0)
    assert counts.sum() == 300
    assert learn(TreeLearner(1, confidence=None), data, counts).split().column.index == column


def test_a_full_tree_fits_rows_of_any_weight(monkeypatch):
    monkeypatch.setattr(loops, "steps_left", 10**9)  # Only uncompiled loops report an overflow.
    labels = [0, 1, 2, 0, 1, 2, 0]
    data = line(labels, 10.0 ** np.arange(300, -301, -100))
    for learner in FULL, RegressionTreeLearner(None), TreeLearner(min_cases=0, confidence=None):
        assert learn(learner, data).outputs(data.features).tolist() == labels


@pytest.mark.parametrize("target", [0.1, 0.0, -LARGEST, LARGEST, 5e-324, 1e15 + 0.125])
def test_a_constant_target_comes_back_exactly(target):
    tree = learn(RegressionTreeLearner(), line([target] * 7 + [3.0], [1, 2, 3, 0.1, 5, 6, 7, 0]))
    assert tree.answers.tolist() == [target]


@pytest.mark.parametrize(
    ("offset", "unit"), [(0, 2.0**1020), (0, 5e-324), (2.0**52, 1), (-LARGEST, 2.0**971)]
)
def test_targets_may_be_huge_tiny_or_far_from_zero(offset, unit):
    steps = np.array([0, 2, 0, 2, 9, 11, 9, 11]) - (0 if offset else 6)
    tree = learn(RegressionTreeLearner(1), line(offset + unit * steps))
    assert tree.split().value == 3.5
    assert tree.predict([[0], [7]]).tolist() == (offset + unit * (steps[[0, 4]] + 1)).tolist()


def test_a_mean_counts_a_tiny_weight_at_its_size():
    tree = learn(RegressionTreeLearner(0), line([1.0, 1e200], [1, 1e-200]))
    assert tree.answers.tolist() == [pytest.approx(2)]


def test_a_deep_tree_meets_no_recursion_limit():
    labels = np.arange(sys.getrecursionlimit() + 50) % 2
    data = line(labels)
    tree = learn(FULL, data)
    copy = pickle.loads(pickle.dumps(tree))
    assert tree.depth == len(labels) - 1
    assert (copy, hash(copy)) == (tree, hash(tree))
    assert copy.outputs(data.features).tolist() == labels.tolist()
    assert max(map(len, [repr(tree), *tree.describe().splitlines()])) < 100
    assert not any(each.flags.writeable for each in (copy.columns, copy.values, copy.answers))


def test_a_tree_reads_as_its_rules():
    table = {"size": [1, 1, 3, 3, None], "note": ["buy now", "hello", "buy", "hi", "hi"]}
    tree = learn(FULL, Dataset.from_arrays(table, list("abccd"), text=["note"]))
    assert repr(tree) == "Tree(2 splits, depth 2, first size <= 2)"
    assert tree.describe().splitlines() == [
        "size <= 2?",
        "  yes: note has 'buy'?",
        "    yes: 'a'",
        "    no: 'b'",
        "  no: 'c'",
        "  missing: 'd'",
    ]
    assert str(learn(TreeLearner(0), line(list("abb")))) == "always 'b'"


def test_an_unseen_category_answers_no():
    tree = learn(FULL, Dataset.from_arrays([["a"], ["b"], [None]], [0, 1, 2]))
    assert tree.predict([["z"], [None], ["a"]]).tolist() == [1, 2, 0]


@pytest.mark.parametrize(
    "options",
    [
        {"max_depth": -1},
        {"max_depth": 2.5},
        {"min_cases": None},
        {"min_cases": 10**400},
        {"cases": 0},
        {"confidence": 0},
        {"confidence": 25},
        {"confidence": 10**400},
        {"confidence": "high"},
    ],
)
def test_a_bad_option_is_refused_by_name(options):
    with pytest.raises(InputError, match=next(iter(options))):
        TreeLearner(**options)


@pytest.mark.parametrize(("cases", "errors"), [(16, 1), (10, 3), (200, 70)])
@pytest.mark.parametrize("confidence", [0.25, 0.05])
def test_the_pessimistic_rate_is_that_far_above_the_observed_one(cases, errors, confidence):
    rate = pessimistic_errors(np.array([cases]), np.array([errors]), confidence).item() / cases
    observed = NormalDist(cases * rate, (cases * rate * (1 - rate)) ** 0.5)
    assert observed.cdf(errors + 0.5) == pytest.approx(confidence)


@pytest.mark.parametrize(("threshold_cost", "column"), [(False, 0), (True, 1)])
def test_many_thresholds_cost_a_column_its_small_lead(threshold_cost, column):
    """The number is wrong on 5 rows and the flag on 6, but the number has had 37 tries."""
    rows = np.arange(40)
    labels = (rows >= 20) ^ np.isin(rows, [3, 9, 15, 26, 33])
    flag = labels ^ np.isin(rows, [0, 1, 2, 37, 38, 39])
    data = Dataset.from_arrays(np.column_stack([rows, flag]), labels)
    tree = learn(TreeLearner(1, confidence=None, threshold_cost=threshold_cost, cases=40), data)
    assert tree.split().column.index == column


def test_a_split_gains_the_fall_in_impurity_times_its_nodes_weight():
    weights = [1e-30] * 4  # A scale of the weights changes nothing.
    tree = learn(FULL, line([0, 1, 2, 2], weights))
    assert tree.gains[tree.columns >= 0] == pytest.approx([np.log(2), np.log(2) / 2])
    tree = learn(RegressionTreeLearner(), line([0.0, 1.0, 8.0, 9.0], weights))
    assert tree.gains[tree.columns >= 0] / tree.gains[0] == pytest.approx([1, 1 / 128, 1 / 128])


def test_a_pruned_split_leaves_nothing_behind():
    labels = [0] * 10 + [1] + [0] * 10 + [1] * 20
    tree = learn(TreeLearner(min_cases=1, threshold_cost=False, cases=41), line(labels))
    assert (str(tree), tree.depth) == ("1 split, depth 1, first x[0] <= 20.5", 1)
    assert (tree.values.tolist(), (tree.gains > 0).tolist()) == ([20.5, 0, 0, 0], [1, 0, 0, 0])


@pytest.mark.parametrize(("cases", "splits"), [(3, 1), (2, 0)])
def test_a_branch_needs_its_least_weight_to_the_nearest_case(cases, splits):
    assert learn(TreeLearner(confidence=None, cases=cases), line([0, 1])).split_count == splits


def test_a_leaf_does_not_answer_minus_zero():
    for targets in [-0.0, -0.0], [-1.0, 1.0]:
        assert not np.signbit(learn(RegressionTreeLearner(0), line(targets)).answers)


@pytest.mark.parametrize(("odd", "threshold"), [(4, 4.5), (5, 4.5), (6, 5.5)])
def test_a_threshold_needs_a_tenth_of_the_cases_per_class_on_each_side(odd, threshold):
    learner = TreeLearner(1, confidence=None, threshold_cost=False, cases=100)
    assert learn(learner, line([1] * odd + [0] * (100 - odd))).split().value == threshold


@pytest.mark.parametrize("gaps", [0, 1])
def test_a_lone_threshold_costs_nothing(gaps):
    """The 2 is too rare for a branch, so the number only ties with the category after it."""
    number = [0] * 8 + [1] * 7 + [2] + [None] * gaps
    kind = ["a"] * 8 + ["b"] * 8 + [None] * gaps
    data = Dataset.from_arrays({"number": number, "kind": kind}, [0] * 8 + [1] * (8 + gaps))
    assert learn(TreeLearner(1, cases=len(data)), data).split().column.name == "number"


@pytest.mark.parametrize(("lead", "column"), [(1e-13, 0), (1e-10, 1)])
def test_a_later_column_must_lead_by_more_than_rounding(lead, column):
    square = [[0, 0], [1, 0], [0, 1], [1, 1]]
    targets = Dataset.from_arrays(square, [0, 1, 1 + lead, 2])
    assert learn(RegressionTreeLearner(1), targets).split().column.index == column
    classes = Dataset.from_arrays(square, [0, 1, 1, 1], [1, 1, 1 + lead, 1])
    assert learn(StumpLearner("gini"), classes).feature == column


def test_the_gain_of_a_very_light_node_is_as_small_as_its_weight():
    tree = learn(FULL, line([0, 1, 2], [1, 1e-30, 1e-30]))
    assert tree.gains[tree.columns >= 0][1] / 2e-30 == pytest.approx(np.log(2))


def test_a_sum_of_three_terms_does_not_depend_on_their_order():
    orders = itertools.permutations([0.1, 0.2, 0.3])
    assert len({stable_sum(np.array(terms)) for terms in orders}) == 1


def test_a_tree_that_is_put_together_wrongly_is_refused():
    data = Dataset.from_arrays([[0, 0], [0, 1], [0, 2]], [0, 1, 0])
    tree = learn(FULL, data)
    with pytest.raises(InputError, match=r"^features has fewer columns .* fitted with$"):
        tree.outputs(line([0, 1]).features)
    with pytest.raises(InputError, match=r"^a tree's nodes must be .* three children each$"):
        routes_of(np.array([-1, 0, -1, -1]), np.zeros(4), data.schema.columns)


@pytest.mark.parametrize("classes", [256, 257])
def test_a_stump_tells_apart_more_classes_than_a_byte_holds(classes):
    weights = [1] * (classes - 1) + [9]
    stump = learn(StumpLearner(), line(range(classes), weights))
    assert stump.predict([[classes]]).tolist() == [classes - 1]
