"""The criteria other than the weighted error. `Criterion` says what each method is for.

Each loss here is a sum of terms, and the k-th `term` is a concave function of two statistics. As
rows move between the branches, those two stay within a rectangle, and a concave function is least
at one of the corners. That gives every criterion its bound. If both statistics are weights, only
two corners need be tried: those that send the one weight to yes and the other to no.
"""

import math
from typing import Any, NamedTuple, TypeAlias

from refboost.learners.splits.criterion import Loss
from refboost.learners.splits.error import ClassWeights
from refboost.learners.splits.loops import loop
from refboost.values.fixed_point import TIE, TIE_UNITS, WHOLE
from refboost.values.immutable import Array

Range: TypeAlias = tuple[int, int, int]
"""The least and the most that a statistic can be in the yes branch, and its sum over yes and no."""


@loop
def _least_at_corners(criterion: Any, k: int, first: Range, second: Range) -> Loss:
    """The lesser loss of the two corners at which one statistic is least and the other most."""
    (a0, a1, a), (b0, b1, b) = first, second
    return min(
        criterion.term(k, a0, b1) + criterion.term(k, a - a0, b - b1),
        criterion.term(k, a1, b0) + criterion.term(k, a - a1, b - b0),
    )


@loop
def _range(yes: int, undecided: int, no: int) -> Range:
    return yes, yes + undecided, yes + no


@loop
class Gini(ClassWeights):
    """The weight W of a branch times its Gini impurity: the sum over classes of w (W - w) / W."""

    def term(self, k: int, own: int, others: int) -> Loss:
        return own * (others / max(own + others, 1))

    def floor(self, statistics: Array) -> Loss:
        weight, loss = self.weight(statistics), 0
        for k in range(self.width()):
            loss += self.term(k, statistics[k], weight - statistics[k])
        return loss

    loss = floor

    def bound(self, yes: Array, undecided: Array, no: Array) -> Loss:
        in_yes, in_bin, in_no, bound = self.weight(yes), self.weight(undecided), self.weight(no), 0
        for k in range(self.width()):
            own = _range(yes[k], undecided[k], no[k])
            others = _range(in_yes - yes[k], in_bin - undecided[k], in_no - no[k])
            bound += _least_at_corners(self, k, own, others)
        return bound

    def tolerance(self, loss: Loss) -> Loss:
        return 2 * self.rounded_rows + loss * TIE if loss and self.rounded_rows else 0


@loop
class Entropy(Gini):
    """Minus the information gain: the sum over classes of -w ln(w / e).

    e is the weight that the class would have in the branch if the test said nothing about it.
    Logarithms are slow, so `term` is only a lower bound, from ln x <= (x - 1)(x + 5) / (4x + 2).
    """

    def loss(self, statistics: Array) -> float:
        weight, loss = self.weight(statistics), 0.0
        for k in range(self.width()):
            if statistics[k]:
                loss -= statistics[k] * math.log(statistics[k] / (weight * self.shares[k]))
        return loss

    def term(self, k: int, own: int, others: int) -> Loss:
        w, e = float(own), (own + others) * self.shares[k]
        return w * (e - w) * (w + 5 * e) / (e * (4 * w + 2 * e) + 1e-300)

    def tolerance(self, loss: float) -> float:
        return TIE_UNITS


@loop
class Normaliser(NamedTuple):
    """The sum over outputs of sqrt(W+ W-), which is half of Z (Schapire and Singer 1999)."""

    units: Array
    """For each row, the W+ of every output and then the W- of every output."""

    def width(self) -> int:
        return int(self.units.shape[1])

    def add(self, statistics: Array, row: int) -> None:
        units = self.units[row]
        if len(units) == 2:  # A loop this short would cost more than its body.
            statistics[0] += units[0]
            statistics[1] += units[1]
        else:
            for k in range(len(units)):
                statistics[k] += units[k]

    def weight(self, statistics: Array) -> int:
        weight = 0
        for k in range(self.width()):
            weight += statistics[k]
        return weight

    def term(self, k: int, positive: int, negative: int) -> Loss:
        return math.sqrt(float(positive) * float(negative))

    def loss(self, statistics: Array) -> Loss:
        loss = 0
        for k in range(self.width() // 2):
            loss += self.term(k, statistics[k], statistics[self.width() // 2 + k])
        return loss

    def floor(self, statistics: Array) -> Loss:
        return self.loss(statistics)

    def bound(self, yes: Array, undecided: Array, no: Array) -> Loss:
        outputs, bound = self.width() // 2, 0
        for k in range(outputs):
            positive = _range(yes[k], undecided[k], no[k])
            negative = _range(yes[outputs + k], undecided[outputs + k], no[outputs + k])
            bound += _least_at_corners(self, k, positive, negative)
        return bound

    def tolerance(self, loss: Loss) -> int:
        return TIE_UNITS


@loop
class Edge(Normaliser):
    """Minus the sum over outputs of |W+ - W-|, which is the edge of the best outputs of 0 and 1."""

    def term(self, k: int, positive: int, negative: int) -> int:
        return -abs(positive - negative)


@loop
class SquaredError(NamedTuple):
    """The squared error about a branch's mean, less a constant: -S^2 / W.

    The statistics are the weight W, and the sums of the positive and of the negative weighted
    residuals, which add up to S. The residuals are scaled so that their sizes add up to `WHOLE`.
    """

    units: Array
    residuals: Array

    def width(self) -> int:
        return 3

    def add(self, statistics: Array, row: int) -> None:
        residual = self.residuals[row]
        statistics[0] += self.units[row]
        statistics[1 + (residual < 0)] += residual

    def weight(self, statistics: Array) -> int:
        return int(statistics[0])

    def term(self, k: int, weight: int, residual: int) -> float:
        # A corner of `bound` may have a residual but no weight, and must then be far below any cut.
        return -float(residual) * float(residual) / (float(weight) + 1e-200)

    def loss(self, statistics: Array) -> float:
        return self.term(0, statistics[0], statistics[1] + statistics[2])

    def floor(self, statistics: Array) -> Loss:
        return self.loss(statistics)

    def bound(self, yes: Array, undecided: Array, no: Array) -> Loss:
        weight, in_yes = _range(yes[0], undecided[0], no[0]), yes[1] + yes[2]
        low, high, whole = in_yes + undecided[2], in_yes + undecided[1], in_yes + no[1] + no[2]
        return min(  # S can be negative, so all four corners count.
            _least_at_corners(self, 0, weight, (low, high, whole)),
            _least_at_corners(self, 0, weight, (high, low, whole)),
        )

    def tolerance(self, loss: float) -> float:
        return TIE * max(-loss, WHOLE)
