"""Send rows down a tree to its leaves."""

import math
from typing import NamedTuple

import numpy as np

from refboost.data.features import Column, Features
from refboost.data.sparse import SparseFeatures
from refboost.learners.splits import NO, YES
from refboost.learners.splits.loops import loop, run
from refboost.values.errors import InputError
from refboost.values.immutable import Array, Floats, Indices, Mask, sealed

LEAF = -1
"""The column of a node that asks nothing."""

_BLOCK = 512  # The rows that go down together. Their cells stay in the processor's cache.


class Routes(NamedTuple):
    """Each node's test, and its first child. A leaf has its own number in place of a child."""

    columns: Array
    values: Floats
    is_numeric: Mask
    is_leaf: Mask
    onward: Array


class _Cells(NamedTuple):
    """A table's dense columns one after another, and the lists of its sparse numbers and terms."""

    dense: Floats
    spans: Indices
    """For each node, the part of the lists that it asks about, or -1 if its column is dense."""
    rows: Indices
    values: Floats


def routes_of(columns: Indices, values: Floats, schema: tuple[Column, ...]) -> Routes:
    is_leaf = columns == LEAF
    is_numeric = np.zeros(len(schema), dtype=bool)
    used = np.flatnonzero(np.bincount(columns[~is_leaf]))
    is_numeric[used] = [schema[index].is_numeric for index in used.tolist()]
    onward = np.where(is_leaf, is_leaf.cumsum() - 1, 3 * (~is_leaf).cumsum() - 2)
    # Compiled code does not check its indices, and a tree may have been put together by hand.
    parents = np.flatnonzero(~is_leaf)
    is_tree = len(columns) == len(values) == 3 * len(parents) + 1
    if not (is_tree and (onward[parents] > parents).all()):
        raise InputError("a tree's nodes must be in breadth-first order, with three children each")
    # Unsigned indices spare compiled code the test for a negative one.
    columns, onward = np.maximum(columns, 0).astype(np.uint32), onward.astype(np.uint32)
    return Routes(columns, values, is_numeric.take(columns), is_leaf, onward)


def leaves_reached(routes: Routes, features: Features) -> Indices:
    if routes.columns.max() >= len(features.columns):
        raise InputError("features has fewer columns than the tree was fitted with")
    nodes, moving = np.zeros(len(features), np.uint32), np.empty(_BLOCK, np.uint32)
    steps = len(features) * len(routes.columns).bit_length() // 4
    run(_route, steps, routes, _cells_of(features, routes), nodes, moving)
    return routes.onward.take(nodes)


def _cells_of(features: Features, routes: Routes) -> _Cells:
    if isinstance(features, SparseFeatures):
        spans = features.starts[np.add.outer(routes.columns, [0, 1])]
        return _Cells(sealed(np.zeros(0)), spans, features.rows, features.nonzeros)
    spans, rows = np.full((len(routes.columns), 2), -1), [np.zeros(0, np.intp)]
    for index, text in features.texts:
        asks = (routes.columns == index) & ~routes.is_leaf
        terms = routes.values[asks].astype(np.intp)
        spans[asks] = sum(map(len, rows)) + text.starts[np.add.outer(terms, [0, 1])]
        rows.append(text.rows)
    dense = sealed(features.values.ravel("F"))
    return _Cells(dense, spans, sealed(np.concatenate(rows)), sealed(np.zeros(0)))


@loop
def _route(routes: Routes, cells: _Cells, nodes: Array, moving: Array) -> None:
    """Move a block of rows down one level at a time, so that no row waits for another."""
    for first in range(0, 0 if routes.is_leaf[0] else len(nodes), _BLOCK):
        count = min(_BLOCK, len(nodes) - first)
        for place in range(count):
            moving[place] = first + place
        while count:
            passed, count = count, 0
            for place in range(passed):
                row = moving[place]
                branch = _branch(routes, nodes[row], cells, row, len(nodes))
                node = np.uint32(routes.onward[nodes[row]] + branch)
                nodes[row], moving[np.uint32(count)] = node, row
                count += not routes.is_leaf[node]


@loop
def _branch(routes: Routes, node: int, cells: _Cells, row: int, height: int) -> int:
    if cells.spans[node, 0] < 0:
        cell = cells.dense[routes.columns[node] * np.uint64(height) + row]
    else:
        place = first_at_least(cells.rows, cells.spans[node, 0], cells.spans[node, 1], row)
        is_listed = place < cells.spans[node, 1] and cells.rows[place] == row
        if not routes.is_numeric[node]:
            return YES if is_listed else NO
        cell = cells.values[place] if is_listed else 0.0
    value = routes.values[node]
    yes = (cell == value) | (routes.is_numeric[node] & (cell < value))
    return NO - int(yes) + math.isnan(cell)  # NaN fails every test, and moves on to MISSING.


@loop
def first_at_least(ascending: Array, start: int, end: int, least: int) -> int:
    """A binary search, with a short cut for the usual answer, which is `end`."""
    if start == end or ascending[end - 1] < least:
        return end
    while start < end:
        middle = (start + end) // 2
        start, end = (middle + 1, end) if ascending[middle] < least else (start, middle)
    return end
