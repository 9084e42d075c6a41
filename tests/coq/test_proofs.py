"""The proofs compile and assume nothing of their own, and both of these checks can fail."""

import re
import shutil

import pytest

from tests.coq.building import (
    SOURCES,
    STANDARD_AXIOMS,
    CoqError,
    assumptions,
    coqc,
    declared,
    replace_once,
)

pytestmark = pytest.mark.slow


def test_every_result_rests_only_on_the_standard_axioms(proofs, tmp_path):
    assert assumptions(proofs, tmp_path) == STANDARD_AXIOMS


@pytest.mark.parametrize(
    ("planted", "found"),
    [
        ("Theorem sound : 1 = 1. Proof. reflexivity. Qed.", set()),
        ("Lemma unused : 0 = 1. Admitted.", {"Names.unused"}),
        (
            "Axiom classic : False. Theorem absurd : 0 = 1. Proof. destruct classic. Qed.",
            {"Names.classic"},
        ),
        ("Unset Guard Checking. Fixpoint loop (n : nat) : False := loop n.", {"Names.loop"}),
    ],
    ids=["nothing", "admitted", "axiom", "endless-recursion"],
)
@pytest.mark.usefixtures("once")
def test_a_planted_assumption_is_found(planted, found, tmp_path):
    built = tmp_path / "built"
    built.mkdir()
    (built / "Names.v").write_text((SOURCES / "Names.v").read_text("utf-8") + planted + "\n")
    coqc(built, "Names")
    assert assumptions(built, tmp_path) - STANDARD_AXIOMS == found


@pytest.mark.parametrize(
    ("rebuilt", "right", "reversed_", "broken"),
    [
        (
            ["Exact", "Fractions", "Bridge"],
            "if wrong i then D i * odds else D i",
            "if wrong i then D i else D i * odds",
            "real_update",
        ),
        (["Rules", "Weights"], "AdaBoost => alpha * (", "AdaBoost => - alpha * (", "common_form"),
    ],
    ids=["program", "rules"],
)
def test_a_reversed_update_breaks_the_proofs(rebuilt, right, reversed_, broken, proofs, tmp_path):
    folder = shutil.copytree(proofs, tmp_path / "reversed")
    *still_compile, proof = rebuilt
    replace_once(folder / f"{rebuilt[0]}.v", right, reversed_)
    for name in still_compile:
        coqc(folder, name)
    with pytest.raises(CoqError) as refusal:
        coqc(folder, proof)
    assert refusal.value.inside == [proof, broken]


def test_the_readme_lists_every_theorem_under_its_file():
    readme = (SOURCES / "README.md").read_text("utf-8")
    listed = re.findall(r"^\| `(\w+)` \| \[(\w+)\.v\]", readme, re.MULTILINE)
    theorems = [
        (name, file.stem)
        for file in SOURCES.glob("*.v")
        for name in declared(file.read_text("utf-8"), "Theorem")
    ]
    assert theorems
    assert sorted(listed) == sorted(theorems)
    for target in re.findall(r"\]\(([^)#]+)", readme):
        assert (SOURCES / target).exists(), target
