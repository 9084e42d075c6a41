"""LogitBoost, for two classes or K (Friedman, Hastie and Tibshirani 2000).

It takes Newton steps on the logistic loss. Write Y(i, k) for 1 if row i is of class k, else 0.

    F(x, k) = 0
    for t = 1, 2, ...
        p(i, k) = exp(F(x_i, k)) / its sum over the classes             log_odds
        z = 1 / p where Y = 1, else -1 / (1 - p), clipped to -3 and 3   newton_problem
        w = p (1 - p)
        for each class, fit f(x, k) to z by least squares with the weights w
        add (K - 1) / K (f(x, k) - the mean of f(x) over the classes) to F(x, k)    vote
    H(x) = the class with the greatest F(x, k)

With two classes the first fit is the second negated, so only the second is made. The score is then
one number, the sum of f / 2, and the second class has the probability 1 / (1 + exp(-2F)).

The setting `largest_target` moves the clip. Weka takes w = (Y - p) / z after clipping z, which
differs only where z is clipped. `like="weka"` does the same. Under the paper's w a clipped row
pulls too weakly, so the loss can rise without end where the classes overlap; see
proofs_notes/errata.md.

The starting weights multiply w, and the learning rate is each round's alpha. A round's `error` is
the share of w on which f and z differ in sign, with 0 counting half, and nothing depends on it. The
run stops at a hypothesis that changes no score by more than rounding.

>>> from refboost import Dataset, logitboost
>>> data = Dataset.from_arrays([[1], [2], [3], [4]], ["no", "no", "yes", "yes"])
>>> logitboost.fit(data, rounds=1).scores([[0], [5]]).tolist()  # z is -2 or 2.
[-1.0, 1.0]
"""

from itertools import accumulate

import numpy as np
from attrs import evolve, field, frozen

from refboost.algorithms import families
from refboost.algorithms.loop import Algorithm
from refboost.algorithms.real import sign_error
from refboost.data.dataset import Dataset
from refboost.learners import tasks
from refboost.learners.problems import WeightedTargets
from refboost.models.classifier import Classifier
from refboost.values.distribution import FloatDistribution
from refboost.values.immutable import ARRAY, Floats, Mask, Value, sealed
from refboost.values.log_sums import log_add
from refboost.values.numbers import ROUNDING
from refboost.values.options import one_of, within
from refboost.values.rounds import Measures, Reason, Stop, require_shape
from refboost.values.settings import Settings


@frozen
class LogitSettings(Settings):
    like: str = field(default="paper", **one_of("paper", "weka", help="whose weights to use"))
    largest_target: float = field(
        default=3.0,
        **within(2, 1e300, "the size at which z is clipped", usual=(3.0, 2.0, 4.0, 1e300)),
    )


DEFAULTS = LogitSettings()


@frozen
class State(Value):
    """`weights`, `targets` and `scores` are w, z and F. The first two are the learner's problem."""

    weights: FloatDistribution
    targets: Floats = field(**ARRAY, repr=False)
    scores: Floats = field(**ARRAY, repr=False)
    is_true: Mask = field(**ARRAY, repr=False)
    """Y. Like `scores`, it is classes by rows."""
    starting_weights: FloatDistribution
    settings: LogitSettings
    learning_rate: float
    last: Measures | None = None


def start(data: Dataset, settings: LogitSettings = DEFAULTS) -> State:
    classes = np.arange(max(2, len(data.classes)))  # A lone class counts as the first of two.
    is_true, given = data.class_indices == classes[:, None], settings.float_weights(data)
    scores = np.zeros(is_true.shape)
    weights, targets = newton_problem(scores, is_true, given, settings)
    return State(weights, targets, scores, is_true, given, settings, settings.learning_rate)


def log_odds(scores: Floats) -> Floats:
    """ln(p / (1 - p)). It sums the other classes, so that 1 - p keeps its digits as p nears 1."""
    before = list(accumulate(scores[:-1], log_add))
    after = list(accumulate(scores[:0:-1], log_add))[::-1]
    return scores - np.array([after[0], *map(log_add, before[:-1], after[1:]), before[-1]])


def newton_problem(
    scores: Floats, is_true: Mask, starting_weights: FloatDistribution, settings: LogitSettings
) -> tuple[FloatDistribution, Floats]:
    """w and z, as rows by classes; with two classes, for the second only.

    If the model gives the right answer, Y, the probability r, then z is 1 / r in size, and w is
    r (1 - r). Weka's w is (1 - r) / |z|.
    """
    fitted = 1 if len(scores) == 2 else slice(None)
    signs, clip = 2.0 * is_true[fitted] - 1, float(settings.largest_target)
    against = -signs * log_odds(scores)[fitted]  # ln((1 - r) / r)
    surprise = log_add(against, 0.0)  # ln(1 / r)
    with np.errstate(over="ignore"):
        size = np.minimum(np.exp(surprise), clip)
    log_divisor = np.minimum(surprise, np.log(clip)) if settings.like == "weka" else surprise
    logs = starting_weights.logs + (against - surprise - log_divisor)
    return FloatDistribution.from_logs(logs.T).normalised(), sealed(signs.T * size.T)


def problem(state: State) -> WeightedTargets:
    return WeightedTargets(state.weights, state.targets)


def step(state: State, predictions: Floats) -> State | Stop:
    """One round, given the least-squares fits f on the training rows."""
    fits = require_shape(predictions, state.targets.shape)
    error = sign_error(state.weights, np.sign(state.targets) * fits * (np.abs(fits) > ROUNDING))
    change = vote(1.0, fits, len(state.scores)) * state.starting_weights.support
    largest = float(np.abs(change).max())
    if largest <= ROUNDING:
        return Stop(Reason.NO_EDGE, error)

    alpha = state.learning_rate
    scores = state.scores + alpha * (np.array([-change, change]) if change.ndim == 1 else change)
    weights, targets = newton_problem(scores, state.is_true, state.starting_weights, state.settings)
    last = Measures(error, alpha, largest_output=largest)
    return evolve(state, weights=weights, targets=targets, scores=sealed(scores), last=last)


def vote(alpha: float, predictions: Floats, class_count: int) -> Floats:
    """One round's part of F: one signed number for each row, or else classes by rows."""
    if predictions.ndim == 1:
        return alpha * predictions / 2
    centred = predictions.T - predictions.mean(axis=1)
    return np.asarray(alpha * (class_count - 1) / class_count * centred)


ALGORITHM = Algorithm(
    "logitboost",
    start,
    problem,
    step,
    Classifier.voting(vote, widest_lead=2, bound_scale=None),
    tasks.LEAST_SQUARES,
    settings=LogitSettings,
    laws=(
        "support-kept",
        "alpha-follows-rate",
        "scores-sum-to-zero",
        "logitboost-fits-residuals",
        "logitboost-descends",
    ),
    family=families.CONFIDENCE_RATED,
)
run = ALGORITHM.run
fit = ALGORITHM.fit
