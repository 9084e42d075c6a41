"""Faults that take more than a line to imitate. Each function lists the variants worth trying."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from operator import methodcaller

import numpy as np
from attrs import evolve

from refboost.conformance.compare import USUAL_SCALES, Comparison
from refboost.conformance.conventions import SMOOTHINGS, implied_guard, smoothed
from refboost.conformance.replay import Moment, Variant, replay
from refboost.conformance.tolerance import RELATIVE, SMOOTHING
from refboost.conformance.trace import TraceRound
from refboost.values.distribution import Distribution, FloatDistribution
from refboost.values.immutable import Floats, Mask
from refboost.values.numbers import exp
from refboost.values.rounds import Reason
from refboost.values.settings import GREATEST_LEARNING_RATE

_USUAL_FLOORS = (2.0**-52, 2.0**-23, *(10.0**-digits for digits in range(1, 21)), 5e-3, 5e-4)
_USUAL_CAPS = 0.5, 0.3, 0.25, 0.2, 0.1, 0.05
_ROUNDED_DECIMALS = range(2, 8)


def _departing_round(plain: Comparison) -> TraceRound:
    return plain.case.trace.rounds[int(plain.reach) - 1]


def at_rates(plain: Comparison, *multiples: float) -> Iterator[Variant]:
    """Runs at `multiples` of the declared learning rate."""
    for multiple in multiples:
        rate = multiple * plain.case.learning_rate
        if 0 < rate <= GREATEST_LEARNING_RATE:
            yield Variant(declares={"learning_rate": rate}, detail=f"{rate:.6g}")


def undeclared_rates(plain: Comparison) -> Iterator[Variant]:
    """The rates that the first vote implies at the usual scales, and that the first update does."""
    ours, theirs = plain.expected[0], plain.case.trace.rounds
    if not 0 < abs(ours.alpha) < math.inf:
        return
    share = plain.case.algorithm.alpha_per_log_odds
    multiples = [theirs[0].alpha / ours.alpha * share / scale for scale in USUAL_SCALES]
    if len(theirs) > 1 and theirs[1].weights is not None:
        start, *following = replay(plain.case.first_rounds(2))
        rows = start.weights.support
        actual = np.log(theirs[1].weights[rows]) - start.weights.log_values[rows]
        for second in following:
            expected = second.weights.log_values[rows] - start.weights.log_values[rows]
            multiples.append(float(np.ptp(actual) / np.ptp(expected)))
    # A round rate that fits is likelier than the long one that noise makes of it.
    short = [float(f"{each * plain.case.learning_rate:.3g}") for each in multiples]
    multiples = [rate / plain.case.learning_rate for rate in short] + multiples
    for variant in at_rates(plain, *(each for each in multiples if abs(each - 1) > RELATIVE)):
        yield evolve(variant, is_fitted=plain.reach == 1 or theirs[1].weights is None)


def with_alpha(formulas: dict[str, Callable[[Moment], float]]) -> Iterator[Variant]:
    """Each wrong formula in both the vote and the update, in the vote alone, and in the update."""
    for detail, formula in formulas.items():
        yield Variant(alpha=formula, detail=detail)
        yield Variant(stored_alpha=formula, detail=f"{detail}, in the vote but not in the update")
        yield Variant(
            log_step=partial(_as_log_step, formula),
            detail=f"{detail}, in the update but not in the vote",
        )


def _as_log_step(formula: Callable[[Moment], float], moment: Moment) -> float:
    return formula(moment) / moment.case.algorithm.alpha_per_log_odds


def reversed_updates(plain: Comparison) -> Iterator[Variant]:
    for multiple in -1, -0.5, -2:
        yield Variant(log_step=partial(lambda by, moment: by * moment.log_step, multiple))


def _starting_weights(moment: Moment) -> Distribution:
    weights: Distribution = moment.case.start().weights
    return weights


def unweighted_errors(plain: Comparison) -> Iterator[Variant]:
    first, *later = plain.case.predictions
    # Alphas alone cannot tell this from weights that never move, but then the learner repeats.
    repeats = all(np.array_equal(first, each) for each in later)
    if plain.case.trace.rounds[-1].weights is not None or not repeats:
        yield Variant(error=lambda it: float(it.wrong.mean()))
        yield Variant(error=lambda it: _starting_weights(it).mass(it.wrong))


def forgetful_updates(plain: Comparison) -> Iterator[Variant]:
    def from_the_start(moment: Moment) -> Distribution:
        if (before := moment.previous) is None:
            return moment.weights
        return _starting_weights(moment).scaled(before.wrong, exp(before.log_step)).normalised()

    def resetting(is_due: Callable[[Moment], bool], detail: str) -> Variant:
        return Variant(
            weights=lambda moment: _starting_weights(moment) if is_due(moment) else moment.weights,
            detail=detail,
        )

    yield Variant(weights=from_the_start, detail="before each update, so only the last one counts")
    if period := int(plain.reach) - 1:
        yield resetting(lambda it: it.number % period == 1, f"every {period} rounds")
        yield resetting(lambda it: it.number == period + 1, f"before round {period + 1}")


def goes_on_past_chance(plain: Comparison) -> Iterator[Variant]:
    def is_past(moment: Moment | None) -> bool:
        return moment is not None and moment.stop in (Reason.WORSE_THAN_CHANCE, Reason.NO_EDGE)

    def any_vote(moment: Moment) -> float:
        return moment.recorded.alpha / plain.scale if is_past(moment) else moment.alpha

    def reset(moment: Moment) -> Distribution:
        return _starting_weights(moment) if is_past(moment.previous) else moment.weights

    if plain.departure is not None and plain.departure.quantity == "stop":
        kept = partial(Variant, goes_on=True)
        yield kept(detail="with the negative vote that the formula gives")
        yield kept(alpha=any_vote, detail="with a stand-in vote")
        yield kept(alpha=any_vote, weights=reset, detail="with a stand-in vote and reset weights")
        yield kept(alpha=any_vote, reread=_without_errors, detail="with a stand-in vote and error")


def unnormalised_errors(plain: Comparison) -> Iterator[Variant]:
    """What the weights sum to depends on which rows the program's update multiplies."""

    def growth(raised_share: float, moment: Moment) -> float:
        error, step = float(moment.true_error), moment.log_step
        return (error * math.exp(step) + 1 - error) * math.exp((raised_share - 1) * step)

    def never(raised_share: float, moment: Moment) -> float:
        return moment.weight_sum * growth(raised_share, moment)

    def raw_error(moment: Moment) -> float:
        return float(moment.true_error) * moment.weight_sum

    for raised_share in 0.5, 1, 0:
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


