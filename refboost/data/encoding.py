"""From a caller's table to `Features`, given what kind each column is."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set
from datetime import date, timedelta
from typing import Any

import numpy as np

from refboost.data.features import Column, Features
from refboost.data.graphs import GraphColumn, GraphFeatures, are_graphs
from refboost.data.sparse import SparseFeatures, is_sparse
from refboost.data.text import Text, as_documents
from refboost.values import labelling, validation
from refboost.values.errors import InputError, row_name, shown
from refboost.values.immutable import Array, Floats, sealed

_TIMES = (((date, np.datetime64), "datetime64"), ((timedelta, np.timedelta64), "timedelta64"))


def features_like(table: object, columns: tuple[Column, ...]) -> Features:
    """Encode a table with a model's columns: by name if both have names, else by position."""
    if columns and isinstance(columns[0], GraphColumn):
        return GraphFeatures.of(table)
    if are_graphs(table):
        raise InputError("features holds graphs, but the model was fitted to a table")
    if is_sparse(table) and all(column.is_numeric for column in columns):
        return SparseFeatures.of(table, columns)
    if isinstance(table, Sequence) and not table:
        table = np.empty((0, len(columns)))
    sources = matched_columns(table, columns)
    values = blank_table(sources, columns[0])
    texts = []
    for column, source in zip(columns, sources, strict=True):
        entries = entries_of(source, column, len(values))
        values[:, column.index] = encoded(entries, column)
        texts += text_of(entries, column)
    return Features(sealed(values), columns, tuple(texts))


def matched_columns(table: object, columns: tuple[Column, ...]) -> list[Any]:
    names, sources = names_and_columns(table)
    if names and columns[0].name is not None:
        by_name = dict(zip(names, sources, strict=True))
        if absent := [column.place for column in columns if column.name not in by_name]:
            raise InputError(f"features lacks {absent[0]}, which the model was fitted with")
        sources = [by_name[str(column.name)] for column in columns]
    if len(sources) != len(columns):
        raise InputError(
            f"features has {len(sources)} columns, but the model was fitted with {len(columns)}"
        )
    return sources


def text_of(entries: Array, column: Column) -> list[tuple[int, Text]]:
    if column.vocabulary is None:
        return []
    return [(column.index, Text.of(as_documents(entries, column.place), column.vocabulary))]


def names_and_columns(table: Any) -> tuple[list[str] | None, list[Any]]:
    """The names of a table's columns, if it has any, and the columns."""
    if isinstance(table, Features):
        names = [column.name for column in table.columns if column.name is not None]
        return names or None, list(table.as_given().T)
    if isinstance(table, Mapping) or hasattr(table, "columns"):
        keys = list(table if isinstance(table, Mapping) else table.columns)
        names = [str(key) for key in keys]
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise InputError(f"features has two columns named {repeated[0]!r}")
        return names, [table[key] for key in keys]
    if is_sparse(table):
        return None, list(SparseFeatures.of(table).values.T)
    if hasattr(table, "toarray"):
        raise InputError("features is a sparse matrix; pass features.toarray()")
    if hasattr(table, "__array__"):
        array = validation.unmasked(table)
        if array.ndim != 2:
            raise InputError(f"features must be rows by columns, but its shape is {array.shape}")
        return None, list(array.T)
    if isinstance(table, str | bytes) or not isinstance(table, Iterable):
        raise InputError(f"features must be a table of rows, not {shown(table)}")
    return None, list(zip(*_even_rows(list(table)), strict=True))


def _even_rows(rows: list[Any]) -> list[Any]:
    if not rows:
        raise InputError("features has no rows")
    for index, row in enumerate(rows):
        if isinstance(row, str | bytes | Mapping | Set) or not isinstance(row, Collection):
            raise InputError(f"features, {row_name(index)}: {shown(row)} is not a list of values")
        if len(row) != len(rows[0]):
            raise InputError(
                f"features, {row_name(index)}: it has {len(row)} values, row 0 has {len(rows[0])}"
            )
    return rows


def blank_table(sources: list[object], first: Column) -> Floats:
    return np.empty((len(validation.as_column(sources[0], first.place)), len(sources)), order="F")


def entries_of(source: object, column: Column, rows: int) -> Array:
    entries = validation.as_column(source, column.place)
    if len(entries) != rows:
        raise InputError(f"{column.place} has {len(entries)} rows, but the first column has {rows}")
    if entries.dtype == object:
        absent = validation.missing(entries)
        for kinds, dtype in _TIMES:
            if not absent.all() and all(isinstance(value, kinds) for value in entries[~absent]):
                return np.array(list(map(in_utc, np.where(absent, np.array(None), entries))), dtype)
    return entries


def in_utc(moment: Any) -> Any:
    """A date or a time, moved to UTC if it has a time zone."""
    if getattr(moment, "tzinfo", None) is not None:
        moment = moment.replace(tzinfo=None) - moment.utcoffset()
    # NumPy would drop the nanoseconds of a pandas time.
    return moment.to_numpy() if hasattr(moment, "to_numpy") else moment


def encoded(entries: Array, column: Column) -> Floats:
    if column.vocabulary is not None:
        return np.zeros(len(entries))
    if column.categories is not None:
        return _category_codes(entries, column.categories, column.place)
    if entries.dtype.kind in "Mm":
        elapsed = entries - np.datetime64(0, "s") if entries.dtype.kind == "M" else entries
        return np.asarray(elapsed / np.timedelta64(1, "s"))
    validation.require_numbers(entries, column.place)
    if entries.dtype.kind in "biuf":
        values = entries.astype(float)
    else:
        values = np.array(
            list(map(validation.as_float, np.where(validation.missing(entries), np.nan, entries)))
        )
    validation.refuse_first(np.isinf(values), entries, column.place, "is not a finite float64")
    return values


def _category_codes(entries: Array, categories: tuple[object, ...], place: str) -> Floats:
    codes = labelling.positions(entries, validation.as_column(categories, place))
    absent = validation.missing(entries)
    # A new category is fine, but 1 where the model knows "1" would silently match nothing.
    kinds = set(map(validation.is_number, categories))
    strangers = np.zeros(len(entries), dtype=bool)
    unknown = (codes < 0) & ~absent
    strangers[unknown] = [
        bool(kinds) and validation.is_number(v) not in kinds for v in entries[unknown]
    ]
    complaint = f"is of another type than the column's categories {shown(categories)}"
    validation.refuse_first(strangers, entries, place, complaint)
    return np.where(absent, np.nan, codes)
