"""What a reader gives for a format that declares its columns, so that nothing has to be guessed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from refboost.edges.tables.cells import Spelled
from refboost.values.errors import InputError

MOST_CELLS = 2**28
MOST_COLUMNS = 100_000


@frozen(eq=False)
class Declared:
    """Columns of float64 with NaN for missing, or of str with None. `nominal` are categories."""

    format: str
    columns: dict[str, NDArray[Any]]
    lines: Sequence[int]
    nominal: frozenset[str]
    query: str | None = None

    def spelled(self, name: str) -> Spelled:
        return Spelled(name, "\0".join(word or "" for word in self.words(name)), self.lines)

    def words(self, name: str) -> NDArray[Any]:
        """The column as str, whatever it was declared as."""
        values = self.columns[name]
        if values.dtype == object:
            return values
        numerals = (repr(value + 0.0).removesuffix(".0") for value in values.tolist())
        return np.array([None if each == "nan" else each for each in numerals], dtype=object)


def check_size(rows: int, columns: int) -> None:
    """A short sparse file can describe a vast table, and every cell of it is stored."""
    if columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns is past the limit of {MOST_COLUMNS:,} columns "
            f"or {MOST_CELLS:,} cells; keep fewer features, or give words as a text column"
        )
