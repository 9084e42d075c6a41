"""Every test that some columns offer to a level's nodes, with the sums in its branches.

Arrays are columns by cuts. A node's cuts are one run, in the order of the tie rule.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import TypeAlias

import numpy as np
from attrs import frozen

from refboost.learners.trees.level import Level, Runs, sums_by
from refboost.values.immutable import Array, Floats, Indices, Mask

Term: TypeAlias = Callable[[Array], Floats]
"""A function of a weight in units, which is 0 at 0."""


@frozen(eq=False)
class Cuts(ABC):
    level: Level
    columns: Indices
    is_numeric: bool
    nodes: Runs
    gaps: Mask | None
    """Columns by the level's rows: the missing cells, if the columns have any."""

    @abstractmethod
    def yes(self, integers: Array) -> Array:
        """The sum in each cut's first branch of `integers`, one for each of the level's rows."""

    @abstractmethod
    def yes_units(self) -> tuple[Array, Mask]:
        """The weight in each cut's first branch, and whether the cut ends a value of its node."""

    @abstractmethod
    def values_at(self, places: Indices) -> Floats:
        """The number, category or term at the cuts with these flat positions."""

    @abstractmethod
    def _parting(self, term: Term, present: Array) -> Array:
        """As `class_change`, without the missing rows. `present` is columns by groups."""

    def branches(self, yes: Array, integers: Array) -> list[Array]:
        """The sums of `integers` in each branch. Without gaps there are only two."""
        rest = self.level.nodes.sums(integers)
        if self.gaps is None:
            return [yes, self.nodes.spread(rest) - yes]
        missing = self.level.nodes.sums(self.gaps * integers)
        return [yes, self.nodes.spread(rest - missing) - yes, self.nodes.spread(missing)]

    def class_change(self, term: Term) -> Array:
        """The sum of term(weight) over the classes of every branch, less that sum in the node."""
        level, whole = self.level, self.level.group_units
        if self.gaps is None:
            return self._parting(term, whole[None].repeat(len(self.columns), axis=0))
        missing = level.groups.sums(self.gaps * level.units)
        change = level.groups_by_node.sums(term(missing) + term(whole - missing) - term(whole))
        return np.asarray(self._parting(term, whole - missing) + self.nodes.spread(change))


def _steps(term: Term, units: Array, present: Array, groups: Runs, accumulate: bool) -> Array:
    """How much term(yes) + term(no) changes in a group as each of `units` moves from no to yes.

    A move touches one class, so the work does not grow with the number of classes. The steps are
    integers, so they add up to the same whichever of some equal values moves first.
    """
    yes = groups.accumulate(units) if accumulate else units
    parted = term(yes)
    parted += term(groups.spread(present) - yes)
    after, before = parted.astype(np.int64), term(present).astype(np.int64)
    if not accumulate:
        return np.asarray(after - groups.spread(before))
    steps = np.empty_like(after)
    np.subtract(after.ravel()[1:], after.ravel()[:-1], out=steps.ravel()[1:])
    steps[..., groups.starts] = after.take(groups.starts, axis=-1) - before
    return steps


def flat_order(keys: Array) -> Indices:
    """The flat positions that sort each line of `keys`, keeping the order of equal ones."""
    order = keys.argsort(axis=1, kind="stable")
    order += np.arange(0, keys.size, keys.shape[1])[:, None]
    return order


@frozen(eq=False)
class RowCuts(Cuts):
    """A cut after every row. Each line of `order` lists the rows by node and then by value."""

    order: Array
    table: Floats
    """These columns of the table, as columns by rows."""
    has_repeats: bool

    @cached_property
    def _values(self) -> Floats:
        return self.table.take(self.order + np.arange(len(self.table))[:, None] * len(self.table.T))

    def _in_order(self, integers: Array) -> Array:
        cells = self.level.by_table_row(integers).take(self.order)
        if self.gaps is not None:
            cells *= ~np.isnan(self._values)
        return cells

    @cached_property
    def _units(self) -> Array:
        return self._in_order(self.level.units)

    def yes(self, integers: Array) -> Array:
        return self.nodes.accumulate(self._in_order(integers))

    def yes_units(self) -> tuple[Array, Mask]:
        ends = np.ones(self.order.shape, dtype=bool)
        if self.has_repeats:
            np.not_equal(self._values[:, :-1], self._values[:, 1:], out=ends[:, :-1])
            ends[:, self.nodes.starts - 1] = True
        if self.gaps is not None:
            ends &= ~np.isnan(self._values)
        return self.nodes.accumulate(self._units.copy()), ends

    def values_at(self, places: Indices) -> Floats:
        return np.take_along_axis(self.table, self.order.take(places), axis=1)

    def _parting(self, term: Term, present: Array) -> Array:
        by_class = flat_order(self.level.table_labels.take(self.order))
        groups = self.level.label_of_group.argsort(kind="stable")
        runs = Runs.of_sizes(self.level.groups.sizes.take(groups))
        steps = np.empty_like(self._units)
        steps.ravel()[by_class] = _steps(
            term, self._units.take(by_class), present.take(groups, axis=1), runs, accumulate=True
        )
        return self.nodes.accumulate(steps)


@frozen(eq=False)
class Tally:
    """Cells added up into entries, one for each column, group and value that occur together."""

    add_up: Callable[[Array], Array]
    """From integers for the level's rows to their sum in each entry."""
    units: Array
    group: Indices
    """Each entry's flat position in columns by groups. It ascends."""
    cut: Indices


@frozen(eq=False)
class ValueCuts(Cuts):
    """A cut at each of `values`: the numbers up to it say yes, or that one category or term."""

    values: Floats
    tally: Tally

    def _by_cut(self, by_entry: Array) -> Array:
        return sums_by(self.tally.cut, by_entry, self.values.size).reshape(self.values.shape)

    def _in_yes(self, by_cut: Array) -> Array:
        return self.nodes.accumulate(by_cut) if self.is_numeric else by_cut

    def yes(self, integers: Array) -> Array:
        return self._in_yes(self._by_cut(self.tally.add_up(integers)))

    def yes_units(self) -> tuple[Array, Mask]:
        units = self._by_cut(self.tally.units)
        occurs = units > 0
        return self._in_yes(units), occurs

    def values_at(self, places: Indices) -> Floats:
        return self.values.take(places)

    def _parting(self, term: Term, present: Array) -> Array:
        groups = Runs.of_equal(self.tally.group)
        present = present.take(self.tally.group.take(groups.starts))
        steps = _steps(term, self.tally.units.copy(), present, groups, self.is_numeric)
        return self._in_yes(self._by_cut(steps))
