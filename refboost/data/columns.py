"""Finds the kind of each column of a training table, and refuses whatever would be misread."""

import re
from collections.abc import Collection

import numpy as np
from attrs import evolve

from refboost.data.encoding import blank_table, encoded, entries_of, names_and_columns, text_of
from refboost.data.features import Column, Features, plain_numbers
from refboost.data.graphs import GraphFeatures, are_graphs
from refboost.data.sparse import SparseFeatures, is_sparse
from refboost.data.text import DEFAULT_NGRAMS, Vocabulary, as_documents, is_prose
from refboost.values import labelling, validation
from refboost.values.errors import InputError, shown
from refboost.values.immutable import Array, Floats, sealed

_NUMERAL = re.compile(r"\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*")
_HOW_TO_FIX = "convert the column to numbers, or list it in categorical="


def training_features(
    table: object,
    categorical: Collection[int | str] = (),
    text: Collection[int | str] = (),
    ngrams: int = DEFAULT_NGRAMS,
) -> Features:
    """Encode a table, finding the type of each column that is not listed as categories or text."""
    if are_graphs(table):
        if len(categorical) or len(text):
            raise InputError("graphs have no columns to list in categorical or text")
        return GraphFeatures.of(table)
    if not (len(categorical) or len(text)):
        if isinstance(table, SparseFeatures):
            return table
        if is_sparse(table):
            return SparseFeatures.of(table)
        if (values := plain_numbers(table)) is not None and values.size:
            return Features(values, tuple(map(Column, range(values.shape[1]))))
    names, sources = names_and_columns(table)
    if not sources:
        raise InputError("features has no columns")
    forced = _indices(categorical, names, len(sources))
    prose = _indices(text, names, len(sources))
    values = blank_table(sources, Column(0, names[0] if names else None))
    if not len(values):
        raise InputError("features has no rows")
    columns, texts = [], []
    for index, source in enumerate(sources):
        column = Column(index, names[index] if names else None)
        entries = entries_of(source, column, len(values))
        if entries.dtype.kind == "M":
            column = evolve(column, is_time=True)
        is_declared = index in forced or _declares_categories(source)
        if index in prose or (not is_declared and _holds_prose(entries)):
            vocabulary = Vocabulary.of(as_documents(entries, column.place), ngrams)
            column = evolve(column, vocabulary=vocabulary)
        elif is_declared or _holds_words(entries, column):
            categories = labelling.distinct(entries[~validation.missing(entries)], column.place)
            # As Python values, times would be dates, datetimes or integers according to their unit.
            listed = categories if entries.dtype.kind in "Mm" else categories.tolist()
            column = evolve(column, categories=tuple(listed))
        values[:, index] = encoded(entries, column)
        _refuse_merged(entries, values[:, index], column)
        columns.append(column)
        texts += text_of(entries, column)
    return Features(sealed(values), tuple(columns), tuple(texts))


def _indices(wanted: Collection[int | str], names: list[str] | None, count: int) -> set[int]:
    known: dict[int | str, int] = {index: index for index in range(count)}
    known.update({name: index for index, name in enumerate(names or ())})
    keys = [wanted] if isinstance(wanted, str) else list(wanted)
    if unknown := [key for key in keys if key not in known or isinstance(key, bool | np.bool_)]:
        raise InputError(f"features has no column {shown(unknown[0])}")
    return {known[key] for key in keys}


def _declares_categories(source: object) -> bool:
    """Whether this is a pandas or polars series of a categorical type."""
    return str(getattr(source, "dtype", "")).lower().startswith(("categor", "enum"))


def _holds_prose(entries: Array) -> bool:
    values = entries[~validation.missing(entries)].tolist() if entries.dtype.kind in "OUT" else []
    return all(isinstance(value, str) for value in values) and is_prose(values)


def _holds_words(entries: Array, column: Column) -> bool:
    """Whether a column holds categories. One that might be meant as numbers is refused."""
    if entries.dtype.kind not in "OUST":
        return False
    numbers = np.fromiter(map(validation.is_number, entries), dtype=bool, count=len(entries))
    present = ~validation.missing(entries)
    words = present & ~numbers
    if not words.any():
        return False
    if (present & numbers).any():
        validation.refuse_first(
            words, entries, column.place, f"stands among numbers; {_HOW_TO_FIX}"
        )
    numerals = np.array([isinstance(v, str) and bool(_NUMERAL.fullmatch(v)) for v in entries])
    if 2 * numerals.sum() > words.sum():
        validation.refuse_first(
            numerals, entries, column.place, f"is a number as text; {_HOW_TO_FIX}"
        )
    return True


def _refuse_merged(entries: Array, values: Floats, column: Column) -> None:
    """Raise if two different entries became one float, since no threshold could separate them."""
    narrow = entries.dtype.kind in "fb" and entries.itemsize <= 8
    small = entries.dtype.kind in "iu" and np.abs(values).max() < validation.EXACT_INTEGERS
    if narrow or small or not column.is_numeric:
        return
    rows = values.argsort(kind="stable")[: np.count_nonzero(~np.isnan(values))]
    first, second = rows[:-1], rows[1:]
    merged = (values[first] == values[second]) & (entries[first] != entries[second])
    if merged.any():
        one, other = first[merged][0], second[merged][0]
        raise InputError(
            f"{column.place}, rows {one} and {other} (counting from 0): {shown(entries[one])} and "
            f"{shown(entries[other])} are the same float64; subtract an offset from the column"
        )
