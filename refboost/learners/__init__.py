"""Weak learners: each turns weighted rows into an immutable hypothesis."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from refboost.learners.stump import StumpLearner
from refboost.values.hypothesis import Learner

LEARNERS: Mapping[str, Learner[Any]] = MappingProxyType({"stump": StumpLearner()})
"""The learners by their names on the command line."""
