"""Grow a tree from the root down, in breadth-first order.

    for each node:
        the rule sets the node's answer, and says whether it may split
        the rule chooses a cut among the node's sorted columns
        deal the node's rows and cells out to three children, keeping their order

Keeping the order means that the columns are sorted only once. Each node puts its own weight into
fixed point, so a node of tiny weight is searched as finely as the root.
"""

import math
from typing import Any, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from attrs import frozen

from refboost.data.features import Features
from refboost.learners.splits import MISSING, NO, YES
from refboost.learners.splits.columns import (
    TEXT,
    SortedColumns,
    bin_cells,
    bin_size,
    column_of,
    is_numeric,
    require_rows,
    room_for_edges,
    sort_columns,
)
from refboost.learners.splits.criterion import Criterion
from refboost.learners.splits.loops import loop, run
from refboost.learners.splits.search import NONE, ZERO, Cut, Sums, neighbours, room_for_sums
from refboost.learners.splits.split import threshold_between
from refboost.learners.trees.routing import LEAF, first_at_least
from refboost.learners.trees.weighing import RowWeights, weigh
from refboost.values.distribution import Distribution
from refboost.values.errors import whole_number
from refboost.values.immutable import Array, Floats, Indices

C = TypeVar("C", bound=Criterion)

_WEIGHTLESS = 3
"""A fourth branch, for the rows of weight 0, which go no further than the root."""


def checked_depth(depth: int | None) -> int | None:
    return None if depth is None else whole_number(depth, "max_depth")


class Rule(Protocol[C]):
    """What makes a tree one for classes or one for numbers."""

    def answer(self, node: int, rows: Array, shares: Floats, weight: float) -> tuple[float, bool]:
        """The node's answer, and whether it may split. `weight` is its share of the root's."""

    def criterion(self, rows: Array, shares: Floats, sums: Sums) -> C:
        """The criterion of the node that was just answered. This also fills `sums.whole`."""

    def choose(self, node: int, criterion: C, table: SortedColumns, sums: Sums) -> Cut:
        """The node's cut, whose column is NONE if it is to stay a leaf."""

    def gain(self, cut: Cut) -> float:
        """How much the cut that was just chosen lowers its node's impurity."""


class Nodes(NamedTuple):
    """The arrays of a `Tree`."""

    columns: Indices
    values: Floats
    answers: Floats
    gains: Floats


class _Root(NamedTuple):
    """The whole table. Here a cell's key is the place of the first cell that has its value."""

    table: SortedColumns
    limits: Indices
    values: Floats


class _Room(NamedTuple):
    """The arrays that growth works in. A node's children are written to the other of two copies."""

    max_depth: int
    spans: Indices
    """For each node: its depth, its first row and the end of them, and the same for its cells."""
    members: Array
    rows: Array
    keys: Array
    branches: Array
    columns: Indices
    kinds: Indices
    limits: Indices
    first_bins: Indices
    edges: Indices


