"""Classifiers whose votes were all chosen afresh in each round, by a linear programme."""

from collections.abc import Iterator
from typing import Self

import numpy as np
from attrs import evolve, frozen

from refboost.data.features import TableLike
from refboost.models.additive import VoteSum
from refboost.models.classifier import Classifier
from refboost.models.hypothesis import Round


@frozen
class Solution:
    """The best votes for some hypotheses, the margin rho that they aim at, and the optimum."""

    alphas: tuple[float, ...]
    rho: float
    objective: float


@frozen(repr=False)
class SoftMarginClassifier(Classifier):
    """Its rounds hold the last votes. `first` and the staged methods use those of their time."""

    solutions: tuple[Solution, ...] = ()
    """One for each round. There are none if the votes were given, as a trace gives them."""

    @property
    def objective(self) -> float | None:
        """The soft margin on the training rows."""
        return self.solutions[-1].objective if self.solutions else None

    def revised(self, count: int) -> Self:
        """This model with the votes that it had after `count` rounds, and no later hypothesis."""
        if not (solutions := self.solutions[:count]):
            return evolve(self, rounds=self.rounds[:count], solutions=())
        votes = zip(self.rounds, solutions[-1].alphas, strict=False)
        rounds = tuple(evolve(each, alpha=alpha) for each, alpha in votes)
        return evolve(self, rounds=rounds, solutions=solutions)

    def first(self, count: int) -> Self:
        return super().first(count).revised(count)

    @property
    def voters(self) -> tuple[Round, ...]:
        return tuple(each for each in self.rounds if each.alpha)  # Often most have lost theirs.

    def staged_sums(self, features: TableLike) -> Iterator[VoteSum]:
        if not self.solutions:
            return super().staged_sums(features)
        table = self.schema.encode(features)
        signs = np.array([self.vote(1, it.hypothesis.outputs(table), 2) for it in self.rounds])
        return (
            VoteSum(
                table,
                (np.array(each.alphas) @ signs[:count],),
                is_signed=True,
                size=1.0,
                voters=count,
            )
            for count, each in enumerate(self.solutions, start=1)
        )
