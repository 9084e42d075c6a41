"""Where the table starts, and whether its first row names the columns."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from refboost.edges.tables.cells import (
    MISSING,
    MISSING_AMONG_NUMBERS,
    TRUTHS,
    looks_like_number,
    mostly_numbers,
    quoted,
)
from refboost.edges.tables.records import Record
from refboost.edges.tables.table import Table
from refboost.values.errors import InputError

_MOST_TITLE_ROWS = 30
_FEWEST_TO_COMPARE = 4
_USUAL_NAMES = {"class", "label", "target", "category", "outcome", "response", "text", "message"}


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


def has_header(table: Sequence[Record], width: int, like: Table | None) -> bool:
    """Whether the first row is names. `like` is the training file, if there is one."""
    top, *body = table
    if like and set(like.columns) <= set(top.cells):
        return True
    verdict = _has_names(top.cells, body, width)
    if verdict is None and like and like.label and not like.columns.keys() & top.cells:
        label = dict(zip(like.columns, top.cells, strict=False)).get(like.label, "")
        if label in like.labels and not looks_like_number(label):
            return False
    if verdict is not False and body and _is_second_header(body, width):
        raise InputError(
            f"line {body[0].line} ({quoted(body[0].cells)}) looks like column names, as does line "
            f"{top.line}; remove the line that is not the header, or give --header if line "
            f"{body[0].line} is data"
        )
    if verdict is None:
        raise InputError(
            f"line {top.line} ({quoted(top.cells)}) may be column names or data; "
            "give --header or --no-header"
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
    columns = list(zip(*rows, strict=True))
    if top == counting or (top[:-1] == counting[:-1] and width > 3):
        return None if looks_like_number(top[-1]) and width <= 3 else True

    found = Counter(map(_evidence, top, columns))
    # A class that happens to stand first and nowhere else is no surprise in a few rows.
    surprises = found["usual name"] + found["stranger"]
    if found["word over numbers"]:
        return True if not found["number"] or (surprises and not found["recurs"]) else None
    if found["number"]:
        return None if surprises or _is_a_scale(top) else False
    if found["usual name"] and found["recurs"] + found["value"] <= 1:
        return True  # text,spam stands over labels that are spam or ham
    if found["recurs"] or found["value"]:
        doubted = surprises or (found["word"] and found["recurs"] + found["value"] == 1)
        return None if doubted else False
    if any(map(looks_like_number, top)):
        return False
    # Words over other words: names if a value would have recurred, or if they end in y.
    plain_names = not top[0] or top[-1].lower() == "y"
    return True if plain_names or found["stranger"] > found["sentence"] or not rows else None


def _evidence(cell: str, column: Sequence[str]) -> str:
    """What a cell is, seen from the column under it."""
    if cell in MISSING_AMONG_NUMBERS:
        return "value" if cell in MISSING - {""} else "nothing"
    if mostly_numbers(column):
        return "number" if looks_like_number(cell) else "word over numbers"
    if cell in column:
        return "recurs"
    if cell.lower() in TRUTHS and column[0].lower() in TRUTHS:
        return "value"
    if cell.lower() in _USUAL_NAMES:
        return "usual name"
    if len(column) >= max(_FEWEST_TO_COMPARE, 2 * len(set(column))):
        return "stranger"
    if cell.isidentifier():
        return "word"
    return "sentence" if len(cell.split()) > 3 else "nothing"


def _is_a_scale(top: list[str]) -> bool:
    """Whether the row rises in equal steps, as years or wavelengths do when they name columns."""
    numbers = [int(cell) for cell in top if cell.isdecimal() and len(cell) < 10]
    steps = {after - before for before, after in pairwise(numbers)}
    return len(steps) == 1 and min(steps) > 0 and (len(numbers) > 2 or 1800 < numbers[0] < 2200)
