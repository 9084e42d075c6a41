"""When two spellings are one class or category, within a file and between two files."""

import re
import shlex
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

from refboost.edges.tables.cells import TRUTHS, Spelled

_NUMERAL = re.compile(r"[-+]?(0|[1-9][0-9]{0,14})(\.[0-9]+([eE][-+][0-9]{2})?)?")
_PERHAPS_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


def respelling(
    cells: Collection[str], decimal: str | None, training: Collection[str]
) -> dict[str, str]:
    """One spelling for each of the distinct `cells`: the training file's, or else the first."""
    plain = {cell: _whole(cell, decimal) or cell for cell in cells}
    first = {_meaning(value): value for value in reversed([*training, *plain.values()])}
    chosen = {cell: first[_meaning(value)] for cell, value in plain.items()}
    # A file that has both a and A tells them apart. Otherwise, case is how each file was saved.
    if training and not alike(set(chosen.values())) and not alike(training):
        known = {loosely(value): value for value in training}
        return {cell: known.get(loosely(value), value) for cell, value in chosen.items()}
    return chosen


def alike(values: Iterable[str]) -> tuple[str, ...]:
    """The first two values that differ only in letter case, letter width or a final full stop."""
    first: dict[str, str] = {}
    for value in values:
        if first.setdefault(key := loosely(value), value) != value:
            return first[key], value
    return ()


def refuse_alike(column: Spelled, values: list[str | None]) -> None:
    """Spam beside spam is likely a slip, but AA beside Aa is not, and only the user knows."""
    if pair := alike(filter(None, dict.fromkeys(values))):
        raise column.refusal(
            column.cells()[values.index(pair[1])],
            f"may be {pair[0]!r} or something else; spell them alike, or give "
            f"--categorical {shlex.quote(column.name)} to keep them apart",
        )


def _whole(cell: str, decimal: str | None) -> str | None:
    """1 for +1, 1.0 and 1.0e+00. Not for 01, which is a code."""
    if decimal is None and _PERHAPS_THOUSANDS.fullmatch(cell):
        return None
    numeral = cell if decimal == "." else cell.replace(",", ".")
    if not _NUMERAL.fullmatch(numeral) or (decimal == "," and "." in cell):
        return None
    number = Decimal(numeral)
    return str(int(number)) if abs(number) < 10**15 and number == int(number) else None


def _meaning(value: str) -> str:
    """Equal for spellings that nobody uses for different things."""
    text = " ".join(unicodedata.normalize("NFC", value).split())
    return text.lower() if text.lower() in TRUTHS else text


def loosely(value: str) -> str:
    """Equal for spellings that may or may not mean the same."""
    return unicodedata.normalize("NFKC", _meaning(value)).casefold().rstrip(".")
