"""Freund and Schapire's (1997) update for losses from 0 to 1, which M2 and R2 share."""

from refboost.algorithms.adaboost import beta_from_error, normalise
from refboost.algorithms.m1 import stop_at
from refboost.values.distribution import FloatDistribution
from refboost.values.immutable import Floats
from refboost.values.numbers import Number, log, power, product, sqrt
from refboost.values.rounds import Measures, Stop


def reweight(weights: FloatDistribution, losses: Floats, beta: Number) -> FloatDistribution:
    """Multiply each weight by beta ** (1 - its loss): the smaller the loss, the more it shrinks."""
    return weights.times_exp((1 - losses) * log(beta))


def discount_by_loss(
    weights: FloatDistribution, losses: Floats, learning_rate: float
) -> tuple[FloatDistribution, Measures] | Stop:
    """The next weights and the round's numbers. With losses of 0 and 1 only, this is M1."""
    error = weights.mean(losses)
    if stop := stop_at(error):
        return stop

    beta = power(beta_from_error(error), learning_rate)
    weights, z = normalise(reweight(weights, losses, beta))
    return weights, Measures(error, -log(beta), 1 / beta, z, product(z, 1 / sqrt(beta)))
