"""Faults of the exporter. Each function lists the variants worth trying."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve

from refboost.conformance.compare import Comparison
from refboost.conformance.diagnosis.updates import ROUNDED_DECIMALS
from refboost.conformance.replay import Variant
from refboost.conformance.trace import TraceRound


def rounded_exports(plain: Comparison) -> Iterator[Variant]:
    """The digits are counted on the alphas, which unlike errors are never round by chance."""
    alphas = np.array([each.alpha for each in plain.case.trace.rounds])
    enough = [count for count in range(8) if np.array_equal(alphas.round(count), alphas)]
    from_errors = plain.case.algorithm.log_odds_share is not None
    if from_errors and enough and enough[0] in ROUNDED_DECIMALS:
        yield Variant(declares={"decimals": enough[0]}, detail=str(enough[0]))


def weights_written_late(plain: Comparison) -> Iterator[Variant]:
    def shifted(rounds: tuple[TraceRound, ...]) -> tuple[TraceRound, ...]:
        earlier = (None, *(each.weights for each in rounds))
        return tuple(evolve(each, weights=was) for each, was in zip(rounds, earlier, strict=False))

    if len(plain.case.trace.rounds) > 1:
        yield Variant(reread=shifted)


def undeclared_starting_weights(plain: Comparison) -> Iterator[Variant]:
    first = plain.case.trace.rounds[0].weights
    if first is not None and np.isfinite(first).all() and first.min() >= 0:
        yield Variant(declares={"initial_weights": first})
