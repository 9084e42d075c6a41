"""Every stump, tried in the order of the tie rule, in fractions. Shares no code with refboost."""

import math
from fractions import Fraction
from itertools import pairwise


def branch(cell, value):
    if cell is None:
        return 2
    return 0 if (cell == value if isinstance(value, str) else cell <= value) else 1


def questions(cells):
    present = sorted({cell for cell in cells if cell is not None})
    if not present or isinstance(present[0], str):
        return present
    middles = ((low, low / 2 + high / 2, high) for low, high in pairwise(present))
    return [*(middle if low <= middle < high else low for low, middle, high in middles), math.inf]


def best_stump(sample):
    """The least error, and the first (column, value, leaves) that has it."""
    triples = zip(sample.rows, sample.labels, map(Fraction, sample.weights), strict=True)
    rows = [(row, label, weight) for row, label, weight in triples if weight]
    classes = sorted({label for _, label, _ in rows})
    total = sum(weight for *_, weight in rows)

    def heaviest(part):
        masses = {k: sum(weight for _, label, weight in part if label == k) for k in classes}
        most = max(masses.values())
        return most, [k for k in classes if masses[k] == most]

    right, (majority, *_) = heaviest(rows)
    best = None, None, [majority] * 3
    for column in range(len(sample.rows[0])):
        for value in questions(row[column] for row, *_ in rows):
            parts = [
                heaviest([each for each in rows if branch(each[0][column], value) == way])
                for way in range(3)
            ]
            if (merit := sum(most for most, _ in parts)) > right:
                leaves = [majority if majority in tied else tied[0] for _, tied in parts]
                right, best = merit, (column, value, leaves)
    return 1 - right / total, best
