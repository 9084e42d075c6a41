"""A weighted decision tree in the manner of C4.5, Release 8 (Quinlan 1993 and 1996).

    at a node that holds more than one class:
        each column offers its test of greatest information gain,
            among those that put `min_cases` in two branches
        a numeric column's gain is lowered by ln(its number of such tests) / cases
        of the offers with a positive gain, keep those with at least their average
        take the one with the greatest gain over the entropy of its branches' weights
    then prune

A leaf answers its heaviest class, and the first of those that tie.
"""

import math
from collections.abc import Callable
from numbers import Real
from typing import NamedTuple

import numpy as np
from attrs import field, frozen

from refboost.data.dataset import Dataset
from refboost.learners.splits.columns import SortedColumns, column_of, is_numeric
from refboost.learners.splits.criteria import Entropy
from refboost.learners.splits.histograms import fill_histogram
from refboost.learners.splits.loops import loop
from refboost.learners.splits.search import (
    FIRST,
    NONE,
    Cut,
    Sums,
    divides,
    has_many_values,
    least_loss,
    scan,
)
from refboost.learners.trees.growth import Grower, checked_depth
from refboost.learners.trees.pruning import FEWEST_CASES, pessimistic_errors, pruned
from refboost.learners.trees.tree import Tree
from refboost.learners.trees.weighing import units_of
from refboost.models.hypothesis import Seed
from refboost.values.distribution import Distribution
from refboost.values.errors import InputError, shown, whole_number
from refboost.values.fixed_point import TIE, TIE_UNITS, WHOLE
from refboost.values.immutable import Array, Floats
from refboost.values.validation import as_float

LEAST_CASES = 100
"""Few distinct rows may stand for a large sample, whose plain pattern must not be pruned away."""

_MOST_CASES = 2**53
_NUMERIC_SHARE, _NUMERIC_CASES = 0.1, 25


def _checked_confidence(confidence: float | None) -> float | None:
    if confidence is not None and not (
        isinstance(confidence, Real) and 0 < as_float(confidence) <= 0.5
    ):
        raise InputError(
            f"confidence must be None, or above 0 and at most 0.5: {shown(confidence)}"
        )
    return None if confidence is None else float(confidence)


@frozen
class TreeLearner:
    """The defaults are C4.5's. `TreeLearner(min_cases=0, confidence=None)` grows a full tree.

    >>> from refboost import Dataset, m1
    >>> data = Dataset.from_arrays([[1], [2], [3], [4]], ["a", "b", "b", "c"])
    >>> m1.fit(data, learner=TreeLearner()).rounds[0].hypothesis
    Tree(2 splits, depth 2, first x[0] <= 1.5)
    """

    max_depth: int | None = field(default=None, converter=checked_depth)
    min_cases: int = 2
    """The weight that two branches of a test must have, to the nearest case."""
    confidence: float | None = field(default=0.25, converter=_checked_confidence)
    """Lower prunes more. With None nothing is pruned, and a node splits even for no gain."""
    threshold_cost: bool = True
    """Whether a numeric column pays for its choice of thresholds, as it does from Release 8 on."""
    cases: int | None = None
    """How many cases the whole weight is. By default, the dataset's distinct rows, or 100.

    That count is the same when weights are scaled or rows repeated. It does not shrink when a
    round's weights leave rows out, so each draw of a bootstrap sample is one case.
    """

    def __attrs_post_init__(self) -> None:
        for name, number, least in ("min_cases", self.min_cases, 0), ("cases", self.cases, 1):
            if (number, name) != (None, "cases") and whole_number(
                number, name, least
            ) > _MOST_CASES:
                raise InputError(f"{name} must be at most {_MOST_CASES:,}, not {shown(number)}")

    def prepare(self, data: Dataset) -> Callable[[Distribution, Seed], Tree]:
        # A label that only weightless rows have is in no node, whichever class it is given.
        labels = np.maximum(data.class_indices, 0).astype(np.uint32)
        grower, count = Grower.of(data.features, self.max_depth), len(data.classes)
        cases = self.cases or max(data.distinct_rows, LEAST_CASES)

        def search(weights: Distribution, seed: Seed) -> Tree:
            rule = _GainRatio(
                labels,
                total_cases=float(cases),
                min_cases=float(self.min_cases),
                threshold_cost=bool(self.threshold_cost),
                always_splits=self.confidence is None,
                cases=np.zeros(grower.most_nodes),
                errors=np.zeros(grower.most_nodes),
                class_units=np.empty(count, np.int64),
                class_shares=np.empty(count),
                node_labels=np.zeros(len(data), np.uint32),
                units=np.zeros(len(data), np.int64),
                offers=np.empty((2, len(data.features.columns))),
            )
            nodes = grower.grow(rule, weights, count)
            if self.confidence is not None:
                grown = np.s_[: len(nodes.columns)]
                errors = pessimistic_errors(rule.cases[grown], rule.errors[grown], self.confidence)
                nodes = pruned(nodes, errors)
            return Tree(data.schema, *nodes._replace(answers=nodes.answers.astype(np.intp)))

        return search


