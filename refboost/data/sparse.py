"""A table of numbers that are mostly zero, which stumps and trees read without making it dense."""

import math
from typing import Any, Self

import numpy as np
from attrs import field, frozen

from refboost.data.features import Column, Features
from refboost.values.errors import InputError, row_name
from refboost.values.immutable import ARRAY, Floats, Indices, sealed

MOST_DENSE_CELLS = 2**28
"""The limit on rows times columns of a sparse table that has to be made dense."""


def is_sparse(table: object) -> bool:
    """Whether a caller's features are one of SciPy's sparse arrays, without importing SciPy."""
    return hasattr(table, "tocsc")


@frozen(repr=False)
class SparseFeatures(Features):
    """Column j is `nonzeros` in `rows` from `starts[j]` up to `starts[j + 1]`, and 0 elsewhere.

    The dense `values` are only made if something reads them, such as naive Bayes or a trace.
    """

    values: Floats = field(init=False, eq=False)
    height: int = field(kw_only=True)
    starts: Indices = field(**ARRAY, kw_only=True)
    rows: Indices = field(**ARRAY, kw_only=True)
    nonzeros: Floats = field(**ARRAY, kw_only=True)

    @classmethod
    def of(cls, matrix: Any, columns: tuple[Column, ...] | None = None) -> Self:
        """A checked copy of a SciPy sparse matrix or array."""
        if len(matrix.shape) != 2 or matrix.dtype.kind not in "biuf":
            raise InputError(
                "sparse features must be rows by columns of real numbers, "
                f"not {matrix.dtype} of shape {matrix.shape}"
            )
        height, width = matrix.shape
        if columns is None and not (height and width):
            raise InputError(f"features has no {'rows' if width else 'columns'}")
        if columns is not None and len(columns) != width:
            raise InputError(
                f"features has {width} columns, but the model was fitted with {len(columns)}"
            )
        columns = columns or tuple(map(Column, range(width)))
        copy = matrix.tocsc(copy=True).astype(float, copy=False)
        copy.sum_duplicates()
        copy.eliminate_zeros()
        starts, rows = copy.indptr.astype(np.intp), copy.indices.astype(np.intp)
        for entry in np.flatnonzero(np.isinf(copy.data))[:1]:
            place = columns[starts.searchsorted(entry, side="right") - 1].place
            raise InputError(
                f"{place}, {row_name(rows[entry])}: {copy.data[entry]} is not a finite float64"
            )
        return cls(columns, height=height, starts=starts, rows=rows, nonzeros=copy.data)

    def __getattr__(self, name: str) -> Floats:
        if name != "values":
            raise AttributeError(name)
        shape = self.height, len(self.columns)
        if math.prod(shape) > MOST_DENSE_CELLS:
            raise InputError(
                f"features is sparse, and would be {math.prod(shape):,} cells when made dense, "
                f"which is past the limit of {MOST_DENSE_CELLS:,}; stumps and trees keep it sparse"
            )
        values = np.zeros(shape, order="F")
        values[self.rows, self._columns_by_entry()] = self.nonzeros
        object.__setattr__(self, "values", sealed(values))
        return values

    def __len__(self) -> int:
        return self.height

    def entries(self, index: int) -> tuple[Indices, Floats]:
        """The rows in which a column is not zero, in ascending order, and its values there."""
        span = slice(self.starts[index], self.starts[index + 1])
        return self.rows[span], self.nonzeros[span]

    def column_values(self, index: int) -> Floats:
        values = np.zeros(self.height)
        values.put(*self.entries(index))
        return values

    def matrix(self) -> Any:
        """A copy as a SciPy matrix. Its indices are 32-bit if they can be, as estimators need."""
        from scipy.sparse import csc_matrix

        shape = self.height, len(self.columns)
        return csc_matrix((self.nonzeros, self.rows, self.starts), shape, copy=True)

    def taken(self, rows: Indices) -> Self:
        return self.of(self.matrix()[rows], self.columns)

    def row_keys(self) -> list[bytes]:
        order = self.rows.argsort(kind="stable")
        plain = np.where(np.isnan(self.nonzeros), np.nan, self.nonzeros)
        pairs = np.column_stack([self._columns_by_entry(), plain])[order]
        ends = np.bincount(self.rows, minlength=self.height).cumsum()
        return [each.tobytes() for each in np.split(pairs, ends[:-1])]

    def contents(self) -> bytes:
        return self.starts.tobytes() + self.rows.tobytes() + self.nonzeros.tobytes()

    def _columns_by_entry(self) -> Indices:
        return np.arange(len(self.columns)).repeat(np.diff(self.starts))
