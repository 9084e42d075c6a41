"""Replay a departing trace with each known fault, and keep the faults that reproduce it."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

import numpy as np
from attrs import evolve, frozen

from refboost.conformance.compare import Comparison, Difference, compare
from refboost.conformance.diagnosis.cause import Cause
from refboost.conformance.diagnosis.faults import CAUSES
from refboost.conformance.final_vote import final_departure
from refboost.conformance.prepared import PreparedTrace
from refboost.conformance.replay import CANNOT_REPLAY, Variant
from refboost.conformance.rounding import Rounding
from refboost.conformance.tolerance import NEGLIGIBLE, RELATIVE
from refboost.conformance.vote_scale import USUAL_SCALES

FAR_BETTER = 100
FAR_WORSE = 10

_ERROR_THAT_GUARDS_TOUCH = 1e-3
_ALPHA_THAT_OVERFLOWS = 40
_ROWS_WORTH_MERGING = 2000
_MOST_CELLS_FOR_TWO_FAULTS = 10**6
_MOST_FIRST_FAULTS = 6


@frozen(eq=False)
class Explanation:
    """A fault, and the replay with it that gives the trace."""

    cause: Cause
    detail: str
    replay: Comparison
    is_far_better: bool = False
    """Whether it fits so closely, digit for digit, that it can convict a run on its own."""
    second: "Explanation | None" = None
    """Another fault, without which the replay would give only the start of the trace."""

    @property
    def numbers_fitted(self) -> int:
        """How many numbers it reads off the trace. The more, the less it says that it fits."""
        own = max(self.cause.generality - 1, self.replay.variant.is_fitted)
        return own + (self.replay.vote_scale not in USUAL_SCALES)


def explanations(plain: Comparison, any_scale: bool) -> list[Explanation]:
    """Every variant of every fault that reproduces the trace from its departure on."""
    # A faulty replay may well overflow or divide by zero. Then it simply explains nothing.
    with np.errstate(all="ignore"):
        return [it for it in _attempts(plain, any_scale) if _is_confirmed(plain, it.replay)]


def best_of(found: Sequence[Explanation], plain: Comparison) -> list[Explanation]:
    """Those that no other fits far better, and of them those that could fit the fewest traces."""

    def distance(it: Explanation) -> float:
        miss = _first_miss(plain, it.replay)
        end = min(plain.reach + 3, miss.round if miss else math.inf)
        return max((d.misfit for d in _judged(plain, it.replay) if d.round < end), default=0.0)

    def freedom(it: Explanation) -> tuple[int, int]:
        # Within coarse rounding, two faults may both fit without one being a case of the other.
        is_blurred = plain.prepared.rounding != Rounding() and not it.is_far_better
        return it.numbers_fitted, 1 if is_blurred else it.cause.generality

    found = [it for it in found if _first_miss(plain, it.replay) is None] or found
    near = FAR_WORSE * max(min(map(distance, found), default=0), NEGLIGIBLE)
    close = [it for it in found if not distance(it) > near]
    least = min(map(freedom, close), default=None)
    return [it for it in close if freedom(it) == least]


def pairs_of_faults(plain: Comparison, any_scale: bool) -> list[Explanation]:
    """The faults that reproduce the trace once a second fault is added to them."""
    prepared = plain.prepared
    if (
        plain.departure is None
        or len(prepared.data) * len(prepared.alphas) > _MOST_CELLS_FOR_TWO_FAULTS
    ):
        return []

    def is_promising(first: Explanation) -> bool:
        ours, theirs = _first_miss(plain, plain), _first_miss(plain, first.replay)
        if ours is None or theirs is None or first.replay.variant.is_fitted or not first.cause.id:
            return False
        gets_further = (theirs.round, theirs.quantity) != (ours.round, ours.quantity)
        return theirs.round >= ours.round and (gets_further or first.cause.is_common)

    def promise(first: Explanation) -> tuple[float, bool, int]:
        return -first.replay.reach, not first.cause.is_common, first.cause.generality

    found: list[Explanation] = []
    with np.errstate(all="ignore"):
        firsts = [it for it in _attempts(plain, any_scale=False) if is_promising(it)]
        for first in sorted(firsts, key=promise)[:_MOST_FIRST_FAULTS]:
            seconds = explanations(first.replay, any_scale) if first.replay.departure else []
            others = [
                it for it in seconds if it.cause is not first.cause and it.cause.generality <= 0
            ]
            # With two faults to choose, only a close fit of the whole run is no coincidence.
            whole = [it for it in others if it.is_far_better and not it.replay.departure]
            found += [evolve(first, second=it) for it in best_of(whole, first.replay)]
    return found


def _attempts(plain: Comparison, any_scale: bool) -> Iterator[Explanation]:
    """The replay of each variant, as far as it was worth following."""
    departure, prepared = plain.departure, plain.prepared
    assert departure is not None
    # A trace that departs at once has not shown its vote scale, on which some variants depend.
    usual = [evolve(plain, scale=scale / prepared.log_odds_share) for scale in USUAL_SCALES]
    readings = usual if plain.reach == 1 else [plain]
    is_large = len(prepared.data) > _ROWS_WORTH_MERGING and departure.round is not None
    merged = _merged(plain) if is_large else None

    most_general = math.inf
    for cause in sorted(CAUSES, key=lambda it: it.generality):
        if cause.generality > most_general:
            return
        if cause.is_of_final_vote != (departure.round is None) or not cause.applies_to(prepared):
            continue
        is_slow = is_large and cause.reads_rows
        for fault in chain.from_iterable(map(cause.variants, [plain] if is_slow else readings)):
            replay = _replayed(plain, fault, any_scale, None if is_slow else merged)
            if replay is None or _only_hides_errors(plain, replay):
                continue
            found = Explanation(cause, fault.detail, replay, _is_far_better(plain, replay))
            yield found
            if found.is_far_better and departure.round is not None and _is_confirmed(plain, replay):
                # More general faults would only give way to this one.
                if found.numbers_fitted == 0:
                    most_general = cause.generality
                # A later variant may fit without the help of an unusual scale.
                if not cause.if_several and replay.vote_scale in USUAL_SCALES:
                    break


def _merged(plain: Comparison) -> PreparedTrace | None:
    """The opening of the trace on fewer rows, on which most faults are quickly ruled out."""
    may_read_rows = plain.variant.state or plain.variant.error or plain.variant.raised
    return None if may_read_rows else plain.prepared.merged(min(int(plain.reach) + 2, 12))


def _replayed(
    plain: Comparison, fault: Variant, any_scale: bool, merged: PreparedTrace | None
) -> Comparison | None:
    """The replay with `fault`, or None if there can be none or it fails on the `merged` rows."""
    assert plain.departure is not None
    # A faulty program need not stop where it should, unless that is what departs.
    goes_on = fault.goes_on or plain.departure.quantity != "stop"
    variant = evolve(fault, goes_on=goes_on).on_top_of(plain.variant)
    attempt = partial(compare, has_failed=lambda so_far: _first_miss(plain, so_far) is not None)
    try:
        if plain.departure.round is None:
            return _with_final_vote(plain, variant)
        if merged and _fails_early(plain, attempt(merged, variant, any_scale=True)):
            return None
        return attempt(plain.prepared, variant, any_scale=any_scale)
    except CANNOT_REPLAY:
        return None


def _only_hides_errors(plain: Comparison, replay: Comparison) -> bool:
    """Some faults set the recorded errors aside, which explains nothing if only they are off."""
    are_aside = all(each.error is None for each in replay.prepared.trace.rounds)
    return are_aside and {it.quantity for it in plain.differences if it.excess} == {"error"}


def _with_final_vote(plain: Comparison, variant: Variant) -> Comparison:
    prepared = plain.prepared if variant.reading is None else variant.reading(plain.prepared)
    replay = evolve(plain, prepared=prepared, variant=variant)
    return evolve(replay, departure=final_departure(replay))


def _judged(plain: Comparison, replay: Comparison) -> Iterator[Difference]:
    """Leaves may follow a learner's own rule, so they count only if they are what departs."""
    are_at_issue = plain.departure is not None and plain.departure.quantity == "predictions"
    return (it for it in replay.differences if are_at_issue or it.quantity != "predictions")


