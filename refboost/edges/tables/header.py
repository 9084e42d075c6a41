"""Where the table starts, and whether its first row names the columns."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

from refboost.edges.tables.cells import (
    MISSING_AMONG_NUMBERS,
    looks_like_number,
    mostly_numbers,
    quoted,
)
from refboost.edges.tables.records import Record
from refboost.values.errors import InputError

_MOST_TITLE_ROWS = 30


def usual_width(sample: Sequence[Record]) -> int:
    """The commonest number of cells in a row. One-cell rows are titles and have no say."""
    widths = Counter(len(record.cells) for record in sample if len(record.cells) > 1)
    if not widths:
        raise InputError(
            "there is only one column, but a table needs a feature and a label; "
            "separate them by commas, semicolons or tabs"
        )
    return widths.most_common(1)[0][0]


def count_titles(sample: Sequence[Record], width: int) -> int:
    """How many rows stand above the table. A row that could be data is never one of them."""
    for count, record in enumerate(sample[: min(_MOST_TITLE_ROWS, len(sample) - 1)]):
        if not _is_title(record, sample[count + 1 :], width):
            return count
    return 0


def _is_title(record: Record, below: Sequence[Record], width: int) -> bool:
    first, *rest = record.cells
    if not rest:
        return not looks_like_number(first)
    if len(record.cells) == width and all(record.cells):
        # As wide as the table, so only an empty line and then a header mark it as a title.
        apart = below[0].line > record.line + 1 and not any("\n" in cell for cell in record.cells)
        evenly = len(below) < 2 or below[1].line > below[0].line + 1
        return apart and not evenly and _has_names(below[0].cells, below[1:], width) is True
    if first.startswith("#") and len(record.cells) != width:
        return True
    # Anything else is a title only if a header follows it.
    for place, later in enumerate(below[:_MOST_TITLE_ROWS]):
        fuller = _filled(later) > _filled(record) or len(record.cells) > width == _filled(later)
        if fuller and len(later.cells) >= width - 1 and _filled(later) > width // 2:
            return _has_names(later.cells, below[place + 1 :], width) is True
    return False


def _filled(record: Record) -> int:
    return sum(map(bool, record.cells))


def has_header(table: Sequence[Record], width: int, expected: Collection[str]) -> bool:
    """Whether the first row is names. `expected` holds the training file's, if there is one."""
    top, *body = table
    if expected and set(expected) <= set(top.cells):
        return True
    verdict = _has_names(top.cells, body, width)
    if verdict is None:
        raise InputError(
            f"line {top.line} ({quoted(top.cells)}) may be column names or data; "
            "give --header or --no-header"
        )
    if verdict and body and _is_second_header(body, width):
        raise InputError(
            f"line {body[0].line} ({quoted(body[0].cells)}) looks like column names, as does line "
            f"{top.line}; remove the line that is not the header, or give --header if line "
            f"{body[0].line} is data"
        )
    return verdict


def _is_second_header(body: Sequence[Record], width: int) -> bool:
    """Whether the first row of data is only names, and none of them stands below it."""
    first, *rest = body
    columns = list(zip(*(r.cells for r in rest if len(r.cells) == width), strict=True))
    return (
        len(first.cells) == len(columns)
        and all(cell.isidentifier() for cell in first.cells)
        and not any(cell in column for cell, column in zip(first.cells, columns, strict=True))
        and 2 * len(set(columns[-1])) <= len(columns[-1])
    )


def _has_names(top: list[str], body: Sequence[Record], width: int) -> bool | None:
    """Compare each top cell with the column under it. None means that the columns disagree."""
    top = [""] * (width - len(top)) + top
    rows = [record.cells for record in body if len(record.cells) == width and record.cells != top]
    counting = [str(place) for place in range(width)]  # pandas' names for an array's columns
    if top == ["", *counting[:-1]]:
        return True
    if top == counting or (top[:-1] == counting[:-1] and width > 3):
        return None if looks_like_number(top[-1]) else True

    word_over_numbers = number_over_numbers = seen_again = never_again = like_a_name = False
    for cell, column in zip(top, zip(*rows, strict=True), strict=False):
        if cell in MISSING_AMONG_NUMBERS:
            continue
        if mostly_numbers(column):
            number_over_numbers |= looks_like_number(cell)
            word_over_numbers |= not looks_like_number(cell)
        elif cell in column:
            seen_again = True
        else:
            never_again |= 2 * len(set(column)) <= len(column)
            like_a_name |= cell.isidentifier()

    if word_over_numbers:
        return True if not number_over_numbers or (never_again and not seen_again) else None
    if number_over_numbers:
        return None if never_again or _is_a_scale(top) else False
    if seen_again:  # the header text,spam stands over labels that are spam or ham
        return None if never_again or like_a_name else False
    return not any(map(looks_like_number, top))


def _is_a_scale(top: list[str]) -> bool:
    """Whether the row rises in equal steps, as years or wavelengths do when they name columns."""
    numbers = [int(cell) for cell in top if cell.isdecimal() and len(cell) < 10]
    steps = {after - before for before, after in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0 and (len(numbers) > 2 or 1800 < numbers[0] < 2200)
