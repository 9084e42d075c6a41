"""Sort each column once, and group its sorted cells into the bins of a histogram."""

import math
from typing import NamedTuple

import numpy as np

from refboost.data.features import Column, Features
from refboost.data.sparse import SparseFeatures
from refboost.learners.splits.loops import loop, run
from refboost.values.errors import InputError
from refboost.values.immutable import Array, Floats, Indices

NUMBER, SPARSE_NUMBER, CATEGORY, TEXT = range(4)
"""The kinds of column. A sparse one has no cells for zeros. Text has a cell for each term used."""

MOST_BINS = 256


class SortedColumns(NamedTuple):
    """The cells of a table, column after column, in ascending order with the missing ones last.

    No value is shared between two bins. A bin of twice `bin_size` or more holds one value,
    except that all the terms of a text are in one bin. A column's last bin holds its missing cells.
    Any other empty bin stands for the zeros of a sparse column.
    """

    rows: Array
    """The row of each cell."""
    keys: Array
    """Two neighbouring cells have the same key if and only if they have the same value."""
    kinds: Indices
    first_bins: Indices
    """Column j has the bins from `first_bins[j]` up to `first_bins[j + 1]`."""
    edges: Indices
    """Bin b has the cells from `edges[b]` up to `edges[b + 1]`."""
    bin_size: int
    row_bins: Array
    """Columns by rows: each cell's bin within its column. Sparse tables and nodes have none."""


@loop
def is_numeric(kind: int) -> bool:
    return kind <= SPARSE_NUMBER


@loop
def column_of(table: SortedColumns, column: int) -> tuple[int, Indices]:
    """The column's kind, and the edges of its bins."""
    first, end = table.first_bins[column], table.first_bins[column + 1]
    return table.kinds[column], table.edges[first : end + 1]


def sort_columns(
    features: Features, keeps_values: bool
) -> tuple[SortedColumns, Indices, dict[int, Floats]]:
    """The sorted columns, their `limits`, and by column the sorted values: all, or only terms."""
    count, height, kept = len(features.columns), len(features), {}
    is_sparse = isinstance(features, SparseFeatures)
    cells = len(features.rows) if isinstance(features, SparseFeatures) else count * height
    cells += sum(len(text.rows) - height for _, text in features.texts)
    rows, keys = np.empty(cells, np.uint32), np.zeros(cells, np.uint8)
    kinds, limits, end = np.empty(count, np.intp), np.empty((count, 4), np.intp), 0
    for column in features.columns:
        kinds[column.index], order, values = _sorted_cells(features, column)
        start, end = end, end + len(order)
        rows[start:end] = order
        (values[1:] != values[:-1]).cumsum(dtype=np.uint8, out=keys[start + 1 : end])
        positive, missing = start + values.searchsorted((0 if is_sparse else math.nan, math.nan))
        limits[column.index] = start, positive, missing, end
        if keeps_values or column.vocabulary is not None:
            kept[column.index] = values

    first_bins, edges = np.empty(count + 1, np.intp), room_for_edges(end, count)
    row_bins = np.zeros((0 if is_sparse else count, height), np.uint8)
    rows, keys = rows[:end], keys[:end]
    table = SortedColumns(rows, keys, kinds, first_bins, edges, bin_size(height), row_bins)
    run(_bin_cells_and_rows, end // 8, table, limits)
    return table, limits, kept


def _sorted_cells(features: Features, column: Column) -> tuple[int, Indices, Floats]:
    """A column's kind, and the rows and values of its cells in ascending order."""
    if column.vocabulary is not None:
        rows, terms = features.text(column).entries_to_search()
        return TEXT, rows, terms.astype(float)
    if isinstance(features, SparseFeatures):
        rows, values = features.entries(column.index)
        order = values.argsort()
        return SPARSE_NUMBER, rows.take(order), values.take(order)
    values = features.column_values(column.index)
    rows = np.fmin(values, math.inf).argsort()  # NumPy sorts far more slowly among NaNs.
    return NUMBER if column.is_numeric else CATEGORY, rows, values.take(rows)


def require_rows(weights: int, rows: int) -> None:
    """Compiled code does not check its indices, so a problem's size is checked beforehand."""
    if weights != rows:
        raise InputError(f"the learner was given {weights} weights for {rows} rows")


@loop
def bin_size(rows: int) -> int:
    """Smaller bins have tighter bounds, but there are more to work out. A column has under 256."""
    return max(16, int(math.sqrt(rows) / 2), rows // 250 + 1)


def room_for_edges(cells: int, columns: int) -> Indices:
    return np.empty(min(cells + 2 * columns, MOST_BINS * columns) + 1, np.intp)


@loop
def bin_cells(table: SortedColumns, limits: Indices) -> None:
    """Fill in `first_bins` and `edges`.

    A column's `limits` are its first cell, the place of any sparse zeros, its first missing cell
    and its end.
    """
    count = 0
    for column in range(len(table.kinds)):
        start, positive, missing = limits[column, 0], limits[column, 1], limits[column, 2]
        size = missing - start if table.kinds[column] == TEXT else table.bin_size
        table.first_bins[column] = count
        count = _add_bins(table, count, start, positive, size)
        if table.kinds[column] == SPARSE_NUMBER:
            table.edges[count] = positive
            count = _add_bins(table, count + 1, positive, missing, size)
        table.edges[count], table.edges[count + 1] = missing, limits[column, 3]
        count += 1
    table.first_bins[len(table.kinds)] = count


@loop
def _add_bins(table: SortedColumns, count: int, start: int, end: int, step: int) -> int:
    """Start a bin at every `step`-th cell, or rather at the first cell that has its value."""
    keys, first, last = table.keys, start, start
    for cell in range(start, end, max(step, 1)):
        if cell >= last:
            first, last = cell, cell + 1
            while first > start and keys[first - 1] == keys[cell]:
                first -= 1
            while last < end and keys[last] == keys[cell]:
                last += 1
            if first == start or table.edges[count - 1] != first:
                table.edges[count], count = first, count + 1
        elif table.edges[count - 1] == first and last < end:  # A long value gets its own bin.
            table.edges[count], count = last, count + 1
    return count


@loop
def _bin_cells_and_rows(table: SortedColumns, limits: Indices) -> None:
    bin_cells(table, limits)
    for column in range(len(table.row_bins)):
        _, edges = column_of(table, column)
        for bin_ in range(len(edges) - 1):
            for row in table.rows[edges[bin_] : edges[bin_ + 1]]:
                table.row_bins[column, row] = bin_
