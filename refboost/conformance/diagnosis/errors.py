"""Faults in measuring the error. Each function lists the variants worth trying."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from refboost.conformance.compare import Comparison
from refboost.conformance.diagnosis.updates import (
    RAISED_SHARES,
    end_rows,
    starting_weights,
)
from refboost.conformance.replay import Moment, Variant
from refboost.values.immutable import Mask
from refboost.values.numbers import Number


def unweighted_errors(plain: Comparison) -> Iterator[Variant]:
    first, *later = plain.case.predictions
    # Alphas alone cannot tell this from weights that never move, but then the learner repeats.
    repeats = all(np.array_equal(first, each) for each in later)
    if plain.case.trace.rounds[-1].weights is not None or not repeats:
        yield Variant(error=lambda it: float(it.wrong.mean()))
        yield Variant(error=lambda it: starting_weights(it).mass(it.wrong))


def unnormalised_errors(plain: Comparison) -> Iterator[Variant]:
    """What the weights sum to depends on which rows the program's update multiplies."""

    def growth(raised_share: float, moment: Moment) -> float:
        error, step = float(moment.true_error), moment.log_step
        return (error * math.exp(step) + 1 - error) * math.exp((raised_share - 1) * step)

    def never(raised_share: float, moment: Moment) -> float:
        return moment.weight_sum * growth(raised_share, moment)

    def raw_error(moment: Moment) -> float:
        return float(moment.true_error) * moment.weight_sum

    for raised_share in RAISED_SHARES:
        for rule, detail in (
            (never, "are never normalised"),
            (growth, "are divided by their old sum"),
        ):
            yield Variant(error=raw_error, weight_sum=partial(rule, raised_share), detail=detail)
    yield Variant(
        error=lambda it: (
            float(it.true_error) / float(it.weights.values.max() if it.previous else 1)
        ),
        detail="are divided by the greatest of them",
    )
    if all(each.weights is not None for each in plain.case.trace.rounds):
        yield Variant(
            error=lambda it: float(it.true_error) * float(np.asarray(it.recorded.weights).sum()),
            detail="do not sum to 1",
        )


def errors_skipping_a_row(plain: Comparison) -> Iterator[Variant]:
    def error(skipped: Mask, moment: Moment) -> Number:
        return moment.weights.mass(moment.wrong & ~skipped)

    for detail, skipped in end_rows(plain).items():
        yield Variant(error=partial(error, skipped), detail=detail)
