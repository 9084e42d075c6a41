"""The verdict on a trace. One principle decides it:

    A verdict needs one account of the run to fit the trace far better than its rivals.

The accounts are the specification, in any dialect, and the known faults. Each is replayed, and its
differences from the trace are measured. A trace

    departs         if the specification is further off than even float32 could make it,
                    or if a fault fits a hundred times as closely;
    conforms        if every gross fault that the run gave a chance to show is ten times further
                    off than the specification;
    is inconclusive otherwise, since a wrong run could have left the same trace.

So a wide tolerance, from many rows or from coarse rounding, can never pass a run that it hides.
"""

import math
from collections.abc import Iterator

import numpy as np
from attrs import evolve, frozen

from refboost.conformance.certificate import certify
from refboost.conformance.compare import Comparison, compare
from refboost.conformance.diagnosis import Explanation, explanations
from refboost.conformance.diagnosis.faults.transfer import with_source_factor
from refboost.conformance.diagnosis.search import FAR_WORSE
from refboost.conformance.dialects import in_its_dialect
from refboost.conformance.final_vote import final_departure, inversion_would_show
from refboost.conformance.prepared import PreparedTrace
from refboost.conformance.replay import CANNOT_REPLAY, SPECIFICATION, Variant, replay
from refboost.conformance.result import Verdict
from refboost.conformance.rounding import apparent_rounding, half_unit, last_place
from refboost.conformance.tolerance import NEGLIGIBLE, RELATIVE
from refboost.conformance.vote_scale import ROUNDS_TO_TELL_A_SCALE
from refboost.data.transfer import SourceRows
from refboost.values.watch import Watch

LARGEST_NOISE = 0.01
"""A run that is further off than this, in log-odds, is not passed whatever could explain it."""


@frozen(eq=False)
class Judgement:
    verdict: Verdict
    comparison: Comparison
    dialects: tuple[str, ...]
    """A note on each dialect that the run has."""
    doubts: tuple[str, ...] = ()
    """Why it is inconclusive, and what to record or declare."""
    explained_by: tuple[Explanation, ...] = ()
    """The faults that fit far better, if that is why it departs."""


def judge(prepared: PreparedTrace, any_scale: bool = False, watch: Watch = iter) -> Judgement:
    if prepared.algorithm.family.has_certificate:
        found = certify(prepared, watch)
        passing: Verdict = "inconclusive" if found.doubts else "conforms"
        return Judgement("departs" if found.flaw else passing, found, found.remarks, found.doubts)
    plain, remarks = _as_rounded(compare(prepared, any_scale=any_scale, watch=watch), any_scale)
    best, dialects = in_its_dialect(plain, any_scale)
    dialects = remarks + dialects
    if best.departure is not None:
        return Judgement("departs", best, dialects)
    if (doubt := best.doubt) is not None:
        suspected = evolve(best, departure=doubt.departure)
        if better := [it for it in explanations(suspected, any_scale) if it.is_far_better]:
            return Judgement("departs", suspected, dialects, explained_by=tuple(better))
    if departure := final_departure(best):
        return Judgement("departs", evolve(best, departure=departure), dialects)
    doubts = tuple(_doubts(best, any_scale))
    return Judgement("inconclusive" if doubts else "conforms", best, dialects, doubts)


def _as_rounded(plain: Comparison, any_scale: bool) -> tuple[Comparison, tuple[str, ...]]:
    """The comparison with any undeclared rounding allowed for, and a note if that mattered."""
    prepared = plain.prepared
    outputs = () if prepared.predicts_classes else prepared.predictions
    are_exact = not any(each.size for each in plain.differences if each.quantity == "alpha")
    found = apparent_rounding(prepared.trace, outputs, has_exact_alphas=are_exact)
    if found is None or not (plain.doubt or final_departure(plain)):
        return plain, ()
    rounded = compare(evolve(prepared, rounding=found[0]), any_scale=any_scale)
    return rounded, () if rounded.departure and rounded.reach == plain.reach else found[1:]


def sensitivity(comparison: Comparison) -> float | None:
    """The most that a vote could be off in this pass, as a share of the largest vote."""
    prepared = comparison.prepared
    if prepared.algorithm.family.has_certificate:  # Quite different votes may be as good.
        return None
    judged = "predictions" if prepared.has_leaves or prepared.searches else "alpha"
    # Rounding may hide its own size of a fault, and the allowance for it hides as much again.
    room = [
        2 * it.rounding + it.allowance for it in comparison.differences if it.quantity == judged
    ]
    votes = [abs(each.alpha) for each in comparison.expected if math.isfinite(each.alpha)]
    if not (largest := max(votes, default=0) / prepared.learning_rate / prepared.log_odds_share):
        return None
    unnoticed = 0.0  # Rounding that no difference made it necessary to allow for.
    if not prepared.rounding.alpha and judged == "alpha":
        unnoticed = 2 * half_unit(last_place(prepared.alphas)) / abs(comparison.scale)
    return (max(room) + max(comparison.excess, NEGLIGIBLE)) / largest + unnoticed / max(votes)


