"""What rows add to a branch, and what the branches of every cut then hold."""

from collections.abc import Callable
from functools import cached_property
from typing import Self, TypeAlias

import numpy as np
from attrs import frozen

from refboost.values.immutable import Array, Indices

_CACHED_SUMS = 2**15

Merit: TypeAlias = Callable[[Array], Array]
"""The worth of a branch, from its sums along the first axis. A split's is that of its branches."""


@frozen
class Amounts:
    """What each row adds to the sums of its branch: `values` is sums by rows.

    With `groups`, a row has one value, and adds it to the one of `count` sums that its group names.
    """

    values: Array
    groups: Indices | None = None
    count: int = 1

    @property
    def sum_count(self) -> int:
        return max(self.count, len(self.values))

    @property
    def spread(self) -> Array:
        """Sums by rows, with a 0 wherever a row is not of the group."""
        return self.values if self.groups is None else self._by_group

    @cached_property
    def _by_group(self) -> Array:
        return np.asarray(self.values * (self.groups == np.arange(self.count)[:, None]))

    def of_rows(self, rows: Array) -> Array:
        """A new array of sums by `rows`."""
        return np.asarray(self.spread.take(rows, axis=1))


@frozen
class BranchSums:
    """The sums in each branch of each cut, as sums by columns by cuts."""

    yes: Array
    present: Array
    missing: Array

    def merits(self, merit: Merit) -> Array:
        """The merit of each cut, as columns by cuts."""
        if (parts := self.yes.size // _CACHED_SUMS) > 1:
            runs = np.array_split(self.yes, parts, axis=-1)
            return np.concatenate([self._merits(merit, yes) for yes in runs], axis=-1)
        return self._merits(merit, self.yes)

    def _merits(self, merit: Merit, yes: Array) -> Array:
        merits: Array = merit(self.present - yes)
        merits += merit(yes)
        merits += merit(self.missing)
        return merits

    def best_merits(self, merit: Merit) -> Array:
        """The greatest merit in each column, for a `merit` that is convex."""
        sums = self
        if len(self.yes) == 1:
            # A convex function of one sum is greatest where that sum is least or greatest.
            ends = self.yes.min(axis=-1, keepdims=True), self.yes.max(axis=-1, keepdims=True)
            sums = BranchSums(np.concatenate(ends, axis=-1), self.present, self.missing)
        return np.asarray(sums.merits(merit).max(axis=-1))

    def only(self, place: int) -> Self:
        """The sums of one of the columns."""
        one = np.s_[:, place : place + 1]
        return type(self)(self.yes[one], self.present[one], self.missing[one])

    def at(self, cut: int) -> Array:
        """The sums of the first column's `cut`, as sums by branches."""
        yes = self.yes[:, 0, cut : cut + 1]
        return np.concatenate([yes, self.present[:, 0] - yes, self.missing[:, 0]], axis=1)
