import math
from fractions import Fraction
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from refboost import Dataset, Settings, Stump, StumpLearner
from refboost.conformance.strategies import (
    EXTREME_WEIGHTS,
    UNIT_WEIGHTS,
    WHOLE_WEIGHTS,
    Sample,
    samples,
)
from refboost.learners import presort
from refboost.learners.splits import threshold_between
from refboost.learners.sums import BranchSums
from tests.learners.brute_force import best_stump

# Cells in a block, and the most cells with 64-bit indices: small values make small tables large.
layouts = st.sampled_from([(2**16, 2**23), (24, 0), (1, 2**23)])
class_counts = pytest.mark.parametrize("classes", [2, 4])


def learn(data, exact=False):
    return StumpLearner().prepare(data)(Settings(exact=exact).starting_weights(data), (0, 1))


def found(sample, exact, layout=(2**16, 2**23)):
    """The shipped stump, in the terms of `best_stump`."""
    data = sample.dataset()
    with patch.multiple(presort, _BLOCK_CELLS=layout[0], _MOST_WIDE_INDICES=layout[1]):
        stump = learn(data, exact)
    weights = np.array([Fraction(weight) for weight in sample.weights])
    error = weights[stump.predict(sample.rows) != data.labels].sum() / weights.sum()
    value = stump.threshold
    if stump.split and value is None:
        value = stump.split.column.categories[int(stump.split.value)]
    return error, (stump.feature, value, data.classes[stump.leaves].tolist())


def column(cells, labels, weights):
    words = any(isinstance(cell, str) for cell in cells)
    return Sample(tuple((cell,) for cell in cells), labels, weights, (0,) if words else ())


@class_counts
@given(draw=st.data(), layout=layouts)
def test_exact_stump_is_brute_force(classes, draw, layout):
    sample = draw.draw(samples(max_classes=classes, max_columns=6))
    assert found(sample, True, layout) == best_stump(sample)


@class_counts
@given(draw=st.data(), layout=layouts)
def test_float_stump_is_brute_force(classes, draw, layout):
    weights = UNIT_WEIGHTS, WHOLE_WEIGHTS
    sample = draw.draw(samples(max_classes=classes, max_columns=6, weights=weights))
    assert found(sample, False, layout) == best_stump(sample)


@given(samples(max_classes=3, weights=[EXTREME_WEIGHTS]), layouts)
@example(column([1.0, 2.0, 3.0, 4.0], (0, 1, 0, 1), (1, 1e-100, 1e-200, 1e-300)), (1, 0))
def test_float_stump_has_the_least_error_to_rounding_at_any_scale(sample, layout):
    assert found(sample, False, layout)[0] <= best_stump(sample)[0] * Fraction(1 + 1e-11)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "sample",
    [
        # A weightless row has the lowest value, or the first category.
        column([0.0, 1.0, 2.0, None], (0, 1, 1, 0), (0, 1, 1, 3)),
        column(["a", "b", "c", None], (0, 1, 1, 0), (0, 1, 1, 3)),
        # The heaviest class overall fills the empty branch, however small the error.
        column([1.0, 2.0, 3.0, 4.0], (0, 0, 1, 0), (1, 1, 5, 1e-30)),
        column([1.0, 2.0, 3.0, 4.0], (0, 1, 1, 1), (3, 1, 1, 1)),
        column([1.0, 2.0, 3.0], (0, 1, 1), (7, 2, 5)),
        column([1.0, 1.0, None], (0, 0, 1), (1, 1, 1)),
    ],
)
def test_corners_of_the_tie_rule(sample, exact):
    assert found(sample, exact) == best_stump(sample)


@class_counts
@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize("informative", range(8))
def test_every_kind_of_block_can_hold_the_winner(classes, exact, informative):
    random = np.random.default_rng(informative)
    table = random.integers(0, [90, 90, 90, 4, 6, 5, 4, 6], (40, 8))
    signal = table[:, informative] == 2 if informative > 5 else table[:, informative] > 2
    signal = table[:, informative] > 45 if informative < 3 else signal
    labels = np.where(random.random(40) < 0.2, random.integers(0, classes, 40), signal)
    cells = table.astype(float).astype(object)
    cells[:, 6:] = np.array(list("abcdef"))[table[:, 6:]]
    cells[random.random(cells.shape) < 0.1] = None
    weights = tuple(random.integers(0, 5, 40).tolist())
    sample = Sample(tuple(map(tuple, cells)), tuple(labels.tolist()), weights, (6, 7))
    expected = best_stump(sample)
    assert found(sample, exact) == found(sample, exact, (80, 0)) == expected


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=2, unique=True))
@example([1e308, 1.7e308])
@example([5e-324, 1e-323])
def test_a_threshold_parts_its_neighbours(values):
    low, high, *_ = sorted(values)
    assert low <= threshold_between(low, high) < high


