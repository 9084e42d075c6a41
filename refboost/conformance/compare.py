"""Lay a trace beside its replay, and measure every difference."""

import math
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import Self

import numpy as np
from attrs import evolve, frozen

from refboost.conformance import gradient_fits
from refboost.conformance import tolerance as allowed
from refboost.conformance.leaves import LeafJudge, WorstLeaf
from refboost.conformance.prepared import PreparedTrace
from refboost.conformance.replay import SPECIFICATION, Moment, Variant, log_odds, replay
from refboost.conformance.result import MOST_ROWS_LISTED, Departure, Quantity
from refboost.conformance.vote_scale import vote_scale
from refboost.values.immutable import Floats
from refboost.values.rounds import Reason
from refboost.values.watch import Watch


@frozen
class Expected:
    """What is kept of a replayed round."""

    error: float
    alpha: float
    """On the specification's scale."""
    stop: Reason | None
    past_chance: float
    """How far the error is worse than chance, in log-odds."""
    weights_gap: float
    """The greatest share by which a recorded weight is off, beyond its rounding."""
    leaf: WorstLeaf | None
    leeway: float = 0.0
    """How far rounding could move a gradient, as a share of its size."""


@frozen
class Difference:
    """One recorded number against its replay. All four sizes are in log-odds."""

    round: int
    quantity: Quantity
    expected: object
    actual: object
    size: float
    rounding: float
    """How much of `size` the rounding of the trace, or a program's smoothing, may explain."""
    allowance: float
    """How much more any program is allowed."""
    float32: float
    """How much more again float32 could explain at its worst."""

    @property
    def misfit(self) -> float:
        return (
            math.inf if math.isnan(self.size - self.rounding) else max(0, self.size - self.rounding)
        )

    @property
    def excess(self) -> float:
        return max(0, self.misfit - self.allowance)

    @property
    def departure(self) -> Departure:
        return Departure(self.round, self.quantity, self.expected, self.actual)


@frozen(eq=False)
class Comparison:
    """A trace against one variant. `scale` is its alpha over the specification's."""

    prepared: PreparedTrace
    variant: Variant
    expected: tuple[Expected, ...]
    scale: float
    differences: tuple[Difference, ...]
    departure: Departure | None
    """The first difference that no arithmetic can explain, or that a verdict has settled on."""

    @classmethod
    def of(
        cls, prepared: PreparedTrace, variant: Variant, expected: list[Expected], any_scale: bool
    ) -> Self:
        scale = vote_scale(prepared, np.array([each.alpha for each in expected]), any_scale)
        found = tuple(_differences(prepared, expected, scale))
        departure = next((it.departure for it in found if it.excess > it.float32), None)
        return cls(prepared, variant, tuple(expected), scale, found, departure)

    @cached_property
    def excess(self) -> float:
        return max((each.excess for each in self.differences), default=0.0)

    @property
    def doubt(self) -> Difference | None:
        """The first difference that is beyond what any program is allowed."""
        return next((it for it in self.differences if it.excess > allowed.NEGLIGIBLE), None)

    @property
    def reach(self) -> float:
        """The round of the departure. The finished model counts as one after the last."""
        if self.departure is None:
            return math.inf
        return self.departure.round or len(self.prepared.predictions) + 1

    @property
    def rounds_agreed(self) -> int:
        """How many replayed rounds come before any departure."""
        return int(min(self.reach - 1, len(self.expected)))

    @property
    def vote_scale(self) -> float:
        return self.scale * self.prepared.log_odds_share

    @property
    def rounds_on_scale(self) -> int:
        """How many votes bear out `scale`, before or after any departure."""
        return sum(
            0 < abs(ours.alpha) < math.inf
            and math.isclose(theirs, self.scale * ours.alpha, rel_tol=allowed.RELATIVE)
            for ours, theirs in zip(self.expected, self.prepared.alphas, strict=False)
        )


