"""TrAdaBoost on mushroom, split by stalk-shape, beside pooling and the target alone.

Each half serves as the source in turn. The target's training rows, 1% as many as the source, are
drawn afresh for each seed, and its other rows are the test set. Nothing is tuned.
"""

from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.svm import LinearSVC

from refboost import Dataset, adaboost, tradaboost

ROUNDS = 100
SOURCES = {"enlarging": "e", "tapering": "t"}


def linear_svm(features, labels, weights, cost=None):
    """The mean weight is 1. The default cost is 1 over the mean squared length of a row."""
    cost = cost or 1 / np.square(features).sum(axis=1).mean()
    return LinearSVC(C=cost, dual=False).fit(features, labels, weights * len(weights))


LEARNERS = {"stumps": None, "svm": linear_svm, "svm, C=1": partial(linear_svm, cost=1)}


def errors(learner, source, target, test):
    """The baselines are one SVM, as in the paper, or as many rounds of boosted stumps."""
    pooled = tradaboost.with_source(target, source, balanced=False)
    rounds = 1 if learner else ROUNDS
    models = {
        "target alone": adaboost.fit(target, rounds, learner=learner),
        "pooled": adaboost.fit(pooled, rounds, learner=learner),
        "tradaboost": tradaboost.fit(
            tradaboost.with_source(target, source), ROUNDS, learner=learner
        ),
        "tradaboost, equal rows": tradaboost.fit(pooled, ROUNDS, learner=learner),
    }
    return {name: 100 * model.error(test) for name, model in models.items()}


def figures(folder, seeds=10, learners=tuple(LEARNERS)):
    """Mean test error in %, as {(source, learner): {method: error}}."""
    table = pd.read_csv(Path(folder) / "mushroom.csv", dtype=str, keep_default_na=False)
    labels, shapes = table.pop("class").to_numpy(), table.pop("stalk-shape").to_numpy()
    features = pd.get_dummies(table).to_numpy(float)

    def splits(shape):
        source = np.flatnonzero(shapes == shape)
        for seed in range(seeds):
            others = np.random.default_rng(seed).permutation(np.flatnonzero(shapes != shape))
            parts = source, *np.split(others, [len(source) // 100])
            yield [Dataset.from_arrays(features[rows], labels[rows]) for rows in parts]

    return {
        (source, name): pd.DataFrame(errors(LEARNERS[name], *each) for each in splits(shape))
        .mean()
        .to_dict()
        for source, shape in SOURCES.items()
        for name in learners
    }