@loop
class _GainRatio(NamedTuple):
    """The `growth.Rule` of C4.5. It notes each node's `cases` and `errors` for pruning."""

    labels: Array
    total_cases: float
    min_cases: float
    threshold_cost: bool
    always_splits: bool
    cases: Floats
    errors: Floats
    class_units: Array
    class_shares: Floats
    node_labels: Array
    """The labels, numbered afresh at each node so that a class that it lacks costs no time."""
    units: Array
    offers: Floats

    def answer(self, node: int, rows: Array, shares: Floats, weight: float) -> tuple[float, bool]:
        by_class = self.class_units
        by_class[:] = 0
        for place, row in enumerate(rows):
            self.units[row] = units_of(shares[place])
            by_class[self.labels[row]] += self.units[row]
        heaviest, whole, first = 0, 0, 0
        for units in by_class:
            heaviest, whole = max(heaviest, units), whole + units
        while by_class[first] < heaviest - TIE_UNITS:
            first += 1
        cases = self.cases[node] = max(self.total_cases * weight, FEWEST_CASES)
        self.errors[node] = cases * float(whole - heaviest) / WHOLE
        return float(first), heaviest < whole and cases * (1 + TIE) >= 2 * self.min_cases - 1

    def criterion(self, rows: Array, shares: Floats, sums: Sums) -> Entropy:
        # Each class's weight gives way to its new number.
        numbers, count, whole = self.class_units, 0, self.class_units.sum()
        for label, units in enumerate(self.class_units):
            if units:
                sums.whole[count], self.class_shares[count] = units, units / whole
                numbers[label], count = count, count + 1
        for row in rows:
            self.node_labels[row] = numbers[self.labels[row]]
        return Entropy(self.node_labels, self.units, count, len(rows), self.class_shares)

    def choose(self, node: int, criterion: Entropy, table: SortedColumns, sums: Sums) -> Cut:
        gains, entropies, cases = self.offers[0], self.offers[1], self.cases[node]
        columns, least, useful, sum_of_gains = range(len(table.kinds)), math.inf, 0, 0.0
        for column in columns:
            fill_histogram(criterion, table, column, sums.whole, sums.histogram)
            lightest, cost = self.lightest(cases, table.kinds[column]), 0.0
            if self.threshold_cost and is_numeric(table.kinds[column]):
                cost = math.log(_thresholds(criterion, table, column, sums, lightest) or 1) / cases
            # A cut matters only if it gains more than it costs, or may be the last resort.
            limit = max(-cost * WHOLE, least if self.always_splits else -math.inf)
            loss = sums.losses[column] = least_loss(criterion, table, column, sums, limit, lightest)
            gains[column], least = -loss / WHOLE - cost, min(least, loss)
            if gains[column] > TIE:
                useful, sum_of_gains = useful + 1, sum_of_gains + gains[column]

        # The tolerance goes on the gain, since dividing by a small entropy magnifies its rounding.
        goal, cut = -math.inf, Cut(math.inf, NONE, NONE, NONE)
        for column in columns:
            if gains[column] > TIE and gains[column] >= sum_of_gains / useful - TIE:
                cut = self.offer(cases, criterion, table, column, sums)
                entropies[column] = max(_entropy_of_branches(criterion, sums) / WHOLE, TIE)
                goal = max(goal, (gains[column] - TIE) / entropies[column])
            else:
                entropies[column] = math.nan
        for column in columns:
            if useful:
                wins = gains[column] / entropies[column] >= goal
            else:
                wins = self.always_splits and sums.losses[column] <= least + TIE_UNITS < math.inf
            if wins:
                is_at_hand = cut.column == column
                return cut if is_at_hand else self.offer(cases, criterion, table, column, sums)
        return Cut(math.inf, NONE, NONE, NONE)

    def gain(self, cut: Cut) -> float:
        return float(max(-cut.total_loss, 0.0) / WHOLE)

    def offer(
        self, cases: float, criterion: Entropy, table: SortedColumns, column: int, sums: Sums
    ) -> Cut:
        """The column's first cut that ties for its greatest gain."""
        fill_histogram(criterion, table, column, sums.whole, sums.histogram)
        goal = sums.losses[column] + criterion.tolerance(sums.losses[column])
        lightest = self.lightest(cases, table.kinds[column])
        return scan(criterion, table, column, sums, goal, lightest, FIRST)

    def lightest(self, cases: float, kind: int) -> int:
        """The least units in two branches. A threshold needs a tenth of the cases per class."""
        if not self.min_cases:
            return 1
        least = self.min_cases
        if is_numeric(kind):
            least = max(least, min(_NUMERIC_SHARE * cases / len(self.class_units), _NUMERIC_CASES))
        return max(1, int(((least - 0.5) / cases - TIE) * WHOLE))


@loop
def _entropy_of_branches(criterion: Entropy, sums: Sums) -> float:
    whole, entropy = criterion.weight(sums.whole), 0.0
    for branch in range(3):
        weight = criterion.weight(sums.branches[branch])
        entropy += weight * math.log(whole / weight) if weight else 0.0
    return entropy


@loop
def _thresholds(
    criterion: Entropy, table: SortedColumns, column: int, sums: Sums, lightest: int
) -> int:
    """How many thresholds a numeric column has to choose from. Its histogram must be filled."""
    _, edges = column_of(table, column)
    missing = criterion.weight(sums.histogram[len(edges) - 2])
    present, yes, counted, count = criterion.weight(sums.whole) - missing, 0, 0, 0
    for bin_ in range(len(edges) - 2):
        start, end = edges[bin_], edges[bin_ + 1]
        one_value = not has_many_values(table, start, end)
        for cell in range(end - 1 if one_value else start, end):
            if one_value:
                yes += criterion.weight(sums.histogram[bin_])
            else:
                yes += criterion.units[table.rows[cell]]
            if yes > counted and (cell + 1 == end or table.keys[cell] != table.keys[cell + 1]):
                counted, count = yes, count + divides(yes, present - yes, missing, lightest)
    return count