def _limit(plain: Comparison) -> float:
    """The misfit that an explanation must stay within."""
    misfits = (it.misfit for it in _judged(plain, plain) if it.round >= plain.reach)
    return min(max(misfits, default=1.0), 1) / FAR_BETTER


def _first_miss(plain: Comparison, replay: Comparison) -> Difference | None:
    limit = _limit(plain)
    misses = (it for it in _judged(plain, replay) if it.misfit > limit or it.excess > it.float32)
    return next(misses, None)


def _fails_early(plain: Comparison, replay: Comparison) -> bool:
    return (miss := _first_miss(plain, replay)) is not None and not _is_guarded(replay, miss.round)


def _is_far_better(plain: Comparison, replay: Comparison) -> bool:
    limit = min(_limit(plain), RELATIVE)
    is_whole = len(replay.expected) >= len(plain.expected)
    return is_whole and all(it.size <= limit for it in _judged(plain, replay))


def _is_confirmed(plain: Comparison, replay: Comparison) -> bool:
    """Whether a replay gives the whole trace, or all of it that a program's guards leave alone.

    Many faults drive the error towards 0 or 1, where each program does something of its own.
    """
    if plain.departure is not None and plain.departure.round is None:
        return replay.departure is None
    miss = _first_miss(plain, replay)
    agreed = min(len(replay.expected), miss.round - 1) if miss else len(replay.expected)
    spare = agreed - plain.reach - replay.variant.is_fitted
    if spare < 0:
        return False
    # At an infinite vote the replay ends and any alpha is accepted, which proves nothing.
    ends_unseen = math.isinf(replay.expected[agreed - 1].alpha)
    if ends_unseen and agreed == plain.reach and math.isfinite(plain.expected[agreed - 1].alpha):
        return False
    # Among hundreds of variants, one may give a single number to a few digits by chance.
    last = [it for it in _judged(plain, replay) if it.round == agreed]
    if spare == 0 and not all(it.misfit <= 10 * NEGLIGIBLE and it.size <= RELATIVE for it in last):
        return False
    if miss is None:
        return True
    return (
        agreed > 1 and _is_guarded(replay, miss.round) and not _is_guarded(plain, int(plain.reach))
    )


def _is_guarded(comparison: Comparison, number: int) -> bool:
    *earlier, departing = comparison.expected[:number]
    overflows = any(abs(each.alpha) > _ALPHA_THAT_OVERFLOWS for each in earlier)
    return overflows or min(departing.error, 1 - departing.error) < _ERROR_THAT_GUARDS_TOUCH
