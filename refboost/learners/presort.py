"""Sort each column once, so that a round can total the weight on both sides of every cut.

A running sum of the rows' amounts, in a column's order, gives what lies at or below each cut.
Where a column has few distinct values, the amounts are first added up by value.
"""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from attrs import frozen

from refboost.learners.splits import Split, threshold_between
from refboost.values.features import Column, Features
from refboost.values.immutable import Array, Floats, Indices, Mask
from refboost.values.text import Text

_BLOCK_CELLS = 2**16  # Few enough to stay in the processor's cache, enough to hide Python's cost.
_MOST_WIDE_INDICES = 2**23  # Past this many cells, 32-bit indices trade a little time for memory.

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

    def of_rows(self, rows: Array) -> Array:
        """A new array of sums by `rows`."""
        values: Array = self.values.take(rows, axis=1)
        if self.groups is None:
            return values
        return np.asarray(values * np.equal.outer(np.arange(self.count), self.groups.take(rows)))


@frozen
class BranchSums:
    """The sums in each branch of each cut, as sums by columns by cuts."""

    yes: Array
    present: Array
    missing: Array

    def merits(self, merit: Merit) -> Array:
        """The merit of each cut, as columns by cuts."""
        merits: Array = merit(self.yes) + merit(self.present - self.yes)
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

    def at(self, cut: int) -> Array:
        """The sums of the first column's `cut`, as sums by branches."""
        yes = self.yes[:, 0, cut : cut + 1]
        return np.concatenate([yes, self.present[:, 0] - yes, self.missing[:, 0]], axis=1)


@frozen(eq=False)
class Block(ABC):
    """Some columns that are summed together."""

    columns: Indices

    @abstractmethod
    def sums(self, amounts: Amounts) -> BranchSums: ...

    @abstractmethod
    def split(self, features: Features, good: Mask, support: Mask) -> tuple[int, Split]:
        """The lowest cut of the first column that is `good`, and its split.

        Rows outside `support` count as deleted: they place no threshold and name no category.
        """


@frozen(eq=False)
class _OfValues(Block):
    """Columns of numbers or categories."""

    @abstractmethod
    def cut_values(self, values: Floats) -> Floats:
        """The value at each cut of the first column, whose cells are `values`; NaN comes last."""

    def split(self, features: Features, good: Mask, support: Mask) -> tuple[int, Split]:
        column, values = features.columns[self.columns[0]], features.values[:, self.columns[0]]
        ascending = at_cut = self.cut_values(values)[: len(good)]
        if not support.all():
            ascending = np.unique(values[support])
            good = good & np.isin(at_cut, ascending)
        cut = int(good.argmax())
        following = int(ascending.searchsorted(at_cut[cut], side="right"))
        low = float(ascending[following - 1])
        high = float(ascending[following]) if following < len(ascending) else math.nan
        if column.categories is not None:
            return cut, Split(column, low)
        return cut, Split(column, threshold_between(low, high))


@frozen(eq=False)
class _ByRow(_OfValues):
    """Numeric columns with a cut after every row of `order`, which is columns by rows.

    No cut can part equal values or go among the missing ones, so the cuts at the flat positions
    `void` repeat those at `instead`.
    """

    order: Array
    void: Array
    instead: Array

    def sums(self, amounts: Amounts) -> BranchSums:
        running = amounts.of_rows(self.order)
        running.cumsum(axis=-1, out=running)
        whole = running[..., -1:].copy()
        if self.void.size:
            flat = running.reshape(len(running), -1)
            flat[:, self.void] = flat.take(self.instead, axis=1)
        present = running[..., -1:]
        return BranchSums(running, present, whole - present)

    def cut_values(self, values: Floats) -> Floats:
        return np.asarray(values.take(self.order[0]))


@frozen(eq=False)
class _ByValue(_OfValues):
    """Columns with a cut at each of their `distinct` values, padded with NaN to one width.

    `slots` is each cell's flat position in `distinct`. The last of a column's is for missing cells.
    """

    slots: Array
    distinct: Floats
    is_numeric: bool

    def sums(self, amounts: Amounts) -> BranchSums:
        count = max(amounts.count, len(amounts.values))
        by_value = np.zeros((count, *self.distinct.shape), dtype=amounts.values.dtype)
        slots = self.slots
        if amounts.groups is not None:
            slots = slots + amounts.groups * self.distinct.size
        for first, values in enumerate(amounts.values):
            repeated = values[None].repeat(len(slots), axis=0)
            np.add.at(by_value[first:].ravel(), slots.ravel(), repeated.ravel())
        each, missing = by_value[..., :-1], by_value[..., -1:]
        if not self.is_numeric:
            return BranchSums(each, each.sum(axis=-1, keepdims=True), missing)
        running = each.cumsum(axis=-1, out=each)
        return BranchSums(running, running[..., -1:], missing)

    def cut_values(self, values: Floats) -> Floats:
        return np.asarray(self.distinct[0])


@frozen(eq=False)
class _ByTerm(Block):
    """A text column, with a cut for each term. Only the rows that hold a term are visited."""

    text: Text

    def sums(self, amounts: Amounts) -> BranchSums:
        total = amounts.of_rows(np.arange(len(self.text.documents))).sum(axis=1)[:, None, None]
        # The running sum may wrap around, but each difference of two is still exact.
        running = np.pad(amounts.of_rows(self.text.rows), ((0, 0), (1, 0)))
        running.cumsum(axis=1, out=running)
        by_term = np.diff(running.take(self.text.starts, axis=1))
        return BranchSums(by_term[:, None], total, 0 * total)

    def split(self, features: Features, good: Mask, support: Mask) -> tuple[int, Split]:
        cut = int(good.argmax())
        return cut, Split(features.columns[self.columns[0]], cut)


