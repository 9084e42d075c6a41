"""The table of known faults. To add one, add an entry.

The first entry that explains a trace is named, so the specific ones come before the flexible ones.
"""

import math
from collections.abc import Callable, Iterable
from typing import TypeAlias

from attrs import frozen

from refboost.conformance.compare import Comparison
from refboost.conformance.diagnosis import errors, exports, updates, votes
from refboost.conformance.diagnosis.mismatch import scored_another_hypothesis
from refboost.conformance.replay import Moment, Variant, log_odds
from refboost.values.numbers import exp, log

Variants: TypeAlias = Callable[[Comparison], Iterable[Variant]]


@frozen
class Cause:
    """A fault. `words` says it, with `{}` for the detail of the variant that fits."""

    id: str
    words: str
    variants: Variants
    """The ways of committing it that are worth trying on a given departing trace."""
    law: str | None = None
    """The rule that it breaks, where the departing quantity would not say."""
    advice: str = ""
    """How to declare it in a trace, if it may be meant."""
    is_of_final_vote: bool = False
    needs_classes: bool = False
    """Whether it applies only where each prediction is a class, and so is right or wrong."""
    is_catch_all: bool = False
    """Whether it also fits the traces of more specific faults."""


def _just(*variants: Variant) -> Variants:
    return lambda plain: variants


def _alpha_is(formulas: dict[str, Callable[[Moment], float]], least_classes: int = 1) -> Variants:
    return lambda plain: (
        votes.with_alpha(formulas) if len(plain.case.data.classes) >= least_classes else ()
    )


def _times_rate(formula: Callable[[Moment], float]) -> Callable[[Moment], float]:
    return lambda it: it.alpha_per_log_odds * formula(it)


def _classes(it: Moment) -> int:
    return len(it.case.data.classes)


_NO_EDGE = "after the update, the hypothesis has no edge left (last-hypothesis-no-edge)"
EXPONENTIAL_WEIGHTS = (
    "each weight is its starting weight times exp(-y F), normalised (weights-exponential)"
)
_DECLARE_RATE = 'If that was meant, declare it in the trace with "learning_rate": {0}.'

