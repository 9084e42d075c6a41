"""LETOR and SVMlight files: `grade qid:query index:value ... # comment` on each line."""

import math
import re
from array import array
from collections.abc import Collection, Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from refboost.edges.tables.cells import quoted
from refboost.edges.tables.declared import Declared, check_size
from refboost.values.errors import InputError

LABEL, QUERY = "label", "qid"
_NUMBER = r"[-+]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]++)?"
_ENTRY = re.compile(rf"([0-9]{{1,10}}):({_NUMBER}|NULL|NaN|nan)")
# Without a query the whole line must fit, since a row of a table may start with `3 12:30`.
_FIRST_LINE = re.compile(rf"\S++\s+qid:.*|{_NUMBER}(?:\s+{_ENTRY.pattern})++")


def is_letor(lines: Iterable[str]) -> bool:
    rows = (line for line in map(_uncommented, lines) if line)
    # A row whose features are all 0 is a bare label, which shows nothing.
    telling = next((row for row in rows if not re.fullmatch(_NUMBER, row)), "")
    return _FIRST_LINE.fullmatch(telling) is not None


def read_letor(lines: Iterable[str], expected: Collection[str]) -> Declared:
    """Index 7 becomes the column `f7`, which is 0 where a row leaves it out.

    The columns are the indices that occur, or else the training file's `expected` ones: an index
    that is 0 on every training row cannot matter to a model.
    """
    starts, grades, queries, sizes = [], [], [], []
    indices, values = array("q"), array("d")
    for number, line in enumerate(lines, 1):
        if not (words := _uncommented(line).split()):
            continue
        try:
            grade, query, entries = _row(words)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
        starts.append(number)
        grades.append(grade)
        queries.append(query)
        sizes.append(len(entries))
        indices.extend(entries)
        values.extend(entries.values())
    if any(queries) and not all(queries):
        raise InputError(f"line {starts[queries.index(None)]} has no qid:, but other lines do")

    known = [int(name[1:]) for name in expected if re.fullmatch(r"f[0-9]{1,10}", name)]
    columns = _dense(np.asarray(indices), np.asarray(values), sizes, known)
    if any(queries):
        columns[QUERY] = np.array(queries, dtype=object)
    columns[LABEL] = np.array(grades)
    return Declared("LETOR", columns, starts, frozenset([QUERY]), QUERY if any(queries) else None)


def _uncommented(line: str) -> str:
    return line.partition("#")[0].strip()


def _row(words: list[str]) -> tuple[float, str | None, dict[int, float]]:
    grade, *rest = words
    if not re.fullmatch(_NUMBER, grade) or math.isinf(float(grade)):
        raise InputError(f"{quoted([grade])} is not a grade; start the line with a number")
    query = rest.pop(0)[4:] if rest and re.match("qid:.", rest[0]) else None
    entries: dict[int, float] = {}
    for word in rest:
        if not (found := _ENTRY.fullmatch(word)):
            raise InputError(
                f"{quoted([word])} is not like 12:0.5, an index of at most 10 digits and a number"
            )
        index, value = int(found[1]), float(found[2].replace("NULL", "nan"))
        if index in entries or math.isinf(value):
            fault = "repeats an index" if index in entries else "is too large for float64"
            raise InputError(f"{quoted([word])} {fault}")
        entries[index] = value
    return float(grade), query, entries


def _dense(
    indices: NDArray[Any], values: NDArray[Any], sizes: list[int], known: list[int]
) -> dict[str, NDArray[Any]]:
    wanted = np.unique(known or indices)
    check_size(len(sizes), len(wanted))
    rows, kept = np.arange(len(sizes)).repeat(sizes), np.isin(indices, wanted)
    table = np.zeros((len(wanted), len(sizes)))
    table[wanted.searchsorted(indices[kept]), rows[kept]] = values[kept]
    return {f"f{index}": column for index, column in zip(wanted, table, strict=True)}
