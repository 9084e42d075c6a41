"""The algorithms, one file each, and the table of their public names."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from refboost.algorithms import (
    adaboost,
    arc_x4,
    bagging,
    m1,
    m2,
    mh,
    r2,
    rankboost,
    real,
    samme,
    tradaboost,
)
from refboost.algorithms.loop import Algorithm
from refboost.values.errors import InputError, shown

_REGISTERED: tuple[Algorithm[Any, Any], ...] = (
    adaboost.ALGORITHM,
    m1.ALGORITHM,
    samme.ALGORITHM,
    m2.ALGORITHM,
    real.ALGORITHM,
    mh.ALGORITHM,
    r2.ALGORITHM,
    rankboost.ALGORITHM,
    tradaboost.ALGORITHM,
    arc_x4.ALGORITHM,
    bagging.ALGORITHM,
    bagging.MEAN,
)

ALGORITHMS: Mapping[str, Algorithm[Any, Any]] = MappingProxyType(
    {algorithm.name: algorithm for algorithm in _REGISTERED}
)


def algorithm_named(name: object) -> Algorithm[Any, Any]:
    if not isinstance(name, str) or name not in ALGORITHMS:
        raise InputError(f"algorithm {shown(name)} is not one of {', '.join(ALGORITHMS)}")
    return ALGORITHMS[name]
