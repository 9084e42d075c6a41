"""The nodes of one depth, side by side, so that one array operation serves them all."""

from functools import cached_property
from typing import Self

import numpy as np
from attrs import frozen

from refboost.values.immutable import Array, Floats, Indices, Mask

WHOLE = 2.0**56
"""The units in a node's weight. Sums of `units * ln(units)` still fit in 64 bits."""

TIE = 2.0**-36
"""Shares of a node's weight, and gains, tie when they differ by no more than this."""


@frozen(eq=False)
class Runs:
    """Consecutive stretches along an array's last axis. None is empty."""

    starts: Indices
    sizes: Indices

    @classmethod
    def of_sizes(cls, sizes: Indices) -> Self:
        return cls(sizes.cumsum() - sizes, sizes)

    @classmethod
    def of_equal(cls, keys: Array) -> Self:
        """The stretches over which `keys` stays the same."""
        is_edge = np.ones(len(keys) + 1, dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
        edges = is_edge.nonzero()[0]
        return cls(edges[:-1], edges[1:] - edges[:-1])

    def __len__(self) -> int:
        return len(self.sizes)

    def spread(self, per_run: Array) -> Array:
        return per_run.repeat(self.sizes, axis=-1)

    def numbers(self) -> Indices:
        """The run that each position is in."""
        return self.spread(np.arange(len(self)))

    def sums(self, values: Array) -> Array:
        return np.add.reduceat(values, self.starts, axis=-1)

    def maxima(self, values: Array) -> Array:
        return np.maximum.reduceat(values, self.starts, axis=-1)

    def minima(self, values: Array) -> Array:
        return np.minimum.reduceat(values, self.starts, axis=-1)

    def accumulate(self, integers: Array) -> Array:
        """Overwrite `integers` with their running sums, which start afresh in each run."""
        integers.cumsum(axis=-1, out=integers)
        if len(self) > 1:
            # The sum over all runs may wrap around, but each difference of two is still exact.
            earlier = integers.take(self.starts - 1, axis=-1)
            earlier[..., 0] = 0
            integers -= self.spread(earlier)
        return integers

    def first_reaching(self, values: Array, least: Array) -> Indices:
        """The flat position of each run's first value that is at least `least`. One must be."""
        places = (values >= self.spread(least)).ravel().nonzero()[0]
        lines = np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
        return places.take(places.searchsorted(lines + self.starts))

    def float_sums(self, values: Floats) -> Floats:
        """Sums that are the same in every order, since the terms are rounded to integers first."""
        twos = 62 - np.frexp(self.maxima(abs(values)))[1] - np.frexp(self.sizes)[1]
        integers = np.rint(np.ldexp(values, self.spread(twos))).astype(np.int64)
        return np.asarray(np.ldexp(self.sums(integers), -twos))


def sums_by(places: Array, integers: Array, count: int) -> Array:
    """The sum of the `integers` that go to each of `count` places."""
    sums = np.zeros(count, dtype=np.int64)
    np.add.at(sums, places.ravel(), integers.ravel())
    return sums


@frozen(eq=False)
class Level:
    """The training rows in order of node, and within a node in order of class.

    Each node weighs its rows afresh, so a node of tiny weight is searched as finely as the root.
    """

    rows: Indices
    nodes: Runs
    shares: Floats
    """Each row's share of its node's weight."""
    log_weights: Floats
    """The logarithm of each node's share of the whole weight."""
    table_labels: Array
    """The class of every row of the table. In regression there is one class."""

    @classmethod
    def of(cls, rows: Indices, nodes: Runs, table_logs: Floats, table_labels: Array) -> Self:
        logs = table_logs.take(rows)
        greatest = nodes.maxima(logs)
        ratios = np.exp(logs - nodes.spread(greatest))
        sums = nodes.float_sums(ratios)
        return cls(rows, nodes, ratios / nodes.spread(sums), greatest + np.log(sums), table_labels)

    def only(self, nodes: Mask) -> "Level":
        if nodes.all():
            return self
        kept = self.nodes.spread(nodes)
        runs = Runs.of_sizes(self.nodes.sizes[nodes])
        logs = self.log_weights[nodes]
        return Level(self.rows[kept], runs, self.shares[kept], logs, self.table_labels)

    def by_table_row(self, values: Array, elsewhere: int = 0) -> Array:
        """`values`, one for each of `rows`, placed at those rows of the table."""
        placed = np.full(len(self.table_labels), elsewhere, dtype=values.dtype)
        placed[self.rows] = values
        return placed

    @cached_property
    def units(self) -> Array:
        """The shares in whole units, rounded up so that every row has one."""
        return (self.shares * WHOLE).astype(np.int64) + 1

    @cached_property
    def node_of_row(self) -> Indices:
        return self.nodes.numbers()

    @cached_property
    def node_of_table_row(self) -> Array:
        """Rows in no node come last. The type is narrow, which NumPy sorts in linear time."""
        count = len(self.nodes)
        return self.by_table_row(self.node_of_row.astype(np.min_scalar_type(count)), count)

    @cached_property
    def groups(self) -> Runs:
        """The rows of one class in one node. A class that a node lacks costs it nothing."""
        labels = self.table_labels.take(self.rows)
        return Runs.of_equal((self.node_of_row << 32) + labels)

    @cached_property
    def group_of_row(self) -> Indices:
        return self.groups.numbers()

    @cached_property
    def node_of_group(self) -> Indices:
        return self.node_of_row.take(self.groups.starts)

    @cached_property
    def label_of_group(self) -> Array:
        return self.table_labels.take(self.rows.take(self.groups.starts))

    @cached_property
    def groups_by_node(self) -> Runs:
        return Runs.of_equal(self.node_of_group)

    @cached_property
    def group_units(self) -> Array:
        return self.groups.sums(self.units)
