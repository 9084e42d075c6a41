"""What an experiment is given: the data, and how much work to do."""

from pathlib import Path

import numpy as np
from attrs import frozen

from refboost import Dataset
from refboost.edges.tables import read_table
from refboost.values.errors import whole_number


@frozen
class Plan:
    folder: Path | None
    repeats: int
    quick: bool

    @classmethod
    def of(cls, arguments):
        repeats = whole_number(arguments.repeats, "--repeats", least=1)
        return cls(arguments.folder, repeats, arguments.quick)

    @property
    def seeds(self):
        return range(1 if self.quick else self.repeats)

    def rounds(self, published):
        return min(published, 2) if self.quick else published

    def table(self, name, **options):
        return read_table(self.folder / name, **options)

    def arrays(self, name):
        """The features and labels of a table of numbers."""
        table = self.table(name)
        return np.column_stack(list(table.features.values())), table.labels


def split(features, labels, is_test):
    return [Dataset.from_arrays(features[rows], labels[rows]) for rows in (~is_test, is_test)]


def spread(values, digits):
    """The mean, with the range if there are several."""
    mean, least, most = (f"{of(values):.{digits}f}" for of in (np.mean, np.min, np.max))
    return f"{mean} ({least} to {most})" if np.size(values) > 1 else mean


def percent(shares):
    return spread(100 * np.asarray(shares), 1)
