"""Solver proofs for proofs_notes/optimisation.md and margins.md."""

import pytest

from refboost import adaboost
from tests.proofs.symbols import exp, sqrt
from tests.proofs.three_rows import ThreeRows, either_row


@pytest.mark.parametrize("past_half", [False, True])
@either_row
def test_alpha_minimises_z(world, missed, past_half):
    """`rival` is exp(a) for any real step a."""
    rows, rival = ThreeRows.of(world, missed), world.positive("rival")
    world.assume(rows.error > 0.5 if past_half else rows.error < 0.5)
    last = rows.step(adaboost).last
    rival_z = rows.error * rival + (1 - rows.error) / rival
    world.prove(
        (last.normaliser <= rival_z) & (last.normaliser == rival_z).iff(rival == exp(last.alpha)),
        wrong=last.normaliser < rival_z,
    )


def test_less_error_gives_less_z(world):
    one, other = ThreeRows.of(world, missed=False), ThreeRows.of(world, missed=False)
    z, other_z = (rows.accepted(adaboost).last.normaliser for rows in (one, other))
    world.prove((one.error < other.error).iff(z < other_z), wrong=z <= other_z)


def test_conditional_minimiser(world):
    """`rival` is exp(F) for any real score F, and `chance` the probability of +1."""
    chance, rival = world.positive("chance"), world.positive("rival")
    world.assume(chance < 1)

    def loss(exp_score):
        return chance / exp_score + (1 - chance) * exp_score

    best = exp(adaboost.alpha_from_beta(adaboost.beta_from_error(1 - chance)))
    world.prove(
        (best * best == chance / (1 - chance)) & ((rival == best) | (loss(best) < loss(rival))),
        wrong=loss(best * best) <= loss(rival),
    )


@either_row
def test_margin_factor(world, missed):
    """The two pieces of a round's factor in the margin bound: Z and exp(alpha)."""
    rows = ThreeRows.of(world, missed)
    last, error = rows.accepted(adaboost).last, rows.error
    growth = exp(last.alpha)
    world.prove(
        (growth == sqrt((1 - error) / error)) & (last.normaliser * growth == 2 * (1 - error)),
        wrong=growth == (1 - error) / error,
    )
