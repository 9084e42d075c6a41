"""Three problems of two classes. Noise flips training labels; test labels are always clean."""

import numpy as np
from sklearn.datasets import load_breast_cancer

from tests.experiments.plan import split
from tests.experiments.synthetic import long_servedio_problem, nested_spheres

NOISES = 0, 0.1, 0.2


def breast_cancer(seed):
    features, labels = load_breast_cancer(return_X_y=True)
    return features, 2 * labels - 1, np.random.default_rng(seed).permutation(len(labels)) >= 300


def spheres(seed):
    return first_500_train(nested_spheres(seed)[1])


def long_servedio(seed):
    return first_500_train(long_servedio_problem(seed, noise=0))


def first_500_train(data):
    """Then 2,000 test rows."""
    return data.features.values[:2_500], data.labels[:2_500], np.arange(2_500) >= 500


PROBLEMS = {"breast cancer": breast_cancer, "spheres": spheres, "Long and Servedio": long_servedio}


def drawn(name, seed, noise=0):
    """The training and test rows. One seed gives the same rows at every level of noise."""
    features, labels, is_test = PROBLEMS[name](seed)
    flips = (np.random.default_rng([seed, 1]).random(len(labels)) < noise) & ~is_test
    return split(features, np.where(flips, -labels, labels), is_test)
