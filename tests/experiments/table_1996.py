"""Freund and Schapire's (1996) table: test error in % by 10-fold cross-validation."""

import numpy as np
from sklearn.datasets import load_iris
from sklearn.tree import DecisionTreeClassifier

from refboost import Resampled, TreeLearner, bagging, m1, m2, samme
from tests.experiments.plan import percent, split

FOLDS, ROUNDS = 10, 100


def alone(learner):
    """SAMME keeps a first hypothesis whose error is past 1/2, where M1 would have none."""
    return lambda data, rounds, seed: samme.fit(data, 1, learner=learner)


def ensemble(algorithm, learner):
    return lambda data, rounds, seed: algorithm.fit(data, rounds, learner=learner, seed=seed)


# Each method, with its published error on iris, sonar and glass.
METHODS = {
    "stump": (alone("stump"), 35.2, 25.9, 51.5),
    "boosted stumps, M1": (ensemble(m1, "stump"), 4.7, 16.5, 51.1),
    "boosted stumps, M2": (ensemble(m2, "stump"), 4.8, None, 29.4),
    "tree": (alone("tree"), 5.9, 28.9, 31.7),
    "boosted trees, M1": (ensemble(m1, "tree"), 5.0, 19.0, 22.7),
}
BAGGED = {
    "bagged stumps": (ensemble(bagging, "stump"), 28.4, 25.9, 50.9),
    "bagged trees": (ensemble(bagging, "tree"), 5.0, 24.3, 25.7),
}
# What might explain why our ensembles of trees beat the paper's on sonar.
FREE_THRESHOLDS = TreeLearner(threshold_cost=False)
SONAR = {
    f"boosted trees, {name}": (ensemble(m1, learner), None, 19.0, None)
    for name, learner in {
        "resampled": Resampled(TreeLearner()),
        "no threshold cost": FREE_THRESHOLDS,
        "resampled, no threshold cost": Resampled(FREE_THRESHOLDS),
        "scikit-learn's of depth 3": DecisionTreeClassifier(max_depth=3, random_state=0),
    }.items()
} | {"bagged trees, no threshold cost": (ensemble(bagging, FREE_THRESHOLDS), None, 24.3, None)}


def cross_validated(fit, features, labels, rounds, seed):
    """The share of rows that are misclassified when their fold is held out. Folds are random."""
    folds = np.random.default_rng(seed).permutation(len(labels)) % FOLDS
    splits = (split(features, labels, folds == fold) for fold in range(FOLDS))
    mistakes = (len(test) * fit(train, rounds, seed).error(test) for train, test in splits)
    return sum(mistakes) / len(labels)


def rows(methods, plan):
    sets = {
        "iris": load_iris(return_X_y=True),
        "sonar": plan.arrays("Sonar.csv"),
        "glass": plan.arrays("Glass.csv"),
    }
    for place, (name, data) in enumerate(sets.items()):
        for method, (fit, *published) in methods.items():
            if published[place] is not None:
                errors = [cross_validated(fit, *data, plan.rounds(ROUNDS), s) for s in plan.seeds]
                yield f"{name}, {method}", percent(errors), published[place]
