"""A fitted model: the accepted rounds, and the way that they vote."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
from attrs import frozen

from refboost.values.dataset import Dataset, Schema
from refboost.values.distribution import proportional_to
from refboost.values.features import Features
from refboost.values.immutable import Array, Floats, Mask, Value
from refboost.values.numbers import ROUNDING, log
from refboost.values.rounds import Round, Stop
from refboost.values.settings import Settings

Vote: TypeAlias = Callable[[float, Array, int], Floats]
"""What a round adds to the scores, given its alpha, its predictions and the number of classes.

It is classes by rows, or for two classes one signed score a row that favours the second.
"""


@frozen(repr=False)
class Ensemble(Value, ABC):
    """The accepted rounds of one run, and why it ended. One with no rounds is valid."""

    algorithm: str
    settings: Settings
    schema: Schema
    rounds: tuple[Round, ...]
    stop: Stop

    @abstractmethod
    def predict(self, features: Any) -> Array:
        """One prediction a row, in the caller's own labels."""

    @abstractmethod
    def staged_predict(self, features: Any) -> Iterator[Array]:
        """The predictions after each round."""

    @abstractmethod
    def error(self, data: Dataset) -> float:
        """The model's loss on `data`, under the weights that `data` gives its rows."""

    @abstractmethod
    def staged_errors(self, data: Dataset) -> Iterator[float]:
        """`error` after each round."""

    def staged_bounds(self) -> Iterator[float]:
        """`bound` after each round."""
        logs = accumulate(log(each.bound_factor) for each in self.rounds)
        return (math.exp(min(0.0, total)) for total in logs)

    @property
    def bound(self) -> float:
        """The share of the training weight that the theory allows the model to get wrong."""
        return [1.0, *self.staged_bounds()][-1]

    def __repr__(self) -> str:
        summary = f"{self.algorithm}, rounds={len(self.rounds)}, stop={self.stop.reason}"
        return f"{type(self).__name__}({summary})"