@frozen(eq=False)
class Grower:
    """What every tree on one table shares."""

    root: _Root
    height: int
    max_depth: int
    most_nodes: int

    @classmethod
    def of(cls, features: Features, max_depth: int | None) -> Self:
        table, limits, by_column = sort_columns(features, keeps_values=True)
        values = np.concatenate(list(by_column.values()))
        keys = np.arange(len(values), dtype=np.uint32 if len(values) < 2**32 else np.int64)
        is_first = np.append(True, table.keys[1:] != table.keys[:-1])
        is_first[limits[limits < len(values)]] = True
        keys = np.maximum.accumulate(keys * is_first[: len(keys)])
        depth = len(features) if max_depth is None else min(max_depth, len(features))
        root = _Root(table._replace(keys=keys), limits, values)
        return cls(root, len(features), depth, min(3 * len(features), 3 ** min(depth + 1, 40) // 2))

    def grow(self, rule: Rule[Any], weights: Distribution, width: int) -> Nodes:
        """`width` is the most statistics that the rule's criterion can have."""
        require_rows(len(weights), self.height)
        table, count, most = self.root.table, len(self.root.limits), self.most_nodes
        members = np.flatnonzero(weights.support)
        cells = len(table.rows) if self.max_depth > 1 else 0
        room = _Room(
            max_depth=self.max_depth,
            spans=np.empty((most, 5), np.intp),
            members=np.empty((2, len(members) + 1), np.uint32),
            rows=np.empty((2, cells + 1), np.uint32),
            keys=np.empty((2, cells + 1), table.keys.dtype),
            branches=np.full(len(weights), _WEIGHTLESS, np.uint8),
            columns=np.empty(count, np.intp),
            kinds=np.empty(count, np.intp),
            limits=np.empty((count, 4), np.intp),
            first_bins=np.empty(count + 1, np.intp),
            edges=room_for_edges(cells, count),
        )
        room.members[0, :-1], room.spans[0] = members, (0, 0, len(members), 0, len(table.rows))
        nodes = Nodes(np.empty(most, np.intp), *np.zeros((3, most)))
        sums = room_for_sums(width, count, np.zeros(1, np.int64), float)
        levels = min(self.max_depth, len(members).bit_length()) or 1
        steps = len(table.rows) * levels * (width + 3) // 3
        job = rule, self.root, RowWeights.of(weights), nodes, room, sums
        grown = run(_grow, steps, *job)
        return Nodes._make(each[:grown] for each in nodes)


@loop
def _grow(
    rule: Rule[C], root: _Root, weights: RowWeights, nodes: Nodes, room: _Room, sums: Sums
) -> int:
    """Fill in `nodes`, and return how many there are."""
    node, count, root_weight = -1, 1, 1.0
    while node + 1 < count:
        node += 1
        depth = room.spans[node, 0]
        rows = room.members[depth % 2][room.spans[node, 1] : room.spans[node, 2]]
        nodes.columns[node] = LEAF
        if not len(rows):
            continue
        shares, weight = weigh(weights, rows)
        root_weight = root_weight if node else weight
        nodes.answers[node], may_split = rule.answer(node, rows, shares, weight / root_weight)
        if depth == room.max_depth or not may_split:
            continue

        table = _table_of(node, root, room) if node else root.table
        criterion = rule.criterion(rows, shares, sums)
        cut = rule.choose(node, criterion, table, sums)
        if cut.column == NONE:
            continue
        low, high = neighbours(criterion, table, cut, sums)
        value = _value(root, table, low)
        if is_numeric(table.kinds[cut.column]):
            value = threshold_between(value, _value(root, table, high))
        nodes.columns[node] = room.columns[cut.column] if node else cut.column
        nodes.values[node], nodes.gains[node] = value, weight / root_weight * rule.gain(cut)

        _send_down(table, cut, value, rows, room.branches)
        _deal(node, count, rows, table, room)
        nodes.answers[count : count + 3] = nodes.answers[node]  # An empty child keeps this.
        count += 3
    return count


@loop
def _value(root: _Root, table: SortedColumns, cell: int) -> float:
    if cell < 0:
        return 0.0 if cell == ZERO else math.inf
    return float(root.values[table.keys[cell]])


@loop
def _table_of(node: int, root: _Root, room: _Room) -> SortedColumns:
    """The node's own sorted columns. A sparse column in which it has no cell is left out."""
    span, limits = room.spans[node], root.limits
    rows, keys = room.rows[span[0] % 2], room.keys[span[0] % 2]
    cell, height, column, count = span[3], span[2] - span[1], 0, 0
    while cell < span[4]:
        if keys[cell] >= limits[column, 3]:
            column = first_at_least(limits[:, 3], column, len(limits), int(keys[cell]) + 1)
        kind = root.table.kinds[column]
        end = span[4] if kind == TEXT else min(cell + height, span[4])
        room.columns[count], room.kinds[count], room.limits[count, 0] = column, kind, cell
        for part in range(3, 0, -1):
            end = room.limits[count, part] = first_at_least(keys, cell, end, limits[column, part])
        cell, column, count = room.limits[count, 3], column + 1, count + 1
    kinds, no_bins = room.kinds[:count], root.table.row_bins[:0]
    table = SortedColumns(rows, keys, kinds, room.first_bins, room.edges, bin_size(height), no_bins)
    bin_cells(table, room.limits)
    return table


@loop
def _send_down(table: SortedColumns, cut: Cut, value: float, rows: Array, branches: Array) -> None:
    """Note the branch that each of `rows` takes."""
    kind, edges = column_of(table, cut.column)
    for row in rows:  # This stands for the rows that have no cell in the column.
        branches[row] = YES if is_numeric(kind) and value >= 0 else NO
    for cell in range(edges[0], edges[-1]):
        row = table.rows[cell]
        if branches[row] == _WEIGHTLESS:
            continue
        if cell >= edges[-2]:
            branches[row] = MISSING
        elif is_numeric(kind):
            branches[row] = YES if cell < cut.cell else NO
        elif table.keys[cell] == table.keys[cut.cell - 1]:
            branches[row] = YES


@loop
def _deal(node: int, first_child: int, rows: Array, cells: SortedColumns, room: _Room) -> None:
    """Divide the node's spans among its children, and copy each row and cell to its child's.

    Every item is written to the next free place, which moves on only if the item belongs there.
    That is quicker than a test whose outcome the processor cannot predict.
    """
    span, branches = room.spans[node], room.branches
    side, next_row, next_cell = (span[0] + 1) % 2, span[1], span[3]
    members, new_rows, new_keys = room.members[side], room.rows[side], room.keys[side]
    old_rows, old_keys = cells.rows[span[3] : span[4]], cells.keys[span[3] : span[4]]
    for branch in range(3):
        child = room.spans[first_child + branch]
        child[0], child[1], child[3] = span[0] + 1, next_row, next_cell
        if next_row < span[2]:
            for row in rows:
                members[next_row] = row
                next_row += branches[row] == branch
        if next_row > child[1] and child[0] < room.max_depth:
            for cell in range(len(old_rows)):
                row = old_rows[cell]
                new_rows[next_cell], new_keys[next_cell] = row, old_keys[cell]
                next_cell += branches[row] == branch
        child[2], child[4] = next_row, next_cell
