"""Faults of the size of the update, and of the settings that a run declares."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from attrs import evolve

from refboost.conformance.compare import Comparison, moment_of
from refboost.conformance.diagnosis.cause import (
    DISCRETE,
    EXPONENTIAL_WEIGHTS,
    NO_EDGE,
    Cause,
    has_rate,
    just,
)
from refboost.conformance.dialects import other_settings
from refboost.conformance.replay import Moment, Variant, declaring
from refboost.conformance.tolerance import RELATIVE
from refboost.conformance.vote_scale import USUAL_SCALES
from refboost.values.settings import GREATEST_LEARNING_RATE

_DECLARE_RATE = 'If that was meant, declare it in the trace with "learning_rate": {0}.'


def at_rates(plain: Comparison, *multiples: float) -> Iterator[Variant]:
    """Runs at `multiples` of the declared learning rate."""
    for multiple in multiples:
        rate = multiple * plain.prepared.learning_rate
        if 0 < rate <= GREATEST_LEARNING_RATE:
            yield declaring(f"{rate:.6g}", learning_rate=rate)


def steps_times(multiple: float, plain: Comparison) -> Iterator[Variant]:
    """The update takes `multiple` times the right step, and the votes grow with it or do not."""
    yield from at_rates(plain, multiple)
    rate = multiple * plain.prepared.learning_rate
    yield Variant(log_step=lambda it: multiple * it.log_step, detail=f"{rate:.6g}")


def applied_log_step(plain: Comparison, moment: Moment) -> float:
    """The logarithm of the factor by which the round before really raised its wrong rows.

    It comes from this round's weights if they are recorded, and otherwise from its error.
    """
    before = moment.previous
    assert before is not None
    if (recorded := moment.recorded.weights) is not None:
        growth, kept = np.log(recorded / before.weights.values), before.weights.support
        raised, others = growth[kept & before.wrong], growth[kept & ~before.wrong]
        return (
            float(np.median(raised) - np.median(others))
            if len(raised) and len(others)
            else math.nan
        )
    # With a factor f, the error is (f a + c) / (f (a + b) + c + d).
    a, b, c, d = (
        np.float64(before.weights.mass(earlier & now))
        for earlier in (before.wrong, ~before.wrong)
        for now in (moment.wrong, ~moment.wrong)
    )
    error = moment.believed_error(plain.scale)
    return float(np.log((error * (c + d) - c) / (a - error * (a + b))))


def _applied_multiples(plain: Comparison) -> Iterator[float]:
    """The size of the first update, as a multiple of the right one."""
    if len(plain.expected) > 1:
        moment = moment_of(plain, 2)
        before, recorded = moment.previous, moment.recorded.weights
        assert before is not None
        if plain.prepared.predicts_classes:
            yield applied_log_step(plain, moment) / np.float64(before.log_step)
        elif recorded is not None:
            rows, logs = before.weights.support, before.weights.log_values
            applied, due = (np.log(recorded) - logs)[rows], (moment.weights.log_values - logs)[rows]
            yield float(np.ptp(applied) / np.ptp(due))


@Cause(
    "undeclared-learning-rate",
    "The run has a learning rate of {}.",
    law=NO_EDGE,
    advice=_DECLARE_RATE,
    generality=2,
    needs=(has_rate,),
)
def undeclared_rates(plain: Comparison) -> Iterator[Variant]:
    """The rates that the first vote implies at the usual scales, and that the first update does."""
    prepared, ours = plain.prepared, plain.expected[0]
    if not 0 < abs(ours.alpha) < math.inf:
        return
    first = prepared.alphas[0] / ours.alpha * prepared.log_odds_share
    multiples = [*(first / scale for scale in USUAL_SCALES), *_applied_multiples(plain)]
    # A round rate that fits is likelier than the long one that noise makes of it.
    short = [float(f"{each * prepared.learning_rate:.3g}") for each in multiples]
    multiples = [rate / prepared.learning_rate for rate in short] + multiples
    is_fitted = plain.reach == 1 or prepared.trace.rounds[1].weights is None
    for variant in at_rates(plain, *(each for each in multiples if abs(each - 1) > RELATIVE)):
        yield evolve(variant, is_fitted=is_fitted)


@Cause(
    "undeclared-starting-weights",
    "The run starts from unequal weights.",
    advice='If that was meant, declare "initial_weights".',
    generality=2,
    needs=DISCRETE,
    reads_rows=True,
)
def undeclared_starting_weights(plain: Comparison) -> Iterator[Variant]:
    first = plain.prepared.trace.rounds[0].weights
    if first is not None and np.isfinite(first).all() and first.min() >= 0:
        yield declaring(initial_weights=first)


starting_weights_ignored = Cause(
    "starting-weights-ignored",
    "The run ignores its starting weights and begins with equal ones.",
    just(declaring(initial_weights=None)),
    law=EXPONENTIAL_WEIGHTS,
    needs=(lambda it: it.trace.initial_weights is not None,),
    reads_rows=True,
)


learning_rate_ignored = Cause(
    "learning-rate-ignored",
    "The declared learning rate is ignored by the weight update, which runs at rate 1.",
    just(declaring(learning_rate=1.0)),
    law=EXPONENTIAL_WEIGHTS,
    needs=(lambda it: it.learning_rate != 1,),
    generality=-1,
)


half_step = Cause(
    "half-step",
    "The update takes a half step, as when half the log-odds is applied to the wrong rows "
    "only: a learning rate of {}.",
    partial(steps_times, 0.5),
    law=NO_EDGE,
    advice=_DECLARE_RATE,
    needs=(has_rate,),
    is_common=True,
)


double_step = Cause(
    "double-step",
    "The update takes a double step, as when the whole log-odds goes into exp(-alpha y h): "
    "a learning rate of {}.",
    partial(steps_times, 2),
    law=NO_EDGE,
    advice=_DECLARE_RATE,
    needs=(has_rate,),
    is_common=True,
)


wrong_logarithm = Cause(
    "wrong-logarithm",
    "Alpha uses the logarithm to base 2 or 10, where it needs the natural one; "
    "that acts as a learning rate of {}.",
    lambda plain: at_rates(plain, 1 / math.log(2), 1 / math.log(10)),
    needs=(has_rate,),
)


setting_ignored = Cause(
    "setting-ignored",
    "A declared setting is ignored. {}",
    partial(other_settings, declared=True),
)
