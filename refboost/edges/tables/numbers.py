"""Numbers as people spell them: the decimal mark, groups of thousands, and float64's limits."""

import re
from collections.abc import Sequence
from itertools import filterfalse, islice

import numpy as np
from numpy.typing import NDArray

from refboost.edges.tables.cells import MISSING_AMONG_NUMBERS, Spelled, shapes
from refboost.values.errors import InputError

MARKS = {".": "point", ",": "comma"}
_OTHER = {".": ",", ",": "."}
_GROUPERS = " '\u2019\xa0\u202f\u2009"
_SIGN = "[-+\u2212]?"
_EXPONENT = f"(?:[eE]{_SIGN}[0-9]+)?"
_LARGEST_EXACT = 2**53
_VOTES_PER_COLUMN = 100
_NAN_IF_MISSING = dict.fromkeys(MISSING_AMONG_NUMBERS, "nan")


def _number(mark: str) -> str:
    plain = f"(?:[0-9]+(?:[{mark}][0-9]*)?|[{mark}][0-9]+){_EXPONENT}"
    grouped = f"[1-9][0-9]{{0,2}}(?:[{_OTHER[mark]}{_GROUPERS}][0-9]{{3}})+(?:[{mark}][0-9]*)?"
    return f"{_SIGN}(?:{plain}|{grouped})"


def _two_ways(mark: str) -> str:
    """Like 1.234, where the mark may be the decimal one or may group thousands."""
    return f"{_SIGN}[1-9][0-9]{{0,2}}[{mark}][0-9]{{3}}"


def _find(pattern: str, column: Spelled, count: int = 1) -> list[str]:
    """The first cells that match the pattern."""
    found = re.finditer(f"\0({pattern})(?=\0)", f"\0{column.packed}\0")
    return [match[1] for match in islice(found, count)]


def decimal_mark(columns: Sequence[Spelled], separator: str, known: str | None) -> str:
    """The mark shown by the cells that can be read in only one way, or else the `known` one."""
    if separator != ";" and known != "," and not any("," in column.packed for column in columns):
        return "."
    votes = {
        mark: sum(
            len(_find(f"(?!{_number(other)}\0){_number(mark)}", column, _VOTES_PER_COLUMN))
            for column in columns
            if "." in column.packed or "," in column.packed
        )
        for mark, other in _OTHER.items()
    }
    if any(votes.values()):
        return max(votes, key=lambda mark: votes[mark])
    if known:
        return known
    for mark in ",.":
        for column in columns:
            for cell in _find(_two_ways(mark), column):
                raise column.refusal(
                    cell,
                    f"may be {cell.replace(',', '.')} or {cell.replace(mark, '')}; give "
                    f"--decimal {mark} for the first or --decimal {_OTHER[mark]} for the second",
                )
    return "."


def read_numbers(column: Spelled, mark: str, otherwise: str) -> NDArray[np.float64]:
    """The column as float64, NaN where missing. `otherwise` is the advice if it is not numbers."""
    cells = column.cells()
    forms = shapes(column.packed)
    if wrong := set(
        filterfalse(re.compile(_number(mark)).fullmatch, {*forms} - MISSING_AMONG_NUMBERS)
    ):
        cell = next(cell for cell, form in zip(cells, forms, strict=True) if form in wrong)
        raise _not_a_number(column, cell, mark, otherwise)
    del forms
    if _OTHER[mark] in column.packed and (decimals := _find(_two_ways(mark), column)):
        for cell in _find(_two_ways(_OTHER[mark]), column):
            raise column.refusal(
                cell,
                f"may be thousands or a mistyped decimal, since the column also has "
                f"{decimals[0]!r}; write it without {_OTHER[mark]!r}",
            )

    plain = column.packed
    for grouper in _OTHER[mark] + _GROUPERS:
        plain = plain.replace(grouper, "")
    spellings = plain.replace(mark, ".").replace("\u2212", "-").split("\0")
    values = np.fromiter(map(float, map(_NAN_IF_MISSING.get, cells, spellings)), np.float64)
    for row in np.flatnonzero(np.abs(values) >= _LARGEST_EXACT):
        if np.isinf(values[row]):
            raise column.refusal(cells[row], "is too large for float64; rescale the column")
        digits = spellings[row].lstrip("+-0")
        if digits.isdigit() and int(digits) > _LARGEST_EXACT:
            raise column.refusal(
                cells[row],
                "is an integer beyond 2**53, where float64 merges neighbours; "
                f"shift or remove the column{otherwise}",
            )
    return values


def _not_a_number(column: Spelled, cell: str, mark: str, otherwise: str) -> InputError:
    if re.fullmatch(f"{_SIGN}(inf|infinity|\u221e)", cell, re.IGNORECASE):
        problem = "is infinite; write a finite number, or leave the cell empty"
    elif re.fullmatch(_number(_OTHER[mark]), cell):
        problem = (
            f"is not a number with a decimal {MARKS[mark]}; use one mark throughout "
            f"(--decimal {_OTHER[mark]} chooses the other)"
        )
    else:
        problem = f"is not a number; write it like -12{mark}5, without a unit, % or $"
    return column.refusal(cell, problem + otherwise)