@frozen(eq=False)
class Found:
    """The first split that ties for the best merit; None if not to split is as good."""

    split: Split | None
    sums: Array
    """Sums by branches."""
    merit: Any
    leaders: list[Block]
    """The columns that tie for that merit."""


@frozen(eq=False)
class Presorted:
    """A table's columns, in `blocks` for searching them all and `singly` for looking into one."""

    features: Features
    blocks: tuple[Block, ...]
    singly: tuple[Block, ...]

    @classmethod
    def of(cls, features: Features) -> Self:
        wide = features.values.size <= _MOST_WIDE_INDICES or len(features) >= 2**31
        singly = tuple(
            _ByTerm(np.array([column.index]), features.text(column))
            if column.vocabulary is not None
            else _sorted(features.values[:, column.index], column, np.intp if wide else np.int32)
            for column in features.columns
        )
        return cls(features, tuple(_joined(singly, len(features))), singly)

    def best_split(
        self,
        amounts: Amounts,
        overall: Array,
        merit: Merit,
        slack: Callable[[Any], Any],
        support: Mask,
        among: Iterable[Block] | None = None,
    ) -> Found:
        """Merits within `slack(best merit)` tie: no split wins, then the lowest column and cut.

        `overall` holds the sums of `amounts` over all rows, as sums by 1.
        """
        merits: dict[int, Any] = {}
        for block in self.blocks if among is None else among:
            best_merits = block.sums(amounts).best_merits(merit)
            merits.update(zip(block.columns.tolist(), best_merits.tolist(), strict=True))
        (unsplit,) = merit(overall).tolist()
        best = max([unsplit, *merits.values()])
        enough = best - slack(best)
        leaders = [self.singly[column] for column in sorted(merits) if merits[column] >= enough]
        if unsplit >= enough:
            return Found(None, overall.repeat(3, axis=1), best, leaders)
        sums = leaders[0].sums(amounts)
        cut, split = leaders[0].split(self.features, sums.merits(merit)[0] >= enough, support)
        return Found(split, sums.at(cut), best, leaders)


class Ranking(NamedTuple):
    """One column's rows in ascending `order`: first those that are `present`, then the missing."""

    order: Indices
    present: int
    ends: Indices
    """The last place in `order` of each distinct value."""
    ranks: Indices
    """How many distinct values come before each place."""

    @classmethod
    def of(cls, values: Floats) -> Self:
        order = values.argsort()
        ascending = values.take(order)
        present = int(ascending.searchsorted(math.nan))
        ends_a_value = np.append(ascending[1:] != ascending[:-1], True)
        ends_a_value[present:] = False
        return cls(order, present, ends_a_value.nonzero()[0], ends_a_value.cumsum() - ends_a_value)


def _sorted(values: Floats, column: Column, index_type: type[np.integer]) -> Block:
    order, present, ends, ranks = Ranking.of(values)
    columns = np.array([column.index])

    if column.categories is None and 2 * len(ends) > len(values):
        void = np.delete(np.arange(len(values)), ends)
        instead = ends.take(ranks[void], mode="clip")
        return _ByRow(columns, *(each.astype(index_type) for each in (order[None], void, instead)))
    distinct = np.full((1, max(1, len(ends)) + 1), math.nan)
    distinct[0, : len(ends)] = values[order[ends]]
    ranks[present:] = distinct.size - 1
    slots = np.empty((1, len(values)), dtype=index_type)
    slots[0, order] = ranks
    return _ByValue(columns, slots, distinct, column.categories is None)


def _joined(singly: tuple[Block, ...], rows: int) -> Iterator[Block]:
    """Join columns of one kind and a like number of values, so that little room is wasted."""
    size = max(1, _BLOCK_CELLS // rows)
    by_row = [block for block in singly if isinstance(block, _ByRow)]
    by_value = defaultdict(list)
    for block in singly:
        if isinstance(block, _ByValue):
            by_value[block.is_numeric, block.distinct.size.bit_length()].append(block)
    yield from (block for block in singly if isinstance(block, _ByTerm) and block.text.rows.size)
    for first in range(0, len(by_row), size):
        yield _join_by_row(by_row[first : first + size], rows)
    for alike in by_value.values():
        for first in range(0, len(alike), size):
            yield _join_by_value(alike[first : first + size])


def _join_by_row(blocks: list[_ByRow], rows: int) -> _ByRow:
    if len(blocks) == 1:
        return blocks[0]
    return _ByRow(
        np.concatenate([block.columns for block in blocks]),
        np.concatenate([block.order for block in blocks]),
        np.concatenate([block.void + place * rows for place, block in enumerate(blocks)]),
        np.concatenate([block.instead + place * rows for place, block in enumerate(blocks)]),
    )


def _join_by_value(blocks: list[_ByValue]) -> _ByValue:
    if len(blocks) == 1:
        return blocks[0]
    width = max(block.distinct.size for block in blocks)
    distinct = np.full((len(blocks), width), math.nan)
    slots = np.concatenate([block.slots for block in blocks])
    for place, block in enumerate(blocks):
        distinct[place, : block.distinct.size] = block.distinct
        slots[place, slots[place] == block.distinct.size - 1] = width - 1
        slots[place] += place * width
    columns = np.concatenate([block.columns for block in blocks])
    return _ByValue(columns, slots, distinct, blocks[0].is_numeric)
