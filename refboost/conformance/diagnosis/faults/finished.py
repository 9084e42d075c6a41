"""Faults of the finished model's vote."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from refboost.conformance.compare import Comparison
from refboost.conformance.diagnosis.cause import Cause, has_rate
from refboost.conformance.replay import Variant
from refboost.values.immutable import Floats

_FINAL_VOTES: dict[str, Callable[[Floats, Floats], Floats]] = {
    "takes the class with the least vote": lambda alphas, errors: -alphas,
    "gives every hypothesis one vote": lambda alphas, errors: np.ones(len(alphas)),
    "asks only the last hypothesis": lambda alphas, errors: np.append(0 * errors[1:], 1),
    "asks only the first hypothesis": lambda alphas, errors: np.append(1, 0 * errors[1:]),
    "leaves out the last round": lambda alphas, errors: np.append(alphas[:-1], 0),
    "leaves out the first round": lambda alphas, errors: np.append(0, alphas[1:]),
    "pairs the alphas with the hypotheses in reverse": lambda alphas, errors: alphas[::-1],
    "pairs each hypothesis with its neighbour's alpha": lambda alphas, errors: np.roll(alphas, 1),
    "drops the sign of alpha": lambda alphas, errors: np.abs(alphas),
    "votes with the accuracy": lambda alphas, errors: 1 - errors,
    "votes with the error": lambda alphas, errors: errors,
    "votes with beta": lambda alphas, errors: errors / (1 - errors),
    "votes with the odds, not their logarithm": lambda alphas, errors: (1 - errors) / errors,
}


@Cause(
    "wrong-final-vote",
    "The final vote is wrong: the finished model {}.",
    is_of_final_vote=True,
    needs=(has_rate,),
    generality=1,
    if_several="The final vote does not weigh each round by its alpha.",
)
def wrong_final_votes(plain: Comparison) -> Iterator[Variant]:
    if plain.prepared.trace.final_predictions is not None:
        any_numbers = np.full(len(plain.prepared.alphas), 0.25)
        for detail, votes in _FINAL_VOTES.items():
            # In TrAdaBoost, for one, the first round has no say.
            if any(it.alpha for it in plain.prepared.model(votes(any_numbers, any_numbers)).voters):
                yield Variant(final_alphas=votes, detail=detail)


@Cause(
    "wrong-final-scores",
    "The finished model's {} do not follow its votes, as when columns are swapped.",
    is_plain_to_see=True,
).recognised_by
def only_scores_differ(plain: Comparison) -> str | None:
    quantity = plain.departure and plain.departure.quantity
    names = {"final_scores": "scores", "final_probabilities": "probabilities"}
    return names.get(str(quantity))


@Cause(
    "finished-model-differs",
    "Every round is right, but the finished model is not their vote: either its final vote is "
    "wrong, or the hypotheses that it stores are not the ones that were scored.",
).recognised_by
def only_the_model_differs(plain: Comparison) -> str | None:
    return "" if plain.reach > len(plain.prepared.alphas) else None


outvoted_perfect_hypothesis = Cause(
    "outvoted-perfect-hypothesis",
    "A perfect hypothesis gets a finite vote and is outvoted. It should decide alone.",
    lambda plain: (
        [Variant(final_alphas=lambda alphas, errors: alphas)]
        if math.isinf(plain.expected[-1].alpha)
        else []
    ),
    law="after a perfect round the bound is 0, so no mistake may remain (error-below-product)",
    is_of_final_vote=True,
)