def compare(
    prepared: PreparedTrace,
    variant: Variant = SPECIFICATION,
    *,
    any_scale: bool = False,
    watch: Watch = iter,
    has_failed: Callable[[Comparison], bool] | None = None,
) -> Comparison:
    """The rounds against their replay. `any_scale` accepts a vote scale that few rounds confirm.

    The replay is abandoned soon after `has_failed` is true of the rounds so far.
    """
    prepared = prepared if variant.reading is None else variant.reading(prepared)
    judge_leaves = LeafJudge(variant) if prepared.has_leaves else lambda moment: None
    expected = []
    for moment in watch(replay(prepared, variant)):
        expected.append(_expected(moment, variant, judge_leaves(moment)))
        # Asking at rounds 1, 2, 3, 4, 6, 8, 12 and so on keeps the work in proportion.
        is_due = moment.number // (moment.number & -moment.number) <= 3
        if has_failed and is_due and moment.number < len(prepared.predictions):
            so_far = Comparison.of(prepared, variant, expected, any_scale=True)
            if has_failed(so_far):
                return so_far
    return Comparison.of(prepared, variant, expected, any_scale)


def _expected(moment: Moment, variant: Variant, leaf: WorstLeaf | None) -> Expected:
    stored = variant.stored_alpha
    alpha = moment.alpha if stored is None or moment.stop == Reason.PERFECT else stored(moment)
    is_refused = moment.stop == Reason.WORSE_THAN_CHANCE and not variant.goes_on
    past_chance = log_odds(moment.chance) - log_odds(moment.true_error) if is_refused else 0.0
    gap = 0.0 if moment.recorded.weights is None else float(_weight_gaps(moment)[1].max())
    leaf = gradient_fits.worst_output(moment) if moment.prepared.searches else leaf
    leeway = gradient_fits.leeway(moment) if moment.prepared.algorithm.family.fits_gradient else 0.0
    return Expected(float(moment.error), alpha, moment.stop, past_chance, gap, leaf, leeway)


def _differences(
    prepared: PreparedTrace, expected: list[Expected], scale: float
) -> Iterator[Difference]:
    """In the order in which a program works the numbers out."""
    trace, rounding, relative = prepared.trace, prepared.rounding, allowed.RELATIVE
    unit = scale * prepared.learning_rate * prepared.log_odds_share or math.ulp(0)
    has_votes, drift = bool(prepared.alphas.any()), 0.0
    for number, (ours, theirs) in enumerate(zip(expected, trace.rounds, strict=False), 1):
        inputs = _rounded_inputs(prepared, number)
        float32 = allowed.worst_float32_error(prepared.summed_rows, number)
        # A program's weights carry on whatever its earlier alphas were off by.
        carried = float32 + 2 * prepared.learning_rate * drift
        if trace.requested_rounds is not None and number > trace.requested_rounds:
            asked = f"a stop after {trace.requested_rounds} rounds, as requested"
            yield Difference(number, "stop", asked, "another round", math.inf, 0, 0, 0)
        if theirs.weights is not None:
            yield Difference(
                number, "weights", None, None, ours.weights_gap, inputs, relative, carried
            )
        if leaf := ours.leaf:
            # No leaf is beyond explaining, since the learner may have a rule of its own.
            yield Difference(
                number,
                "predictions",
                leaf.due,
                leaf.output,
                leaf.gap,
                inputs,
                relative / 2,
                carried + ours.leeway if prepared.searches else math.inf,
            )
        if ours.past_chance and theirs.alpha == 0 and has_votes:
            continue  # The hypothesis is kept, but changes nothing.
        if ours.past_chance:
            due, kept = (
                f"a stop, since the error is {ours.error:.6g}",
                f"a round with alpha {theirs.alpha:.6g}",
            )
            yield Difference(number, "stop", due, kept, ours.past_chance, inputs, relative, float32)
        is_perfect = math.isinf(ours.alpha)
        if theirs.error is not None and theirs.error != ours.error:
            # Where alpha follows from the error, the digits of 1 - error count too.
            rest = 1 - ours.error if prepared.algorithm.family.has_learning_rate else 1
            spread = max(abs(ours.error * rest), allowed.NEGLIGIBLE_WEIGHT)
            guard = allowed.SUBSTITUTE_ERROR if is_perfect else 1.01 * allowed.SMOOTHING
            sizes = (
                abs(theirs.error - ours.error) / spread,
                inputs + (rounding.error + guard) / spread,
            )
            worst = carried + 4 * ours.leeway / spread
            yield Difference(number, "error", ours.error, theirs.error, *sizes, relative, worst)
        alpha = scale * ours.alpha
        if is_perfect:  # Any vote may stand in for an infinite one, unless its sign is wrong.
            size = 0 if theirs.alpha * math.copysign(1, alpha) >= 0 else math.inf
            yield Difference(number, "alpha", alpha, theirs.alpha, size, 0, 0, 0)
            continue
        size = abs(theirs.alpha - alpha) / unit
        # At the threshold, the formula's own tiny negative vote is right too.
        allowance = relative * abs(alpha) / unit + min(ours.past_chance, float32 + relative)
        sizes = size, inputs + rounding.alpha / unit
        yield (it := Difference(number, "alpha", alpha, theirs.alpha, *sizes, allowance, float32))
        drift += it.misfit
    for number in np.flatnonzero(np.isnan(prepared.alphas))[:1] + 1:
        if number > len(expected) and math.isinf(expected[-1].alpha):
            yield Difference(int(number), "alpha", "any number", math.nan, math.inf, 0, 0, 0)


