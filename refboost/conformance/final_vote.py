"""Judge the finished model: is it the vote of the trace's rounds?"""

import math

import numpy as np

from refboost.conformance.compare import Comparison
from refboost.conformance.fields import numbers
from refboost.conformance.final_scores import countable, scores_departure
from refboost.conformance.prepared import PreparedTrace
from refboost.conformance.result import Departure, Quantity
from refboost.conformance.tolerance import TIED_VOTE
from refboost.conformance.trace import as_label_sets
from refboost.data.labels import memberships
from refboost.values import labelling, validation
from refboost.values.errors import shown
from refboost.values.immutable import Array, Floats, Mask

_NAME: Quantity = "final_predictions"


def final_departure(comparison: Comparison) -> Departure | None:
    """The first of the finished model's answers that the rounds do not bear out."""
    prepared, final = comparison.prepared, comparison.prepared.trace.final_predictions
    ideal = np.array([comparison.scale * each.alpha for each in comparison.expected])
    if (counted := comparison.variant.final_alphas) is not None:
        errors = np.array([each.error for each in comparison.expected])
        errors = np.append(errors, np.full(len(prepared.alphas) - len(errors), math.nan))
        votes = counted(prepared.alphas, errors)
        right = _answer_range(prepared, votes, _uncertainty(comparison))
        wrong = _not_among(prepared, right)
        if final is not None and not right[0].any():  # With every row tied, all get one answer.
            wrong |= final != final[0]
    elif math.isinf(ideal[-1]):
        votes, wrong = ideal, _mistakes_left(prepared, ideal)
        if final is None and wrong.any():
            final = prepared.model(countable(prepared.alphas)).predict(prepared.data.features)
    else:
        votes, wrong = prepared.alphas, _not_among(prepared, _right_answers(comparison))
    if final is not None and wrong.any():
        with np.errstate(all="ignore"):
            return Departure.on_rows(
                _NAME, wrong, prepared.model(votes).predict(prepared.data.features), final
            )
    return None if counted else scores_departure(prepared)


def inversion_would_show(comparison: Comparison) -> bool:
    """Whether most of the rows that have a winner have one whatever the rounding hides."""
    prepared = comparison.prepared
    is_open = prepared.trace.final_predictions is not None and prepared.algorithm.task.has_classes
    if not is_open or not np.isfinite(prepared.alphas).all() or not _uncertainty(comparison):
        return True
    settled, at_best = (
        (low == high).all(axis=1).sum()
        for low, high in (_right_answers(comparison), _answer_range(prepared, prepared.alphas, 0))
    )
    return bool(2 * settled >= at_best)


def _right_answers(comparison: Comparison) -> tuple[Floats, Floats]:
    return _answer_range(comparison.prepared, comparison.prepared.alphas, _uncertainty(comparison))


def _uncertainty(comparison: Comparison) -> float:
    """How far rounding on export may have moved a total vote. The errors partly cancel."""
    prepared, rounding = comparison.prepared, comparison.prepared.rounding
    count = len(prepared.alphas)
    each = rounding.alpha * (1 if prepared.predicts_classes else prepared.largest_output)
    if not prepared.predicts_classes and prepared.algorithm.family.has_learning_rate:
        each += rounding.outputs * float(np.abs(countable(prepared.alphas)).max())
    return 2 * each * min(count, 3 * math.sqrt(count))


def _answer_range(prepared: PreparedTrace, alphas: Floats, room: float) -> tuple[Floats, Floats]:
    with np.errstate(all="ignore"):
        votes = float(np.abs(alphas := countable(alphas)).sum())
        # Where alpha is fixed, the size of a vote lies in the hypothesis's outputs.
        size = prepared.largest_output if prepared.algorithm.family.has_fixed_alpha else 1
        room += TIED_VOTE * votes * size
        low, high = prepared.model(alphas).answer_range(prepared.data.features, room)
    return (low, high) if not math.isnan(votes) else (low + math.nan, high + math.nan)


def _not_among(prepared: PreparedTrace, right: tuple[Floats, Floats]) -> Mask:
    """The rows on which the recorded final prediction is outside a range of answers."""
    if (final := prepared.trace.final_predictions) is None:
        return np.zeros(len(prepared.data), dtype=bool)
    answers = _as_numbers(prepared, final)
    return _apart(prepared, right, (answers, answers))


def _mistakes_left(prepared: PreparedTrace, ideal: Floats) -> Mask:
    """After a perfect round, any vote may stand in for infinity, if it leaves no mistake."""
    model = prepared.model(ideal)
    right = model.answer_range(prepared.data.features, 0)
    if prepared.trace.final_predictions is not None:
        wrong = _not_among(prepared, right)
    else:
        wrong = _apart(prepared, right, _answer_range(prepared, prepared.alphas, 0))
        wrong |= not prepared.alphas.any() and len(prepared.data.classes) > 1
    return wrong & model.judged_weights(prepared.data).support


def _apart(
    prepared: PreparedTrace, one: tuple[Floats, Floats], other: tuple[Floats, Floats]
) -> Mask:
    """The rows on which two ranges of answers do not meet."""
    with np.errstate(all="ignore"):
        room: Floats | float = 0.0
        if not prepared.algorithm.task.has_classes:
            room = 2 * prepared.rounding.outputs + TIED_VOTE * np.minimum(
                abs(one[0]), abs(other[0])
            )
        meet = (one[0] <= other[1] + room) & (other[0] <= one[1] + room)
    return np.asarray(~meet.reshape(len(meet), -1).all(axis=1))


def _as_numbers(prepared: PreparedTrace, final: Array) -> Floats:
    """The finished model's answers as `Ensemble.answer_range` gives them."""
    classes = prepared.data.classes
    if not prepared.algorithm.task.has_classes:
        return numbers(final, _NAME, len(final))
    if prepared.data.is_multilabel:
        return memberships(as_label_sets(final, _NAME), classes).astype(float)
    said = labelling.positions(final, classes)
    is_label = labelling.positions(final, labelling.distinct(prepared.trace.labels, "labels")) >= 0
    foreign = (said < 0) & ~is_label
    # On a tie sign() answers 0, which chooses no class. Any other number is judged, and is wrong.
    abstains = foreign & (labelling.positions(final, np.zeros(1)) == 0)
    unreadable = foreign & ~abstains & ~validation.missing(final)
    unreadable[unreadable] = [
        not (validation.is_number(value) and validation.is_number(classes[0]))
        and value not in ("NaN", "NA")
        for value in final[unreadable].tolist()
    ]
    complaint = f"is not one of the labels {shown(classes.tolist())}"
    validation.refuse_first(unreadable, final, _NAME, complaint)
    chosen = said[:, None] == np.arange(len(classes))
    return np.where((foreign & ~abstains)[:, None], math.nan, chosen)