@pytest.mark.parametrize(
    ("cells", "text", "threshold"),
    [
        ([1, 3, 3], "'n' if x[0] <= 2 else 'y' (missing: 'y')", 2),
        (["a", "b", "c"], "'n' if x[0] == 'a' else 'y' (missing: 'y')", None),
        ([None, 1, 1], "'y' if x[0] is present else 'y' (missing: 'n')", math.inf),
        ([None, None, None], "always 'y'", None),
    ],
)
def test_a_stump_reads_as_its_rule(cells, text, threshold):
    stump = learn(Dataset.from_arrays([[cell] for cell in cells], list("nyy")))
    assert (str(stump), repr(stump), stump.threshold) == (text, f"Stump({text})", threshold)


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    "sample",
    [
        # Nearly every row has a category of its own.
        column(list("abcd"), (0, 0, 1, 0), (1, 1, 1, 1)),
        # The heaviest class is the second, and a light mistake hides behind a heavy one.
        column([1.0, 1.0, 2.0, 3.0], (1, 0, 1, 0), (5, 1e-10, 1e-30, 1e-40)),
    ],
)
def test_rare_shapes(sample, exact):
    assert found(sample, exact) == best_stump(sample)


@pytest.mark.parametrize(("lead", "majority"), [(1e-13, 0), (1e-9, 1)])
def test_classes_tie_for_the_majority_only_within_rounding(lead, majority):
    stump = learn(Dataset.from_arrays([[0], [1]], [0, 1], [1, 1 + lead]))
    assert stump.leaves.tolist() == [0, 1, majority]


def test_leaves_may_be_rows_of_scores():
    data = Dataset.from_arrays([[0], [1], [None]], [0, 1, 1])
    scores = np.array([[0.5, -0.5], [1.5, -1.5], [0.0, 2.0]])
    stump = Stump(data.schema, learn(data).split, scores)
    assert stump.predict([[1], [None], [0]]).tolist() == scores[[1, 2, 0]].tolist()
    assert Stump(data.schema, None, scores).predict([[1], [0]]).tolist() == [[0.5, -0.5]] * 2


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("seed", range(4))
def test_packed_columns_give_the_brute_force_stump(classes, seed):
    random = np.random.default_rng(seed)
    numbers = [random.choice([None, *range(count)], 400).tolist() for count in (2, 2, 1, 2, 2)]
    words = [random.choice([None, "a", "b"], 400).tolist() for _ in range(3)]
    sample = Sample(
        tuple(zip(*numbers, *words, strict=True)),
        tuple(random.integers(classes, size=400).tolist()),
        tuple(random.integers(5, size=400).tolist()),
    )
    blocks = presort.Presorted.of(sample.dataset().features, classes).blocks
    assert max(block.pack for block in blocks) > 1
    assert found(sample, exact=False) == found(sample, exact=True) == best_stump(sample)


def mixed_features():
    """Three columns of distinct values and three of two values, in 70 rows."""
    table = np.arange(70)[:, None] % [70, 70, 70, 2, 2, 2]
    return Dataset.from_arrays(table, table[:, 3]).features


@pytest.mark.parametrize(
    ("cells", "columns"),
    [(1, [[0], [1], [2], [3], [4], [5]]), (140, [[0, 1], [2], [3, 4, 5]])],
)
def test_each_column_is_searched_once_in_blocks_of_limited_size(cells, columns):
    features = mixed_features()
    with patch.object(presort, "_BLOCK_CELLS", cells):
        blocks = presort.Presorted.of(features).blocks
    assert [block.columns.tolist() for block in blocks] == columns
    for block in blocks:
        values = features.values[:, block.columns[0]]
        cuts = block.cut_values(values)
        assert cuts[~np.isnan(cuts)].tolist() == sorted(set(values))


@pytest.mark.parametrize(("limit", "index_type"), [(420, np.intp), (419, np.int32)])
def test_a_large_table_takes_narrow_indices(limit, index_type):
    with patch.object(presort, "_MOST_WIDE_INDICES", limit):
        by_row, by_value = presort.Presorted.of(mixed_features()).blocks
    assert by_row.order.dtype == by_value.slots.dtype == index_type


def test_the_best_cut_for_two_sums_is_found_among_all_the_cuts():
    yes = np.array([[[3, 0]], [[0, 3]]])
    sums = BranchSums(yes, present=np.full((2, 1, 1), 3), missing=0 * yes[..., :1])
    assert sums.best_merits(lambda each: each.max(axis=0)).tolist() == [6]
