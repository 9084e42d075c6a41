"""What an experiment is given: the data, and how much work to do."""

from pathlib import Path

import numpy as np
from attrs import frozen

from refboost import Dataset
from refboost.edges.tables import read_table


@frozen
class Plan:
    folder: Path
    repeats: int
    quick: bool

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


def percent(shares):
    """The mean, with the range if there are several."""
    shares = 100 * np.atleast_1d(shares)
    spread = f" ({shares.min():.1f} to {shares.max():.1f})" if len(shares) > 1 else ""
    return f"{shares.mean():.1f}{spread}"
