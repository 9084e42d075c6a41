"""Solver proofs for proofs_notes/ranking.md. They are algebra, on the shipped formula for alpha."""

from refboost import adaboost
from tests.proofs.symbols import exp


def test_ranking_normaliser(world):
    """A hypothesis of 0s and 1s wins, loses or ties each pair."""
    won, lost = world.real("won"), world.real("lost")
    r, tied = won - lost, 1 - won - lost
    world.assume(won >= 0, lost >= 0, tied >= 0, r * r < 1)
    error = (1 - r) / 2
    step = exp(adaboost.alpha_from_beta(adaboost.beta_from_error(error)))
    z, chord = won / step + tied + lost * step, error * step + (1 - error) / step
    world.prove((z <= chord) & (chord * chord == 1 - r * r), wrong=z == chord)
