"""Judge the finished model: is it the vote of the trace's rounds?"""

import math

import numpy as np

from refboost.conformance.case import Case
from refboost.conformance.replay import Variant
from refboost.conformance.result import MOST_ROWS_LISTED, Departure
from refboost.conformance.tolerance import TIED_VOTE
from refboost.values import cells as cell
from refboost.values.ensemble import by_class
from refboost.values.errors import shown
from refboost.values.immutable import Array, Floats, Indices, Mask


def final_departure(
    case: Case, variant: Variant, alphas: Floats, errors: Floats
) -> Departure | None:
    """`alphas` and `errors` are those of the replayed rounds, on the trace's scale."""
    recorded = np.array([each.alpha for each in case.trace.rounds])
    if variant.final_alphas is not None:
        errors = np.append(errors, np.full(len(recorded) - len(errors), math.nan))
        return _not_the_vote(case, variant.final_alphas(recorded, errors), 0)
    if math.isinf(alphas[-1]):
        return _mistakes_left(case, recorded)
    doubt = 2 * float(np.abs(recorded[: len(alphas)] - alphas).sum())
    return _not_the_vote(case, recorded, doubt + 2 * case.half_digit * len(recorded))


def leaders(case: Case, alphas: Floats, doubt: float = 0) -> Mask:
    """Classes by rows: those whose total vote is the greatest, to within `doubt` and rounding."""
    if np.isinf(alphas).any():  # Infinite votes drown the finite ones.
        alphas = np.where(np.isfinite(alphas), 0, np.sign(alphas))
    size = np.abs(alphas).max() or 1
    scores = sum(map(case.vote, alphas / size, case.predictions))
    totals = by_class(np.asarray(scores))
    slack = doubt / size + TIED_VOTE * np.abs(alphas / size).sum()
    return np.asarray(totals >= totals.max(axis=0) - slack)


def _not_the_vote(case: Case, alphas: Floats, doubt: float) -> Departure | None:
    final = case.trace.final_predictions
    if final is None:
        return None
    best = leaders(case, alphas, doubt)
    said = _final_classes(case, final)
    is_leader = (best & (said == np.arange(len(best))[:, None])).any(axis=0)
    # On a tie, sign() answers 0.
    abstains = (cell.positions(final, np.zeros(1)) == 0) & (said < 0) & (best.sum(axis=0) > 1)
    weightless_class = (said < 0) & (cell.positions(final, _labels(case)) >= 0)
    is_empty_vote = weightless_class & best.all(axis=0)
    return _departure(case, ~(is_leader | abstains | is_empty_vote), best.argmax(axis=0), final)


def _mistakes_left(case: Case, recorded: Floats) -> Departure | None:
    """After a perfect round, any vote may stand in for infinity, if it leaves no mistake."""
    truth, final = case.data.class_indices, case.trace.final_predictions
    if final is not None:
        wrong = _final_classes(case, final) != truth
    else:
        best = leaders(case, recorded)[: len(case.data.classes)]
        is_true = truth == np.arange(len(best))[:, None]
        undecided = (len(best) > 1) & (not recorded.any())
        wrong = ~(best & is_true).any(axis=0) | undecided
        rival = (best & ~is_true).argmax(axis=0)
        final = np.where(best.any(axis=0), case.data.classes[rival].astype(object), math.nan)
    return _departure(case, wrong & (case.data.weights > 0), truth, final)


def _labels(case: Case) -> Array:
    return cell.distinct(case.trace.labels, "labels")


def _final_classes(case: Case, final: Array) -> Indices:
    """Positions in the classes; -1 for another number or a missing value, which can be judged."""
    said = cell.positions(final, case.data.classes)
    numeric = cell.is_number(case.data.classes[0])
    foreign = (said < 0) & ~cell.missing(final) & (cell.positions(final, _labels(case)) < 0)
    foreign[foreign] = [
        not (cell.is_number(value) and (numeric or value == 0)) and value not in ("NaN", "NA")
        for value in final[foreign].tolist()
    ]
    complaint = f"is not one of the labels {shown(case.data.classes.tolist())}"
    cell.refuse_first(foreign, final, "final_predictions", complaint)
    return said


def _departure(case: Case, wrong: Mask, expected: Indices, final: Array) -> Departure | None:
    rows = wrong.nonzero()[0]
    if not len(rows):
        return None
    first = rows[:1]
    values = case.data.classes.take(expected[first], mode="clip").item(), final[first].item()
    listed = tuple(rows[:MOST_ROWS_LISTED].tolist())
    return Departure(None, "final_predictions", *values, listed, len(rows))
