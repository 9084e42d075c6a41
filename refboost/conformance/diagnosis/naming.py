"""From the faults that fit a departing trace to the one that is reported, or to none."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from refboost.conformance.certificate import Certificate
from refboost.conformance.compare import Comparison, compare
from refboost.conformance.diagnosis.clues import clues
from refboost.conformance.diagnosis.faults import CAUSES
from refboost.conformance.diagnosis.search import (
    Explanation,
    best_of,
    explanations,
    pairs_of_faults,
)
from refboost.conformance.dialects import balanced_starts
from refboost.conformance.final_vote import final_departure

_RULES = {
    "stop": "a run ends at a hypothesis that is worse than chance, or after the rounds requested",
    "predictions": "each leaf's output follows from the weights of the rows in it",
    "final_scores": "the finished model's scores are the rounds' total votes",
    "final_probabilities": "the finished model's probabilities follow from the rounds' total votes",
}


@frozen
class Diagnosis:
    """`replay` is the comparison that explains the trace, or the plain one if none does."""

    replay: Comparison
    law: str
    cause: str
    cause_id: str | None = None
    notes: tuple[str, ...] = ()
    advice: str = ""


def diagnose(
    plain: Comparison, any_scale: bool = False, found: Sequence[Explanation] = ()
) -> Diagnosis:
    """The cause of a departure. `found` holds its explanations, if they are known already."""
    assert plain.departure is not None
    quantity, family = plain.departure.quantity, plain.prepared.algorithm.family
    rule = getattr(family, quantity, None) or _RULES[quantity]
    if isinstance(plain, Certificate) and plain.flaw:
        return Diagnosis(plain, rule, plain.flaw.cause, plain.flaw.cause_id)
    unknown = Diagnosis(plain, rule, "unknown: no known fault reproduces this trace")
    with np.errstate(all="ignore"):
        found = list(_seen(plain, at_once=True))[:1] or found or _searched(plain, any_scale)
        fitting = best_of(found, plain)
        ids = list(dict.fromkeys(each.cause.id for each in fitting))
        if not any(ids):
            seen = [each.cause.words.format(each.detail) for each in fitting[:1]]
            return evolve(unknown, notes=(*seen, *clues(plain)))
        if len(ids) > 1:
            cause = f"unknown: several faults give this trace ({', '.join(map(str, ids))})"
            advice = "A run with more rows and rounds, or with its weights, should tell them apart."
            return evolve(unknown, cause=f"{cause}.", notes=tuple(clues(plain)), advice=advice)
        return _named(fitting, unknown)


def _searched(plain: Comparison, any_scale: bool) -> list[Explanation]:
    def on_balanced_starts() -> list[Explanation]:
        """A fault in the first round hides which start the run has."""
        starts = balanced_starts(plain) if plain.reach == 1 else ()
        readings = (compare(plain.prepared, start.on_top_of(plain.variant)) for start in starts)
        return [it for each in readings if each.departure for it in explanations(each, any_scale)]

    return (
        explanations(plain, any_scale)
        or on_balanced_starts()
        or pairs_of_faults(plain, any_scale)
        or list(_seen(plain, at_once=False))[:1]
    )


def _seen(plain: Comparison, at_once: bool) -> Iterator[Explanation]:
    """The faults that show in the numbers themselves, with no replay."""
    for cause in CAUSES:
        is_due = cause.is_plain_to_see == at_once and cause.applies_to(plain.prepared)
        if is_due and cause.sign and (detail := cause.sign(plain)) is not None:
            yield Explanation(cause, detail, plain)


def _named(fitting: list[Explanation], unknown: Diagnosis) -> Diagnosis:
    """The fault that all of `fitting` share. They may still differ in how it is committed."""
    first = min(fitting, key=lambda it: -it.replay.reach)
    cause, replay = first.cause, (first.second or first).replay
    details = list(
        dict.fromkeys(it.detail for it in fitting if it.replay.reach == first.replay.reach)
    )
    words = cause.words.format(first.detail)
    if len(details) > 1 and cause.if_several:
        words = cause.if_several
    notes = []
    if len(seconds := dict.fromkeys(str(it.second.cause.id) for it in fitting if it.second)) > 1:
        notes.append(f"There is a second fault, which is unknown: {' or '.join(seconds)} fits.")
    elif (second := first.second) is not None:
        notes.append(f"There is a second fault. {second.cause.words.format(second.detail)}")
    elif replay.departure is None and not cause.is_of_final_vote and final_departure(replay):
        notes.append("The finished model is not the vote of its own rounds either.")
    # A cause's own law speaks of right and wrong rows, and of weighted votes.
    prepared = replay.prepared
    law = (
        cause.law
        if prepared.predicts_classes and not prepared.algorithm.family.has_fixed_alpha
        else None
    )
    advice = cause.advice.format(first.detail)
    return Diagnosis(replay, law or unknown.law, words, cause.id, tuple(notes), advice)
