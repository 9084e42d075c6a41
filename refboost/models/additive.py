"""Additive models, whose scores are F(x) = intercept + the sum over the rounds of alpha h(x)."""

import math
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import accumulate, islice
from typing import Any, Generic, Self, TypeAlias, TypeVar

import numpy as np
from attrs import field, frozen

from refboost.data.features import Features, TableLike
from refboost.models.ensemble import Ensemble, FinishedRun
from refboost.models.hypothesis import Round
from refboost.values.immutable import ARRAY, Array, Floats
from refboost.values.numbers import ROUNDING, log

Vote: TypeAlias = Callable[[float, Array, int], Floats]
"""What a round adds to the scores, given its alpha, its predictions and the number of classes.

The result is one signed score for each row, which is positive for the second class; or else an
array of shape (classes, rows).
"""

Model = TypeVar("Model", bound="Additive")


@frozen(eq=False)
class VoteSum:
    """The scores of the rows of `table` after `voters` rounds have been added up."""

    table: Features
    lines: tuple[Floats, ...]
    """One array of scores for each class, or a single array of signed scores."""
    is_signed: bool
    size: float
    """|intercept| + the sum of |alpha| max |h(x)|. It bounds the scores and their rounding."""
    voters: int = 0
    is_decided: bool = False
    """Whether an infinite vote has replaced all the others. It is counted as a vote of 1."""

    @cached_property
    def scores(self) -> Floats:
        return self.lines[0] if self.is_signed else np.array(self.lines)

    @property
    def tolerance(self) -> float:
        """Scores that differ by this much or less are tied."""
        return ROUNDING * self.size


@frozen(repr=False)
class Additive(Ensemble):
    """A model whose scores are the sum of its rounds' votes."""

    vote: Vote
    intercept: Floats = field(**ARRAY)
    """The scores before the first round: one number, or one for each class."""
    bound_scale: float | None = 1.0
    """The training-error bound is this times the rounds' `bound_factor`s; None if there is none."""

    @classmethod
    def of(cls, run: FinishedRun[object], **fields: Any) -> Self:
        classes = len(run.data.classes)
        no_votes = fields["vote"](0.0, run.algorithm.task.no_outputs(classes), classes)
        return super().of(run, **{"intercept": np.zeros(no_votes.shape[:-1]), **fields})

    @classmethod
    def voting(cls, vote: Vote, **fields: object) -> "Voting[Self]":
        """The `model` of an algorithm whose rounds vote in this way."""
        return Voting(cls, (("vote", vote), *fields.items()))

    def sum_of_votes(self, features: TableLike) -> VoteSum:
        return self._added_up(self.voters, self.schema.encode(features))

    def staged_sums(self, features: TableLike) -> Iterator[VoteSum]:
        """`sum_of_votes` after each round."""
        start = self._added_up((), self.schema.encode(features))
        return islice(accumulate(self.rounds, self._plus, initial=start), 1, None)

    def _added_up(self, rounds: Iterable[Round], table: Features) -> VoteSum:
        lines = tuple(np.full(len(table), each) for each in self.intercept.flat)
        start = VoteSum(table, lines, self.intercept.ndim == 0, float(abs(self.intercept).max()))
        return reduce(self._plus, rounds, start)

    def _plus(self, total: VoteSum, voter: Round) -> VoteSum:
        table, lines, alpha = total.table, total.lines, voter.alpha
        size = total.size + abs(alpha) * voter.largest_output
        if decides := math.isinf(alpha):
            lines, alpha, size = tuple(map(np.zeros_like, lines)), math.copysign(1, alpha), 1.0
        leaves = voter.hypothesis.partition(table)
        leaf_of_row, outputs = leaves or (np.arange(len(table)), voter.hypothesis.outputs(table))
        votes = self.vote(alpha, outputs, len(self.schema.classes)).reshape(len(lines), -1)
        leaf_of_row = leaf_of_row.astype(np.intp, copy=False)  # Or else each `take` would do it.
        lines = tuple(
            line + vote.take(leaf_of_row) if np.count_nonzero(vote) else line
            for line, vote in zip(lines, votes, strict=True)
        )
        return VoteSum(table, lines, total.is_signed, size, total.voters + 1, decides)

    def _bounds(self) -> list[float | None]:
        factors = [self.bound_scale, *(each.bound_factor for each in self.rounds)]
        logs = [log(factor) for factor in factors if factor is not None]
        if len(logs) < len(factors):
            return super()._bounds()
        return [math.exp(min(0.0, total)) for total in accumulate(logs)]


@frozen
class Voting(Generic[Model]):
    """Makes a model from a run. Unlike a closure, it can be pickled and compared."""

    kind: type[Model]
    fields: tuple[tuple[str, object], ...]

    def __call__(self, run: FinishedRun[object]) -> Model:
        return self.kind.of(run, **dict(self.fields))
