"""Solver proofs for proofs_notes/weights.md."""

import pytest

from refboost import Reason, adaboost, m1, samme
from tests.proofs.symbols import exp
from tests.proofs.three_rows import (
    LABELS,
    TRACKED,
    ThreeRows,
    class_count,
    each_algorithm,
    either_row,
)


@each_algorithm
@either_row
def test_normalised(world, algorithm, missed):
    rows = ThreeRows.of(world, missed)
    after = rows.accepted(algorithm, world.positive("rate"), class_count(world, algorithm))
    world.prove(
        (after.weights.total == 1) & (after.weights[TRACKED] >= 0),
        wrong=after.last.normaliser == 1,
    )


@each_algorithm
@either_row
def test_support_kept(world, algorithm, missed):
    rows = ThreeRows.of(world, missed)
    after = rows.accepted(algorithm, world.positive("rate"), class_count(world, algorithm))
    old, new = rows.weights[TRACKED], after.weights[TRACKED]
    world.prove((new > 0).iff(old > 0), wrong=new > 0)


@each_algorithm
@either_row
def test_no_edge_after_the_update(world, algorithm, missed):
    rows, classes = ThreeRows.of(world, missed), class_count(world, algorithm)
    after = rows.accepted(algorithm, classes=classes)
    error = adaboost.weighted_error(after.weights, rows.wrong)
    world.prove(error == 1 - 1 / classes, wrong=error == rows.error)


@each_algorithm
@either_row
def test_chance_stops_the_run(world, algorithm, missed):
    rows, classes = ThreeRows.of(world, missed), class_count(world, algorithm)
    world.assume(rows.error == 1 - 1 / classes)
    stop = rows.step(algorithm, classes=classes)
    assert (stop.reason, stop.last) == (Reason.NO_EDGE, None)
    world.prove(stop.error == rows.error, wrong=stop.error < rows.error)


@pytest.mark.parametrize("past_half", [False, True])
@either_row
def test_update_is_exponential(world, missed, past_half):
    """At any rate and on either side of 1/2, which carries the laws above past 1/2 as well."""
    rows = ThreeRows.of(world, missed)
    world.assume(rows.error > 0.5 if past_half else rows.error < 0.5)
    after = rows.step(adaboost, world.positive("rate"))
    agreement = (2 * LABELS - 1) * adaboost.vote(1.0, rows.predictions)
    factor = exp(-after.last.alpha * agreement[TRACKED])
    old, new = rows.weights[TRACKED], after.weights[TRACKED] * after.last.normaliser
    world.prove((new == old * factor) & (after.weights.total == 1), wrong=new == old / factor)


@pytest.mark.parametrize("algorithm", [m1, samme], ids=["m1", "samme"])
@either_row
def test_update_follows_the_true_class_vote(world, algorithm, missed):
    rows = ThreeRows.of(world, missed)
    after = rows.accepted(algorithm, world.positive("rate"), class_count(world, algorithm))
    share = algorithm.vote(1.0, rows.predictions, 2)[LABELS[TRACKED], TRACKED]
    common = exp(after.last.alpha) if algorithm is samme else 1
    old, new = rows.weights[TRACKED], after.weights[TRACKED] * after.last.normaliser
    world.prove(
        new == old * common * exp(-after.last.alpha * share),
        wrong=new == old * common * exp(-after.last.alpha * (1 - share)),
    )
