"""For every law: it is never violated, it usually applies, and a wrong implementation breaks it."""

import re
from pathlib import Path

import pytest
from hypothesis import given, seed, settings

from refboost import laws
from tests.laws.cases import CASES

ROOT = Path(__file__).parents[2]
HEADING = re.compile(r"^## ([a-z0-9]+(?:-[a-z0-9]+)*)$", re.MULTILINE)

every_case = pytest.mark.parametrize("case", CASES, ids=lambda case: case.law.id)


@every_case
def test_holds_and_mostly_applies(case):
    """Run with -s to see the shares."""
    telling = []

    @seed(0)
    @given(case.subjects)
    def never_violated(subject):
        outcome = case.law(subject)
        assert not outcome.violated, outcome
        telling.append(outcome.checks > 0)

    never_violated()
    print(f"\n{case.law.id}: holds, not vacuously, in {sum(telling)} of {len(telling)}")
    assert sum(telling) > len(telling) / 2


@pytest.mark.parametrize(
    "case", [case for case in CASES if not case.corners.is_empty], ids=lambda case: case.law.id
)
def test_is_not_violated_in_the_corners(case):
    @settings(max_examples=settings().max_examples // 2)
    @given(case.corners)
    def never_violated(subject):
        outcome = case.law(subject)
        assert not outcome.violated, outcome

    never_violated()


@every_case
def test_catches_wrong_implementations(case):
    assert case.wrong
    for name, make in case.wrong.items():
        outcome = case.law(make())
        assert outcome.violated, f"{name}: {outcome}"
        assert outcome.witness


def test_laws_and_properties_match():
    ids = [law.id for law in laws.LAWS]
    assert len(set(ids)) == len(ids)
    assert {case.law.id for case in CASES} == set(ids)


def test_laws_and_proofs_match():
    proofs = [
        f"proofs_notes/{path.name}#{heading}"
        for path in (ROOT / "proofs_notes").glob("*.md")
        if path.name not in ("README.md", "errata.md")
        for heading in HEADING.findall(path.read_text(encoding="utf-8"))
    ]
    assert sorted(proofs) == sorted(law.proof for law in laws.LAWS)


@pytest.mark.parametrize("law", laws.LAWS, ids=lambda law: law.id)
def test_is_a_public_documented_function(law):
    name = law.id.replace("-", "_")
    assert getattr(laws, name) is law
    assert law.function == f"refboost.laws.{name}"
    assert law.__doc__ == law.statement != ""
    assert law.algorithms