@frozen(repr=False)
class Classifier(Ensemble):
    """Predicts the class with the greatest total vote. A tie goes to the first tied class.

    Float totals tie when they differ by no more than rounding; exact ones only when equal.
    """

    vote: Vote

    @property
    def classes(self) -> Array:
        return self.schema.classes

    def predict(self, features: Any) -> Array:
        return self._winners(self._totals(features))

    def staged_predict(self, features: Any) -> Iterator[Array]:
        return map(self._winners, self._staged_totals(features))

    def scores(self, features: Any) -> Floats:
        """The total votes, rows by classes; for binary AdaBoost, the signed sum F(x) of each row.

        After a perfect round they are infinite.
        """
        totals = self._totals(features)
        if self._blank_scores(0).ndim == 1:
            totals = (totals[1] - totals[0]) / 2
        if _is_decided(self.rounds):
            totals = np.where(totals == 0, 0, np.copysign(math.inf, totals))
        return totals.T

    def probabilities(self, features: Any) -> Floats:
        """Rows by classes, in proportion to exp(total vote): 1 / (1 + exp(-2F)) for two classes.

        These are the probabilities under which the scores minimise the exponential loss.
        """
        totals = self._totals(features)[: len(self.classes)]
        gaps = totals - totals.max(axis=0)
        shares: Floats = (gaps == 0).astype(float) if _is_decided(self.rounds) else np.exp(gaps)
        shares /= shares.sum(axis=0)
        # A lead too small for exp to show must still leave the prediction the most probable.
        runner_up = np.nextafter(shares.max(axis=0), 0)
        return np.where(gaps < 0, np.minimum(shares, runner_up), shares).T

    def margins(self, features: Any, labels: Any) -> Floats:
        """The true class's lead over its best rival, as a share of all the votes: -1 to 1."""
        totals = self._totals(features)
        truth = self.schema.class_indices(labels, totals.shape[1])
        is_true = truth == np.arange(len(totals))[:, None]
        own = np.where(truth < 0, totals.min(axis=0, initial=0), (totals * is_true).sum(axis=0))
        rival = np.where(is_true, -math.inf, totals).max(axis=0)
        lead = own - np.where(np.isinf(rival), 0, rival)
        if self._blank_scores(0).ndim == 1:
            lead /= 2
        return np.asarray(np.clip(lead / (self._total_vote() or 1), -1, 1))

    def error(self, data: Dataset) -> float:
        """The share of the weight of `data` that is misclassified."""
        return next(self._errors(data, [self._totals(data.features)]))

    def staged_errors(self, data: Dataset) -> Iterator[float]:
        return self._errors(data, self._staged_totals(data.features))

    def _errors(self, data: Dataset, stages: Iterable[Floats]) -> Iterator[float]:
        truth = self.schema.class_indices(data.labels, len(data))
        weights = proportional_to(data.weights)
        return (float(weights.mass(totals.argmax(axis=0) != truth)) for totals in stages)

    def _staged_totals(self, features: Any) -> Iterator[Floats]:
        table = self.schema.encode(features)
        stages = zip(self._running_scores(table), self._running_votes(), strict=True)
        for count, (scores, votes) in enumerate(stages, start=1):
            yield self._settled(scores, votes, count, table)

    def _winners(self, totals: Floats) -> Array:
        return np.asarray(self.classes[totals.argmax(axis=0)])

    def _blank_scores(self, rows: int) -> Floats:
        shape = self.vote(0.0, np.zeros(0, dtype=np.intp), len(self.classes)).shape
        return np.zeros((*shape[:-1], rows))

    def _running_scores(self, table: Features) -> Iterator[Floats]:
        """The scores after each round, in one array that is updated in place."""
        scores = self._blank_scores(len(table))
        for each in self.rounds:
            if math.isinf(each.alpha):
                scores[...] = self._ballot(math.copysign(1, each.alpha), each, table)
            else:
                scores += self._ballot(each.alpha, each, table)
            yield scores

    def _running_votes(self) -> Iterator[float]:
        """The size of all the votes after each round. An infinite vote counts as the only 1."""
        votes = accumulate(abs(each.alpha) for each in self.rounds)
        return (1.0 if math.isinf(total) else total for total in votes)

    def _total_vote(self) -> float:
        return [0.0, *self._running_votes()][-1]

    def _ballot(self, alpha: float, voter: Round, table: Features) -> Floats:
        return self.vote(alpha, voter.hypothesis.outputs(table), len(self.classes))

    def _totals(self, features: Any) -> Floats:
        table = self.schema.encode(features)
        *_, scores = self._blank_scores(len(table)), *self._running_scores(table)
        return self._settled(scores, self._total_vote(), len(self.rounds), table)

    def _settled(self, scores: Floats, votes: float, count: int, table: Features) -> Floats:
        """The totals of `count` rounds, classes by rows: tied leaders are equal, no others are."""
        totals = by_class(scores)
        top = totals.max(axis=0)
        leaders = totals >= top - ROUNDING * votes
        close = leaders.sum(axis=0) > 1
        if close.any() and count and isinstance(self.rounds[count - 1].odds, Fraction):
            leaders[:, close] = self._exact_leaders(self.rounds[:count], table, close)
        return np.asarray(np.where(leaders, top, np.minimum(totals, top - math.ulp(votes))))

    def _exact_leaders(self, rounds: tuple[Round, ...], table: Features, rows: Mask) -> Mask:
        """Sums of logarithms compare as products of the odds, which are fractions."""
        ballots = np.array([by_class(self._ballot(1.0, each, table))[:, rows] for each in rounds])
        patterns, pattern_of_row = np.unique(ballots > 0, axis=2, return_inverse=True)
        odds = np.array([each.odds for each in rounds], dtype=object)
        products = np.where(patterns, odds[:, None, None], 1).prod(axis=0)
        return np.asarray(products == products.max(axis=0))[:, pattern_of_row.ravel()]


def by_class(scores: Floats) -> Floats:
    """Scores as classes by rows: a signed F counts -F for the first class, F for the second."""
    return np.stack([-scores, scores]) if scores.ndim == 1 else scores


def _is_decided(rounds: tuple[Round, ...]) -> bool:
    return bool(rounds) and math.isinf(rounds[-1].alpha)