def _doubts(best: Comparison, any_scale: bool) -> Iterator[str]:
    prepared, trace = best.prepared, best.prepared.trace
    if prepared.algorithm.family.fits_gradient:
        yield from _gradient_doubts(best)
        return
    leaves = [it for it in best.differences if it.quantity == "predictions"]
    if odd := next((it for it in leaves if it.excess > NEGLIGIBLE), None):
        yield (
            f"In round {odd.round}, a leaf outputs {odd.actual:.6g}, but its weights give "
            f"{odd.expected:.6g}. That is a fault, unless the learner sees a sample, clips heavily "
            "or sets its own confidences. If it does, "
            'record each round\'s weights, and declare "own_confidences": true.'
        )
        return
    is_short = len(best.expected) < ROUNDS_TO_TELL_A_SCALE
    if best.variant is not SPECIFICATION and is_short and prepared.rounding.alpha > NEGLIGIBLE:
        yield f"A dialect fits its few rounded alphas, but that may be chance. {_advice(best)}"
        return
    if best.excess > LARGEST_NOISE:
        yield (
            f"Its numbers are up to {best.excess:.2g} off in log-odds. Float32 sums over this many "
            "rows could do that, but so could a fault. Run it in float64, or on fewer rows."
        )
        return
    has_only_alphas = trace.is_bare and not prepared.has_leaves
    if (
        prepared.algorithm.family.has_fixed_alpha
        and has_only_alphas
        and trace.final_predictions is None
    ):
        yield (
            f"In {trace.algorithm}, any predictions go with any history, so they show nothing. "
            "Record each round's weights or error, and the final predictions."
        )
        return
    unseen = [it.detail for it in _gross_faults(prepared) if _would_pass(it, best, any_scale)]
    unseen += [] if inversion_would_show(best) else ["every final prediction is inverted"]
    if unseen:
        yield f"The trace could be much the same if {', or if '.join(unseen)}. {_advice(best)}"


def _gradient_doubts(best: Comparison) -> Iterator[str]:
    rounds = best.prepared.trace.rounds
    if odd := best.doubt:
        yield (
            f"Round {odd.round} differs in its {odd.quantity}. Rounding could do that, near a kink "
            "of the loss or to a tiny gradient, but so could a fault. Declare the offset, run it "
            "in float64, and write every number with all its digits."
        )
    elif not best.prepared.searches and all(each.error is None for each in rounds):
        yield (
            "Any outputs go with any gradient, so they show nothing. Record each round's error, "
            "or the features if the learner is the default one."
        )


def _gross_faults(prepared: PreparedTrace) -> Iterator[Variant]:
    """For each part of a round, a fault that is among the hardest of the gross ones to see."""
    family = prepared.algorithm.family
    if not family.has_fixed_alpha:
        yield Variant(stored_alpha=lambda it: -it.alpha, detail="every vote had the wrong sign")
    if family.moves_weights:
        yield Variant(log_step=lambda it: 0, detail="the weights were never updated")
    if family.has_learning_rate:
        yield Variant(log_step=lambda it: it.log_step / 2, detail="the update took half steps")
    if isinstance(prepared.data.target, SourceRows):
        yield with_source_factor(1.0, "the source rows never faded")


def _would_pass(fault: Variant, best: Comparison, any_scale: bool) -> bool:
    """Whether the fault would have changed the run, and yet fits the trace about as well."""

    def is_refuted(rival: Comparison) -> bool:
        return rival.excess > FAR_WORSE * max(best.excess, NEGLIGIBLE)

    faulty = fault.on_top_of(best.variant)
    try:
        with np.errstate(all="ignore"):
            if is_refuted(
                compare(best.prepared, faulty, any_scale=any_scale, has_failed=is_refuted)
            ):
                return False
            pairs = zip(
                replay(best.prepared, best.variant), replay(best.prepared, faulty), strict=False
            )
            return any(
                RELATIVE < abs(right.log_step) < math.inf
                if fault.stored_alpha
                else np.abs(right.weights.values - wrong.weights.values).sum() > RELATIVE
                for right, wrong in pairs
            )
    except CANNOT_REPLAY:
        return False


def _advice(best: Comparison) -> str:
    rounding, rounds = best.prepared.rounding, best.prepared.trace.rounds
    remedies = {
        "write every number with all its digits": any(
            [rounding.alpha, rounding.weights, rounding.outputs]
        ),
        "record each round's weights": all(each.weights is None for each in rounds[1:]),
        "run it in float64, or on fewer rows": best.excess > NEGLIGIBLE,
    }
    needed = [remedy for remedy, applies in remedies.items() if applies] or ["record more rounds"]
    return f"To tell, {', or '.join(needed)}."
