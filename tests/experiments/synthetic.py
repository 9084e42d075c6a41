"""The experiments whose data is drawn at random."""

import numpy as np

from refboost import Dataset, adaboost, real
from tests.experiments.plan import percent, split


def nested_spheres(seed):
    """The Elements of Statistical Learning, 10.1: 2,000 training rows and 10,000 test rows."""
    features = np.random.default_rng(seed).standard_normal((12_000, 10))
    labels = np.where(np.square(features).sum(axis=1) > 9.34, 1, -1)
    return split(features, labels, np.arange(len(labels)) >= 2_000)


def esl(plan):
    problems = list(map(nested_spheres, plan.seeds))
    for name, algorithm, rounds, published in [
        ("one stump", adaboost, 1, 45.8),
        ("discrete AdaBoost, 400 rounds", adaboost, 400, 5.8),
        ("Real AdaBoost, 400 rounds", real, 400, 5.8),
    ]:
        errors = [algorithm.fit(train, plan.rounds(rounds)).error(test) for train, test in problems]
        yield f"ESL, {name}", percent(errors), published


def long_servedio_problem(seed, noise, rows=4_000):
    """The majority of the 21 features is always the label as it was before the noise."""
    random = np.random.default_rng(seed)
    labels = random.choice([-1, 1], rows)
    first, last = (
        random.permuted(np.tile(np.where(np.arange(size) < agreeing, 1, -1), (rows, 1)), axis=1)
        for size, agreeing in [(11, 5), (10, 6)]
    )
    agreement, kinds = np.hstack([first, last]), random.integers(4, size=rows)
    agreement[kinds == 0] = 1
    agreement[kinds == 1] = [1] * 11 + [-1] * 10
    flips = np.where(random.random(rows) < noise, -1, 1)
    return Dataset.from_arrays(agreement * labels[:, None], labels * flips)


def long_servedio(plan):
    for noise, published in [(0.1, 33), (0, 0.3)]:
        problems = (long_servedio_problem(seed, noise) for seed in plan.seeds)
        errors = [adaboost.fit(data, plan.rounds(100)).error(data) for data in problems]
        yield f"Long and Servedio, {noise:.0%} flipped, training error", percent(errors), published
