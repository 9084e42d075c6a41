"""Synthetic data for the peers, as (features, labels), the labels counting from 0."""

from importlib.resources import files

import numpy as np

EXPORTERS = files("refboost.edges.exporters")

NAMES = np.array(['say "yes"', "née\\no", "maybe, 1", "d", "e", "f"])
"""Labels for the peers that take text: hard to quote, and not in alphabetical order."""


def _noisy(classes, rows=120):
    random = np.random.default_rng(0)
    features = random.normal(size=(rows, 3)).round(3)
    score = features @ [1, 0.7, 0.3] + random.normal(scale=0.5, size=rows)
    return features, score.argsort().argsort() * classes // rows


def _corner(rows=20):
    """A tree of depth 2 can be perfect here, but a greedy one needs the right weights first."""
    features = np.random.default_rng(11).uniform(-1, 1, size=(rows, 2)).round(3)
    return features, (features.prod(axis=1) > 0).astype(int)


SAMPLES = {
    "two": _noisy(2),
    "three": _noisy(3),
    "six": _noisy(6),
    "perfect": (np.arange(80.0).reshape(40, 2), np.arange(40) // 20),
    "late": _corner(),
    "xor": (np.tile([[0.0, 0], [0, 1], [1, 0], [1, 1]], (8, 1)), np.tile([0, 1, 1, 0], 8)),
}

WEIGHTS = 1.0 + np.arange(120) % 5


def perfect_rounds(trace):
    """The numbers of the rounds whose hypothesis gets every row right."""
    rounds = enumerate(trace.rounds, start=1)
    return [number for number, each in rounds if (each.predictions == trace.labels).all()]
