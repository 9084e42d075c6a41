"""TrAdaBoost, which borrows rows from a related source (Dai, Yang, Xue and Yu 2007).

There are n source rows and a few rows of the target, and T rounds are planned.

    D_1 is equal on all rows;  beta = 1 / (1 + sqrt(2 ln(n) / T))      source_beta
    for t = 1, ..., T
        learn h_t from all the rows, weighted by D_t
        e_t = the share of the TARGET rows' weight that h_t gets wrong;  stop if e_t >= 1/2
        beta_t = e_t / (1 - e_t)
        multiply wrong source rows by beta, wrong target rows by 1 / beta_t, and normalise
    H(x) = the class with the greatest total of ln(1 / beta_t) over rounds ceil(T/2) to T

Source rows that disagree with the target fade, while the target is boosted as in M1. The product
of 2 sqrt(e_t (1 - e_t)) over the voting rounds bounds the target error under the weights of the
first voting round, and not the plain target error. If the run stops early, the later half of its
rounds vote. A learning rate is a power of beta_t alone.

>>> from refboost import Dataset, tradaboost
>>> target = Dataset.from_arrays([[1], [4]], ["no", "yes"])
>>> source = Dataset.from_arrays([[1], [2], [3]], ["no", "no", "yes"])
>>> tradaboost.fit(tradaboost.with_source(target, source)).predict([[2], [3]]).tolist()
['no', 'yes']
"""

import math
from collections.abc import Iterator

import numpy as np
from attrs import evolve, field, frozen

from refboost.algorithms import adaboost
from refboost.algorithms.adaboost import HALF, beta_from_error, normalise, problem
from refboost.algorithms.loop import DEFAULT_ROUNDS, Algorithm, Stage
from refboost.algorithms.m1 import vote
from refboost.learners.tasks import AnyLearner
from refboost.values.classifier import Classifier
from refboost.values.dataset import Dataset
from refboost.values.distribution import Distribution
from refboost.values.errors import InputError, whole_number
from refboost.values.immutable import BY_CONTENTS, Indices, Mask, read_only
from refboost.values.numbers import Number, log, power, product, same, sqrt
from refboost.values.rounds import Measures, Reason, Round, Stop
from refboost.values.settings import Settings


def with_source(target: Dataset, source: Dataset) -> Dataset:
    """The rows of `target` and then those of `source`, marked as such."""
    is_source = np.arange(len(target) + len(source)) >= len(target)
    return target.followed_by(source).with_extras(is_source=is_source)


def _checked_rounds(rounds: int) -> int:
    return whole_number(rounds, "rounds")


@frozen
class TransferSettings(Settings):
    requested_rounds: int = field(kw_only=True, converter=_checked_rounds)


@frozen
class State(adaboost.State):
    is_source: Mask = field(
        kw_only=True, converter=read_only, eq=BY_CONTENTS, hash=False, repr=False
    )
    source_beta: float = field(kw_only=True)


def source_beta(source_rows: int, rounds: int) -> float:
    return 1 / (1 + math.sqrt(2 * math.log(source_rows) / rounds))


def source_rows(data: Dataset) -> Mask:
    marks = data.extra("is_source")
    if marks is None or marks.shape != (len(data),) or not np.isin(marks, (0, 1)).all():
        raise InputError("tradaboost needs is_source, true or false on each row; see with_source")
    return marks.astype(bool)


def start(data: Dataset, settings: TransferSettings) -> State:
    weights, is_source = settings.float_weights(data), source_rows(data)
    if not (weights.support & ~is_source).any():
        raise InputError("tradaboost needs a target row of positive weight")
    count = np.count_nonzero(is_source & weights.support)
    beta = source_beta(max(1, int(count)), max(1, settings.requested_rounds))
    return State(
        weights, data.class_indices, settings.learning_rate, is_source=is_source, source_beta=beta
    )


def target_error(weights: Distribution, wrong: Mask, is_source: Mask) -> Number:
    return product(weights.mass(wrong & ~is_source), 1 / weights.mass(~is_source))


def reweight(state: State, wrong: Mask, beta: Number) -> Distribution:
    faded = state.weights.scaled(wrong & state.is_source, state.source_beta)
    return faded.scaled(wrong & ~state.is_source, 1 / beta)


def step(state: State, predictions: Indices) -> State | Stop:
    """One round, given the weak hypothesis's predictions on all the training rows."""
    wrong = predictions != state.labels
    error = target_error(state.weights, wrong, state.is_source)
    if error == 0:
        return Stop.perfect(error)
    if same(error, HALF):
        return Stop(Reason.NO_EDGE, error)
    if error > 0.5:
        return Stop(Reason.WORSE_THAN_CHANCE, error)

    beta = power(beta_from_error(error), state.learning_rate)
    weights, z = normalise(reweight(state, wrong, beta))
    factor = product(error, 1 / sqrt(beta)) + product(1 - error, sqrt(beta))
    return evolve(state, weights=weights, last=Measures(error, -log(beta), 1 / beta, z, factor))


@frozen(repr=False)
class LaterHalf(Classifier):
    """Only the later half of the rounds vote. Its error leaves any source rows out."""

    def first_voter(self, count: int) -> int:
        return max(0, math.ceil(count / 2) - 1)

    def judged_weights(self, data: Dataset) -> Distribution:
        if data.extra("is_source") is not None:
            data = evolve(data, weights=data.weights * ~source_rows(data))
        return super().judged_weights(data)


def model(
    name: str, settings: Settings, data: Dataset, rounds: tuple[Round, ...], stop: Stop
) -> LaterHalf:
    return LaterHalf(name, settings, data.schema, rounds, stop, vote, bound_scale=None)


ALGORITHM = Algorithm(
    "tradaboost", start, problem, step, model, settings=TransferSettings, extras=("is_source",)
)


def run(
    data: Dataset,
    rounds: int = DEFAULT_ROUNDS,
    *,
    learner: AnyLearner | None = None,
    learning_rate: float = 1.0,
    seed: int = 0,
) -> Iterator[Stage[State]]:
    """Yield the rounds one at a time. The planned `rounds` set how fast the source fades."""
    settings = TransferSettings(learning_rate, requested_rounds=rounds)
    return ALGORITHM.run_with(data, settings, learner, seed)


def fit(
    data: Dataset,
    rounds: int = DEFAULT_ROUNDS,
    *,
    learner: AnyLearner | None = None,
    learning_rate: float = 1.0,
    seed: int = 0,
) -> LaterHalf:
    """The model after at most `rounds` rounds of `run`."""
    settings = TransferSettings(learning_rate, requested_rounds=rounds)
    return ALGORITHM.fit_with(data, rounds, settings, learner, seed)
