"""Solver proofs for proofs_notes/training_error.md."""

import pytest

from refboost import adaboost
from tests.proofs.symbols import exp, sqrt
from tests.proofs.three_rows import TRACKED, ThreeRows, either_row

either_side = pytest.mark.parametrize("past_half", [False, True])


def one_round(world, missed, past_half, rate=1.0):
    rows = ThreeRows.of(world, missed)
    world.assume(rows.error > 0.5 if past_half else rows.error < 0.5)
    return rows, rows.step(adaboost, rate)


@either_side
@either_row
def test_normaliser_formula(world, missed, past_half):
    rows, after = one_round(world, missed, past_half)
    z, spread = after.last.normaliser, rows.error * (1 - rows.error)
    world.prove((z > 0) & (z * z == 4 * spread), wrong=z * z == spread)


@either_side
@either_row
def test_normaliser_in_edges(world, missed, past_half):
    rows, after = one_round(world, missed, past_half)
    z, edge = after.last.normaliser, 0.5 - rows.error
    world.prove(z == sqrt(1 - 4 * edge * edge), wrong=z == sqrt(1 - edge * edge))


@either_side
@either_row
def test_normaliser_below_one(world, missed, past_half):
    _, after = one_round(world, missed, past_half)
    world.prove(after.last.normaliser < 1, wrong=after.last.normaliser < 0.99)


@either_row
def test_normaliser_up_to_rate_two(world, missed):
    """As the rate goes from 0 to 2, beta to that power goes from 1 to beta squared."""
    rows, powered = ThreeRows.of(world, missed), world.positive("powered")
    beta = adaboost.beta_from_error(rows.error)
    _, z = adaboost.normalise(adaboost.reweight(rows.weights, rows.wrong, powered))
    world.prove((z <= 1).iff((powered - 1) * (powered - beta * beta) <= 0), wrong=z <= 1)


@either_side
@either_row
def test_inductive_step(world, missed, past_half):
    """D_1(i) exp(-y F(x_i)) = D(i) times the product of Z, if it held a round earlier."""
    rows, after = one_round(world, missed, past_half, world.positive("rate"))
    bound = world.positive("bound")
    row_loss = rows.weights[TRACKED] * bound
    next_loss = row_loss * exp(after.last.alpha * (1 if missed else -1))
    world.prove(
        next_loss == after.weights[TRACKED] * bound * after.last.bound_factor,
        wrong=next_loss == after.weights[TRACKED] * bound,
    )


def test_mistakes_below_loss(world):
    """One more row keeps a sum of mistakes below the sum of losses. `loss` is exp(-y F)."""
    mistakes, losses, weight = world.real("mistakes"), world.real("losses"), world.real("weight")
    loss, mistake = world.positive("loss"), world.real("mistake")
    world.assume(mistakes <= losses, weight >= 0, (mistake == 0) | ((mistake == 1) & (loss >= 1)))
    more_mistakes, more_losses = mistakes + weight * mistake, losses + weight * loss
    world.prove(more_mistakes <= more_losses, wrong=more_mistakes < more_losses)
