"""Freund and Schapire's (1997) update for losses from 0 to 1, which M2 and R2 share."""

from refboost.algorithms.adaboost import HALF, beta_from_error, normalise
from refboost.values.distribution import FloatDistribution
from refboost.values.immutable import Floats
from refboost.values.numbers import Number, log, power, product, same, sqrt
from refboost.values.rounds import Measures, Reason, Stop


def reweight(weights: FloatDistribution, losses: Floats, beta: Number) -> FloatDistribution:
    """Multiply each weight by beta ** (1 - its loss): the smaller the loss, the more it shrinks."""
    return weights.times_exp((1 - losses) * log(beta))


def discount_by_loss(
    weights: FloatDistribution, losses: Floats, learning_rate: float
) -> tuple[FloatDistribution, Measures] | Stop:
    """The next weights and the round's numbers. With losses of 0 and 1 only, this is M1."""
    error = weights.mean(losses)
    if error == 0:
        return Stop.perfect(error)
    if same(error, HALF):
        return Stop(Reason.NO_EDGE, error)
    if error > 0.5:
        return Stop(Reason.WORSE_THAN_CHANCE, error)

    beta = power(beta_from_error(error), learning_rate)
    weights, z = normalise(reweight(weights, losses, beta))
    return weights, Measures(error, -log(beta), 1 / beta, z, product(z, 1 / sqrt(beta)))
