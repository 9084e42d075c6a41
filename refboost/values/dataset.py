"""The training set."""

from collections.abc import Collection
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np
from attrs import field, frozen

from refboost.values import cells as cell
from refboost.values.encoding import features_like, training_features
from refboost.values.errors import InputError
from refboost.values.features import Column, Features
from refboost.values.immutable import BY_CONTENTS, Array, Indices, Value, read_only, sealed

MOST_SCORES = 2**28
"""The limit on rows times classes: a vote needs a score for each."""

_MOST_FRACTIONAL_CLASSES = 20


@frozen
class Schema(Value):
    """What a model keeps of its data, to read new rows and to answer in the caller's labels."""

    columns: tuple[Column, ...]
    classes: Array = field(converter=read_only, eq=BY_CONTENTS, hash=False)

    def encode(self, features: Any) -> Features:
        return features_like(features, self.columns)

    def class_indices(self, labels: Any, rows: int, name: str = "labels") -> Indices:
        """Each label's position in `classes`, or -1."""
        return cell.positions(checked_labels(labels, rows, name), self.classes)


@frozen(repr=False)
class Dataset(Value):
    """Rows of features, each with a label and a starting weight. Build one with `from_arrays`.

    A row of weight 0 counts as deleted, and a row of weight 2 as repeated. So `classes` lists the
    labels of the rows that have weight, in ascending order.
    """

    features: Features
    labels: Array = field(converter=read_only, eq=BY_CONTENTS, hash=False)
    weights: Array = field(converter=read_only, eq=BY_CONTENTS, hash=False)
    classes: Array = field(converter=read_only, eq=BY_CONTENTS, hash=False)

    @classmethod
    def from_arrays(
        cls,
        features: Any,
        labels: Any,
        weights: Any = None,
        *,
        categorical: Collection[int | str] = (),
        classes: Any = None,
    ) -> Self:
        """Check and copy a caller's data.

        `features` is a list of rows, an array, a data frame or a mapping from names to columns.
        None and NaN are missing values. Columns of text are categories, and so are those that
        `categorical` lists by name or position. `classes` adds classes that no row has.

        >>> Dataset.from_arrays([[1.5, "red"], [None, "blue"]], ["yes", "no"])
        Dataset(2 rows, 2 columns, 2 classes)
        """
        table = training_features(features, categorical)
        return cls.from_features(table, labels, weights, classes)

    @classmethod
    def from_features(
        cls, features: Features, labels: Any, weights: Any = None, classes: Any = None
    ) -> Self:
        """As `from_arrays`, for features that are encoded already."""
        labels = checked_labels(labels, len(features))
        weights = checked_weights(weights, len(features))
        present = labels[weights > 0]
        if classes is not None:
            present = cell.as_cells([*present.tolist(), *cell.as_cells(classes, "classes")], "")
        return cls(features, labels, weights, cell.distinct(present, "labels"))

    def __len__(self) -> int:
        return len(self.labels)

    def __repr__(self) -> str:
        columns = len(self.features.columns)
        return f"Dataset({len(self)} rows, {columns} columns, {len(self.classes)} classes)"

    @cached_property
    def schema(self) -> Schema:
        return Schema(self.features.columns, self.classes)

    @cached_property
    def class_indices(self) -> Indices:
        """Each row's position in `classes`; -1 for a label that only weightless rows have."""
        count = len(self.classes)
        fractional = (cell.floats_among(self.classes) % 1).any()
        if fractional and count > _MOST_FRACTIONAL_CLASSES:
            raise InputError(f"labels holds {count} different measurements, which are not classes")
        if count * len(self) > MOST_SCORES:
            raise InputError(
                f"{len(self):,} rows times {count:,} classes is past the limit of {MOST_SCORES:,}"
            )
        return sealed(cell.positions(self.labels, self.classes))


def checked_labels(labels: Any, rows: int, name: str = "labels") -> Array:
    """A copy of `labels`, provided that there is one for each row and none is missing."""
    cells = _one_a_row(labels, rows, name)
    cell.refuse_first(cell.missing(cells), cells, name, "is a missing label")
    cell.refuse_first(np.isinf(cell.floats_among(cells)), cells, name, "is not a finite label")
    return sealed(cells.copy())


def checked_weights(weights: Any, rows: int, name: str = "weights") -> Array:
    """A copy of `weights`, provided that they can be normalised. Nothing is rounded."""
    if weights is None:
        return sealed(np.ones(rows, dtype=np.int8))
    cells = _one_a_row(weights, rows, name)
    cell.require_numbers(cells, name)
    cell.refuse_first(cell.missing(cells), cells, name, "is not a number")
    cell.refuse_first(cells < 0, cells, name, "is negative, so the weights are not a distribution")
    cell.refuse_first(cells == np.inf, cells, name, "is not finite")
    if not (cells > 0).any():
        raise InputError(f"{name} are all zero: at least one row needs a positive weight")
    if cells.dtype == object:
        plain = (weight.item() if isinstance(weight, np.generic) else weight for weight in cells)
        return sealed(np.array([Fraction(weight) for weight in plain], dtype=object))
    return sealed(cells.copy())


def _one_a_row(values: Any, rows: int, name: str) -> Array:
    cells = cell.as_cells(values, name)
    if len(cells) != rows:
        raise InputError(f"{name} has {len(cells)} values for {rows} rows")
    return cells