def _mapped_weights(change: Callable[[Floats], Floats], moment: Moment) -> Distribution:
    """The weights after `change`, which leaves the weightless rows and the first round alone."""
    if moment.previous is None:
        return moment.weights
    changed = change(moment.weights.values) * moment.weights.support
    if not changed.any():
        raise ZeroDivisionError("no weight is left")
    return FloatDistribution.from_logs(np.log(changed)).normalised()


def _bounding_weights(
    plain: Comparison,
    bound: Callable[[float, Floats], Floats],
    usual: Sequence[float],
    extreme: Callable[[Floats], float],
) -> Iterator[Variant]:
    limits = list(usual)
    if (recorded := _departing_round(plain).weights) is not None and (recorded > 0).any():
        # Normalising again moves the limit, but not its ratio to a row that it did not touch.
        *_, moment = replay(plain.case.first_rounds(int(plain.reach)))
        rows = recorded > 0
        ratios = moment.weights.values[rows] / recorded[rows]
        untouched = ratios.max() if extreme is np.min else ratios.min()
        limits.append(float(extreme(recorded[rows]) * untouched))
    for limit in limits:
        yield Variant(
            weights=partial(_mapped_weights, partial(bound, limit)),
            detail=f"{limit:.3g}",
            is_fitted=limit not in usual,
        )


def weight_floors(plain: Comparison) -> Iterator[Variant]:
    below_uniform = [floor for floor in _USUAL_FLOORS if floor < 1 / len(plain.case.data)]
    return _bounding_weights(plain, np.maximum, below_uniform, np.min)


def weight_caps(plain: Comparison) -> Iterator[Variant]:
    multiples = (times / len(plain.case.data) for times in (2, 3, 5, 10))
    return _bounding_weights(plain, np.minimum, (*_USUAL_CAPS, *multiples), np.max)


def rounded_weights(plain: Comparison) -> Iterator[Variant]:
    for decimals in _ROUNDED_DECIMALS:
        change = methodcaller("round", decimals)
        yield Variant(weights=partial(_mapped_weights, change), detail=str(decimals))


def heavy_smoothing(plain: Comparison) -> Iterator[Variant]:
    implied = implied_guard(plain)
    clip = implied + plain.expected[int(plain.reach) - 1].error
    usual = 1e-5, 1e-4, 1e-3, 0.01, 0.05, 0.1, 0.2, 0.25, 1 / len(plain.case.data)
    for guard in (*usual, implied, clip):
        for words, smoothing in SMOOTHINGS.items() if SMOOTHING < guard < 0.5 else ():
            variant = Variant(
                alpha=partial(smoothed, smoothing, guard),
                detail=words.format(guard),
                is_fitted=guard not in usual,
            )
            yield variant
            yield evolve(variant, reread=_without_errors)


