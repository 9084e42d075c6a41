"""AdaBoost.R2, for regression (Drucker 1997).

    D_1(i) = 1/m
    for t = 1, 2, ...
        learn h_t from the rows weighted by D_t
        r(i) = |y_i - h_t(x_i)| over the largest such residual
        L(i) = r, r ** 2 or 1 - exp(-r)                             LOSSES
        e_t = sum of D_t L;  stop if e_t >= 1/2
        beta_t = e_t / (1 - e_t)
        multiply D_t(i) by beta_t ** (1 - L(i)), and normalise
    H(x) = the median of the h_t(x), weighted by ln(1 / beta_t)

The product of 2 sqrt(e_t (1 - e_t)) bounds the share of rows whose vote-weighted mean loss is 1/2
or more. It does not bound the squared error. The paper trains each hypothesis on a sample drawn by
the weights. Here the learner gets the weights themselves; pass `Resampled(learner)` to follow the
paper. With no accepted round, the model predicts the targets' weighted median.

>>> from refboost import Dataset, r2
>>> data = Dataset.from_arrays([[1], [2], [3], [4]], [1.0, 1.0, 5.0, 5.0])
>>> r2.fit(data, loss="square").predict([[0], [9]]).tolist()
[1.0, 5.0]
"""

from collections.abc import Callable

import numpy as np
from attrs import field, frozen

from refboost.algorithms.loop import Algorithm
from refboost.algorithms.losses import discount_by_loss
from refboost.data.dataset import Dataset
from refboost.learners import tasks
from refboost.models.ensemble import FinishedRun
from refboost.models.median import MedianRegressor, weighted_quantile
from refboost.models.regressor import distances
from refboost.values.distribution import FloatDistribution, float_distribution
from refboost.values.immutable import ARRAY, Floats, Mask, Value
from refboost.values.numbers import ROUNDING
from refboost.values.options import one_of
from refboost.values.rounds import Measures, Stop, require_shape
from refboost.values.settings import Settings

LOSSES: dict[str, Callable[[Floats], Floats]] = {
    "linear": lambda r: r,
    "square": lambda r: r**2,
    "exponential": lambda r: -np.expm1(-r),
}


@frozen
class R2Settings(Settings):
    loss: str = field(default="linear", **one_of(*LOSSES, help="the loss of a residual"))


DEFAULTS = R2Settings()


@frozen
class State(Value):
    weights: FloatDistribution
    targets: Floats = field(**ARRAY, repr=False)
    loss: str
    learning_rate: float
    last: Measures | None = None


def start(data: Dataset, settings: R2Settings = DEFAULTS) -> State:
    return State(settings.float_weights(data), data.numbers, settings.loss, settings.learning_rate)


def problem(state: State) -> FloatDistribution:
    """The learner is asked to predict the targets under the current weights."""
    return state.weights


def relative_residuals(targets: Floats, predictions: Floats, support: Mask) -> Floats:
    """r, from 0 to 1. A row of weight 0 counts as deleted, so it cannot set the largest."""
    residuals, _ = distances(targets * support, predictions * support)
    return np.asarray(residuals / (residuals.max() or 1))


def step(state: State, predictions: Floats) -> State | Stop:
    """One round, given the weak hypothesis's predictions on the training rows."""
    predictions = require_shape(predictions, state.targets.shape)
    residuals = relative_residuals(state.targets, predictions, state.weights.support)
    after = discount_by_loss(state.weights, LOSSES[state.loss](residuals), state.learning_rate)
    if isinstance(after, Stop):
        return after
    weights, last = after
    return State(weights, state.targets, state.loss, state.learning_rate, last)


def model(run: FinishedRun[State]) -> MedianRegressor:
    weights = float_distribution(run.data.weights).values
    median = weighted_quantile(run.data.numbers[:, None], weights, 0.5 - ROUNDING).item()
    return MedianRegressor.of(run, baseline=median)


ALGORITHM = Algorithm(
    "adaboost.r2",
    start,
    problem,
    step,
    model,
    tasks.REGRESSION,
    settings=R2Settings,
    laws=("support-kept", "alpha-follows-rate", "regression"),
    log_odds_share=1.0,
)
run = ALGORITHM.run
fit = ALGORITHM.fit