CAUSES = (
    Cause(
        "rounded-export",
        'The numbers were rounded on export. Write all their digits, or declare "decimals": {}.',
        exports.rounded_exports,
    ),
    Cause(
        "weights-written-late",
        "The exporter writes each round's weights after its update. Write the ones it trained on.",
        exports.weights_written_late,
    ),
    Cause(
        "starting-weights-ignored",
        "The run ignores its starting weights and begins with equal ones.",
        _just(Variant(declares={"initial_weights": None})),
        EXPONENTIAL_WEIGHTS,
    ),
    Cause(
        "learning-rate-ignored",
        "The declared learning rate is ignored by the weight update, which runs at rate 1.",
        _just(Variant(declares={"learning_rate": 1.0})),
        EXPONENTIAL_WEIGHTS,
    ),
    Cause(
        "reversed-update",
        "The update is reversed: misclassified rows lose weight, where they should gain it.",
        updates.reversed_updates,
        _NO_EDGE,
    ),
    Cause(
        "half-step",
        "The update takes a half step, as when half the log-odds is applied to the wrong rows "
        "only: a learning rate of {}.",
        lambda plain: updates.at_rates(plain, 0.5),
        _NO_EDGE,
        advice=_DECLARE_RATE,
    ),
    Cause(
        "double-step",
        "The update takes a double step, as when the whole log-odds goes into exp(-alpha y h): "
        "a learning rate of {}.",
        lambda plain: updates.at_rates(plain, 2),
        _NO_EDGE,
        advice=_DECLARE_RATE,
    ),
    Cause(
        "wrong-logarithm",
        "Alpha uses the logarithm to base 2 or 10, where it needs the natural one; "
        "that acts as a learning rate of {}.",
        lambda plain: updates.at_rates(plain, 1 / math.log(2), 1 / math.log(10)),
    ),
    Cause(
        "unweighted-error",
        "The error counts the misclassified rows and ignores their current weights.",
        errors.unweighted_errors,
        needs_classes=True,
    ),
    Cause(
        "weights-never-updated",
        "The weights are never updated, or are reset in every round.",
        _just(Variant(log_step=lambda it: 0)),
        _NO_EDGE,
    ),
    Cause(
        "weights-reset",
        "The weights are reset {}.",
        updates.forgetful_updates,
        EXPONENTIAL_WEIGHTS,
        needs_classes=True,
    ),
    Cause(
        "missing-class-term",
        "SAMME's term ln(K - 1) is missing from {}.",
        _alpha_is({"alpha": _times_rate(lambda it: log_odds(it.error))}, least_classes=3),
        needs_classes=True,
    ),
    Cause(
        "wrong-class-term",
        "The term for the number of classes is wrong: {}.",
        _alpha_is(
            {
                "it is ln(K)": _times_rate(lambda it: log_odds(it.error) + log(_classes(it))),
                "it is ln(K - 1), which only SAMME has": _times_rate(
                    lambda it: log_odds(it.error) + log(_classes(it) - 1)
                ),
                "it is subtracted": _times_rate(
                    lambda it: log_odds(it.error) + log_odds(it.chance)
                ),
            }
        ),
        needs_classes=True,
    ),
    Cause(
        "factor-on-part-of-alpha",
        "A factor is applied to only a part of alpha: {}.",
        _alpha_is(
            {
                "the learning rate misses ln(K - 1)": lambda it: (
                    it.alpha_per_log_odds * log_odds(it.error) - log_odds(it.chance)
                ),
                "the learning rate misses the log-odds": lambda it: (
                    log_odds(it.error) - it.alpha_per_log_odds * log_odds(it.chance)
                ),
                "the log-odds is halved but ln(K - 1) is not": _times_rate(
                    lambda it: log_odds(it.error) / 2 - log_odds(it.chance)
                ),
            },
            least_classes=3,
        ),
        needs_classes=True,
    ),
    Cause(
        "unnormalised-error",
        "The weights {}, and the error is their plain sum over the misclassified rows.",
        errors.unnormalised_errors,
        "the weights sum to 1 (weights-normalised)",
    ),
    Cause(
        "error-divided-by-rows",
        "The error is divided by the number of rows, as a mean of weights that already sum to 1.",
        _just(Variant(error=lambda it: it.true_error / len(it.case.data))),
    ),
    Cause(
        "error-skips-a-row",
        "The error leaves out the {} row, as when a loop's bounds are off by one.",
        errors.errors_skipping_a_row,
        needs_classes=True,
    ),
    Cause(
        "update-skips-a-row",
        "The update leaves out the {} row, as when a loop's bounds are off by one.",
        updates.updates_skipping_a_row,
        EXPONENTIAL_WEIGHTS,
        needs_classes=True,
    ),
    Cause(
        "stale-error",
        "The error is measured with the weights of the round before.",
        _just(Variant(error=lambda it: (it.previous or it).weights.mass(it.wrong))),
        needs_classes=True,
    ),
    Cause(
        "inverted-odds",
        "Right and wrong are swapped, which negates {}.",
        lambda plain: [
            *votes.with_alpha({"alpha": lambda it: -it.alpha}),
            Variant(error=lambda it: 1 - it.true_error, detail="alpha: its error is the accuracy"),
        ],
    ),
    Cause(
        "wrong-alpha-formula",
        "Alpha is not the log-odds but {}.",
        _alpha_is(
            {
                "the odds, with no logarithm": _times_rate(
                    lambda it: float(exp(log_odds(it.error)))
                ),
                "beta, the odds of a mistake": lambda it: float(exp(-log_odds(it.error))),
                "ln(1 / e)": _times_rate(lambda it: -log(it.error)),
                "ln(1 - e) / e": _times_rate(lambda it: log(1 - it.error) / float(it.error)),
                "the accuracy, 1 - e": lambda it: 1 - float(it.error),
                "the edge, 1 - 2e": lambda it: 1 - 2 * float(it.error),
                "the error": lambda it: float(it.error),
                "that of the round before": lambda it: (it.previous or it).alpha_at(
                    (it.previous or it).error
                ),
            }
        ),
    ),
    Cause(
        "wrong-update-factor",
        "The update multiplies by {}, not by an exponential of alpha.",
        _just(
            Variant(log_step=lambda it: log(abs(it.log_step)), detail="alpha"),
            Variant(log_step=lambda it: log(1 + abs(it.log_step)), detail="1 + alpha"),
            Variant(log_step=lambda it: it.log_step * math.log(2), detail="a power of 2"),
            Variant(log_step=lambda it: math.log(2), detail="a constant 2"),
            Variant(log_step=lambda it: 2, detail="exp(-y h)"),
        ),
        _NO_EDGE,
    ),
    Cause(
        "update-on-other-rows",
        "The update goes by {}, not by the new hypothesis's mistakes.",
        updates.updates_on_other_rows,
        EXPONENTIAL_WEIGHTS,
        needs_classes=True,
    ),
    Cause(
        "zero-one-labels",
        "exp(-alpha y h) is applied to labels 0 and 1, where it needs -1 and +1.",
        updates.zero_one_labels,
        EXPONENTIAL_WEIGHTS,
        needs_classes=True,
    ),
    Cause(
        "goes-on-past-chance",
        "A hypothesis that is worse than chance should end the run, but it is kept, {}.",
        votes.goes_on_past_chance,
    ),
    Cause(
        "nan-at-zero-error",
        "At error 0 the vote becomes NaN. A perfect hypothesis should decide alone.",
        votes.nan_for_perfect,
    ),
    Cause(
        "undeclared-learning-rate",
        "The run has a learning rate of {}.",
        updates.undeclared_rates,
        _NO_EDGE,
        advice=_DECLARE_RATE,
        is_catch_all=True,
    ),
    Cause(
        "weight-floor",
        "The weights are clipped to a floor of {}, which changes the run.",
        updates.weight_floors,
        EXPONENTIAL_WEIGHTS,
    ),
    Cause(
        "weight-cap",
        "The weights are clipped to a ceiling of {}.",
        updates.weight_caps,
        EXPONENTIAL_WEIGHTS,
    ),
    Cause(
        "rounded-weights",
        "The weights are rounded to {} decimals in every round.",
        updates.rounded_weights,
        EXPONENTIAL_WEIGHTS,
    ),
    Cause(
        "clipped-error",
        "The error is clipped or smoothed by enough to change the run: the program {}.",
        votes.heavy_smoothing,
    ),
    Cause(
        "stored-hypothesis-differs",
        "The stored hypothesis is not the one that was scored: {}.",
        scored_another_hypothesis,
        needs_classes=True,
    ),
    Cause(
        "constant-votes",
        "Every alpha is {}, whatever the error. That is a plain vote, or another algorithm such as "
        "SAMME.R or Real AdaBoost, whose confidence lies in its hypotheses.",
        votes.constant_votes,
        is_catch_all=True,
    ),
    Cause("clipped-alpha", "Alpha is clipped at {}.", votes.capped_alphas),
    Cause(
        "undeclared-starting-weights",
        "The run starts from unequal weights.",
        exports.undeclared_starting_weights,
        advice='If that was meant, declare "initial_weights".',
        is_catch_all=True,
        needs_classes=True,
    ),
    Cause(
        "outvoted-perfect-hypothesis",
        "A perfect hypothesis gets a finite vote and is outvoted. It should decide alone.",
        lambda plain: (
            [Variant(final_alphas=lambda alphas, errors: alphas)]
            if math.isinf(plain.expected[-1].alpha)
            else []
        ),
        "after a perfect round the bound is 0, so no mistake may remain (error-below-product)",
        is_of_final_vote=True,
    ),
    Cause(
        "wrong-final-vote",
        "The final vote is wrong: the finished model {}.",
        votes.wrong_final_votes,
        is_of_final_vote=True,
    ),
    Cause(
        "finished-model-differs",
        "Every round is right, but the finished model is not their vote: either its final vote is "
        "wrong, or the hypotheses that it stores are not the ones that were scored.",
        _just(Variant(ignores_final=True)),
        is_of_final_vote=True,
        is_catch_all=True,
    ),
)
