"""The prover refuses what it should, and the notes list exactly the proofs that exist."""

import ast
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from refboost import m1
from refboost.values.distribution import proportional_to
from tests.proofs import symbols, test_weights
from tests.proofs.symbols import ProofError, World, log, sqrt
from tests.proofs.three_rows import SymbolicDistribution

HERE = Path(__file__)
NOTES = HERE.parents[2] / "proofs_notes"


@pytest.mark.parametrize(
    ("attempt", "complaint"),
    [
        (lambda x: x.world.prove(x * x > 0, wrong=x > 0), "claim is false"),
        (lambda x: x.world.prove(x * x >= 0, wrong=x == x), "true as well"),
        (lambda x: (x.world.assume(x * x < 0), x.world.prove(x > 0, wrong=x < 0)), "contradict"),
        (lambda x: bool(x > 0), "branch open"),
        (lambda x: 1 / x, "division by zero"),
        (sqrt, "negative"),
        (log, "not positive"),
    ],
)
def test_a_bad_proof_is_refused(attempt, complaint):
    with pytest.raises(ProofError, match=complaint):
        attempt(World().real("x"))


def test_unknown_is_a_failure(monkeypatch):
    x = World().positive("x")
    monkeypatch.setattr(symbols, "EFFORT", 1)
    with pytest.raises(ProofError, match="gave up"):
        x.world.prove(x + 1 / x >= 2, wrong=x > 1)


def test_a_fault_in_the_shipped_code_breaks_its_proof(world, monkeypatch):
    test_weights.test_no_edge_after_the_update(world, m1, missed=True)
    monkeypatch.setattr(m1, "reweight", lambda weights, wrong, beta: weights.scaled(wrong, beta))
    with pytest.raises(ProofError, match="claim is false"):
        test_weights.test_no_edge_after_the_update(world, m1, missed=True)


@pytest.mark.parametrize("exact", [False, True])
def test_the_symbolic_distribution_means_what_the_shipped_ones_do(exact):
    shipped = proportional_to(np.array([1, 0, 2, 4]), exact=exact)
    rows = np.array([True, True, False, True])

    def readings(weights):
        moved = weights.scaled(rows, Fraction(2, 5)).times(Fraction(3))
        return [moved.total, moved.mass(rows), *moved.values, *moved.normalised().values]

    assert readings(SymbolicDistribution(tuple(shipped))) == pytest.approx(readings(shipped))


def test_the_notes_list_every_solver_proof_and_no_other():
    proofs = [
        node.name
        for path in HERE.parent.glob("test_*.py")
        if path != HERE
        for node in ast.parse(path.read_text(encoding="utf-8")).body
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
        if "world" in [argument.arg for argument in node.args.args]
    ]
    lines = (NOTES / "README.md").read_text(encoding="utf-8").splitlines()
    table = "\n".join(line for line in lines if line.startswith("|"))
    assert sorted(proofs) == sorted(set(re.findall(r"`(test_\w+)`", table)))


def test_every_test_that_the_notes_name_exists():
    code = "".join(path.read_text(encoding="utf-8") for path in HERE.parents[1].rglob("test_*.py"))
    notes = "".join(path.read_text(encoding="utf-8") for path in NOTES.glob("*.md"))
    assert set(re.findall(r"`(test_\w+)`", notes)) <= set(re.findall(r"def (test_\w+)", code))
