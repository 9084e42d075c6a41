"""C4.5's error-based pruning (Quinlan 1993, chapter 4), by replacing a subtree with a leaf."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist

import numpy as np

from refboost.learners.trees.growth import Tier
from refboost.learners.trees.tree import LEAF
from refboost.values.immutable import Floats

_LEAF_ALLOWANCE = 0.1  # C4.5 prefers a leaf unless the subtree saves more errors than this.


def pessimistic_errors(cases: Floats, errors: Floats, confidence: float) -> Floats:
    """The cases times an upper confidence limit on a leaf's error rate.

    With no error the limit is the binomial's own. From one error on it is Wilson's, with a
    continuity correction. In between, which weights allow, it is interpolated.

    >>> pessimistic_errors(np.array([6.0, 9.0, 1.0]), np.zeros(3), 0.25).round(2).tolist()
    [1.24, 1.28, 0.75]
    """
    with_none = cases * (1 - confidence ** (1 / cases))
    z = -NormalDist().inv_cdf(confidence)
    whole = np.maximum(errors, 1)
    wrong = np.minimum(whole + 0.5, cases)
    rate = (wrong + z * z / 2 + z * np.sqrt(wrong * (1 - wrong / cases) + z * z / 4)) / (
        cases + z * z
    )
    with_some = cases * rate
    return np.where(errors < 1, with_none + errors * (with_some - with_none), with_some)


def pruned(tiers: Sequence[Tier]) -> Iterator[Tier]:
    """From the bottom up, make a leaf of each node whose subtree promises no fewer errors."""
    cut_back, below = [], np.zeros(0)
    for tier in reversed(tiers):
        as_subtree = tier.errors.copy()
        as_subtree[tier.columns != LEAF] = below.reshape(-1, 3).sum(axis=1)
        is_leaf = tier.errors <= as_subtree + _LEAF_ALLOWANCE
        below = np.where(is_leaf, tier.errors, as_subtree)
        cut_back.append(is_leaf)

    reachable = np.ones(1, dtype=bool)
    for tier, is_leaf in zip(tiers, reversed(cut_back), strict=True):
        yield tier.with_leaves_at(is_leaf).only(reachable)
        reachable = (reachable & ~is_leaf)[tier.columns != LEAF].repeat(3)
