"""Solver proofs for proofs_notes/multiclass.md."""

import pytest

from refboost import adaboost, m1, samme
from tests.proofs.symbols import exp
from tests.proofs.three_rows import TRACKED, ThreeRows, class_count, either_row

either_form = pytest.mark.parametrize("algorithm", [m1, samme], ids=["m1", "samme"])


@either_form
@pytest.mark.parametrize("rate", [1.0, 2.0])
@either_row
def test_three_forms_agree(world, algorithm, rate, missed):
    rows = ThreeRows.of(world, missed)
    binary, other = rows.accepted(adaboost, rate), rows.accepted(algorithm, rate)
    world.prove(
        (binary.weights[TRACKED] == other.weights[TRACKED])
        & (exp(binary.last.alpha * 2) == exp(other.last.alpha))
        & (binary.last.bound_factor == other.last.bound_factor),
        wrong=binary.last.normaliser == other.last.normaliser,
    )


@either_form
@either_row
def test_multiclass_inductive_step(world, algorithm, missed):
    """D_1(i) exp(half of all votes - the true class's) = D(i) times the product of the factors."""
    rows, bound = ThreeRows.of(world, missed), world.positive("bound")
    after = rows.accepted(algorithm, world.positive("rate"), class_count(world, algorithm))
    next_loss = rows.weights[TRACKED] * bound * exp(after.last.alpha * (0.5 if missed else -0.5))
    world.prove(
        next_loss == after.weights[TRACKED] * bound * after.last.bound_factor,
        wrong=next_loss == after.weights[TRACKED] * bound * after.last.normaliser,
    )


@either_row
def test_m1_factor(world, missed):
    rows = ThreeRows.of(world, missed)
    last, error = rows.accepted(m1).last, rows.error
    factor = last.bound_factor
    world.prove(
        (last.normaliser == 2 * error)
        & (factor > 0)
        & (factor * factor == 4 * error * (1 - error))
        & (exp(last.alpha) > 1),
        wrong=factor == last.normaliser,
    )


@either_row
def test_samme_factor(world, missed):
    rows, classes = ThreeRows.of(world, missed), class_count(world)
    last, error = rows.accepted(samme, classes=classes).last, rows.error
    factor, spread = last.bound_factor, error * (1 - error)
    world.prove(
        (last.normaliser == classes * (1 - error))
        & (factor > 0)
        & (factor * factor * (classes - 1) == classes * classes * spread)
        & (exp(last.alpha) > 1),
        wrong=factor * factor == 4 * spread,
    )
    world.prove((factor < 1).iff(error * classes < 1), wrong=factor <= 1)
