"""The algorithms that can be probed. To add one, add an entry to `SUBJECTS`."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from attrs import frozen
from hypothesis.strategies import SearchStrategy

from refboost.conformance.probing import classification, generating, handpicked, regression
from refboost.conformance.probing.classification import Opportunity
from refboost.conformance.probing.problem import Problem
from refboost.conformance.trace import Trace
from refboost.values.errors import InputError, shown

Problems: TypeAlias = Callable[[str], Iterator[Problem]]


@frozen
class Subject:
    """What probing needs to know of an algorithm. The callables that make problems get its name."""

    long_runs: Problems
    """Everyday problems, on which a run is long enough to show its vote scale."""
    hard_problems: Problems
    strategy: Callable[[str], SearchStrategy[Problem]]
    fair: Callable[[Problem], Problem | None] = classification.fair
    """The problem with the protocol's labels, or None if a correct program might not take it."""
    opportunity: Callable[[Problem, Trace], Opportunity] = classification.opportunity
    """What one more round could have gained, after those of the trace."""


def _classifier(*class_counts: int) -> Subject:
    return Subject(
        partial(handpicked.long_runs, class_counts),
        partial(handpicked.hard_problems, class_counts),
        partial(generating.classification_problems, class_counts),
    )


SUBJECTS = {
    "adaboost": _classifier(2),
    "adaboost.m1": _classifier(3, 2, 4),
    "samme": _classifier(3, 2, 5),
    "adaboost.r2": Subject(
        regression.long_runs,
        regression.hard_problems,
        partial(generating.classification_problems, regression.LEVELS),
        regression.fair,
        regression.opportunity,
    ),
}


def subject_named(name: object) -> Subject:
    if not isinstance(name, str) or name not in SUBJECTS:
        raise InputError(f"probe takes one of {', '.join(SUBJECTS)}, not {shown(name)}")
    return SUBJECTS[name]