def _without_errors(rounds: tuple[TraceRound, ...]) -> tuple[TraceRound, ...]:
    return tuple(evolve(each, error=None) for each in rounds)


def capped_alphas(plain: Comparison) -> Iterator[Variant]:
    recorded = abs(_departing_round(plain).alpha)
    cap = recorded / plain.scale
    repeats = sum(abs(each.alpha) == recorded for each in plain.case.trace.rounds)
    if cap and (repeats > 1 or recorded == round(recorded, 1)):
        yield Variant(alpha=lambda it: min(max(it.alpha, -cap), cap), detail=f"{recorded:.6g}")
    yield Variant(alpha=lambda it: max(it.alpha, 0), detail="0 from below")


def constant_votes(plain: Comparison) -> Iterator[Variant]:
    if plain.case.algorithm.log_odds_share is None:  # Its votes should be constant.
        return
    rounds = plain.case.trace.rounds
    if len({each.alpha for each in rounds}) == 1 and (len(rounds) > 2 or rounds[0].alpha == 1):
        vote = rounds[0].alpha / plain.scale
        yield Variant(
            alpha=lambda it: vote,
            log_step=lambda it: 0,
            reread=_keeping_only_alphas,
            detail=f"{rounds[0].alpha:g}",
        )


def _keeping_only_alphas(rounds: tuple[TraceRound, ...]) -> tuple[TraceRound, ...]:
    return tuple(TraceRound(each.predictions, each.alpha) for each in rounds)


def updates_on_other_rows(plain: Comparison) -> Iterator[Variant]:
    case = plain.case
    labels = case.data.class_indices
    model = case.model(np.array([each.alpha for each in case.trace.rounds]))
    ensemble_wrong = [said != case.data.labels for said in model.staged_predict(case.data.features)]
    choices: dict[str, Callable[[Moment], Mask]] = {
        "the mistakes of the whole ensemble": lambda it: ensemble_wrong[it.number - 1],
        "the mistakes of the round before": lambda it: (it.previous or it).wrong,
        "the mistakes of the first round": lambda it: case.predictions[0] != labels,
        "the labels alone": lambda it: labels == 0,
        "the predictions alone": lambda it: it.predictions == 0,
    }
    for detail, raised in choices.items():
        yield Variant(raised=raised, detail=detail)


def zero_one_labels(plain: Comparison) -> Iterator[Variant]:
    """exp(-alpha y h) with 0 and 1 for labels moves only the rows where both are 1."""
    labels = plain.case.data.class_indices
    yield Variant(
        raised=lambda it: labels * it.predictions != 1, log_step=lambda it: it.log_step / 2
    )


def rounded_exports(plain: Comparison) -> Iterator[Variant]:
    """The digits are counted on the alphas, which unlike errors are never round by chance."""
    alphas = np.array([each.alpha for each in plain.case.trace.rounds])
    enough = [count for count in range(8) if np.array_equal(alphas.round(count), alphas)]
    from_errors = plain.case.algorithm.log_odds_share is not None
    if from_errors and enough and enough[0] in _ROUNDED_DECIMALS:
        yield Variant(declares={"decimals": enough[0]}, detail=str(enough[0]))


def weights_written_late(plain: Comparison) -> Iterator[Variant]:
    def shifted(rounds: tuple[TraceRound, ...]) -> tuple[TraceRound, ...]:
        earlier = (None, *(each.weights for each in rounds))
        return tuple(evolve(each, weights=was) for each, was in zip(rounds, earlier, strict=False))

    if len(plain.case.trace.rounds) > 1:
        yield Variant(reread=shifted)


def undeclared_starting_weights(plain: Comparison) -> Iterator[Variant]:
    first = plain.case.trace.rounds[0].weights
    if first is not None and np.isfinite(first).all() and first.min() >= 0:
        yield Variant(declares={"initial_weights": first})


def nan_for_perfect(plain: Comparison) -> Iterator[Variant]:
    def mended(rounds: tuple[TraceRound, ...]) -> tuple[TraceRound, ...]:
        return tuple(evolve(e, alpha=math.inf) if math.isnan(e.alpha) else e for e in rounds)

    if math.isinf(plain.expected[int(plain.reach) - 1].alpha):
        yield Variant(reread=mended)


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


def wrong_final_votes(plain: Comparison) -> Iterator[Variant]:
    if plain.case.trace.final_predictions is not None:
        for detail, votes in _FINAL_VOTES.items():
            yield Variant(final_alphas=votes, detail=detail)