def _rounded_inputs(prepared: PreparedTrace, number: int) -> float:
    """What rounding the starting weights and the outputs so far may do to a log-odds."""
    if not (half := prepared.rounding.outputs):
        return 0.0
    return prepared.rounding.start + 8 * half * math.sqrt(number) * prepared.output_sensitivity


def _weight_gaps(moment: Moment) -> tuple[Floats, Floats]:
    """The recorded weights, normalised if they can be, and the share by which each is off."""
    recorded, expected = np.asarray(moment.recorded.weights), moment.weights.values
    half, greatest = moment.prepared.rounding.weights, recorded.max()
    if not 0 < greatest < math.inf or recorded.min() < 0:
        faulty = ~np.isfinite(recorded) | (recorded < 0)
        # All are 0. Weights that are never normalised may shrink until they round to that.
        if not faulty.any() and (not half or moment.number == 1):
            faulty = expected > half
        return recorded, np.where(faulty, math.inf, 0)
    shares = recorded / greatest
    total = shares.sum()
    shares /= total
    # Rounding moves a weight itself, and with all the others it moves the total.
    rounding = min(half / float(greatest) / float(total), 1) * (1 + shares.size * expected)
    excess = np.abs(shares - expected) - allowed.NEGLIGIBLE_WEIGHT - rounding
    return shares, excess / np.maximum(expected, allowed.NEGLIGIBLE_WEIGHT)


def moment_of(comparison: Comparison, number: int) -> Moment:
    """One round, replayed again."""
    return next(islice(replay(comparison.prepared, comparison.variant), number - 1, None))


def with_rows(comparison: Comparison) -> Departure | None:
    """The departure with the rows involved."""
    departure = comparison.departure
    if departure is None or departure.round is None or departure.round > len(comparison.expected):
        return departure
    if comparison.prepared.algorithm.family.has_certificate:  # It lists its own rows.
        return departure
    moment = moment_of(comparison, departure.round)
    if departure.quantity == "weights":
        recorded, gaps = _weight_gaps(moment)
        by_row = gaps.reshape(len(gaps), -1).max(axis=1)
        rows = np.argsort(-by_row, kind="stable")[: np.count_nonzero(by_row > allowed.RELATIVE)]
        width = gaps[0].size  # Of a row's several weights, the one that is furthest off is shown.
        cells = [row * width + gaps[row].argmax() for row in rows[:MOST_ROWS_LISTED]]
        values = tuple((moment.weights.values.item(cell), recorded.item(cell)) for cell in cells)
        departure = evolve(departure, expected=values[0][0], actual=values[0][1], values=values)
    elif departure.quantity == "predictions":
        rows = np.flatnonzero(
            (moment.predictions == departure.actual)
            .reshape(len(moment.predictions), -1)
            .any(axis=1)
        )
    else:
        rows = np.flatnonzero(moment.wrong if moment.prepared.predicts_classes else [])
    return evolve(departure, rows=tuple(rows[:MOST_ROWS_LISTED].tolist()), row_count=len(rows))
