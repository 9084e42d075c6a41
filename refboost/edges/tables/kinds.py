"""Which columns are numbers, categories, text and the label."""

import re
from collections.abc import Callable, Collection

from attrs import frozen

from refboost.edges.tables.cells import (
    MISSING,
    MISSING_AMONG_NUMBERS,
    Spelled,
    mostly_numbers,
    quoted,
)
from refboost.edges.tables.table import Kind, Table
from refboost.values.errors import InputError

ALL = "all"
_SAMPLE_CHARACTERS = 5_000
_MOST_PHRASES = 100
_TWO_WORDS = re.compile(r"[^\W\d_]\W*?\s.*?[^\W\d_]", re.DOTALL)


@frozen
class Wishes:
    """What the caller has said about the columns."""

    like: Table | None
    label: str | None
    labelled: bool
    categorical: Collection[str]
    text: Collection[str]
    numeric: Collection[str]

    def is_all_categorical(self, names: Collection[str]) -> bool:
        return ALL in self.categorical and ALL not in names

    def kinds(self, names: Collection[str], guess: Callable[[str], Kind]) -> dict[str, Kind]:
        if self.like:
            return _matched(names, self.like, self.numeric)
        free = [name for name in names if name not in (*self.numeric, *self.text)] or [*names]
        label = [free[-1] if self.label is None else self.label] if self.labelled else []
        everything = self.is_all_categorical(names)
        categorical = [name for name in self.categorical if not (everything and name == ALL)]
        for name in (*label, *categorical, *self.text):
            if name not in names:
                raise InputError(f"there is no column {name!r}; the columns are {quoted(names)}")
        for name in self.text:
            if name in label or name in categorical:
                raise InputError(f"column {name!r} cannot be text and also the label or categories")
        rest = [name for name in names if everything and name not in self.numeric]
        given: dict[str, Kind] = dict.fromkeys([*categorical, *rest], "category")
        given.update(dict.fromkeys(self.text, "text"))
        given.update(dict.fromkeys(label, "label"))
        return {name: given.get(name) or guess(name) for name in names}


def kind_of(column: Spelled) -> Kind:
    """A column that starts with numbers, or is mostly numbers, must be numbers throughout."""
    if starts_with_numbers(column):
        return "number"
    cells = column.cells()
    empty = MISSING_AMONG_NUMBERS.issuperset(cells) and len(set(cells) - MISSING) < 2
    return "number" if empty or mostly_numbers(cells) else kind_of_words(cells)


def kind_of_words(cells: list[str]) -> Kind:
    """Phrases that seldom recur are text: as categories, they would say nothing of a new row."""
    filled = [cell for cell in cells if cell not in MISSING]
    distinct = set(filled)
    phrases = [cell for cell in distinct if _TWO_WORDS.search(cell[:200])]
    sentences = sum(len(cell.split(maxsplit=4)) > 4 for cell in phrases)
    varied = 2 * len(distinct) > len(filled) or sentences > _MOST_PHRASES
    return "text" if varied and 2 * len(phrases) > len(distinct) > 2 else "category"


def starts_with_numbers(column: Spelled) -> bool:
    cells = column.packed[:_SAMPLE_CHARACTERS].split("\0")
    return mostly_numbers(cells[:-1] if len(column.packed) > _SAMPLE_CHARACTERS else cells)


def _matched(names: Collection[str], like: Table, optional: Collection[str]) -> dict[str, Kind]:
    """Columns that the training file lacks are left out, since no model could have used them."""
    if absent := [name for name in like.columns if name not in names and name not in optional]:
        extra = [name for name in names if name not in like.columns]
        faults = [f"{w} {quoted(n)}" for w, n in (("lacks", absent), ("adds", extra)) if n]
        raise InputError(
            f"against {like.path}, it {' and '.join(faults)}; give both the same column names"
        )
    return {name: kind for name, kind in like.kinds.items() if name in names}
