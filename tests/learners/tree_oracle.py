"""Trees grown one node at a time, by trying every test. Shares no code with refboost.

A row is (cells, label, weight). A tree is an answer, or (column, value, [yes, no, missing]).
A text cell is a set of words.
"""

import math
from collections import Counter
from fractions import Fraction
from statistics import NormalDist

from tests.learners import brute_force

CLOSE = 1e-11


def divisions(rows, column):
    """Each test of the column, with the rows in its three branches."""
    cells = [row[0][column] for row in rows]
    is_text = isinstance(cells[0], frozenset)
    for value in sorted(set().union(*cells)) if is_text else brute_force.questions(cells):
        parts = [], [], []
        for cell, row in zip(cells, rows, strict=True):
            parts[value not in cell if is_text else brute_force.branch(cell, value)].append(row)
        yield value, parts


def weight(rows):
    return sum(row[2] for row in rows)


def first_best(candidates, merit):
    best = max(map(merit, candidates))
    return next(each for each in candidates if merit(each) >= best - CLOSE)


def regression_tree(rows, depth):
    def mean(part):
        return sum(Fraction(target) * w for _, target, w in part) / weight(part)

    def squared_error(part):
        centre = mean(part)
        return sum((Fraction(target) - centre) ** 2 * w for _, target, w in part)

    tests = [
        (column, value, parts)
        for column in range(len(rows[0][0]))
        for value, parts in divisions(rows, column)
        if sum(map(bool, parts)) > 1
    ]
    if depth == 0 or not tests or squared_error(rows) == 0:
        return float(mean(rows))
    column, value, parts = min(tests, key=lambda t: sum(map(squared_error, filter(None, t[2]))))
    below = [regression_tree(part, depth - 1) if part else float(mean(rows)) for part in parts]
    return column, value, below


def by_class(rows):
    masses = Counter()
    for _, label, w in rows:
        masses[label] += w
    return masses


def entropy(masses):
    return -sum(m / sum(masses) * math.log(m / sum(masses)) for m in masses if m)


def gain(rows, parts):
    after = sum(weight(part) * entropy(by_class(part).values()) for part in parts)
    return entropy(by_class(rows).values()) - after / weight(rows)


def added_errors(cases, errors, confidence):
    if errors == 0:
        return cases * (1 - confidence ** (1 / cases))
    if errors < 1:
        none = added_errors(cases, 0, confidence)
        return none + errors * (added_errors(cases, 1, confidence) - none)
    if errors + 0.5 >= cases:
        return cases - errors
    z, rate = NormalDist().inv_cdf(1 - confidence), (errors + 0.5) / cases
    spread = z * math.sqrt(rate * (1 - rate) / cases + z**2 / (4 * cases**2))
    return cases * (rate + z**2 / (2 * cases) + spread) / (1 + z**2 / cases) - errors


def chosen_test(rows, options, class_count):
    offers = []
    for column in range(len(rows[0][0])):
        numeric = not any(isinstance(row[0][column], str | frozenset) for row in rows)
        least = options.min_cases
        if numeric and least:
            least = max(least, min(25, weight(rows) / 10 / class_count))
        tests = [
            (column, value, parts)
            for value, parts in divisions(rows, column)
            if sum(bool(part) and weight(part) >= least - Fraction(1, 2) for part in parts) > 1
        ]
        if tests:
            test = first_best(tests, lambda test: gain(rows, test[2]))
            cost = math.log(len(tests)) / weight(rows) if numeric and options.threshold_cost else 0
            offers.append((gain(rows, test[2]) - cost, test))
    if useful := [offer for offer in offers if offer[0] > CLOSE]:
        average = sum(net for net, _ in useful) / len(useful)
        kept = [offer for offer in useful if offer[0] >= average - CLOSE]
        return first_best(kept, lambda each: each[0] / entropy(list(map(weight, each[1][2]))))[1]
    if offers and options.confidence is None:
        return first_best([test for _, test in offers], lambda test: gain(rows, test[2]))
    return None


def classification_tree(rows, options, class_count, depth):
    """The tree and its estimated errors. Weights are in cases."""
    masses = by_class(rows)
    answer = max(sorted(masses), key=masses.get)
    errors = float(weight(rows) - masses[answer])
    if options.confidence:
        errors += added_errors(float(weight(rows)), errors, options.confidence)
    test = depth and len(masses) > 1 and chosen_test(rows, options, class_count)
    if not test:
        return answer, errors
    column, value, parts = test
    below = [
        classification_tree(part, options, class_count, depth - 1) if part else (answer, 0)
        for part in parts
    ]
    errors_below = sum(each for _, each in below)
    if options.confidence and errors <= errors_below + 0.1:
        return answer, errors
    return (column, value, [tree for tree, _ in below]), errors_below
