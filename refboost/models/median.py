"""The weighted median of the hypotheses' outputs, which is AdaBoost.R2's model."""

import math
from collections.abc import Iterator

import numpy as np
from attrs import frozen

from refboost.data.features import TableLike
from refboost.models.regressor import Regressor
from refboost.values.immutable import Floats
from refboost.values.numbers import ROUNDING

_BLOCK_SIZE = 2**16


@frozen(repr=False)
class MedianRegressor(Regressor):
    """Predicts the median of the hypotheses' outputs, weighted by their alphas.

    That is the least output with at least half of the total alpha at or below it. A model with no
    rounds predicts `baseline`.
    """

    baseline: float

    def predict(self, features: TableLike) -> Floats:
        return self._quantiles(features, [0.5 - ROUNDING])[0]

    def staged_predict(self, features: TableLike) -> Iterator[Floats]:
        table = self.schema.encode(features)
        finite = [each for each in self.rounds if math.isfinite(each.alpha)]
        if finite:
            alphas = np.array([each.alpha for each in finite])
            outputs = np.array([each.hypothesis.outputs(table) for each in finite])
            yield from np.hstack([staged_medians(block, alphas) for block in _blocks(outputs)])
        if len(finite) < len(self.rounds):
            yield self.predict(table)

    def answer_range(self, features: TableLike, tolerance: float) -> tuple[Floats, Floats]:
        share = tolerance / (sum(abs(each.alpha) for each in self.rounds) or 1)
        low, high = self._quantiles(features, [0.5 - share - ROUNDING, 0.5 + share + ROUNDING])
        return low, high

    def _quantiles(self, features: TableLike, shares: list[float]) -> list[Floats]:
        table = self.schema.encode(features)
        if not self.rounds:
            return [np.full(len(table), self.baseline) for _ in shares]
        voters = self.rounds[-1:] if math.isinf(self.rounds[-1].alpha) else self.rounds
        alphas = np.array([1 if len(voters) == 1 else each.alpha for each in voters])
        outputs = np.array([each.hypothesis.outputs(table) for each in voters])
        return [
            np.hstack([weighted_quantile(block, alphas, share) for block in _blocks(outputs)])
            for share in shares
        ]


def _blocks(outputs: Floats) -> Iterator[Floats]:
    """Rounds by rows, a few rows at a time, so that they stay in the processor's cache."""
    size = max(1, _BLOCK_SIZE // len(outputs))
    return (outputs[:, first : first + size] for first in range(0, outputs.shape[1] or 1, size))


def weighted_quantile(values: Floats, weights: Floats, share: float) -> Floats:
    """In each column of `values`, the least with at least `share` of `weights` at or below it."""
    ascending, count = np.sort(values.T.copy()).ravel(), len(values)
    places, wanted = np.arange(0, values.size, count), share * weights.sum()
    while count > 1:  # A binary search: each answer is among the `count` values from its place on.
        half = count // 2
        at_or_below = np.einsum("i,ij->j", weights, values <= ascending.take(places + half - 1))
        places, count = places + half * (at_or_below < wanted), count - half
    return ascending.take(places)


def staged_medians(outputs: Floats, alphas: Floats) -> Floats:
    """Rounds by rows: the median so far. Sorting anew after each round would take far longer.

    Each row has a binary tree over its sorted outputs, whose nodes hold the alpha below them. A
    round adds its alpha along one path, and the median is found along another.
    """
    order, rows = outputs.argsort(axis=0), np.arange(outputs.shape[1])
    depth = (len(alphas) - 1).bit_length()
    sums, medians = np.zeros((2 << depth, len(rows))), np.empty(outputs.shape)
    for count, leaves in enumerate(order.argsort(axis=0) + (1 << depth)):
        for level in range(depth + 1):
            sums[leaves >> level, rows] += alphas[count]
        nodes, wanted = np.ones(len(rows), np.intp), (0.5 - ROUNDING) * sums[1]
        for _ in range(depth):
            lower = sums[2 * nodes, rows]
            is_higher = lower < wanted
            nodes, wanted = 2 * nodes + is_higher, wanted - lower * is_higher
        medians[count] = outputs[
            order.take((nodes - (1 << depth)) * len(rows) + rows, mode="clip"), rows
        ]
    return medians
