"""A table that has been read."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from attrs import frozen
from numpy.typing import NDArray

from refboost.edges.tables.cells import Spelled
from refboost.edges.tables.numbers import decimal_mark, read_numbers
from refboost.values.errors import InputError

Kind = Literal["number", "category", "text", "label"]


@frozen(eq=False)
class Table:
    """Columns in file order, with the line (from 1) on which each row starts.

    A number column is float64 with NaN for missing. A category or text column holds str, with
    None for missing. The label column holds str, one spelling for each class, and is
    never missing. `decimal` is None if nothing in the file shows the mark. `query` is the column
    that the format itself declares to hold each row's query.
    """

    path: str
    columns: Mapping[str, NDArray[Any]]
    kinds: Mapping[str, Kind]
    label: str | None
    lines: tuple[int, ...]
    separator: str | None
    decimal: str | None
    description: tuple[str, ...]
    query: str | None = None
    has_header: bool = True

    @property
    def features(self) -> dict[str, NDArray[Any]]:
        """Every column but the label."""
        return {name: values for name, values in self.columns.items() if name != self.label}

    @property
    def labels(self) -> NDArray[np.object_]:
        """The labels, as str."""
        return self.columns[self._label]

    @property
    def _label(self) -> str:
        if self.label is None:
            raise InputError(f"{self.path} was read without a label")
        return self.label

    def numeric_labels(self) -> NDArray[np.float64]:
        """The labels as the targets of a regression; refused by line if one is not a number."""
        column = Spelled(self._label, "\0".join(self.labels), self.lines)
        try:
            mark = self.decimal or decimal_mark([column], self.separator or ",", None)
            targets = read_numbers(column, mark, "")
            for row in np.flatnonzero(np.isnan(targets)):
                raise column.refusal(self.labels[row], "is no target; fill it in or remove the row")
        except InputError as error:
            raise InputError(f"{self.path}: {error}") from None
        return targets
