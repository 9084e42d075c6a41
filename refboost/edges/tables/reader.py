"""Reading a table: each column gets a kind, then its values."""

import shlex
import unicodedata
from collections.abc import Collection
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refboost.edges.files import FilePath, read_bytes
from refboost.edges.tables.cells import (
    MISSING,
    MISSING_AMONG_NUMBERS,
    Spelled,
    mostly_numbers,
    quoted,
)
from refboost.edges.tables.layout import Layout, lay_out
from refboost.edges.tables.numbers import MARKS, decimal_mark, read_numbers
from refboost.edges.tables.records import ENCODINGS, SEPARATORS, Source, open_source, records
from refboost.edges.tables.table import Kind, Table
from refboost.values.errors import InputError

SIZE_LIMIT = 1 << 30
_SAMPLE_CHARACTERS = 5_000


def read_table(
    path: FilePath,
    *,
    like: Table | None = None,
    label: str | None = None,
    categorical: Collection[str] = (),
    text: Collection[str] = (),
    header: bool | None = None,
    decimal: str | None = None,
) -> Table:
    """Read a delimited text file. The label is the last column unless it is named.

    With `like`, the columns are matched by name, and take that table's order, kinds and label.
    `header` and `decimal` ("." or ",") settle what the cells leave open.
    """
    if decimal not in (None, *MARKS):
        raise InputError(f"--decimal takes . or , but got {decimal!r}")
    data = read_bytes(path, SIZE_LIMIT)
    try:
        source = open_source(data)
        layout = lay_out(records(source), header, like.columns if like else ())
        spelled = {column.name: column for column in layout.columns}
        kinds = _matched(spelled, like) if like else _kinds(layout, label, categorical, text)
        label = next(name for name, kind in kinds.items() if kind == "label")
        any_spelling = label in categorical or bool(like and MISSING & set(like.labels))
        _check_labels(spelled[label], any_spelling)

        # A mark is a fact about the file, so only a training file of the same dialect lends one.
        lent = like.decimal if like and like.separator == source.separator else None
        numbers = [spelled[name] for name, kind in kinds.items() if kind == "number"]
        if decimal is None and any("." in c.packed or "," in c.packed for c in numbers):
            targets = [spelled[label]] if _starts_with_numbers(spelled[label]) else []
            decimal = decimal_mark([*numbers, *targets], source.separator, lent)
        columns = {name: _values(spelled[name], kind, decimal) for name, kind in kinds.items()}
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return Table(
        path=str(path),
        columns=MappingProxyType(columns),
        kinds=MappingProxyType(kinds),
        label=label,
        lines=tuple(spelled[label].lines),
        separator=source.separator,
        decimal=decimal,
        description=_describe(source, layout, decimal, kinds, columns),
    )


def _kinds(
    layout: Layout, label: str | None, categorical: Collection[str], text: Collection[str]
) -> dict[str, Kind]:
    names = [column.name for column in layout.columns]
    if label in layout.repeated_names:
        raise InputError(f"the label {label!r} names several columns; rename all but one")
    label = names[-1] if label is None else label
    for name in (label, *categorical, *text):
        if name not in names:
            raise InputError(f"there is no column {name!r}; the columns are {quoted(names)}")
    for name in text:
        if name == label or name in categorical:
            raise InputError(f"column {name!r} cannot be text and also the label or categories")
    given: dict[str, Kind] = dict.fromkeys(categorical, "category")
    given.update(dict.fromkeys(text, "text"))
    given[label] = "label"
    return {column.name: given.get(column.name) or _kind(column) for column in layout.columns}


def _kind(column: Spelled) -> Kind:
    """A column that starts with numbers, or is mostly numbers, must be numbers throughout."""
    if _starts_with_numbers(column):
        return "number"
    cells = column.cells()
    empty = MISSING_AMONG_NUMBERS.issuperset(cells) and len(set(cells) - MISSING) < 2
    return "number" if empty or mostly_numbers(cells) else "category"


def _starts_with_numbers(column: Spelled) -> bool:
    cells = column.packed[:_SAMPLE_CHARACTERS].split("\0")
    return mostly_numbers(cells[:-1] if len(column.packed) > _SAMPLE_CHARACTERS else cells)


def _matched(names: Collection[str], like: Table) -> dict[str, Kind]:
    absent = [name for name in like.columns if name not in names]
    extra = [name for name in names if name not in like.columns]
    if absent or extra:
        faults = [f"{w} {quoted(n)}" for w, n in (("lacks", absent), ("adds", extra)) if n]
        raise InputError(
            f"against {like.path}, it {' and '.join(faults)}; give both the same column names"
        )
    return dict(like.kinds)


def _check_labels(column: Spelled, any_spelling: bool) -> None:
    for cell in column.cells():
        if not cell:
            raise column.refusal(cell, "is an empty label; fill it in or remove the row")
        if cell in MISSING and not any_spelling:
            raise column.refusal(
                cell,
                "may be a missing label or a class; remove the row, or give "
                f"--categorical {shlex.quote(column.name)} if it is a class",
            )


def _values(column: Spelled, kind: Kind, decimal: str | None) -> NDArray[Any]:
    values: NDArray[Any]
    if kind == "number":
        advice = f", or give --categorical {shlex.quote(column.name)} to read it as categories"
        values = read_numbers(column, decimal or ".", advice)
    else:
        # Equal cells share one string.
        shared: dict[str, str | None] = dict.fromkeys(MISSING if kind == "category" else [""])
        values = np.array([shared.setdefault(cell, cell) for cell in column.cells()], dtype=object)
    values.flags.writeable = False
    return values


def _describe(
    source: Source,
    layout: Layout,
    decimal: str | None,
    kinds: dict[str, Kind],
    columns: dict[str, NDArray[Any]],
) -> tuple[str, ...]:
    mark = f", with a decimal {MARKS[decimal]}" if decimal else ""
    lines = [
        f"Read as {ENCODINGS[source.encoding]}, separated by {SEPARATORS[source.separator]}{mark}.",
        *layout.description,
        f"Rows: {len(layout.columns[0].lines):,}. "
        f"Number columns: {list(kinds.values()).count('number')}.",
    ]
    for kind, heading in (("category", "Categories"), ("text", "Text"), ("label", "Label")):
        if names := [name for name in kinds if kinds[name] == kind]:
            lines.append(f"{heading}: {quoted(names)}.")
    for name in (name for name, kind in kinds.items() if kind in ("category", "label")):
        if alike := _alike(columns[name]):
            lines.append(f"In {name!r}, {quoted(alike)} are kept apart, though they look alike.")
    missing = {
        name: int(np.isnan(values).sum()) if kinds[name] == "number" else list(values).count(None)
        for name, values in columns.items()
    }
    if names := [name for name, count in missing.items() if count]:
        lines.append(f"Missing cells: {sum(missing.values()):,}, in {quoted(names)}.")
    return tuple(lines)


def _alike(values: NDArray[Any]) -> tuple[str, ...]:
    """The first two values that differ only in letter case, spacing or a final full stop."""
    first: dict[str, str] = {}
    for value in filter(None, dict.fromkeys(values)):
        key = " ".join(unicodedata.normalize("NFKC", value).casefold().split()).rstrip(".")
        if first.setdefault(key, value) != value:
            return first[key], value
    return ()
