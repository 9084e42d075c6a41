"""Weka's ARFF files, dense or sparse, read by liac-arff."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import Any

import arff
import numpy as np
from numpy.typing import NDArray

from refboost.edges.tables.cells import quoted
from refboost.edges.tables.declared import Declared, check_size
from refboost.values.errors import InputError

_QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
_WORD = rf"""(?:{_QUOTED}|[^\s,{{}}'"%]++)"""
_ATTRIBUTE = re.compile(
    rf"@attribute\s+({_WORD})\s*(numeric|real|integer|string|{{\s*{_WORD}(?:\s*,\s*{_WORD})*+\s*}})",
    re.IGNORECASE,
)
_BEFORE_COMMENT = re.compile(rf"(?:{_QUOTED}|[^%])*+")
_BATCH_CELLS = 2**18


def is_arff(lines: Iterable[str]) -> bool:
    first = next(filter(None, map(_uncommented, lines)), "")
    return re.match(r"@relation\s", first, re.IGNORECASE) is not None


def read_arff(lines: Iterable[str]) -> Declared:
    """A cell that a sparse row leaves out is 0, or the first value of a nominal attribute."""
    filled = [(n, line) for n, line in enumerate(map(_uncommented, lines), 1) if line]
    marks = (place for place, (_, line) in enumerate(filled) if line.lower() == "@data")
    if (top := next(marks, len(filled))) >= len(filled) - 1:
        raise InputError("there are no rows of data under a line that says @data")
    header = ["@relation r", *(_attribute(*each) for each in filled[1:top]), "@data"]
    body = filled[top + 1 :]
    check_size(len(body), top - 1)
    try:
        decoded = arff.load([*header, *(line for _, line in body)], return_type=arff.DENSE_GEN)
    except (arff.ArffException, ValueError) as error:
        raise InputError("the header needs attributes, each with a name of its own") from error

    names, types = zip(*decoded["attributes"], strict=True)
    starts = [number for number, _ in body]
    pieces: list[list[NDArray[Any]]] = [[] for _ in names]
    size = max(1, _BATCH_CELLS // len(names))
    for first in range(0, len(body), size):
        rows = [_row(decoded["data"], *each, len(names)) for each in body[first : first + size]]
        for piece, kind, cells in zip(pieces, types, zip(*rows, strict=True), strict=True):
            piece.append(np.array(cells, dtype=float if kind == "NUMERIC" else object))
    columns = {name: np.concatenate(piece) for name, piece in zip(names, pieces, strict=True)}
    _check_finite(columns, starts)
    nominal = (name for name, kind in zip(names, types, strict=True) if isinstance(kind, list))
    return Declared("ARFF", columns, starts, frozenset(nominal))


def _uncommented(line: str) -> str:
    found = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (found[0] if found else line).strip()


def _attribute(number: int, line: str) -> str:
    """The declaration as the library needs it. It would cut `integer` values to whole numbers,
    which Weka does not, and take exponential time over a faulty list of values."""
    if not (found := _ATTRIBUTE.fullmatch(line)):
        raise InputError(
            f"line {number}, {quoted([line])}: write @attribute, a name, and numeric, string or "
            "{a,b,c}, with quotes around words that hold spaces; declare a date as a string"
        )
    name, kind = found.groups()
    return f"@attribute {name} {'numeric' if kind.lower() in ('real', 'integer') else kind}"


def _row(rows: Any, number: int, line: str, width: int) -> Any:
    if "\0" in line:
        raise InputError(f"line {number} holds a zero byte")
    try:
        return next(rows)
    except arff.BadNumericalValue:
        fault = "a numeric attribute's value is not a number; write it like -12.5, or ? if missing"
    except arff.BadNominalValue:
        fault = "a value is not among those that its @attribute lists"
    except (arff.ArffException, ValueError, csv.Error):
        fault = f"it needs {width} values between commas, quoted if they hold spaces, and no weight"
    raise InputError(f"line {number}, {quoted([line])}: {fault}")


def _check_finite(columns: dict[str, NDArray[Any]], lines: Sequence[int]) -> None:
    for name, values in columns.items():
        for row in np.flatnonzero(np.isinf(values)) if values.dtype == float else ():
            raise InputError(f"line {lines[int(row)]}, column {name!r}: the number is not finite")
