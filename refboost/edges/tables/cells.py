"""One column as it is spelled in the file, and what its cells look like."""

import re
from collections.abc import Collection, Sequence
from itertools import compress, filterfalse

from attrs import frozen

from refboost.values.errors import InputError

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"})
# These can name a category, but among numbers they can only mean that there is none.
MISSING_AMONG_NUMBERS = MISSING | {
    *("-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "\\N", "n.a.", "N.A.", "NAN", "Null"),
    *("na", "Na", "N/a", "None", "none", "NONE", "missing", "Missing", "MISSING"),
}

TRUTHS = {"yes": True, "true": True, "no": False, "false": False}
_ONES = str.maketrans("23456789", "11111111")

# Wider than what is read as a number: also 12 kg, $5, 40%, <3, (7), 1.2e, -inf.
_NUMBER_LIKE = re.compile(
    r"""(?!\d+(?:st|nd|rd|th)$) (?!\d{1,2}\.\d{1,2}\.\d{2,4}$)     # not 1st, not a date
    [-+\u2212(<>=~\u2264\u2265'$\u20ac\xa3\xa5\s]* (?:(?:USD|EUR|GBP|CHF|R\$|kr\.?)\s?-?)?
    (?: [.,]?\d(?:[.,'\u2019_\s]?\d)*\.? (?:e[-+\u2212]?\d+)? (?:\s?[^\d\s]{1,12}[23]?)?
      | inf | infinity | \u221e )""",
    re.VERBOSE | re.IGNORECASE,
)


def looks_like_number(cell: str) -> bool:
    """Whether a person would take the cell for a quantity."""
    return _NUMBER_LIKE.fullmatch(cell) is not None


def shapes(packed: str) -> list[str]:
    """The cells with 1 for every digit but 0. A column has few shapes, so each is matched once."""
    return packed.translate(_ONES).split("\0")


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether half the filled cells, or over half the distinct ones, look like numbers."""
    filled = [cell for cell in cells if cell not in MISSING_AMONG_NUMBERS]
    distinct = set(filled)
    forms = shapes("\0".join(distinct))
    doubtful = {form for form in set(forms) if not looks_like_number(form)}
    # A digit can matter in a unit, as in 5 m2.
    unclear = compress(distinct, map(doubtful.__contains__, forms))
    words = set(filterfalse(looks_like_number, unclear))
    return bool(filled) and (
        2 * len(words) < len(distinct) or 2 * sum(cell in words for cell in filled) <= len(filled)
    )


def quoted(names: Collection[str]) -> str:
    """The first few names or cells, for a message."""
    shown = ", ".join(repr(name[:40]) for name in list(names)[:12])
    return shown if len(names) <= 12 else f"{shown} and {len(names) - 12} more"


@frozen
class Spelled:
    """A column's cells, joined by zero bytes: a string each would take many times the memory."""

    name: str
    packed: str
    lines: Sequence[int]

    def cells(self) -> list[str]:
        """The cells from top to bottom."""
        return self.packed.split("\0")

    def refusal(self, cell: str, problem: str) -> InputError:
        """An error that points at the first place where `cell` stands."""
        line = self.lines[self.cells().index(cell)]
        return InputError(f"line {line}, column {self.name!r}: {quoted([cell])} {problem}")
