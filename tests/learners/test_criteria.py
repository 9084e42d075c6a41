"""The search may skip a bin only if its bound is below the loss of every cut inside it."""

import math
from itertools import product

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from refboost.learners.splits import criteria
from refboost.learners.splits.error import WeightedError

CRITERIA = {
    "error": lambda y, w: WeightedError(y, w, 3, 0),
    "gini": lambda y, w: criteria.Gini(y, w, 3, 0),
    "entropy": lambda y, w: criteria.Entropy(y, w, 3, 0, np.bincount(y, w, 3) / w.sum()),
    "z": lambda y, w: criteria.Normaliser(np.eye(4, dtype=int)[y] * w[:, None]),
    "edge": lambda y, w: criteria.Edge(np.eye(4, dtype=int)[y] * w[:, None]),
    "squares": lambda y, w: criteria.SquaredError(w, w * (y * y - 2)),
}
YES, UNDECIDED, NO = range(3)
rows = st.tuples(st.integers(0, 2), st.integers(1, 1000), st.sampled_from([YES, UNDECIDED, NO]))


@pytest.mark.parametrize("name", CRITERIA)
@given(table=st.lists(rows, min_size=2, max_size=6))
@example(table=[(0, 5, NO), (2, 9, YES), (0, 7, UNDECIDED), (2, 3, UNDECIDED)])
@example(table=[(0, 5, YES), (2, 9, NO), (0, 7, UNDECIDED), (2, 3, UNDECIDED)])
@example(table=[(0, 5, YES), (2, 9, NO), (2, 3, UNDECIDED)])
@example(table=[(0, 5, YES), (2, 9, NO), (0, 3, UNDECIDED)])
@example(table=[(0, 1, UNDECIDED), (2, 1, UNDECIDED)])
def test_the_bound_is_below_every_way_to_deal_out_a_bin(name, table):
    labels, weights, places = np.array(table).T
    criterion = CRITERIA[name](labels, weights)

    def sums(chosen):
        statistics = np.zeros(criterion.width(), int)
        for row in np.flatnonzero(chosen):
            criterion.add(statistics, row)
        return statistics

    ways = product(*([True, False] if it == UNDECIDED else [it == YES] for it in places))
    least = min(criterion.loss(sums(it)) + criterion.loss(sums(~it)) for it in map(np.array, ways))
    bound = criterion.bound(sums(places == YES), sums(places == UNDECIDED), sums(places != YES))
    assert bound <= least + 1e-9
    if name != "entropy" and UNDECIDED not in places:
        assert bound == pytest.approx(least)


@pytest.mark.parametrize("own", [1, 40, 49, 50, 51, 60, 99])
def test_each_term_of_the_entropy_has_a_lower_bound_that_touches_it(own):
    criterion = CRITERIA["entropy"](np.arange(2), np.ones(2, int))
    term = -own * math.log(own / 50)
    assert term - abs(own - 50) ** 3 / 1e4 <= criterion.term(0, own, 100 - own) <= term
    assert criterion.loss(np.array([own, own, 0])) == 0


def test_squared_error_sums_the_residuals_of_each_sign_apart():
    criterion, statistics = criteria.SquaredError([1, 2, 4], [5, -3, 6]), [0, 0, 0]
    for row in range(3):
        criterion.add(statistics, row)
    assert statistics == [7, 11, -3]
